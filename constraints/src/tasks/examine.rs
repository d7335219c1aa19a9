//! Whether an answer is unique, and what all answers share. Only the cells of the answer count.

use gridseek::grid::Grid;
use gridseek::{Findings, Grade, Inquiry, Meter};

use super::{Rules, deduce};
use crate::search::{Learner, Verdict};
use crate::store::Halt;
use crate::text::{Notation, Sheet};

/// A summary names at most so many cells.
const MOST_NAMED: usize = 8;

pub(crate) fn examine(
    rules: Rules,
    notation: Notation,
    inquiry: Inquiry,
    meter: &mut Meter,
) -> Findings<Sheet> {
    let mut findings = Findings::default();
    let (built, grade) = match deduce(rules, Grade::Hard, meter) {
        Ok(deduced) => deduced,
        Err(halt) => {
            findings.is_complete = halt == Halt::Conflict;
            return findings;
        }
    };
    let mut learner = Learner::new(built.store, None, meter);
    let most = if inquiry == Inquiry::Forced { usize::MAX } else { 2 };
    let (answers, shared) = shared_cells(&mut learner, most, meter);
    if let [first, second] = &answers[..] {
        let differing = Vec::from_iter(first.positions().filter(|&pos| first[pos] != second[pos]));
        let named = Vec::from_iter(differing.iter().take(MOST_NAMED).map(ToString::to_string));
        let more = differing.len() - named.len();
        findings.difference = Some(
            named.join(", ")
                + &if more > 0 { format!(" and {more} more cells") } else { String::new() },
        );
    }
    findings.is_complete = shared.is_some();
    findings.grade = (findings.is_complete && answers.len() == 1).then_some(grade);
    if inquiry == Inquiry::Forced && !answers.is_empty() {
        findings.forced = shared.map(|cells| notation.write(&cells));
    }
    findings.answers = answers.into_iter().map(|cells| Sheet { cells, notation }).collect();
    findings
}

/// Finds up to `most` answers, each of which differs in a cell that all before it share. Returns the
/// first two, and if it has found all, the cells that they share.
pub(super) fn shared_cells(
    learner: &mut Learner,
    most: usize,
    meter: &mut Meter,
) -> (Vec<Grid<u8>>, Option<Grid<Option<u8>>>) {
    let mut answers = Vec::new();
    let mut shared = learner.store.cells();
    for count in 0..most {
        let answer = match learner.solve(&[], u64::MAX, meter) {
            Verdict::Answer(answer) => answer,
            Verdict::Refuted => return (answers, Some(shared)),
            Verdict::Undecided => break,
        };
        shared = Grid::from_fn(answer.rows(), answer.columns(), |pos| {
            Some(answer[pos]).filter(|&value| count == 0 || shared[pos] == Some(value))
        });
        learner.exclude(&shared);
        answers.extend((count < 2).then_some(answer));
    }
    (answers, None)
}

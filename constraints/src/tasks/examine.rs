//! Whether an answer is unique, and what all answers share. Only the cells of the answer count.

use std::ops::ControlFlow;

use gridseek::grid::{Grid, Pos};
use gridseek::{Findings, Grade, Inquiry, Meter};

use super::deduced::Deduced;
use crate::model::Rules;
use crate::plain::End;
use crate::search::{Learner, Verdict};
use crate::store::Halt;
use crate::text::{Notation, Sheet};

/// A summary names at most so many cells.
const MOST_NAMED: usize = 8;
/// With more values open than this, a plain search may be lost for long between two answers.
const MOST_OPEN_FOR_PLAIN_COUNT: usize = 9 * 81;

pub(crate) fn examine(
    rules: Rules,
    notation: Notation,
    inquiry: Inquiry,
    meter: &mut Meter,
) -> Findings<Sheet> {
    let mut findings = Findings::default();
    let deduced = match Deduced::new(rules, Grade::Hard, meter) {
        Ok(deduced) => deduced,
        Err(halt) => {
            findings.is_complete = halt == Halt::Conflict;
            return findings;
        }
    };
    let grade = deduced.grade;

    let by_fast_path =
        if inquiry == Inquiry::Forced { None } else { deduced.answers(2, None, meter) };
    let answers = if let Some((answers, is_all)) = by_fast_path {
        findings.is_complete = is_all;
        answers
    } else {
        let Some(mut learner) = deduced.into_learner(None, meter) else { return findings };
        let most = if inquiry == Inquiry::Forced { usize::MAX } else { 2 };
        let (answers, shared) = shared_cells(&mut learner, most, meter);
        findings.is_complete = shared.is_some();
        if inquiry == Inquiry::Forced && !answers.is_empty() {
            findings.forced = shared.map(|cells| notation.write(&cells));
        }
        answers
    };
    match &answers[..] {
        [first, second] => {
            findings.difference =
                Some(name_cells(first.positions().filter(|&pos| first[pos] != second[pos])))
        }
        [_] if findings.is_complete => findings.grade = Some(grade),
        _ => {}
    }
    findings.answers = answers.into_iter().map(|cells| Sheet { cells, notation }).collect();
    findings
}

/// The first few of some cells.
pub(super) fn name_cells(cells: impl Iterator<Item = Pos>) -> String {
    let differing = Vec::from_iter(cells);
    let named = Vec::from_iter(differing.iter().take(MOST_NAMED).map(ToString::to_string));
    match differing.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more cells", named.join(", ")),
    }
}

/// Hands `visit` each answer. Returns whether that was all.
pub(crate) fn for_each_answer(
    rules: Rules,
    meter: &mut Meter,
    visit: &mut dyn FnMut(Grid<u8>) -> ControlFlow<()>,
) -> bool {
    let deduced = match Deduced::new(rules, Grade::Hard, meter) {
        Ok(deduced) => deduced,
        Err(halt) => return halt == Halt::Conflict,
    };
    if deduced.open_values() <= MOST_OPEN_FOR_PLAIN_COUNT {
        match deduced.search_small(u64::MAX, None, meter, visit) {
            End::OverBudget => {}
            end => return end == End::Exhausted,
        }
    }
    deduced
        .into_learner(None, meter)
        .is_some_and(|mut learner| learner.for_each_answer(meter, visit))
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

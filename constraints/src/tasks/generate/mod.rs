//! Making a puzzle that has one answer.
//!
//! It draws an answer of a blank instance, and takes all the clues that follow from that. While those
//! leave cells open, it changes the answer there. Then it leaves out each clue that is not needed.
//! While the puzzle is too easy or too hard, it tries others like it, and keeps those that come nearer.
//! Each test states the rules anew, so nothing that was learned from a clue outlives it.

mod order;
mod setter;

use std::collections::HashSet;

use gridseek::grid::Grid;
use gridseek::{Error, Grade, Meter, Rng, Settings, hash};

use order::Order;
use setter::Setter;

use super::deduced::Deduced;

use super::examine::{name_cells, shared_cells};
use crate::model::Rules;
use crate::pencil::Pencil;
use crate::search::Verdict;
use crate::text::{COLUMNS, ROWS};

/// The sets of clues that are drawn for a given answer, before it is taken to have no unique puzzle.
const DRAWS: usize = 200;

/// Random numbers that differ with the settings, so that one seed does not give each grade the same answer.
fn own_rng(rng: &mut Rng, settings: &Settings) -> Rng {
    Rng::new(rng.bits() ^ hash::of_text(format_args!("{:?}", Vec::from_iter(settings.iter()))))
}

pub(crate) fn generate<P: Pencil>(
    settings: &Settings,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<P, Error> {
    let order = &Order::new::<P>(settings)?;
    let rng = &mut own_rng(rng, settings);
    while meter.work(1) {
        let blank = P::blank(settings, rng)?;
        let mut setter = Setter::new(order, true, rng, meter);
        if let Some(answer) = setter.draw_answer(&|model| blank.rules(model))
            && let Some(draft) = setter.make_unique(&blank, answer)
            && let Some(puzzle) = setter.finish(&blank, draft)
        {
            return Ok(puzzle);
        }
    }
    Err(Error::Stopped)
}

/// A puzzle with this `answer`.
pub(crate) fn generate_from<P: Pencil>(
    answer: Grid<u8>,
    settings: &Settings,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<P, Error> {
    let order = &Order::new::<P>(settings)?;
    let rng = &mut own_rng(rng, settings);
    if let Some(key) =
        ["size", ROWS.name, COLUMNS.name].into_iter().find(|key| settings.text(key).is_some())
    {
        return Err(Error::Usage(format!(
            "the answer gives the size, so leave out the setting `{key}`"
        )));
    }
    let mut tried = HashSet::new();
    let mut last = None::<P>;
    for _ in 0..DRAWS {
        let blank = P::blank_for(&answer, settings, rng)?;
        let mut setter = Setter::new(order, false, rng, meter);
        let draft = setter.draft(&blank, answer.clone());
        if draft.puzzle.size() != (answer.rows(), answer.columns()) {
            return Err(Error::Usage(format!(
                "no puzzle has an answer of {} x {} cells",
                answer.rows(),
                answer.columns()
            )));
        }
        draft
            .puzzle
            .check(&answer)
            .map_err(|fault| Error::Usage(format!("this grid breaks the rules: {fault}")))?;
        let full = draft.puzzle.clone();
        let can_be_thinned = full.clone().optional_clues().is_some();
        if !tried.insert(full.to_string()) && !can_be_thinned {
            continue;
        }
        let deduced = Deduced::new(&|model| full.rules(model), order.most(), setter.meter)
            .map_err(|_| Error::Stopped)?;
        let is_unique = deduced.grade <= order.most()
            && deduced.another(&answer, u64::MAX, setter.meter) == Verdict::Refuted;
        if is_unique && let Some(puzzle) = setter.finish(&blank, draft) {
            return Ok(puzzle);
        }
        last = Some(full);
    }
    Err(last
        .and_then(|puzzle| doubts(&|model| puzzle.rules(model), meter))
        .map_or(Error::Stopped, Error::Usage))
}

/// Why an instance with all its clues makes no puzzle; `None` at a limit.
fn doubts(rules: Rules, meter: &mut Meter) -> Option<String> {
    let mut learner = Deduced::new(rules, Grade::Hard, meter).ok()?.into_learner(None, meter)?;
    let shared = shared_cells(&mut learner, usize::MAX, meter).1?;
    let cells = name_cells(shared.positions().filter(|&pos| shared[pos].is_none()));
    if cells.is_empty() {
        return Some("no puzzle with this answer was found in that grade and difficulty".into());
    }
    Some(format!("no puzzle with this answer alone was found; these cells are in doubt: {cells}"))
}

//! The clues of a puzzle without an answer that cannot all hold, and of which none can be spared.

use std::collections::BTreeSet;

use gridseek::Meter;

use crate::model::{Model, Rules};
use crate::pencil::Pencil;
use crate::rule::{Focus, Place};
use crate::search::{Learner, Verdict};
use crate::store::Halt;

/// A clue is kept if so many conflicts do not show that the others have no answer either.
const CONFLICTS: u64 = 20_000;

/// `None` at a limit.
pub(crate) fn conflict<P: Pencil>(puzzle: &P, meter: &mut Meter) -> Option<Vec<Place>> {
    let mut copy = puzzle.clone();
    let Some(clues) = copy.optional_clues() else {
        return of_named_clues(&|model| puzzle.rules(model), meter);
    };
    let places = clues.positions().filter(|&pos| clues[pos].is_some()).map(Place::Cell).collect();
    fewest(places, meter, &|kept, meter| {
        let mut rest = puzzle.clone();
        if let Some(clues) = rest.optional_clues() {
            for pos in clues.positions().filter(|&pos| kept.binary_search(&pos.into()).is_err()) {
                clues[pos] = None;
            }
        }
        has_no_answer(&|model| rest.rules(model), None, meter)
    })
}

/// The same for the clues that the rules name.
fn of_named_clues(rules: Rules, meter: &mut Meter) -> Option<Vec<Place>> {
    let network = Model::build(Some(meter), Some(Focus::All), rules)?.store.network;
    let places = BTreeSet::from_iter(network.rules.iter().filter_map(|rule| rule.clue));
    let places = Vec::from_iter(places);
    let clash =
        |kept: &[Place], meter: &mut Meter| has_no_answer(rules, Some(Focus::Clues(kept)), meter);
    let needed = fewest(places.clone(), meter, &clash)?;
    // With none needed, the fault lies in where they stand.
    Some(if needed.is_empty() { places } else { needed })
}

fn has_no_answer(rules: Rules, focus: Option<Focus>, meter: &mut Meter) -> bool {
    let Some(mut built) = Model::build(Some(meter), focus, rules) else { return false };
    match built.propagate(Some(meter)) {
        Ok(()) => {
            Learner::new(built.store, None, meter).solve(&[], CONFLICTS, meter) == Verdict::Refuted
        }
        Err(halt) => halt == Halt::Conflict,
    }
}

/// Leaves out each stretch of the `clues` without which the rest still `clash`: first long ones, then single clues.
fn fewest(
    mut clues: Vec<Place>,
    meter: &mut Meter,
    clash: &dyn Fn(&[Place], &mut Meter) -> bool,
) -> Option<Vec<Place>> {
    let mut length = clues.len().div_ceil(2);
    while length > 0 {
        let mut start = 0;
        while start < clues.len() {
            let end = (start + length).min(clues.len());
            let rest = [&clues[..start], &clues[end..]].concat();
            if clash(&rest, meter) {
                clues = rest;
            } else {
                start = end;
            }
            if !meter.look() {
                return None;
            }
        }
        length /= 2;
    }
    Some(clues)
}

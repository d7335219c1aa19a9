//! The law of the bound: on the way to an answer, nothing promises less than it scores.

use super::{Failure, Law, Subject};
use crate::model::{Bound, Model, MoveOf, Objective, Score, State};

/// Checks every state on a line that ends in an answer with this score.
pub(super) fn check_along<M: Model>(
    subject: &Subject<M>,
    line: &[MoveOf<M>],
    score: Score,
) -> Result<(), Failure> {
    let model = subject.problem;
    let goal = subject.problem.goal();
    let rules = model.rules();
    let objective = model.objective();
    let mut state = model.problem().root.clone();
    let mut before = None;
    for depth in 0..=line.len() as u32 {
        let bound = match subject.estimate(&state, depth) {
            Bound::Unknown => None,
            Bound::Score(bound) => {
                subject.reach(Law::Bound);
                Some(bound)
            }
            Bound::DeadEnd => {
                let detail = format!("after {depth} of these moves the estimate is a dead end");
                return Err(subject.fail(Law::Bound, line, detail));
            }
        };
        let claims = [
            ("bound", bound),
            ("bound_after", before),
            ("the cost so far", goal.minimises().then(|| objective.score(rules, &state, depth))),
        ];
        for (name, bound) in claims {
            if let Some(bound) = bound.filter(|&bound| goal.merit(bound) < goal.merit(score)) {
                let detail = format!(
                    "after {depth} of these moves {name} is {bound}, yet they end in {score}"
                );
                return Err(subject.fail(Law::Bound, line, detail));
            }
        }
        if let Some(mv) = line.get(depth as usize) {
            before = objective.bound_after(rules, &state, mv, depth);
            let paid = objective.score(rules, &state, depth);
            state.apply(rules, mv);
            let cost = objective.score(rules, &state, depth + 1) - paid;
            let least = objective.cheapest_move(rules);
            if goal.minimises() && cost < least {
                let detail =
                    format!("move {} costs {cost}, and none may cost less than {least}", depth + 1);
                return Err(subject.fail(Law::Bound, line, detail));
            }
        }
    }
    Ok(())
}

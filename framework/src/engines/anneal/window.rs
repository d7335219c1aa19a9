//! Playing one window of the board again, while the rest of the line stands.

use std::ops::Range;

use super::game::{Game, Plan, at_random};
use crate::engine::{Model, MoveOf, Node, Worker};
use crate::engines::steps::guide_after;
use crate::model::{State, Weights};
use crate::rng::Rng;

/// The most moves that are played again, and the most columns on either side of the first.
const MOST_MOVES: usize = 256;
const MOST_MARGIN: usize = 64;

/// The columns of each move of `plan`, if the plugin tells them.
pub(super) fn columns_of<M: Model>(model: &M, plan: &Plan<M>) -> Option<Vec<Range<usize>>> {
    let mut columns = Vec::with_capacity(plan.steps.len());
    for (mv, _) in &plan.steps {
        columns.push(M::State::columns(model.rules(), mv)?);
    }
    if columns.is_empty() { None } else { Some(columns) }
}

/// Plays `plan` without the last moves in some window, and then on to the end.
pub(super) fn play_again<M: Model>(
    worker: &mut Worker<M>,
    plan: &Plan<M>,
    columns: &[Range<usize>],
) -> Game<M> {
    let is_dropped = last_in_a_window(columns, worker.rng());
    let mut game = Game::from_root(worker);
    for ((mv, _), is_dropped) in plan.steps.iter().zip(is_dropped) {
        if !is_dropped && !game.play(worker, mv.clone()) {
            return game;
        }
    }
    let is_guided = worker.rng().below(2) == 0;
    game.play_out(worker, if is_guided { by_guide } else { at_random });
    game
}

/// For each move, whether it lies in a random window, and no move that stays comes after it in any of
/// its columns.
fn last_in_a_window(columns: &[Range<usize>], rng: &mut Rng) -> Vec<bool> {
    let middle = &columns[rng.below(columns.len())];
    let margin = of_any_scale(MOST_MARGIN, rng);
    let window = middle.start.saturating_sub(margin)..middle.end.saturating_add(margin);
    let mut is_dropped = vec![false; columns.len()];
    let mut is_covered = vec![false; window.len()];
    let mut left = of_any_scale(MOST_MOVES, rng);
    for (number, own) in columns.iter().enumerate().rev() {
        let within = own.start.max(window.start)..own.end.min(window.end);
        if within.is_empty() {
            continue;
        }
        let covered = &mut is_covered[within.start - window.start..within.end - window.start];
        if within == *own && left > 0 && !covered.contains(&true) {
            is_dropped[number] = true;
            left -= 1;
        } else {
            covered.fill(true);
        }
    }
    is_dropped
}

/// A number from 1 to `most`. Small ones are the likelier, since they cost less to try.
fn of_any_scale(most: usize, rng: &mut Rng) -> usize {
    1 + (most as f64 * rng.unit().powi(2)) as usize
}

/// The proposed move that looks best under some random weights.
fn by_guide<M: Model>(worker: &mut Worker<M>, node: &mut Node<M::State>) -> Option<MoveOf<M>> {
    let weights = Weights::default().redrawn(worker.rng(), 0.5);
    let mut moves = Vec::new();
    worker.suggest(node, 1, &mut moves);
    let mut best = None;
    let mut best_guide = f64::NEG_INFINITY;
    for mv in moves {
        if !worker.meter().work(1) {
            break;
        }
        let guide = guide_after(worker, node, &mv, &weights);
        if guide > best_guide {
            best_guide = guide;
            best = Some(mv);
        }
    }
    best
}

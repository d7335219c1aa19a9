//! Other routes for one piece, while the rest move as they do on the line.

use std::collections::{HashSet, VecDeque};

use super::neighbourhood::{MAX_MOVES, Neighbourhood, Visit};
use crate::engine::{Model, Worker};
use crate::engines::steps::{admits, list};
use crate::hash;
use crate::model::Move;

type Set<T> = HashSet<T, hash::Fast>;

/// A state that differs from one on the line only in where the piece is.
struct Detour<S> {
    visit: Visit<S>,
    at: usize,
    /// The piece's moves since it was last on a place of its own route.
    astray: u64,
}

/// From where to where each move of a line takes a piece.
pub(super) fn steps_of(line: &[impl Move]) -> Vec<(usize, usize)> {
    let mut steps = Vec::new();
    for mv in line {
        if let Some(step) = mv.places() {
            steps.push(step);
        }
    }
    steps
}

/// The places from which the pieces of a line set out.
pub(super) fn pieces(line: &[(usize, usize)]) -> Vec<usize> {
    let mut arrived = Set::default();
    let mut starts = Vec::new();
    for &(from, to) in line {
        if !arrived.remove(&from) {
            starts.push(from);
        }
        arrived.insert(to);
    }
    starts
}

/// The places that the piece from `start` visits.
fn route(line: &[(usize, usize)], start: usize) -> Set<usize> {
    let mut at = start;
    let mut visits = Set::from_iter([start]);
    for &(from, to) in line {
        if from == at {
            at = to;
            visits.insert(to);
        }
    }
    visits
}

impl<M: Model> Neighbourhood<M> {
    /// Adds the detours of the piece that sets out from `start`, up to `reach` moves from its route.
    pub fn reroute(&mut self, worker: &mut Worker<M>, start: usize, reach: u64) {
        let line = steps_of(self.line());
        let route = route(&line, start);
        let mut detours = VecDeque::new();
        detours.push_back(Detour { visit: Visit::root(worker), at: start, astray: 0 });
        // Where the line has the piece, and where the last move of another piece ended.
        let mut home = start;
        let mut last = None;
        let mut moves = Vec::new();
        let mut seen = Set::default();
        for place in 0..=line.len() {
            let next = line.get(place).copied();
            if let Some((from, to)) = next
                && from == home
            {
                home = to;
                last = None;
                continue;
            }
            // The piece waits while another is on its way.
            let may_move = next.is_none_or(|(from, _)| Some(from) != last);
            seen.clear();
            for detour in &detours {
                seen.insert(detour.visit.number);
            }
            let mut onward = VecDeque::new();
            while let Some(Detour { visit, at, astray }) = detours.pop_front() {
                if visit.node.depth() >= worker.model().length().most() {
                    continue;
                }
                list(worker, &visit.node, &mut moves, MAX_MOVES);
                for mv in moves.drain(..) {
                    if !self.has_room(worker) {
                        return;
                    }
                    let Some((from, to)) = mv.places() else { continue };
                    let further = if route.contains(&to) { 0 } else { astray + 1 };
                    let is_own = may_move && from == at && further <= reach;
                    if Some((from, to)) == next && worker.meter().work(1) {
                        let visit = self.step(worker, &visit, mv);
                        onward.push_back(Detour { visit, at, astray });
                    } else if is_own && admits(worker, &visit.node, None, &mv) {
                        let visit = self.step(worker, &visit, mv);
                        if seen.insert(visit.number) {
                            detours.push_back(Detour { visit, at: to, astray: further });
                        }
                    }
                }
                // If pieces are alike, this one can stand in for the one that was to come here.
                if let Some((from, to)) = next
                    && to == at
                {
                    onward.push_back(Detour { visit, at: from, astray });
                }
            }
            detours = onward;
            last = next.map(|(_, to)| to);
        }
    }
}

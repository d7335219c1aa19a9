//! Other routes for one piece, while the rest move as they do on the line.

use std::collections::{HashSet, VecDeque};

use super::neighbourhood::{Neighbourhood, Visit};
use crate::engine::{Model, Worker};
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

/// The places from which the pieces of the best line set out.
pub(super) fn pieces<M: Model>(worker: &mut Worker<M>) -> Vec<usize> {
    let (line, mut arrived) = (worker.best_line(), Set::default());
    let sets_out = |(from, to)| {
        let is_first = !arrived.remove(&from);
        arrived.insert(to);
        is_first.then_some(from)
    };
    line.moves().into_iter().filter_map(Move::places).filter_map(sets_out).collect()
}

/// The places that the piece from `start` visits.
fn route(line: &[(usize, usize)], start: usize) -> Set<usize> {
    let (mut at, mut visits) = (start, Set::from_iter([start]));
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
        let line = Vec::from_iter(self.line().iter().filter_map(Move::places));
        let route = route(&line, start);
        let root = Detour { visit: Visit::root(worker), at: start, astray: 0 };
        // Where the line has the piece, and where the last move of another piece ended.
        let (mut detours, mut home, mut last) = (VecDeque::from([root]), start, None);
        for next in line.into_iter().map(Some).chain([None]) {
            if let Some((_, to)) = next.filter(|&(from, _)| from == home) {
                (home, last) = (to, None);
                continue;
            }
            // The piece waits while another is on its way.
            let may_move = next.is_none_or(|(from, _)| Some(from) != last);
            let mut seen = Set::from_iter(detours.iter().map(|it| it.visit.number));
            let mut onward = VecDeque::new();
            while let Some(Detour { visit, at, astray }) = detours.pop_front() {
                if visit.node.depth() >= worker.model().length().most() {
                    continue;
                }
                let mut cursor = worker.cursor(&visit.node);
                while let Some(mv) = worker.next(&visit.node, &mut cursor) {
                    if !self.has_room(worker) {
                        return;
                    }
                    let Some((from, to)) = mv.places() else { continue };
                    let further = if route.contains(&to) { 0 } else { astray + 1 };
                    let is_own = may_move && from == at && further <= reach;
                    if Some((from, to)) == next && worker.meter().work(1) {
                        let visit = self.step(worker, &visit, mv);
                        onward.push_back(Detour { visit, at, astray });
                    } else if is_own && worker.admits(&visit.node, None, &mv) {
                        let visit = self.step(worker, &visit, mv);
                        if seen.insert(visit.number) {
                            detours.push_back(Detour { visit, at: to, astray: further });
                        }
                    }
                }
                // If pieces are alike, this one can stand in for the one that was to come here.
                if let Some((from, _)) = next.filter(|&(_, to)| to == at) {
                    onward.push_back(Detour { visit, at: from, astray });
                }
            }
            (detours, last) = (onward, next.map(|(_, to)| to));
        }
    }
}

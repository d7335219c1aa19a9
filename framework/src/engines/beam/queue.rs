//! The candidates that wait for one layer of a beam, with their moves.

use super::selection::{Candidate, Selection};
use crate::model::Meter;

pub(super) struct Queue<Move> {
    pub selection: Selection,
    /// Each candidate has the place of its own.
    moves: Vec<Option<Move>>,
}

impl<Move> Queue<Move> {
    pub fn new(width: usize, kin: u32) -> Self {
        let selection = Selection::new(width, kin);
        Queue { moves: Vec::with_capacity(selection.candidates.capacity()), selection }
    }

    /// The move of one of its candidates.
    #[inline]
    pub fn move_of(&self, candidate: &Candidate) -> &Move {
        self.moves[candidate.mv as usize].as_ref().expect("each candidate has a move")
    }

    /// Takes over the candidates of another thread.
    pub fn merge(&mut self, mut other: Self) {
        self.selection.merge(other.selection, self.moves.len() as u32);
        self.moves.append(&mut other.moves);
    }

    /// Adds a candidate. Returns `false` if it had to drop some.
    #[inline]
    pub fn push(&mut self, mut candidate: Candidate, mv: Move, meter: &mut Meter) -> bool {
        let candidates = &mut self.selection.candidates;
        let has_room = candidates.try_reserve(1).is_ok() && self.moves.try_reserve(1).is_ok();
        if has_room {
            candidate.mv = self.moves.len() as u32;
            candidates.push(candidate);
            self.moves.push(Some(mv));
        }
        if has_room && !self.selection.is_full() {
            return true;
        }
        self.selection.trim(meter);
        let mut kept = Vec::with_capacity(self.moves.capacity());
        for candidate in &mut self.selection.candidates {
            kept.push(self.moves[candidate.mv as usize].take());
            candidate.mv = kept.len() as u32 - 1;
        }
        self.moves = kept;
        false
    }
}

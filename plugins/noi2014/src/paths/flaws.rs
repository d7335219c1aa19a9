//! Of the paths over one set of cells, only one is needed: they all leave the same board. The one
//! that stays has the most points, and of those the lowest cells.

use gridseek::Meter;
use smallvec::SmallVec;

use super::{Path, Scoring};
use crate::board::{Board, Cell};

/// A longer path has too many rivals to go through.
const MAX_RIVALLED: usize = 9;

/// Why a path is not the one that stays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// It is a palindrome, and starts at its higher end.
    Backwards,
    /// Another path over its cells ranks above it.
    Poorer,
}

impl Path {
    fn is_backwards(&self, board: &Board) -> bool {
        let digits = self.cells.iter().map(|&cell| board.digit(cell));
        self.cells.first() > self.cells.last() && digits.clone().eq(digits.rev())
    }

    fn rank(&self) -> (i64, &[Cell]) {
        (-self.points, &self.cells)
    }

    /// Sets its flaw, by a search of its cells.
    pub(crate) fn find_flaw(&mut self, scoring: &Scoring, board: &Board, meter: &mut Meter) {
        let mut has_rival = || self.has_rival(scoring, board, &mut SmallVec::new(), meter);
        self.flaw = match self.is_backwards(board) {
            true => Some(Flaw::Backwards),
            false => (self.cells.len() <= MAX_RIVALLED && has_rival()).then_some(Flaw::Poorer),
        };
    }

    /// Whether a path over its cells that begins with `start` ranks above it.
    fn has_rival(
        &self,
        scoring: &Scoring,
        board: &Board,
        start: &mut SmallVec<[Cell; MAX_RIVALLED]>,
        meter: &mut Meter,
    ) -> bool {
        if start.len() == self.cells.len() {
            return scoring
                .path(board, start, meter)
                .is_some_and(|other| other.rank() < self.rank());
        }
        self.cells.iter().any(|cell| {
            let is_next = start.last().is_none_or(|&last| board.neighbours(last).contains(cell));
            is_next && !start.contains(cell) && {
                start.push(*cell);
                (self.has_rival(scoring, board, start, meter), start.pop()).0
            }
        })
    }

    /// Sets the flaws of `paths`, as far as they show each other's.
    pub(crate) fn compare(paths: &mut [Path], board: &Board) {
        let mut sets = Vec::from_iter(paths.iter_mut().map(|path| (path.set(), path)));
        sets.sort_unstable_by(|a, b| (&a.0, a.1.rank()).cmp(&(&b.0, b.1.rank())));
        for (_, path) in sets.chunk_by_mut(|a, b| a.0 == b.0).flat_map(|rivals| &mut rivals[1..]) {
            path.flaw = Some(if path.is_backwards(board) { Flaw::Backwards } else { Flaw::Poorer });
        }
    }
}

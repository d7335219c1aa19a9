//! Where to look, on a board too large to search whole for every move.

use super::Request;
use crate::board::Cell;

pub(crate) const MAX_PATCH: usize = 1 << 20;

impl Request<'_> {
    /// The cells at which to look for short paths.
    pub(super) fn patch(&mut self) -> Vec<Cell> {
        let sweeps = self.is_quick && self.patch_size < self.board.left;
        if sweeps { self.sweep() } else { self.patch_of(self.patch_size) }
    }

    /// The next cells of a sweep, row by row from the top and then round again. A playout thus
    /// passes over every cell, and seldom over one that it has just tried.
    fn sweep(&mut self) -> Vec<Cell> {
        let board = self.board;
        let (column, level) = &mut self.context.scratch.sweep;
        let mut cells = Vec::with_capacity(self.patch_size);
        let mut passed = 0;
        while cells.len() < self.patch_size {
            if *column >= board.columns() {
                let top = || board.skyline.iter().max().map_or(0, |&height| height as usize - 1);
                *column = 0;
                *level = level.checked_sub(1).unwrap_or_else(top);
            }
            cells.extend((*level < board.height(*column)).then(|| board.cell(*column, *level)));
            *column += 1;
            passed += 1;
        }
        self.context.meter.scanned(4 * passed);
        cells
    }

    /// About `size` cells that lie together, or all of them if that is no more.
    ///
    /// A patch lies near the top of a tall column: little has to fall, and the board stays level.
    pub(super) fn patch_of(&mut self, size: usize) -> Vec<Cell> {
        let board = self.board;
        let size = size.min(MAX_PATCH);
        let rng = &mut self.context.rng;
        let columns = board.columns();
        if board.left <= size {
            self.context.meter.scanned(8 * (board.left + columns));
            return board.filled().collect();
        }
        let candidates = [(); 3].map(|()| rng.below(columns));
        let middle = candidates.into_iter().max_by_key(|&column| board.height(column)).unwrap_or(0);
        let depth = size.isqrt().max(size.div_ceil(columns));
        // What no move could use gathers on top, unless the rules demand that it be cleared.
        let crust = if self.scoring.rules.halving && size < 1024 {
            0
        } else {
            rng.below(board.height(middle).min(8 * size) + 1)
        };
        let first = middle.saturating_sub(size / depth / 2);
        let mut cells = Vec::with_capacity(size + depth);
        for (passed, column) in (first..columns).chain((0..first).rev()).enumerate() {
            let height = board.height(column);
            let bottom = height.saturating_sub(crust + depth);
            cells
                .extend(board.cell(column, bottom)..board.cell(column, height.min(bottom + depth)));
            if cells.len() >= size {
                self.context.meter.scanned(8 * (size + passed));
                return cells;
            }
        }
        self.context.meter.scanned(8 * (size + columns));
        cells
    }
}

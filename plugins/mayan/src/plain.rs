//! The rules as the statement gives them, for checking, drawing and generating.

use std::fmt;

use gridseek::grid::{Direction, Grid, Pos};

use crate::{COLUMNS, ROWS};

/// The blocks, with the colours as the instance numbers them.
pub(crate) type Blocks = Grid<Option<u64>>;

/// One line of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Push {
    pub x: i64,
    pub y: i64,
    pub g: i64,
}

impl fmt::Display for Push {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.x, self.y, self.g)
    }
}

/// The place of `(x, y)`, which counts from the bottom left.
pub(crate) fn place(x: usize, y: usize) -> Pos {
    Pos::new(ROWS - 1 - y, x)
}

impl Push {
    /// The two cells that this move exchanges, or the rule that it breaks.
    pub fn cells(self, blocks: &Blocks) -> Result<[Pos; 2], String> {
        let Push { x, y, g } = self;
        if !(0..COLUMNS as i64).contains(&x) || !(0..ROWS as i64).contains(&y) {
            return Err(format!("({x}, {y}) is off the board"));
        }
        let from = place(x as usize, y as usize);
        if blocks[from].is_none() {
            return Err(format!("there is no block at ({x}, {y})"));
        }
        if g != 1 && g != -1 {
            return Err(format!("the direction must be 1 or -1, not {g}"));
        }
        let to = blocks.step(from, 0, g as isize);
        Ok([from, to.ok_or_else(|| format!("the block at ({x}, {y}) would leave the board"))?])
    }
}

/// The cells that lie in a horizontal or vertical run of three or more.
pub(crate) fn runs(blocks: &Blocks) -> Vec<Pos> {
    let mut cells = Vec::new();
    for first in blocks.positions().filter(|&pos| blocks[pos].is_some()) {
        for (down, right) in [(0, 1), (1, 0)] {
            let three = [0, 1, 2].map(|far| blocks.step(first, far * down, far * right));
            if three.iter().all(|cell| cell.is_some_and(|cell| blocks[cell] == blocks[first])) {
                cells.extend(three.into_iter().flatten());
            }
        }
    }
    cells.sort();
    cells.dedup();
    cells
}

/// What is about to happen to some blocks.
pub(crate) enum Event {
    Fall,
    Vanish,
}

/// Exchanges two cells and lets the board settle. `watch` sees each event before it happens.
pub(crate) fn play(
    blocks: &mut Blocks,
    [from, to]: [Pos; 2],
    mut watch: impl FnMut(&Blocks, Event, &[Pos]),
) {
    blocks.swap(from, to);
    loop {
        let has_gap_below =
            |pos: Pos| blocks.ray(pos, Direction::Down).any(|below| blocks[below].is_none());
        let loose = Vec::from_iter(
            blocks.positions().filter(|&pos| blocks[pos].is_some() && has_gap_below(pos)),
        );
        if !loose.is_empty() {
            watch(blocks, Event::Fall, &loose);
            blocks.fall();
        }
        let runs = runs(blocks);
        if runs.is_empty() {
            return;
        }
        watch(blocks, Event::Vanish, &runs);
        for pos in runs {
            blocks[pos] = None;
        }
    }
}

/// The different colours, in rising order.
pub(crate) fn colours(blocks: &Blocks) -> Vec<u64> {
    let mut colours: Vec<u64> = blocks.cells().iter().flatten().copied().collect();
    colours.sort_unstable();
    colours.dedup();
    colours
}

pub(crate) fn count(blocks: &Blocks) -> usize {
    blocks.cells().iter().flatten().count()
}

//! The search: the tiles with their Manhattan distance, the objective and the pruner.

use std::array::from_fn;

use gridseek::grid::{Grid, Pos};
use gridseek::{Context, Goal, Move, Next, Objective, Pruner, Repeats, Score, State, Weights};

use crate::{DIRECTIONS, find};

/// The blank's step. From the top bit down: a 1, a 0, the direction (two bits, `U L R D`, so that
/// opposite ones add up to 3), and the cell that it goes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step(u8);

impl Move for Step {}

impl Step {
    #[inline]
    pub(crate) fn direction(self) -> usize {
        usize::from(self.0 >> 4 & 3)
    }

    #[inline]
    fn cell(self) -> usize {
        usize::from(self.0 & 15)
    }
}

/// What the goal and the board's shape fix.
pub struct Tables {
    /// The steps from each cell, a byte each.
    steps: [u32; 16],
    /// How a step changes the distance, by the tile that it moves.
    changes: [[i8; 16]; 256],
}

/// The board, with the blank's cell and the sum of the tiles' distances from home.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tiles {
    cells: [u8; 16],
    blank: u8,
    distance: Score,
}

impl Tiles {
    pub(crate) fn new(board: &Grid<u8>, goal: &Grid<u8>) -> (Tables, Tiles) {
        let index = |pos: Pos| 4 * pos.row + pos.column;
        let distance = |tile: u8, pos: Pos| {
            let home = find(goal, tile);
            if tile == 0 {
                0
            } else {
                (home.row.abs_diff(pos.row) + home.column.abs_diff(pos.column)) as i8
            }
        };
        let mut tables = Tables { steps: [0; 16], changes: [[0; 16]; 256] };
        for blank in board.positions() {
            for (direction, &(down, right)) in DIRECTIONS.iter().enumerate().rev() {
                let Some(to) = board.step(blank, down, right) else { continue };
                let step = 0x80 | direction << 4 | index(to);
                tables.steps[index(blank)] = tables.steps[index(blank)] << 8 | step as u32;
                tables.changes[step] =
                    from_fn(|tile| distance(tile as u8, blank) - distance(tile as u8, to));
            }
        }
        let distance = board.positions().map(|pos| Score::from(distance(board[pos], pos))).sum();
        (
            tables,
            Tiles {
                cells: from_fn(|cell| board.cells()[cell]),
                blank: index(find(board, 0)) as u8,
                distance,
            },
        )
    }

    #[inline]
    fn distance_after(&self, tables: &Tables, step: Step) -> Score {
        self.distance
            + Score::from(
                tables.changes[usize::from(step.0)][usize::from(self.cells[step.cell()] & 15)],
            )
    }

    #[inline]
    fn move_blank(&mut self, to: usize) {
        self.cells[usize::from(self.blank & 15)] = std::mem::take(&mut self.cells[to]);
        self.blank = to as u8;
    }
}

impl State for Tiles {
    type Rules = Tables;
    type Scratch = ();
    type Move = Step;
    /// The untried steps, a byte each.
    type Cursor = u32;
    /// The blank's cell and the distance.
    type Undo = (u8, u8);
    type Key = u64;

    /// Without going straight back, the shortest way round takes twelve steps.
    const REPEATS: Repeats = Repeats::Rarely;

    #[inline]
    fn cursor(&self, tables: &Tables) -> u32 {
        tables.steps[usize::from(self.blank & 15)]
    }

    #[inline]
    fn next(&self, _: &Tables, untried: &mut u32, _: &mut Context<()>) -> Next<Step> {
        let step = *untried as u8;
        *untried >>= 8;
        if step == 0 { Next::Done } else { Next::Move(Step(step)) }
    }

    #[inline]
    fn apply(&mut self, tables: &Tables, &step: &Step) -> (u8, u8) {
        let before = (self.blank, self.distance as u8);
        self.distance = self.distance_after(tables, step);
        self.move_blank(step.cell());
        before
    }

    #[inline]
    fn undo(&mut self, _: &Tables, _: &Step, (blank, distance): (u8, u8)) {
        self.move_blank(usize::from(blank & 15));
        self.distance = distance.into();
    }

    /// Two tiles a byte.
    #[inline]
    fn key(&self, _: &Tables) -> Option<u64> {
        let cells = u128::from_le_bytes(self.cells);
        Some(cells as u64 | ((cells >> 64) as u64) << 4)
    }
}

/// The fewest steps to the goal. A step moves one tile by one cell, so the distance is a bound.
pub struct Sorted;

impl Objective<Tiles> for Sorted {
    #[inline]
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, _: &Tables, tiles: &Tiles) -> bool {
        tiles.distance == 0
    }

    #[inline]
    fn bound(&self, _: &Tables, tiles: &Tiles, moves: u32) -> Option<Score> {
        Some(Score::from(moves) + tiles.distance)
    }

    #[inline]
    fn bound_after(
        &self,
        tables: &Tables,
        tiles: &Tiles,
        &step: &Step,
        moves: u32,
    ) -> Option<Score> {
        Some(Score::from(moves) + 1 + tiles.distance_after(tables, step))
    }

    fn guide(&self, _: &Tables, tiles: &Tiles, _: u32, _: &Weights) -> f64 {
        -tiles.distance as f64
    }
}

/// Skips the step that takes back the last one: no shortest answer has it.
pub struct NoUndo;

impl Pruner<Tiles> for NoUndo {
    const NAME: &'static str = "no-undo";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn undoes(&self, _: &Tables, previous: &Step, step: &Step) -> bool {
        previous.direction() ^ step.direction() == 3
    }
}

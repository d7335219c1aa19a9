//! The search on a board of any size. Here too a tile goes by the number of its home cell.

use gridseek::grid::Direction;
use gridseek::{Context, Goal, Next, Objective, Pruner, Repeats, Score, State, Weights, hash};

use crate::pattern::Frame;
use crate::tiles::{NoUndo, Sorted, Step};

/// The board, with the blank's cell and two sums over the tiles.
#[derive(Debug, Clone)]
pub struct Board {
    cells: Box<[u8]>,
    blank: usize,
    /// Their steps from home: the Manhattan distance.
    distance: Score,
    /// Their [strains](Frame::strain).
    strain: Score,
}

impl Frame {
    /// The rows and the columns between two cells.
    #[inline]
    fn apart(self, a: usize, b: usize) -> [Score; 2] {
        let (a, b, columns) = (a as u8, b as u8, self.columns as u8);
        [(a / columns).abs_diff(b / columns).into(), (a % columns).abs_diff(b % columns).into()]
    }

    /// How badly a tile is placed. Long ways count for more, or the last tiles would lie far apart.
    /// So do homes far from the blank's, since play must end near that.
    #[inline]
    fn strain(self, tile: usize, cell: usize) -> Score {
        let ([rows, columns], [down, across]) =
            (self.apart(tile, cell), self.apart(tile, self.blank));
        (rows * rows + columns * columns + 3 * (rows + columns)) * (2 + down.max(across))
    }
}

impl Board {
    pub(crate) fn new(frame: Frame, cells: Box<[u8]>) -> Self {
        let blank = cells.iter().take_while(|&&tile| usize::from(tile) != frame.blank).count();
        let mut board = Board { cells, blank, distance: 0, strain: 0 };
        (0..frame.cells())
            .filter(|&cell| cell != blank)
            .for_each(|cell| board.count(frame, cell, 1));
        board
    }

    /// Adds the tile in `cell` to the sums, or takes it out of them.
    #[inline]
    fn count(&mut self, frame: Frame, cell: usize, sign: Score) {
        let tile = self.cells[cell].into();
        self.distance += sign * frame.apart(tile, cell).iter().sum::<Score>();
        self.strain += sign * frame.strain(tile, cell);
    }

    #[inline]
    fn slide(&mut self, frame: Frame, way: Direction) {
        let (from, to) = (self.blank.wrapping_add_signed(way.offset(frame.columns)), self.blank);
        self.count(frame, from, -1);
        self.cells.swap(from, to);
        self.count(frame, to, 1);
        self.blank = from;
    }
}

impl State for Board {
    type Rules = Frame;
    type Scratch = ();
    type Move = Step;
    /// The directions tried.
    type Cursor = usize;
    type Undo = ();
    type Key = Box<[u8]>;

    const REPEATS: Repeats = Repeats::Rarely;

    fn cursor(&self, _: &Frame) -> usize {
        0
    }

    #[inline]
    fn next(&self, frame: &Frame, tried: &mut usize, _: &mut Context<()>) -> Next<Step> {
        while let Some(&way) = Direction::ALL.get(*tried) {
            *tried += 1;
            let to = self.blank.wrapping_add_signed(way.offset(frame.columns));
            if to < frame.cells() && frame.apart(self.blank, to).iter().sum::<Score>() == 1 {
                return Next::Move(Step::new(way, to));
            }
        }
        Next::Done
    }

    #[inline]
    fn apply(&mut self, frame: &Frame, step: &Step) {
        self.slide(*frame, step.direction());
    }

    #[inline]
    fn undo(&mut self, frame: &Frame, step: &Step, (): ()) {
        self.slide(*frame, step.direction().opposite());
    }

    fn key(&self, _: &Frame) -> Option<Box<[u8]>> {
        Some(self.cells.clone())
    }

    fn fingerprint(&self, _: &Frame) -> Option<u64> {
        Some(hash::of(&self.cells))
    }

    fn heap_bytes(&self, _: &Frame) -> usize {
        self.cells.len() + 16
    }
}

impl Objective<Board> for Sorted {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, _: &Frame, board: &Board) -> bool {
        board.distance == 0
    }

    #[inline]
    fn bound(&self, _: &Frame, board: &Board, moves: u32) -> Option<Score> {
        Some(Score::from(moves) + board.distance)
    }

    #[inline]
    fn guide(&self, _: &Frame, board: &Board, _: u32, _: &Weights) -> f64 {
        -board.strain as f64
    }
}

impl Pruner<Board> for NoUndo {
    const NAME: &'static str = "no-undo";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn undoes(&self, _: &Frame, previous: &Step, step: &Step) -> bool {
        step.direction() == previous.direction().opposite()
    }
}

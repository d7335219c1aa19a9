//! The search on a board of any size. Here too a tile goes by the number of its home cell.

use gridseek::grid::Direction;
use gridseek::{Context, Goal, Next, Objective, Pruner, Repeats, Score, State, Weights, hash};

use crate::pattern::Frame;
use crate::tiles::{Duplicate, NoUndo, Sorted, Step};
use crate::{MAX_CELLS, order};

/// The board's shape, and the [tasks](order::tasks) that the guide follows.
pub struct Rules {
    frame: Frame,
    tasks: Vec<[u8; 2]>,
    /// The row and the column of each cell.
    places: [[u8; 2]; MAX_CELLS],
}

impl Rules {
    /// The steps between two cells.
    #[inline]
    fn apart(&self, a: usize, b: usize) -> Score {
        let a = self.places[a % MAX_CELLS];
        let b = self.places[b % MAX_CELLS];
        Score::from(a[0].abs_diff(b[0])) + Score::from(a[1].abs_diff(b[1]))
    }
}

/// The board, with the blank's cell and the Manhattan distance.
#[derive(Debug, Clone)]
pub struct Board {
    cells: Box<[u8]>,
    blank: usize,
    distance: Score,
}

impl Board {
    pub(crate) fn new(frame: Frame, cells: Box<[u8]>) -> (Rules, Self) {
        let places =
            std::array::from_fn(|at| [at / frame.columns, at % frame.columns].map(|it| it as u8));
        let rules = Rules { frame, tasks: order::tasks(frame), places };
        let blank = cells.iter().take_while(|&&tile| usize::from(tile) != frame.blank).count();
        let others = (0..frame.cells()).filter(|&cell| cell != blank);
        let distance = others.map(|cell| rules.apart(cells[cell].into(), cell)).sum();
        (rules, Board { cells, blank, distance })
    }

    /// The number of the first task that is not done, and the home and the cell of each of its tiles.
    #[inline]
    fn task(&self, rules: &Rules) -> Option<(usize, [(usize, usize); 2])> {
        let is_away = |&tile: &u8| self.cells[usize::from(tile)] != tile;
        let number = rules.tasks.iter().position(|tiles| tiles.iter().any(is_away))?;
        let find =
            |tile: u8| (tile.into(), self.cells.iter().take_while(|&&it| it != tile).count());
        Some((number, rules.tasks[number].map(find)))
    }

    #[inline]
    fn slide(&mut self, rules: &Rules, way: Direction) {
        let from = self.blank.wrapping_add_signed(way.offset(rules.frame.columns));
        let tile = self.cells[from].into();
        self.distance += rules.apart(tile, self.blank) - rules.apart(tile, from);
        self.cells.swap(from, self.blank);
        self.blank = from;
    }
}

impl State for Board {
    type Rules = Rules;
    type Scratch = ();
    type Move = Step;
    /// The directions tried.
    type Cursor = usize;
    type Undo = ();
    type Key = Box<[u8]>;

    const REPEATS: Repeats = Repeats::Rarely;

    fn cursor(&self, _: &Rules) -> usize {
        0
    }

    #[inline]
    fn next(&self, rules: &Rules, tried: &mut usize, _: &mut Context<()>) -> Next<Step> {
        while let Some(&way) = Direction::ALL.get(*tried) {
            *tried += 1;
            let to = self.blank.wrapping_add_signed(way.offset(rules.frame.columns));
            if to < rules.frame.cells() && rules.apart(self.blank, to) == 1 {
                return Next::Move(Step::new(way, to));
            }
        }
        Next::Done
    }

    #[inline]
    fn apply(&mut self, rules: &Rules, step: &Step) {
        self.slide(rules, step.direction());
    }

    #[inline]
    fn undo(&mut self, rules: &Rules, step: &Step, (): ()) {
        self.slide(rules, step.direction().opposite());
    }

    fn key(&self, _: &Rules) -> Option<Box<[u8]>> {
        Some(self.cells.clone())
    }

    fn fingerprint(&self, _: &Rules) -> Option<u64> {
        Some(hash::of(&self.cells))
    }

    fn heap_bytes(&self, _: &Rules) -> usize {
        self.cells.len() + 16
    }
}

impl Objective<Board> for Sorted {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, _: &Rules, board: &Board) -> bool {
        board.distance == 0
    }

    #[inline]
    fn bound(&self, _: &Rules, board: &Board, moves: u32) -> Option<Score> {
        Some(Score::from(moves) + board.distance)
    }

    /// The tasks that are left count the most. Then come the way that the next one's tiles must go, the
    /// blank's way to them, and the distance of all tiles.
    #[inline]
    fn guide(&self, rules: &Rules, board: &Board, _: u32, _: &Weights) -> f64 {
        let Some((number, tiles)) = board.task(rules) else { return 0.0 };
        let way: Score = tiles.iter().map(|&(home, cell)| rules.apart(home, cell)).sum();
        let away = tiles.iter().filter(|(home, cell)| home != cell);
        let reach = away.map(|&(_, cell)| rules.apart(board.blank, cell)).min().unwrap_or(0);
        let left = (rules.tasks.len() - number) as Score;
        -(left << 16 | (8 * way + 4 * reach + board.distance).min(0xffff)) as f64
    }

    /// Boards that differ only in the tiles of later tasks.
    fn family(&self, rules: &Rules, board: &Board) -> Option<u64> {
        Some(hash::of(&(board.task(rules), board.blank)))
    }
}

impl Pruner<Board> for NoUndo {
    const NAME: &'static str = "no-undo";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn undoes(&self, _: &Rules, previous: &Step, step: &Step) -> bool {
        step.direction() == previous.direction().opposite()
    }
}

/// A large board has no tables.
impl Pruner<Board> for Duplicate {
    const NAME: &'static str = "duplicate";
    const DROPS_ANSWERS: bool = true;
}

//! The board as the engines see it: its moves, its objective and its pruners.

use std::ops::Range;

use gridseek::{Context, Coverage, Goal, Length, Move, Next, Objective, Pruner, Repeats, Score};
use gridseek::{State, Step, Verdict, Weights, hash};

use crate::board::{Board, Cell, Removed};
use crate::finders::Scratch;
use crate::paths::{AllPaths, Flaw, Path};
use crate::strategy::{FINDERS, Points, Strategy};

/// A larger board has no key: copying it would cost more than merging saves.
const MAX_KEY: usize = 4096;

impl Move for Path {
    /// The cells, and as much again for the record that undoes them.
    #[inline]
    fn heap_bytes(&self) -> usize {
        if self.cells.spilled() { 2 * (size_of::<Cell>() * self.cells.len() + 16) } else { 0 }
    }

    fn origin(&self) -> Option<&'static str> {
        Some(self.finder.map_or("list", |number| FINDERS[usize::from(number)].name))
    }
}

impl Board {
    /// The columns, if they are few enough to serve as a key.
    #[inline]
    fn inner(&self) -> Option<&[u8]> {
        let inner = &self.digits[self.stride as usize..self.digits.len() - self.stride as usize];
        (inner.len() <= MAX_KEY).then_some(inner)
    }
}

impl State for Board {
    type Rules = Strategy;
    type Scratch = Scratch;
    type Move = Path;
    type Cursor = AllPaths;
    type Undo = Removed;
    type Key = Box<[u8]>;

    const REPEATS: Repeats = Repeats::Never;

    fn cursor(&self, _: &Strategy) -> AllPaths {
        AllPaths::default()
    }

    /// Every path that scores, made lazily.
    fn next(
        &self,
        Strategy { scoring, .. }: &Strategy,
        paths: &mut AllPaths,
        context: &mut Context<Scratch>,
    ) -> Next<Path> {
        let mut next = paths.next(scoring, self, &mut context.meter, u64::MAX);
        if let Next::Move(path) = &mut next {
            path.find_flaw(scoring, self, &mut context.meter);
        }
        next
    }

    #[inline]
    fn apply(&mut self, _: &Strategy, path: &Path) -> Removed {
        self.moves += 1;
        self.points += path.points;
        self.remove(&path.cells)
    }

    #[inline]
    fn undo(&mut self, _: &Strategy, path: &Path, removed: Removed) {
        self.moves -= 1;
        self.points -= path.points;
        self.restore(&removed);
    }

    #[inline]
    fn key(&self, _: &Strategy) -> Option<Box<[u8]>> {
        self.inner().map(Box::from)
    }

    /// Digits fall only in their own column.
    fn columns(strategy: &Strategy, path: &Path) -> Option<Range<usize>> {
        let column = |cell: &Cell| (cell / strategy.stride) as usize;
        Some(column(path.cells.iter().min()?)..column(path.cells.iter().max()?) + 1)
    }

    #[inline]
    fn fingerprint(&self, _: &Strategy) -> Option<u64> {
        self.inner().map(|inner| hash::of(&inner))
    }

    fn propose(
        &self,
        strategy: &Strategy,
        context: &mut Context<Scratch>,
        paths: &mut Vec<Path>,
    ) -> Coverage {
        strategy.propose(self, context, paths)
    }

    fn sample(&self, strategy: &Strategy, context: &mut Context<Scratch>) -> Option<Path> {
        strategy.sample(self, context)
    }

    #[inline]
    fn heap_bytes(&self, _: &Strategy) -> usize {
        self.digits.len() + size_of_val(&*self.skyline) + size_of_val(&*self.tallies) + 48
    }
}

impl Objective<Board> for Points {
    #[inline]
    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    #[inline]
    fn is_answer(&self, _: &Strategy, _: &Board) -> bool {
        true
    }

    /// A wider beam gains more than a restart does.
    fn restarts(&self, _: &Strategy) -> usize {
        1
    }

    /// Where the cells run out before the turns, a table need not tell visits apart by their turns.
    #[inline]
    fn length(&self, Strategy { scoring, .. }: &Strategy) -> Length {
        let can_run_out = (scoring.turns + 1) * scoring.shortest <= scoring.cells;
        if can_run_out { Length::AtMost(scoring.turns as u32) } else { Length::Unlimited }
    }

    #[inline]
    fn score(&self, strategy: &Strategy, board: &Board, _: u32) -> Score {
        strategy.scoring.rules.score(board.points, board.left)
    }

    #[inline]
    fn earned(&self, _: &Strategy, board: &Board, _: u32) -> Score {
        board.points
    }

    #[inline]
    fn bound(&self, strategy: &Strategy, board: &Board, _: u32) -> Option<Score> {
        Some(Points::bound(strategy, board))
    }

    #[inline]
    fn guide(&self, strategy: &Strategy, board: &Board, _: u32, weights: &Weights) -> f64 {
        Points::guide(self, strategy, board, weights)
    }

    #[inline]
    fn progress(&self, strategy: &Strategy, board: &Board, _: u32) -> u32 {
        Points::progress(strategy, board)
    }

    fn layer_width(&self, strategy: &Strategy, progress: u32, width: usize) -> usize {
        Points::layer_width(self, strategy, progress, width)
    }
}

/// Skips a palindrome read from its higher end: from the other it takes the same cells for the same
/// points.
pub struct Backwards;

impl Pruner<Board> for Backwards {
    const NAME: &'static str = "backwards";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn before(&self, _: &Strategy, _: &Board, step: &Step<Path>) -> Verdict {
        Verdict::cut_if(step.mv.flaw == Some(Flaw::Backwards))
    }
}

/// Skips a path if another over the same cells ranks above it. Both leave the same board, and the
/// one that ranks highest is never skipped.
pub struct PoorerPath;

impl Pruner<Board> for PoorerPath {
    const NAME: &'static str = "poorer-path";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn before(&self, _: &Strategy, _: &Board, step: &Step<Path>) -> Verdict {
        Verdict::cut_if(step.mv.flaw == Some(Flaw::Poorer))
    }
}

/// Where the last cells must be cleared, skips a move that lies wholly left of the one before. Digits
/// fall only in their own column, so the two can be played the other way round, and sorting a game's
/// ending so changes no score. Earlier on, the guide's order is worth more than this saves.
pub struct LeftFirst;

impl Pruner<Board> for LeftFirst {
    const NAME: &'static str = "left-first";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn before(&self, strategy: &Strategy, board: &Board, step: &Step<Path>) -> Verdict {
        const ENDING: usize = 32;
        let Some(previous) = step.previous.filter(|it| board.left + it.cells.len() <= ENDING)
        else {
            return Verdict::Keep;
        };
        let column = |cell: Option<&Cell>| cell.map(|&cell| board.place(cell).0);
        let is_left = column(step.mv.cells.iter().max()) < column(previous.cells.iter().min());
        Verdict::cut_if(strategy.scoring.rules.halving && is_left)
    }
}

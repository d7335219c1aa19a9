//! Good moves first. Each finder looks for one kind of path. It sees a board, the rules and a
//! budget, and knows nothing of when it is called.

mod cycle_cover;
pub(crate) mod every_path;
pub(crate) mod grown;
pub(crate) mod long_primes;
mod patch;
pub(crate) mod patterned;
pub(crate) mod peeling;
pub(crate) mod row;
pub(crate) mod short_palindromes;
pub(crate) mod short_primes;
mod skimming;
mod snake;

use gridseek::Context;

pub(crate) use patch::MAX_PATCH;

use crate::board::{Board, Cell};
use crate::paths::{Path, Scoring};
use crate::prime::has_small_factor;

/// The most moves to propose for one state.
const MOST: usize = 1024;

pub(crate) struct Finder {
    pub name: &'static str,
    /// Whether it can find anything.
    pub applies: fn(&Request) -> bool,
    pub find: fn(&mut Request),
}

/// One thread's working space.
#[derive(Default)]
pub struct Scratch {
    /// Which cells a walk is standing on. Every user leaves it clear.
    footprints: Vec<bool>,
    /// The column and the level that a playout's sweep has come to.
    sweep: (usize, usize),
    /// The playouts so far, and the moves on the board that the last one has come to.
    playouts: usize,
    moves: usize,
}

impl Scratch {
    /// Whether the playout that has come to `board` goes for long paths. Short ones earn more for
    /// their cells, but may leave many that no path fits, so playouts take turns.
    pub(crate) fn goes_long(&mut self, board: &Board) -> bool {
        self.playouts +=
            usize::from(std::mem::replace(&mut self.moves, board.moves + 1) != board.moves);
        self.playouts % 2 == 1
    }

    fn footprints(&mut self, board: &Board) -> &mut [bool] {
        self.footprints.resize(board.digits.len(), false);
        &mut self.footprints
    }
}

/// One call for moves: what every finder reads, and where it leaves what it finds.
pub(crate) struct Request<'a> {
    pub scoring: &'a Scoring,
    pub board: &'a Board,
    pub context: &'a mut Context<Scratch>,
    /// Whether it is for a playout, where a few moves will do.
    pub is_quick: bool,
    pub effort: usize,
    /// The cells that a turn is worth.
    pub share: usize,
    /// The cells that a finder of short paths should look at.
    pub patch_size: usize,
    /// Whether the board has so few palindromes that all can be listed.
    pub has_few_palindromes: bool,
    /// The number of the finder at work.
    pub finder: Option<u8>,
    pub found: &'a mut Vec<Path>,
    /// Whether those are all the moves there are.
    pub is_complete: bool,
    /// Once there are too many moves, the worth that a new one must beat.
    pub bar: Option<f64>,
}

impl Request<'_> {
    /// The search steps that one finder may take for one move.
    pub fn budget(&self) -> u64 {
        let for_a_game = if self.is_quick { 100_000 } else { 600_000 * self.effort as u64 };
        (for_a_game / self.scoring.expected_moves() as u64).clamp(200, 1 << 26)
    }

    pub fn longest_found(&self) -> usize {
        self.found.iter().map(|path| path.cells.len()).max().unwrap_or(0)
    }

    /// A playout takes lengths that earn less only once a wide look has found none of the best.
    fn tries_all_lengths(&self) -> bool {
        !self.is_quick || self.scoring.rules.halving || self.patch_size >= self.board.left.min(128)
    }

    #[inline]
    fn keep(&mut self, path: Path) {
        let worth = |path: &Path| self.scoring.worth(self.board, path, self.share);
        if self.bar.is_some_and(|bar| worth(&path) <= bar) {
            return;
        }
        self.found.push(Path { finder: self.finder, ..path });
        // In a long game only the best few moves of each state are worth weighing.
        let is_long = self.scoring.cells > 1024 && !self.scoring.rules.halving;
        let most = if is_long { MOST / 16 } else { MOST };
        if self.found.len() >= 2 * most {
            let (_, last, _) =
                self.found.select_nth_unstable_by(most, |a, b| worth(b).total_cmp(&worth(a)));
            self.bar = Some(worth(last));
            self.found.truncate(most);
        }
    }

    /// Keeps the longest legal middle part of a long palindrome.
    fn keep_palindrome(&mut self, mut cells: &[Cell]) {
        /// A longer number that might be prime would take too long to score.
        const MAX_TESTED: usize = 3000;
        let scoring = self.scoring;
        let board = self.board;
        let digits =
            |cells: &[Cell]| cells.iter().map(|&cell| board.digit(cell)).collect::<Vec<u8>>();
        while let [first, middle @ .., _] = cells
            && (cells.len() > scoring.longest
                || board.digit(*first) == 0
                || scoring.primes && cells.len() > MAX_TESTED && !has_small_factor(&digits(cells)))
        {
            cells = middle;
        }
        if let Some(path) = scoring.path(board, cells, &mut self.context.meter) {
            self.keep(path);
        }
    }
}

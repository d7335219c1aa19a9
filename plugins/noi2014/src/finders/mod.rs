//! Good moves first. Each finder looks for one kind of path; this module chooses among them, from
//! the rules and the board alone.

mod cycle_cover;
mod grown;
mod long_primes;
mod patch;
mod patterned;
mod peeling;
mod row;
mod short_palindromes;
mod short_primes;
mod snake;

use gridseek::{Context, Coverage, Next, Score};

pub(crate) use short_palindromes::{longest_listed_palindrome, palindromic_prime_bonus};

use crate::board::{Board, Cell, Footprints, Path};
use crate::listing::AllPaths;
use crate::plan::{Plan, SHORT};
use crate::prime::{WORD_DIGITS, has_small_factor};

/// With this few cells, every path is listed, which lets a search prove its result.
const FEW_CELLS: usize = 9;
/// The most moves to propose for one state.
const MOST: usize = 1024;

/// How long the finders may look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Haste {
    /// For a playout: a few moves will do.
    Quick,
    Thorough,
}

/// One call for moves: what every finder reads, and where it leaves what it finds.
struct Hunt<'a> {
    plan: &'a Plan,
    board: &'a Board,
    context: &'a mut Context<Footprints>,
    haste: Haste,
    found: &'a mut Vec<Path>,
    /// Once there are too many moves, the worth that a new one must beat.
    bar: Score,
}

pub(crate) fn find(
    plan: &Plan,
    board: &Board,
    context: &mut Context<Footprints>,
    haste: Haste,
    found: &mut Vec<Path>,
) -> Coverage {
    if board.left < plan.shortest || !(plan.primes || plan.palindromes) {
        return Coverage::Complete;
    }
    let mut hunt = Hunt { plan, board, context, haste, found, bar: 0 };
    if board.left <= FEW_CELLS {
        return hunt.list_all(u64::MAX);
    }
    if row::suits(&hunt) {
        row::find(&mut hunt);
        if !hunt.found.is_empty() {
            return Coverage::Partial;
        }
    }
    // Other moves may earn more, and may wreck the board. Every second round does without them.
    if peeling::suits(&hunt) && hunt.effort().ilog2().is_multiple_of(2) {
        peeling::find(&mut hunt);
        if !hunt.found.is_empty() {
            return Coverage::Partial;
        }
    }
    // The best palindromes may show that no long prime is worth the search.
    let lists_first = plan.lists_long_palindromes && !plan.prefers_primes;
    if lists_first {
        hunt.short_paths();
    }
    hunt.long_paths();
    // Long paths make short ones pointless, bar the last moves and the double bonus.
    let is_endgame = board.left <= 3 * plan.longest.min(32) && plan.turns > board.moves + 1;
    if !lists_first && (hunt.found.is_empty() || is_endgame || hunt.may_list_a_better_palindrome())
    {
        hunt.short_paths();
    }
    if !is_endgame {
        hunt.drop_outclassed();
    }
    if hunt.found.is_empty() { hunt.list_all(hunt.budget()) } else { Coverage::Partial }
}

impl Hunt<'_> {
    fn long_paths(&mut self) {
        let (plan, board) = (self.plan, self.board);
        if plan.wants_long_palindromes(board) {
            // A pattern yields a path through the whole board, which is wasted where most is cut off.
            let reach = plan.longest.min(board.left);
            if board.left <= 16 * reach {
                patterned::find(self);
            }
            if self.longest_found() < reach - reach / 8
                || self.longest_found() < reach && self.effort() > 2 && reach < 5000
            {
                grown::find(self);
            }
            if board.left > 16 * reach && self.longest_found() < reach / 2 && plan.turns < 64 {
                patterned::find(self);
            }
        }
        if plan.primes && plan.prime_length(board) > SHORT {
            long_primes::find(self, plan.prime_length(board));
        }
    }

    /// Whether a palindrome that is short enough to list could earn clearly more than every path found.
    fn may_list_a_better_palindrome(&self) -> bool {
        let plan = self.plan;
        let best = self.found.iter().map(|path| path.points).max().unwrap_or(0);
        plan.palindromes && best + best / 8 < plan.points(plan.longest.min(64), true, true)
    }

    /// Lists short paths in a patch of the board, and in larger ones while that yields nothing.
    fn short_paths(&mut self) {
        let (plan, board) = (self.plan, self.board);
        let has_long_primes =
            !self.found.is_empty() && plan.prime_length(board) > SHORT && board.left > 100;
        let mut size = match self.haste {
            Haste::Quick => 4,
            // To clear a large board, the guide must see the poor moves too, so the patch is small.
            Haste::Thorough if plan.is_long_clearance() && board.left > 200 => 48,
            // A game of very many moves has only a moment for each.
            Haste::Thorough => ((1 << 20) / plan.expected_moves()).clamp(4, 512),
        };
        loop {
            if plan.palindromes {
                // Where turns are what runs out, the best palindrome anywhere is worth a wide look.
                let scarce = self.haste == Haste::Thorough
                    && plan.even_share(board) > 2 * plan.longest.min(16);
                let centres =
                    self.patch(if scarce { size.max(self.budget() as usize / 16) } else { size });
                short_palindromes::find(self, &centres);
            }
            if plan.primes && plan.shortest <= SHORT && !has_long_primes {
                let ends = self.patch(size);
                short_primes::find(self, &ends);
            }
            if !self.found.is_empty()
                || size >= board.left.min(patch::MAX_SIZE)
                || !self.context.meter.work(1)
            {
                return;
            }
            size *= 8;
        }
    }

    /// Beside a long path, drops those that earn less for their turn and, where the cells can
    /// run out, less for their cells too. Each would give a beam one more layer to search, or crowd
    /// better ones out of a thick layer.
    fn drop_outclassed(&mut self) {
        let best = self.found.iter().max_by_key(|path| path.points);
        let Some((points, length)) = best.map(|path| (path.points, path.cells.len())) else {
            return;
        };
        if (length > WORD_DIGITS || self.plan.layer_cells > 1) && !self.plan.rules.halving {
            let cells_abound = self.plan.even_share(self.board) >= 2 * length;
            let rate = |points: Score, length: usize| points as f64 / length as f64;
            self.found.retain(|path| {
                path.points >= points - points / 8
                    || !cells_abound && rate(path.points, path.cells.len()) > rate(points, length)
            });
        }
    }

    /// Lists every path that scores, as far as `steps` allow, and keeps the best on each set of cells.
    fn list_all(&mut self, steps: u64) -> Coverage {
        let until = self.context.meter.nodes().saturating_add(steps);
        let (mut walk, mut sets) = (AllPaths::default(), Vec::new());
        let end = loop {
            match walk.next(self.plan, self.board, &mut self.context.meter, until) {
                Next::Move(path) if sets.len() < 4 * MOST => {
                    let mut set = path.cells.clone();
                    set.sort_unstable();
                    sets.push((set, path));
                }
                end => break end,
            }
        };
        sets.sort_by(|(a, first), (b, second)| a.cmp(b).then(second.points.cmp(&first.points)));
        sets.dedup_by(|(a, _), (b, _)| a == b);
        self.found.extend(sets.into_iter().map(|(_, path)| path));
        if end == Next::Done { Coverage::Complete } else { Coverage::Partial }
    }

    fn effort(&self) -> usize {
        if self.haste == Haste::Quick { 1 } else { self.context.effort }
    }

    /// The search steps that one finder may take for one move.
    fn budget(&self) -> u64 {
        let for_a_game =
            if self.haste == Haste::Quick { 100_000 } else { 600_000 * self.effort() as u64 };
        (for_a_game / self.plan.expected_moves() as u64).clamp(200, 1 << 26)
    }

    fn longest_found(&self) -> usize {
        self.found.iter().map(|path| path.cells.len()).max().unwrap_or(0)
    }

    #[inline]
    fn keep(&mut self, path: Path) {
        if self.bar > 0 && self.plan.worth(&path) <= self.bar {
            return;
        }
        self.found.push(path);
        let most = if self.plan.wants_few_moves() { MOST / 16 } else { MOST };
        if self.found.len() >= 2 * most {
            let (_, last, _) =
                self.found.select_nth_unstable_by_key(most, |path| -self.plan.worth(path));
            self.bar = self.plan.worth(last);
            self.found.truncate(most);
        }
    }

    /// Keeps the longest legal middle part of a long palindrome.
    fn keep_palindrome(&mut self, mut cells: &[Cell]) {
        /// A longer number that might be prime would take too long to score.
        const MAX_TESTED: usize = 3000;
        let (plan, board) = (self.plan, self.board);
        let digits =
            |cells: &[Cell]| cells.iter().map(|&cell| board.digit(cell)).collect::<Vec<u8>>();
        while let [first, middle @ .., _] = cells
            && (cells.len() > plan.longest
                || board.digit(*first) == 0
                || plan.primes && cells.len() > MAX_TESTED && !has_small_factor(&digits(cells)))
        {
            cells = middle;
        }
        if let Some(path) = plan.path(board, cells, &mut self.context.meter) {
            self.keep(path);
        }
    }
}

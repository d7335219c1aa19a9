//! Which finders run when.

use gridseek::{Error, Score};

use super::style::{Layers, Style, is_long_clearance};
use crate::finders::every_path::{self, FEW_CELLS};
use crate::finders::{Finder, MAX_PATCH, Request, grown, long_primes, patterned, peeling, row};
use crate::finders::{short_palindromes, short_primes};
use crate::paths::{Path, SHORT};
use crate::prime::WORD_DIGITS;

/// Each finder's number is its place here.
pub(crate) const FINDERS: [Finder; 8] = [
    every_path::FINDER,
    row::FINDER,
    peeling::FINDER,
    patterned::FINDER,
    grown::FINDER,
    long_primes::FINDER,
    short_palindromes::FINDER,
    short_primes::FINDER,
];
const EVERY_PATH: u8 = 0;
const ROW: u8 = 1;
const PEELING: u8 = 2;
const PATTERN: u8 = 3;
const GROWN: u8 = 4;
const LONG_PRIMES: u8 = 5;
const SHORT_PALINDROMES: u8 = 6;
const SHORT_PRIMES: u8 = 7;

/// The cells that peeling leaves.
pub(super) const CORE: usize = 64;
/// The cells that the guide can clear without peeling, for each unit of effort.
const PLANNED: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// No other finder runs, except late in a playout: if it finds nothing, the line is best given up.
    Sole,
    /// If it finds anything, no other finder runs.
    Alone,
    /// It looks at the whole board, or chooses its own part.
    Board,
    /// It looks at a patch. While nothing at all is found, it runs again on larger ones.
    Patch,
}

/// A finder, how it runs, and when it is worth its time.
type Row = (u8, Scope, fn(&Case) -> bool);

/// From the top, each finder runs if it applies and its condition holds.
#[rustfmt::skip]
const TABLE: [Row; 10] = [
    (EVERY_PATH,        Scope::Alone, |case| case.left() <= FEW_CELLS),
    (ROW,               Scope::Alone, |_| true),
    (PEELING,           Scope::Sole,  |case| case.is_beyond_the_core()),
    // The best palindromes may show that no long prime is worth the search.
    (SHORT_PALINDROMES, Scope::Patch, |case| case.lists_first()),
    // A pattern yields a path through the whole board, which is wasted where most is cut off.
    (PATTERN,           Scope::Board, |case| case.grows() && case.left() <= 16 * case.reach()),
    (GROWN,             Scope::Board, |case| case.grows() && case.falls_short()),
    (PATTERN,           Scope::Board, |case| case.grows() && case.left() > 16 * case.reach() && case.has_failed()),
    (LONG_PRIMES,       Scope::Board, |case| case.wants_long_primes()),
    (SHORT_PALINDROMES, Scope::Patch, |case| !case.lists_first() && case.wants_short_paths()),
    (SHORT_PRIMES,      Scope::Patch, |case| case.wants_short_paths() && !case.has_long_primes()),
];

/// The finders that are switched on, a bit each.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Finders(u8);

impl Finders {
    /// All but those that `names` lists, with `+` between them.
    pub fn without(names: Option<&str>) -> Result<Self, Error> {
        let mut names =
            names.into_iter().flat_map(|names| names.split('+')).filter(|&name| name != "none");
        names.try_fold(Finders(u8::MAX), |Finders(on), name| {
            let number = FINDERS.iter().position(|finder| finder.name == name);
            let unknown = || Error::unknown("finder", name, FINDERS.map(|finder| finder.name));
            Ok(Finders(on & !(1 << number.ok_or_else(unknown)?)))
        })
    }

    pub(super) fn run(self, style: &Style, request: &mut Request) {
        let mut long_points = 0;
        let mut widening = 1;
        let mut is_first_pass = true;
        while request.found.is_empty() {
            for (number, scope, when) in
                TABLE.into_iter().filter(|row| is_first_pass || row.1 == Scope::Patch)
            {
                let case = Case { style, request, long_points };
                if !when(&case) {
                    continue;
                }
                request.patch_size =
                    case.patch_size(number).saturating_mul(widening).min(MAX_PATCH);
                let before = request.found.len();
                let may_stray = request.is_quick && request.board.left <= PLANNED;
                let is_the_end = self.call(number, request) && scope == Scope::Sole && !may_stray;
                let has_moves = request.is_complete || !request.found.is_empty();
                if is_the_end || has_moves && matches!(scope, Scope::Sole | Scope::Alone) {
                    return;
                } else if scope == Scope::Board {
                    let new = request.found.iter().skip(before).map(|path| path.points);
                    long_points = new.fold(long_points, Score::max);
                }
            }
            let has_seen_all = Case { style, request, long_points }
                .patch_size(SHORT_PRIMES)
                .saturating_mul(widening)
                >= request.board.left.min(MAX_PATCH);
            if request.found.is_empty() && (has_seen_all || !request.context.meter.work(1)) {
                self.call(EVERY_PATH, request);
                return;
            }
            widening *= 8;
            is_first_pass = false;
        }
        if !(Case { style, request, long_points }).is_endgame() {
            drop_outclassed(style, request);
        } else if !request.is_quick {
            // On so few cells, many paths share theirs.
            Path::compare(request.found, request.board);
        }
    }

    /// Returns whether the finder has run.
    fn call(self, number: u8, request: &mut Request) -> bool {
        let finder = &FINDERS[usize::from(number)];
        let runs = self.0 >> number & 1 == 1 && (finder.applies)(request);
        if runs {
            request.finder = Some(number);
            (finder.find)(request);
        }
        runs
    }
}

/// What the table's conditions look at.
struct Case<'a, 'h> {
    style: &'a Style,
    request: &'a Request<'h>,
    /// The most points of a path that the finders of long ones have found so far.
    long_points: Score,
}

impl Case<'_, '_> {
    fn left(&self) -> usize {
        self.request.board.left
    }

    /// The longest path that there can be.
    fn reach(&self) -> usize {
        self.request.scoring.longest.min(self.left())
    }

    /// Whether the board must be cleared, and is harder than this effort can plan for. Long paths cut
    /// off more islands, and a long strip can break at any column.
    fn is_beyond_the_core(&self) -> bool {
        let Request { scoring, board, effort, is_quick, .. } = *self.request;
        let size = scoring.cells.max(board.columns().saturating_pow(2) / 16);
        let is_prime = self.style.ordinary.is_prime;
        let length = if is_prime { scoring.prime_length(board) } else { scoring.even_share(board) };
        let hardness = size.saturating_mul((length / 2).max(1));
        let is_too_hard = size > 2 * CORE && (is_quick || hardness > PLANNED * effort);
        scoring.rules.halving && is_too_hard && self.left() > CORE
    }

    fn is_endgame(&self) -> bool {
        let Request { scoring, board, .. } = self.request;
        board.left <= 3 * scoring.longest.min(32) && scoring.turns > board.moves + 1
    }

    fn lists_first(&self) -> bool {
        self.style.lists_palindromes && !self.style.ordinary.is_prime
    }

    fn grows(&self) -> bool {
        self.style.grows_palindromes(self.request.scoring, self.request.board)
    }

    /// Whether a longer palindrome than any found is worth a search.
    fn falls_short(&self) -> bool {
        let found = self.request.longest_found();
        let reach = self.reach();
        found < reach - reach / 8 || found < reach && self.request.effort > 2 && reach < 5000
    }

    fn has_failed(&self) -> bool {
        self.request.longest_found() < self.reach() / 2 && self.request.scoring.turns < 64
    }

    /// A prime need not be tried where a palindrome in hand beats any, unless it may serve to use the
    /// cells well or to clear them.
    fn wants_long_primes(&self) -> bool {
        let request = self.request;
        let wanted = self.request.scoring.prime_length(self.request.board);
        let margin =
            if self.style.ordinary.is_prime || request.scoring.rules.halving { 4 } else { 1 };
        let points = || {
            request
                .scoring
                .points(long_primes::length_for(request, wanted), true, false)
                .saturating_mul(margin)
        };
        wanted > SHORT && {
            let points = points();
            request.found.iter().all(|path| path.points <= points)
        }
    }

    /// Long paths make short ones pointless, bar the last moves and the double bonus.
    fn wants_short_paths(&self) -> bool {
        let scoring = self.request.scoring;
        let long = self.long_points;
        let may_be_beaten =
            || long + long / 8 < scoring.points(scoring.longest.min(64), true, true);
        long == 0 || self.is_endgame() || scoring.palindromes && may_be_beaten()
    }

    fn has_long_primes(&self) -> bool {
        self.long_points > 0
            && self.request.scoring.prime_length(self.request.board) > SHORT
            && self.left() > 100
    }

    fn patch_size(&self, finder: u8) -> usize {
        let Request { scoring, board, is_quick, .. } = *self.request;
        // A game of very many moves has only a moment for each.
        let for_a_game = if is_quick { 1 << 14 } else { 1 << 20 };
        let size =
            (for_a_game / scoring.expected_moves()).clamp(4, if is_quick { 16 } else { 512 });
        let are_turns_scarce = scoring.even_share(board) > 2 * scoring.longest.min(16);
        match () {
            // To clear a large board, the guide must see the poor moves too, so the patch is small.
            _ if !is_quick && is_long_clearance(scoring) && board.left > 200 => 48,
            // The best palindrome anywhere is then worth a wide look.
            _ if finder == SHORT_PALINDROMES && are_turns_scarce => {
                size.max(self.request.budget() as usize / 16)
            }
            _ => size,
        }
    }
}

/// Beside a long path, drops those that earn less for their turn and, where the cells can run out,
/// less for their cells too. Each would give a beam one more layer to search, or crowd better ones
/// out of a thick layer.
fn drop_outclassed(style: &Style, request: &mut Request) {
    let best = request.found.iter().max_by_key(|path| path.points);
    let Some((points, length)) = best.map(|path| (path.points, path.cells.len())) else { return };
    let has_thick_layers = matches!(style.layers, Layers::Cells(2..));
    if (length > WORD_DIGITS || has_thick_layers) && !request.scoring.rules.halving {
        let cells_abound = request.scoring.even_share(request.board) >= 2 * length;
        let rate = |points: Score, length: usize| points as f64 / length as f64;
        request.found.retain(|path| {
            path.points >= points - points / 8
                || !cells_abound && rate(path.points, path.cells.len()) > rate(points, length)
        });
    }
}

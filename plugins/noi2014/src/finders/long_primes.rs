//! Primes too long to list: a snake wriggles until it spells one.
//!
//! About one number of `l` digits in `2.3 l` is prime. Its last digit and small factors rule out
//! most of the others before any long test.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::snake::{Remoteness, Snake};
use super::{Finder, Request};
use crate::board::{BLANK, Board, Cell};
use crate::paths::Path;
use crate::paths::SHORT;
use crate::prime::WORD_DIGITS;
use crate::rules::can_end_prime;

pub(crate) const FINDER: Finder =
    Finder { name: "long-primes", applies: |request| request.scoring.primes, find };

fn find(request: &mut Request) {
    search(request, request.scoring.prime_length(request.board), None);
}

/// The length up to `wanted` that this request would look for.
pub(crate) fn length_for(request: &Request, wanted: usize) -> usize {
    affordable(request, wanted).max(request.scoring.shortest)
}

/// How a snake keeps to the rim of the board.
pub(super) struct Rim {
    pub starts: Vec<Cell>,
    /// It enters no cell with a lower number.
    pub first_cell: Cell,
    pub remoteness: Remoteness,
    /// Whether a path may be played, given its footprints too.
    pub allows: fn(&Board, &[Cell], &[bool]) -> bool,
}

pub(super) fn search(request: &mut Request, wanted_length: usize, rim: Option<&Rim>) {
    let scoring = request.scoring;
    let length = length_for(request, wanted_length);
    // Toward the end, which cells a move leaves matters as much as its points.
    let is_endgame = request.board.left <= 4 * length
        && (length <= 2 * WORD_DIGITS
            || scoring.rules.halving && request.board.left <= length + 32)
        && scoring.turns > request.board.moves + 1;
    let extra = if length <= WORD_DIGITS { request.effort.ilog2() as usize } else { 0 };
    let usual = if rim.is_some() && !request.is_quick { 4 } else { 1 };
    for attempt in 0..if is_endgame { 8 + 4 * extra } else { usual + extra } {
        let shorter = if is_endgame && attempt % 2 == 1 {
            request.context.rng.below(length - scoring.shortest + 1)
        } else {
            0
        };
        // A start may lie on a small island, so a few more get their chance at the full length.
        let mut best: Option<Path> = None;
        for _ in 0..4 {
            let found = wriggle(
                request,
                rim,
                length - shorter,
                best.as_ref().map_or(0, |path| path.cells.len() + 1),
            );
            best = found.or(best);
            if best.as_ref().is_some_and(|path| path.cells.len() == length - shorter) {
                break;
            }
        }
        match best {
            Some(path) => request.keep(path),
            None if rim.is_some() && request.found.is_empty() => return,
            None => {}
        }
    }
}

/// The longest primes, up to `wanted`, of which a whole game's worth fits the effort. A prime's cost
/// grows with about the cube of its length.
fn affordable(request: &Request, wanted: usize) -> usize {
    let turns = request.scoring.turns;
    let cost = |length: usize| {
        turns.min(request.scoring.cells / length) as f64 * (0.1 + (length as f64 / 100.0).powi(3))
    };
    let mut length = wanted.min(WORD_DIGITS);
    while length < wanted && cost(length + 1) <= 32.0 * request.effort as f64 {
        length += 1;
    }
    length
}

/// A prime of `length` digits, or failing that of fewer, but of at least `fewest`.
fn wriggle(
    request: &mut Request,
    rim: Option<&Rim>,
    mut length: usize,
    fewest: usize,
) -> Option<Path> {
    let scoring = request.scoring;
    let board = request.board;
    let fewest = fewest.max(scoring.shortest).max(SHORT / 2);
    let peels = rim.is_some();
    let starts = rim.map_or_else(|| request.patch_of(4), |rim| rim.starts.clone());
    let gridseek::Context { scratch, rng, meter, .. } = &mut *request.context;
    let start = vec![starts[rng.below(starts.len())]];
    let first_cell = rim.map_or(0, |rim| rim.first_cell);
    let mut snake = Snake::new(
        board,
        |cell| cell >= first_cell && board.digit(cell) != BLANK,
        scratch.footprints(board),
        start,
    );
    snake.remoteness = rim.map(|rim| rim.remoteness);
    let hasher = RandomState::new();
    let mut tested = HashSet::new();
    let mut misses = 0;
    let mut drops = 0;
    let is_line = board.rows().min(board.columns()) == 1;
    while length >= fewest && meter.work(1) {
        if peels && rng.below(8) == 0 {
            snake.lay_through(starts[rng.below(starts.len())], length, rng, meter);
        }
        snake.grow(length, 32, rng, meter);
        if snake.cells().len() == length {
            let is_safe =
                rim.is_none_or(|rim| (rim.allows)(board, snake.cells(), snake.footprints()));
            for _ in 0..2 {
                let cells = snake.cells();
                let digits =
                    || cells.iter().map(|&cell: &Cell| board.digit(cell)).collect::<Vec<u8>>();
                if is_safe
                    && can_end_prime(board.digit(cells[length - 1]))
                    && (length <= WORD_DIGITS || tested.insert(hasher.hash_one(digits())))
                    && let Some(path) = scoring.path(board, cells, meter)
                {
                    return Some(path);
                }
                snake.turn_round();
            }
            misses += 1;
        } else {
            misses += 1 + length / 2;
        }
        if misses > length * if peels { 40 } else { 12 } {
            // The cells here are too few or too alike. Settle for less, and sooner each time.
            length = (length - 1 - (length * drops / 16).min(length / 2)).min(snake.cells().len());
            misses = 0;
            drops += 1;
        }
        // The head draws back a little, or now and then a long way, and tries another way.
        if rng.below(3) == 0 {
            snake.turn_round();
        }
        let is_far = is_line || misses % 8 == 7;
        let back = 1 + rng.below(if is_far { length.clamp(1, 24) } else { 3 });
        snake.shrink(snake.cells().len().min(length).saturating_sub(back));
        // On a single line there is no other way but for the tail to lead.
        if is_line {
            snake.turn_round();
        }
        meter.scanned(length);
    }
    None
}

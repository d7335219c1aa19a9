//! Short paths at the rim of a board that is being peeled, where those earn the most for their cells.
//!
//! They are chosen so that the digits which are hard to get rid of do not pile up, and so that the
//! rim stays even. Where none is good enough, a long prime must clear up.

use super::Request;
use super::long_primes::Rim;
use crate::board::{BLANK, Board, Cell};
use crate::paths::Path;
use crate::prime::is_prime_word;
use crate::rules::can_end_prime;

/// Below this level few fresh digits are left to fall, so it weighs longer paths, and more of them.
const SHALLOW: usize = 12;
/// The columns of the window, and its levels.
const WIDTH: usize = 5;
const DEPTH: usize = 6;
/// The window's cells lie column by column from the bottom up, with a blank rim.
const STRIDE: usize = 8;

#[derive(Clone, Copy)]
struct Place {
    cell: Cell,
    digit: u8,
    /// The points that a path must earn for this cell.
    price: f64,
}

pub(super) fn find(request: &mut Request, rim: &Rim) {
    let start = rim.starts[request.context.rng.below(rim.starts.len())];
    let window = window(request.board, rim, start);
    let (longest, for_each_effort) =
        if request.board.place(start).1 < SHALLOW { (5, 4) } else { (3, 2) };
    let longest = request.scoring.longest.min(longest);
    let mut walk =
        Walk { request, rim, window, longest, cells: Vec::new(), gains: Vec::new(), steps: 0 };
    for at in (0..window.len()).filter(|&at| window[at].digit != 0) {
        walk.extend(at, [0; 2], 0.0);
    }
    let Walk { mut gains, steps, .. } = walk;
    _ = request.context.meter.work(steps);
    gains.sort_by(|a, b| b.0.total_cmp(&a.0));
    let most = if request.is_quick { 1 } else { request.effort * for_each_effort };
    for (_, path) in gains.into_iter().take(most) {
        request.keep(path);
    }
}

/// The cells below and beside `start`.
fn window(board: &Board, rim: &Rim, start: Cell) -> [Place; STRIDE * STRIDE] {
    let mut window = [Place { cell: 0, digit: BLANK, price: 0.0 }; STRIDE * STRIDE];
    let (middle, level) = board.place(start);
    let furthest = (rim.remoteness)(board, start);
    let last = (middle + WIDTH / 2).min(furthest).min(board.columns() - 1);
    let first = last.saturating_sub(WIDTH - 1).max(board.place(rim.first_cell).0);
    let floor = (level + 1).saturating_sub(DEPTH);
    for column in (first..=last).filter(|&column| board.height(column) > 0) {
        let nearness =
            furthest - (rim.remoteness)(board, board.cell(column, board.height(column) - 1));
        for level in floor..board.height(column).min(floor + DEPTH) {
            let cell = board.cell(column, level);
            let digit = board.digit(cell);
            let price = price(digit, nearness);
            window[STRIDE * (column - first + 1) + level - floor + 1] =
                Place { cell, digit, price };
        }
    }
    window
}

/// Tuned by trial on generated boards. Every prime needs a digit to end on, and a zero fits few paths.
/// A column that is already so much nearer than the rim should wait.
fn price(digit: u8, nearness: usize) -> f64 {
    let of_digit = match digit {
        0 => 0.2,
        _ if can_end_prime(digit) => 1.6,
        _ => 1.1,
    };
    of_digit + 0.15 * nearness as f64
}

struct Walk<'h, 'a> {
    request: &'h mut Request<'a>,
    rim: &'h Rim,
    window: [Place; STRIDE * STRIDE],
    longest: usize,
    cells: Vec<Cell>,
    /// The paths that earn more than their price, each with the difference.
    gains: Vec<(f64, Path)>,
    steps: u64,
}

impl Walk<'_, '_> {
    /// Goes on to the place `at`, with a path that has this `price` so far, and spells these
    /// `numbers` forward and backward.
    fn extend(&mut self, at: usize, numbers: [u64; 2], price: f64) {
        let Place { cell, digit, price: more } = self.window[at];
        let scoring = self.request.scoring;
        if digit == BLANK {
            return;
        }
        let unit = 10_u64.pow(self.cells.len() as u32);
        let numbers @ [number, reversed] =
            [10 * numbers[0] + u64::from(digit), numbers[1] + unit * u64::from(digit)];
        self.cells.push(cell);
        self.steps += 1;
        let length = self.cells.len();
        let price = price + more;
        let is_prime = can_end_prime(digit) && is_prime_word(number);
        if (is_prime || number == reversed) && length >= scoring.shortest {
            let points = scoring.points(length, is_prime, number == reversed);
            if points as f64 > price.max(0.0) && self.is_sound() {
                self.gains.push((points as f64 - price, Path::new(self.cells[..].into(), points)));
            }
        }
        if length < self.longest {
            self.window[at].digit = BLANK;
            for next in [at - STRIDE, at - 1, at + 1, at + STRIDE] {
                self.extend(next, numbers, price);
            }
            self.window[at].digit = digit;
        }
        self.cells.pop();
    }

    fn is_sound(&mut self) -> bool {
        let footprints = self.request.context.scratch.footprints(self.request.board);
        for &cell in self.cells.iter() {
            footprints[cell as usize] = true;
        }
        let is_sound = (self.rim.allows)(self.request.board, &self.cells, footprints);
        for &cell in self.cells.iter() {
            footprints[cell as usize] = false;
        }
        is_sound
    }
}

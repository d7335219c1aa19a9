//! Long palindromes, grown outward from a centre. That is a search of its own, so it is a `State`
//! on which the framework runs `beam`.
//!
//! The guide counts the adjacent pairs of unused cells. To cover a board, a path should leave many:
//! it then hugs itself and the walls. To grow long among random digits, it should leave few: it
//! then keeps to open ground.

use gridseek::engines::Beam;
use gridseek::{Context, Goal, Next, Objective, Problem, Repeats, Score, Search};
use gridseek::{State, Weights};

use super::{Finder, Request};
use crate::board::{BLANK, Cell};

/// The most cells that a search sees. Each of its states holds a bit for every one.
const MAX_AREA: usize = 1 << 17;
const MAX_COVERED: usize = 1 << 19;
/// Among this many equally common digits growth dies out, and a palindrome much longer than
/// `BY_CHANCE` is there by design.
const VARIED: u64 = 8;
const BY_CHANCE: usize = 64;

pub(crate) const FINDER: Finder =
    Finder { name: "grown", applies: |request| request.scoring.palindromes, find };

fn find(request: &mut Request) {
    let board = request.board;
    let reach = request.scoring.longest.min(request.board.left);
    let can_cover = 3 * reach >= board.left && board.digits.len() <= MAX_COVERED;
    let is_varied = VARIED * board.alike_pairs() <= (board.left as u64).pow(2);
    for covering in [true, false] {
        if (can_cover || !covering) && request.longest_found() < reach {
            // The first move has had its chance at any that is there by design.
            let is_left_to_chance = !covering && board.moves > 0 && is_varied;
            grow(request, if is_left_to_chance { reach.min(BY_CHANCE) } else { reach }, covering);
        }
    }
}

/// Searches a window, and for a time, that suit a palindrome of `length` cells.
fn grow(request: &mut Request, length: usize, covering: bool) {
    let scoring = request.scoring;
    let board = request.board;
    let area = if covering { usize::MAX } else { (24 * length).min(MAX_AREA) };
    let rows = board.rows().min(area.isqrt().max(area / board.columns()));
    let columns = board.columns().min(area / rows);
    let (column, level) = board.place(request.patch_of(1)[0]);
    let column = column.saturating_sub(columns / 2).min(board.columns() - columns);
    let level = (level + 1).saturating_sub(rows);

    let mut digits = vec![BLANK; (rows + 1) * (columns + 2)];
    for (inside, copy) in digits.chunks_mut(rows + 1).skip(1).take(columns).enumerate() {
        copy[..rows]
            .copy_from_slice(&board.digits[board.cell(column + inside, level) as usize..][..rows]);
    }
    let steps = request
        .budget()
        .max(24 * length.min(rows * columns).min(20_000) as u64 * request.effort.isqrt() as u64);
    let window =
        Window::new(digits, rows as Cell + 1, scoring.longest, covering, steps as usize / 64);
    request.context.meter.scanned(16 * window.digits.len());

    let root = Arms { used: vec![0; window.digits.len().div_ceil(64)].into(), ..Arms::default() };
    let search =
        Search::new(Beam::without_restarts()).nodes(steps).seed(request.context.rng.bits());
    let salt = request.context.rng.bits();
    let outcome =
        request.context.meter.search(&search, &Problem::new(window, root, Longest { salt }, ()));
    let pairs = outcome.ok().and_then(|outcome| outcome.moves).unwrap_or_default();

    let mut cells: Vec<Cell> =
        pairs.iter().rev().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).collect();
    // An odd centre is a pair of one cell.
    cells.dedup();
    for cell in &mut cells {
        *cell = board
            .cell(column + *cell as usize / (rows + 1) - 1, level + *cell as usize % (rows + 1));
    }
    request.keep_palindrome(&cells);
}

/// A copy of part of the board, laid out like it.
struct Window {
    digits: Vec<u8>,
    stride: Cell,
    longest: usize,
    covering: bool,
    /// The mean place of the cells.
    middle: (f64, f64),
    /// One cell twice, or two equal neighbours.
    centres: Vec<(Cell, Cell)>,
}

impl Window {
    /// It keeps about `most_centres`, those nearest the middle.
    fn new(
        digits: Vec<u8>,
        stride: Cell,
        longest: usize,
        covering: bool,
        most_centres: usize,
    ) -> Self {
        let mut cells: Vec<Cell> = (0..)
            .zip(&digits)
            .filter(|&(_, &digit)| digit != BLANK)
            .map(|(cell, _)| cell)
            .collect();
        let mean = |part: &dyn Fn(Cell) -> Cell| {
            cells.iter().map(|&cell| f64::from(part(cell))).sum::<f64>() / cells.len() as f64
        };
        let middle = (mean(&|cell| cell / stride), mean(&|cell| cell % stride));
        let mut window = Window {
            digits,
            stride,
            longest: longest.min(cells.len()),
            covering,
            middle,
            centres: Vec::new(),
        };
        if most_centres < cells.len() {
            cells.select_nth_unstable_by_key(most_centres, |&cell| {
                window.offset((cell, cell)) as u32
            });
            cells.truncate(most_centres);
        }
        let pairs = cells
            .into_iter()
            .flat_map(|cell| [cell, cell + 1, cell + stride].map(|twin| (cell, twin)));
        window.centres = pairs.filter(|&(a, b)| window.digit(a) == window.digit(b)).collect();
        window
    }

    #[inline]
    fn digit(&self, cell: Cell) -> u8 {
        self.digits[cell as usize]
    }

    #[inline]
    fn neighbours(&self, cell: Cell) -> [Cell; 4] {
        [cell - self.stride, cell - 1, cell + 1, cell + self.stride]
    }

    /// How far a centre lies from the middle.
    fn offset(&self, (a, b): (Cell, Cell)) -> f64 {
        let between = |a: Cell, b: Cell| f64::from(a + b) / 2.0;
        (between(a / self.stride, b / self.stride) - self.middle.0).abs()
            + (between(a % self.stride, b % self.stride) - self.middle.1).abs()
    }
}

/// A palindrome: the cells that it uses, and its two ends.
#[derive(Clone, Default)]
struct Arms {
    used: Box<[u64]>,
    tips: Tips,
}

#[derive(Clone, Copy, Default)]
struct Tips {
    ends: (Cell, Cell),
    length: usize,
    /// The adjacent pairs of unused cells that it has broken up.
    broken: u32,
    offset: f32,
    /// A hash of the used cells. Nothing is proved here, so it can serve as a key.
    hash: u64,
}

impl Arms {
    #[inline]
    fn is_free(&self, window: &Window, cell: Cell) -> bool {
        window.digit(cell) != BLANK && self.used[cell as usize / 64] >> (cell % 64) & 1 == 0
    }
}

#[inline]
fn scramble(bits: u64) -> u64 {
    let product = u128::from(bits ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl State for Arms {
    type Rules = Window;
    type Scratch = ();
    type Move = (Cell, Cell);
    type Cursor = usize;
    type Undo = Tips;
    type Key = (u64, Cell, Cell);

    const REPEATS: Repeats = Repeats::Never;

    fn cursor(&self, _: &Window) -> usize {
        0
    }

    /// A centre at first, and then one of the sixteen pairs of the ends' neighbours.
    #[inline]
    fn next(&self, window: &Window, cursor: &mut usize, _: &mut Context<()>) -> Next<(Cell, Cell)> {
        let Tips { ends, length, .. } = self.tips;
        if length == 0 {
            *cursor += 1;
            return window.centres.get(*cursor - 1).copied().map_or(Next::Done, Next::Move);
        }
        while *cursor < 16 && length + 2 <= window.longest {
            let a = window.neighbours(ends.0)[*cursor / 4];
            let b = window.neighbours(ends.1)[*cursor % 4];
            *cursor += 1;
            if window.digit(a) == window.digit(b)
                && a != b
                && self.is_free(window, a)
                && self.is_free(window, b)
            {
                return Next::Move((a, b));
            }
        }
        Next::Done
    }

    #[inline]
    fn apply(&mut self, window: &Window, &(a, b): &(Cell, Cell)) -> Tips {
        let before = self.tips;
        if before.length == 0 {
            self.tips.offset = window.offset((a, b)) as f32;
        }
        for cell in [a, b].into_iter().take(1 + usize::from(a != b)) {
            self.used[cell as usize / 64] |= 1 << (cell % 64);
            self.tips.broken += window
                .neighbours(cell)
                .into_iter()
                .filter(|&next| self.is_free(window, next))
                .count() as u32;
            self.tips.hash ^= scramble(cell.into());
            self.tips.length += 1;
        }
        self.tips.ends = (a, b);
        before
    }

    #[inline]
    fn undo(&mut self, _: &Window, &(a, b): &(Cell, Cell), before: Tips) {
        for cell in [a, b] {
            self.used[cell as usize / 64] &= !(1 << (cell % 64));
        }
        self.tips = before;
    }

    #[inline]
    fn key(&self, _: &Window) -> Option<Self::Key> {
        let Tips { hash, ends: (a, b), .. } = self.tips;
        Some((hash, a.min(b), a.max(b)))
    }

    fn heap_bytes(&self, _: &Window) -> usize {
        size_of_val(&*self.used)
    }
}

/// The longest palindrome that does not start on 0.
struct Longest {
    /// Varies how ties are broken from one search to the next.
    salt: u64,
}

impl Objective<Arms> for Longest {
    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    fn is_answer(&self, window: &Window, arms: &Arms) -> bool {
        window.digit(arms.tips.ends.0) != 0
    }

    fn score(&self, _: &Window, arms: &Arms, _: u32) -> Score {
        arms.tips.length as Score
    }

    /// It grows by two cells at a time.
    fn bound(&self, window: &Window, arms: &Arms, _: u32) -> Option<Score> {
        let odd_one =
            if arms.tips.length == 0 { 0 } else { (window.longest + arms.tips.length) % 2 };
        Some((window.longest - odd_one) as Score)
    }

    fn guide(&self, window: &Window, arms: &Arms, _: u32, _: &Weights) -> f64 {
        let Tips { broken, offset, hash, .. } = arms.tips;
        let noise = f64::from((scramble(hash ^ self.salt) >> 56) as u8) / 256.0;
        if window.covering {
            noise - f64::from(broken) - 2.0 * f64::from(offset)
        } else {
            f64::from(broken) + 2.0 * noise
        }
    }

    fn progress(&self, _: &Window, arms: &Arms, _: u32) -> u32 {
        arms.tips.length as u32
    }
}

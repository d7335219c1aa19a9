//! Boards with a pattern, bar a few flaws. Any path through the sound cells then gives a palindrome,
//! so the task is a long path: cover the cells with one cycle, cut it open and let its ends grow.

use super::cycle_cover::longest_cycle;
use super::snake::Snake;
use super::{Finder, Request};
use crate::board::{BLANK, Board, Cell};

/// The cells that are looked at to detect a pattern, and the share of them that must fit it.
const SAMPLES: usize = 200;
const SOUND_SHARE: f64 = 0.7;

#[derive(Clone, Copy)]
enum Pattern {
    /// The digits of the even and the odd squares. A path of odd length alternates between them.
    Chequered([u8; 2]),
    /// A path in one half that starts at the axis goes on as its own image in the other.
    Mirrored(Axis),
}

#[derive(Clone, Copy)]
enum Axis {
    Upright,
    Level,
}

impl Axis {
    /// A cell's image, and twice its distance from the axis: positive in the first half.
    fn reflect(self, board: &Board, cell: Cell) -> (Cell, isize) {
        let (column, level) = board.place(cell);
        let other_column = board.columns() - 1 - column;
        let other_level = board.rows() - 1 - level;
        match self {
            Axis::Upright => {
                (board.cell(other_column, level), other_column as isize - column as isize)
            }
            Axis::Level => (board.cell(column, other_level), other_level as isize - level as isize),
        }
    }
}

fn square(board: &Board, cell: Cell) -> usize {
    let (column, level) = board.place(cell);
    (column + level) % 2
}

impl Pattern {
    fn fits(self, board: &Board, cell: Cell) -> bool {
        board.digit(cell)
            == match self {
                Pattern::Chequered(digits) => digits[square(board, cell)],
                Pattern::Mirrored(axis) => board.digit(axis.reflect(board, cell).0),
            }
    }
}

pub(crate) const FINDER: Finder =
    Finder { name: "pattern", applies: |request| request.scoring.palindromes, find };

fn find(request: &mut Request) {
    let board = request.board;
    let mut random_cell = || {
        board.cell(
            request.context.rng.below(board.columns()),
            request.context.rng.below(board.rows()),
        )
    };
    let sample: Vec<Cell> =
        (0..SAMPLES).map(|_| random_cell()).filter(|&cell| board.digit(cell) != BLANK).collect();
    let commonest = |colour| {
        let count = |digit| {
            sample
                .iter()
                .filter(|&&cell| square(board, cell) == colour && board.digit(cell) == digit)
                .count()
        };
        (0..10).max_by_key(|&digit| count(digit)).unwrap_or(0)
    };
    let chequered = Pattern::Chequered([commonest(0), commonest(1)]);
    for pattern in [chequered, Pattern::Mirrored(Axis::Upright), Pattern::Mirrored(Axis::Level)] {
        let sound = sample.iter().filter(|&&cell| pattern.fits(board, cell)).count();
        if sound as f64 > SOUND_SHARE * sample.len() as f64
            && request.longest_found() < request.scoring.longest.min(board.left - board.left / 64)
            && let Some(_claim) = request.context.meter.claim(24 * board.digits.len())
            && let Some(cells) = palindrome(request, pattern)
        {
            request.keep_palindrome(&cells);
        }
    }
}

fn palindrome(request: &mut Request, pattern: Pattern) -> Option<Vec<Cell>> {
    let board = request.board;
    let patience = 200 * request.effort.isqrt();
    let gridseek::Context { scratch, rng, meter, .. } = &mut *request.context;
    let mut sound = vec![false; board.digits.len()];
    let mut starts = Vec::new();
    for cell in
        board.filled().take_while(|_| meter.scanned(8)).filter(|&cell| pattern.fits(board, cell))
    {
        let (in_play, may_start) = match pattern {
            Pattern::Chequered(_) => (true, true),
            Pattern::Mirrored(axis) => {
                let distance = axis.reflect(board, cell).1;
                let bridge = (cell + axis.reflect(board, cell).0) / 2;
                (distance > 0, distance == 1 || distance == 2 && board.digit(bridge) != BLANK)
            }
        };
        sound[cell as usize] = in_play;
        starts.extend(may_start.then_some(cell));
    }

    // Cut the cycle so that the tail is a start, and if possible the head lies beside an unused cell.
    let mut cells = longest_cycle(board, &sound, rng, meter)?;
    let mut on_cycle = vec![false; sound.len()];
    for &cell in cells.iter() {
        on_cycle[cell as usize] = true;
    }
    let can_grow = |cell| {
        board.neighbours(cell).iter().any(|&next| sound[next as usize] && !on_cycle[next as usize])
    };
    let first = rng.below(cells.len().max(1));
    let cuts = (first..cells.len())
        .chain(0..first)
        .filter(|&cut| starts.binary_search(&cells[cut]).is_ok());
    let head = |cut: usize| cells[(cut + cells.len() - 1) % cells.len()];
    match cuts
        .clone()
        .take(1 << 16)
        .find(|&cut| can_grow(head(cut)))
        .or_else(|| cuts.clone().next())
    {
        Some(cut) => cells.rotate_left(cut),
        None => cells = vec![*starts.get(rng.below(starts.len().max(1)))?],
    }

    let mut snake =
        Snake::new(board, |cell| sound[cell as usize], scratch.footprints(board), cells);
    snake.grow(usize::MAX, patience, rng, meter);
    match pattern {
        Pattern::Chequered([even, odd]) => {
            snake.turn_round();
            snake.grow(usize::MAX, patience, rng, meter);
            let mut cells = snake.cells();
            let excess = cells.len().saturating_sub(request.scoring.longest);
            cells = &cells[excess + usize::from(board.digit(cells[excess]) == 0)..];
            Some(
                cells[..cells.len()
                    - usize::from(
                        even != odd && cells.len().is_multiple_of(2) && !cells.is_empty(),
                    )]
                    .to_vec(),
            )
        }
        Pattern::Mirrored(axis) => {
            let half = snake.cells();
            let image = |&cell: &Cell| axis.reflect(board, cell).0;
            let bridge =
                (axis.reflect(board, half[0]).1 == 2).then(|| (half[0] + image(&half[0])) / 2);
            Some(half.iter().rev().copied().chain(bridge).chain(half.iter().map(image)).collect())
        }
    }
}

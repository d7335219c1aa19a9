//! The score, its bound, and the guide that `beam` ranks by.

use gridseek::{Goal, Objective, Score, Weights};

use crate::CLEARING_BONUS;
use crate::board::{Board, Cells, Shape, points};
use crate::large::Bytes;
use crate::small::network::{FITTED, THRIFT};

/// The most points, with play free to end anywhere.
pub struct Points {
    pub(crate) is_small: bool,
}

impl Objective<Board> for Points {
    #[inline]
    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    fn restarts(&self, _: &Shape) -> usize {
        if self.is_small { 16 } else { 32 }
    }

    #[inline]
    fn is_answer(&self, _: &Shape, _: &Board) -> bool {
        true
    }

    #[inline]
    fn score(&self, _: &Shape, board: &Board, _: u32) -> Score {
        board.points + if board.left == 0 { CLEARING_BONUS } else { 0 }
    }

    /// Points are convex in a group's size, so a colour earns the most in one group. A colour that
    /// is down to one cell forfeits the bonus.
    #[inline]
    fn bound(&self, _: &Shape, board: &Board, _: u32) -> Option<Score> {
        Some(board.points + board.potential + if board.singles == 0 { CLEARING_BONUS } else { 0 })
    }

    /// The points, plus the promise of saving one colour for last: mostly the commonest.
    #[inline]
    fn guide(&self, shape: &Shape, board: &Board, _: u32, weights: &Weights) -> f64 {
        let counts = board.counts(shape);
        let saved = (weights.get(0, 0.0..1.0).powi(3) * shape.colours as f64) as u8;
        let promise = match &board.cells {
            Cells::Small(planes) => {
                f64::from(FITTED.promise(planes, counts, saved))
                    + leaning(board, counts, saved, weights)
            }
            Cells::Large(bytes) => promise(bytes, counts, saved, weights),
        };
        board.points as f64 + promise
    }

    /// A large board has so many parts that a narrow beam finds nearly every state novel.
    #[inline]
    fn family(&self, _: &Shape, board: &Board) -> Option<u64> {
        match &board.cells {
            Cells::Small(_) => None,
            Cells::Large(bytes) => Some(bytes.foundation()),
        }
    }

    /// The foot of each column.
    #[inline]
    fn parts(&self, _: &Shape, board: &Board, parts: &mut Vec<u32>) {
        match &board.cells {
            Cells::Small(planes) => parts.extend_from_slice(&planes.feet()),
            Cells::Large(bytes) => parts.extend(bytes.feet()),
        }
    }

    /// Late states are cheap, and they decide the bonus.
    fn layer_width(&self, shape: &Shape, progress: u32, width: usize) -> usize {
        (width as f64 * (1.0 + 6.0 * (f64::from(progress) / f64::from(shape.cells)).powi(4)))
            as usize
    }

    #[inline]
    fn progress(&self, shape: &Shape, board: &Board, _: u32) -> u32 {
        shape.cells - board.left
    }
}

/// How restarts vary the fitted guide: in thrift with the `saved` colour, in greed, and in thrift
/// with all colours.
#[inline]
fn leaning(board: &Board, counts: &[u32], saved: u8, weights: &Weights) -> f64 {
    let savings = counts.get(usize::from(saved)).map_or(0, |&count| points(count));
    weights.get(1, 0.0..THRIFT.into()) * savings as f64
        + weights.get(2, -0.15..0.15) * (board.points + savings) as f64
        + weights.get(3, -0.04..0.04) * board.potential as f64
}

/// On a large board: the promise of the `saved` colour's last large group, plus the texture. The
/// middle weights were tuned by trial; restarts vary each widely.
#[inline]
fn promise(bytes: &Bytes, counts: &[u32], saved: u8, weights: &Weights) -> f64 {
    let square = |&count: &u32| Score::from(count).pow(2);
    let [pairs, saved_pairs, isolated] = bytes.texture(saved);
    let features = [
        0.42 * square(counts.get(usize::from(saved)).unwrap_or(&0)) as f64,
        0.08 * counts.iter().map(square).sum::<Score>() as f64,
        5.0 * pairs,
        25.0 * saved_pairs,
        -25.0 * isolated,
        if counts.contains(&1) { -250.0 } else { 0.0 },
    ];
    (1..).zip(features).map(|(index, feature)| weights.get(index, 0.2..1.8) * feature).sum()
}

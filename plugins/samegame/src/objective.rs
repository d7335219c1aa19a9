//! The score, its bound, and the guide that `beam` ranks by.

use gridseek::{Goal, Objective, Score, Weights};

use crate::CLEARING_BONUS;
use crate::board::{BLANK, BLOCK, Board, Shape};

/// The largest board, in bytes, whose texture is worth a pass for every candidate.
pub(crate) const MAX_GUIDED: usize = 2000;

/// The most points, with play free to end anywhere.
pub struct Points;

impl Objective<Board> for Points {
    #[inline]
    fn goal(&self) -> Goal {
        Goal::MostPoints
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
    fn bound(&self, shape: &Shape, board: &Board, _: u32) -> Option<Score> {
        let in_one_go =
            board.counts(shape).iter().map(|&count| Score::from(count.saturating_sub(2)).pow(2));
        let bonus = if board.counts(shape).contains(&1) { 0 } else { CLEARING_BONUS };
        Some(board.points + in_one_go.sum::<Score>() + bonus)
    }

    /// The points, plus the promise of one colour that is saved for a last large group, plus the
    /// texture. The middle weights were tuned by trial, on generated and standard boards; restarts vary each widely.
    #[inline]
    fn guide(&self, shape: &Shape, board: &Board, _: u32, weights: &Weights) -> f64 {
        // Mostly the commonest colour is saved.
        let rank = weights.get(0, 0.0..1.0).powi(3) * shape.colours as f64;
        let saved = rank as u8;
        let square = |&count: &u32| Score::from(count).pow(2);
        let [pairs, saved_pairs, isolated] = texture(shape.stride, board, saved);
        let features = [
            0.42 * square(board.counts(shape).get(usize::from(saved)).unwrap_or(&0)) as f64,
            0.08 * board.counts(shape).iter().map(square).sum::<Score>() as f64,
            5.0 * pairs,
            25.0 * saved_pairs,
            -25.0 * isolated,
            if board.counts(shape).contains(&1) { -250.0 } else { 0.0 },
        ];
        let weighted =
            (1..).zip(features).map(|(index, feature)| weights.get(index, 0.2..1.8) * feature);
        board.points as f64 + weighted.sum::<f64>()
    }

    /// States that agree in the bottom rows have mostly the same future.
    #[inline]
    fn family(&self, shape: &Shape, board: &Board) -> Option<u64> {
        let feet = (shape.stride..board.end).step_by(shape.stride).map(|foot| {
            u64::from(
                u32::from_le_bytes(*board.cells[foot..].first_chunk().unwrap_or(&[0; 4]))
                    & 0xff_ffff,
            )
        });
        Some(feet.fold(0, |hash: u64, foot| {
            (hash.rotate_left(5) ^ foot).wrapping_mul(0x517c_c1b7_2722_0a95)
        }))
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

/// The pairs of equal neighbours, those of the `saved` colour, and the cells of other colours in no
/// pair. The compiler turns each block into a few vector instructions.
#[inline]
fn texture(stride: usize, board: &Board, saved: u8) -> [f64; 3] {
    if board.end > MAX_GUIDED {
        return [0.0; 3];
    }
    let blocks = |start: usize| {
        board.cells[start..]
            .as_chunks::<BLOCK>()
            .0
            .iter()
            .take((board.end - stride).div_ceil(BLOCK))
    };
    let around = blocks(stride + 1).zip(blocks(2 * stride)).zip(blocks(stride - 1).zip(blocks(0)));
    let [mut pairs, mut saved_pairs, mut isolated] = [[0u8; BLOCK]; 3];
    for (here, ((up, right), (down, left))) in blocks(stride).zip(around) {
        for i in 0..BLOCK {
            let mask = |condition: bool| 0u8.wrapping_sub(condition.into());
            let like = |other: &[u8; BLOCK]| mask(other[i] == here[i]);
            let (filled, is_saved) = (mask(here[i] != BLANK), mask(here[i] == saved));
            let starts = like(up).wrapping_add(like(right));
            pairs[i] = pairs[i].wrapping_sub(filled & starts);
            saved_pairs[i] = saved_pairs[i].wrapping_sub(is_saved & starts);
            isolated[i] = isolated[i].wrapping_sub(
                filled & !(is_saved | like(up) | like(right) | like(down) | like(left)),
            );
        }
    }
    [pairs, saved_pairs, isolated]
        .map(|lanes| f64::from(lanes.into_iter().map(u16::from).sum::<u16>()))
}

//! The score and its bound, and the guide that `beam` ranks by.

use gridseek::{Goal, Length, Objective, Score, Weights};

use crate::board::Board;
use crate::clearance;
use crate::finders::palindromic_prime_bonus;
use crate::plan::{MANY_CELLS, Plan, SHORT};
use crate::shape::Shape;

/// The most points, with play free to end anywhere.
pub struct Points {
    /// Whether finding a move takes a search of its own, so that a beam should stay narrow.
    pub(crate) long_paths: bool,
}

impl Objective<Board> for Points {
    #[inline]
    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    #[inline]
    fn is_answer(&self, _: &Plan, _: &Board) -> bool {
        true
    }

    /// Where the cells run out before the turns, a table need not tell visits apart by their turns.
    #[inline]
    fn length(&self, plan: &Plan) -> Length {
        if plan.turns < plan.cells / plan.shortest {
            Length::AtMost(plan.turns as u32)
        } else {
            Length::Unlimited
        }
    }

    #[inline]
    fn score(&self, plan: &Plan, board: &Board, _: u32) -> Score {
        plan.rules.score(board.points, board.left)
    }

    #[inline]
    fn earned(&self, _: &Plan, board: &Board, _: u32) -> Score {
        board.points
    }

    /// The most points on the cells that can still go, halved for each cell that cannot.
    #[inline]
    fn bound(&self, plan: &Plan, board: &Board, _: u32) -> Option<Score> {
        let turns = plan.turns - board.moves;
        let removable = (board.left - Shape::of(plan, board).stranded).min(turns * plan.longest);
        let points = board.points.saturating_add(plan.ceilings.points(plan, removable, turns));
        Some(plan.rules.score(points, board.left - removable))
    }

    /// The points, plus what ordinary moves would earn on the rest, plus what this board promises
    /// above that.
    #[inline]
    fn guide(&self, plan: &Plan, board: &Board, _: u32, weights: &Weights) -> f64 {
        let (left, turns) = (board.left as f64, (plan.turns - board.moves) as f64);
        let ordinary = plan.ordinary_rate * left.min(turns * plan.ordinary_length as f64)
            + turns.min(left / plan.shortest as f64);

        let likeness = if plan.palindromes { board.alike_pairs() } else { 0 };
        let shape = Shape::of(plan, board);
        let features = [
            if plan.prefers_primes { f64::from(board.endings()) } else { 0.0 },
            likeness as f64 / (left + 8.0),
            f64::from(board.counts[0]),
            f64::from(shape.outline),
            if plan.rules.halving { f64::from(shape.islands) } else { 0.0 },
        ];
        let taste = if plan.looks_ahead { FOR_PALINDROMIC_PRIMES } else { FOR_ANY_MOVE };
        let promise: f64 =
            (0..5).map(|index| weights.get(index, 0.3..1.7) * taste[index] * features[index]).sum();

        let lost = if plan.rules.halving {
            clearance::risk(plan, board, shape, weights)
        } else {
            shape.stranded as f64
        };
        let at_hand = if plan.looks_ahead {
            weights.get(5, 0.13..0.7) * palindromic_prime_bonus(plan, board)
        } else {
            0.0
        };
        board.points as f64 + ordinary + at_hand + plan.ordinary_rate * (promise - lost)
    }

    #[inline]
    fn progress(&self, plan: &Plan, board: &Board, _: u32) -> u32 {
        if plan.turns_run_out {
            board.moves as u32
        } else {
            (plan.cells - board.left) as u32 / plan.layer_cells
        }
    }

    /// States get cheaper as the board empties, and under halving the last moves decide the score.
    /// So the width is spent late.
    fn layer_width(&self, plan: &Plan, progress: u32, width: usize) -> usize {
        let width = if self.long_paths { width.isqrt().isqrt() } else { width };
        if plan.turns_run_out {
            return width;
        }
        let left = plan.cells.saturating_sub(progress as usize * plan.layer_cells as usize);
        let emptiness = plan.cells.min(MANY_CELLS) as f64 / (left + SHORT) as f64;
        (width as f64 * emptiness.powi(2).clamp(1.0, if plan.rules.halving { 12.0 } else { 3.0 }))
            as usize
    }
}

/// What the guide's features are worth, in cells; tuned by trial on generated boards. They are the
/// digits that can end a prime, the likeness of all digits, the zeros, the outline and the islands.
const FOR_ANY_MOVE: [f64; 5] = [0.5, 0.13, -0.21, -0.12, -1.6];
const FOR_PALINDROMIC_PRIMES: [f64; 5] = [0.1, 0.52, -0.12, -0.2, -1.0];

use gridseek::{Goal, Length, Objective, Score, Weights};

use crate::board::Board;

/// An empty board after exactly `moves` moves, or if `shortest` after as few as possible.
pub struct Cleared {
    pub(crate) moves: u32,
    pub(crate) shortest: bool,
}

impl Objective<Board> for Cleared {
    #[inline]
    fn goal(&self) -> Goal {
        if self.shortest { Goal::FirstLeastCost } else { Goal::First }
    }

    #[inline]
    fn length(&self, _: &()) -> Length {
        if self.shortest { Length::AtMost(self.moves) } else { Length::Exactly(self.moves) }
    }

    #[inline]
    fn is_answer(&self, _: &(), board: &Board) -> bool {
        board.is_empty()
    }

    #[inline]
    fn cheapest_move(&self, _: &()) -> Score {
        1
    }

    fn guide(&self, _: &(), board: &Board, _: u32, weights: &Weights) -> f64 {
        -f64::from(board.blocks())
            - weights.get(0, 0.0..4.0) * f64::from(board.spreads.total_steps())
    }
}

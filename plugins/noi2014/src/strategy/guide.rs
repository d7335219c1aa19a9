//! The bound on the score, and the guide that engines rank by.

use gridseek::{Score, Weights};

use super::Strategy;
use super::clearance::{self, MANY_CELLS};
use super::style::Layers;
use crate::board::Board;
use crate::finders::short_palindromes::{longest_listed_palindrome, palindromic_prime_bonus};
use crate::paths::{SHORT, Scoring};

/// On a wider board, looking for stranded cells is worth a pass only if they halve the score.
const MAX_SCANNED: usize = 256;

/// The most points, with play free to end anywhere.
pub struct Points {
    /// Whether finding a move takes a search of its own, so that a beam should stay narrow.
    has_long_paths: bool,
    /// Whether the guide looks for palindromic primes: they must be rare, rich and cheap to find.
    looks_ahead: bool,
}

impl Points {
    pub(crate) fn new(Strategy { scoring, style, .. }: &Strategy, board: &Board) -> Self {
        let are_rich = scoring.primes && scoring.favours_long_palindromes();
        let looks_ahead = are_rich
            && scoring.longest <= SHORT + 2
            && scoring.cells <= 256
            && longest_listed_palindrome(board).is_some();
        Points { has_long_paths: style.has_long_paths(scoring, board), looks_ahead }
    }
}

#[inline]
fn stranded(scoring: &Scoring, board: &Board) -> usize {
    let is_worth_it = scoring.rules.halving || board.columns() <= MAX_SCANNED;
    if is_worth_it { board.stranded(scoring.shortest) } else { 0 }
}

/// The methods of [`Objective`](gridseek::Objective), which `state` passes on.
impl Points {
    /// The most points on the cells that can still go, halved for each cell that cannot.
    #[inline]
    pub(crate) fn bound(Strategy { scoring, ceilings, .. }: &Strategy, board: &Board) -> Score {
        let turns = scoring.turns - board.moves;
        let dead_zeros = if scoring.rules.halving { board.dead_zeros() } else { 0 };
        let removable =
            (board.left - stranded(scoring, board).max(dead_zeros)).min(turns * scoring.longest);
        let points = board.points.saturating_add(ceilings.points(scoring, removable, turns));
        scoring.rules.score(points, board.left - removable)
    }

    /// The points, plus what ordinary moves would earn on the rest, plus what this board promises
    /// above that.
    #[inline]
    pub(crate) fn guide(
        &self,
        Strategy { scoring, style, .. }: &Strategy,
        board: &Board,
        weights: &Weights,
    ) -> f64 {
        let left = board.left as f64;
        let turns = (scoring.turns - board.moves) as f64;
        let ordinary = &style.ordinary;
        let to_come = ordinary.rate * left.min(turns * ordinary.length as f64)
            + turns.min(left / scoring.shortest as f64);

        let likeness = if scoring.palindromes { board.alike_pairs() } else { 0 };
        let features = [
            if ordinary.is_prime { f64::from(board.endings()) } else { 0.0 },
            likeness as f64 / (left + 8.0),
            f64::from(board.counts[0]),
            f64::from(board.outline),
            if scoring.rules.halving { f64::from(board.islands) } else { 0.0 },
        ];
        let taste = if self.looks_ahead { FOR_PALINDROMIC_PRIMES } else { FOR_ANY_MOVE };
        let promise: f64 =
            (0..5).map(|index| weights.get(index, 0.3..1.7) * taste[index] * features[index]).sum();

        let lost = if scoring.rules.halving {
            clearance::risk(scoring, style.caution, board, weights)
        } else {
            stranded(scoring, board) as f64
        };
        let at_hand = if self.looks_ahead {
            weights.get(5, 0.13..0.7) * palindromic_prime_bonus(scoring, board, ordinary.rate)
        } else {
            0.0
        };
        board.points as f64 + to_come + at_hand + ordinary.rate * (promise - lost)
    }

    #[inline]
    pub(crate) fn progress(Strategy { scoring, style, .. }: &Strategy, board: &Board) -> u32 {
        match style.layers {
            Layers::Moves => board.moves as u32,
            Layers::Cells(cells) => (scoring.cells - board.left) as u32 / cells,
        }
    }

    /// States get cheaper as the board empties, and under halving the last moves decide the score.
    /// So the width is spent late.
    pub(crate) fn layer_width(
        &self,
        Strategy { scoring, style, .. }: &Strategy,
        progress: u32,
        width: usize,
    ) -> usize {
        let width = if self.has_long_paths { width.isqrt().isqrt() } else { width };
        let Layers::Cells(cells) = style.layers else { return width };
        let left = scoring.cells.saturating_sub(progress as usize * cells as usize);
        let emptiness = scoring.cells.min(MANY_CELLS) as f64 / (left + SHORT) as f64;
        let most = if scoring.rules.halving { 12.0 } else { 3.0 };
        (width as f64 * emptiness.powi(2).clamp(1.0, most)) as usize
    }
}

/// What the guide's features are worth, in cells; tuned by trial on generated boards. They are the
/// digits that can end a prime, the likeness of all digits, the zeros, the outline and the islands.
const FOR_ANY_MOVE: [f64; 5] = [0.5, 0.13, -0.21, -0.12, -1.6];
const FOR_PALINDROMIC_PRIMES: [f64; 5] = [0.1, 0.52, -0.12, -0.2, -1.0];

use std::ops::Range;

use super::{State, Workspace};
use crate::rng::Rng;

/// Points, or a cost.
pub type Score = i64;

/// A score on the scale of [`Goal::merit`]: higher is better, whatever the goal.
pub type Merit = i64;

/// The merit of no answer at all.
pub(crate) const NO_MERIT: Merit = Merit::MIN;

/// Which answer is better. Except under `MostPoints`, a line of play ends at its first answer of
/// a length that the objective allows.
///
/// Unless the length is exact, a line that comes back to a position (to an
/// [exact key](State::exact_key)) is a detour: it is never the first answer, and never counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Any answer will do.
    Any,
    /// The first answer in the order of the move lists.
    First,
    /// The lowest score. No move may lower the score.
    LeastCost,
    /// The lowest score, and the first in order among those.
    FirstLeastCost,
    /// The highest score.
    MostPoints,
}

impl Goal {
    /// Whether the order of the move lists decides between answers.
    #[inline]
    pub fn is_ordered(self) -> bool {
        matches!(self, Goal::First | Goal::FirstLeastCost)
    }

    /// Whether a lower score is better.
    #[inline]
    pub fn minimises(self) -> bool {
        matches!(self, Goal::LeastCost | Goal::FirstLeastCost)
    }

    /// Whether scores decide between answers. If not, the goal is simply met or not.
    #[inline]
    pub fn is_scored(self) -> bool {
        !matches!(self, Goal::Any | Goal::First)
    }

    /// A score on the one scale that engines use: higher is better, and unscored answers tie at 0.
    #[inline]
    pub fn merit(self, score: Score) -> Merit {
        match self {
            Goal::Any | Goal::First => 0,
            Goal::LeastCost | Goal::FirstLeastCost => -score,
            Goal::MostPoints => score,
        }
    }
}

/// How many moves an answer may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Length {
    /// Any number.
    Unlimited,
    /// This many or fewer.
    AtMost(u32),
    /// This many, no more and no fewer.
    Exactly(u32),
}

impl Length {
    /// The fewest moves allowed.
    #[inline]
    pub fn fewest(self) -> u32 {
        if let Length::Exactly(moves) = self { moves } else { 0 }
    }

    /// Whether it is `Exactly` so many.
    #[inline]
    pub fn is_exact(self) -> bool {
        matches!(self, Length::Exactly(_))
    }

    /// The most moves allowed.
    #[inline]
    pub fn most(self) -> u32 {
        match self {
            Length::Unlimited => u32::MAX,
            Length::AtMost(moves) | Length::Exactly(moves) => moves,
        }
    }
}

/// What is known of the best answer at or after a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// Nothing.
    Unknown,
    /// None can beat this score.
    Score(Score),
    /// There is none.
    DeadEnd,
}

/// Numbers that `beam` and `restart` draw anew for each restart, with which a guide varies itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights([f64; 8]);

impl Weights {
    /// Weight number `index`, spread over `range`. It is the middle until a restart. From 8 on, a
    /// weight may share its draw with an earlier one.
    ///
    /// ```
    /// let weights = gridseek::Weights::default();
    /// assert_eq!([0, 20].map(|index| weights.get(index, 1.0..3.0)), [2.0, 2.0]);
    /// ```
    #[inline]
    pub fn get(&self, index: usize, range: Range<f64>) -> f64 {
        range.start + self.0[index % self.0.len()] * (range.end - range.start)
    }

    /// A copy in which each weight is drawn anew with the probability `share`.
    pub fn redrawn(self, rng: &mut Rng, share: f64) -> Self {
        Weights(self.0.map(|weight| if rng.unit() < share { rng.unit() } else { weight }))
    }
}

impl Default for Weights {
    fn default() -> Self {
        Weights([0.5; 8])
    }
}

/// Which states are answers, and which answer is better.
///
/// In every method, `moves` is the number of moves that led to `state`.
pub trait Objective<S: State>: Sync {
    /// Which answer is better.
    fn goal(&self) -> Goal;

    /// Whether play may end here.
    fn is_answer(&self, rules: &S::Rules, state: &S) -> bool;

    /// How many moves an answer may have. The engines enforce it.
    fn length(&self, _rules: &S::Rules) -> Length {
        Length::Unlimited
    }

    /// The cost paid or the points won, were play to end here: by default, the number of moves.
    fn score(&self, _rules: &S::Rules, _state: &S, moves: u32) -> Score {
        moves.into()
    }

    /// The least that any move adds to a cost. With it, a pruner's [`Needs`](crate::Verdict::Needs)
    /// bounds the cost too. Return 1 if the score is the number of moves.
    #[inline(always)]
    fn cheapest_move(&self, _rules: &S::Rules) -> Score {
        0
    }

    /// What decides between two visits to one key: by default, the score.
    ///
    /// Override it if the score hides differences, for instance by rounding.
    fn earned(&self, rules: &S::Rules, state: &S, moves: u32) -> Score {
        self.score(rules, state, moves)
    }

    /// A score that no answer at or after this state can beat: for least cost, what is paid plus
    /// an admissible heuristic. Proofs rest on it.
    fn bound(&self, _rules: &S::Rules, _state: &S, _moves: u32) -> Option<Score> {
        None
    }

    /// The bound as engines ask for it. Write this instead of [`bound`](Objective::bound) to use
    /// scratch space, or to report a dead end.
    #[inline(always)]
    fn estimate(&self, rules: &S::Rules, state: &S, moves: u32, _space: &mut Workspace) -> Bound {
        self.bound(rules, state, moves).map_or(Bound::Unknown, Bound::Score)
    }

    /// A bound on the state after `mv`, where that is cheaper than playing the move.
    fn bound_after(
        &self,
        _rules: &S::Rules,
        _state: &S,
        _mv: &S::Move,
        _moves: u32,
    ) -> Option<Score> {
        None
    }

    /// How promising a state is; higher is better. It only ranks, so it may be wrong.
    ///
    /// Unless this is written, engines go by the points earned, or under a least-cost goal by the
    /// bound. The default says so by returning `NAN`.
    #[inline(always)]
    fn guide(&self, _rules: &S::Rules, _state: &S, _moves: u32, _weights: &Weights) -> f64 {
        f64::NAN
    }

    // For `beam` alone, but that greedy `astar` reads families too

    /// A number that states share if they are much alike. For the sake of variety, `beam` keeps
    /// only a few of a family in a layer, and greedy `astar` serves the families in turn.
    fn family(&self, _rules: &S::Rules, _state: &S) -> Option<u64> {
        None
    }

    /// Appends a number for each part of a state, such as each column. `beam` prefers the states that
    /// have a part which no better state of their layer has. So it keeps each local idea once, and
    /// does not fill up with all combinations of a few.
    #[inline(always)]
    fn parts(&self, _rules: &S::Rules, _state: &S, _parts: &mut Vec<u32>) {}

    /// The layer in which `beam` compares this state with others. Moves should raise it.
    fn progress(&self, _rules: &S::Rules, _state: &S, moves: u32) -> u32 {
        moves
    }

    /// How many states a beam of the nominal `width` keeps in the layer `progress`.
    fn layer_width(&self, _rules: &S::Rules, _progress: u32, width: usize) -> usize {
        width
    }

    /// How many beams with new weights follow each one from the root, unless `beam.restarts` is set.
    fn restarts(&self, _rules: &S::Rules) -> usize {
        4
    }
}

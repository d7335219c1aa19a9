use std::hash::Hash;
use std::ops::Deref;

use super::small::Remaining;
use super::state::{propose_listed, sample_listed};
use super::{Context, Coverage, Move, Next, Repeats, State};

/// Like [`SmallState`](super::SmallState), for a position that is `Clone` and not `Copy`.
///
/// Wrapped in [`Cloned`] it is a [`State`], at the price of a clone for each move and each key.
pub trait CloneState: Clone + Eq + Hash + Send + Sync + 'static {
    /// The instance, tables and one-off analysis, shared by all threads.
    type Rules: Sync;
    /// One step.
    type Move: Move;

    /// Whether play can come back to a position. The default is always safe.
    const REPEATS: Repeats = Repeats::Often;

    /// The moves from here, in the order to try them.
    fn moves(&self, rules: &Self::Rules) -> impl IntoIterator<Item = Self::Move>;

    /// Plays one of them.
    fn play(&mut self, rules: &Self::Rules, mv: &Self::Move);

    /// The value that serves as its key: without points or costs, and with symmetries folded.
    fn position(&self, _rules: &Self::Rules) -> Self {
        self.clone()
    }

    /// The position with no symmetry folded; see [`State::exact_key`].
    fn exact_position(&self, rules: &Self::Rules) -> Self {
        self.position(rules)
    }

    /// The playout policy; see [`State::sample`].
    fn random_move(&self, rules: &Self::Rules, context: &mut Context<()>) -> Option<Self::Move> {
        sample_listed(self.moves(rules), &mut context.rng)
    }

    /// Appends the moves worth weighing; see [`State::propose`].
    fn promising_moves(
        &self,
        rules: &Self::Rules,
        _context: &mut Context<()>,
        moves: &mut Vec<Self::Move>,
    ) -> Coverage {
        propose_listed(self.moves(rules), moves)
    }
}

/// The [`State`] of a [`CloneState`]. It dereferences to the position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cloned<S>(pub S);

impl<S> Deref for Cloned<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0
    }
}

impl<S: CloneState> State for Cloned<S> {
    type Rules = S::Rules;
    type Scratch = ();
    type Move = S::Move;
    type Cursor = Remaining<S::Move>;
    type Undo = S;
    type Key = S;

    const REPEATS: Repeats = S::REPEATS;

    fn cursor(&self, rules: &S::Rules) -> Self::Cursor {
        Remaining::of(self.0.moves(rules))
    }

    fn next(&self, _: &S::Rules, cursor: &mut Self::Cursor, _: &mut Context<()>) -> Next<S::Move> {
        cursor.next()
    }

    fn apply(&mut self, rules: &S::Rules, mv: &S::Move) -> S {
        let before = self.0.clone();
        self.0.play(rules, mv);
        before
    }

    fn undo(&mut self, _: &S::Rules, _: &S::Move, before: S) {
        self.0 = before;
    }

    fn key(&self, rules: &S::Rules) -> Option<S> {
        Some(self.0.position(rules))
    }

    fn exact_key(&self, rules: &S::Rules) -> Option<S> {
        Some(self.0.exact_position(rules))
    }

    fn sample(&self, rules: &S::Rules, context: &mut Context<()>) -> Option<S::Move> {
        self.0.random_move(rules, context)
    }

    fn propose(
        &self,
        rules: &S::Rules,
        context: &mut Context<()>,
        moves: &mut Vec<S::Move>,
    ) -> Coverage {
        self.0.promising_moves(rules, context, moves)
    }
}

use std::hash::Hash;

use smallvec::SmallVec;

use super::state::{propose_listed, sample_listed};
use super::{Context, Coverage, Move, Next, Repeats, State};

/// A position small enough to copy. It supplies [`State`] with no cursor and no undo code.
///
/// The whole value is the key, unless [`position`](SmallState::position) says otherwise.
pub trait SmallState: Copy + Eq + Hash + Send + Sync + 'static {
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

    /// The value that serves as its key. Clear any points or costs that it holds, or no repeat is
    /// ever seen. If it folds symmetries, write [`exact_position`](SmallState::exact_position) too.
    #[inline]
    fn position(&self, _rules: &Self::Rules) -> Self {
        *self
    }

    /// The position with no symmetry folded; see [`State::exact_key`].
    #[inline]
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

/// The moves of a [`SmallState`] that are still to be tried.
pub struct Remaining<M>(smallvec::IntoIter<[M; 16]>);

impl<M> Remaining<M> {
    #[inline]
    pub(super) fn of(moves: impl IntoIterator<Item = M>) -> Self {
        let mut list = SmallVec::new();
        // Nested iterators are far faster driven from within than by `next`.
        moves.into_iter().for_each(|mv| list.push(mv));
        Remaining(list.into_iter())
    }

    #[inline]
    pub(super) fn next(&mut self) -> Next<M> {
        self.0.next().map_or(Next::Done, Next::Move)
    }
}

impl<S: SmallState> State for S {
    type Rules = S::Rules;
    type Scratch = ();
    type Move = S::Move;
    type Cursor = Remaining<S::Move>;
    type Undo = S;
    type Key = S;

    const REPEATS: Repeats = <S as SmallState>::REPEATS;

    #[inline]
    fn cursor(&self, rules: &S::Rules) -> Self::Cursor {
        Remaining::of(self.moves(rules))
    }

    #[inline]
    fn next(&self, _: &S::Rules, cursor: &mut Self::Cursor, _: &mut Context<()>) -> Next<S::Move> {
        cursor.next()
    }

    #[inline]
    fn apply(&mut self, rules: &S::Rules, mv: &S::Move) -> S {
        let before = *self;
        self.play(rules, mv);
        before
    }

    #[inline]
    fn undo(&mut self, _: &S::Rules, _: &S::Move, before: S) {
        *self = before;
    }

    #[inline]
    fn key(&self, rules: &S::Rules) -> Option<S> {
        Some(self.position(rules))
    }

    #[inline]
    fn exact_key(&self, rules: &S::Rules) -> Option<S> {
        Some(self.exact_position(rules))
    }

    fn sample(&self, rules: &S::Rules, context: &mut Context<()>) -> Option<S::Move> {
        self.random_move(rules, context)
    }

    fn propose(
        &self,
        rules: &S::Rules,
        context: &mut Context<()>,
        moves: &mut Vec<S::Move>,
    ) -> Coverage {
        self.promising_moves(rules, context, moves)
    }
}

use std::hash::Hash;

use smallvec::SmallVec;

use super::{Context, Move, Next, Repeats, State};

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
    /// ever seen; fold symmetries here too.
    #[inline]
    fn position(&self, _rules: &Self::Rules) -> Self {
        *self
    }
}

/// The moves of a [`SmallState`] that are still to be tried.
pub struct Remaining<M>(smallvec::IntoIter<[M; 16]>);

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
        Remaining(SmallVec::from_iter(self.moves(rules)).into_iter())
    }

    #[inline]
    fn next(&self, _: &S::Rules, cursor: &mut Self::Cursor, _: &mut Context<()>) -> Next<S::Move> {
        cursor.0.next().map_or(Next::Done, Next::Move)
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
}

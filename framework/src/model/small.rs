use std::hash::Hash;

use smallvec::SmallVec;

use super::state::{MOST_PROPOSED, MOST_SAMPLED};
use super::{Context, Coverage, Move, Next, Repeats, State, Survey};
use crate::hash;

/// A position that is cheap to clone. It supplies [`State`] with no cursor and no undo code, at the
/// price of a clone for each move and each key.
///
/// The whole value is the key, unless [`position`](SmallState::position) says otherwise.
pub trait SmallState: Clone + Eq + Hash + Send + Sync + 'static {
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
        self.clone()
    }

    /// The position with no symmetry folded; see [`State::exact_key`].
    #[inline]
    fn exact_position(&self, rules: &Self::Rules) -> Self {
        self.position(rules)
    }

    /// The position under which counting merges states; see [`State::counting_key`]. The default,
    /// the whole value, is always safe.
    #[inline]
    fn counting_position(&self, _rules: &Self::Rules) -> Self {
        self.clone()
    }

    /// The playout policy; see [`State::sample`].
    fn random_move(&self, rules: &Self::Rules, context: &mut Context<()>) -> Option<Self::Move> {
        let mut chosen = None;
        for (seen, mv) in (1..=MOST_SAMPLED).zip(self.moves(rules)) {
            if context.rng.below(seen) == 0 {
                chosen = Some(mv);
            }
        }
        chosen
    }

    /// Appends the moves worth weighing; see [`State::propose`].
    fn promising_moves(
        &self,
        rules: &Self::Rules,
        _context: &mut Context<()>,
        moves: &mut Vec<Self::Move>,
    ) -> Coverage {
        moves.extend(self.moves(rules).into_iter().take(MOST_PROPOSED));
        if moves.len() < MOST_PROPOSED { Coverage::Complete } else { Coverage::Partial }
    }

    // For `explore` alone

    /// Describes this state and its moves for `explore`; see [`State::survey`].
    fn describe(&self, _rules: &Self::Rules, _survey: &mut Survey<Self::Move>) -> bool {
        false
    }

    // For `nrpa` alone

    /// The number under which `nrpa` learns how good a move is; see [`State::code`].
    fn move_code(&self, _rules: &Self::Rules, mv: &Self::Move) -> u64 {
        hash::of_text(format_args!("{mv:?}"))
    }
}

/// A list of so many moves needs no allocation.
const INLINE_MOVES: usize = 16;

impl<S: SmallState> State for S {
    type Rules = S::Rules;
    type Scratch = ();
    type Move = S::Move;
    type Cursor = smallvec::IntoIter<[S::Move; INLINE_MOVES]>;
    type Undo = S;
    type Key = S;

    const REPEATS: Repeats = <S as SmallState>::REPEATS;

    #[inline]
    fn cursor(&self, rules: &S::Rules) -> Self::Cursor {
        let mut list = SmallVec::new();
        // Nested iterators are far faster driven from within than by `next`.
        self.moves(rules).into_iter().for_each(|mv| list.push(mv));
        if list.len() > 4 * INLINE_MOVES {
            // `cursor_bytes` sees no spare room.
            list.shrink_to_fit();
        }
        list.into_iter()
    }

    #[inline]
    fn next(&self, _: &S::Rules, cursor: &mut Self::Cursor, _: &mut Context<()>) -> Next<S::Move> {
        cursor.next().map_or(Next::Done, Next::Move)
    }

    #[inline(always)]
    fn cursor_bytes(cursor: &Self::Cursor) -> usize {
        let left = cursor.as_slice();
        if left.len() > INLINE_MOVES { size_of_val(left) } else { 0 }
    }

    #[inline]
    fn apply(&mut self, rules: &S::Rules, mv: &S::Move) -> S {
        let before = self.clone();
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

    #[inline]
    fn counting_key(&self, rules: &S::Rules) -> Option<S> {
        Some(self.counting_position(rules))
    }

    fn survey(&self, rules: &S::Rules, _: &mut Context<()>, survey: &mut Survey<S::Move>) -> bool {
        self.describe(rules, survey)
    }

    fn code(&self, rules: &S::Rules, mv: &S::Move) -> u64 {
        self.move_code(rules, mv)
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

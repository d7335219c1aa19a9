use super::{State, Workspace};

/// The most pruners that a problem can have.
pub(crate) const MAX_PRUNERS: usize = 8;

/// Some of a problem's pruners, by their places in its tuple.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PrunerSet(u8);

impl PrunerSet {
    pub(crate) const NONE: PrunerSet = PrunerSet(0);
    pub(crate) const ALL: PrunerSet = PrunerSet(u8::MAX);

    /// This set, and if it `is_in` the pruner at `index`.
    pub(crate) const fn with(self, index: usize, is_in: bool) -> Self {
        PrunerSet(self.0 | (is_in as u8) << index)
    }

    #[inline(always)]
    pub(crate) fn without(self, others: PrunerSet) -> Self {
        PrunerSet(self.0 & !others.0)
    }

    #[inline(always)]
    pub(crate) fn contains(self, index: usize) -> bool {
        self.0 & (1 << index) != 0
    }
}

/// What a pruner says of a move or a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// No objection.
    Keep,
    /// No answer that matters lies this way.
    Cut,
    /// No answer lies within fewer than this many further moves. The engine compares that with the
    /// moves that it can afford, and with the cost if it knows the
    /// [cheapest move](super::Objective::cheapest_move).
    Needs(u32),
}

impl Verdict {
    /// `Cut` if the condition holds, else `Keep`.
    #[inline]
    pub fn cut_if(condition: bool) -> Self {
        if condition { Verdict::Cut } else { Verdict::Keep }
    }
}

/// A move that is about to be played.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a, M> {
    /// The move.
    pub mv: &'a M,
    /// The move before it. Engines that merge states hide it, since another line may reach the
    /// same state by another move; see [`Pruner::undoes`].
    pub previous: Option<&'a M>,
    /// The moves that the objective's length allows after this one.
    pub moves_left: u32,
}

impl<'a, M> Step<'a, M> {
    /// A step as an engine would make it, for testing a pruner.
    pub fn new(mv: &'a M, previous: Option<&'a M>, moves_left: u32) -> Self {
        Step { mv, previous, moves_left }
    }
}

/// How a state was reached, and scratch space for judging it.
#[non_exhaustive]
pub struct Arrival<'a, M> {
    /// The move just played; `None` at the root. It says where to look: a cut must hold for the
    /// state however it is reached.
    pub mv: Option<&'a M>,
    /// The further moves that the objective's length allows.
    pub moves_left: u32,
    /// This thread's scratch space.
    pub workspace: &'a mut Workspace,
}

impl<'a, M> Arrival<'a, M> {
    /// An arrival as an engine would make it, for testing a pruner.
    #[inline(always)]
    pub fn new(mv: Option<&'a M>, moves_left: u32, workspace: &'a mut Workspace) -> Self {
        Arrival { mv, moves_left, workspace }
    }
}

/// One named reason to skip a move before it is played, or to cut the state after.
///
/// A pruner changes the cost of a search, never its proved result.
pub trait Pruner<S: State>: Sync {
    /// The name by which it is counted and switched off.
    const NAME: &'static str;
    /// Whether it may drop answers (never all the best ones). If so, counting switches it off.
    const DROPS_ANSWERS: bool = false;
    /// Whether [`narrow`](Pruner::narrow) takes off every move that this pruner would skip. If so,
    /// engines need not ask about the moves that are left.
    const NARROWS_ALL: bool = false;

    /// Judges a move from `state`. `Needs` counts the moves after this one.
    fn before(&self, _rules: &S::Rules, _state: &S, _step: &Step<S::Move>) -> Verdict {
        Verdict::Keep
    }

    /// Takes moves that [`before`](Pruner::before) would skip off a new `cursor` all at once, where
    /// that is quicker, and returns how many. The objective allows `moves_left` moves after them.
    /// Given the `previous` move, it may also take off what [`undoes`](Pruner::undoes) it.
    ///
    /// Engines may pass this over, so it never replaces those two.
    #[inline(always)]
    fn narrow(
        &self,
        _rules: &S::Rules,
        _state: &S,
        _cursor: &mut S::Cursor,
        _previous: Option<&S::Move>,
        _moves_left: u32,
    ) -> u32 {
        0
    }

    /// Judges a state, from which the objective's length allows `moves_left` more moves.
    fn after(&self, _rules: &S::Rules, _state: &S, _moves_left: u32) -> Verdict {
        Verdict::Keep
    }

    /// Judges a state as engines ask. Write this instead of [`after`](Pruner::after) to be told the
    /// move, or to use scratch space.
    #[inline(always)]
    fn on_arrival(&self, rules: &S::Rules, state: &S, arrival: &mut Arrival<S::Move>) -> Verdict {
        self.after(rules, state, arrival.moves_left)
    }

    /// Whether `mv` leads straight back to the state before `previous`, and should be skipped.
    /// For least cost, it may also lead to a state that a single, cheaper move reaches from there.
    ///
    /// This is the one use of the previous move that stays sound where states are merged. Engines
    /// do not ask where an answer may need the detour: at an exact length, or for most points.
    fn undoes(&self, _rules: &S::Rules, _previous: &S::Move, _mv: &S::Move) -> bool {
        false
    }
}

/// A tuple of up to eight [`Pruner`]s, asked from left to right: `()`, `(A,)`, `(A, B)` and so on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of pruners for `{S}`",
    note = "one pruner needs a tuple too: write `({Self},)`, with the comma; for none, write `()`",
    note = "each of the up to eight members must implement `Pruner<{S}>`"
)]
pub trait Pruners<S: State>: Sync {
    /// Their names, in order.
    const NAMES: &'static [&'static str];
    /// Those that [drop answers](Pruner::DROPS_ANSWERS).
    #[doc(hidden)]
    const DROP_ANSWERS: PrunerSet;
    /// Those that [narrow all](Pruner::NARROWS_ALL).
    #[doc(hidden)]
    const NARROW_ALL: PrunerSet;

    /// Puts a question to each of the `asked` pruners. Returns the index of the first that cuts.
    #[doc(hidden)]
    fn ask(&self, asked: PrunerSet, question: &mut impl Question<S>) -> Option<usize>;
}

/// Something to ask each pruner, whatever its type.
pub trait Question<S: State> {
    /// Returns whether the `pruner` at this `index` cuts.
    fn put_to<P: Pruner<S>>(&mut self, index: usize, pruner: &P) -> bool;
}

macro_rules! tuple {
    ($($index:tt $P:ident)*) => {
        #[allow(unused_variables, reason = "the empty tuple asks nobody")]
        impl<S: State, $($P: Pruner<S>),*> Pruners<S> for ($($P,)*) {
            const NAMES: &'static [&'static str] = &[$($P::NAME),*];
            const DROP_ANSWERS: PrunerSet = PrunerSet::NONE$(.with($index, $P::DROPS_ANSWERS))*;
            const NARROW_ALL: PrunerSet = PrunerSet::NONE$(.with($index, $P::NARROWS_ALL))*;

            #[inline(always)]
            fn ask(&self, asked: PrunerSet, question: &mut impl Question<S>) -> Option<usize> {
                $(if asked.contains($index) && question.put_to($index, &self.$index) {
                    return Some($index);
                })*
                None
            }
        }
    };
}
tuple!();
tuple!(0 A);
tuple!(0 A 1 B);
tuple!(0 A 1 B 2 C);
tuple!(0 A 1 B 2 C 3 D);
tuple!(0 A 1 B 2 C 3 D 4 E);
tuple!(0 A 1 B 2 C 3 D 4 E 5 F);
tuple!(0 A 1 B 2 C 3 D 4 E 5 F 6 G);
tuple!(0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);

use std::fmt::Debug;
use std::hash::Hash;
use std::mem::needs_drop;
use std::ops::Range;

use super::{Budget, Limits, Meter, Workspace};
use crate::hash;
use crate::rng::Rng;

/// By default, the most moves that a state proposes, and the most that it samples from.
pub(super) const MOST_PROPOSED: usize = 1 << 18;
pub(super) const MOST_SAMPLED: usize = 256;

/// One step of play. Engines keep many, so it should be cheap to clone.
pub trait Move: Clone + PartialEq + Debug + Send + Sync + 'static {
    /// The bytes that this move owns on the heap; they count against the memory limit.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The part of the plugin that came up with this move. A search counts its answer's moves by it.
    fn origin(&self) -> Option<&'static str> {
        None
    }

    /// If this move goes from one place to another, their numbers.
    ///
    /// For least cost, `improve` then tries other routes for each piece. In a game of points, let the
    /// second be what the move uses up, such as a tile: `anneal` keeps its detours off the places that
    /// later moves need.
    fn places(&self) -> Option<(usize, usize)> {
        None
    }
}

macro_rules! plain_moves {
    ($($plain:ty),*) => { $(impl Move for $plain {})* };
}
plain_moves!(bool, char, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl<A: Move + Copy, B: Move + Copy> Move for (A, B) {}
impl<A: Move + Copy, B: Move + Copy, C: Move + Copy> Move for (A, B, C) {}

/// One step of a lazy move list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Next<M> {
    /// The next move.
    Move(M),
    /// The list held every move that a best answer can need.
    Done,
    /// The list ends early, so the search can prove nothing by exhaustion.
    Partial,
}

/// Whether [`State::propose`] gave every move that a best answer can need.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// It did.
    Complete,
    /// It may have left some out.
    Partial,
}

/// Whether play can come back to a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeats {
    /// It cannot. Engines spend nothing on looking.
    Never,
    /// It can, but only by long detours once the pruners have acted. Iterative deepening,
    /// which ends every line anyway, then looks for repeats only after many passes.
    Rarely,
    /// It can. Engines skip a state whose key is already on the current line.
    Often,
}

/// What a state tells [`explore`](crate::engines::Explore); see [`State::survey`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Survey<M> {
    /// The number of the engine's attempt, from 0. A plugin may try another plan in each.
    pub round: usize,
    /// A few small numbers that describe the state, such as the boxes placed and the rooms cut off.
    /// Each combination gets its turn. Let the first rise with progress.
    pub features: [i32; 3],
    /// The moves to try. They may be long ones; see [`State::spell`].
    pub moves: Vec<Advice<M>>,
    /// How many moves fit the memory limit. Stop listing there.
    pub most_moves: usize,
}

impl<M> Survey<M> {
    /// A survey in this `round` with no moves yet, and room for so many.
    pub fn new(round: usize, most_moves: usize) -> Self {
        Survey { round, features: [0; 3], moves: Vec::new(), most_moves }
    }
}

/// A move in a [`Survey`].
#[derive(Debug, Clone)]
pub struct Advice<M> {
    /// The move.
    pub mv: M,
    /// Whether it looks useful. The lines with the fewest other moves are followed first.
    pub is_useful: bool,
    /// Among those, the highest rank comes first.
    pub rank: i64,
}

/// What one thread lends to a state while it lists moves.
#[non_exhaustive]
pub struct Context<Scratch> {
    /// This thread's working space.
    pub scratch: Scratch,
    /// The scratch space that pruners and bounds are lent too.
    pub workspace: Workspace,
    /// This thread's random numbers.
    pub rng: Rng,
    /// The limits. Slow code reports its work here, and stops when told.
    pub meter: Meter,
    /// How hard [`State::propose`] should look: 1 at first, doubling with each round of `beam`.
    pub effort: usize,
}

impl<Scratch: Default> Context<Scratch> {
    /// A context outside any search, with the default limits, for testing and timing a move list.
    pub fn detached(seed: u64) -> Self {
        Context::new(Rng::new(seed), Meter::new(&Budget::of(Limits::default())))
    }

    pub(crate) fn new(rng: Rng, meter: Meter) -> Self {
        Context { scratch: Scratch::default(), workspace: Workspace::new(), rng, meter, effort: 1 }
    }
}

/// A position: its moves, how to play and take back one, and its key.
///
/// A position that is cheap to clone can implement [`SmallState`](crate::SmallState) instead. A large one
/// gains from its own `Clone::clone_from`, with which `beam` reuses memory.
pub trait State: Clone + Send + Sync + 'static {
    /// The instance, tables and one-off analysis, shared by all threads.
    type Rules: Sync;
    /// Working space, one a thread and never cloned with a state.
    type Scratch: Default + Send;
    /// One step.
    type Move: Move;
    /// A place in the move list. One that fits a register is fastest.
    type Cursor: Send + 'static;
    /// What [`undo`](State::undo) needs.
    type Undo: Send + 'static;
    /// The position alone, without the moves made or the points earned.
    type Key: Eq + Hash + Send + 'static;

    /// Whether play can come back to a position. The default is always safe.
    const REPEATS: Repeats = Repeats::Often;

    /// The same for one instance. Write it only where instances differ in this.
    #[inline(always)]
    fn repeats(_rules: &Self::Rules) -> Repeats {
        Self::REPEATS
    }

    /// The start of this state's move list.
    fn cursor(&self, rules: &Self::Rules) -> Self::Cursor;

    /// The next move of the list. It may omit legal moves that no best answer needs.
    ///
    /// Under a first-in-order goal the order must depend on the state alone.
    fn next(
        &self,
        rules: &Self::Rules,
        cursor: &mut Self::Cursor,
        context: &mut Context<Self::Scratch>,
    ) -> Next<Self::Move>;

    /// Plays a move that this state listed, proposed or sampled.
    fn apply(&mut self, rules: &Self::Rules, mv: &Self::Move) -> Self::Undo;

    /// Takes back the last move.
    fn undo(&mut self, rules: &Self::Rules, mv: &Self::Move, undo: Self::Undo);

    /// The key under which engines merge states, or `None` where one would be too large.
    ///
    /// States with equal keys must have the same best result, so a key may fold symmetries. One
    /// that does needs [`exact_key`](State::exact_key) beside it.
    fn key(&self, _rules: &Self::Rules) -> Option<Self::Key> {
        None
    }

    /// The key with no symmetry folded: states that share it have the same moves, in the same order.
    ///
    /// It tells a repeat from a mirror image, which counting and first-in-order goals must do.
    #[inline]
    fn exact_key(&self, rules: &Self::Rules) -> Option<Self::Key> {
        self.key(rules)
    }

    /// The key under which counting merges states: those that share it must have the same number
    /// of answers. An ordinary key promises less, so by default there is none.
    fn counting_key(&self, _rules: &Self::Rules) -> Option<Self::Key> {
        None
    }

    /// Appends the moves that an engine which ranks moves should weigh: by default, the whole list.
    fn propose(
        &self,
        rules: &Self::Rules,
        context: &mut Context<Self::Scratch>,
        moves: &mut Vec<Self::Move>,
    ) -> Coverage {
        let mut cursor = self.cursor(rules);
        while moves.len() < MOST_PROPOSED {
            match self.next(rules, &mut cursor, context) {
                Next::Move(mv) => moves.push(mv),
                Next::Done => return Coverage::Complete,
                Next::Partial => break,
            }
        }
        Coverage::Partial
    }

    /// The playout policy: a random legal move, or `None` if none was found.
    ///
    /// The default draws evenly from the first 256 moves of the list.
    fn sample(
        &self,
        rules: &Self::Rules,
        context: &mut Context<Self::Scratch>,
    ) -> Option<Self::Move> {
        let mut cursor = self.cursor(rules);
        let mut chosen = None;
        for seen in 1..=MOST_SAMPLED {
            let Next::Move(mv) = self.next(rules, &mut cursor, context) else { break };
            if context.rng.below(seen) == 0 {
                chosen = Some(mv);
            }
        }
        chosen
    }

    /// The bytes that a clone owns on the heap; they count against the memory limit.
    ///
    /// The default takes a state that owns memory to be as large as its key.
    fn heap_bytes(&self, rules: &Self::Rules) -> usize {
        if !needs_drop::<Self>() {
            return 0;
        }
        self.key(rules).map_or(0, |key| hash::heap_bytes(&key))
    }

    /// The bytes that a cursor owns on the heap. Write this if it holds a list that may be long.
    #[inline(always)]
    fn cursor_bytes(_cursor: &Self::Cursor) -> usize {
        0
    }

    /// A switch that the other methods test for every move, such as whether there are tables. The
    /// tightest loop of the depth-first engines is compiled for each value, and drops those tests.
    #[inline(always)]
    fn switch(_rules: &Self::Rules) -> bool {
        false
    }

    // For `anneal` alone

    /// The columns of the board that `mv` reads or changes, if moves in different columns can always be
    /// played in either order. `anneal` then plays a window of the board again while the rest stands.
    fn columns(_rules: &Self::Rules, _mv: &Self::Move) -> Option<Range<usize>> {
        None
    }

    // For `beam` alone

    /// A hash by which `beam` spots twins. Write it where that is cheaper than building the key.
    /// No proof rests on it.
    #[inline]
    fn fingerprint(&self, rules: &Self::Rules) -> Option<u64> {
        self.key(rules).map(|key| hash::of(&key))
    }

    // For `explore` alone

    /// Describes this state and its moves for `explore`, and returns `true`. Without this, that engine
    /// goes by the guide and the depth. No proof rests on it.
    fn survey(
        &self,
        _rules: &Self::Rules,
        _context: &mut Context<Self::Scratch>,
        _survey: &mut Survey<Self::Move>,
    ) -> bool {
        false
    }

    /// The listed moves that `mv` amounts to. Write this if a survey has *long* moves,
    /// which [`apply`](State::apply) plays at one go.
    fn spell(&self, _rules: &Self::Rules, mv: &Self::Move) -> Vec<Self::Move> {
        vec![mv.clone()]
    }

    // For `nrpa` alone

    /// The number under which `nrpa` learns how good `mv` is. The default, a hash of its `Debug` text,
    /// is slow.
    fn code(&self, _rules: &Self::Rules, mv: &Self::Move) -> u64 {
        hash::of_text(format_args!("{mv:?}"))
    }
}

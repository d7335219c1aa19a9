//! The orders in which a traversal can try a state's moves.

use crate::search::Claim;
use crate::{Context, Move, Next, State, Stop};

pub(crate) trait Order<S: State> {
    type Cursor: Send + 'static;
    /// Whether this is the order of the move lists, so that it can prove an answer first.
    const IS_LISTED: bool;

    fn cursor(&self, rules: &S::Rules, state: &S) -> Self::Cursor;

    fn next(
        &mut self,
        rules: &S::Rules,
        state: &S,
        cursor: &mut Self::Cursor,
        context: &mut Context<S::Scratch>,
    ) -> Next<S::Move>;

    /// Lets go of a cursor, at the end of its list or before.
    #[inline(always)]
    fn close(&mut self, _cursor: Self::Cursor) {}

    /// Whether this order has handed out all the moves that it may.
    #[inline(always)]
    fn is_spent(&self) -> bool {
        false
    }
}

/// The state's own order.
pub(crate) struct Listed;

impl<S: State> Order<S> for Listed {
    type Cursor = S::Cursor;
    const IS_LISTED: bool = true;

    #[inline(always)]
    fn cursor(&self, rules: &S::Rules, state: &S) -> S::Cursor {
        state.cursor(rules)
    }

    #[inline(always)]
    fn next(
        &mut self,
        rules: &S::Rules,
        state: &S,
        cursor: &mut S::Cursor,
        context: &mut Context<S::Scratch>,
    ) -> Next<S::Move> {
        state.next(rules, cursor, context)
    }
}

/// A sampled move first, then the list in shuffled batches: a lazy list may be endless.
pub(crate) struct Shuffled<M> {
    moves_left: u64,
    /// The batches of all the states on the line, the deepest on top.
    batches: Vec<M>,
    bytes: usize,
    claim: Claim,
}

pub(crate) struct Shuffling<S: State> {
    /// Where this state's batch starts.
    base: usize,
    /// `None` until the policy has been asked.
    sampled: Option<Option<S::Move>>,
    list: Option<S::Cursor>,
    /// How the list ended, once it has.
    end: Option<Next<S::Move>>,
}

impl<M: Move> Shuffled<M> {
    const BATCH: usize = 64;

    /// An order that is spent after `moves` moves.
    pub fn new(moves: u64, claim: Claim) -> Self {
        Shuffled { moves_left: moves, batches: Vec::new(), bytes: 0, claim }
    }

    fn pop(&mut self, base: usize) -> Option<M> {
        let mv = (self.batches.len() > base).then(|| self.batches.pop())??;
        self.bytes -= size_of::<M>() + mv.heap_bytes();
        Some(mv)
    }
}

impl<S: State> Order<S> for Shuffled<S::Move> {
    type Cursor = Shuffling<S>;
    const IS_LISTED: bool = false;

    fn cursor(&self, _: &S::Rules, _: &S) -> Shuffling<S> {
        Shuffling { base: self.batches.len(), sampled: None, list: None, end: None }
    }

    fn next(
        &mut self,
        rules: &S::Rules,
        state: &S,
        cursor: &mut Shuffling<S>,
        context: &mut Context<S::Scratch>,
    ) -> Next<S::Move> {
        self.moves_left = self.moves_left.saturating_sub(1);
        if cursor.sampled.is_none()
            && let Some(mv) = cursor.sampled.insert(state.sample(rules, context))
        {
            return Next::Move(mv.clone());
        }
        if self.batches.len() == cursor.base {
            let list = cursor.list.get_or_insert_with(|| state.cursor(rules));
            while cursor.end.is_none() && self.batches.len() < cursor.base + Self::BATCH {
                match state.next(rules, list, context) {
                    Next::Move(mv) if cursor.sampled.iter().flatten().any(|first| *first == mv) => {
                    }
                    Next::Move(mv) => {
                        self.bytes += size_of::<S::Move>() + mv.heap_bytes();
                        self.batches.push(mv);
                    }
                    end => cursor.end = Some(end),
                }
            }
            context.rng.shuffle(&mut self.batches[cursor.base..]);
            if !self.claim.cover(self.bytes) {
                context.meter.halt(Stop::Memory);
            }
        }
        self.pop(cursor.base).map(Next::Move).or_else(|| cursor.end.take()).unwrap_or(Next::Partial)
    }

    fn close(&mut self, cursor: Shuffling<S>) {
        while self.pop(cursor.base).is_some() {}
    }

    fn is_spent(&self) -> bool {
        self.moves_left == 0
    }
}

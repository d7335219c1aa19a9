use crate::engine::{Model, MoveOf, Node, Worker};
use crate::model::State;

/// The order in which a traversal tries a state's moves.
pub(super) trait MoveOrder<M: Model>: Send + Sync {
    type Cursor: Send + 'static;
    /// Whether this is the order of the move lists, so that it can prove an answer first.
    const IS_LISTED: bool;

    /// The same order for another traversal.
    fn fresh(&self) -> Self;

    /// Whether threads may share a pass in this order.
    fn can_split(&self) -> bool;

    /// The start of the moves of `node`, which this move of the `parent` list has led to.
    fn cursor(
        &mut self,
        worker: &mut Worker<M>,
        node: &Node<M::State>,
        parent: Option<(&Self::Cursor, &MoveOf<M>)>,
    ) -> Self::Cursor;

    fn next(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        last: Option<&MoveOf<M>>,
        cursor: &mut Self::Cursor,
    ) -> Option<MoveOf<M>>;

    /// Lets go of a cursor, at the end of its list or before.
    #[inline(always)]
    fn close(&mut self, _cursor: Self::Cursor) {}

    fn heap_bytes(cursor: &Self::Cursor) -> usize;

    /// Whether this order has handed out all the moves that it may.
    #[inline(always)]
    fn is_spent(&self) -> bool {
        false
    }
}

/// The state's own order.
pub(super) struct Listed;

impl<M: Model> MoveOrder<M> for Listed {
    type Cursor = <M::State as State>::Cursor;
    const IS_LISTED: bool = true;

    fn fresh(&self) -> Self {
        Listed
    }

    fn can_split(&self) -> bool {
        true
    }

    #[inline(always)]
    fn heap_bytes(cursor: &Self::Cursor) -> usize {
        M::State::cursor_bytes(cursor)
    }

    #[inline(always)]
    fn cursor(
        &mut self,
        worker: &mut Worker<M>,
        node: &Node<M::State>,
        parent: Option<(&Self::Cursor, &MoveOf<M>)>,
    ) -> Self::Cursor {
        worker.cursor_after(node, parent.map(|(_, mv)| mv))
    }

    #[inline(always)]
    fn next(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        _: Option<&MoveOf<M>>,
        cursor: &mut Self::Cursor,
    ) -> Option<MoveOf<M>> {
        worker.next(node, cursor)
    }
}

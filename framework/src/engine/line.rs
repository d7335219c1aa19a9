use std::sync::Arc;

use crate::model::Move;

/// The moves from the root to a state. Lines share their beginnings, so cloning one, or making a
/// longer one from it, takes constant time.
pub struct Line<M>(Option<Arc<Link<M>>>);

struct Link<M> {
    before: Line<M>,
    mv: M,
    length: usize,
}

impl<M: Move> Line<M> {
    /// The line of no moves.
    pub fn new() -> Self {
        Line(None)
    }

    /// This line, and then `mv`.
    #[must_use]
    pub fn then(&self, mv: M) -> Self {
        Line(Some(Arc::new(Link { before: self.clone(), mv, length: self.len() + 1 })))
    }

    /// This line, and then all of `moves`.
    #[must_use]
    pub fn then_all(&self, moves: &[M]) -> Self {
        let mut line = self.clone();
        for mv in moves {
            line = line.then(mv.clone());
        }
        line
    }

    /// The number of moves.
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.length)
    }

    /// Whether it has no moves.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The last move.
    pub fn last(&self) -> Option<&M> {
        self.0.as_ref().map(|link| &link.mv)
    }

    /// The line of its first `length` moves.
    #[must_use]
    pub fn prefix(&self, length: usize) -> Self {
        let mut line = self;
        while let Some(link) = &line.0
            && link.length > length
        {
            line = &link.before;
        }
        line.clone()
    }

    /// The moves, from the first.
    pub fn moves(&self) -> Vec<&M> {
        let mut moves = Vec::with_capacity(self.len());
        let mut line = self;
        while let Some(link) = &line.0 {
            moves.push(&link.mv);
            line = &link.before;
        }
        moves.reverse();
        moves
    }

    /// A copy of the moves, from the first.
    pub fn to_vec(&self) -> Vec<M> {
        let mut moves = Vec::with_capacity(self.len());
        for mv in self.moves() {
            moves.push(mv.clone());
        }
        moves
    }

    /// The memory that a line takes for ending in `mv`.
    pub fn bytes_for(mv: &M) -> usize {
        size_of::<Link<M>>() + 4 * size_of::<usize>() + mv.heap_bytes()
    }

    /// Drops the line, and returns the bytes of the moves that no other line shared.
    pub fn release(mut self) -> usize {
        let mut bytes = 0;
        self.unlink(&mut |mv| bytes += Self::bytes_for(mv));
        bytes
    }
}

impl<M> Line<M> {
    /// Frees link after link: a long line would overflow the stack of a recursive drop.
    #[inline(never)]
    fn unlink(&mut self, freed: &mut dyn FnMut(&M)) {
        while let Some(mut link) = self.0.take().and_then(Arc::into_inner) {
            freed(&link.mv);
            self.0 = link.before.0.take();
        }
    }
}

impl<M> Drop for Line<M> {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_some() {
            self.unlink(&mut |_| {});
        }
    }
}

impl<M> Clone for Line<M> {
    fn clone(&self) -> Self {
        Line(self.0.clone())
    }
}

impl<M> Default for Line<M> {
    fn default() -> Self {
        Line(None)
    }
}

impl<M: Move> FromIterator<M> for Line<M> {
    fn from_iter<I: IntoIterator<Item = M>>(moves: I) -> Self {
        moves.into_iter().fold(Line::new(), |line, mv| line.then(mv))
    }
}

//! Which of two visits comes first, where threads share one search in the order of the move lists.
//!
//! Each pass, and each stretch of the order that a thread takes on, gets a stamp, and a table entry
//! carries the stamp of its visit.

use std::collections::VecDeque;

/// Where a line stands in the order of the move lists: its rank among its siblings at each depth.
pub(crate) type Ranks = Vec<u32>;

/// The stretches whose beginnings are remembered.
const RECENT: usize = 256;

/// Hands out the stamps of one search.
#[derive(Default)]
pub(crate) struct Stamps {
    last: u32,
    /// The beginnings of the latest stretches of this pass, the one stamped `last` at the back.
    recent: VecDeque<Ranks>,
    /// The furthest beginning among the stretches before those.
    furthest: Ranks,
}

/// A thread's own stamp, and which of the others come before it.
#[derive(Clone, Default)]
pub(super) struct Precedence {
    /// The first stamp of this pass.
    pass: u32,
    pub own: u32,
    /// The stamps from here to its own come earlier in the order, but for the `later` ones.
    earliest: u32,
    later: Vec<u32>,
}

impl Stamps {
    pub(super) fn begin_pass(&mut self) -> Precedence {
        *self = Stamps { last: self.last.saturating_add(1), ..Stamps::default() };
        Precedence { pass: self.last, own: self.last, earliest: self.last, later: Vec::new() }
    }

    pub(super) fn begin_stretch(&mut self, precedence: &mut Precedence, start: &Ranks) {
        self.last = self.last.saturating_add(1);
        self.recent.push_back(start.clone());
        if self.recent.len() > RECENT {
            self.furthest = self.recent.pop_front().unwrap_or_default().max(self.furthest.clone());
        }
        let oldest = self.last - (self.recent.len() as u32 - 1);
        let later = (oldest..=self.last).zip(&self.recent).filter(|(_, other)| *other > start);
        precedence.later = later.map(|(stamp, _)| stamp).collect();
        precedence.earliest = if self.furthest > *start { oldest } else { precedence.pass };
        precedence.own = self.last;
    }
}

impl Precedence {
    /// Whether `stamp` is of this pass. Once the stamps have run out, none is known to be.
    #[inline]
    pub fn shares_pass(&self, stamp: u32) -> bool {
        (self.pass..u32::MAX).contains(&stamp)
    }

    /// Whether a finished visit with this `stamp` comes before all that this thread has yet to do.
    #[inline]
    pub fn follows(&self, stamp: u32) -> bool {
        self.shares_pass(stamp)
            && (self.earliest..=self.own).contains(&stamp)
            && self.later.binary_search(&stamp).is_err()
    }
}

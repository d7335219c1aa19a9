//! The values of the variables, in the order in which they were set, each with its reason.

use super::{Int, Lit};

/// Why a literal holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    /// A search has chosen it, or proved it.
    Choice,
    /// The rule of this number says so outright.
    Given(u32),
    Clause(u32),
    /// Another literal of this group holds.
    Group(u32, Lit),
    /// This propagator has listed its reasons from this place on.
    Listed(u32, u32),
    /// This propagator will give its reasons when it is asked, from this hint.
    Lazy(u32, u32),
    /// The same, and the learner has kept them.
    Kept(u32, u32),
}

/// A literal was to be set that is false.
#[derive(Debug)]
#[non_exhaustive]
pub struct Conflict;

#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// The choices before it, and its place on the trail.
    pub level: u32,
    pub place: u32,
    pub reason: Reason,
}

#[derive(Clone)]
pub(crate) struct Values {
    /// For each literal, whether it is known to hold.
    holds: Vec<bool>,
    origins: Vec<Origin>,
    pub trail: Vec<Lit>,
    pub level: u32,
    /// After a conflict, the literal that could not be set, and its reason.
    pub clash: (Lit, Reason),
}

impl Values {
    pub fn new(variables: usize) -> Self {
        let mut values = Values {
            holds: vec![false; 2 * variables],
            origins: vec![Origin { level: 0, place: 0, reason: Reason::Choice }; variables],
            trail: Vec::with_capacity(variables),
            level: 0,
            clash: (Lit::FALSE, Reason::Choice),
        };
        _ = values.assign(Lit::TRUE, Reason::Choice);
        values
    }

    pub fn variables(&self) -> usize {
        self.origins.len()
    }

    pub fn is_complete(&self) -> bool {
        self.trail.len() == self.origins.len()
    }

    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.holds[lit.index()]
    }

    #[inline(always)]
    pub fn is_open(&self, lit: Lit) -> bool {
        !(self.is_true(lit) | self.is_true(!lit))
    }

    pub fn value(&self, int: Int) -> Option<u8> {
        int.values().find(|&value| self.is_true(int.is(value)))
    }

    #[inline(always)]
    pub fn origin(&self, lit: Lit) -> &Origin {
        &self.origins[lit.variable()]
    }

    #[inline(always)]
    pub fn assign(&mut self, lit: Lit, reason: Reason) -> Result<(), Conflict> {
        if self.is_true(lit) {
            return Ok(());
        } else if self.is_true(!lit) {
            self.clash = (lit, reason);
            return Err(Conflict);
        }
        self.holds[lit.index()] = true;
        self.origins[lit.variable()] =
            Origin { level: self.level, place: self.trail.len() as u32, reason };
        self.trail.push(lit);
        Ok(())
    }

    /// Marks the reason of `lit` as kept, if it is lazy. Returns whether it was.
    #[inline]
    pub fn keep_reason(&mut self, lit: Lit) -> bool {
        let reason = &mut self.origins[lit.variable()].reason;
        let Reason::Lazy(propagator, hint) = *reason else { return false };
        *reason = Reason::Kept(propagator, hint);
        true
    }

    /// Takes back all but the first so many values.
    #[inline]
    pub fn keep(&mut self, count: usize) {
        for lit in self.trail[count..].iter() {
            self.holds[lit.index()] = false;
        }
        self.trail.truncate(count);
    }

    pub fn forget_levels(&mut self) {
        self.level = 0;
        for origin in self.origins.iter_mut() {
            origin.level = 0;
        }
    }

    pub fn bytes(variables: usize) -> usize {
        variables * (2 + size_of::<Origin>() + size_of::<Lit>())
    }
}

//! The interface for a constraint of your own.

use gridseek::Workspace;

use super::values::Values;
use super::{Conflict, Lit, Reason};

/// A constraint that rules values out. [`kit::check`](crate::kit::check) tests one.
///
/// It may miss deductions, but once all its literals have values it must fail unless they meet it.
pub trait Propagator: Send + Sync + 'static {
    /// The literals that wake it when they turn true. List [both](Lit::both) of a variable whose
    /// values both matter.
    fn watched(&self) -> Vec<Lit>;

    /// Fixes what follows from the values so far. The built-in clauses have had their say by then.
    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict>;

    /// Appends literals that held in the `past` and together force `lit`, which it
    /// [fixed lazily](Deductions::fix_lazily) with this `hint`. The fewer they are, the more a search
    /// learns. The default is every watched literal that held.
    fn explain(
        &self,
        _lit: Lit,
        _hint: u32,
        past: &Past,
        _space: &mut Workspace,
        reasons: &mut Vec<Lit>,
    ) {
        reasons.extend(self.watched().into_iter().filter(|&lit| past.is_true(lit)));
    }

    /// Whether it should wait until the quick propagators are done.
    fn is_slow(&self) -> bool {
        false
    }

    /// Whether a second call would find nothing new, so that its own deductions need not wake it.
    fn is_idempotent(&self) -> bool {
        false
    }
}

/// Numbers that a propagator keeps from call to call; see [`Model::slots`](crate::Model::slots).
/// When a search goes back, so do they.
#[derive(Debug, Clone, Copy)]
pub struct Slots(pub(crate) usize);

/// What propagators keep.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    pub slots: Vec<u32>,
    /// Each change: the slot, and what it held.
    pub changes: Vec<(u32, u32)>,
    /// Lists of reasons, each of which ends with [`Lit::FALSE`].
    pub reasons: Vec<Lit>,
}

/// The values so far, as a propagator reads them and adds to them.
pub struct Deductions<'s> {
    pub(super) values: &'s mut Values,
    pub(super) notes: &'s mut Notes,
    pub(super) propagator: u32,
    /// The slot that holds how much of the trail it has seen.
    pub(super) seen: Slots,
}

impl Deductions<'_> {
    /// Whether `lit` is known to hold.
    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.values.is_true(lit)
    }

    /// Whether `lit` has no value yet.
    #[inline(always)]
    pub fn is_open(&self, lit: Lit) -> bool {
        self.values.is_open(lit)
    }

    /// Makes `lit` hold, for these `reasons`: literals that hold, and together force it. To report a
    /// conflict, fix [`Lit::FALSE`].
    pub fn fix(
        &mut self,
        lit: Lit,
        reasons: impl IntoIterator<Item = Lit>,
    ) -> Result<(), Conflict> {
        if self.is_true(lit) {
            return Ok(());
        }
        let start = self.notes.reasons.len() as u32;
        self.notes.reasons.extend(reasons.into_iter().chain([Lit::FALSE]));
        self.values.assign(lit, Reason::Listed(self.propagator, start))
    }

    /// The same, but the reasons are left to [`Propagator::explain`], which is seldom asked.
    #[inline(always)]
    pub fn fix_lazily(&mut self, lit: Lit, hint: u32) -> Result<(), Conflict> {
        self.values.assign(lit, Reason::Lazy(self.propagator, hint))
    }

    /// Appends the literals of the whole model that have turned true since this was last called.
    pub fn take_news(&mut self, news: &mut Vec<Lit>) {
        news.extend_from_slice(self.news());
    }

    pub(crate) fn news(&mut self) -> &[Lit] {
        let seen = self.get(self.seen, 0) as usize;
        self.set(self.seen, 0, self.values.trail.len() as u32);
        &self.values.trail[seen..]
    }

    /// The number at this `index` of some slots.
    #[inline(always)]
    pub fn get(&self, Slots(first): Slots, index: usize) -> u32 {
        self.notes.slots[first + index]
    }

    /// Changes that number.
    #[inline(always)]
    pub fn set(&mut self, Slots(first): Slots, index: usize, number: u32) {
        let old = std::mem::replace(&mut self.notes.slots[first + index], number);
        self.notes.changes.push(((first + index) as u32, old));
    }
}

/// The values as they were when some literal was fixed.
pub struct Past<'s> {
    pub(super) values: &'s Values,
    pub(super) end: u32,
}

impl Past<'_> {
    /// Whether `lit` was known to hold.
    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.values.is_true(lit) && self.values.origin(lit).place < self.end
    }

    /// The literals that held, the oldest first.
    pub fn literals(&self) -> &[Lit] {
        &self.values.trail[..self.end as usize]
    }
}

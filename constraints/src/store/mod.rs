//! The variables and their values, and drawing the consequences of a value.
//!
//! Every variable is Boolean. Clauses, and groups of which at most one literal holds, are built in.
//! All other constraints are propagators.

mod clauses;
mod lists;
mod propagator;
mod values;
mod variables;

use std::collections::VecDeque;
use std::sync::Arc;

use gridseek::grid::Grid;
use gridseek::{Meter, Workspace};

pub(crate) use clauses::Clauses;
pub(crate) use lists::Lists;
use propagator::Notes;
pub use propagator::{Deductions, Past, Propagator, Slots};
pub use values::Conflict;
pub(crate) use values::{Reason, Values};
pub use variables::{Int, Lit};

use crate::rule::Rule;

/// The part of a model that never changes.
pub(crate) struct Network {
    /// The cells of the answer. All other variables only help.
    pub cells: Grid<Int>,
    /// For each grid of edges, the edge right of each point and the one below it.
    pub edges: Vec<Grid<[Lit; 2]>>,
    /// Each group's rule and length, and then its literals.
    pub groups: Vec<Lit>,
    pub propagators: Vec<Entry>,
    /// For each literal, the places of its groups, and its propagators' numbers with `PROPAGATOR`.
    pub wakes: Lists<u32>,
    /// If they are kept, the rules in words.
    pub rules: Vec<Rule>,
}

pub(crate) const PROPAGATOR: u32 = 1 << 31;

pub(crate) struct Entry {
    pub propagator: Box<dyn Propagator>,
    pub rule: u32,
    pub seen: Slots,
    /// About how many literals a call reads.
    pub size: usize,
    pub is_slow: bool,
    pub is_idempotent: bool,
}

/// Why drawing consequences has ended early.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    Conflict,
    Limit,
}

impl From<Conflict> for Halt {
    fn from(_: Conflict) -> Self {
        Halt::Conflict
    }
}

/// Working space, which a clone need not copy.
#[derive(Default)]
struct Scratch(Workspace);

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Scratch::default()
    }
}

/// The part of a model that changes in a search.
#[derive(Clone)]
pub(crate) struct Store {
    pub network: Arc<Network>,
    pub values: Values,
    pub clauses: Clauses,
    notes: Notes,
    /// For each choice, the lengths of the trail, the changes and the reasons before it.
    choices: Vec<[usize; 3]>,
    /// The literals of the trail whose consequences are drawn.
    done: usize,
    /// The propagators that are due: the quick ones, and the slow ones.
    queues: [VecDeque<u32>; 2],
    is_queued: Vec<bool>,
    scratch: Scratch,
}

impl Store {
    /// A store in which no consequence is drawn yet.
    pub fn new(network: Network, values: Values, clauses: Clauses, slots: Vec<u32>) -> Self {
        let mut queues = <[VecDeque<u32>; 2]>::default();
        let count = network.propagators.len();
        for (number, entry) in (0..).zip(&network.propagators) {
            queues[usize::from(entry.is_slow)].push_back(number);
        }
        Store {
            network: network.into(),
            values,
            clauses,
            notes: Notes { slots, ..Notes::default() },
            choices: Vec::new(),
            done: 0,
            queues,
            is_queued: vec![true; count],
            scratch: Scratch::default(),
        }
    }

    /// Begins a new level with a choice, and draws its consequences.
    #[inline]
    pub fn choose(&mut self, lit: Lit, meter: Option<&mut Meter>) -> Result<(), Halt> {
        self.choices.push([
            self.values.trail.len(),
            self.notes.changes.len(),
            self.notes.reasons.len(),
        ]);
        self.values.level += 1;
        self.values.assign(lit, Reason::Choice)?;
        self.propagate(meter)
    }

    /// The literals that were set after the first so many choices.
    #[inline]
    pub fn since(&self, level: u32) -> &[Lit] {
        self.choices.get(level as usize).map_or(&[], |choice| &self.values.trail[choice[0]..])
    }

    /// Takes back all but the first so many choices.
    pub fn go_back(&mut self, level: u32) {
        let Some(&[values, changes, reasons]) = self.choices.get(level as usize) else { return };
        self.choices.truncate(level as usize);
        self.values.keep(values);
        self.values.level = level;
        self.done = self.done.min(values);
        for (slot, old) in self.notes.changes.drain(changes..).rev() {
            self.notes.slots[slot as usize] = old;
        }
        self.notes.reasons.truncate(reasons);
        for queue in &mut self.queues {
            while let Some(number) = queue.pop_front() {
                self.is_queued[number as usize] = false;
            }
        }
    }

    /// Draws all consequences of the values so far.
    pub fn propagate(&mut self, mut meter: Option<&mut Meter>) -> Result<(), Halt> {
        loop {
            let before = self.done;
            while let Some(&lit) = self.values.trail.get(self.done) {
                self.done += 1;
                self.wake(lit)?;
                self.visit_clauses(!lit)?;
            }
            let number = self.queues.iter_mut().find_map(VecDeque::pop_front);
            let entry = number.map(|number| (number, &self.network.propagators[number as usize]));
            let work = 4 * (self.done - before) + entry.map_or(0, |(_, entry)| entry.size);
            let goes_on = meter.as_mut().is_none_or(|meter| meter.scanned(work));
            let Some((number, entry)) = entry else { return Ok(()) };
            self.is_queued[number as usize] = false;
            if !goes_on {
                return Err(Halt::Limit);
            }
            let values = &mut self.values;
            let notes = &mut self.notes;
            let now = &mut Deductions { values, notes, propagator: number, seen: entry.seen };
            entry.propagator.propagate(now, &mut self.scratch.0)?;
        }
    }

    /// Rules out the others in the groups of `lit`, and queues its propagators.
    #[inline(always)]
    fn wake(&mut self, lit: Lit) -> Result<(), Conflict> {
        let Store { network, values, queues, is_queued, .. } = self;
        for &wake in network.wakes.of(lit) {
            let number = wake & !PROPAGATOR;
            if wake < PROPAGATOR {
                let length = network.groups[wake as usize + 1].index();
                for members in network.groups[wake as usize + 2..][..length].chunks(64) {
                    // Which are left is hard to predict, so they are picked out without a branch.
                    let is_left =
                        |&other: &Lit| u64::from(!values.is_true(!other) & (other != lit));
                    let mut left =
                        members.iter().rfold(0, |left, other| left << 1 | is_left(other));
                    while left != 0 {
                        values.assign(
                            !members[left.trailing_zeros() as usize],
                            Reason::Group(wake, lit),
                        )?;
                        left &= left - 1;
                    }
                }
            } else if !is_queued[number as usize] {
                let entry = &network.propagators[number as usize];
                let is_own = matches!(values.origin(lit).reason, Reason::Lazy(by, _) | Reason::Listed(by, _) if by == number);
                if !(is_own && entry.is_idempotent) {
                    is_queued[number as usize] = true;
                    queues[usize::from(entry.is_slow)].push_back(number);
                }
            }
        }
        Ok(())
    }

    /// Appends the literals that forced `lit`, which holds.
    #[inline]
    pub fn explain(&mut self, lit: Lit, reasons: &mut Vec<Lit>) {
        let origin = *self.values.origin(lit);
        self.reasons((lit, origin.reason), origin.place, reasons);
    }

    /// After a conflict, appends literals that hold and cannot all do so.
    pub fn explain_conflict(&mut self, reasons: &mut Vec<Lit>) {
        self.reasons(self.values.clash, self.values.trail.len() as u32, reasons);
        reasons.push(!self.values.clash.0);
    }

    #[inline]
    fn reasons(&mut self, (lit, reason): (Lit, Reason), end: u32, reasons: &mut Vec<Lit>) {
        match reason {
            Reason::Choice | Reason::Given(_) => {}
            Reason::Clause(clause) => {
                let others = self.clauses.literals(clause).iter().filter(|&&other| other != lit);
                reasons.extend(others.map(|&other| !other));
            }
            Reason::Group(_, other) => reasons.push(other),
            Reason::Listed(_, start) => {
                reasons.extend(
                    self.notes.reasons[start as usize..].iter().take_while(|&&it| it != Lit::FALSE),
                );
            }
            Reason::Lazy(number, hint) | Reason::Kept(number, hint) => {
                let entry = &self.network.propagators[number as usize];
                let past = Past { values: &self.values, end };
                entry.propagator.explain(lit, hint, &past, &mut self.scratch.0, reasons);
            }
        }
    }

    /// The number of the rule behind a reason.
    pub fn rule(&self, reason: Reason) -> Option<u32> {
        Some(match reason {
            Reason::Choice => return None,
            Reason::Given(rule) => rule,
            Reason::Clause(clause) => self.clauses.tag(clause),
            Reason::Group(group, _) => self.network.groups[group as usize].0,
            Reason::Listed(number, _) | Reason::Lazy(number, _) | Reason::Kept(number, _) => {
                self.network.propagators[number as usize].rule
            }
        })
    }

    /// A clone whose root is this store's present, with all its choices.
    pub fn rooted(&self) -> Self {
        let mut store = Store { choices: Vec::new(), ..self.clone() };
        store.values.forget_levels();
        store
    }

    /// The cells of the answer, as far as they are known.
    pub fn cells(&self) -> Grid<Option<u8>> {
        self.network.cells.map(|&cell| self.values.value(cell))
    }

    /// The memory of a clone.
    pub fn bytes(&self) -> usize {
        let Notes { slots, changes, reasons } = &self.notes;
        let notes = 4 * slots.len() + 8 * changes.capacity() + 4 * reasons.capacity();
        Values::bytes(self.values.variables())
            + self.clauses.bytes()
            + notes
            + 5 * self.is_queued.len()
    }
}

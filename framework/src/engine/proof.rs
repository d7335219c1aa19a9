//! The account of proofs. Nothing else turns work into `optimal`, `infeasible` or a bound.
//!
//! It holds two facts, and each can only be added to:
//!
//! - The *ceiling*: no answer has a higher merit. It starts at the root's bound.
//! - That the tree is *exhausted*: no line holds a better answer than the best one found.
//!
//! A worker adds a fact only while its search is [whole](crate::Meter::is_whole): no limit has stopped
//! it, and no move list has ended early. Every line that it gave up for the sake of a threshold has
//! passed through its [`Window`], so a pass that cut such lines is never taken for the whole tree.

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::incumbent::{Announcer, Incumbent, Offer};
use super::precedence::Ranks;
use super::window::Window;
use super::{Improvement, Threshold, Worker};
use crate::model::{Budget, Goal, Merit, Model, NO_MERIT, Score, Stop};
use crate::sync::lock;

/// What a search established.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    /// The answer is proved best; under a first-in-order goal, proved first.
    Optimal,
    /// The answer is valid, and not proved best.
    Feasible,
    /// It is proved that no answer exists.
    Infeasible,
    /// There is neither an answer nor a proof.
    #[default]
    Unknown,
}

impl Status {
    /// Whether this is `Optimal` or `Infeasible`.
    pub fn is_proved(self) -> bool {
        matches!(self, Status::Optimal | Status::Infeasible)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How the tree was exhausted. Only a search in order shows that no earlier line scores the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exhausted {
    InAnyOrder,
    InOrder,
}

/// Who has shown that there is no better answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prover {
    /// The plugin, by what it says of the root.
    RootBound,
    /// The engine of this name.
    Engine(&'static str),
}

impl fmt::Display for Prover {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Prover::RootBound => f.pad("bound"),
            Prover::Engine(name) => f.pad(name),
        }
    }
}

/// What a search has found and proved, shared by its threads and its engines.
pub(crate) struct Account<'a> {
    pub goal: Goal,
    /// Whether the first answer ends the search.
    pub is_content_with_any: bool,
    pub budget: Arc<Budget>,
    incumbent: Incumbent<'a>,
    ceiling: AtomicI64,
    ceiling_by: Mutex<Prover>,
    exhausted: OnceLock<(Exhausted, Prover)>,
}

impl<'a> Account<'a> {
    pub fn new(goal: Goal, budget: Arc<Budget>, announcer: Announcer<'a>) -> Self {
        Account {
            goal,
            is_content_with_any: false,
            budget,
            incumbent: Incumbent::new(announcer),
            ceiling: Merit::MAX.into(),
            ceiling_by: Prover::RootBound.into(),
            exhausted: OnceLock::new(),
        }
    }

    /// The merit of the best answer so far.
    #[inline]
    pub fn merit(&self) -> Merit {
        self.incumbent.merit()
    }

    pub fn has_answer(&self) -> bool {
        self.merit() != NO_MERIT
    }

    pub fn answer(&self) -> Option<Offer> {
        self.incumbent.answer()
    }

    #[inline]
    pub(super) fn revision(&self) -> u64 {
        self.incumbent.revision()
    }

    pub(super) fn floor(&self, place: Option<&Ranks>) -> Merit {
        self.incumbent.floor(place)
    }

    pub(super) fn publish(&self) -> bool {
        self.incumbent.publish(&self.budget)
    }

    /// Forgets the best answer's place in the order, before a search whose ranks may be others.
    pub fn forget_place(&self) {
        self.incumbent.forget_place();
    }

    /// The better answers as they came.
    pub fn improvements(&self) -> Vec<Improvement> {
        self.incumbent.finish(&self.budget)
    }

    #[inline]
    pub fn ceiling(&self) -> Merit {
        self.ceiling.load(Relaxed)
    }

    fn meets_ceiling(&self) -> bool {
        self.has_answer() && self.merit() >= self.ceiling()
    }

    /// Hands in an answer, and calls `keep_line` if it is the best. One that meets the ceiling ends the
    /// search, unless it has a place in the order: another thread may yet find an earlier one.
    pub fn offer(&self, offer: Offer, keep_line: &mut dyn FnMut()) {
        let merit = self.goal.merit(offer.score);
        let is_unbeatable = merit >= self.ceiling() && offer.place.is_none();
        // Where play may end anywhere, making no move is not yet an answer to stop at.
        let is_enough = self.is_content_with_any && offer.length != Some(0);
        if is_unbeatable || is_enough {
            self.budget.halt(Stop::Finished);
        }
        self.incumbent.offer(merit, offer, keep_line, &self.budget);
    }

    /// Records that no answer but the best one found has a merit above `ceiling`.
    pub fn lower_ceiling(&self, ceiling: Merit, by: Prover) {
        let ceiling = ceiling.max(self.merit());
        let mut prover = lock(&self.ceiling_by);
        if self.ceiling.fetch_min(ceiling, Relaxed) > ceiling {
            *prover = by;
        }
        if self.meets_ceiling() && !self.goal.is_ordered() {
            self.budget.halt(Stop::Finished);
        }
    }

    /// Records that the tree is exhausted, and ends the search.
    pub fn conclude(&self, how: Exhausted, by: Prover) {
        self.exhausted.get_or_init(|| (how, by));
        self.budget.halt(Stop::Finished);
    }

    /// Draws the conclusion from a finished pass, in which `window` has noted what was cut off.
    /// Returns the threshold of the next, if one is needed.
    fn next_threshold(&self, window: &Window, is_in_order: bool) -> Option<Threshold> {
        // A line that only ties matters if the best answer is not yet known to be the first.
        let wins_ties = is_in_order && self.answer().is_some_and(|best| best.place.is_none());
        let least_of_interest = self.merit().saturating_add((!wins_ties).into());
        match window.threshold? {
            Threshold::Merit(_) if window.next_floor >= least_of_interest => {
                Some(Threshold::Merit(window.next_floor))
            }
            Threshold::Moves(_) if window.next_cap != u32::MAX => {
                Some(Threshold::Moves(window.next_cap))
            }
            _ => None,
        }
    }

    pub fn status(&self) -> Status {
        match self.answer() {
            Some(best) if self.goal.is_ordered() && best.place.is_none() => Status::Feasible,
            Some(_) if self.is_settled() => Status::Optimal,
            Some(_) => Status::Feasible,
            None if self.exhausted.get().is_some() => Status::Infeasible,
            None => Status::Unknown,
        }
    }

    /// Whether it is shown that no line holds a better answer, or an earlier one that matters.
    pub fn is_settled(&self) -> bool {
        match self.exhausted.get() {
            Some((Exhausted::InOrder, _)) => true,
            _ if self.goal.is_ordered() => false,
            Some(_) => true,
            None => self.meets_ceiling(),
        }
    }

    /// Who has settled it, if it is settled.
    pub fn prover(&self) -> Prover {
        match self.exhausted.get() {
            Some(&(_, prover)) => prover,
            None => *lock(&self.ceiling_by),
        }
    }

    /// A score that no answer can beat, if scores matter and one is known.
    pub fn bound(&self) -> Option<Score> {
        let best = self.merit();
        let merit = if self.exhausted.get().is_some() { best } else { self.ceiling().max(best) };
        let is_known = self.goal.is_scored() && merit != NO_MERIT && merit != Merit::MAX;
        is_known.then(|| self.goal.merit(merit))
    }
}

impl<M: Model> Worker<'_, M> {
    /// Declares that no line left to search can exceed the merit `bound`. That becomes the search's
    /// bound, unless a limit or a partial move list has come between.
    #[inline]
    pub fn rule_out_above(&mut self, bound: Merit) {
        self.results.ceiling = self.results.ceiling.min(bound);
        let account = &self.run.common.account;
        if bound < account.ceiling() && self.context.meter.is_whole() {
            account.lower_ceiling(bound, Prover::Engine(self.role.engine));
            self.notice_end();
        }
    }

    /// Declares that every line was followed that the workers and the table did not cut.
    ///
    /// If the threshold cut off lines that matter, this returns the next one. Otherwise the result
    /// is proved, unless a limit or a partial move list has come between.
    pub fn exhausted(&mut self) -> Option<Threshold> {
        let account = &self.run.common.account;
        let is_in_order = self.role.place.is_some();
        let next = account.next_threshold(&self.window, is_in_order);
        match next {
            Some(Threshold::Merit(bound)) => self.rule_out_above(bound),
            None if self.context.meter.is_whole() => {
                let how = if is_in_order { Exhausted::InOrder } else { Exhausted::InAnyOrder };
                account.conclude(how, Prover::Engine(self.role.engine));
            }
            _ => {}
        }
        if self.context.meter.look() { next } else { None }
    }
}

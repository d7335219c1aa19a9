//! The account of proofs. Nothing else turns work into `optimal`, `infeasible` or a bound.
//!
//! It holds two facts, and each can only be added to:
//!
//! - The *ceiling*: no answer has a higher merit. It starts at the root's bound.
//! - That the tree is *exhausted*: no line holds a better answer than the best one found.
//!
//! A worker adds a fact only while its search is [whole](Budget::is_whole): no limit has stopped
//! it, and no move list has ended early. Every line that it gave up for the sake of a threshold has
//! passed through its [`Window`], so a pass that cut such lines is never taken for the whole tree.

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::incumbent::{Answer, Incumbent, Observer};
use super::precedence::Ranks;
use super::window::Window;
use super::{Improvement, Line, Team, Threshold, Worker};
use crate::model::{Budget, Goal, Merit, Model, Move, NO_MERIT, Score, Stop};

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

/// What a search has found and proved, shared by its threads and its engines.
pub(crate) struct Account<'a, M> {
    goal: Goal,
    /// Whether the first answer ends the search.
    pub is_content_with_any: bool,
    /// Whether the user gave an answer to start from.
    pub has_start: bool,
    /// The budget of the whole search.
    pub budget: Arc<Budget>,
    pub incumbent: Incumbent<'a, M>,
    ceiling: AtomicI64,
    exhausted: OnceLock<Exhausted>,
}

impl<'a, M: Move> Account<'a, M> {
    pub fn new(goal: Goal, budget: Arc<Budget>, observer: Option<Observer<'a, M>>) -> Self {
        let (incumbent, ceiling) = (Incumbent::new(observer), Merit::MAX.into());
        Account {
            goal,
            is_content_with_any: false,
            has_start: false,
            budget,
            incumbent,
            ceiling,
            exhausted: OnceLock::new(),
        }
    }

    pub fn ceiling(&self) -> Merit {
        self.ceiling.load(Relaxed)
    }

    fn meets_ceiling(&self) -> bool {
        self.incumbent.merit() != NO_MERIT && self.incumbent.merit() >= self.ceiling()
    }

    /// Hands in an answer. One that meets the ceiling ends the search, unless that is `place`d in
    /// the order: another thread may yet find an earlier one.
    pub fn offer(
        &self,
        score: Score,
        line: Option<Line<M>>,
        engine: &'static str,
        place: Option<&Ranks>,
    ) {
        let merit = self.goal.merit(score);
        // Where play may end anywhere, making no move is not yet an answer to stop at.
        let is_enough = self.is_content_with_any && line.as_ref().is_none_or(|it| !it.is_empty());
        if merit >= self.ceiling() && place.is_none() || is_enough {
            self.budget.halt(Stop::Finished);
        }
        let found = Improvement { elapsed: Default::default(), nodes: self.budget.nodes(), score };
        let answer = Answer { line, found, engine, place: place.cloned() };
        self.incumbent.offer(merit, answer, &self.budget);
    }

    /// Records that no answer but the best one found has a merit above `ceiling`.
    pub fn lower_ceiling(&self, ceiling: Merit) {
        self.ceiling.fetch_min(ceiling.max(self.incumbent.merit()), Relaxed);
        if self.meets_ceiling() && !self.goal.is_ordered() {
            self.budget.halt(Stop::Finished);
        }
    }

    /// Records that the tree is exhausted, and ends the search.
    pub fn conclude(&self, how: Exhausted) {
        self.exhausted.get_or_init(|| how);
        self.budget.halt(Stop::Finished);
    }

    pub fn status(&self) -> Status {
        let is_placed = |best: Answer<M>| best.place.is_some() || !self.goal.is_ordered();
        match self.incumbent.answer().map(|best| self.is_settled() && is_placed(best)) {
            Some(true) => Status::Optimal,
            Some(false) => Status::Feasible,
            None if self.exhausted.get().is_some() => Status::Infeasible,
            None => Status::Unknown,
        }
    }

    /// Whether it is shown that no line holds a better answer, or an earlier one that matters.
    pub fn is_settled(&self) -> bool {
        match self.exhausted.get() {
            how if self.goal.is_ordered() => how == Some(&Exhausted::InOrder),
            how => how.is_some() || self.meets_ceiling(),
        }
    }

    /// A score that no answer can beat, if scores matter and one is known.
    pub fn bound(&self) -> Option<Score> {
        let best = self.incumbent.merit();
        let merit = if self.exhausted.get().is_some() { best } else { self.ceiling().max(best) };
        let is_known = self.goal.is_scored() && merit != NO_MERIT && merit != Merit::MAX;
        is_known.then(|| self.goal.merit(merit))
    }
}

impl<M: Model> Team<'_, M> {
    /// Whether the user gave an answer to start from.
    pub fn has_start(&self) -> bool {
        self.run.account.has_start
    }

    /// Declares that every line was followed that the workers and the table did not cut.
    ///
    /// If the threshold cut off lines that matter, this returns the next one. Otherwise the result
    /// is proved, unless a limit or a partial move list has come between.
    pub fn exhausted(&mut self) -> Option<Threshold> {
        let window = self.workers.iter().map(|worker| worker.window).reduce(Window::merged)?;
        self.leader().close_pass(window)
    }
}

impl<M: Model> Worker<'_, M> {
    /// A merit that no answer exceeds, as far as is proved.
    pub fn ceiling(&self) -> Merit {
        self.run.account.ceiling()
    }

    /// Declares that no line left to search can exceed the merit `bound`. That becomes the search's
    /// bound, unless a limit or a partial move list has come between.
    pub fn rule_out_above(&mut self, bound: Merit) {
        if bound < self.ceiling() && self.context.meter.budget.is_whole() {
            self.run.account.lower_ceiling(bound);
            self.notice_end();
        }
    }

    /// Like [`Team::exhausted`], where this thread has searched it all alone.
    pub fn exhausted(&mut self) -> Option<Threshold> {
        self.close_pass(self.window)
    }

    /// Draws the conclusion from a finished pass, in which `window` has noted what was cut off.
    fn close_pass(&mut self, window: Window) -> Option<Threshold> {
        let (account, is_in_order) = (self.run.account, self.role.place.is_some());
        // A line that only ties matters if the best answer is not yet known to be the first.
        let best = account.incumbent.answer();
        let wins_ties = is_in_order && best.is_some_and(|best| best.place.is_none());
        let least_of_interest = account.incumbent.merit().saturating_add((!wins_ties).into());
        let next = match window.threshold {
            Some(Threshold::Merit(_)) if window.next_floor >= least_of_interest => {
                self.rule_out_above(window.next_floor);
                Some(Threshold::Merit(window.next_floor.min(self.ceiling())))
            }
            Some(Threshold::Moves(_)) if window.next_cap != u32::MAX => {
                Some(Threshold::Moves(window.next_cap))
            }
            _ if self.context.meter.budget.is_whole() => {
                account.conclude(if is_in_order {
                    Exhausted::InOrder
                } else {
                    Exhausted::InAnyOrder
                });
                None
            }
            _ => None,
        };
        next.filter(|_| self.context.meter.look())
    }
}

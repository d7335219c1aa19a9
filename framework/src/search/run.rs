//! What the threads of one search share: above all the account of what is found and proved.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::meter::Budget;
use super::{Improvement, Status, Stop, lock};
use crate::model::{Model, MoveOf};
use crate::{Score, Tuning};

/// A score on the scale of [`Goal::merit`](crate::Goal::merit): higher is better.
pub(crate) type Merit = i64;

/// The merit of no answer at all.
pub(crate) const NO_MERIT: Merit = Merit::MIN;

/// Where a line stands in the order of the move lists: its rank among its siblings at each depth.
pub(crate) type Ranks = Vec<u32>;

pub(crate) type Observer<'a, M> = &'a (dyn Fn(&Improvement, &Arc<[M]>) + Sync);

/// What an engine has covered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    /// No line holds a better score than the best answer.
    Exhausted,
    /// Nor does an earlier line hold the same score.
    ExhaustedInOrder,
}

pub(crate) struct Best<M> {
    pub moves: Arc<[M]>,
    pub score: Score,
    /// Known only to a depth-first search in order, under a first-in-order goal.
    pub ranks: Option<Ranks>,
}

pub(crate) struct Run<'a, M: Model> {
    pub model: &'a M,
    pub budget: Arc<Budget>,
    pub tuning: Tuning,
    /// The pruners that are switched on, a bit each.
    pub enabled: u8,
    pub best: Mutex<Option<Best<MoveOf<M>>>>,
    pub improvements: Mutex<Vec<Improvement>>,
    /// Counts the changes of `best`, so that threads need not lock to learn of none.
    pub revision: AtomicU64,
    pub best_merit: AtomicI64,
    /// No answer has a higher merit.
    pub ceiling: AtomicI64,
    /// Whether some move list ended early.
    pub partial: AtomicBool,
    pub proof: OnceLock<Proof>,
    pub observer: Observer<'a, MoveOf<M>>,
}

impl<M: Model> Run<'_, M> {
    pub fn best_merit(&self) -> Merit {
        self.best_merit.load(Relaxed)
    }

    pub fn ceiling(&self) -> Merit {
        self.ceiling.load(Relaxed)
    }

    /// Whether all that the engine has covered so far was covered in full.
    pub fn is_sound(&self) -> bool {
        !self.partial.load(Relaxed) && self.budget.stop().is_none()
    }

    /// Records that the search so far rules out any merit above `ceiling`.
    pub fn lower_ceiling(&self, ceiling: Merit) {
        if self.is_sound() {
            self.ceiling.fetch_min(ceiling, Relaxed);
        }
    }

    pub fn best_moves(&self) -> Option<Arc<[MoveOf<M>]>> {
        lock(&self.best).as_ref().map(|best| best.moves.clone())
    }

    /// Keeps an answer if it is the best so far, and ends the search if none can be better.
    pub fn offer(
        &self,
        score: Score,
        ranks: Option<Ranks>,
        moves: impl FnOnce() -> Arc<[MoveOf<M>]>,
    ) {
        let merit = self.model.goal().merit(score);
        let mut best = lock(&self.best);
        let earlier = |best: &Best<_>| ranks.is_some() && ranks < best.ranks;
        if best.as_ref().is_some_and(|best| {
            merit < self.best_merit() || merit == self.best_merit() && !earlier(best)
        }) {
            return;
        }
        if merit >= self.ceiling() && ranks.is_none() {
            self.budget.halt(Stop::Finished);
        }
        let improvement =
            Improvement { elapsed: self.budget.elapsed(), nodes: self.budget.nodes(), score };
        let moves = moves();
        (self.observer)(&improvement, &moves);
        lock(&self.improvements).push(improvement);
        *best = Some(Best { moves, score, ranks });
        self.best_merit.store(merit, Relaxed);
        self.revision.fetch_add(1, Relaxed);
    }

    /// Ends the search. The `proof` stands unless a limit or a partial list came first.
    pub fn conclude(&self, proof: Proof) {
        if self.is_sound() {
            self.proof.get_or_init(|| proof);
        }
        self.budget.halt(Stop::Finished);
    }

    /// The only place that turns an engine's work into a claim.
    pub fn status(&self) -> Status {
        let proof = self.proof.get();
        let proved_best = if self.model.goal().is_ordered() {
            proof == Some(&Proof::ExhaustedInOrder)
        } else {
            proof.is_some() || self.best_merit() >= self.ceiling()
        };
        match (lock(&self.best).is_some(), proof) {
            (true, _) if proved_best => Status::Optimal,
            (true, _) => Status::Feasible,
            (false, Some(_)) => Status::Infeasible,
            (false, None) => Status::Unknown,
        }
    }
}

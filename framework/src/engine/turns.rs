//! Turns: how a portfolio runs several engines on one team, and one account.

use std::sync::Arc;
use std::time::Duration;

use super::worker::Role;
use super::{Line, Report, Team};
use crate::model::{Cancel, Limits, Model, MoveOf, Stop, is_disposing};

/// Work that runs at another engine's checkpoints; see [`Team::at_checkpoints`].
pub(super) type Helper<'a, M> = Box<dyn FnMut(&mut Team<'a, M>, u64, &Line<MoveOf<M>>) -> u64 + 'a>;

impl<'a, M: Model> Team<'a, M> {
    /// Gives `search` a turn of at most `nodes` nodes under the name `engine`. Reports on it.
    ///
    /// Answers, bounds and proofs go to the same account. Running out of memory ends only the turn.
    pub fn turn(
        &mut self,
        engine: &'static str,
        nodes: u64,
        search: &mut dyn FnMut(&mut Self),
    ) -> Report {
        let (outer, host) = (self.budget().clone(), self.host.take());
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let budget = host.as_ref().unwrap_or(&outer).within(limits, Cancel::new());
        let roles: Vec<_> = self.workers.iter().map(|at| (at.window, at.role.clone())).collect();
        for worker in &mut self.workers {
            worker.context.meter.switch_to(&budget);
            worker.role = Role { engine, is_backward: worker.role.is_backward, ..Role::default() };
        }
        self.begin_pass(None);
        search(self);

        self.host = host;
        let best = self.workers.iter().filter_map(|worker| worker.role.best).max();
        for (index, worker) in self.workers.iter_mut().enumerate() {
            worker.context.meter.switch_to(&outer);
            (worker.window, worker.role) = roles.get(index).unwrap_or(&roles[0]).clone();
            worker.reset_floor();
        }
        while self.leader().look() && is_disposing() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Report { nodes: budget.nodes(), best, end: Some(budget.stop().unwrap_or(Stop::Finished)) }
    }

    /// Whether it may go [backward](Team::backward) from here.
    pub fn has_backward(&self) -> bool {
        self.model().backward().is_some() && !self.run.is_forward_only
    }

    /// Runs `search` on the backward problem, if there is one. Its answers are turned into forward
    /// ones, and its bounds and proofs hold for both.
    pub fn backward(&mut self, search: &mut dyn FnMut(&mut Self)) {
        if !self.has_backward() {
            return;
        }
        self.face(true);
        let worker = self.leader();
        let root = worker.root();
        let finding = worker.assess(&root, None);
        finding.answer.inspect(|&score| worker.offer(score, Line::new));
        if finding.open {
            worker.rule_out_above(finding.bound);
            search(self);
        } else {
            self.exhausted();
        }
        self.face(false);
    }

    pub(super) fn face(&mut self, is_backward: bool) {
        let backward = self.run.model.backward().filter(|_| is_backward);
        for worker in &mut self.workers {
            worker.model = backward.map_or(self.run.model, |(model, _)| model);
            worker.role.is_backward = is_backward;
        }
    }

    /// Has `helper` run at the checkpoints of the engine that searches next, from `due` nodes on.
    ///
    /// It is told that engine's nodes so far and its most promising line, and returns the count at
    /// which it is next due.
    pub fn at_checkpoints(
        &mut self,
        due: u64,
        helper: impl FnMut(&mut Self, u64, &Line<MoveOf<M>>) -> u64 + 'a,
    ) {
        self.helper = Some((due, Box::new(helper)));
    }

    /// The nodes until a [`checkpoint`](Team::checkpoint) would have work to do.
    pub fn until_checkpoint(&mut self) -> u64 {
        let Some((due, _)) = self.helper else { return u64::MAX };
        self.workers.iter_mut().for_each(|worker| worker.context.meter.report());
        due.saturating_sub(self.budget().nodes())
    }

    /// Marks a moment at which a portfolio may give other engines a turn. `line` makes the engine's
    /// most promising line, or an empty one. Returns whether the search goes on.
    pub fn checkpoint(&mut self, line: impl FnOnce() -> Line<MoveOf<M>>) -> bool {
        self.take_allowance();
        if self.until_checkpoint() == 0
            && self.leader().look()
            && let Some((_, mut helper)) = self.helper.take()
        {
            let nodes = self.budget().nodes();
            let is_in_turn = !Arc::ptr_eq(self.budget(), &self.run.account.budget);
            self.host = self.budget().outer().filter(|_| is_in_turn).cloned();
            self.helper = Some((helper(self, nodes, &line()).max(nodes + 1), helper));
            self.host = None;
        }
        self.leader().running()
    }
}

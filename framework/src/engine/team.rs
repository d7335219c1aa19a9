//! The threads of one search, and the turns that engines take on them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::order::Stamps;
use super::threads::{Helpers, Job};
use super::window::Window;
use super::worker::Role;
use super::{Account, Line, Recorder, Threshold, Worker};
use crate::hash;
use crate::model::{Budget, Cancel, Limits, Meter, Model, MoveOf, Pruners, Stop, is_disposing};
use crate::sync::lock;

/// What the threads of one search share.
pub(crate) struct Run<'a, M: Model> {
    pub model: &'a M,
    pub account: &'a Account<'a, MoveOf<M>>,
    /// The pruners that are switched on, a bit each.
    pub enabled: u8,
    pub recorder: Option<&'a dyn Recorder<M::State>>,
    /// Whether to share out even the least work, so that tests on small problems meet races.
    pub is_eager: bool,
    pub(super) stamps: Mutex<Stamps>,
}

impl<'a, M: Model> Run<'a, M> {
    pub fn new(model: &'a M, account: &'a Account<'a, MoveOf<M>>, enabled: u8) -> Self {
        Run { model, account, enabled, recorder: None, is_eager: false, stamps: Mutex::default() }
    }
}

/// Work that runs at another engine's checkpoints. It is told that engine's nodes and its most
/// promising line, and returns the count of those nodes at which it wants to be called again.
type Interlude<'a, M> = Box<dyn FnMut(&mut Team<'a, M>, u64, &Line<MoveOf<M>>) -> u64 + 'a>;

/// The threads of one search. All but the first start only once it has run for a while.
pub struct Team<'a, M: Model> {
    run: &'a Run<'a, M>,
    /// The first works on the caller's thread.
    workers: Vec<Worker<'a, M>>,
    helpers: Option<Helpers>,
    threads: usize,
    seed: u64,
    /// With the node count at which it is due.
    interlude: Option<(u64, Interlude<'a, M>)>,
    /// During an interlude, the budget that its turns draw on: they are no part of the turn that waits.
    host: Option<Arc<Budget>>,
}

impl<'a, M: Model> Team<'a, M> {
    /// A search shorter than this starts no thread.
    const WARM_UP: Duration = Duration::from_millis(2);

    pub(crate) fn new(
        run: &'a Run<'a, M>,
        engine: &'static str,
        threads: usize,
        seed: u64,
    ) -> Self {
        let mut leader = Worker::new(run, Meter::new(run.account.budget.clone()), seed);
        leader.role.engine = engine;
        Team {
            run,
            workers: vec![leader],
            helpers: None,
            threads,
            seed,
            interlude: None,
            host: None,
        }
    }

    /// The problem.
    pub fn model(&self) -> &'a M {
        self.run.model
    }

    /// The worker on the caller's thread. An engine for one thread needs no other.
    pub fn leader(&mut self) -> &mut Worker<'a, M> {
        &mut self.workers[0]
    }

    /// The threads that the search may use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The nodes of work below which waking the other threads costs more than it gains.
    pub fn grain(&self) -> u64 {
        if self.run.is_eager { 2 } else { 2000 }
    }

    /// Starts the other threads if their time has come, and returns how many are at work.
    pub fn muster(&mut self) -> usize {
        if self.workers.len() < self.threads
            && (self.run.is_eager || self.run.account.budget.elapsed() >= Self::WARM_UP)
        {
            // A system that refuses threads still gets its answer.
            self.helpers = Helpers::start(self.threads);
            self.threads = 1 + self.helpers.as_ref().map_or(0, Helpers::count);
            for index in 1..self.threads {
                let seed = hash::mix(self.seed, (index as u64) << 32);
                let mut worker = Worker::new(self.run, Meter::new(self.budget().clone()), seed);
                (worker.window, worker.role) =
                    (self.workers[0].window, self.workers[0].role.clone());
                worker.refloor();
                self.workers.push(worker);
            }
        }
        self.workers.len()
    }

    /// Runs `job` side by side, once for each of `tools`, as far as there are threads at work.
    pub fn share<T: Send>(
        &mut self,
        tools: impl IntoIterator<Item = T>,
        job: impl Fn(&mut Worker<'a, M>, T) + Sync,
    ) {
        let job = &job;
        let hands = self.workers.iter_mut().zip(tools);
        let jobs = hands.map(|(worker, tool)| Box::new(move || job(worker, tool)) as Job).collect();
        match &self.helpers {
            Some(helpers) => helpers.run(&self.run.account.budget, jobs),
            None => Vec::into_iter(jobs).for_each(|job| job()),
        }
    }

    /// Calls `attempt` again and again on every thread, until the search stops.
    pub fn repeat(&mut self, attempt: &(dyn Fn(&mut Worker<'a, M>) + Sync)) {
        while self.muster() == 1 {
            if !self.leader().begin_attempt() {
                return;
            }
            attempt(self.leader());
        }
        self.share(std::iter::repeat(()), |worker, ()| {
            while worker.begin_attempt() {
                attempt(worker);
            }
        });
    }

    /// Begins a pass that looks no further than `threshold`, or with `None` at everything.
    pub fn begin_pass(&mut self, threshold: Option<Threshold>) {
        let standing = lock(&self.run.stamps).begin_pass();
        for worker in &mut self.workers {
            worker.window = Window::new(worker.window.horizon, threshold);
            (worker.role.standing, worker.role.place) = (standing.clone(), None);
            worker.refloor();
        }
    }

    /// Declares that every line was followed that the workers and the table did not cut.
    ///
    /// If the threshold cut off lines that matter, this returns the next one. Otherwise the result
    /// is proved, unless a limit or a partial move list has come between.
    pub fn exhausted(&mut self) -> Option<Threshold> {
        let window = self.workers.iter().map(|worker| worker.window).reduce(Window::merged)?;
        self.leader().settle(window)
    }

    /// Stops cutting lines that cannot beat the incumbent, for an engine that learns from them.
    pub fn keep_worse_lines(&mut self) {
        for worker in &mut self.workers {
            worker.role.ignores_incumbent = true;
            worker.refloor();
        }
    }

    /// Declares that the engine merges states, so that pruners are not shown the previous move.
    /// Making a [`Table`](super::Table) does this.
    pub fn merge_states(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.role.is_merging = true);
    }

    /// Gives `search` a turn of at most `nodes` nodes under the name `engine`. Returns why it ended,
    /// and the nodes that it took.
    ///
    /// Answers, bounds and proofs go to the same account. Running out of memory ends only the turn.
    pub fn turn(
        &mut self,
        engine: &'static str,
        nodes: u64,
        search: &mut dyn FnMut(&mut Self),
    ) -> (Stop, u64) {
        let outer = self.budget().clone();
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let host = self.host.take();
        let budget = host.as_ref().unwrap_or(&outer).within(limits, Cancel::new());
        let roles: Vec<_> = self.workers.iter().map(|at| (at.window, at.role.clone())).collect();
        for worker in &mut self.workers {
            worker.context.meter.switch_to(&budget);
            worker.role = Role { engine, ..Role::default() };
        }
        self.begin_pass(None);
        search(self);

        self.host = host;
        for (index, worker) in self.workers.iter_mut().enumerate() {
            worker.context.meter.switch_to(&outer);
            (worker.window, worker.role) = roles.get(index).unwrap_or(&roles[0]).clone();
            worker.refloor();
        }
        while self.leader().look() && is_disposing() {
            std::thread::sleep(Duration::from_millis(1));
        }
        (budget.stop().unwrap_or(Stop::Finished), budget.nodes())
    }

    /// Has `interlude` run at the checkpoints of the engine that searches next, from `due` nodes on.
    ///
    /// It is told that engine's nodes so far and its most promising line, and returns the count at
    /// which it is next due.
    pub fn at_checkpoints(
        &mut self,
        due: u64,
        interlude: impl FnMut(&mut Self, u64, &Line<MoveOf<M>>) -> u64 + 'a,
    ) {
        self.interlude = Some((due, Box::new(interlude)));
    }

    /// The nodes until a [`checkpoint`](Team::checkpoint) would have work to do.
    pub fn until_checkpoint(&mut self) -> u64 {
        let Some((due, _)) = self.interlude else { return u64::MAX };
        self.workers.iter_mut().for_each(|worker| worker.context.meter.report());
        due.saturating_sub(self.budget().nodes())
    }

    /// Marks a moment at which a portfolio may give other engines a turn. `line` makes the engine's
    /// most promising line, or an empty one. Returns whether the search goes on.
    pub fn checkpoint(&mut self, line: impl FnOnce() -> Line<MoveOf<M>>) -> bool {
        if self.until_checkpoint() == 0
            && self.leader().look()
            && let Some((_, mut interlude)) = self.interlude.take()
        {
            let nodes = self.budget().nodes();
            let is_in_turn = !Arc::ptr_eq(self.budget(), &self.run.account.budget);
            self.host = self.budget().outer().filter(|_| is_in_turn).cloned();
            self.interlude = Some((interlude(self, nodes, &line()).max(nodes + 1), interlude));
            self.host = None;
        }
        self.leader().running()
    }

    fn budget(&self) -> &Arc<Budget> {
        &self.workers[0].context.meter.budget
    }

    /// Ends the search. Returns the cuts by each pruner that was on, and the helpers' processor time.
    pub(crate) fn disband(mut self) -> (Vec<(&'static str, u64)>, Duration) {
        self.workers.iter_mut().for_each(|worker| worker.context.meter.report());
        let cuts = |index: usize| self.workers.iter().map(|worker| worker.cuts[index]).sum();
        let names = M::Pruners::NAMES.iter().enumerate();
        let enabled = names.filter(|(index, _)| self.run.enabled >> index & 1 == 1);
        let pruned = enabled.map(|(index, &name)| (name, cuts(index))).collect();
        (pruned, self.helpers.as_ref().map_or(Duration::ZERO, Helpers::processor_time))
    }
}

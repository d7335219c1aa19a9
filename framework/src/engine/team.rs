//! The threads of one search.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::precedence::Stamps;
use super::threads::{Job, Threads};
use super::turns::Helper;
use super::window::Window;
use super::{Account, Recorder, Split, Threshold, Worker};
use crate::hash;
use crate::model::{Budget, MAX_PRUNERS, Meter, Model, MoveOf};
use crate::sync::lock;

/// A search shorter than this starts no thread.
const WARM_UP: Duration = Duration::from_millis(2);
/// Below so many nodes of work, waking the other threads costs more than it gains.
const WORTH_SHARING: u64 = 2000;

/// What the threads of one search share.
pub(crate) struct Run<'a, M: Model> {
    pub model: &'a M,
    pub account: &'a Account<'a, MoveOf<M>>,
    /// The pruners that are switched on, a bit each.
    pub pruners: u8,
    /// Whether a line that goes straight back may be the first answer, or one to count.
    pub keeps_returns: bool,
    pub recorder: Option<&'a dyn Recorder<M::State>>,
    /// Whether the conformance kit runs it. Threads then start at once, and schedules are short.
    pub is_test: bool,
    pub split: Option<Split>,
    /// Whether the user has ruled out going backward.
    pub is_forward_only: bool,
    pub stamps: Mutex<Stamps>,
}

/// The cuts by each pruner, and the processor time of threads other than the caller's.
#[derive(Default)]
pub(crate) struct Costs {
    pub cuts: [u64; MAX_PRUNERS],
    pub time: Duration,
}

impl Costs {
    pub fn add(&mut self, more: &Costs) {
        self.cuts.iter_mut().zip(more.cuts).for_each(|(cuts, more)| *cuts += more);
        self.time += more.time;
    }
}

/// The threads of one search. All but the first start only once it has run for a while.
pub struct Team<'a, M: Model> {
    pub(super) run: &'a Run<'a, M>,
    /// The first works on the caller's thread.
    pub(super) workers: Vec<Worker<'a, M>>,
    others: Option<Threads>,
    threads: usize,
    /// The threads that it may have, if that can rise during the search.
    pub(crate) allowance: Option<&'a AtomicUsize>,
    pub(super) seed: u64,
    /// Those of the teams that it has started.
    pub(super) costs: Costs,
    /// With the node count at which it is due.
    pub(super) helper: Option<(u64, Helper<'a, M>)>,
    /// While the helper runs, the budget of its turns: they are no part of the turn that waits.
    pub(super) host: Option<Arc<Budget>>,
}

impl<'a, M: Model> Team<'a, M> {
    pub(crate) fn new(run: &'a Run<'a, M>, name: &'static str, threads: usize, seed: u64) -> Self {
        Team::within(run, run.account.budget.clone(), name, (threads, seed))
    }

    pub(super) fn within(
        run: &'a Run<'a, M>,
        budget: Arc<Budget>,
        name: &'static str,
        (threads, seed): (usize, u64),
    ) -> Self {
        let mut leader = Worker::new(run, Meter::new(budget), seed);
        leader.role.engine = name;
        leader.catch_up();
        let (workers, costs) = (vec![leader], Costs::default());
        Team {
            run,
            workers,
            others: None,
            threads,
            allowance: None,
            seed,
            costs,
            helper: None,
            host: None,
        }
    }

    /// The problem.
    pub fn model(&self) -> &'a M {
        self.workers[0].model
    }

    /// Whether the search ends at its first answer, so that a proof is of little use.
    pub fn is_content_with_any(&self) -> bool {
        self.run.account.is_content_with_any
    }

    /// The worker on the caller's thread. An engine for one thread needs no other.
    pub fn leader(&mut self) -> &mut Worker<'a, M> {
        &mut self.workers[0]
    }

    /// The threads that the search may use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Whether it has more than one thread, or may yet get more.
    pub fn may_share(&self) -> bool {
        self.threads > 1 || self.allowance.is_some()
    }

    pub(super) fn take_allowance(&mut self) {
        self.threads = self.threads.max(self.allowance.map_or(0, |it| it.load(Relaxed)));
    }

    /// Whether a job of so many `nodes` is large enough to [`share`](Team::share).
    pub fn is_worth_sharing(&self, nodes: u64) -> bool {
        self.threads > 1 && (self.run.is_test || nodes >= WORTH_SHARING)
    }

    /// Starts the other threads if their time has come, and returns how many are at work.
    pub fn muster(&mut self) -> usize {
        self.take_allowance();
        if self.workers.len() < self.threads
            && (self.run.is_test || self.run.account.budget.elapsed() >= WARM_UP)
        {
            // A system that refuses threads still gets its answer.
            let Some(others) = Threads::start(self.threads) else {
                (self.threads, self.allowance) = (self.workers.len(), None);
                return self.threads;
            };
            let earlier = self.others.replace(others);
            self.costs.time += earlier.as_ref().map_or(Duration::ZERO, Threads::processor_time);
            for index in self.workers.len()..self.threads {
                let seed = hash::mix(self.seed, (index as u64) << 32);
                let mut worker = Worker::new(self.run, Meter::new(self.budget().clone()), seed);
                (worker.window, worker.role) =
                    (self.workers[0].window, self.workers[0].role.clone());
                worker.model = self.model();
                worker.reset_floor();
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
        match &self.others {
            Some(others) => others.run(&self.run.account.budget, jobs),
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
        let precedence = lock(&self.run.stamps).begin_pass();
        for worker in &mut self.workers {
            worker.window = Window::new(worker.window.horizon, threshold);
            (worker.role.precedence, worker.role.place) = (precedence.clone(), None);
            worker.reset_floor();
        }
    }

    /// Stops cutting lines that cannot beat the best answer, for an engine that learns from them.
    pub fn keep_worse_lines(&mut self) {
        for worker in &mut self.workers {
            worker.role.keeps_worse_lines = true;
            worker.reset_floor();
        }
    }

    /// Declares that the engine merges states, so that pruners are not shown the previous move.
    /// Making a [`Table`](super::Table) does this.
    pub fn merge_states(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.role.is_merging = true);
    }

    pub(super) fn budget(&self) -> &Arc<Budget> {
        &self.workers[0].context.meter.budget
    }

    /// Ends the search.
    pub(crate) fn finish(mut self) -> Costs {
        for worker in &mut self.workers {
            worker.context.meter.report();
            self.costs.add(&Costs { cuts: worker.cuts, time: Duration::ZERO });
        }
        self.costs.time += self.others.as_ref().map_or(Duration::ZERO, Threads::processor_time);
        self.costs
    }
}

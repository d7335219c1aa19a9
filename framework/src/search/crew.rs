//! The threads of one search. They start only once it has run for a while.

use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::run::Run;
use super::worker::{Window, Worker};
use super::{Stats, lock};
use crate::model::Model;
use crate::{Pruners, hash};

pub(crate) struct Crew<'a, M: Model> {
    pub run: &'a Run<'a, M>,
    /// The first works on the caller's thread, the others in the pool.
    workers: Vec<Worker<'a, M>>,
    pool: Option<ThreadPool>,
    threads: usize,
    seed: u64,
}

impl<'a, M: Model> Crew<'a, M> {
    /// A search shorter than this starts no thread.
    const WARM_UP: Duration = Duration::from_millis(2);
    /// With more, the threads would wait too long for a core to notice a limit.
    const THREADS_A_CORE: usize = 16;

    pub fn new(run: &'a Run<'a, M>, threads: usize, seed: u64) -> Self {
        Crew { run, workers: vec![Worker::new(run, seed)], pool: None, threads, seed }
    }

    pub fn leader(&mut self) -> &mut Worker<'a, M> {
        &mut self.workers[0]
    }

    /// The threads that the search may use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Keeps the search on the caller's thread.
    pub fn work_alone(&mut self) {
        self.threads = 1;
    }

    /// The workers that exist so far.
    pub fn workers(&mut self) -> &mut [Worker<'a, M>] {
        &mut self.workers
    }

    /// What each of them has looked at and cut off.
    pub fn windows(&self) -> impl Iterator<Item = Window> {
        self.workers.iter().map(|worker| worker.window)
    }

    /// Starts the other threads if their time has come, and returns how many are at work.
    pub fn muster(&mut self) -> usize {
        if self.workers.len() < self.threads && self.run.budget.elapsed() >= Self::WARM_UP {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            self.threads = self.threads.min(Self::THREADS_A_CORE * cores);
            self.pool = ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
            // A system that refuses threads still gets its answer.
            if self.pool.is_none() {
                self.work_alone();
            }
            let (window, merging) = (self.workers[0].window, self.workers[0].merging);
            for index in 1..self.threads {
                let mut worker = Worker::new(self.run, hash::mix(self.seed, (index as u64) << 32));
                (worker.window, worker.merging) = (window, merging);
                self.workers.push(worker);
            }
        }
        self.workers.len()
    }

    /// Runs `job` side by side, once for each of `tools`, as far as there are workers.
    pub fn share<T: Send>(
        &mut self,
        tools: impl IntoIterator<Item = T>,
        job: impl Fn(&mut Worker<'a, M>, T) + Sync,
    ) {
        let mut hands = self.workers.iter_mut().zip(tools);
        let Some((leader, tool)) = hands.next() else { return };
        let Some(pool) = &self.pool else { return job(leader, tool) };
        let job = &job;
        pool.in_place_scope(|scope| {
            for (worker, tool) in hands {
                scope.spawn(move |_| {
                    let _guard = HaltOnPanic(worker.run);
                    job(worker, tool);
                });
            }
            let _guard = HaltOnPanic(leader.run);
            job(leader, tool);
        });
    }

    /// Runs `job` on every worker at once.
    pub fn all(&mut self, job: impl Fn(&mut Worker<'a, M>) + Sync) {
        self.share(std::iter::repeat(()), |worker, ()| job(worker));
    }

    /// Calls `attempt` again and again on every thread, until the search stops.
    pub fn repeat(&mut self, attempt: impl Fn(&mut Worker<'a, M>) + Sync) {
        while self.muster() == 1 {
            if !self.leader().begin_attempt() {
                return;
            }
            attempt(self.leader());
        }
        self.all(|worker| {
            while worker.begin_attempt() {
                attempt(worker);
            }
        });
    }

    /// What the search has cost.
    pub fn stats(&mut self) -> Stats {
        self.workers.iter_mut().for_each(|worker| worker.context.meter.report());
        let names = <M::Pruners as Pruners<M::State>>::NAMES.iter().enumerate();
        let cuts = |index: usize| self.workers.iter().map(|worker| worker.cuts[index]).sum();
        Stats {
            nodes: self.run.budget.nodes(),
            elapsed: self.run.budget.elapsed(),
            peak_memory: self.run.budget.memory.peak(),
            pruned: names
                .filter(|(index, _)| self.run.enabled >> index & 1 == 1)
                .map(|(index, &name)| (name, cuts(index)))
                .collect(),
            improvements: std::mem::take(&mut lock(&self.run.improvements)),
        }
    }
}

/// Stops the other threads when a plugin panics, so that the panic reaches the caller.
struct HaltOnPanic<'a, M: Model>(&'a Run<'a, M>);

impl<M: Model> Drop for HaltOnPanic<'_, M> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.budget.halt(super::Stop::Interrupt);
        }
    }
}

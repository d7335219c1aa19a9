//! Sharing one search among threads.

use std::sync::{Arc, Mutex};

use rayon_core::ThreadPoolBuilder;

use super::Worker;
use crate::model::{Budget, Model, Stop};
use crate::sync::{STACK_BYTES, lock};

/// With more, the threads would wait too long for a core to notice a limit.
const THREADS_A_CORE: usize = 16;

/// What an engine does with more threads than one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// Nothing.
    One,
    /// It is random, so a search with other random numbers is started on each.
    Copies,
    /// Its one search [shares](Worker::share) its work among them.
    Shared,
}

/// `threads`, or as many as this machine can take.
pub fn most_threads(threads: usize) -> usize {
    if threads <= THREADS_A_CORE {
        return threads.max(1);
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    threads.min(THREADS_A_CORE * cores)
}

impl<'a, M: Model> Worker<'a, M> {
    /// The threads that this search has for this turn. Within a shared job it is 1.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `job` on each of the [threads](Worker::threads), and tells it their number, from 0.
    pub fn share(&mut self, job: &(dyn Fn(&mut Worker<'a, M>, usize) + Sync)) {
        let threads = self.threads;
        if threads == 1 {
            return job(self, 0);
        }
        let mut helpers = std::mem::take(&mut self.helpers);
        while helpers.len() < threads - 1 {
            helpers.push(self.new_helper(helpers.len()));
        }
        let at_work = &mut helpers[..threads - 1];
        for helper in &mut *at_work {
            helper.follow(self);
        }

        self.threads = 1;
        let common = self.run.common;
        let mut workers = vec![Mutex::new(&mut *self)];
        for helper in &mut *at_work {
            workers.push(Mutex::new(helper));
        }
        let run = |number: usize| job(&mut lock(&workers[number]), number);
        common.threads.run(&common.account.budget, threads, &run);
        self.threads = threads;

        for helper in at_work {
            self.window = self.window.merged(helper.window);
            self.results.add(&helper.take_results());
        }
        self.helpers = helpers;
        self.look();
    }
}

/// The threads besides the caller's. They start when they are first needed.
#[derive(Default)]
pub(crate) struct ThreadPool(Mutex<Option<Arc<rayon_core::ThreadPool>>>);

impl ThreadPool {
    /// Makes ready for so many `threads`, the caller's included. Returns how many there are: a system
    /// that refuses threads still gets its answer.
    pub fn provide(&self, threads: usize) -> usize {
        let mut pool = lock(&self.0);
        let present = 1 + pool.as_ref().map_or(0, |pool| pool.current_num_threads());
        if threads <= present {
            return threads;
        }
        match ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(STACK_BYTES).build() {
            Ok(larger) => *pool = Some(Arc::new(larger)),
            Err(_) => return present,
        }
        threads
    }

    /// Runs `job` for each number below `count`: 0 on this thread, and the others beside it.
    pub fn run(&self, budget: &Budget, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let pool = lock(&self.0).clone().expect("the driver has provided the threads");
        let guarded = |number| {
            let _guard = HaltOnPanic(budget);
            job(number);
        };
        pool.in_place_scope(|scope| {
            for number in 1..count {
                scope.spawn(move |_| budget.on_another_thread(&|| guarded(number)));
            }
            guarded(0);
        });
    }
}

/// Stops the other threads when a plugin panics, so that the panic reaches the caller.
struct HaltOnPanic<'a>(&'a Budget);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.halt(Stop::Interrupt);
        }
    }
}

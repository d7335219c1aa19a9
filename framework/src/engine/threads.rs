//! The threads behind a team. Nothing here depends on the puzzle, so it is compiled once.

use std::sync::Mutex;
use std::time::Duration;

use cpu_time::ThreadTime;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::model::{Budget, Stop};
use crate::sync::{STACK_BYTES, lock};

/// With more, the threads would wait too long for a core to notice a limit.
const THREADS_A_CORE: usize = 16;

/// `threads`, or as many as this machine can take.
pub fn most_threads(threads: usize) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    if threads <= THREADS_A_CORE { threads.max(1) } else { threads.min(THREADS_A_CORE * cores()) }
}

pub(super) type Job<'j> = Box<dyn FnOnce() + Send + 'j>;

/// The threads besides the caller's.
pub(super) struct Threads {
    pool: ThreadPool,
    processor_time: Mutex<Duration>,
}

impl Threads {
    /// Starts them for a team of `threads`, unless the system refuses.
    pub fn start(threads: usize) -> Option<Self> {
        let pool =
            ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(STACK_BYTES).build();
        Some(Threads { pool: pool.ok()?, processor_time: Mutex::default() })
    }

    pub fn processor_time(&self) -> Duration {
        *lock(&self.processor_time)
    }

    /// Runs the first job on this thread and the others beside it.
    pub fn run(&self, budget: &Budget, jobs: Vec<Job>) {
        let mut jobs = jobs.into_iter();
        let Some(own) = jobs.next() else { return };
        self.pool.in_place_scope(|scope| {
            for job in jobs {
                scope.spawn(move |_| {
                    let (_guard, start) = (HaltOnPanic(budget), ThreadTime::now());
                    job();
                    *lock(&self.processor_time) += start.elapsed();
                });
            }
            let _guard = HaltOnPanic(budget);
            own();
        });
    }
}

/// Stops the other threads when a plugin panics, so that the panic reaches the caller.
pub(super) struct HaltOnPanic<'a>(pub &'a Budget);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.halt(Stop::Interrupt);
        }
    }
}

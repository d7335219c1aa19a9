//! The progress bar. It exists only on a terminal, and shows only once the work proves long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gridseek::tables::Tables;
use gridseek::{Error, Improvement, Score};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::exit::printable;
use crate::instance::Instance;
use crate::job::Job;
use crate::solution::{LazyAnswer, Solution};
use crate::units;

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
/// The bar's steps for one run.
const STEPS: f64 = 1000.0;

pub struct Progress {
    current: Arc<Mutex<Current>>,
    painter: Option<Painter>,
}

/// The bar, and the thread that redraws it until the sender is dropped.
struct Painter {
    bar: ProgressBar,
    sender: Sender<()>,
    thread: JoinHandle<()>,
}

/// The run in progress.
#[derive(Default)]
struct Current {
    number: usize,
    /// How many runs there are in all, once that is known.
    runs: Option<usize>,
    tables: Tables,
    name: String,
    start: Option<Instant>,
    time: Option<Duration>,
    best: Option<Score>,
}

impl Progress {
    pub fn new(runs: Option<usize>, tables: &Tables, quiet: bool) -> Self {
        let current = Current { runs, tables: tables.clone(), ..Current::default() };
        let current = Arc::new(Mutex::new(current));
        let is_shown = !quiet && io::stderr().is_terminal();
        let painter = is_shown.then(|| Painter::start(current.clone())).flatten();
        Progress { current, painter }
    }

    fn change(&self, change: impl FnOnce(&mut Current)) {
        if self.painter.is_some() {
            change(&mut self.current.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    pub fn set_runs(&self, runs: usize) {
        self.change(|current| current.runs = Some(runs));
    }

    /// Announces the next run, and its time limit.
    pub fn begin(&self, name: impl FnOnce() -> String, time: Option<Duration>) {
        self.change(|current| {
            current.number += 1;
            current.name = name();
            current.start = Some(Instant::now());
            current.time = time;
            current.best = None;
        });
    }

    pub fn improve(&self, score: Score) {
        self.change(|current| current.best = Some(score));
    }

    /// Solves an instance, and shows its best score.
    pub fn solve(&self, job: &Job, instance: &dyn Instance) -> Result<Solution, Error> {
        let watch = |found: &Improvement, _: LazyAnswer| self.improve(found.score);
        instance.solve(job, None, self.painter.as_ref().map(|_| &watch as _))
    }

    pub fn is_shown(&self) -> bool {
        self.painter.is_some()
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.painter {
            Some(painter) => painter.bar.suspend(print),
            None => print(),
        }
    }
}

impl Painter {
    fn start(current: Arc<Mutex<Current>>) -> Option<Self> {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden());
        let (sender, ended) = mpsc::channel();
        let paint = {
            let bar = bar.clone();
            move || {
                let mut wait = DELAY;
                while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    if std::mem::replace(&mut wait, TICK) == DELAY {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    current.lock().unwrap_or_else(PoisonError::into_inner).paint(&bar);
                }
                bar.finish_and_clear();
            }
        };
        Some(Painter { bar, sender, thread: thread::Builder::new().spawn(paint).ok()? })
    }
}

impl Current {
    fn paint(&self, bar: &ProgressBar) {
        let has_an_end = self.runs.is_some_and(|runs| runs > 1 || self.time.is_some());
        let template = if has_an_end {
            "{elapsed:>3} [{bar:24}] {wide_msg}"
        } else {
            "{elapsed:>3} {spinner} {wide_msg}"
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        let share = self
            .start
            .zip(self.time)
            .map_or(0.0, |(start, time)| start.elapsed().div_duration_f64(time));
        let run = match self.runs {
            Some(1) => String::new(),
            Some(runs) => format!("run {} of {runs}: ", self.number),
            None => format!("run {}: ", self.number),
        };
        let best = match (self.tables.progress(), self.best) {
            (Some(states), _) => {
                format!(", building tables: {} states", units::count(states as f64))
            }
            (None, Some(score)) => format!(", best {score}"),
            (None, None) => String::new(),
        };
        bar.set_length(self.runs.unwrap_or(1) as u64 * STEPS as u64);
        bar.set_message(format!("{run}{}{best}", printable(&self.name)));
        bar.set_position(((self.number.saturating_sub(1) as f64 + share.min(1.0)) * STEPS) as u64);
        bar.tick();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Painter { sender, thread, .. }) = self.painter.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

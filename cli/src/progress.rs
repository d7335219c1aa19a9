//! The progress bar. It exists only on a terminal, and shows only once the work proves long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gridseek::Score;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::exit::printable;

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
    name: String,
    start: Option<Instant>,
    time: Option<Duration>,
    best: Option<Score>,
}

impl Progress {
    pub fn new(runs: usize, quiet: bool) -> Self {
        let current = Arc::new(Mutex::new(Current::default()));
        let is_shown = !quiet && io::stderr().is_terminal();
        let painter = is_shown.then(|| Painter::start(current.clone(), runs));
        Progress { current, painter }
    }

    /// Announces the next run, and its time limit.
    pub fn begin(&self, name: String, time: Option<Duration>) {
        let current = &mut *self.current.lock().unwrap_or_else(PoisonError::into_inner);
        *current = Current {
            number: current.number + 1,
            name,
            start: Some(Instant::now()),
            time,
            best: None,
        };
    }

    pub fn improve(&self, score: Score) {
        self.current.lock().unwrap_or_else(PoisonError::into_inner).best = Some(score);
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
    fn start(current: Arc<Mutex<Current>>, runs: usize) -> Self {
        let steps = Some(runs as u64 * STEPS as u64);
        let bar = ProgressBar::with_draw_target(steps, ProgressDrawTarget::hidden());
        let (sender, ended) = mpsc::channel();
        let paint = {
            let bar = bar.clone();
            move || {
                let mut wait = DELAY;
                while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    if std::mem::replace(&mut wait, TICK) == DELAY {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    current.lock().unwrap_or_else(PoisonError::into_inner).paint(&bar, runs);
                }
                bar.finish_and_clear();
            }
        };
        Painter { bar, sender, thread: thread::spawn(paint) }
    }
}

impl Current {
    fn paint(&self, bar: &ProgressBar, runs: usize) {
        let has_an_end = runs > 1 || self.time.is_some();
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
        let run = if runs > 1 { format!("run {} of {runs}: ", self.number) } else { String::new() };
        let best = self.best.map_or("no answer yet".into(), |score| format!("best {score}"));
        bar.set_message(format!("{run}{}, {best}", printable(&self.name)));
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

//! `solve -o`: a file that always holds a whole, valid answer, and never a worse one than before.

use std::fs::File;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use gridseek::{Goal, Score, Search, Status};

use crate::exit::{Result, print, say};
use crate::files::Destination;
use crate::instance::{Instance, LazyAnswer, Solution};

/// The least time between two writes during a search.
const PAUSE: Duration = Duration::from_millis(100);

pub struct AnswerFile {
    destination: Destination,
    goal: Goal,
    /// The score of a valid answer that the file held at the start.
    rival: Option<Score>,
}

/// The newest answer that is not yet written, and whether the search is over.
#[derive(Default)]
struct Mailbox<'a> {
    answer: Option<LazyAnswer<'a>>,
    closed: bool,
}

impl AnswerFile {
    pub fn new(destination: Destination, instance: &dyn Instance) -> Self {
        let held =
            || instance.read_answer(&mut File::open(destination.path()).ok()?).ok()??.check().ok();
        AnswerFile {
            rival: destination.is_regular().then(held).flatten(),
            goal: instance.goal(),
            destination,
        }
    }

    /// Searches, and writes each better answer as it comes, on a thread that the search never waits for.
    pub fn solve(
        &self,
        instance: &dyn Instance,
        search: &Search,
        on_score: impl Fn(Score) + Sync,
    ) -> Result<Solution> {
        let (mailbox, changed) = (Mutex::new(Mailbox::default()), Condvar::new());
        let lock = || mailbox.lock().unwrap_or_else(PoisonError::into_inner);
        let write_on = || {
            let mut pause = PAUSE;
            loop {
                let waited = changed.wait_timeout_while(lock(), pause, |mailbox| !mailbox.closed);
                let mut mailbox = waited.unwrap_or_else(PoisonError::into_inner).0;
                let (answer, start) = (mailbox.answer.take(), Instant::now());
                if mailbox.closed {
                    return;
                }
                drop(mailbox);
                // What fails here is tried again at the end, and reported then.
                if let Some(Ok(text)) = answer.map(|answer| answer()) {
                    let _ = self.destination.write(&text);
                }
                pause = PAUSE.max(4 * start.elapsed());
            }
        };
        thread::scope(|scope| {
            scope.spawn(write_on);
            let _close = OnDrop(|| {
                lock().closed = true;
                changed.notify_one();
            });
            Ok(instance.solve(search, &|improvement, answer| {
                on_score(improvement.score);
                if self.destination.is_regular() && self.beats_rival(improvement.score) {
                    lock().answer = Some(answer);
                }
            })?)
        })
    }

    /// Writes the final answer, or says why not. If the write fails and `rescue` is set, the answer
    /// goes to standard output, so that the search is not lost.
    pub fn finish(&self, Solution { outcome, answer }: &Solution, rescue: bool) -> Result<()> {
        let path = self.destination.path().display();
        let Some(answer) = answer else {
            say(format_args!("{path} is left as it was: this run found no answer"));
            return Ok(());
        };
        // Between equal scores only a proof tells which is first in order.
        let is_kept = outcome.status != Status::Optimal
            && !outcome.score.is_some_and(|score| self.beats_rival(score));
        if let Some(rival) = self.rival.filter(|_| is_kept) {
            let found = outcome.score.map_or("none".into(), |score| score.to_string());
            say(format_args!(
                "{path} is left as it was: its answer scores {rival}, and this run's ({found}) is no better"
            ));
            return Ok(());
        }
        self.destination.write(answer).inspect_err(|_| {
            if rescue && print(answer).is_ok() {
                say("the answer is on standard output instead");
            }
        })
    }

    fn beats_rival(&self, score: Score) -> bool {
        self.rival.is_none_or(|rival| self.goal.merit(score) > self.goal.merit(rival))
    }
}

/// Runs its closure even if a plugin panics.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

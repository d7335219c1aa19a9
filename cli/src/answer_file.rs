//! `solve -o`: a file that always holds a whole, valid answer, and never a worse one than before.

use std::fs;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use gridseek::{Goal, Score, Status};

use crate::destination::Destination;
use crate::exit::{Result, print, say};
use crate::instance::Instance;
use crate::options::Job;
use crate::solver::{LazyAnswer, Solution};

/// The least time between two writes during a search.
const PAUSE: Duration = Duration::from_millis(100);

pub struct AnswerFile<'a> {
    pub destination: &'a Destination,
    pub instance: &'a dyn Instance,
}

/// The newest answer that is not yet written, and whether the search is over.
#[derive(Default)]
struct Mailbox<'a> {
    answer: Option<(Score, LazyAnswer<'a>)>,
    closed: bool,
}

/// Whether a result should take the place of a valid answer that scores `held`. Between equal
/// scores, only a proof that it is the first in order counts.
pub fn displaces(goal: Goal, score: Option<Score>, status: Status, held: Score) -> bool {
    score.is_some_and(|score| goal.merit(score) > goal.merit(held))
        || goal.is_ordered() && status == Status::Optimal
}

impl AnswerFile<'_> {
    /// Searches, and writes each better answer as it comes, on a thread that the search never waits for.
    pub fn solve(&self, job: &Job, on_score: impl Fn(Score) + Sync) -> Result<Solution> {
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
                if let Some((score, Ok(text))) = answer.map(|(score, answer)| (score, answer())) {
                    _ = self.offer(&text, Some(score), Status::Feasible);
                }
                pause = PAUSE.max(4 * start.elapsed());
            }
        };
        thread::scope(|scope| {
            // Without that thread, the answer is written at the end.
            if self.destination.is_regular() {
                _ = thread::Builder::new().spawn_scoped(scope, write_on);
            }
            scopeguard::defer! {
                lock().closed = true;
                changed.notify_one();
            }
            Ok(job.solve(
                self.instance,
                Some(&|improvement, answer| {
                    on_score(improvement.score);
                    lock().answer = Some((improvement.score, answer));
                }),
            )?)
        })
    }

    /// Writes the final answer, or says why not. If the write fails and `rescue` is set, the answer
    /// goes to standard output, so that the search is not lost.
    pub fn finish(&self, Solution { outcome, answer, .. }: &Solution, rescue: bool) -> Result<()> {
        let path = self.destination.path().display();
        let Some(answer) = answer else {
            say(format_args!("{path} is left as it was: this run found no answer"));
            return Ok(());
        };
        let kept = self.offer(answer, outcome.score, outcome.status).inspect_err(|_| {
            if rescue && print(answer).is_ok() {
                say("the answer is on standard output instead");
            }
        })?;
        if let Some(held) = kept {
            let found = outcome.score.map_or("none".into(), |score| score.to_string());
            say(format_args!(
                "{path} is left as it was: its answer scores {held}, and this run's ({found}) is no better"
            ));
        }
        Ok(())
    }

    /// Writes `answer`, unless the file now holds another that is as good. Then it returns that score.
    fn offer(&self, answer: &str, score: Option<Score>, status: Status) -> Result<Option<Score>> {
        let mut kept = None;
        self.destination.update(|file| {
            let Some(held) =
                file.and_then(|file| fs::read(file).ok()).filter(|held| !held.is_empty())
            else {
                return Some(answer.into());
            };
            if held == answer.as_bytes() {
                return None;
            }
            let stays = |&held: &Score| !displaces(self.instance.goal(), score, status, held);
            kept = self.instance.score_of(&mut &held[..]).filter(stays);
            kept.is_none().then(|| answer.into())
        })?;
        Ok(kept)
    }
}

//! Searching one instance, and keeping its answers.

use std::io::{self, IsTerminal};
use std::sync::Once;

use gridseek::{Goal, Improvement, Stop};

use super::{Numbered, Report};
use crate::answers::{AnswerFile, Book, Keeper, Offer};
use crate::arguments::Solve;
use crate::batch::Step;
use crate::exit::{Failure, Result, say};
use crate::item::Item;
use crate::job::Job;
use crate::progress::Progress;
use crate::registry::Kind;
use crate::solution::Solution;

/// What the searches of one command share.
pub struct Solving<'a> {
    pub kind: &'a Kind,
    pub options: &'a Solve,
    pub job: Job,
    pub progress: Progress,
    /// With `-o`, the best answers so far.
    pub answers: Option<AnswerFile>,
    /// With `--start`, those to beat.
    pub starts: Option<Book>,
    pub is_single: bool,
}

/// An instance, and the best result of its turns so far.
pub struct Task {
    number: usize,
    item: Item,
    earlier: Option<Box<Solution>>,
}

impl Task {
    pub fn new((number, item): Numbered) -> Self {
        Task { number, item, earlier: None }
    }
}

impl Solving<'_> {
    /// Keeps `-o`'s file up to date until the keeper is finished.
    pub fn keep_answers(&self) -> Keeper<'_> {
        Keeper::new(self.answers.as_ref(), !self.options.json, &self.progress)
    }

    pub(super) fn held(&self, number: usize) -> Option<Offer> {
        self.answers.as_ref().map(|answers| answers.book().held(number).clone())
    }

    /// Searches one instance as `job` says, until it is done or must wait for another turn. It
    /// `is_alone` if no other runs beside it.
    pub fn take_turn(&self, job: &Job, task: Task, is_alone: bool) -> Result<Step<Task, Report>> {
        let Task { number, item, earlier } = task;
        let Ok(instance) = item.instance() else { return Ok(Step::Done(self.unreadable(&item))) };
        let held = self.held(number);
        let mut own = job.clone();
        if let Some(earlier) = &earlier {
            if self.job.cancel.is_cancelled() {
                return Ok(Step::Done(self.report(job, &item, earlier, None)?));
            }
            let spent = earlier.outcome.stats.elapsed;
            own.limits.time = own.limits.time.map(|time| time.saturating_sub(spent));
        } else if self.options.resume && held.as_ref().is_some_and(Offer::is_answer) {
            return Ok(Step::Done(self.skipped()));
        } else {
            let name = || if self.is_single { job.setup.engine.into() } else { item.name() };
            self.progress.begin(name, job.limits.time);
        }

        let start = self.start(number, held.as_ref(), instance.goal());
        let watch = |found: &Improvement, answer| {
            self.progress.improve(found.score);
            if let Some(answers) = &self.answers {
                answers.note(number, found.score, answer);
            }
        };
        let is_watched = self.answers.is_some() || self.progress.is_shown();
        let solution = match instance.solve(&own, start, is_watched.then_some(&watch as _)) {
            Ok(solution) => solution,
            Err(error) if self.is_single => return Err(error.into()),
            Err(error) => return Err(Failure::at(item.name(), error)),
        };
        if let (Some(answers), Some(text)) = (&self.answers, solution.answer.clone()) {
            let Solution { outcome, .. } = &solution;
            answers.offer(number, Offer { text, score: outcome.score, status: outcome.status });
        }

        let stop = solution.outcome.stop;
        let merit = |it: &Solution| it.outcome.score.map(|score| instance.goal().merit(score));
        let best = match earlier {
            Some(earlier) if merit(&earlier) > merit(&solution) => earlier,
            _ => Box::new(solution),
        };
        if stop == Stop::Interrupt && !self.job.cancel.is_cancelled() {
            self.hint_at_limits(&item);
            Ok(Step::SetAside(Task { number, item, earlier: Some(best) }))
        } else if stop == Stop::Memory && job.shared.is_some() && !is_alone {
            Ok(Step::Crowded(Task { number, item, earlier: Some(best) }))
        } else {
            let kept = held.and_then(|before| self.kept_in_place_of(number, &before, &best));
            Ok(Step::Done(self.report(job, &item, &best, kept)?))
        }
    }

    /// The best answer in `--start`'s file or in `-o`'s, which `held` it.
    fn start<'s>(&'s self, number: usize, held: Option<&'s Offer>, goal: Goal) -> Option<&'s str> {
        let mut offers = Vec::new();
        if let Some(starts) = &self.starts {
            offers.push(starts.held(number));
        }
        // The parts of a proof must all have the same start, and the file may change between them.
        if self.job.part.is_none() {
            offers.extend(held);
        }
        let scored = offers.into_iter().filter_map(|it| Some((goal.merit(it.score?), &*it.text)));
        scored.max_by_key(|&(merit, _)| merit).map(|(_, text)| text)
    }

    /// What the file goes on holding, if a single search has added nothing to what it held `before`.
    fn kept_in_place_of(
        &self,
        number: usize,
        before: &Offer,
        solution: &Solution,
    ) -> Option<Offer> {
        let answers = self.answers.as_ref()?;
        if !self.is_single {
            return None;
        }
        answers.refresh();
        let now = self.held(number)?;
        let is_this_runs = Some(&now.text) == solution.answer.as_ref();
        let is_news = now.text != before.text || !before.is_answer();
        if is_this_runs && is_news || !now.is_answer() { None } else { Some(now) }
    }

    fn hint_at_limits(&self, item: &Item) {
        static HINT: Once = Once::new();
        if !io::stderr().is_terminal() && !self.options.quiet {
            let name = item.name();
            HINT.call_once(|| {
                say(format_args!("{name} is set aside for later; --time limits each instance"))
            });
        }
    }
}

//! What `solve` says of each instance, and of them all.

use std::collections::BTreeMap;
use std::time::Duration;

use gridseek::{Findings, Status};

use super::Solving;
use crate::answers::{self, Offer};
use crate::exit::{Exit, Result, printable};
use crate::item::Item;
use crate::job::Job;
use crate::record;
use crate::solution::Solution;
use crate::summary::{NOT_PROVED_FIRST, summary, summary_of_findings};
use crate::units;

/// What became of an instance, as the last line counts it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Proved,
    Answered,
    Unanswered,
    Unique,
    Ambiguous,
    Impossible,
    Undecided,
    Skipped,
    Unreadable,
}

impl Fate {
    fn of(solution: &Solution) -> Self {
        match (solution.findings.as_ref().map(Findings::count), solution.outcome.status) {
            (Some(Some(0)), _) => Fate::Impossible,
            (Some(Some(1)), _) => Fate::Unique,
            (Some(Some(_)), _) => Fate::Ambiguous,
            (Some(None), _) => Fate::Undecided,
            (None, Status::Optimal | Status::Infeasible) => Fate::Proved,
            (None, Status::Feasible) => Fate::Answered,
            (None, Status::Unknown) => Fate::Unanswered,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Fate::Proved => "proved",
            Fate::Answered => "answered without proof",
            Fate::Unanswered => "not answered",
            Fate::Unique => "unique",
            Fate::Ambiguous => "with several answers",
            Fate::Impossible => "with none",
            Fate::Undecided => "undecided",
            Fate::Skipped => "answered before",
            Fate::Unreadable => "unreadable",
        }
    }
}

/// What there is to say of one instance, on standard output and on standard error.
pub struct Report {
    pub out: String,
    pub err: String,
    fate: Fate,
    exit: Exit,
}

impl Solving<'_> {
    /// The report on a search. `kept` is what the file holds in place of its result.
    pub(super) fn report(
        &self,
        job: &Job,
        item: &Item,
        solution: &Solution,
        kept: Option<Offer>,
    ) -> Result<Report> {
        let out = if self.options.json {
            record::finished(record::planned(self.kind, item, job)?, solution).to_line()
        } else {
            self.printed(item, solution.answer.as_deref())
        };
        let mut lines = Vec::new();
        if let Some(kept) = kept {
            let reason = match kept.score {
                Some(score) => format!("its answer scores {score}, and this run found no better"),
                None => "this run found no answer".into(),
            };
            lines.push(format!("{} keeps what it held: {reason}", self.output_name()));
        }
        let Solution { outcome, findings, .. } = solution;
        let goal = item.instance()?.goal();
        if !self.options.quiet {
            lines.push(match findings {
                Some(findings) => summary_of_findings(outcome, findings),
                None => summary(outcome, goal),
            });
        }
        if outcome.status == Status::Feasible && goal.is_ordered() && outcome.part.is_none() {
            lines.push(NOT_PROVED_FIRST.into());
        }
        let mut err = String::new();
        for line in lines {
            let line = if self.is_single { line } else { format!("{}: {line}", item.name()) };
            err += &(printable(&line) + "\n");
        }
        let fate = Fate::of(solution);
        Ok(Report { out, err, fate, exit: self.exit(solution, fate) })
    }

    fn exit(&self, solution: &Solution, fate: Fate) -> Exit {
        let is_finished_part = solution.outcome.part.as_ref().is_some_and(|it| it.is_finished);
        if is_finished_part {
            return Exit::Done;
        }
        if solution.answer.is_none() {
            return Exit::Undecided;
        }
        if self.options.forced {
            return Exit::Done;
        }
        match fate {
            Fate::Ambiguous | Fate::Impossible => Exit::Refuted,
            Fate::Undecided => Exit::Undecided,
            _ => Exit::Done,
        }
    }

    /// What standard output gets for an answer.
    fn printed(&self, item: &Item, answer: Option<&str>) -> String {
        if self.answers.is_some() {
            String::new()
        } else if self.is_single {
            answer.unwrap_or_default().into()
        } else {
            answers::lay_out(self.kind.collection, item, answer)
        }
    }

    fn output_name(&self) -> String {
        self.options.output.clone().unwrap_or_default().display().to_string()
    }

    /// The report on an instance that `--resume` leaves alone.
    pub(super) fn skipped(&self) -> Report {
        let mut err = String::new();
        if self.is_single {
            err = format!("{} has an answer already\n", printable(&self.output_name()));
        }
        Report { out: String::new(), err, fate: Fate::Skipped, exit: Exit::Done }
    }

    pub(super) fn unreadable(&self, item: &Item) -> Report {
        let out = if self.options.json { String::new() } else { self.printed(item, None) };
        let cause = item.instance.as_ref().err().map_or("", String::as_str);
        let err = format!("error: {}\n", printable(cause));
        Report { out, err, fate: Fate::Unreadable, exit: Exit::Flawed }
    }
}

#[derive(Default)]
pub struct Totals {
    counts: BTreeMap<Fate, u64>,
    pub exit: Exit,
}

impl Totals {
    pub fn add(&mut self, report: &Report) {
        *self.counts.entry(report.fate).or_default() += 1;
        self.exit = self.exit.and(report.exit);
    }

    pub fn line(&self, time: Duration, is_inquiry: bool) -> String {
        let mut counts = self.counts.clone();
        if !is_inquiry {
            for fate in [Fate::Proved, Fate::Answered, Fate::Unanswered] {
                counts.entry(fate).or_default();
            }
        }
        let all: u64 = counts.values().sum();
        let shown =
            Vec::from_iter(counts.iter().map(|(fate, count)| format!("{count} {}", fate.words())));
        format!("{all} instances in {}: {}", units::seconds(time.as_secs_f64()), shown.join(", "))
    }
}

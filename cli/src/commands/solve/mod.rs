//! `solve`, for one instance or many: each is read (`reading`), searched and kept (`solving`), and
//! reported (`report`). Many go side by side, and are delivered in order.

mod reading;
mod report;
mod solving;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use gridseek::{Inquiry, Pool};

use reading::{Input, Numbered};
use report::{Report, Totals};
use solving::{Solving, Task};

use crate::answers::{self, AnswerFile, Book};
use crate::arguments::Solve;
use crate::batch::{Batch, Step, Turn};
use crate::destination::Destination;
use crate::exit::{Exit, Result, print, say};
use crate::files;
use crate::job::Job;
use crate::progress::Progress;
use crate::registry::Kind;

/// Without a limit, an instance that holds up others is set aside after this long.
const FIRST_TURN: Duration = Duration::from_secs(3);

pub fn run(kind: &Kind, options: &Solve) -> Result {
    let setup = options.search.setup(kind)?;
    let destination = match &options.output {
        Some(path) if !files::is_stdio(path) => Some(Destination::new(path, &options.files)?),
        _ => None,
    };
    let settings = setup.of_puzzle.clone();
    let Some(input) = Input::open(kind, &settings, options, destination.as_ref())? else {
        return Ok(Exit::Done);
    };
    let mut starts = None;
    if let Some(path) = &options.start {
        starts.insert(Book::of(kind, &input.opening)).start_from(path)?;
    }
    let mut answers = None;
    if let Some(destination) = destination {
        let task = answers::Task { puzzle: kind.name.into(), settings: setup.problem.clone() };
        answers = Some(AnswerFile::open(Book::of(kind, &input.opening), task, destination)?);
    }
    let inquiry = match (options.unique, options.forced) {
        (true, _) if options.json => Some(Inquiry::Review),
        (true, _) => Some(Inquiry::Unique),
        (_, true) => Some(Inquiry::Forced),
        _ => None,
    };
    let job = options.search.job(setup, input.first_readable())?;
    let job = Job { inquiry, any: options.any, part: options.part, ..job };
    let is_single = input.is_single;
    let progress = Progress::new(is_single.then_some(1), &job.tables, options.quiet);
    let solving = Solving { kind, options, job, progress, answers, starts, is_single };

    let start = Instant::now();
    let mut totals = Totals::default();
    let mut items = input.into_selected(solving.answers.as_ref());
    if is_single && let Some(only) = items.next() {
        let task = Task::new(only?);
        let keeper = solving.keep_answers();
        let step = solving.take_turn(&solving.job, task, true);
        let written = keeper.finish();
        if let Step::Done(report) = step? {
            deliver(&solving, vec![Ok(report)], &mut totals)?;
        }
        written?;
    } else {
        let keeper = solving.keep_answers();
        let searched = side_by_side(&solving, items, &mut totals);
        keeper.finish().and(searched)?;
        if !options.quiet {
            let line = totals.line(start.elapsed(), inquiry.is_some());
            solving.progress.suspend(|| say(line));
        }
    }
    Ok(if solving.job.cancel.is_cancelled() { Exit::Interrupted } else { totals.exit })
}

fn side_by_side(
    solving: &Solving,
    mut items: impl Iterator<Item = Result<Numbered>>,
    totals: &mut Totals,
) -> Result<()> {
    let Solving { job, progress, .. } = solving;
    let mut read = 0;
    let tasks = std::iter::from_fn(|| {
        let Some(item) = items.next() else {
            progress.set_runs(read);
            return None;
        };
        read += 1;
        Some(item.map(Task::new))
    });
    let pool = Pool::new(job.limits.memory);
    let tables = job.tables.clone().shared_in(&pool, job.threads);
    let work = |task, turn: &Turn| {
        let mut own = Job { threads: 1, cancel: turn.cancel.clone(), ..job.clone() };
        if job.threads > 1 {
            own.shared = Some((pool.clone(), turn.threads.clone()));
            own.tables = tables.clone();
        }
        match solving.take_turn(&own, task, turn.is_alone) {
            Ok(step) => step.map(Ok),
            Err(failure) => Step::Done(Err(failure)),
        }
    };
    let batch = Batch {
        threads: job.threads,
        first_turn: if job.has_limit() { None } else { Some(FIRST_TURN) },
        is_held_up: &|| tables.progress().is_some(),
        cancel: &job.cancel,
        work: &work,
    };
    batch.run(tasks, &mut |reports| deliver(solving, reports, totals))
}

/// Prints reports, up to the first failure.
fn deliver(solving: &Solving, reports: Vec<Result<Report>>, totals: &mut Totals) -> Result<()> {
    let mut out = String::new();
    let mut err = String::new();
    let taken = reports.into_iter().try_for_each(|report| {
        let report = report?;
        out.push_str(&report.out);
        err.push_str(&report.err);
        totals.add(&report);
        Ok(())
    });
    solving.progress.suspend(|| {
        print(&out)?;
        // If this fails there is nowhere left to say so.
        _ = io::stderr().write_all(err.as_bytes());
        taken
    })
}

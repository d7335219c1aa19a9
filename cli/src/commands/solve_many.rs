//! `solve` on several instances: side by side, with their answers in order.

use std::io::{self, IsTerminal, Write};
use std::sync::Once;
use std::time::{Duration, Instant};

use gridseek::{Findings, Pool, Status, Stop};

use super::solve::{Numbered, Solving};
use crate::batch::{Batch, Step, Turn};
use crate::exit::{Exit, Failure, Result, print, printable, say};
use crate::item::Item;
use crate::job::Job;
use crate::record::Record;
use crate::solver::Solution;
use crate::{answers, units};

/// Without a limit, an instance that holds up others is set aside after this long.
const FIRST_TURN: Duration = Duration::from_secs(3);

/// An instance, and the best result of its turns so far.
struct Task(Numbered, Option<Box<Solution>>);

/// What became of an instance, as the last line counts it.
#[derive(Clone, Copy)]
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

const FATES: [&str; 9] = [
    "proved",
    "answered without proof",
    "not answered",
    "unique",
    "with several answers",
    "with none",
    "undecided",
    "answered before",
    "unreadable",
];

/// What there is to say of one instance.
struct Report {
    out: String,
    err: String,
    fate: Fate,
    exit: Exit,
}

pub fn run(solving: &Solving, mut items: impl Iterator<Item = Result<Numbered>>) -> Result {
    let Solving { job, progress, .. } = solving;
    let (start, pool, mut read) = (Instant::now(), Pool::new(job.limits.memory), 0);
    let tasks = std::iter::from_fn(|| {
        let item = items.next().inspect(|_| read += 1);
        item.is_none().then(|| progress.set_runs(read));
        item.map(|item| Ok(Task(item?, None)))
    });
    let tables = job.tables.clone().shared_in(&pool, job.threads);
    let work = |task, turn: &Turn| {
        let shared = (job.threads > 1).then(|| (pool.clone(), turn.threads.clone()));
        let tables = if shared.is_some() { tables.clone() } else { job.tables.clone() };
        let job = Job { threads: 1, cancel: turn.cancel.clone(), tables, shared, ..job.clone() };
        take_turn(solving, job, task, turn.is_alone)
            .unwrap_or_else(|failure| Step::Done(Err(failure)))
    };

    let (mut counts, mut exit) = ([0_u64; FATES.len()], Exit::Done);
    let mut deliver = |reports: Vec<Result<Report>>| {
        let (mut out, mut err) = (String::new(), String::new());
        let taken = reports.into_iter().try_for_each(|report| {
            let report = report?;
            out.push_str(&report.out);
            err.push_str(&report.err);
            (counts[report.fate as usize], exit) =
                (counts[report.fate as usize] + 1, exit.and(report.exit));
            Ok(())
        });
        progress
            .suspend(|| print(&out).inspect(|()| _ = io::stderr().write_all(err.as_bytes())))?;
        taken
    };
    let (first_turn, is_held_up) =
        ((!job.has_limit()).then_some(FIRST_TURN), &|| tables.progress().is_some());
    let batch =
        Batch { threads: job.threads, first_turn, is_held_up, cancel: &job.cancel, work: &work };
    let (ending, written) = solving.keeping_answers(|| batch.run(tasks, &mut deliver));
    written.and(ending)?;
    if !solving.options.quiet {
        let (all, time) =
            (counts.iter().sum::<u64>(), units::seconds(start.elapsed().as_secs_f64()));
        let shown = counts.iter().zip(FATES).enumerate().filter(|(fate, it)| {
            *fate <= Fate::Unanswered as usize && job.inquiry.is_none() || *it.0 > 0
        });
        let shown = Vec::from_iter(shown.map(|(_, (count, fate))| format!("{count} {fate}")));
        progress.suspend(|| say(format_args!("{all} instances in {time}: {}", shown.join(", "))));
    }
    Ok(if job.cancel.is_cancelled() { Exit::Interrupted } else { exit })
}

fn take_turn(
    solving: &Solving,
    mut job: Job,
    Task(numbered, earlier): Task,
    is_alone: bool,
) -> Result<Step<Task, Result<Report>>> {
    static HINT: Once = Once::new();
    let (number, item) = &numbered;
    let Ok(instance) = item.instance() else {
        return Ok(Step::Done(Ok(unreadable(solving, item))));
    };
    let is_over = || solving.job.cancel.is_cancelled();
    match &earlier {
        Some(earlier) if is_over() => return Ok(Step::Done(report(solving, &job, item, earlier))),
        Some(earlier) => {
            job.limits.time =
                job.limits.time.map(|it| it.saturating_sub(earlier.outcome.stats.elapsed))
        }
        None if solving.is_done(*number) => {
            let (out, err) = Default::default();
            return Ok(Step::Done(Ok(Report { out, err, fate: Fate::Skipped, exit: Exit::Done })));
        }
        None => solving.progress.begin(|| item.name(), job.limits.time),
    }
    let solution =
        solving.search(&job, &numbered).map_err(|failure| Failure::at(item.name(), failure))?;
    let (stop, merit) = (solution.outcome.stop, |it: &Solution| {
        it.outcome.score.map(|score| instance.goal().merit(score))
    });
    let best =
        earlier.filter(|earlier| merit(earlier) > merit(&solution)).unwrap_or(solution.into());
    Ok(match stop {
        Stop::Interrupt if !is_over() => {
            if !io::stderr().is_terminal() && !solving.options.quiet {
                HINT.call_once(|| {
                    say(format_args!(
                        "{} is set aside for later; --time limits each instance",
                        item.name()
                    ))
                });
            }
            Step::SetAside(Task(numbered, Some(best)))
        }
        Stop::Memory if job.shared.is_some() && !is_alone => {
            Step::Crowded(Task(numbered, Some(best)))
        }
        _ => Step::Done(report(solving, &Job { limits: solving.job.limits, ..job }, item, &best)),
    })
}

fn report(solving: &Solving, job: &Job, item: &Item, solution: &Solution) -> Result<Report> {
    let out = match solving.options.json {
        true => Record::planned(solving.kind, item, job)?.with(solution).to_line()?,
        false if solving.answers.is_some() => String::new(),
        false => answers::lay_out(solving.kind, item, solution.answer.as_deref()),
    };
    let (remarks, exit) = solving.remarks(item, solution)?;
    let err =
        remarks.iter().map(|line| printable(&format!("{}: {line}", item.name())) + "\n").collect();
    let fate = match (solution.findings.as_ref().map(Findings::count), solution.outcome.status) {
        (Some(Some(count)), _) => [Fate::Impossible, Fate::Unique, Fate::Ambiguous][count],
        (Some(None), _) => Fate::Undecided,
        (None, Status::Optimal | Status::Infeasible) => Fate::Proved,
        (None, Status::Feasible) => Fate::Answered,
        (None, Status::Unknown) => Fate::Unanswered,
    };
    Ok(Report { out, err, fate, exit })
}

fn unreadable(solving: &Solving, item: &Item) -> Report {
    let has_place = !solving.options.json && solving.answers.is_none();
    let out = if has_place { answers::lay_out(solving.kind, item, None) } else { String::new() };
    let err = item.instance.as_ref().err().map(|cause| format!("error: {}\n", printable(cause)));
    Report { out, err: err.unwrap_or_default(), fate: Fate::Unreadable, exit: Exit::Flawed }
}

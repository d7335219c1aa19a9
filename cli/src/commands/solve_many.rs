//! `solve` on several instances: side by side, with their answers in order.

use std::io::{self, Write};
use std::time::Instant;

use gridseek::Status;

use crate::answer_file::displaces;
use crate::arguments::Solve;
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, print, printable, say};
use crate::item::Item;
use crate::options::Job;
use crate::progress::Progress;
use crate::record::{Record, instance_hash};
use crate::registry::Kind;
use crate::solver::Solution;
use crate::summary::{NOT_PROVED_FIRST, summary};
use crate::{answers, batch, units};

/// What there is to say of one instance.
struct Report {
    out: String,
    err: String,
    status: Status,
    /// Only for `-o`.
    kept: Option<Box<(Item, Solution)>>,
}

pub fn run(
    kind: &Kind,
    solve: &Solve,
    job: Job,
    (first, mut rest): (Item, impl Iterator<Item = Result<Item>>),
    destination: Option<Destination>,
) -> Result {
    let (start, ahead) = (Instant::now(), Vec::from_iter(rest.by_ref().take(job.threads - 1)));
    let runners = 1 + ahead.len();
    let job = job.shared_by(runners, &*first.instance);
    let progress = Progress::new(None, &job.tables, solve.quiet);
    let (mut items, mut read) = ([Ok(first)].into_iter().chain(ahead).chain(rest), 0);
    let items = std::iter::from_fn(|| {
        let item = items.next().inspect(|_| read += 1);
        item.is_none().then(|| progress.set_runs(read));
        item
    });
    let work = |item: Item| {
        progress.begin(|| item.name(), job.limits.time);
        let solution = progress.solve(&job, &*item.instance);
        let solution = solution.map_err(|error| Failure::at(item.name(), error))?;
        report(kind, solve, &job, (item, solution), destination.is_some())
    };

    let (mut counts, mut kept) = ([0_u64; 3], Vec::new());
    let ending = batch::run(items, runners, &job.cancel, &work, &mut |reports| {
        let (mut out, mut err) = (String::new(), String::new());
        let taken = reports.into_iter().try_for_each(|report: Result<Report>| {
            let report = report?;
            out.push_str(&report.out);
            err.push_str(&report.err);
            counts[usize::from(!report.status.is_proved())
                + usize::from(report.status == Status::Unknown)] += 1;
            kept.extend(report.kept.map(|kept| *kept));
            Ok(())
        });
        progress
            .suspend(|| print(&out).inspect(|()| _ = io::stderr().write_all(err.as_bytes())))?;
        taken
    });
    drop(progress);
    if let Some(destination) = destination {
        write(kind, &destination, &kept, ending.is_ok() && !job.cancel.is_cancelled())?;
    }
    ending?;
    let [proved, answered, missing] = counts;
    if !solve.quiet {
        let (all, time) =
            (proved + answered + missing, units::seconds(start.elapsed().as_secs_f64()));
        say(format_args!(
            "{all} instances in {time}: {proved} proved, {answered} answered without proof, {missing} not answered"
        ));
    }
    Ok(match missing {
        _ if job.cancel.is_cancelled() => Exit::Interrupted,
        0 => Exit::Done,
        _ => Exit::Undecided,
    })
}

fn report(
    kind: &Kind,
    solve: &Solve,
    job: &Job,
    (item, solution): (Item, Solution),
    has_file: bool,
) -> Result<Report> {
    let out = match solve.json {
        true => Record::new(kind, (&item, &instance_hash(&item)), job, &solution).to_line()?,
        false if has_file => String::new(),
        false => answers::lay_out(kind, &item, solution.answer.as_deref()),
    };
    let (outcome, status) = (&solution.outcome, solution.outcome.status);
    let is_doubtful = status == Status::Feasible && item.instance.goal().is_ordered();
    let lines = (!solve.quiet).then(|| summary(outcome, item.instance.goal())).into_iter();
    let lines = lines.chain(is_doubtful.then(|| NOT_PROVED_FIRST.into()));
    let err = lines.map(|line| printable(&format!("{}: {line}", item.name())) + "\n").collect();
    Ok(Report { out, err, status, kept: has_file.then(|| Box::new((item, solution))) })
}

/// Writes the answers, but keeps each one in the file that is as good. If they are not the `whole`
/// collection's, the file's further answers stay too.
fn write(kind: &Kind, file: &Destination, results: &[(Item, Solution)], whole: bool) -> Result<()> {
    let mut text = String::new();
    let written = file.update(|path| {
        let old = path.and_then(|path| answers::read(path).ok()).unwrap_or_default();
        let held = answers::split(kind, &old, results.len())
            .or_else(|count| if whole { Err(count) } else { answers::split(kind, &old, count) });
        let mut held = held.unwrap_or_default().into_iter();
        for (item, Solution { outcome, answer, .. }) in results {
            let (instance, held) = (&*item.instance, held.next());
            let stays = |score| !displaces(instance.goal(), outcome.score, outcome.status, score);
            let held =
                held.filter(|held| instance.score_of(&mut held.text.as_bytes()).is_some_and(stays));
            let held = held.as_ref().map(|held| held.body(kind));
            text += &answers::lay_out(kind, item, held.or(answer.as_deref()));
        }
        text.extend(held.next().into_iter().flat_map(|next| next.and_the_rest(&old)));
        Some(text.clone())
    });
    written.inspect_err(|_| {
        if print(&text).is_ok() {
            say("the answers are on standard output instead");
        }
    })
}

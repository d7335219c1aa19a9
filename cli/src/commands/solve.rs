use gridseek::{Outcome, Stats, Status, Stop};

use crate::answer_file::AnswerFile;
use crate::arguments::Solve;
use crate::exit::{Exit, Result, print, say};
use crate::files::{self, Destination};
use crate::options::catch_signals;
use crate::progress::Progress;
use crate::record::{Record, Subject};
use crate::registry::Kind;
use crate::units;

pub fn run(kind: &Kind, solve: &Solve) -> Result {
    let engine = solve.search.engine();
    let settings = solve.search.settings(kind, &[engine])?;
    let output = solve.output.as_ref().filter(|path| !files::is_stdio(path));
    let destination = output.map(|path| Destination::new(path, [&solve.file])).transpose()?;
    let instance = &*kind.read(&solve.file, &settings)?;
    let subject = solve.json.then(|| Subject::new(kind.name, &solve.file, instance));
    let file = destination.map(|destination| AnswerFile::new(destination, instance));
    let job = solve.search.job(instance, engine, &settings, false);
    let cancel = catch_signals()?;
    let search = job.search(&cancel)?;

    let progress = Progress::new(1, solve.quiet);
    progress.begin(instance.resolve(engine).to_string(), job.limits.time);
    let solution = match &file {
        Some(file) => file.solve(instance, &search, |score| progress.improve(score))?,
        None => instance.solve(&search, &|improvement, _| progress.improve(improvement.score))?,
    };
    drop(progress);

    let written = file.as_ref().map(|file| file.finish(&solution, !solve.json));
    let printed = match (&subject, &solution.answer) {
        (Some(subject), _) => print(Record::new(subject, &job, &solution).to_line()?),
        (None, Some(answer)) if file.is_none() => print(answer),
        _ => Ok(()),
    };
    written.transpose()?;
    printed?;
    let outcome = &solution.outcome;
    if !solve.quiet {
        say(summary(outcome));
    }
    if outcome.status == Status::Feasible && instance.goal().is_ordered() {
        say(
            "warning: this answer is valid but not proved to be the first in order, so a judge may reject it",
        );
    }
    Ok(match outcome.status {
        _ if cancel.is_cancelled() => Exit::Interrupted,
        Status::Unknown => Exit::Undecided,
        _ => Exit::Done,
    })
}

/// One line on what a search found and cost.
pub fn summary(outcome: &Outcome<()>) -> String {
    let found = match (outcome.status, outcome.score) {
        (_, Some(score)) => format!("score {score}"),
        (Status::Infeasible, _) => outcome.refutation.clone().unwrap_or("no answer exists".into()),
        _ => "no answer found".into(),
    };
    let bound = outcome
        .bound
        .filter(|_| !outcome.status.is_proved())
        .map(|bound| format!(", bound {bound}"));
    let cost = cost(&outcome.stats, outcome.stop);
    format!("{}: {found}{} ({}, {cost})", outcome.status, bound.unwrap_or_default(), outcome.engine)
}

pub fn cost(stats: &Stats, stop: Stop) -> String {
    let ending = match stop {
        Stop::Finished => String::new(),
        Stop::Interrupt => ", interrupted".into(),
        Stop::Nodes => ", stopped at the node limit".into(),
        limit => format!(", stopped at the {limit} limit"),
    };
    format!("{} nodes, {}{ending}", stats.nodes, units::seconds(stats.elapsed.as_secs_f64()))
}

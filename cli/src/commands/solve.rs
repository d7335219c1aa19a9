use gridseek::Status;

use super::solve_many;
use crate::answer_file::AnswerFile;
use crate::arguments::Solve;
use crate::destination::Destination;
use crate::exit::{Exit, Result, print, say};
use crate::files;
use crate::item::Item;
use crate::options::Job;
use crate::progress::Progress;
use crate::record::{Record, instance_hash};
use crate::registry::Kind;
use crate::summary::{NOT_PROVED_FIRST, summary};

pub fn run(kind: &Kind, solve: &Solve) -> Result {
    let setup = solve.search.setup(kind)?;
    let output = solve.output.as_ref().filter(|path| !files::is_stdio(path));
    let destination = output.map(|path| Destination::new(path, &solve.files)).transpose()?;
    let settings = setup.of_puzzle.clone();
    let mut items = solve.selection.of_files(kind, &solve.files, &settings);
    let Some(first) = items.next().transpose()? else { return Ok(Exit::Done) };
    let second = items.next();
    setup.warn_of_idle_settings(kind, &*first.instance);
    let job = solve.search.job(kind, setup, &*first.instance)?;
    match second {
        None => solve_one(kind, solve, &job, &first, destination),
        Some(second) => solve_many::run(
            kind,
            solve,
            job,
            (first, [second].into_iter().chain(items)),
            destination,
        ),
    }
}

fn solve_one(
    kind: &Kind,
    solve: &Solve,
    job: &Job,
    item: &Item,
    destination: Option<Destination>,
) -> Result {
    let instance = &*item.instance;
    let file = destination.as_ref().map(|destination| AnswerFile { destination, instance });
    let hash = solve.json.then(|| instance_hash(item));
    let progress = Progress::new(Some(1), &job.tables, solve.quiet);
    progress.begin(|| job.setup.solver.name.into(), job.limits.time);
    let solution = match &file {
        Some(file) => file.solve(job, |score| progress.improve(score))?,
        None => progress.solve(job, instance)?,
    };
    drop(progress);

    let written = file.as_ref().map(|file| file.finish(&solution, !solve.json));
    let printed = match (&hash, &solution.answer) {
        (Some(hash), _) => print(Record::new(kind, (item, hash), job, &solution).to_line()?),
        (None, Some(answer)) if file.is_none() => print(answer),
        _ => Ok(()),
    };
    written.transpose()?;
    printed?;
    let outcome = &solution.outcome;
    if !solve.quiet {
        say(summary(outcome, instance.goal()));
    }
    if outcome.status == Status::Feasible && instance.goal().is_ordered() {
        say(NOT_PROVED_FIRST);
    }
    Ok(match outcome.status {
        _ if job.cancel.is_cancelled() => Exit::Interrupted,
        Status::Unknown => Exit::Undecided,
        _ => Exit::Done,
    })
}

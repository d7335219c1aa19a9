//! `solve --all` and `solve --count`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use gridseek::{Census, Stop};

use crate::answers;
use crate::arguments::Solve;
use crate::exit::{Exit, Result, print, say};
use crate::instance::{Instance, NO_ANSWER};
use crate::item::Item;
use crate::job::Job;
use crate::progress::Progress;
use crate::record;
use crate::registry::Kind;
use crate::summary::cost;

pub fn run(kind: &Kind, solve: &Solve) -> Result {
    let setup = solve.search.setup(kind)?;
    let mut items = solve.selection.of_files(kind, &setup.of_puzzle, &solve.files, false);
    let Some(first) = items.next().transpose()? else { return Ok(Exit::Done) };
    let is_one_of_many = !solve.selection.is_single(&first, &solve.files);
    let job = Job { part: solve.part, ..solve.search.job_with(setup.clone(), false)? };
    let runs = (!is_one_of_many).then_some(1);
    let progress = Progress::new(runs, &job.tables, solve.quiet || solve.all);
    let mut exit = Exit::Done;
    for item in [Ok(first)].into_iter().chain(items).take_while(|_| !job.cancel.is_cancelled()) {
        let item = item?;
        progress.begin(|| "counting".into(), job.limits.time);
        if solve.all && is_one_of_many {
            print(answers::heading(&item))?;
        }
        let census = match item.instance() {
            Err(failure) if is_one_of_many => {
                progress.suspend(|| say(format_args!("error: {failure}")));
                print(if solve.json { "" } else { answers::MISSING })?;
                exit = Exit::Flawed;
                continue;
            }
            instance if solve.all => stream(instance?, &job, solve.limit)?,
            instance => instance?.count(&job, solve.limit)?,
        };
        if solve.json {
            progress.suspend(|| print(record::of_count(kind, &item, &job, &census)?.to_line()))?;
        }
        if !progress.suspend(|| announce(solve, &item, is_one_of_many, &census))? {
            exit = exit.and(Exit::Undecided);
        }
    }
    Ok(if job.cancel.is_cancelled() { Exit::Interrupted } else { exit })
}

/// Prints a count, and returns whether it is what was asked for.
fn announce(solve: &Solve, item: &Item, is_one_of_many: bool, census: &Census) -> Result<bool> {
    let Census { count, complete, has_overflowed, stop, ref stats, .. } = *census;
    let is_whole_part = census.part.as_ref().is_some_and(|part| part.is_finished);
    let is_cut_short = !complete && !is_whole_part && solve.limit != Some(count);
    if solve.count && !solve.json && !is_cut_short {
        print(format_args!("{count}\n"))?;
    } else if solve.count && !solve.json && is_one_of_many {
        print(answers::MISSING)?;
    } else if solve.all && complete && count == 0 {
        print(NO_ANSWER)?;
    }
    let name = if is_one_of_many { item.name() + ": " } else { String::new() };
    let cost = cost(stats, stop);
    let more = if complete {
        ""
    } else if is_whole_part {
        " in this part"
    } else {
        " or more"
    };
    if has_overflowed {
        say(format_args!(
            "{name}the count overflows: there are more than {count} answers ({cost})"
        ));
    } else if is_cut_short {
        let advice = if stop == Stop::Memory { "; give it more --memory" } else { "" };
        say(format_args!(
            "{name}the count was cut short: there are at least {count} answers ({cost}){advice}"
        ));
    } else if !solve.quiet {
        say(format_args!("{name}answers: {count}{more} ({cost})"));
    }
    Ok(!is_cut_short)
}

fn stream(instance: &dyn Instance, job: &Job, limit: Option<u64>) -> Result<Census> {
    let mut printed = 0;
    let mut result = Ok(());
    let census = instance.for_each_answer(job, &mut |answer| {
        let write = |answer: String| -> Result<()> {
            Ok(io::stdout().write_all(
                format!("{}{answer}", if printed == 0 { "" } else { "\n" }).as_bytes(),
            )?)
        };
        result = answer.map_err(Into::into).and_then(write);
        printed += 1;
        if result.is_err() || limit == Some(printed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    result.map(|()| census)
}

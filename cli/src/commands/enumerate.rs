//! `solve --all` and `solve --count`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use gridseek::{Census, Search, Stop};
use serde_json::json;

use crate::answers;
use crate::arguments::Solve;
use crate::exit::{Exit, Result, print, say};
use crate::instance::{Instance, NO_ANSWER};
use crate::item::Item;
use crate::progress::Progress;
use crate::record::FORMAT;
use crate::registry::Kind;
use crate::summary::cost;

pub fn run(kind: &Kind, solve: &Solve) -> Result {
    let setup = solve.search.setup(kind)?;
    let mut items = solve.selection.of_files(kind, &solve.files, &setup.of_puzzle);
    let opening = Vec::from_iter(items.by_ref().take(2));
    let (is_one_of_many, job) = (opening.len() > 1, solve.search.job_with(setup.clone(), false)?);
    let runs = (!is_one_of_many).then_some(1);
    let (progress, search) =
        (Progress::new(runs, &job.tables, solve.quiet || solve.all), job.search());
    let mut exit = Exit::Done;
    for item in opening.into_iter().chain(items) {
        let item = item?;
        progress.begin(|| "counting".into(), job.limits.time);
        if solve.all && is_one_of_many {
            print(answers::heading(&item))?;
        }
        let census = match solve.all {
            true => stream(&*item.instance, &search, solve.limit)?,
            false => item.instance.count(&search, solve.limit)?,
        };
        if !progress.suspend(|| announce(solve, &item, is_one_of_many, &census))? {
            exit = Exit::Undecided;
        }
        if census.stop == Stop::Interrupt {
            return Ok(Exit::Interrupted);
        }
    }
    Ok(exit)
}

/// Prints a count, and returns whether it is what was asked for.
fn announce(solve: &Solve, item: &Item, is_one_of_many: bool, census: &Census) -> Result<bool> {
    let Census { count, complete, has_overflowed, stop, ref stats, .. } = *census;
    let is_cut_short = !complete && solve.limit != Some(count);
    if solve.json {
        let fields = json!({
            "format": FORMAT, "index": item.index, "title": item.title, "count": count,
            "complete": complete, "overflowed": has_overflowed, "stop": stop.to_string(),
            "nodes": stats.nodes, "seconds": stats.elapsed.as_secs_f64(),
        });
        print(format_args!("{fields}\n"))?;
    } else if solve.count && !is_cut_short {
        print(format_args!("{count}\n"))?;
    } else if solve.count && is_one_of_many {
        print(format_args!("{}\n", answers::MISSING))?;
    } else if complete && count == 0 {
        print(NO_ANSWER)?;
    }
    let name = if is_one_of_many { item.name() + ": " } else { String::new() };
    let (cost, more) = (cost(stats, stop), if complete { "" } else { " or more" });
    if has_overflowed {
        say(format_args!(
            "{name}the count overflows: there are more than {count} answers ({cost})"
        ));
    } else if is_cut_short {
        say(format_args!(
            "{name}the count was cut short: there are at least {count} answers ({cost})"
        ));
    } else if !solve.quiet {
        say(format_args!("{name}answers: {count}{more} ({cost})"));
    }
    Ok(!is_cut_short)
}

fn stream(instance: &dyn Instance, search: &Search, limit: Option<u64>) -> Result<Census> {
    let (mut printed, mut result) = (0, Ok(()));
    let census = instance.for_each_answer(search, &mut |answer| {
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

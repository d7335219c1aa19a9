//! `solve --all` and `solve --count`.

use std::io::{self, Write};
use std::ops::ControlFlow;

use gridseek::{Census, Engine, Search, Stop};
use serde_json::json;

use super::solve::cost;
use crate::arguments::Solve;
use crate::exit::{Exit, Result, print, say};
use crate::instance::{Instance, NO_ANSWER};
use crate::options::catch_signals;
use crate::progress::Progress;
use crate::record::FORMAT;
use crate::registry::Kind;

pub fn run(kind: &Kind, solve: &Solve) -> Result {
    let settings = solve.search.settings(kind, &[solve.search.engine()])?;
    let instance = &*kind.read(&solve.file, &settings)?;
    let (job, cancel) =
        (solve.search.job(instance, Engine::Dfs, &settings, false), catch_signals()?);
    let search = job.search(&cancel)?;
    let census = if solve.all {
        stream(instance, &search, solve.limit)?
    } else {
        let progress = Progress::new(1, solve.quiet);
        progress.begin("counting".into(), job.limits.time);
        instance.count(&search)?
    };

    let Census { count, complete, stop, ref stats, .. } = census;
    if solve.json {
        let (stop, seconds) = (stop.to_string(), stats.elapsed.as_secs_f64());
        let fields = json!({ "format": FORMAT, "count": count, "complete": complete, "stop": stop, "nodes": stats.nodes, "seconds": seconds });
        print(format_args!("{fields}\n"))?;
    } else if complete && solve.count {
        print(format_args!("{count}\n"))?;
    } else if complete && count == 0 {
        print(NO_ANSWER)?;
    }
    let is_cut_short = !complete && solve.limit != Some(count);
    if is_cut_short {
        say(format_args!(
            "the count was cut short: there are at least {count} answers ({})",
            cost(stats, stop)
        ));
    } else if !solve.quiet {
        say(format_args!(
            "answers: {count}{} ({})",
            if complete { "" } else { " or more" },
            cost(stats, stop)
        ));
    }
    Ok(match stop {
        Stop::Interrupt => Exit::Interrupted,
        _ if is_cut_short => Exit::Undecided,
        _ => Exit::Done,
    })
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

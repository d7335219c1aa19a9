use gridseek::{Score, Status, Stop, Violation};
use serde_json::json;

use crate::answers::{self, Piece};
use crate::arguments::Check;
use crate::exit::{Exit, Failure, Result, despite_closed_pipe, print, say};
use crate::files;
use crate::instance::Instance;
use crate::item::Item;
use crate::progress::Progress;
use crate::record::FORMAT;
use crate::registry::Kind;
use crate::solution::Solution;
use crate::summary::cost;

enum Verdict {
    /// With the score, or `None` for a true `-1`.
    Accepted(Option<Score>),
    /// With the answer that refutes it, if a search found one.
    Rejected(Violation, Option<String>),
    Undecided(String, Stop),
}

pub fn run(kind: &Kind, check: &Check) -> Result {
    if files::is_stdio(&check.instance) && files::is_stdio(&check.answer) {
        return Err(Failure::new(
            "the instance and the answer cannot both come from standard input",
        ));
    }
    let setup = check.search.setup(kind)?;
    let (items, total) = check.selection.with_total(kind, &check.instance, &setup.of_puzzle)?;
    if let [only] = &items[..] {
        only.instance()?;
    }
    let pieces = answers::to_items(kind, &check.answer, &items, total)?;
    let job = check.search.job(setup, items.iter().find_map(|item| item.instance().ok()))?;
    let progress = Progress::new(Some(items.len()), &job.tables, check.quiet);

    let mut exit = Exit::Done;
    for (item, piece) in items.iter().zip(&pieces) {
        progress.begin(|| "checking".into(), job.limits.time);
        let verdict =
            match judge(check, item, piece, || Ok(progress.solve(&job, item.instance()?)?)) {
                Err(failure) if items.len() > 1 => {
                    progress.suspend(|| say(format_args!("error: {failure}")));
                    exit = Exit::Flawed;
                    Verdict::Undecided("it cannot be read".into(), Stop::Finished)
                }
                verdict => verdict?,
            };
        let place = if items.len() > 1 { format!("{}: ", item.index) } else { String::new() };
        despite_closed_pipe(progress.suspend(|| match check.json {
            true => print(format_args!("{}\n", as_json(item, &verdict))),
            false => announce(&place, &verdict),
        }))?;
        exit = match verdict {
            Verdict::Undecided(_, Stop::Interrupt) => return Ok(Exit::Interrupted),
            Verdict::Rejected(..) => exit.and(Exit::Refuted),
            Verdict::Undecided(..) => exit.and(Exit::Undecided),
            _ => exit,
        };
    }
    Ok(exit)
}

fn judge(
    check: &Check,
    item: &Item,
    piece: &Piece,
    search: impl FnOnce() -> Result<Solution>,
) -> Result<Verdict> {
    let instance = item.instance()?;
    if !item.is_alone && piece.is_missing() {
        return Ok(Verdict::Undecided("its answer is missing".into(), Stop::Finished));
    }
    let submission = piece.read(item, &check.answer)?;
    Ok(match submission.as_ref().map(|submission| (submission, submission.check())) {
        None => judge_no_answer(search()?),
        Some((_, Err(violation))) => Verdict::Rejected(violation, None),
        Some((_, Ok(score))) if check.valid_only || !instance.goal().is_ordered() => {
            Verdict::Accepted(Some(score))
        }
        Some((submission, Ok(score))) => {
            judge_order(instance, &submission.text(), score, search()?)
        }
    })
}

fn judge_no_answer(Solution { outcome, answer, .. }: Solution) -> Verdict {
    let refuted = |reason| Verdict::Rejected(Violation::new(reason), answer);
    match outcome.status {
        Status::Infeasible => Verdict::Accepted(None),
        Status::Optimal => refuted("it says -1, but there is an answer"),
        Status::Feasible => {
            refuted("it says -1, but there is an answer (this one is not proved best)")
        }
        Status::Unknown => {
            let cost = cost(&outcome.stats, outcome.stop);
            Verdict::Undecided(
                format!("the search neither found an answer nor proved -1 ({cost})"),
                outcome.stop,
            )
        }
    }
}

/// Judges a valid answer under a goal that asks for the first in order.
fn judge_order(
    instance: &dyn Instance,
    text: &str,
    score: Score,
    Solution { outcome, answer, .. }: Solution,
) -> Verdict {
    let goal = instance.goal();
    match outcome.score {
        Some(best) if goal.merit(best) > goal.merit(score) => Verdict::Rejected(
            Violation::new(format!("it is valid and scores {score}, but {best} is possible")),
            answer,
        ),
        _ if outcome.status != Status::Optimal => {
            let cost = cost(&outcome.stats, outcome.stop);
            let reason = format!(
                "it is valid, but {} did not prove which answer is first ({cost})",
                outcome.engine
            );
            Verdict::Undecided(reason, outcome.stop)
        }
        _ if answer.as_deref() == Some(text) => Verdict::Accepted(Some(score)),
        _ => Verdict::Rejected(
            Violation::new("it is valid, but not the first answer in order"),
            answer,
        ),
    }
}

/// Among many, each verdict is a line that starts with its `place`.
fn announce(place: &str, verdict: &Verdict) -> Result<()> {
    let line = match verdict {
        Verdict::Accepted(Some(score)) => format!("accepted: score {score}\n"),
        Verdict::Accepted(None) => "accepted: there is no answer, so it is -1\n".into(),
        Verdict::Rejected(violation, Some(answer)) if place.is_empty() => {
            format!("rejected: {violation}:\n{answer}")
        }
        Verdict::Rejected(violation, _) => format!("rejected: {violation}\n"),
        Verdict::Undecided(reason, _) if place.is_empty() => {
            say(format_args!("undecided: {reason}"));
            return Ok(());
        }
        Verdict::Undecided(reason, _) => format!("undecided: {reason}\n"),
    };
    print(format_args!("{place}{line}"))
}

fn as_json(item: &Item, verdict: &Verdict) -> serde_json::Value {
    let (name, score, number, reason, answer) = match verdict {
        Verdict::Accepted(score) => ("accepted", *score, None, None, None),
        Verdict::Rejected(violation, answer) => {
            ("rejected", None, violation.move_number, Some(&violation.reason), answer.as_ref())
        }
        Verdict::Undecided(reason, _) => ("undecided", None, None, Some(reason), None),
    };
    json!({ "format": FORMAT, "index": item.index, "title": item.title, "verdict": name, "score": score, "move": number, "reason": reason, "answer": answer })
}

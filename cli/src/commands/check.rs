use gridseek::{Score, Status, Stop, Violation};
use serde_json::json;

use super::solve::cost;
use crate::arguments::Check;
use crate::exit::{Exit, Failure, Result, despite_closed_pipe, print, say};
use crate::files;
use crate::instance::{Instance, Solution};
use crate::options::catch_signals;
use crate::progress::Progress;
use crate::record::FORMAT;
use crate::registry::Kind;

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
    let settings = check.search.settings(kind, &[check.search.engine()])?;
    let instance = &*kind.read(&check.instance, &settings)?;
    let submission = files::read(&check.answer, |text| instance.read_answer(text))?;
    let search =
        || {
            let job = check.search.job(instance, check.search.engine(), &settings, false);
            let progress = Progress::new(1, check.quiet);
            progress.begin("checking".into(), job.limits.time);
            Ok::<_, Failure>(instance.solve(&job.search(&catch_signals()?)?, &|found, _| {
                progress.improve(found.score)
            })?)
        };
    let verdict = match submission.as_ref().map(|submission| (submission, submission.check())) {
        None => judge_no_answer(search()?),
        Some((_, Err(violation))) => Verdict::Rejected(violation, None),
        Some((_, Ok(score))) if check.valid_only || !instance.goal().is_ordered() => {
            Verdict::Accepted(Some(score))
        }
        Some((submission, Ok(score))) => {
            judge_order(instance, &submission.text(), score, search()?)
        }
    };
    let printed = if check.json {
        print(format_args!("{}\n", as_json(&verdict)))
    } else {
        announce(&verdict)
    };
    despite_closed_pipe(printed)?;
    Ok(match verdict {
        Verdict::Accepted(_) => Exit::Done,
        Verdict::Rejected(..) => Exit::Refuted,
        Verdict::Undecided(_, Stop::Interrupt) => Exit::Interrupted,
        Verdict::Undecided(..) => Exit::Undecided,
    })
}

fn judge_no_answer(Solution { outcome, answer }: Solution) -> Verdict {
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
    Solution { outcome, answer }: Solution,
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

fn announce(verdict: &Verdict) -> Result<()> {
    match verdict {
        Verdict::Accepted(Some(score)) => print(format_args!("accepted: score {score}\n")),
        Verdict::Accepted(None) => print("accepted: there is no answer, so it is -1\n"),
        Verdict::Rejected(violation, None) => print(format_args!("rejected: {violation}\n")),
        Verdict::Rejected(violation, Some(answer)) => {
            print(format_args!("rejected: {violation}:\n{answer}"))
        }
        Verdict::Undecided(reason, _) => {
            say(format_args!("undecided: {reason}"));
            Ok(())
        }
    }
}

fn as_json(verdict: &Verdict) -> serde_json::Value {
    let (name, score, number, reason, answer) = match verdict {
        Verdict::Accepted(score) => ("accepted", *score, None, None, None),
        Verdict::Rejected(violation, answer) => {
            ("rejected", None, violation.move_number, Some(&violation.reason), answer.as_ref())
        }
        Verdict::Undecided(reason, _) => ("undecided", None, None, Some(reason), None),
    };
    json!({ "format": FORMAT, "verdict": name, "score": score, "move": number, "reason": reason, "answer": answer })
}

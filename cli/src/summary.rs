//! What a search found and cost, in a line for people.

use gridseek::{Findings, Goal, Outcome, Prover, Stats, Status, Stop};
use gridseek_report::verdict;

use crate::units;

pub const NOT_PROVED_FIRST: &str = "warning: this answer is valid but not proved to be the first in order, so a judge may reject it";

/// One line on what a search found and cost.
pub fn summary(outcome: &Outcome<()>, goal: Goal) -> String {
    let found = match (outcome.status, outcome.score) {
        (_, Some(score)) => format!("score {score}"),
        (Status::Infeasible, _) => outcome.refutation.clone().unwrap_or("no answer exists".into()),
        _ => "no answer found".into(),
    };
    let cost = cost(&outcome.stats, outcome.stop);
    if let Some(part) = &outcome.part {
        let ending = if part.is_finished { "finished" } else { "not finished" };
        return format!("this part is {ending}: {found} ({}, {cost})", outcome.engine);
    }
    let bound = match outcome.bound {
        Some(bound) if !outcome.status.is_proved() => format!(", bound {bound}"),
        _ => String::new(),
    };
    format!("{}: {found}{bound} ({}, {cost})", verdict(outcome.status, goal), credits(outcome))
}

/// Who found the answer and who proved the result. One name stands for both.
fn credits(outcome: &Outcome<()>) -> String {
    let finder = outcome.engine;
    match (outcome.prover, outcome.score) {
        (Some(Prover::Engine(prover)), None) => prover.into(),
        (Some(Prover::Engine(prover)), _) if prover != finder => {
            format!("found by {finder}, proved by {prover}")
        }
        (Some(Prover::RootBound), Some(_)) => format!("found by {finder}, proved by the bound"),
        _ => finder.into(),
    }
}

/// One line on whether an answer is the only one.
pub fn summary_of_findings(outcome: &Outcome<()>, findings: &Findings<String>) -> String {
    let found = match (findings.count(), &findings.difference) {
        (Some(0), _) => "infeasible: no answer exists".into(),
        (_, Some(difference)) => format!("not unique: two answers differ in {difference}"),
        (Some(_), None) => format!(
            "unique{}",
            findings.grade.map(|grade| format!(": {grade}")).unwrap_or_default()
        ),
        (None, _) if findings.answers.is_empty() => "unknown: no answer found".into(),
        (None, _) => "undecided: there is an answer, and may be others".into(),
    };
    format!("{found} ({}, {})", outcome.engine, cost(&outcome.stats, outcome.stop))
}

pub fn cost(stats: &Stats, stop: Stop) -> String {
    let ending = match stop {
        Stop::Finished => String::new(),
        Stop::Interrupt => ", interrupted".into(),
        Stop::Nodes => ", stopped at the node limit".into(),
        limit => format!(", stopped at the {limit} limit"),
    };
    let [time, preparation] = [stats.elapsed, stats.preparation].map(|it| it.as_secs_f64());
    let tables =
        (preparation > 0.001).then(|| format!(" with {} for tables", units::seconds(preparation)));
    format!("{} nodes, {}{}{ending}", stats.nodes, units::seconds(time), tables.unwrap_or_default())
}

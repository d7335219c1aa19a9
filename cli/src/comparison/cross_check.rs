//! Independent runs on one instance check each other for free.

use gridseek::Status;

use super::Comparison;
use crate::record::Record;

impl Comparison<'_> {
    /// For each claim that another run refutes, a sentence that names both.
    pub fn disagreements(&self) -> Vec<String> {
        let mut found = Vec::new();
        for group in &self.groups {
            let runs =
                || group.rows.iter().flat_map(|row| row.runs.iter().map(move |&run| (row, run)));
            for (row, claim) in runs() {
                let refuted = runs().find_map(|(rivals_row, rival)| {
                    Some((rivals_row, rival, conflict(claim, rival)?))
                });
                if let Some((rivals_row, rival, (claimed, shown))) = refuted {
                    let (name, rivals_name) =
                        (&self.contenders[row.contender], &self.contenders[rivals_row.contender]);
                    found.push(format!(
                        "on {}, {name} (seed {}) {claimed}, but {rivals_name} (seed {}) {shown}",
                        group.name, claim.seed, rival.seed
                    ));
                }
            }
        }
        found
    }
}

/// What `claim` says and what `rival` shows, if both cannot be true.
fn conflict(claim: &Record, rival: &Record) -> Option<(String, String)> {
    let (goal, score) = (claim.goal(), rival.score?);
    let shown = format!("has an answer that scores {score}");
    let beats = |limit: i64| {
        goal.is_scored() && rival.merit() > Some(i128::from(goal.merit(1)) * i128::from(limit))
    };
    let both_proved = claim.status == Status::Optimal && rival.status == Status::Optimal;
    if claim.status == Status::Infeasible {
        Some(("proves that there is no answer".into(), shown))
    } else if let Some(best) =
        claim.score.filter(|&best| claim.status == Status::Optimal && beats(best))
    {
        Some((format!("proves {best} optimal"), shown))
    } else if let Some(bound) = claim.bound.filter(|&bound| beats(bound)) {
        Some((format!("gives the bound {bound}"), shown))
    } else if both_proved && goal.is_ordered() {
        // Each such pair comes up both ways round; one is enough.
        let differ = claim
            .answer
            .as_ref()
            .zip(rival.answer.as_ref())
            .map_or(claim.score > rival.score, |(ours, theirs)| ours > theirs);
        differ.then(|| ("proves one answer first in order".into(), "proves another".into()))
    } else {
        None
    }
}

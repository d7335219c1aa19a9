//! Independent runs on one instance check each other for free.

use gridseek::{Score, Status};

use super::{Comparison, Group};
use crate::record::Record;

impl Comparison<'_> {
    /// For each claim that another run or a known score refutes, a sentence that names both.
    pub fn disagreements(&self) -> Vec<String> {
        self.groups.iter().flat_map(|group| self.disagreements_in(group)).collect()
    }

    /// Whatever some run refutes, the best one does, or else the least of those proved first.
    fn disagreements_in(&self, group: &Group) -> Vec<String> {
        let runs = || {
            group.rows.iter().flat_map(|row| row.runs.iter().map(move |&run| (row.contender, run)))
        };
        let name = |(contender, run): (usize, &Record)| {
            format!("{} (seed {})", self.contenders[contender], run.seed)
        };
        let is_first = |run: &Record| run.status == Status::Optimal && run.goal().is_ordered();
        let best = runs().filter(|(_, run)| run.score.is_some()).max_by_key(|(_, run)| run.merit());
        let first =
            runs().filter(|(_, run)| is_first(run)).min_by_key(|(_, run)| (&run.answer, run.score));
        let objection = |claim: &Record| {
            let by_run = || {
                let (rival, score) = best.zip(best?.1.score)?;
                Some((
                    refuted(claim, score)?,
                    format!("{} has an answer that scores {score}", name(rival)),
                ))
            };
            let by_known = || {
                let score = group.known?;
                Some((refuted(claim, score)?, format!("the best known score is {score}")))
            };
            let by_order = || {
                let rival = first.filter(|(_, rival)| is_first(claim) && differ(claim, rival))?;
                Some((
                    "proves one answer first in order".into(),
                    format!("{} proves another", name(rival)),
                ))
            };
            by_run().or_else(by_known).or_else(by_order)
        };
        let sentence = |run: (usize, &Record)| {
            let (claimed, shown) = objection(run.1)?;
            Some(format!("on {}, {} {claimed}, but {shown}", group.name, name(run)))
        };
        runs().filter_map(sentence).collect()
    }
}

/// What `claim` says that an answer with this `score` shows to be false.
fn refuted(claim: &Record, score: Score) -> Option<String> {
    let is_beaten = |limit: &Score| claim.merit_of(score) > claim.merit_of(*limit);
    match claim.status {
        Status::Infeasible => Some("proves that there is no answer".into()),
        Status::Optimal if claim.score.as_ref().is_some_and(is_beaten) => {
            Some(format!("proves {} optimal", claim.score?))
        }
        _ => claim.bound.filter(is_beaten).map(|bound| format!("gives the bound {bound}")),
    }
}

fn differ(a: &Record, b: &Record) -> bool {
    a.answer.as_ref().zip(b.answer.as_ref()).map_or(a.score != b.score, |(a, b)| a != b)
}

//! What a search of any puzzle has found, as text.

use std::collections::BTreeMap;

use gridseek::{Error, Findings, Improvement, Inquiry, Outcome, Score, Status};

use crate::instance::{Instance, NO_ANSWER};

/// Replays and prints an answer, when and where the holder chooses.
pub type LazyAnswer = Box<dyn FnOnce(&dyn Instance) -> Result<String, Error> + Send>;

pub type Observer<'o> = Option<&'o (dyn Fn(&Improvement, LazyAnswer) + Sync)>;

/// A search's outcome, and what `solve` prints for it: a replayed answer, or a proved `-1`.
pub struct Solution {
    pub outcome: Outcome<()>,
    pub answer: Option<String>,
    /// The score of the answer that it started from.
    pub start: Option<Score>,
    /// The answer's moves, counted by the part of the plugin that came up with them.
    pub origins: BTreeMap<&'static str, u64>,
    /// With `--unique` or `--forced`.
    pub findings: Option<Findings<String>>,
}

impl Solution {
    pub fn new(outcome: Outcome<()>, mut answer: Option<String>) -> Self {
        if outcome.status == Status::Infeasible {
            answer = Some(NO_ANSWER.into());
        }
        Solution { outcome, answer, start: None, origins: BTreeMap::new(), findings: None }
    }

    pub fn of_inquiry(inquiry: Inquiry, outcome: Outcome<()>, findings: Findings<String>) -> Self {
        let answer = match inquiry {
            Inquiry::Forced => findings.forced.clone(),
            _ => findings.answers.first().cloned(),
        };
        Solution { findings: Some(findings), ..Solution::new(outcome, answer) }
    }

    pub fn count_origin(&mut self, origin: &'static str) {
        *self.origins.entry(origin).or_default() += 1;
    }
}

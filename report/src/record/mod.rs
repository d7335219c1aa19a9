//! The record of one run: a line of JSON that users keep.
//!
//! Fields may be added within a format; each addition needs a default, so that old records still open.

mod count;
mod origin;
mod reading;

use std::collections::{BTreeMap, BTreeSet};

use gridseek::{Goal, Score, Status};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub use count::CountRecord;
pub use origin::{Build, Machine};
pub use reading::{Read, read_runs, read_values};

use crate::{Result, Texts, failure};

pub const FORMAT: u32 = 1;

const GOALS: [(&str, Goal); 5] = [
    ("any", Goal::Any),
    ("first", Goal::First),
    ("least-cost", Goal::LeastCost),
    ("first-least-cost", Goal::FirstLeastCost),
    ("most-points", Goal::MostPoints),
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub version: String,
    #[serde(default)]
    pub machine: Option<Machine>,
    #[serde(default)]
    pub build: Option<Build>,
    pub puzzle: String,
    pub instance: String,
    pub instance_hash: String,
    #[serde(default)]
    pub index: Option<usize>,
    #[serde(default)]
    pub title: Option<String>,
    /// The files before and after its own on the command line of `compare`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_file: Option<String>,
    pub engine: String,
    #[serde(default)]
    pub proved_by: Option<String>,
    /// Whether `engine` was one of `auto`'s.
    #[serde(default)]
    pub auto: bool,
    #[serde(default)]
    pub goal: Option<String>,
    pub seed: u64,
    pub threads: usize,
    #[serde(deserialize_with = "as_texts")]
    pub settings: BTreeMap<String, String>,
    /// The settings, sorted into those that change the task and those that change only the method.
    #[serde(default)]
    pub problem: Option<Texts>,
    #[serde(default)]
    pub variant: Option<Texts>,
    pub disabled: Vec<String>,
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any: bool,
    /// The score of the answer that it started from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Score>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<PartRecord>,
    #[serde(with = "StatusName")]
    pub status: Status,
    pub stop: String,
    pub score: Option<Score>,
    pub bound: Option<Score>,
    #[serde(default)]
    pub answer: Option<String>,
    /// With `--unique`: 0, 1, 2 for more, or null if undecided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Option<usize>>,
    #[serde(default)]
    pub grade: Option<String>,
    /// With `--unique`: for one answer, its difficulty; for none, the clues that conflict; for several, a second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    pub nodes: u64,
    pub seconds: f64,
    #[serde(default)]
    pub cpu_seconds: Option<f64>,
    #[serde(default)]
    pub prepare_seconds: f64,
    #[serde(default)]
    pub prepare_cpu_seconds: Option<f64>,
    pub peak_memory: u64,
    pub pruned: BTreeMap<String, u64>,
    #[serde(default)]
    pub moves_by: BTreeMap<String, u64>,
    pub improvements: Vec<Improvement>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_seconds: Option<f64>,
    pub nodes: Option<u64>,
    pub memory: u64,
}

/// One part of a search or a count; see [`gridseek::PartResult`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PartRecord {
    pub number: u32,
    pub count: u32,
    /// The engine that was asked for.
    pub engine: String,
    pub depth: u32,
    #[serde(default)]
    pub top: Option<String>,
    pub finished: bool,
    pub order: Option<Vec<u32>>,
    /// The instance, so that `merge` can replay an answer on any machine.
    pub text: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Improvement {
    pub seconds: f64,
    pub nodes: u64,
    pub score: Score,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", remote = "gridseek::Status")]
enum StatusName {
    Optimal,
    Feasible,
    Infeasible,
    Unknown,
}

/// Settings are written as text; a hand-made record may give numbers.
fn as_texts<'de, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<BTreeMap<String, String>, D::Error> {
    let values = BTreeMap::<String, serde_json::Value>::deserialize(from)?.into_iter();
    Ok(values
        .map(|(key, value)| (key, value.as_str().map_or_else(|| value.to_string(), String::from)))
        .collect())
}

fn to_line(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record has only texts for keys") + "\n"
}

fn not_a_record(error: serde_json::Error) -> gridseek::Error {
    failure(format_args!("not a record: {error}"))
}

impl Record {
    pub fn from_value(value: &Value) -> Result<Self> {
        Record::deserialize(value).map_err(not_a_record)
    }

    pub fn is_whole_line(line: &[u8]) -> bool {
        serde_json::from_slice::<Record>(line).is_ok()
    }

    /// The engine that was asked for.
    pub fn asked_engine(&self) -> &str {
        if self.auto { "auto" } else { &self.engine }
    }

    /// What two records share if they are of the same run, whenever and by whichever build it was made.
    pub fn identity(&self) -> String {
        let instance = (&self.puzzle, &self.instance_hash, &self.problem);
        let method = (self.asked_engine(), &self.variant, BTreeSet::from_iter(&self.disabled));
        let part = self.part.as_ref().map(|part| (part.number, part.count));
        let job = (self.limits, self.threads, self.seed, self.any, self.start, part);
        format!("{:?}", (instance, method, job))
    }

    pub fn to_line(&self) -> String {
        to_line(self)
    }

    pub fn goal(&self) -> Goal {
        let named = GOALS.iter().find(|(name, _)| self.goal.as_deref() == Some(name));
        named.map_or(Goal::MostPoints, |&(_, goal)| goal)
    }

    /// Drops the answer, which may be large, unless the cross-check needs it.
    pub fn lightened(self) -> Self {
        let is_needed = self.goal.is_none() || self.goal().is_ordered();
        if is_needed { self } else { Record { answer: None, ..self } }
    }

    /// Whether it has an answer, or has proved that there is none.
    pub fn has_result(&self) -> bool {
        self.score.is_some() || self.status.is_proved()
    }

    pub fn hit_limit(&self) -> bool {
        self.stop != "finished"
    }

    /// The score on a scale where higher is better.
    pub fn merit(&self) -> Option<i128> {
        self.score.map(|score| self.merit_of(score))
    }

    pub fn merit_of(&self, score: Score) -> i128 {
        i128::from(self.goal().merit(1)) * i128::from(score)
    }

    /// The time without preparation.
    pub fn search_seconds(&self) -> f64 {
        (self.seconds - self.prepare_seconds).max(0.0)
    }

    /// The processor time without preparation. Where only the clock time of that was recorded, the
    /// processor is taken to have run evenly.
    pub fn search_cpu_seconds(&self) -> Option<f64> {
        let all = self.cpu_seconds?;
        let by_clock = all * (self.prepare_seconds / self.seconds.max(f64::MIN_POSITIVE));
        Some((all - self.prepare_cpu_seconds.unwrap_or(by_clock)).max(0.0))
    }

    /// The status as people read it: where any answer will do, none is "optimal".
    pub fn verdict(&self) -> String {
        crate::verdict(self.status, self.goal())
    }

    pub fn seconds_to_best(&self) -> Option<f64> {
        self.improvements.last().map(|best| best.seconds)
    }
}

pub fn goal_name(goal: Goal) -> Option<String> {
    GOALS.iter().find(|&&(_, known)| known == goal).map(|&(name, _)| name.into())
}

//! The record of one run: a line of JSON that users keep.
//!
//! Fields may be added within a format; each addition needs a default, so that old records still open.

mod reading;

use std::collections::BTreeMap;

use gridseek::{Goal, Score, Status};
use serde::{Deserialize, Deserializer, Serialize};

pub use reading::read;

use crate::exit::{Failure, Result};
use crate::item::Item;
use crate::options::Job;
use crate::registry::Kind;
use crate::setup::Texts;
use crate::solver::Solution;

pub const FORMAT: u32 = 1;

const GOALS: [(&str, Goal); 5] = [
    ("any", Goal::Any),
    ("first", Goal::First),
    ("least-cost", Goal::LeastCost),
    ("first-least-cost", Goal::FirstLeastCost),
    ("most-points", Goal::MostPoints),
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub version: String,
    pub puzzle: String,
    pub instance: String,
    pub instance_hash: String,
    #[serde(default)]
    pub index: Option<usize>,
    #[serde(default)]
    pub title: Option<String>,
    pub engine: String,
    /// Whether `engine` was one of `auto`'s.
    #[serde(default)]
    pub auto: bool,
    #[serde(default)]
    pub goal: Option<String>,
    pub seed: u64,
    pub threads: usize,
    #[serde(deserialize_with = "as_texts")]
    pub settings: BTreeMap<String, String>,
    /// The settings, sorted as in [`Setup`](crate::setup::Setup).
    #[serde(default)]
    pub problem: Option<Texts>,
    #[serde(default)]
    pub variant: Option<Texts>,
    pub disabled: Vec<String>,
    pub limits: Limits,
    #[serde(with = "StatusName")]
    pub status: Status,
    pub stop: String,
    pub score: Option<Score>,
    pub bound: Option<Score>,
    #[serde(default)]
    pub answer: Option<String>,
    pub nodes: u64,
    pub seconds: f64,
    #[serde(default)]
    pub cpu_seconds: Option<f64>,
    #[serde(default)]
    pub prepare_seconds: f64,
    pub peak_memory: u64,
    pub pruned: BTreeMap<String, u64>,
    #[serde(default)]
    pub moves_by: BTreeMap<String, u64>,
    pub improvements: Vec<Improvement>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub seconds: Option<f64>,
    pub nodes: Option<u64>,
    pub memory: u64,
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

/// What identifies an instance in records.
pub fn instance_hash(item: &Item) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(item.instance.text().as_bytes()))
}

impl Record {
    pub fn new(kind: &Kind, (item, hash): (&Item, &str), job: &Job, solution: &Solution) -> Self {
        let (Solution { outcome, answer, origins }, setup) = (solution, &job.setup);
        let stats = &outcome.stats;
        let improvement = |found: &gridseek::Improvement| Improvement {
            seconds: found.elapsed.as_secs_f64(),
            nodes: found.nodes,
            score: found.score,
        };
        Record {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            puzzle: kind.name.into(),
            instance: item.path.display().to_string(),
            instance_hash: hash.into(),
            index: Some(item.index),
            title: item.title.clone(),
            engine: outcome.engine.into(),
            auto: setup.solver.is_auto(),
            goal: goal_name(item.instance.goal()),
            seed: job.seed,
            threads: job.threads,
            settings: setup.given.clone(),
            problem: Some(setup.problem.clone()),
            variant: Some(setup.variant.clone()),
            disabled: job.disabled.clone(),
            limits: Limits {
                seconds: job.limits.time.map(|time| time.as_nanos() as f64 / 1e9),
                nodes: job.limits.nodes,
                memory: job.limits.memory as u64,
            },
            status: outcome.status,
            stop: outcome.stop.to_string(),
            score: outcome.score,
            bound: outcome.bound,
            answer: answer.clone(),
            nodes: stats.nodes,
            seconds: stats.elapsed.as_secs_f64(),
            cpu_seconds: Some(stats.processor_time.as_secs_f64()),
            prepare_seconds: stats.preparation.as_secs_f64(),
            peak_memory: stats.peak_memory as u64,
            pruned: stats.pruned.iter().map(|&(name, cuts)| (name.into(), cuts)).collect(),
            moves_by: origins.iter().map(|(&name, &moves)| (name.into(), moves)).collect(),
            improvements: stats.improvements.iter().map(improvement).collect(),
        }
    }

    pub fn to_line(&self) -> Result<String> {
        Ok(serde_json::to_string(self).map_err(Failure::new)? + "\n")
    }

    pub fn goal(&self) -> Goal {
        let named = GOALS.iter().find(|(name, _)| self.goal.as_deref() == Some(name));
        named.map_or(Goal::MostPoints, |&(_, goal)| goal)
    }

    /// Drops the answer, which may be large, unless the cross-check needs it.
    pub fn lightened(self) -> Self {
        let is_needed = self.goal.is_none() || self.goal().is_ordered();
        Record { answer: self.answer.filter(|_| is_needed), ..self }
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

    /// The status as people read it: where any answer will do, none is "optimal".
    pub fn verdict(&self) -> String {
        crate::summary::verdict(self.status, self.goal())
    }

    pub fn seconds_to_best(&self) -> Option<f64> {
        self.improvements.last().map(|best| best.seconds)
    }

    pub fn nodes_a_second(&self) -> Option<f64> {
        (self.search_seconds() > 0.0).then(|| self.nodes as f64 / self.search_seconds())
    }
}

pub fn goal_name(goal: Goal) -> Option<String> {
    GOALS.iter().find(|&&(_, known)| known == goal).map(|&(name, _)| name.into())
}

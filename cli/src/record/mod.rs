//! The record of one run: a line of JSON that users keep.
//!
//! Fields may be added within a format; each addition needs a default, so that old records still open.

mod count;
mod log;
mod origin;
mod reading;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gridseek::{Findings, Goal, Part, PartResult, Score, Status};
use serde::{Deserialize, Deserializer, Serialize};

pub use count::CountRecord;
pub use log::Log;
pub use origin::{Build, Machine};
pub use reading::read;

use crate::exit::{Failure, Result};
use crate::instance::Instance;
use crate::item::Item;
use crate::job::Job;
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
    pub finished: bool,
    pub order: Option<Vec<u32>>,
    /// The instance, so that `merge` can replay an answer on any machine.
    pub text: String,
}

impl PartRecord {
    fn planned(instance: &dyn Instance, job: &Job) -> Option<Self> {
        let (Part { number, count, .. }, engine) = (job.part?, job.setup.solver.name.into());
        Some(PartRecord { number, count, engine, text: instance.text(), ..PartRecord::default() })
    }

    fn with(self, result: &Option<PartResult>) -> Self {
        let PartResult { depth, is_finished: finished, order, .. } =
            result.clone().unwrap_or_default();
        PartRecord { depth, finished, order, ..self }
    }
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
pub fn instance_hash(instance: &dyn Instance) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(instance.text().as_bytes()))
}

impl Record {
    /// The record of a run that is yet to be made.
    pub fn planned(kind: &Kind, item: &Item, job: &Job) -> Result<Self> {
        let (instance, setup) = (item.instance()?, &job.setup);
        let seconds = |time: Option<Duration>| time.map(|time| time.as_nanos() as f64 / 1e9);
        Ok(Record {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            machine: Some(Machine::this().clone()),
            build: Some(Build::this().clone()),
            puzzle: kind.name.into(),
            instance: item.path.display().to_string(),
            instance_hash: instance_hash(instance),
            index: Some(item.index),
            title: item.title.clone(),
            engine: setup.solver.name.into(),
            auto: setup.solver.is_auto(),
            goal: goal_name(instance.goal()),
            seed: job.seed,
            threads: job.threads,
            settings: setup.given.clone(),
            problem: Some(setup.problem.clone()),
            variant: Some(setup.variant.clone()),
            disabled: job.disabled.clone(),
            limits: Limits {
                seconds: seconds(job.limits.time),
                cpu_seconds: seconds(job.limits.processor_time),
                nodes: job.limits.nodes,
                memory: job.limits.memory as u64,
            },
            any: job.any,
            part: PartRecord::planned(instance, job),
            ..Record::default()
        })
    }

    /// The record with its run's result.
    pub fn with(self, Solution { outcome, answer, start, origins, findings }: &Solution) -> Self {
        let stats = &outcome.stats;
        let improvement = |found: &gridseek::Improvement| Improvement {
            seconds: found.elapsed.as_secs_f64(),
            nodes: found.nodes,
            score: found.score,
        };
        Record {
            engine: if self.auto { outcome.engine.into() } else { self.engine },
            start: *start,
            part: self.part.map(|part| part.with(&outcome.part)),
            status: outcome.status,
            stop: outcome.stop.to_string(),
            score: outcome.score,
            bound: outcome.bound,
            answer: answer.clone(),
            answers: findings.as_ref().map(Findings::count),
            grade: findings.as_ref().and_then(|findings| Some(findings.grade?.to_string())),
            nodes: stats.nodes,
            seconds: stats.elapsed.as_secs_f64(),
            cpu_seconds: Some(stats.processor_time.as_secs_f64()),
            prepare_seconds: stats.preparation.as_secs_f64(),
            peak_memory: stats.peak_memory as u64,
            pruned: stats.pruned.iter().map(|&(name, cuts)| (name.into(), cuts)).collect(),
            moves_by: origins.iter().map(|(&name, &moves)| (name.into(), moves)).collect(),
            improvements: stats.improvements.iter().map(improvement).collect(),
            ..self
        }
    }

    /// The engine that was asked for.
    pub fn asked_engine(&self) -> &str {
        if self.auto { "auto" } else { &self.engine }
    }

    /// What two records share if they are of the same run, whenever it was made.
    pub fn identity(&self) -> String {
        let instance = (&self.puzzle, &self.instance_hash, &self.problem);
        let method = (self.asked_engine(), &self.variant, BTreeSet::from_iter(&self.disabled));
        let part = self.part.as_ref().map(|part| (part.number, part.count));
        let job = (self.limits, self.threads, self.seed, self.any, self.start, part);
        format!("{:?}", (instance, method, job))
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

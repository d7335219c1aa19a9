//! The record of one run: a line of JSON that users keep.
//!
//! Fields may be added within a format; each addition needs a default, so that old records still open.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use gridseek::{Engine, Goal, Score, Status};
use serde::{Deserialize, Deserializer, Serialize};

use crate::exit::{Failure, Result, say};
use crate::files;
use crate::instance::{Instance, Solution};
use crate::options::Job;

pub const FORMAT: u32 = 1;
/// Room for the answer on the largest board; it also ends an endless line.
const MAX_LINE: u64 = 1 << 29;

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
    pub engine: String,
    /// Whether `engine` was chosen by `auto`.
    #[serde(default)]
    pub auto: bool,
    #[serde(default)]
    pub goal: Option<String>,
    pub seed: u64,
    pub threads: usize,
    #[serde(deserialize_with = "as_texts")]
    pub settings: BTreeMap<String, String>,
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
    pub peak_memory: u64,
    pub pruned: BTreeMap<String, u64>,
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
pub struct Subject {
    puzzle: &'static str,
    path: String,
    hash: String,
    goal: Goal,
}

impl Subject {
    pub fn new(puzzle: &'static str, path: &Path, instance: &dyn Instance) -> Self {
        let hash = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(instance.text().as_bytes()));
        Subject { puzzle, path: path.display().to_string(), hash, goal: instance.goal() }
    }
}

impl Record {
    pub fn new(subject: &Subject, job: &Job, Solution { outcome, answer }: &Solution) -> Self {
        let stats = &outcome.stats;
        let improvement = |found: &gridseek::Improvement| Improvement {
            seconds: found.elapsed.as_secs_f64(),
            nodes: found.nodes,
            score: found.score,
        };
        Record {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            puzzle: subject.puzzle.into(),
            instance: subject.path.clone(),
            instance_hash: subject.hash.clone(),
            engine: outcome.engine.to_string(),
            auto: job.engine == Engine::Auto,
            goal: goal_name(subject.goal),
            seed: job.seed,
            threads: job.threads,
            settings: job.settings.iter().map(|(key, value)| (key.into(), value.into())).collect(),
            disabled: job.disabled.clone(),
            limits: Limits {
                seconds: job.limits.time.map(|time| time.as_secs_f64()),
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
            peak_memory: stats.peak_memory as u64,
            pruned: stats.pruned.iter().map(|&(name, cuts)| (name.into(), cuts)).collect(),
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
        self.score.map(|score| i128::from(self.goal().merit(1)) * i128::from(score))
    }

    pub fn seconds_to_best(&self) -> Option<f64> {
        self.improvements.last().map(|best| best.seconds)
    }

    pub fn nodes_a_second(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.nodes as f64 / self.seconds)
    }
}

pub fn goal_name(goal: Goal) -> Option<String> {
    GOALS.iter().find(|&&(_, known)| known == goal).map(|&(name, _)| name.into())
}

/// Reads a file of records. A last line that was cut off, as by a kill, earns only a warning.
pub fn read(path: &Path) -> Result<Vec<Record>> {
    let fail = |line: usize, cause: &dyn std::fmt::Display| {
        Failure::at(files::name(path), format_args!("line {line}: {cause}"))
    };
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .utf8_passthru(true)
        .build(files::open(path)?);
    let (mut text, mut records, mut cut_off) = (BufReader::new(text), Vec::new(), None);
    for number in 1.. {
        let opening = text
            .fill_buf()
            .map_err(|error| fail(number, &error))?
            .trim_ascii_start()
            .first()
            .copied();
        if opening.is_some_and(|byte| byte != b'{')
            && text.buffer().first().is_some_and(|byte| !byte.is_ascii_whitespace())
        {
            return Err(fail(number, &"expected a record, which is a line of JSON from --json"));
        }
        let mut line = Vec::new();
        if text
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .map_err(|error| fail(number, &error))?
            == 0
        {
            break;
        } else if line.len() as u64 == MAX_LINE {
            return Err(fail(number, &"this line is too long to be a record"));
        } else if line.trim_ascii().is_empty() {
            continue;
        } else if let Some(earlier) = cut_off {
            return Err(fail(earlier, &"this record is cut off, and is not the last"));
        }
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let line = line.trim_ascii();
        match serde_json::from_slice(line) {
            Ok(Header { format: FORMAT }) => {}
            Ok(Header { format }) => {
                return Err(fail(
                    number,
                    &format_args!(
                        "this record has format {format}, and this version reads {FORMAT}"
                    ),
                ));
            }
            Err(error) if error.is_eof() => {
                cut_off = Some(number);
                continue;
            }
            Err(_) => {}
        }
        let record: Record = serde_json::from_slice(line).map_err(|error| {
            let cause = error.to_string();
            fail(
                number,
                &format_args!("not a record: {}", cause.replace(" at line 1 column", " at column")),
            )
        })?;
        records.push(record.lightened());
    }
    if let Some(line) = cut_off {
        say(format_args!(
            "warning: {}: line {line}: the last record is cut off, and is skipped",
            files::name(path)
        ));
    }
    Ok(records)
}

//! Making the records of runs, and reading them from files.

use std::path::Path;
use std::time::Duration;

use gridseek::{Census, Findings, PartResult};
use gridseek_report::record::{self, Build, CountRecord, Improvement, Limits, Machine, PartRecord};
pub use gridseek_report::record::{FORMAT, Record};
use serde_json::Value;

use crate::exit::{Failure, Result, say};
use crate::files;
use crate::instance::Instance;
use crate::item::Item;
use crate::job::Job;
use crate::registry::Kind;
use crate::solution::Solution;

pub fn instance_hash(instance: &dyn Instance) -> String {
    format!("{:016x}", instance.hash())
}

/// The record of a run that is yet to be made.
pub fn planned(kind: &Kind, item: &Item, job: &Job) -> Result<Record> {
    let instance = item.instance()?;
    let setup = &job.setup;
    let seconds = |time: Option<Duration>| time.map(|time| time.as_nanos() as f64 / 1e9);
    Ok(Record {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        machine: Some(Machine::this().clone()),
        build: Build::this(),
        puzzle: kind.name.into(),
        instance: item.path.display().to_string(),
        instance_hash: instance_hash(instance),
        index: Some(item.index),
        title: item.title.clone(),
        engine: setup.engine.into(),
        auto: setup.is_auto(),
        goal: record::goal_name(instance.goal()),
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
        part: planned_part(instance, job),
        ..Record::default()
    })
}

/// That record with its run's result.
pub fn finished(planned: Record, solution: &Solution) -> Record {
    let Solution { outcome, answer, start, origins, findings } = solution;
    let stats = &outcome.stats;
    let improvement = |found: &gridseek::Improvement| Improvement {
        seconds: found.elapsed.as_secs_f64(),
        nodes: found.nodes,
        score: found.score,
    };
    Record {
        engine: if planned.auto { outcome.engine.into() } else { planned.engine },
        proved_by: outcome.prover.map(|prover| prover.to_string()),
        start: *start,
        part: planned.part.map(|part| finished_part(part, &outcome.part)),
        status: outcome.status,
        stop: outcome.stop.to_string(),
        score: outcome.score,
        bound: outcome.bound,
        answer: answer.clone(),
        answers: findings.as_ref().map(Findings::count),
        grade: findings.as_ref().and_then(|findings| Some(findings.grade?.to_string())),
        difficulty: findings.as_ref().and_then(|findings| findings.difficulty),
        conflict: findings.as_ref().and_then(|findings| findings.conflict.clone()),
        other: findings.as_ref().and_then(|findings| findings.answers.get(1).cloned()),
        nodes: stats.nodes,
        seconds: stats.elapsed.as_secs_f64(),
        cpu_seconds: Some(stats.processor_time.as_secs_f64()),
        prepare_seconds: stats.preparation.as_secs_f64(),
        prepare_cpu_seconds: Some(stats.preparation_processor_time.as_secs_f64()),
        peak_memory: stats.peak_memory as u64,
        pruned: stats.pruned.iter().map(|&(name, cuts)| (name.into(), cuts)).collect(),
        moves_by: origins.iter().map(|(&name, &moves)| (name.into(), moves)).collect(),
        improvements: stats.improvements.iter().map(improvement).collect(),
        ..planned
    }
}

pub fn of_count(kind: &Kind, item: &Item, job: &Job, census: &Census) -> Result<CountRecord> {
    let instance = item.instance()?;
    Ok(CountRecord {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        build: Build::this(),
        puzzle: kind.name.into(),
        instance_hash: instance_hash(instance),
        index: item.index,
        title: item.title.clone(),
        problem: job.setup.problem.clone(),
        variant: job.setup.variant.clone(),
        disabled: job.disabled.clone(),
        part: planned_part(instance, job).map(|part| finished_part(part, &census.part)),
        count: census.count,
        complete: census.complete,
        overflowed: census.has_overflowed,
        stop: census.stop.to_string(),
        nodes: census.stats.nodes,
        seconds: census.stats.elapsed.as_secs_f64(),
    })
}

fn planned_part(instance: &dyn Instance, job: &Job) -> Option<PartRecord> {
    let part = job.part?;
    Some(PartRecord {
        number: part.number,
        count: part.count,
        engine: job.setup.engine.into(),
        text: instance.text(),
        ..PartRecord::default()
    })
}

fn finished_part(planned: PartRecord, result: &Option<PartResult>) -> PartRecord {
    let PartResult { depth, top, is_finished, order, .. } = result.clone().unwrap_or_default();
    PartRecord { depth, top: Some(format!("{top:016x}")), finished: is_finished, order, ..planned }
}

/// The runs in a file, without the answers that no comparison needs.
pub fn read_runs(path: &Path) -> Result<Vec<Record>> {
    warned(path, record::read_runs(files::open(path)?))
}

/// The records in a file, of any kind.
pub fn read_values(path: &Path) -> Result<Vec<Value>> {
    warned(path, record::read_values(files::open(path)?))
}

fn warned<R>(path: &Path, read: std::result::Result<record::Read<R>, String>) -> Result<Vec<R>> {
    let name = files::name(path);
    let read = read.map_err(|cause| Failure::at(&name, cause))?;
    if let Some(line) = read.cut_off {
        say(format_args!(
            "warning: {name}: line {line}: the last record is cut off, and is skipped"
        ));
    }
    Ok(read.records)
}

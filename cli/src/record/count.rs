use gridseek::Census;
use serde::{Deserialize, Serialize};

use super::{FORMAT, PartRecord, instance_hash};
use crate::exit::{Failure, Result};
use crate::item::Item;
use crate::job::Job;
use crate::registry::Kind;
use crate::setup::Texts;

/// What `solve --count --json` prints.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CountRecord {
    pub format: u32,
    pub version: String,
    pub puzzle: String,
    pub instance_hash: String,
    pub index: usize,
    pub title: Option<String>,
    pub problem: Texts,
    pub variant: Texts,
    pub disabled: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<PartRecord>,
    pub count: u64,
    pub complete: bool,
    pub overflowed: bool,
    pub stop: String,
    pub nodes: u64,
    pub seconds: f64,
}

impl CountRecord {
    pub fn new(kind: &Kind, item: &Item, job: &Job, census: &Census) -> Result<Self> {
        let instance = item.instance()?;
        Ok(CountRecord {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            puzzle: kind.name.into(),
            instance_hash: instance_hash(instance),
            index: item.index,
            title: item.title.clone(),
            problem: job.setup.problem.clone(),
            variant: job.setup.variant.clone(),
            disabled: job.disabled.clone(),
            part: PartRecord::planned(instance, job).map(|part| part.with(&census.part)),
            count: census.count,
            complete: census.complete,
            overflowed: census.has_overflowed,
            stop: census.stop.to_string(),
            nodes: census.stats.nodes,
            seconds: census.stats.elapsed.as_secs_f64(),
        })
    }

    pub fn to_line(&self) -> Result<String> {
        Ok(serde_json::to_string(self).map_err(Failure::new)? + "\n")
    }
}

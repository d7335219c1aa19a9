use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Build, PartRecord, not_a_record, to_line};
use crate::{Result, Texts};

/// What `solve --count --json` prints.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CountRecord {
    pub format: u32,
    pub version: String,
    #[serde(default)]
    pub build: Option<Build>,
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
    pub fn from_value(value: &Value) -> Result<Self> {
        CountRecord::deserialize(value).map_err(not_a_record)
    }

    pub fn to_line(&self) -> String {
        to_line(self)
    }
}

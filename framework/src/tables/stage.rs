//! When a search moves on to larger tables. It counts nodes, so a cache cannot change it.

use super::Tables;
use crate::sync::lock;

/// A set of tables that a puzzle can [prepare](crate::Puzzle::prepare).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stage {
    nodes: u64,
    name: Option<String>,
}

impl Stage {
    /// Tables that take about as long to build as a search takes for `nodes` nodes. With 0 they are
    /// built before any search.
    pub fn costing(nodes: u64) -> Self {
        Stage { nodes, name: None }
    }

    /// Says that instances with this `name` use the same tables, so that their searches add up.
    pub fn shared_as(self, name: impl Into<String>) -> Self {
        Stage { name: Some(name.into()), ..self }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// A search without an answer tries for so many nodes before it waits for tables that others have earned.
const FIRST_TRY: u64 = 1 << 19;
/// In place of the nodes spent without a stage, once it is built.
const BUILT: u64 = u64::MAX;

pub(crate) struct StagePlan<'t> {
    tables: &'t Tables,
    stages: Vec<Stage>,
    /// The first stage that this search has not yet tried, and its own nodes.
    next: usize,
    own_nodes: u64,
    /// What each of its nodes counts for.
    factor: u64,
}

impl<'t> StagePlan<'t> {
    pub fn new(tables: &'t Tables, stages: Vec<Stage>, factor: u64) -> Self {
        StagePlan { tables, stages, next: 0, own_nodes: 0, factor }
    }

    /// The largest stage that is due, if any.
    pub fn take_due(&mut self, has_answer: bool) -> Option<usize> {
        let due = (self.next..self.stages.len())
            .rfind(|&stage| self.nodes_until(stage, has_answer) == 0)?;
        self.next = due + 1;
        Some(due)
    }

    pub fn nodes_until_due(&self, has_answer: bool) -> Option<u64> {
        let stages = self.next..self.stages.len();
        stages.map(|stage| self.nodes_until(stage, has_answer).div_ceil(self.factor)).min()
    }

    pub fn spend(&mut self, nodes: u64) {
        let nodes = nodes.saturating_mul(self.factor);
        self.own_nodes = self.own_nodes.saturating_add(nodes);
        for name in (self.next..self.stages.len()).filter_map(|stage| self.shared_name(stage)) {
            let spent = &mut lock(&self.tables.shared.spent);
            let spent = spent.entry(name.clone()).or_default();
            *spent = spent.saturating_add(nodes);
        }
    }

    /// Lets later searches take a stage at once.
    pub fn note_built(&mut self, stage: usize) {
        if let Some(name) = self.shared_name(stage) {
            lock(&self.tables.shared.spent).insert(name.clone(), BUILT);
        }
    }

    /// Drops a stage that a limit has stopped. Later searches must earn it anew.
    pub fn give_up(&mut self, stage: usize) {
        if let Some(name) = self.shared_name(stage) {
            lock(&self.tables.shared.spent).remove(name);
        }
        self.stages.truncate(stage);
        self.next = stage.saturating_sub(1);
    }

    fn nodes_until(&self, stage: usize, has_answer: bool) -> u64 {
        let of_all = |name| lock(&self.tables.shared.spent).get(name).copied();
        let cost = self.stages[stage].nodes;
        let spent = self.shared_name(stage).and_then(of_all).unwrap_or(0);
        let least_own = if has_answer || spent == BUILT { 0 } else { cost.min(FIRST_TRY) };
        cost.saturating_sub(spent.max(self.own_nodes)).max(least_own.saturating_sub(self.own_nodes))
    }

    fn shared_name(&self, stage: usize) -> Option<&String> {
        if self.tables.is_impartial { None } else { self.stages[stage].name.as_ref() }
    }
}

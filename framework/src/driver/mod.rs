//! The one driver of all searches. It owns the limits, the threads, the turns of `auto`'s members and the
//! stages of tables. It knows no puzzle and no engine: it holds a [`Task`], and the searches that this
//! starts.

mod lineup;
mod options;
mod portfolio;
mod round;
mod shares;
mod task;

use std::time::{Duration, Instant};

pub(crate) use lineup::Lineup;
pub(crate) use options::{AUTO, Options, Selection};
use portfolio::Portfolio;
use round::Allowance;
pub(crate) use task::{Assignment, Outline, Problem, Report, Searching, Task};

use crate::engine::{Common, Exhausted, Prover};
use crate::error::Error;
use crate::model::{Meter, Stop};
use crate::tables::{Stage, StagePlan, Workshop};

/// An inner search reports to the outer one after so many nodes.
const INNER_TURN: u64 = 1 << 12;
/// A search that may get more threads looks for them after this share of its time so far, within
/// these bounds.
const LOOK_SHARE: u32 = 8;
const LOOKS: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(50)];

/// Drives one search from its start to its end.
pub(crate) struct Driver<'d> {
    pub options: &'d Options,
    pub selection: &'d Selection,
    pub common: &'d Common<'d>,
    /// The meter of the search on whose behalf this one runs.
    pub outer: Option<&'d mut Meter>,
    /// Whether it must keep to one thread.
    pub is_alone: bool,
}

/// What the account does not tell of a finished search.
#[derive(Default)]
pub(crate) struct Summary {
    /// The engine that led at the end.
    pub lead: &'static str,
    /// The time that went into tables: by the clock, and of the processor.
    pub preparation: Duration,
    pub preparation_processor_time: Duration,
}

impl Driver<'_> {
    /// Searches `task`. Whenever that has cost as much as the next of `stages` would, it starts anew with
    /// those tables, and keeps its best answer and its bound.
    pub fn run(mut self, task: &mut dyn Task, stages: Vec<Stage>) -> Result<Summary, Error> {
        let account = &self.common.account;
        let tables = self.options.tables.clone().unwrap_or_default();
        // A part moves on when the whole search would have.
        let parts = self.options.part.map_or(1, |part| part.count.into());
        let mut plan = StagePlan::new(&tables, stages, parts);
        let mut summary = Summary::default();
        // It holds the memory of the tables in use.
        let mut _workshop = None;
        loop {
            if let Some(stage) = plan.take_due(account.has_answer()) {
                let mut workshop = Workshop::new(&tables, &account.budget, self.options.threads);
                match self.prepare(task, stage, &mut workshop, &mut summary) {
                    Ok(()) => {
                        plan.note_built(stage);
                        _workshop = Some(workshop);
                    }
                    Err(Error::Stopped) => plan.give_up(stage),
                    Err(error) => return Err(error),
                }
            }
            let lineup = Lineup::new(task.problem(), self.selection, self.options)?;
            summary.lead = lineup.lead().profile.name;
            account.forget_place();
            let mut nodes_before = account.budget.nodes();
            if !task.open_root(summary.lead, self.options.part) {
                account.conclude(Exhausted::InOrder, Prover::RootBound);
            }

            let mut portfolio = Portfolio::new(task, self.common, self.options.seed, lineup);
            loop {
                let nodes = account.budget.nodes() - nodes_before;
                nodes_before += nodes;
                plan.spend(nodes);
                self.report_to_outer(nodes);
                if account.budget.check(Instant::now()).is_some() {
                    return Ok(summary);
                }
                let nodes_until_stage = plan.nodes_until_due(account.has_answer());
                if nodes_until_stage == Some(0) {
                    break;
                }
                let mut slots = portfolio.next_round(self.allowance(nodes_until_stage))?;
                let reports = match &mut slots[..] {
                    [only] => vec![only.search.take_turn(&only.turn, only.threads)],
                    _ => round::side_by_side(slots, self.common),
                };
                portfolio.settle(&reports);
                summary.lead = portfolio.lead_name();
            }
            drop(portfolio);
            portfolio::await_freeing(&account.budget);
        }
    }

    fn prepare(
        &self,
        task: &mut dyn Task,
        stage: usize,
        workshop: &mut Workshop,
        summary: &mut Summary,
    ) -> Result<(), Error> {
        let budget = &self.common.account.budget;
        let start = Instant::now();
        let processor_before = budget.processor_time();
        let mut result = Ok(());
        workshop.run(&mut |workshop| result = task.prepare(stage, workshop));
        summary.preparation += start.elapsed();
        summary.preparation_processor_time += budget.processor_time() - processor_before;
        result
    }

    /// What the next round may use.
    fn allowance(&self, nodes_until_stage: Option<u64>) -> Allowance {
        let mut allowance = Allowance { threads: 1, nodes: u64::MAX, until: None };
        if self.outer.is_some() {
            allowance.nodes = INNER_TURN;
        }
        let may_share = self.options.threads > 1 || self.options.allowance.is_some();
        if may_share && !self.is_alone {
            let elapsed = self.common.account.budget.elapsed();
            let warm_up = self.common.schedule.warm_up;
            if elapsed < warm_up {
                allowance.until = Some(Instant::now() + (warm_up - elapsed));
            } else {
                allowance.threads = self.common.threads.provide(self.options.threads_by_now());
                let pause = (elapsed / LOOK_SHARE).clamp(LOOKS[0], LOOKS[1]);
                allowance.until = self.options.allowance.as_ref().map(|_| Instant::now() + pause);
            }
        }
        if let Some(nodes) = nodes_until_stage {
            allowance.nodes = allowance.nodes.min(nodes.div_ceil(allowance.threads as u64));
        }
        allowance
    }

    fn report_to_outer(&mut self, nodes: u64) {
        let Some(outer) = &mut self.outer else { return };
        if !outer.work(nodes) || self.options.cancel.is_cancelled() {
            self.common.account.budget.halt(Stop::Interrupt);
        }
    }
}

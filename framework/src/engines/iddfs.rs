use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::dfs::OnePass;
use crate::engine::{Advance, DepthFirst, Discrepancies, Facts, Lead, Merit, Model, Order, Pause};
use crate::engine::{Progress, SearchEngine, Started, Table, Threads, Threshold, Worker};
use crate::error::Error;
use crate::model::{Goal, Repeats, State, Weights};
use crate::settings::Settings;

/// The pass without discrepancies is made once for so many nodes of a first round. Each discrepancy
/// divides that number of passes by 32.
const NODES_A_REPEAT: u64 = 16;
/// Within so many first rounds' nodes of reaching a state, and as many for each unit of credit,
/// discrepancies there are free. That settles the end of a game, where the guide is least to be trusted
/// (Harvey's bounded backtracking).
const FREE_ROUNDS: u64 = 4;

/// Iterative deepening: depth-first passes under a threshold that grows.
///
/// For least cost this is IDA*: the threshold starts at the root's bound and rises to the least
/// cost that the last pass cut off, so the first answer is the best. For most points it is on the
/// discrepancies from the guide's order, so that every pass plays whole games. For any answer it is
/// on the number of moves. A pass that cuts nothing off proves the result. Its memory is the
/// current line.
#[derive(Debug, Clone, Default)]
pub struct Iddfs;

impl SearchEngine for Iddfs {
    const NAME: &str = "iddfs";
    const ABOUT: &str = "Iterative deepening; IDA* for least cost";
    const THREADS: Threads = Threads::Shared;
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Iddfs)
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        if worker.model().goal() == Goal::MostPoints {
            Box::new(LimitedDiscrepancies::new(worker))
        } else {
            deepen(worker, None)
        }
    }

    fn leads(facts: &Facts) -> Lead {
        if facts.goal == Goal::LeastCost && !facts.has_key { Lead::Good } else { Lead::Never }
    }
}

/// Deepens on the cost, or else on the moves.
pub(super) fn deepen<'a, M: Model>(
    worker: &mut Worker<'a, M>,
    table: Option<Table<M>>,
) -> Started<'a, M> {
    let model = worker.model();
    let goal = model.goal();
    // There is nothing to deepen at an exact length, and the first answer need not be a short one.
    if model.length().is_exact() || goal == Goal::First {
        return Box::new(OnePass::new(worker, table));
    }
    let is_often = M::State::repeats(model.rules()) == Repeats::Often;
    Box::new(Deepening {
        threshold: if goal.minimises() {
            Threshold::Merit(Merit::MAX)
        } else {
            Threshold::Moves(1)
        },
        pass: None,
        table,
        passes: 0,
        looks_for_repeats: is_often || goal.is_ordered() || !model.can_cycle(),
    })
}

struct Deepening<'a, M: Model> {
    threshold: Threshold,
    pass: Option<DepthFirst<'a, M>>,
    table: Option<Table<M>>,
    passes: u64,
    /// Where play repeats rarely, it begins to once a very long line or very many passes suggest
    /// that it goes in circles.
    looks_for_repeats: bool,
}

impl<'a, M: Model + 'a> Deepening<'a, M> {
    fn next_pass(&mut self, worker: &mut Worker<M>) -> DepthFirst<'a, M> {
        let schedule = worker.schedule();
        self.looks_for_repeats |= self.passes >= schedule.patience;
        self.passes += 1;
        worker.begin_pass(Some(self.threshold));
        if self.looks_for_repeats {
            DepthFirst::listed(worker)
        } else {
            DepthFirst::listed_unless_longer(worker, schedule.first_round as usize)
        }
    }
}

impl<'a, M: Model + 'a> Advance<M> for Deepening<'a, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        let pass = match &mut self.pass {
            Some(pass) => pass,
            None => {
                let pass = self.next_pass(worker);
                self.pass.insert(pass)
            }
        };
        match pass.advance(worker, self.table.as_mut()) {
            Pause::Yielded => return Progress::Paused,
            Pause::GaveUp => self.looks_for_repeats = true,
            Pause::Finished => match worker.exhausted() {
                Some(next) => self.threshold = next,
                None => return Progress::Finished,
            },
        }
        self.pass = None;
        Progress::Paused
    }
}

/// Limited discrepancy search (Harvey and Ginsberg, 1995). A discrepancy often just plays the same
/// moves in another order, so the cheap first passes are repeated with the guide's weights drawn anew.
struct LimitedDiscrepancies<'a, M: Model> {
    pass: DepthFirst<'a, M>,
    limit: Discrepancies,
    /// The passes so far with this credit.
    repeats: u64,
}

impl<'a, M: Model + 'a> LimitedDiscrepancies<'a, M> {
    fn new(worker: &mut Worker<M>) -> Self {
        Self::with(worker, 0, Weights::default(), 1)
    }

    fn with(worker: &mut Worker<M>, credit: u32, weights: Weights, repeats: u64) -> Self {
        let free_nodes = FREE_ROUNDS * worker.schedule().first_round * (1 + u64::from(credit));
        let limit =
            Discrepancies { credit, free_nodes, is_short: Arc::new(AtomicBool::new(false)) };
        let pass = DepthFirst::in_order(worker, Order::limited(weights, limit.clone()));
        LimitedDiscrepancies { pass, limit, repeats }
    }
}

impl<'a, M: Model + 'a> Advance<M> for LimitedDiscrepancies<'a, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        if self.pass.advance(worker, None) == Pause::Yielded {
            return Progress::Paused;
        }
        if !self.limit.is_short.load(Relaxed) {
            worker.exhausted();
            return Progress::Finished;
        }
        let credit = self.limit.credit;
        let most_repeats = worker.schedule().first_round / NODES_A_REPEAT;
        let weights = Weights::default().redrawn(worker.rng(), 0.5);
        *self = if self.repeats < most_repeats.unbounded_shr(credit.saturating_mul(5)) {
            Self::with(worker, credit, weights, self.repeats + 1)
        } else {
            Self::with(worker, credit.saturating_add(1 + credit / 2), weights, 1)
        };
        Progress::Paused
    }
}

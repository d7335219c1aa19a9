//! Counting and listing answers.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Census, Execution, PartResult, Search};
use crate::engine::Team;
use crate::engines::{self, Sink};
use crate::error::Error;
use crate::model::{Engine, Model, MoveOf, State, Stop};
use crate::sync::lock;

/// If no two lines meet within so many nodes, `auto` counts without merging, on all threads.
const MERGING_TRIAL: u64 = 1 << 15;

impl Search {
    /// Counts the answers of a goal that is met or not: the lines of play that end in one.
    ///
    /// This is a depth-first search without the pruners that drop answers. Under `Auto` and `Tt`,
    /// where play cannot repeat, it searches below each [counting key](crate::State::counting_key)
    /// only once, on one thread.
    pub fn count<M: Model>(&self, problem: &M) -> Result<Census, Error> {
        self.census(problem, None, &|_| ControlFlow::Continue(()))
    }

    /// Like [`count`](Search::count), on one thread, and hands `visit` each answer in order.
    pub fn for_each_answer<M: Model>(
        &self,
        problem: &M,
        visit: impl FnMut(&[MoveOf<M>]) -> ControlFlow<()> + Send,
    ) -> Result<Census, Error> {
        let (search, visit) = (self.clone().with_engine(Engine::Dfs).threads(1), Mutex::new(visit));
        search.census(problem, None, &|moves| lock(&visit)(&moves()))
    }

    /// Counts up to `most` answers, and hands `visit` those that it meets. With a `most` that is all
    /// of them.
    pub(crate) fn census<M: Model>(
        &self,
        model: &M,
        most: Option<u64>,
        visit: Sink<MoveOf<M>>,
    ) -> Result<Census, Error> {
        if model.goal().is_scored() {
            let cause = "answers can be listed and counted only under a goal that is met or not";
            return Err(Error::Usage(format!("{cause}; this one asks for the best score")));
        }
        let (options, budget) = (&self.options, self.options.budget());
        let mut execution = Execution::new(options, model, budget.clone(), None)?;
        execution.plan_split(model, true);
        let run = execution.run(model, true);
        let mut team = Team::new(&run, "", options.threads, options.seed);

        let (met, enough) = (AtomicU64::new(0), most.map_or(1 << 64, u128::from));
        let sink: Sink<MoveOf<M>> = &|moves| {
            let is_enough = u128::from(met.fetch_add(1, Relaxed)) + 1 >= enough;
            visit(moves)?;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (has_the_top, mut count) = (options.part.is_none_or(|part| part.number == 1), 0);
        if enough > 0
            && execution.open_root(&mut team, |_| _ = has_the_top.then(|| sink(&Vec::new)))
        {
            let has_key = model.problem().root.counting_key(model.rules()).is_some();
            let can_merge = has_key && !model.can_cycle() && options.part.is_none();
            let patience = match self.engine {
                Engine::Tt if can_merge => Some(u64::MAX),
                Engine::Auto if can_merge => Some(team.leader().scaled(MERGING_TRIAL)),
                _ => None,
            };
            match patience
                .and_then(|it| engines::count_merging(&mut team, sink, (most.is_some(), it)))
            {
                Some(merged) => count = merged,
                None => {
                    met.store(0, Relaxed);
                    engines::enumerate(&mut team, sink);
                }
            }
        }
        count += u128::from(met.load(Relaxed));
        let (is_finished, costs) = (budget.is_whole() && count < enough, team.finish());
        execution.costs.add(&costs);
        let part = execution.split.map(|split| PartResult {
            depth: split.depth,
            is_finished,
            order: None,
        });
        Ok(Census {
            count: count.min(enough).try_into().unwrap_or(u64::MAX),
            complete: is_finished && part.is_none(),
            has_overflowed: most.is_none() && count >= enough,
            stop: budget.stop().unwrap_or(Stop::Finished),
            part,
            stats: execution.finish(model).stats,
        })
    }
}

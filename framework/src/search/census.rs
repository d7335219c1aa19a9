//! Counting and listing answers.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Census, Execution, Search};
use crate::engine::Team;
use crate::engines::{self, Sink};
use crate::error::Error;
use crate::model::{Engine, Model, MoveOf, Stop};
use crate::sync::lock;

impl Search {
    /// Counts the answers of a goal that is met or not: the lines of play that end in one.
    ///
    /// This is a depth-first search without the pruners that drop answers. Under [`Engine::Tt`],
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
        let mut execution = Execution::new(options, model, budget.clone(), None);
        let run = execution.run(model, true)?;
        let mut team = Team::new(&run, "", options.threads, options.seed);

        let (met, enough) = (AtomicU64::new(0), most.map_or(1 << 64, u128::from));
        let sink: Sink<MoveOf<M>> = &|moves| {
            let is_enough = u128::from(met.fetch_add(1, Relaxed)) + 1 >= enough;
            visit(moves)?;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut count = 0;
        if enough > 0 && execution.open_root(&mut team, |_| _ = sink(&Vec::new)) {
            if self.engine == Engine::Tt && !model.can_cycle() {
                count = engines::count_merging(&mut team, sink, most.is_some());
            } else {
                engines::enumerate(&mut team, sink);
            }
        }
        count += u128::from(met.load(Relaxed));
        let (complete, costs) = (budget.is_whole() && count < enough, team.finish());
        execution.add(costs);
        Ok(Census {
            count: count.min(enough).try_into().unwrap_or(u64::MAX),
            complete,
            has_overflowed: most.is_none() && count >= enough,
            stop: budget.stop().unwrap_or(Stop::Finished),
            stats: execution.finish().stats,
        })
    }
}

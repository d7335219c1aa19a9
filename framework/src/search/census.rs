//! Counting and listing answers.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::execute::open_root;
use super::{Census, Execution, Search};
use crate::engine::{Run, Team};
use crate::engines::{self, Sink};
use crate::error::Error;
use crate::model::{Chain, Engine, Model, MoveOf, Objective, Problem, Pruners, State, Stop};
use crate::sync::lock;

impl Search {
    /// Counts the answers of a goal that is met or not: the lines of play that end in one.
    ///
    /// This is a depth-first search without the pruners that drop answers. Under [`Engine::Tt`],
    /// where play cannot repeat, it counts the lines from each exact key only once, on one thread.
    pub fn count<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
    ) -> Result<Census, Error> {
        self.census(problem, None, None)
    }

    /// Like [`count`](Search::count), and stops on reaching `most`.
    pub fn count_up_to<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
        most: u64,
    ) -> Result<Census, Error> {
        self.census(problem, Some(most), None)
    }

    /// Like [`count`](Search::count), on one thread, and hands `visit` each answer in order.
    pub fn for_each_answer<S: State, O: Objective<S>, P: Pruners<S>>(
        &self,
        problem: &Problem<S, O, P>,
        visit: impl FnMut(&[S::Move]) -> ControlFlow<()> + Send,
    ) -> Result<Census, Error> {
        let visit = Mutex::new(visit);
        self.census(problem, None, Some(&|moves| lock(&visit)(&moves())))
    }

    fn census<M: Model>(
        &self,
        model: &M,
        most: Option<u64>,
        visit: Option<Sink<MoveOf<M>>>,
    ) -> Result<Census, Error> {
        if model.goal().is_scored() {
            let cause = "answers can be listed and counted only under a goal that is met or not";
            return Err(Error::Usage(format!("{cause}; this one asks for the best score")));
        }
        let drops = <M::Pruners as Chain<M::State>>::DROP_ANSWERS.iter().enumerate();
        let dropping: u8 = drops.map(|(index, &drops)| u8::from(drops) << index).sum();
        let mut execution = Execution::new(model.goal(), self.fresh_budget(), None);
        let (account, enabled) = (&execution.account, self.enabled(M::Pruners::NAMES)?);
        let mut run = Run::new(model, account, enabled & !dropping);
        run.is_eager = self.is_eager;
        let threads = if visit.is_some() { 1 } else { self.threads };
        let mut team = Team::new(&run, "", threads, self.seed);

        let (met, enough) = (AtomicU64::new(0), most.map_or(1 << 64, u128::from));
        let sink: Sink<MoveOf<M>> = &|moves| {
            let is_enough = u128::from(met.fetch_add(1, Relaxed)) + 1 >= enough;
            visit.map_or(ControlFlow::Continue(()), |visit| visit(moves))?;
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut count = 0;
        if enough > 0 && open_root(&mut team, account, |_| _ = sink(&Vec::new)) {
            if self.engine == Engine::Tt && visit.is_none() && !model.can_cycle() {
                count = engines::count_merging(&mut team, enough);
            } else {
                engines::enumerate(&mut team, sink);
            }
        }
        count += u128::from(met.load(Relaxed));
        let complete = account.budget.is_sound() && count < enough;
        let (stop, costs) = (account.budget.stop().unwrap_or(Stop::Finished), team.disband());
        execution.add(costs);
        Ok(Census {
            count: count.min(enough).try_into().unwrap_or(u64::MAX),
            complete,
            has_overflowed: most.is_none() && count >= enough,
            stop,
            stats: execution.take_stats(),
        })
    }
}

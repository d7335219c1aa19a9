use std::any::Any;
use std::iter;

use gridseek::engine::{Line, Model, MoveOf, SearchEngine, Team, Worker};
use gridseek::{Error, Settings};

use super::{Board, Learner, Mark, Verdict, probe};
use crate::store::Halt;

/// The conflicts between two looks at whether other threads can join in.
const SLICE: u64 = 256;

/// Probing at the root, and then clause learning with restarts. It runs on a [`Board`] alone.
///
/// From each conflict it learns a clause that rules out its cause, wherever that arises again. It
/// proves that there is no answer once a conflict rests on no choice. Threads run side by side, each
/// with other first choices. Near the memory limit it forgets clauses.
#[derive(Debug, Clone, Default)]
pub struct Learn;

impl SearchEngine for Learn {
    const NAME: &str = "learn";
    const ABOUT: &str = "Probing and clause learning, for pencil puzzles";

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Learn)
    }

    fn declines<M: Model>(&self, problem: &M) -> Option<String> {
        board(problem).is_none().then(|| "it needs rules that are stated as constraints".into())
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        let Some(mut store) = board(team.model()).and_then(|board| board.store.clone()) else {
            return;
        };
        match probe(&mut store, team.leader().meter()) {
            Ok(()) => {}
            Err(Halt::Conflict) => return conclude(team.leader(), Verdict::Refuted),
            Err(Halt::Limit) => return,
        }
        let mut first = Learner::new(store.clone(), None, team.leader().meter());
        loop {
            let verdict = first.solve(&[], SLICE, team.leader().meter());
            conclude(team.leader(), verdict);
            if !team.leader().meter().look() {
                return;
            } else if team.muster() > 1 {
                break;
            }
        }
        team.share(iter::once(Some(first)).chain(iter::repeat_with(|| None)), |worker, learner| {
            let mut rng = worker.rng().clone();
            let mut learner = learner
                .unwrap_or_else(|| Learner::new(store.clone(), Some(&mut rng), worker.meter()));
            let verdict = learner.solve(&[], u64::MAX, worker.meter());
            conclude(worker, verdict);
        });
    }
}

fn board<M: Model>(problem: &M) -> Option<&Board> {
    (&problem.problem().root as &dyn Any).downcast_ref()
}

fn conclude<M: Model>(worker: &mut Worker<M>, verdict: Verdict) {
    match verdict {
        Verdict::Answer(cells) => {
            let mark = Mark::Answer(cells.into());
            worker.offer(1, || {
                Line::from_iter((&mark as &dyn Any).downcast_ref::<MoveOf<M>>().cloned())
            });
        }
        Verdict::Refuted => _ = worker.exhausted(),
        Verdict::Undecided => {}
    }
}

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use gridseek::engine::{
    Advance, EngineEntry, Lead, Line, Profile, Progress, Started, Threads, Worker,
};
use gridseek::{Choice, Claim, EngineFor, Engines, Error, Method, Problem, Settings};

use super::{Board, Filled, Learner, Mark, Verdict, probe};
use crate::plain::End;
use crate::store::Halt;
use crate::{Logic, Pencil};

/// The conflicts between two chances to pause.
const SLICE: u64 = 256;
/// The guesses that a small model gets before clause learning takes over: a few milliseconds' worth.
pub(crate) const GUESSES: u64 = 10_000;

type Rules = Problem<Board, Filled>;

/// The built-in engines and [`Learn`]. They are compiled here, so that no pencil puzzle's crate does it again.
pub(crate) fn all_engines() -> Vec<Arc<dyn EngineEntry<Rules>>> {
    let mut entries: Vec<Arc<dyn EngineEntry<Rules>>> = Vec::new();
    gridseek::engines::add_built_in(&mut entries);
    entries.push(Arc::new(Learn));
    entries
}

/// Probing at the root, and then clause learning with restarts. It runs on a [`Board`] alone.
///
/// A small model of integers that must differ first gets a plain search on bit sets.
///
/// From each conflict it learns a clause that rules out its cause, wherever that arises again. It
/// proves that there is no answer once a conflict rests on no choice. Threads run side by side, each
/// with other first choices, as far as their copies fit the memory. Near the limit it forgets clauses.
#[derive(Debug, Clone, Default)]
pub struct Learn;

impl Learn {
    /// The name on the command line and in records.
    pub const NAME: &str = "learn";
}

impl EngineEntry<Rules> for Learn {
    fn profile(&self) -> Profile {
        Profile {
            name: Learn::NAME,
            about: "Probing and clause learning, for pencil puzzles",
            settings: &[],
            is_anytime: false,
            threads: Threads::Shared,
            splits: false,
            check_settings: |_| Ok(()),
            suits: |_| true,
            leads: |_| Lead::Alone,
            joins: |_, _| Vec::new(),
        }
    }

    fn start<'a>(
        &self,
        _: &Settings,
        _: &mut Worker<'a, Rules>,
    ) -> Result<Started<'a, Rules>, Error> {
        Ok(Box::new(Learning { has_begun: false, learners: Vec::new(), claims: Vec::new() }))
    }
}

impl Method<Rules> for Learn {
    fn name(&self) -> &'static str {
        Learn::NAME
    }

    fn entries(&self) -> Vec<&dyn EngineEntry<Rules>> {
        vec![self]
    }
}

impl<P: Pencil> EngineFor<Logic<P>> for Learn {
    fn add_to(engines: Engines<Logic<P>>) -> Engines<Logic<P>> {
        engines.with_entry(Learn)
    }
}

impl<P: Pencil> From<Learn> for Choice<Logic<P>> {
    fn from(_: Learn) -> Self {
        let engines = Engines::none().with_entry(Learn).into();
        Choice::new(&engines, Learn::NAME, &Settings::new()).expect("the list has it")
    }
}

struct Learning {
    has_begun: bool,
    /// One for each thread. The model's own claim pays for the first, and these for the others.
    learners: Vec<Mutex<Learner>>,
    claims: Vec<Claim>,
}

impl Advance<Rules> for Learning {
    fn advance(&mut self, worker: &mut Worker<Rules>) -> Progress {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.begin(worker);
        }
        if self.learners.is_empty() {
            return Progress::Finished;
        }
        self.add_learners(worker);
        worker.share(&|worker, number| {
            let Some(Ok(mut learner)) = self.learners.get(number).map(Mutex::lock) else { return };
            while worker.has_turn() {
                let verdict = learner.solve(&[], SLICE, worker.meter());
                conclude(worker, verdict);
            }
        });
        Progress::Paused
    }
}

impl Learning {
    /// Makes the first learner, unless the fast path or probing decides.
    fn begin(&mut self, worker: &mut Worker<Rules>) {
        let root = &worker.model().root;
        if let Some(small) = root.small() {
            let mut verdict = Verdict::Undecided;
            let end = small.search(GUESSES, None, worker.meter(), &mut |answer| {
                verdict = Verdict::Answer(answer);
                ControlFlow::Break(())
            });
            match end {
                End::Exhausted => return conclude(worker, Verdict::Refuted),
                End::Stopped => return conclude(worker, verdict),
                End::OverBudget => {}
            }
        }
        let Some(mut store) = root.store().cloned() else { return };
        match probe(&mut store, worker.meter()) {
            Ok(()) => self.learners.push(Learner::new(store, None, worker.meter()).into()),
            Err(Halt::Conflict) => conclude(worker, Verdict::Refuted),
            Err(Halt::Limit) => {}
        }
    }

    fn add_learners(&mut self, worker: &mut Worker<Rules>) {
        while self.learners.len() < worker.threads()
            && worker.meter().look()
            && let Ok(first) = self.learners[0].get_mut()
            && let Some(claim) = worker.meter().claim(first.bytes_of_a_copy())
        {
            let store = first.root();
            let mut rng = gridseek::Rng::new(worker.rng().bits());
            self.learners.push(Learner::new(store, Some(&mut rng), worker.meter()).into());
            self.claims.push(claim);
        }
    }
}

fn conclude(worker: &mut Worker<Rules>, verdict: Verdict) {
    match verdict {
        Verdict::Answer(cells) => worker.offer(1, || Line::new().then(Mark::Answer(cells.into()))),
        Verdict::Refuted => _ = worker.exhausted(),
        Verdict::Undecided => {}
    }
}

//! A problem and its engines as the driver sees them. Their types end here.

use super::execute::Prepare;
use crate::driver::{Assignment, Outline, Problem, Report, Searching, Task};
use crate::engine::{EngineEntry, Facts, Line, Offer, Part, Profile, Progress, Prover, Role, Run};
use crate::engine::{Finding, Started, Top, Worker, best_case};
use crate::error::Error;
use crate::model::{Meter, Model, MoveOf, Score, Stop, Turn, Way, Workspace};
use crate::tables::Workshop;

/// A problem, and the list of its engines.
pub(crate) struct Listed<'p, M: Model> {
    pub problem: &'p M,
    pub engines: &'p [&'p dyn EngineEntry<M>],
    /// The problem with the latest tables.
    prepared: Option<M>,
    pub has_start: bool,
}

impl<'p, M: Model> Listed<'p, M> {
    pub fn new(problem: &'p M, engines: &'p [&'p dyn EngineEntry<M>]) -> Self {
        Listed { problem, engines, prepared: None, has_start: false }
    }

    fn current(&self) -> &M {
        self.prepared.as_ref().unwrap_or(self.problem)
    }

    fn facing(&self, way: Way) -> &M {
        match self.current().backward() {
            Some((backward, _)) if way == Way::Backward => backward,
            _ => self.current(),
        }
    }
}

impl<M: Model> Problem for Listed<'_, M> {
    fn profiles(&self) -> Vec<Profile> {
        let mut profiles = Vec::with_capacity(self.engines.len());
        for engine in self.engines {
            profiles.push(engine.profile());
        }
        profiles
    }

    fn has_backward(&self) -> bool {
        self.current().backward().is_some()
    }

    fn outline(&self, way: Way) -> Outline {
        let model = self.facing(way);
        Outline {
            facts: Facts { has_start: self.has_start, ..Facts::of(model) },
            recommended: model.problem().recommended,
        }
    }

    fn declines(&self, assignment: &Assignment) -> Option<String> {
        self.engines[assignment.engine].declines(&assignment.settings, self.facing(assignment.way))
    }
}

/// The same in the course of a search.
pub(super) struct Posed<'p, M: Model> {
    pub listed: Listed<'p, M>,
    pub prepare: Option<&'p Prepare<'p, M>>,
    pub run: &'p Run<'p, MoveOf<M>>,
}

impl<M: Model> Posed<'_, M> {
    fn take_root_as_answer(&self, score: Score, lead: &'static str, part: Option<Part>) {
        let Some(sink) = self.run.sink else {
            let offer = Offer { score, length: Some(0), engine: lead, place: Some(Vec::new()) };
            return self.run.offer(offer, Some(Line::new()));
        };
        if part.is_none_or(|part| part.number == 1) {
            // The root is closed, so the count ends here in any case.
            _ = sink.take(&Vec::new);
        }
    }
}

impl<M: Model> Task for Posed<'_, M> {
    fn problem(&self) -> &dyn Problem {
        &self.listed
    }

    fn prepare(&mut self, stage: usize, workshop: &mut Workshop) -> Result<(), Error> {
        if let Some(prepare) = self.prepare {
            self.listed.prepared = Some(prepare(stage, workshop)?);
        }
        Ok(())
    }

    fn open_root(&self, lead: &'static str, part: Option<Part>) -> bool {
        let model = self.listed.current();
        let account = &self.run.common.account;
        account.budget.add_nodes(1);
        if model.problem().refutation.is_some() {
            return false;
        }
        if let Some(bound) = best_case(model, &model.problem().root, 0, &mut Workspace::new()) {
            account.lower_ceiling(bound, Prover::RootBound);
        }
        let role = Role::new(lead, Way::Forward, false);
        let mut worker = Worker::new(self.run, model, role, Meter::new(&account.budget), 0);
        // An answer to start from must not hide one that ties with it and comes first.
        worker.follow_order_from(&[]);
        let finding = assess_root(&mut worker);
        if let Some(score) = finding.answer {
            self.take_root_as_answer(score, lead, part);
        }
        if let Some(part) = part
            && finding.open
            && self.run.top.get().is_none()
        {
            match Top::plan(&mut worker, part) {
                Some(top) => _ = self.run.top.set(top),
                None => account.budget.halt(worker.meter().stop().unwrap_or(Stop::Finished)),
            }
        }
        worker.take_results();
        finding.open
    }

    fn start(
        &self,
        assignment: &Assignment,
        role: Role,
        meter: Meter,
        seed: u64,
    ) -> Result<Box<dyn Searching + '_>, Error> {
        let mut worker = Worker::new(self.run, self.listed.current(), role, meter, seed);
        let mut search = None;
        if assignment.way == Way::Forward || open_backward_root(&mut worker) {
            let engine = self.listed.engines[assignment.engine];
            search = Some(engine.start(&assignment.settings, &mut worker)?);
        }
        Ok(Box::new(Working { search, worker }))
    }
}

#[inline(never)]
fn assess_root<M: Model>(worker: &mut Worker<M>) -> Finding {
    let root = worker.root();
    worker.assess(&root, None)
}

/// Judges the root of the backward problem, and says whether it needs a search.
fn open_backward_root<M: Model>(worker: &mut Worker<M>) -> bool {
    let finding = assess_root(worker);
    if let Some(score) = finding.answer {
        worker.offer(score, Line::new);
    }
    if finding.open {
        worker.rule_out_above(finding.bound);
    } else {
        worker.exhausted();
    }
    finding.open
}

/// A search, if one is needed, and its worker.
struct Working<'a, M: Model> {
    search: Option<Started<'a, M>>,
    worker: Worker<'a, M>,
}

impl<M: Model> Searching for Working<'_, M> {
    fn take_turn(&mut self, turn: &Turn, threads: usize) -> Report {
        let worker = &mut self.worker;
        worker.begin_turn(turn, threads);
        let mut progress = Progress::Finished;
        if let Some(search) = &mut self.search {
            progress = Progress::Paused;
            while progress == Progress::Paused && worker.has_turn() {
                let nodes_before = worker.nodes_of_all_threads();
                progress = search.advance(worker);
                // An attempt in which every move was skipped counts, or a node limit would never come.
                if progress == Progress::Paused && worker.nodes_of_all_threads() == nodes_before {
                    worker.meter().count_node();
                }
            }
        }
        Report { results: worker.take_results(), progress, stop: worker.meter().stop() }
    }
}

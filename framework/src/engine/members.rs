//! The members of a portfolio: searches that pause between their turns, and keep all that they have.
//!
//! Each has a thread of its own, which only runs during its turns. A turn ends after an exact number of
//! nodes, so members that take their turns one after another always do the same.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope};

use cpu_time::ThreadTime;

use super::threads::HaltOnPanic;
use super::{Costs, Team, Worker};
use crate::hash;
use crate::model::{Budget, Merit, Model, Pool, Stop};
use crate::sync::{STACK_BYTES, lock};

/// What a member has done so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct Report {
    /// Its nodes.
    pub nodes: u64,
    /// The merit of the best answer that it has offered.
    pub best: Option<Merit>,
    /// Why it has ended, if it has.
    pub end: Option<Stop>,
}

/// A search that waits for its next turn. Dropping this ends it.
pub struct Member {
    turns: Sender<u64>,
    reports: Receiver<Report>,
}

impl Member {
    /// Lets it go on for so many `nodes`, beside the caller.
    pub fn start(&self, nodes: u64) {
        _ = self.turns.send(nodes);
    }

    /// Waits for the end of that turn.
    pub fn wait(&self) -> Report {
        self.reports.recv().unwrap_or(Report { end: Some(Stop::Interrupt), ..Report::default() })
    }
}

/// The member's own ends of those channels.
pub(super) struct Gate {
    turns: Receiver<u64>,
    reports: Sender<Report>,
}

/// Starts members; see [`Team::with_members`].
pub struct Roster<'s, 'e> {
    scope: &'s Scope<'s, 'e>,
    budget: Arc<Budget>,
    /// Together they may hold half of the memory limit.
    memory: Arc<Pool>,
    costs: Arc<Mutex<Costs>>,
    recruits: u64,
}

/// What a member does with its team.
type Errand<'s, M> = Box<dyn FnOnce(&mut Team<M>) + Send + 's>;

impl<'s> Roster<'s, '_> {
    /// Sets up `search` on one thread under the name `engine`, unless the system refuses.
    pub fn recruit<M: Model>(
        &mut self,
        team: &Team<'s, M>,
        engine: &'static str,
        search: Errand<'s, M>,
    ) -> Option<Member> {
        let ((start, turns), (reports, wait)) = (mpsc::channel(), mpsc::channel());
        self.recruits += 1;
        let (run, seed) = (team.run, hash::mix(team.seed, self.recruits));
        let (budget, costs) = (self.budget.holding(self.memory.clone()), self.costs.clone());
        let is_backward = team.workers[0].role.is_backward;
        let work = move || {
            let (_guard, started) = (HaltOnPanic(&run.account.budget), ThreadTime::now());
            let mut team = Team::within(run, budget, engine, (1, seed));
            team.face(is_backward);
            team.leader().gate = Some(Gate { turns, reports: reports.clone() });
            team.leader().await_turn();
            search(&mut team);
            let end = Some(team.budget().stop().unwrap_or(Stop::Finished));
            let report = Report { end, ..team.leader().report() };
            lock(&costs).add(&Costs { time: started.elapsed(), ..team.finish() });
            _ = reports.send(report);
        };
        self.spawn(Box::new(work)).then_some(Member { turns: start, reports: wait })
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send + 's>) -> bool {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(self.scope, work).is_ok()
    }
}

impl<'a, M: Model> Team<'a, M> {
    /// Runs `lead` on a team like this one, with a roster from which it can start members. They share
    /// the account and the limits, and end with it.
    pub fn with_members(&mut self, lead: impl for<'s> FnOnce(&mut Team<'s, M>, Roster<'s, 'a>)) {
        let (run, budget, costs) =
            (self.run, self.budget().clone(), Arc::<Mutex<Costs>>::default());
        let (engine, is_backward) = (self.workers[0].role.engine, self.workers[0].role.is_backward);
        let memory = Pool::within(Some(budget.memory.clone()), self.workers[0].claim().limit() / 2);
        let (threads, seed, theirs) = (self.threads(), self.seed, costs.clone());
        let allowance = self.allowance;
        self.leader().meter().report();
        let own = thread::scope(move |scope| {
            let mut team = Team::within(run, budget.clone(), engine, (threads, seed));
            team.face(is_backward);
            team.allowance = allowance;
            lead(&mut team, Roster { scope, budget, memory, costs: theirs, recruits: 0 });
            team.finish()
        });
        self.costs.add(&own);
        self.costs.add(&lock(&costs));
    }
}

impl<M: Model> Worker<'_, M> {
    fn report(&mut self) -> Report {
        self.context.meter.report();
        Report { nodes: self.context.meter.nodes(), best: self.role.best, end: None }
    }

    /// If this worker is a member whose turn is over, waits for the next.
    pub(super) fn pause_if_due(&mut self) {
        if self.context.meter.nodes() >= self.context.meter.turn_end {
            let report = self.report();
            self.gate.iter().for_each(|gate| _ = gate.reports.send(report));
            self.await_turn();
        }
    }

    fn await_turn(&mut self) {
        let meter = &mut self.context.meter;
        let nodes = self.gate.as_ref().and_then(|gate| gate.turns.recv().ok());
        meter.turn_end = meter.nodes().saturating_add(nodes.unwrap_or(u64::MAX));
        if nodes.is_none() {
            meter.halt(Stop::Interrupt);
        }
    }
}

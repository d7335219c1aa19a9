//! Simulated annealing, in its parts: the cooling (here), changes along a line (`sweep`, `detour`), and
//! changes in a window of the board (`window`).

mod detour;
mod game;
mod sweep;
mod window;

use game::{Game, Plan, Step, at_random};
use sweep::{End, Sweep};

use super::share_in_a_game;
use crate::engine::{Advance, Facts, Lead, Member, Model, Progress, SearchEngine, Started};
use crate::engine::{Threads, Worker};
use crate::error::Error;
use crate::model::{Claim, Goal, Stop};
use crate::settings::Settings;

/// The temperatures at the start and at the end of a cooling, in the points of a mean move. Where
/// changes are cheap, the whole line has the time to melt and to set again.
const MELTING: [f64; 2] = [4.0, 0.35];
/// Where each must be played to the end, it has not.
const WARM: [f64; 2] = [0.8, 0.2];
/// The first cooling takes so many of the schedule's first rounds, and each further one twice the last.
const FIRST_COOLING: u64 = 64;
/// A plan is held up to so many times: as it was, as it is played, and in a trial.
const COPIES: usize = 4;

/// Simulated annealing on a line of play, for most points.
///
/// It changes the best line a little, again and again. It keeps a change that loses points by
/// Metropolis's rule, at a temperature that falls in rounds of doubling length. The change depends on
/// what the plugin tells of its moves:
///
/// - Their [places](crate::Move::places): it cuts a stretch out, and searches for another way to the rest.
/// - Their [columns](crate::State::columns): it plays the last moves in a window of the board again.
/// - Neither: it puts a random move in, and keeps those of the later ones that are still legal.
///
/// It proves nothing, but stops at an answer that meets the root's bound. Threads run side by side. Its
/// memory is a few lines.
#[derive(Debug, Clone, Default)]
pub struct Anneal;

impl SearchEngine for Anneal {
    const NAME: &str = "anneal";
    const ABOUT: &str = "Simulated annealing on the best line, for most points";
    const ANYTIME: bool = true;
    const THREADS: Threads = Threads::Copies;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Anneal)
    }

    fn suits(goal: Goal) -> bool {
        goal == Goal::MostPoints
    }

    fn declines<M: Model>(&self, problem: &M) -> Option<String> {
        let reason = "it is for games of points; for a cheaper answer, take improve";
        if Self::suits(problem.goal()) { None } else { Some(reason.into()) }
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        worker.keep_worse_lines();
        Box::new(Annealing::<M> {
            cooling: Cooling { start: 0, nodes: FIRST_COOLING * worker.schedule().first_round },
            plan: None,
            sweep: None,
            is_trusting: true,
            claim: worker.claim(),
        })
    }

    fn leads(facts: &Facts) -> Lead {
        if facts.has_places { Lead::Good } else { Lead::Never }
    }

    /// Where the plugin has no guide, it mostly ends ahead.
    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        let share = if facts.has_guide { share_in_a_game(facts, lead) } else { 4.0 };
        vec![Member::new(0.0, share)]
    }
}

/// One fall of the temperature: the node count at its start, and its length.
struct Cooling {
    start: u64,
    nodes: u64,
}

impl Cooling {
    /// The share of it that is over.
    fn progress(&self, nodes: u64) -> f64 {
        (nodes - self.start) as f64 / self.nodes as f64
    }
}

struct Annealing<M: Model> {
    cooling: Cooling,
    /// The current line, as it was before any sweep that is under way.
    plan: Option<Plan<M>>,
    sweep: Option<Sweep<M>>,
    /// Whether no detour has spoilt the rest of a line yet.
    is_trusting: bool,
    claim: Claim,
}

impl<M: Model> Advance<M> for Annealing<M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        let nodes = worker.meter().nodes();
        let progress = self.cooling.progress(nodes);
        if let Some(sweep) = self.sweep.take() {
            self.go_on(worker, sweep, progress.min(1.0));
        } else if progress >= 1.0 {
            self.cooling = Cooling { start: nodes, nodes: self.cooling.nodes.saturating_mul(2) };
            self.plan = None;
        } else if let Some(plan) = self.plan.take() {
            self.change(worker, plan);
        } else {
            self.plan = from_best_line(worker);
        }
        Progress::Paused
    }
}

impl<M: Model> Annealing<M> {
    /// Plays a window again, or else begins a sweep.
    fn change(&mut self, worker: &mut Worker<M>, mut plan: Plan<M>) {
        if !self.claim.cover(COPIES * plan.bytes()) {
            return worker.stop(Stop::Memory);
        }
        if let Some(columns) = window::columns_of(worker.model(), &plan) {
            let game = window::play_again(worker, &plan, &columns);
            game.offer(worker);
            // Only the end of the line can change, so there is no gain in letting it get worse.
            match game.into_plan() {
                Some(new) if new.score >= plan.score => plan = new,
                _ => {}
            }
            if worker.best() > Some(plan.score) {
                return;
            }
        } else {
            self.sweep = Some(Sweep::new(worker, &plan, self.is_trusting));
        }
        self.plan = Some(plan);
    }

    fn go_on(&mut self, worker: &mut Worker<M>, mut sweep: Sweep<M>, progress: f64) {
        let [first, last] = if sweep.has_cheap_changes() { MELTING } else { WARM };
        let goes_on = sweep.step(worker, first * (last / first).powf(progress));
        let moves = sweep.moves_played();
        if !self.claim.cover(COPIES * moves * size_of::<Step<M>>()) {
            worker.stop(Stop::Memory);
        }
        // In a game without end, a sweep may have none either.
        if !goes_on || moves.is_power_of_two() || !worker.running() {
            sweep.offer(worker);
        }
        if goes_on {
            self.sweep = Some(sweep);
            return;
        }
        match sweep.end() {
            End::With(plan) => self.plan = Some(plan),
            End::Misled => self.is_trusting = false,
        }
    }
}

/// The best answer of any engine, with random moves after it.
fn from_best_line<M: Model>(worker: &mut Worker<M>) -> Option<Plan<M>> {
    let mut game = Game::from_root(worker);
    for mv in worker.best_line().to_vec() {
        if !game.play(worker, mv) {
            break;
        }
    }
    game.play_out(worker, at_random);
    game.offer(worker);
    game.into_plan()
}

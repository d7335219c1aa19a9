//! Nested Monte Carlo search (Cazenave, 2009).
//!
//! Level 0 is a playout by the state's policy. Level `n` tries each proposed move with a search of
//! level `n - 1`, plays the first move of the best line seen so far, and repeats. It proves nothing,
//! but stops at an answer that meets the root's bound. Threads run side by side. Its memory is a
//! line and a state for each level.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::model::{Model, MoveOf};
use crate::search::{Claim, Crew, Merit, NO_MERIT, Worker};
use crate::{Move, Objective, Score, State, Weights};

/// Where play can repeat, no playout or level goes on for more moves than this.
const MAX_STEPS: usize = 500;
/// A playout ends once the pruners have refused this many samples in a row.
const MAX_REFUSALS: usize = 16;
const TOP_LEVEL: u32 = 3;

/// How good a line is: its best answer, and then its guide.
type Value = (Merit, f64);

const WORST: Value = (NO_MERIT, f64::NEG_INFINITY);

pub(super) fn search<M: Model>(crew: &mut Crew<M>) {
    // The higher levels run for long, so fill the time until the threads start with playouts.
    while crew.threads() > crew.muster() && crew.leader().begin_attempt() {
        attempt(crew.leader(), 0);
    }
    let (fixed, threads) = (crew.run.tuning.level, crew.threads() as u32);
    let attempts = AtomicU32::new(0);
    crew.repeat(|worker| {
        let round = attempts.fetch_add(1, Relaxed) / threads;
        attempt(worker, fixed.unwrap_or(round.min(TOP_LEVEL)));
    });
}

fn attempt<M: Model>(worker: &mut Worker<M>, level: u32) {
    let root = worker.copy(&worker.model.problem().root);
    let max_steps = if worker.model.can_cycle() { MAX_STEPS } else { usize::MAX };
    let claim = worker.run.budget.memory.claim();
    Nest { worker, line: Vec::new(), max_steps, claim }.search(root, level);
}

struct Nest<'w, 'a, M: Model> {
    worker: &'w mut Worker<'a, M>,
    /// The moves from the root.
    line: Vec<MoveOf<M>>,
    max_steps: usize,
    claim: Claim,
}

impl<M: Model> Nest<'_, '_, M> {
    /// Extends the line from `state` by the best continuation found, and returns its value.
    fn search(&mut self, mut state: M::State, level: u32) -> Value {
        let rules = self.worker.model.rules();
        let Some(_state_claim) = self.worker.context.meter.require(state.heap_bytes(rules)) else {
            return WORST;
        };
        if level == 0 {
            return self.playout(state);
        }
        let (mut best, mut best_value) = (self.line.clone(), WORST);
        let mut moves = Vec::new();
        for _ in 0..self.max_steps {
            let depth = self.line.len();
            state.propose(rules, &mut self.worker.context, &mut moves);
            for mv in moves.drain(..) {
                if self.admits(&state, &mv) {
                    let child = self.worker.copy(&state);
                    let value = self.try_move(child, mv, level);
                    if value > best_value {
                        best_value = value;
                        best.truncate(depth);
                        best.extend(self.line.drain(depth..));
                    }
                    self.line.truncate(depth);
                }
                if !self.worker.context.meter.running() {
                    return WORST;
                }
            }
            let Some(mv) = best.get(depth) else { break };
            if !self.play(&mut state, mv.clone()).1 {
                break;
            }
        }
        self.line = best;
        best_value
    }

    fn try_move(&mut self, mut state: M::State, mv: MoveOf<M>, level: u32) -> Value {
        let (answer, open) = self.play(&mut state, mv);
        let here = (self.keep(answer.map(|score| (score, self.line.len()))), self.guide(&state));
        if !open {
            return here;
        }
        let below = self.search(state, level - 1);
        if below.0 >= here.0 && below != WORST { below } else { here }
    }

    fn playout(&mut self, mut state: M::State) -> Value {
        let model = self.worker.model;
        let mut best: Option<(Score, usize)> = None;
        // Until there is an answer, the line is as good as the most promising state on it.
        let mut promise = f64::NEG_INFINITY;
        let mut bytes = 0;
        for _ in 0..self.max_steps {
            let Some(mv) = self.sample(&state) else { break };
            bytes += size_of::<MoveOf<M>>() + mv.heap_bytes();
            let (answer, open) = self.play(&mut state, mv);
            match answer {
                Some(score) if best.is_none_or(|(best, _)| score > best) => {
                    best = Some((score, self.line.len()));
                }
                None if best.is_none() => promise = promise.max(self.guide(&state)),
                _ => {}
            }
            // Each level keeps a best line beside the current one.
            if !self.claim.cover(bytes * (TOP_LEVEL as usize + 1)) {
                self.worker.out_of_memory();
            }
            if !open || !self.worker.context.meter.running() {
                break;
            }
            if let Some((score, _)) = best.filter(|_| self.line.len().is_multiple_of(1024))
                && model.goal().merit(score) > self.worker.run.best_merit()
                && self.worker.should_offer(score, self.line.len())
            {
                self.keep(best);
            }
        }
        (self.keep(best), if best.is_some() { self.guide(&state) } else { promise })
    }

    fn sample(&mut self, state: &M::State) -> Option<MoveOf<M>> {
        for _ in 0..MAX_REFUSALS {
            let mv = state.sample(self.worker.model.rules(), &mut self.worker.context)?;
            if self.admits(state, &mv) {
                return Some(mv);
            }
        }
        None
    }

    fn admits(&mut self, state: &M::State, mv: &MoveOf<M>) -> bool {
        // Lines that cannot beat the best answer still tell which move is better.
        self.worker.window.floor = NO_MERIT;
        self.worker.admits(state, self.line.len() as u32, self.line.last(), mv)
    }

    /// Returns the new state's score if it is an answer, and whether play goes on.
    fn play(&mut self, state: &mut M::State, mv: MoveOf<M>) -> (Option<Score>, bool) {
        state.apply(self.worker.model.rules(), &mv);
        self.line.push(mv);
        self.worker.window.floor = NO_MERIT;
        let finding = self.worker.assess(state, self.line.len() as u32);
        (finding.answer, finding.open)
    }

    /// Hands in an answer, the first so many moves of the line, if it is the best. Returns its merit.
    fn keep(&mut self, answer: Option<(Score, usize)>) -> Merit {
        let Some((score, length)) = answer else { return NO_MERIT };
        let merit = self.worker.model.goal().merit(score);
        if merit > self.worker.run.best_merit() {
            self.worker.offer(score, || self.line[..length].into());
        }
        merit
    }

    fn guide(&self, state: &M::State) -> f64 {
        let model = self.worker.model;
        model.objective().guide(model.rules(), state, self.line.len() as u32, &Weights::default())
    }
}

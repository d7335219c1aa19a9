use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::engine::{Finding, Line, Merit, Model, MoveOf, Node, SearchEngine, Team, Worker};
use crate::error::Error;
use crate::model::{Claim, Move, Score, Stop, Weights};
use crate::settings::{Setting, Settings};

/// Where play can repeat, no playout or level goes on for more moves than this.
const MAX_STEPS: usize = 500;
/// A playout ends once the pruners have refused this many samples in a row.
const MAX_REFUSALS: usize = 16;
const TOP_LEVEL: u32 = 3;
/// A long playout hands in its best answer after every so many moves.
const STRIDE: usize = 1024;

/// How good a line is: its best answer, and then its guide.
type Value = (Option<Merit>, f64);

const WORST: Value = (None, f64::NEG_INFINITY);

/// Nested Monte Carlo search (Cazenave, 2009).
///
/// Level 0 is a playout by the state's policy. Level `n` tries each proposed move with a search of
/// level `n - 1`, plays the first move of the best line seen so far, and repeats. It proves nothing,
/// but stops at an answer that meets the root's bound. Threads run side by side. Its memory is a
/// line and a state for each level.
#[derive(Debug, Clone)]
pub struct Nmcs {
    level: Option<u32>,
}

impl Nmcs {
    /// Finishes the game that `start` begins, by one playout on one thread.
    pub fn play_out<M: Model>(team: &mut Team<M>, start: &Line<MoveOf<M>>) {
        team.keep_worse_lines();
        attempt(team.leader(), start, 0);
    }
}

impl SearchEngine for Nmcs {
    const NAME: &str = "nmcs";
    const ABOUT: &str = "Nested Monte Carlo search";
    const SETTINGS: &[Setting] =
        &[Setting::new("level", "a fixed nesting level; by default it rises to 3")];
    const ANYTIME: bool = true;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Nmcs { level: settings.number("level", 0..=9)? })
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        // Lines that cannot beat the best answer still tell which move is better.
        team.keep_worse_lines();
        // The higher levels run for long, so fill the time until the threads start with playouts.
        while team.threads() > team.muster() && team.leader().begin_attempt() {
            attempt(team.leader(), &Line::new(), 0);
        }
        let (attempts, threads) = (AtomicU32::new(0), team.threads() as u32);
        team.repeat(&|worker| {
            let round = attempts.fetch_add(1, Relaxed) / threads;
            attempt(worker, &Line::new(), self.level.unwrap_or(round.min(TOP_LEVEL)));
        });
    }
}

fn attempt<M: Model>(worker: &mut Worker<M>, start: &Line<MoveOf<M>>, level: u32) {
    let Some(node) = worker.replay(start) else { return };
    let max_steps = if worker.model().can_cycle() { MAX_STEPS } else { usize::MAX };
    let (moves, claim) = (start.moves().into_iter().cloned().collect(), worker.claim());
    Nest { worker, moves, max_steps, claim }.search(node, level);
}

struct Nest<'w, 'a, M: Model> {
    worker: &'w mut Worker<'a, M>,
    /// The moves from the root.
    moves: Vec<MoveOf<M>>,
    max_steps: usize,
    claim: Claim,
}

impl<M: Model> Nest<'_, '_, M> {
    /// Extends the moves from `node` by the best continuation found, and returns its value.
    fn search(&mut self, mut node: Node<M::State>, level: u32) -> Value {
        let bytes = node.heap_bytes(self.worker.model().rules());
        let Some(_state_claim) = self.worker.meter().require(bytes) else { return WORST };
        if level == 0 {
            return self.playout(node);
        }
        let (mut best, mut best_value) = (self.moves.clone(), WORST);
        let mut proposed = Vec::new();
        for _ in 0..self.max_steps {
            let depth = self.moves.len();
            self.worker.suggest(&node, 1, &mut proposed);
            for mv in proposed.drain(..) {
                if self.worker.admits(&node, self.moves.last(), &mv) {
                    let child = self.worker.copy(&node);
                    let value = self.try_move(child, mv, level);
                    if value > best_value {
                        best_value = value;
                        best.truncate(depth);
                        best.extend(self.moves.drain(depth..));
                    }
                    self.moves.truncate(depth);
                }
                if !self.worker.running() {
                    return WORST;
                }
            }
            let Some(mv) = best.get(depth) else { break };
            if !self.play(&mut node, mv.clone()).open {
                break;
            }
        }
        self.moves = best;
        best_value
    }

    fn try_move(&mut self, mut node: Node<M::State>, mv: MoveOf<M>, level: u32) -> Value {
        let Finding { answer, open, .. } = self.play(&mut node, mv);
        let answer = answer.map(|score| (score, self.moves.len()));
        let here = (self.keep(answer, &mut Line::new()), self.guide(&node));
        if !open {
            return here;
        }
        let below = self.search(node, level - 1);
        if below.0 >= here.0 && below != WORST { below } else { here }
    }

    fn playout(&mut self, mut node: Node<M::State>) -> Value {
        let (mut best, mut kept) = (None::<(Score, usize)>, Line::new());
        // Until there is an answer, the line is as good as the most promising state on it.
        let mut promise = f64::NEG_INFINITY;
        let mut bytes = 0;
        for _ in 0..self.max_steps {
            let Some(mv) = self.sample(&node) else { break };
            bytes += size_of::<MoveOf<M>>() + mv.heap_bytes();
            let Finding { answer, open, .. } = self.play(&mut node, mv);
            match answer {
                Some(score) if best.is_none_or(|(best, _)| score > best) => {
                    best = Some((score, self.moves.len()));
                }
                None if best.is_none() => promise = promise.max(self.guide(&node)),
                _ => {}
            }
            // Each level keeps a best line beside the current one.
            if !self.claim.cover(bytes * (TOP_LEVEL as usize + 1)) {
                self.worker.stop(Stop::Memory);
            }
            if !open || !self.worker.running() {
                break;
            }
            if self.moves.len().is_multiple_of(STRIDE) {
                self.keep(best, &mut kept);
            }
        }
        (self.keep(best, &mut kept), if best.is_some() { self.guide(&node) } else { promise })
    }

    fn sample(&mut self, node: &Node<M::State>) -> Option<MoveOf<M>> {
        for _ in 0..MAX_REFUSALS {
            let mv = self.worker.sample(node)?;
            if self.worker.admits(node, self.moves.last(), &mv) {
                return Some(mv);
            }
        }
        None
    }

    fn play(&mut self, node: &mut Node<M::State>, mv: MoveOf<M>) -> Finding {
        self.worker.play(node, &mv);
        self.moves.push(mv);
        self.worker.assess(node, self.moves.last())
    }

    /// Offers an answer, the first so many moves, and returns its merit. `kept` is a line of the
    /// first few that an earlier call has built.
    fn keep(
        &mut self,
        answer: Option<(Score, usize)>,
        kept: &mut Line<MoveOf<M>>,
    ) -> Option<Merit> {
        let (score, length) = answer?;
        self.worker.offer(score, || {
            let rest = self.moves[kept.len()..length].iter();
            *kept = rest.fold(kept.clone(), |line, mv| line.then(mv.clone()));
            kept.clone()
        });
        Some(self.worker.model().goal().merit(score))
    }

    fn guide(&self, node: &Node<M::State>) -> f64 {
        self.worker.guide(node, &Weights::default())
    }
}

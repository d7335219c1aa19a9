use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::ranking::has_guide;
use crate::engine::{Line, Merit, Model, MoveOf, SearchEngine, Team, Worker};
use crate::error::Error;
use crate::hash;
use crate::model::{Claim, Move, State, Stop, Weights};
use crate::settings::{Setting, Settings};

/// Where play can repeat, no playout goes on for more moves than this.
const MAX_STEPS: usize = 500;
/// A level ends after so many searches in a row that found nothing better.
const PATIENCE: u64 = 40;
const TOP_LEVEL: u32 = 5;
/// How far one adaptation moves the policy, and how far apart the guide puts the best and worst move.
const LEARNING_RATE: f32 = 1.0;
const BIAS: f32 = 4.0;

/// Nested rollout policy adaptation (Rosin, 2011).
///
/// A playout draws each move by a weight for its [code](State::code), plus a bias from the guide if the
/// plugin has one (Cazenave, 2020). Each level runs the one below again and again, and after each
/// moves the weights toward its best line. It proves nothing, but stops at an answer that meets the
/// root's bound. Threads run side by side. Its memory is a policy and a line for each level.
#[derive(Debug, Clone)]
pub struct Nrpa {
    level: Option<u32>,
}

impl SearchEngine for Nrpa {
    const NAME: &str = "nrpa";
    const ABOUT: &str = "Nested rollout policy adaptation";
    const SETTINGS: &[Setting] =
        &[Setting::new("depth", "a fixed nesting level; by default it rises to 5")];
    const ANYTIME: bool = true;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Nrpa { level: settings.number("depth", 0..=9)? })
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        // Lines that cannot beat the best answer still teach.
        team.keep_worse_lines();
        let is_biased = has_guide(team.model());
        let attempt = |worker: &mut Worker<M>, level| {
            let (claim, patience) = (worker.claim(), worker.scaled(PATIENCE));
            Nest { worker, is_biased, patience, claim }.search(level, &Policy::default());
        };
        while team.threads() > team.muster() && team.leader().begin_attempt() {
            attempt(team.leader(), 0);
        }
        let (attempts, threads) = (AtomicU32::new(0), team.threads() as u32);
        team.repeat(&|worker| {
            let round = attempts.fetch_add(1, Relaxed) / threads;
            attempt(worker, self.level.unwrap_or((2 + round).min(TOP_LEVEL)));
        });
    }
}

/// A weight for each code.
#[derive(Clone, Default)]
struct Policy(HashMap<u64, f32, hash::Fast>);

/// A playout: how good it was, and what it chose from.
#[derive(Default)]
struct Game {
    /// Its best answer, and without one its best guide.
    value: (Option<Merit>, f64),
    /// The code and the bias of each move that was open to it.
    choices: Vec<(u64, f32)>,
    /// For each step, where its choices are, and which it took.
    steps: Vec<(Range<usize>, usize)>,
}

impl Policy {
    /// Sets `odds` to the probability of each of `choices`.
    fn odds(&self, choices: &[(u64, f32)], odds: &mut Vec<f32>) {
        odds.clear();
        odds.extend(choices.iter().map(|(code, bias)| self.0.get(code).unwrap_or(&0.0) + bias));
        let highest = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|it| *it = (*it - highest).exp());
        let sum: f32 = odds.iter().sum();
        odds.iter_mut().for_each(|it| *it /= sum);
    }

    /// Makes the moves of `game` more likely.
    fn adapt(&mut self, game: &Game) {
        let (mut odds, mut changes) = (Vec::new(), Vec::with_capacity(game.choices.len()));
        for (range, chosen) in &game.steps {
            self.odds(&game.choices[range.clone()], &mut odds);
            odds[*chosen] -= 1.0;
            changes.extend(odds.iter().map(|odds| -LEARNING_RATE * odds));
        }
        for ((code, _), change) in game.choices.iter().zip(changes) {
            *self.0.entry(*code).or_default() += change;
        }
    }
}

struct Nest<'w, 'a, M: Model> {
    worker: &'w mut Worker<'a, M>,
    is_biased: bool,
    patience: u64,
    claim: Claim,
}

impl<M: Model> Nest<'_, '_, M> {
    fn search(&mut self, level: u32, policy: &Policy) -> Game {
        if level == 0 {
            return self.playout(policy);
        }
        let (mut policy, mut best, mut idle) = (policy.clone(), None::<Game>, 0);
        while idle < self.patience && self.worker.begin_attempt() {
            let game = self.search(level - 1, &policy);
            idle =
                if best.as_ref().is_none_or(|best| game.value > best.value) { 0 } else { idle + 1 };
            let best = match best.take().filter(|best| best.value > game.value) {
                Some(kept) => best.insert(kept),
                None => best.insert(game),
            };
            policy.adapt(best);
            self.worker.meter().scanned(16 * best.choices.len());
            self.hold(32 * (policy.0.len() + best.choices.len()));
        }
        best.unwrap_or_default()
    }

    /// Claims so many `bytes` for each level.
    fn hold(&mut self, bytes: usize) {
        if !self.claim.cover(bytes * (TOP_LEVEL as usize + 1)) {
            self.worker.stop(Stop::Memory);
        }
    }

    fn playout(&mut self, policy: &Policy) -> Game {
        let model = self.worker.model();
        let (mut node, mut line) = (self.worker.root(), Vec::<MoveOf<M>>::new());
        let mut game = Game { value: (None, f64::MIN), ..Game::default() };
        let (mut moves, mut odds, mut best, mut bytes) = (Vec::new(), Vec::new(), None, 0);
        while (line.len() < MAX_STEPS || !model.can_cycle()) && self.worker.running() {
            let (worker, first) = (&mut *self.worker, game.choices.len());
            worker.suggest(&node, 1, &mut moves);
            moves.retain(|mv| worker.running() && worker.admits(&node, line.last(), mv));
            for mv in &moves {
                let (code, mut guide) = (node.state().code(model.rules(), mv), 0.0);
                if self.is_biased && worker.meter().scanned(32) {
                    let undo = worker.play(&mut node, mv);
                    guide = worker.guide(&node, &Weights::default()) as f32;
                    worker.undo(&mut node, mv, undo);
                }
                game.choices.push((code, guide));
            }
            if moves.is_empty() {
                break;
            }
            scale_biases(&mut game.choices[first..]);
            policy.odds(&game.choices[first..], &mut odds);
            let mut left = worker.rng().unit() as f32;
            let is_drawn = |odds: &f32| {
                left -= odds;
                left < 0.0
            };
            let chosen = odds.iter().position(is_drawn).unwrap_or(odds.len() - 1);
            game.steps.push((first..game.choices.len(), chosen));
            let mv = moves.swap_remove(chosen);
            moves.clear();
            worker.play(&mut node, &mv);
            let finding = worker.assess(&node, Some(&mv));
            bytes += size_of::<MoveOf<M>>() + mv.heap_bytes() + 16 * odds.len();
            line.push(mv);
            match finding.answer.map(|score| (score, Some(model.goal().merit(score)))) {
                Some((score, merit)) if merit > game.value.0 => {
                    (game.value, best) = ((merit, 0.0), Some((score, line.len())));
                }
                None if best.is_none() => {
                    let promise = if self.is_biased {
                        worker.guide(&node, &Weights::default())
                    } else {
                        line.len() as f64
                    };
                    game.value.1 = game.value.1.max(promise);
                }
                _ => {}
            }
            self.hold(bytes);
            if !finding.open {
                break;
            }
        }
        if let Some((score, length)) = best {
            self.worker.offer(score, || Line::from_iter(line.drain(..length)));
        }
        game
    }
}

/// Turns the guides of a state's moves into biases, whatever their scale.
fn scale_biases(choices: &mut [(u64, f32)]) {
    let guides = || choices.iter().map(|choice| choice.1.clamp(-1e30, 1e30));
    let (low, high) = (guides().fold(f32::MAX, f32::min), guides().fold(f32::MIN, f32::max));
    let factor = if high > low { BIAS / (high - low) } else { 0.0 };
    choices.iter_mut().for_each(|choice| choice.1 = (choice.1.clamp(low, high) - high) * factor);
}

use std::collections::HashMap;
use std::ops::Range;

use super::steps::{admits, extend, guide_after, sample};
use super::{Anneal, share_in_a_game};
use crate::engine::{Advance, Facts, Line, Member, Merit, Model, MoveOf, Progress, SearchEngine};
use crate::engine::{Started, Threads, Worker, ranking};
use crate::error::Error;
use crate::hash;
use crate::model::{Claim, Goal, Move, State, Stop, Weights};
use crate::rng::Rng;
use crate::settings::{Setting, Settings};

/// Where play can repeat, no playout goes on for more moves than this.
const MAX_STEPS: usize = 500;
/// The levels of the first attempt and of the last.
const FIRST_LEVEL: u32 = 2;
const TOP_LEVEL: u32 = 5;
/// How far one adaptation moves the policy.
const LEARNING_RATE: f32 = 1.0;
/// Before any learning, the odds of a move fall with this power of its rank by the guide.
const BIAS: f32 = 4.0;
/// One playout in so many follows the plugin's policy.
const PLUGINS_TURN: u64 = 4;

/// Nested rollout policy adaptation (Rosin, 2011).
///
/// A playout draws each move by a weight for its [code](State::code), plus a bias from the guide if the
/// plugin has one (Cazenave, 2020). Each level runs the one below again and again, and after each
/// moves the weights toward its best line. Where there is a guide, some playouts follow the plugin's own
/// [policy](State::sample) instead, which may know what the guide does not. It proves nothing, but stops at an answer that meets the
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
    const THREADS: Threads = Threads::Copies;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Nrpa { level: settings.number("depth", 0..=9)? })
    }

    fn suits(goal: Goal) -> bool {
        goal == Goal::MostPoints
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        // Lines that cannot beat the best answer still teach.
        worker.keep_worse_lines();
        Box::new(Playouts {
            nest: Nest::new(self.level, worker.schedule().patience),
            is_biased: worker.model().has_guide(),
            count: 0,
            claim: worker.claim(),
        })
    }

    /// Where the plugin has no guide, it learns one, and may well end ahead.
    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        if facts.goal != Goal::MostPoints {
            return Vec::new();
        }
        let is_favoured = !facts.has_guide && lead != Anneal::NAME;
        let share = if is_favoured { 2.0 } else { share_in_a_game(facts, lead) };
        vec![Member::new(share, share)]
    }
}

/// A weight for each code.
#[derive(Clone, Default)]
struct Policy(HashMap<u64, f32, hash::Fast>);

/// A playout: how good it was, and what it chose from.
#[derive(Default)]
struct Game {
    /// Its best answer, and then its last guide, or without an answer its best one.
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
        let mut sum = 0.0;
        for weight in odds.iter_mut() {
            *weight = (*weight - highest).exp();
            sum += *weight;
        }
        for weight in odds {
            *weight /= sum;
        }
    }

    /// Makes the moves of `game` more likely.
    fn adapt(&mut self, game: &Game) {
        let mut odds = Vec::new();
        let mut changes = Vec::with_capacity(game.choices.len());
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

/// One level's search.
struct Level {
    policy: Policy,
    best: Option<Game>,
    /// The searches below it in a row that have found nothing better.
    idle: u64,
}

/// The searches in progress, from the top level down. It knows no puzzle.
struct Nest {
    fixed_level: Option<u32>,
    /// A level ends once it has been idle for so long.
    patience: u64,
    attempts: u32,
    top_level: usize,
    levels: Vec<Level>,
    /// The policy above the top level.
    blank: Policy,
}

impl Nest {
    fn new(fixed_level: Option<u32>, patience: u64) -> Self {
        let blank = Policy::default();
        Nest { fixed_level, patience, attempts: 0, top_level: 0, levels: Vec::new(), blank }
    }

    /// Starts each level that has ended anew, from the policy of the one above.
    fn fill(&mut self) {
        if self.levels.is_empty() {
            let rising = FIRST_LEVEL.saturating_add(self.attempts).min(TOP_LEVEL);
            self.top_level = self.fixed_level.unwrap_or(rising) as usize;
            self.attempts = self.attempts.saturating_add(1);
        }
        while self.levels.len() < self.top_level {
            let policy = self.innermost_policy().clone();
            self.levels.push(Level { policy, best: None, idle: 0 });
        }
    }

    fn innermost_policy(&self) -> &Policy {
        self.levels.last().map_or(&self.blank, |level| &level.policy)
    }

    /// Hands a playout to the innermost level, and the best of each level that ends to the one above.
    fn report(&mut self, mut game: Game) {
        while let Some(mut level) = self.levels.pop() {
            let is_better = level.best.as_ref().is_none_or(|best| game.value > best.value);
            level.idle = if is_better { 0 } else { level.idle + 1 };
            let best = match level.best.take() {
                Some(best) if best.value > game.value => best,
                _ => game,
            };
            if level.idle < self.patience {
                level.policy.adapt(&best);
                level.best = Some(best);
                return self.levels.push(level);
            }
            game = best;
        }
    }

    fn bytes(&self) -> usize {
        const ENTRY_BYTES: usize = 32;
        let entries = |level: &Level| {
            level.policy.0.len() + level.best.as_ref().map_or(0, |best| best.choices.len())
        };
        ENTRY_BYTES * self.levels.iter().map(entries).sum::<usize>()
    }
}

impl Game {
    /// Draws one of the choices from `first` on.
    fn choose(
        &mut self,
        first: usize,
        policy: &Policy,
        odds: &mut Vec<f32>,
        rng: &mut Rng,
    ) -> usize {
        policy.odds(&self.choices[first..], odds);
        let mut left = rng.unit() as f32;
        let mut chosen = 0;
        while chosen + 1 < odds.len() && left >= odds[chosen] {
            left -= odds[chosen];
            chosen += 1;
        }
        self.steps.push((first..self.choices.len(), chosen));
        chosen
    }
}

struct Playouts {
    nest: Nest,
    is_biased: bool,
    count: u64,
    claim: Claim,
}

impl<M: Model> Advance<M> for Playouts {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        let game = self.playout(worker);
        worker.meter().scanned(16 * game.choices.len());
        self.nest.report(game);
        Progress::Paused
    }
}

impl Playouts {
    fn playout<M: Model>(&mut self, worker: &mut Worker<M>) -> Game {
        let model = worker.model();
        let mut bytes = self.nest.bytes();
        self.nest.fill();
        let policy = self.nest.innermost_policy();
        let follows_plugin = self.is_biased && self.count.is_multiple_of(PLUGINS_TURN);
        self.count += 1;
        let mut node = worker.root();
        let mut line: Vec<MoveOf<M>> = Vec::new();
        let mut game = Game { value: (None, f64::MIN), ..Game::default() };
        let mut proposed = Vec::new();
        let mut moves = Vec::new();
        let mut odds = Vec::new();
        let mut best = None;
        while (line.len() < MAX_STEPS || !model.can_cycle()) && worker.running() {
            let first = game.choices.len();
            if follows_plugin {
                proposed.extend(sample(worker, &node, line.last()));
            } else {
                worker.suggest(&node, 1, &mut proposed);
            }
            for mv in proposed.drain(..) {
                if worker.running() && (follows_plugin || admits(worker, &node, line.last(), &mv)) {
                    let mut guide = 0.0;
                    if self.is_biased && !follows_plugin && worker.meter().scanned(32) {
                        guide = guide_after(worker, &mut node, &mv, &Weights::default()) as f32;
                    }
                    game.choices.push((node.state().code(model.rules(), &mv), guide));
                    moves.push(mv);
                }
            }
            if moves.is_empty() {
                break;
            }
            if self.is_biased {
                scale_biases(&mut game.choices[first..]);
            }
            let mv = moves.swap_remove(game.choose(first, policy, &mut odds, worker.rng()));
            moves.clear();
            // Adapting holds a change for each choice too, and may add it to the policy.
            bytes += size_of::<MoveOf<M>>() + mv.heap_bytes() + 64 * odds.len();
            if !self.claim.cover(bytes) {
                worker.stop(Stop::Memory);
            }
            let finding = extend(worker, &mut node, &mut line, mv);
            if let Some(score) = finding.answer {
                let merit = Some(model.goal().merit(score));
                if merit > game.value.0 {
                    game.value = (merit, 0.0);
                    best = Some((score, line.len()));
                }
            } else if best.is_none() {
                let promise = match self.is_biased {
                    true => worker.guide(&node, &Weights::default()),
                    false => line.len() as f64,
                };
                game.value.1 = game.value.1.max(promise);
            }
            if !finding.open {
                break;
            }
        }
        if let Some((score, length)) = best {
            // Many games may score the same, as where all but a cleared board get nothing.
            game.value.1 = worker.guide(&node, &Weights::default());
            worker.offer(score, || Line::new().then_all(&line[..length]));
        }
        game
    }
}

/// Turns the guides of a state's moves into biases by their ranks, so that neither their scale nor a
/// few very bad moves matter.
fn scale_biases(choices: &mut [(u64, f32)]) {
    let guides = Vec::from_iter(choices.iter().map(|choice| f64::from(choice.1)));
    let mut bias = 0.0;
    let mut above = None;
    for (rank, place) in ranking::best_first(&guides, guides.len()).into_iter().enumerate() {
        let guide = Some(guides[place as usize]);
        if guide != above {
            bias = -BIAS * (rank as f32).ln_1p();
            above = guide;
        }
        choices[place as usize].1 = bias;
    }
}

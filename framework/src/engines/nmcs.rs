use super::share_in_a_game;
use super::steps::{admits, extend, replay, sample};
use crate::engine::{Advance, Facts, Finding, Line, Member, Merit, Model, MoveOf, Node, Progress};
use crate::engine::{SearchEngine, Started, Threads, Worker};
use crate::error::Error;
use crate::model::{Claim, Goal, Move, Score, State, Stop, Weights};
use crate::settings::{Setting, Settings};

/// Where play can repeat, no playout or level goes on for more moves than this.
const MAX_STEPS: usize = 500;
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
///
/// Within `auto`, a search of level 0 finishes the line that the lead finds most promising.
#[derive(Debug, Clone)]
pub struct Nmcs {
    level: Option<u32>,
}

impl SearchEngine for Nmcs {
    const NAME: &str = "nmcs";
    const ABOUT: &str = "Nested Monte Carlo search";
    const SETTINGS: &[Setting] =
        &[Setting::new("level", "a fixed nesting level; by default it rises to 3")];
    const ANYTIME: bool = true;
    const THREADS: Threads = Threads::Copies;

    fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Nmcs { level: settings.number("level", 0..=9)? })
    }

    fn suits(goal: Goal) -> bool {
        goal == Goal::MostPoints
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        // Lines that cannot beat the best answer still tell which move is better.
        worker.keep_worse_lines();
        Box::new(Nest::<M> {
            fixed_level: self.level,
            attempts: 0,
            top_level: 0,
            levels: Vec::new(),
            moves: Vec::new(),
            max_steps: if worker.model().can_cycle() { MAX_STEPS } else { usize::MAX },
            claim: worker.claim(),
        })
    }

    /// Single playouts give an answer long before a beam has reached the end of a large game.
    fn joins(facts: &Facts, lead: &str) -> Vec<Member> {
        if facts.goal != Goal::MostPoints {
            return Vec::new();
        }
        let share = share_in_a_game(facts, lead);
        let playouts = Member::new(1.0 / 8.0, 1.0 / 8.0).with(&[("level", "0")]).first();
        vec![playouts, Member::new(share, share)]
    }
}

/// A search of one level, in the middle of choosing a move.
struct Level<S: State> {
    node: Node<S>,
    /// The value of the state at which it began.
    own_value: Value,
    /// The moves from `node` that it has yet to try, the next one last.
    untried: Vec<S::Move>,
    /// The best line from the root that it has seen.
    best: Vec<S::Move>,
    best_value: Value,
    steps: usize,
    claim: Claim,
}

struct Nest<M: Model> {
    fixed_level: Option<u32>,
    attempts: u32,
    /// The level of the current attempt, and its searches from that level down.
    top_level: u32,
    levels: Vec<Level<M::State>>,
    /// The moves from the root.
    moves: Vec<MoveOf<M>>,
    max_steps: usize,
    claim: Claim,
}

impl<M: Model> Advance<M> for Nest<M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        if self.levels.is_empty() {
            self.begin_attempt(worker);
        }
        while worker.has_turn()
            && let Some(level) = self.levels.last_mut()
        {
            let Some(mv) = level.untried.pop() else {
                self.step(worker);
                continue;
            };
            if admits(worker, &level.node, self.moves.last(), &mv) {
                let child = worker.copy(&level.node);
                self.try_move(worker, child, mv);
            }
        }
        Progress::Paused
    }
}

impl<M: Model> Nest<M> {
    fn begin_attempt(&mut self, worker: &mut Worker<M>) {
        self.top_level = self.fixed_level.unwrap_or(self.attempts.min(TOP_LEVEL));
        self.attempts = self.attempts.saturating_add(1);
        let start = if self.fixed_level == Some(0) { worker.promising_line() } else { Line::new() };
        let Some(node) = replay(worker, &start) else { return };
        if worker.meter().work(start.len() as u64) {
            self.moves = start.to_vec();
            self.search_below(worker, node, WORST);
        }
    }

    fn try_move(&mut self, worker: &mut Worker<M>, mut node: Node<M::State>, mv: MoveOf<M>) {
        let Finding { answer, open, .. } = extend(worker, &mut node, &mut self.moves, mv);
        let answer = answer.map(|score| (score, self.moves.len()));
        let value = (self.keep(worker, answer, &mut Line::new()), guide(worker, &node));
        if open {
            self.search_below(worker, node, value);
        } else {
            self.report(value, WORST);
        }
    }

    /// Starts the search one level down at `node`, which has this `value` itself.
    fn search_below(&mut self, worker: &mut Worker<M>, node: Node<M::State>, value: Value) {
        let bytes = node.heap_bytes(worker.model().rules());
        let Some(claim) = worker.meter().require(bytes) else { return };
        if self.levels.len() == self.top_level as usize {
            let below = self.playout(worker, node);
            return self.report(value, below);
        }
        let mut level = Level {
            node,
            own_value: value,
            untried: Vec::new(),
            best: self.moves.clone(),
            best_value: WORST,
            steps: 0,
            claim,
        };
        level.list_moves(worker);
        self.levels.push(level);
    }

    /// Tells the innermost level how good the move that it has tried is: as good as the state `after`
    /// it, or as the line that was found `below` that.
    fn report(&mut self, after: Value, below: Value) {
        let Some(level) = self.levels.last_mut() else { return };
        let value = if below.0 >= after.0 && below != WORST { below } else { after };
        let depth = level.node.depth() as usize;
        if value > level.best_value {
            level.best_value = value;
            level.best.truncate(depth);
            level.best.extend_from_slice(&self.moves[depth..]);
        }
        self.moves.truncate(depth);
    }

    /// Has the innermost level play the next move of its best line, or else end.
    fn step(&mut self, worker: &mut Worker<M>) {
        let Some(mut level) = self.levels.pop() else { return };
        level.steps += 1;
        if let Some(mv) = level.best.get(self.moves.len())
            && extend(worker, &mut level.node, &mut self.moves, mv.clone()).open
            && level.steps < self.max_steps
        {
            level.list_moves(worker);
            self.levels.push(level);
        } else {
            self.moves = level.best;
            self.report(level.own_value, level.best_value);
        }
    }

    fn playout(&mut self, worker: &mut Worker<M>, mut node: Node<M::State>) -> Value {
        let mut best: Option<(Score, usize)> = None;
        let mut kept = Line::new();
        // Until there is an answer, the line is as good as the most promising state on it.
        let mut promise = f64::NEG_INFINITY;
        let mut bytes = 0;
        for _ in 0..self.max_steps {
            let Some(mv) = sample(worker, &node, self.moves.last()) else { break };
            bytes += size_of::<MoveOf<M>>() + mv.heap_bytes();
            let Finding { answer, open, .. } = extend(worker, &mut node, &mut self.moves, mv);
            match answer {
                Some(score) if best.is_none_or(|(best, _)| score > best) => {
                    best = Some((score, self.moves.len()));
                }
                None if best.is_none() => promise = promise.max(guide(worker, &node)),
                _ => {}
            }
            // Each level keeps a best line beside the current one.
            if !self.claim.cover(bytes * (TOP_LEVEL as usize + 1)) {
                worker.stop(Stop::Memory);
            }
            if !open || !worker.running() {
                break;
            }
            if self.moves.len().is_multiple_of(STRIDE) {
                self.keep(worker, best, &mut kept);
            }
        }
        let merit = self.keep(worker, best, &mut kept);
        (merit, if best.is_some() { guide(worker, &node) } else { promise })
    }

    /// Offers an answer, the first so many moves, and returns its merit. `kept` is a line of the
    /// first few that an earlier call has built.
    fn keep(
        &self,
        worker: &mut Worker<M>,
        answer: Option<(Score, usize)>,
        kept: &mut Line<MoveOf<M>>,
    ) -> Option<Merit> {
        let (score, length) = answer?;
        worker.offer(score, || {
            *kept = kept.then_all(&self.moves[kept.len()..length]);
            kept.clone()
        });
        Some(worker.model().goal().merit(score))
    }
}

impl<S: State> Level<S> {
    fn list_moves<M: Model<State = S>>(&mut self, worker: &mut Worker<M>) {
        worker.suggest(&self.node, 1, &mut self.untried);
        self.untried.reverse();
        let state_bytes = self.node.heap_bytes(worker.model().rules());
        if !self.claim.cover(state_bytes + size_of_val(&self.untried[..])) {
            worker.stop(Stop::Memory);
        }
    }
}

fn guide<M: Model>(worker: &mut Worker<M>, node: &Node<M::State>) -> f64 {
    worker.guide(node, &Weights::default())
}

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::ranking::has_guide;
use crate::engine::{Line, Model, MoveOf, Node, SearchEngine, Seen, Table, Team, Worker, dispose};
use crate::error::Error;
use crate::model::{Advice, Claim, Length, Move, Objective, State, Stop, Weights};
use crate::settings::Settings;

/// The states that the first rounds expand, where the plugin has hints. It doubles every other round.
const FIRST_ROUND: u64 = 3000;

/// Feature-space search (Shoham and Schaeffer, 2020), for a first answer.
///
/// It sorts the states by a few [features](crate::State::survey), and serves each combination of
/// those in turn, so that every kind of progress gets its share. Within one, it follows the line with
/// the fewest moves that were not advised. Without such hints the features are the guide and the
/// depth, and a move is advised if it improves the guide; it then proves that there is no answer if it
/// meets every state. Threads run rounds side by side, and a round ends when it fills the memory limit.
#[derive(Debug, Clone, Default)]
pub struct Explore;

impl SearchEngine for Explore {
    const NAME: &str = "explore";
    const ABOUT: &str = "Feature-space search, for a first answer";
    const ANYTIME: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Explore)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        team.merge_states();
        // A round may be long, so the other threads must not wait for the end of the first.
        while team.threads() > team.muster() && team.leader().begin_attempt() {
            Round::run(team.leader(), 0, 64, false);
        }
        let rounds = AtomicUsize::new(0);
        team.repeat(&|worker| Round::run(worker, rounds.fetch_add(1, Relaxed), u64::MAX, false));
    }
}

impl Explore {
    /// Explores on this thread until there is an answer.
    pub fn until_an_answer<M: Model>(worker: &mut Worker<M>) {
        for round in 0.. {
            if worker.best().is_some() || !worker.begin_attempt() {
                return;
            }
            Round::run(worker, round, u64::MAX, true);
        }
    }
}

/// Offers the answer that a line with long moves amounts to, with the score that its steps give it.
fn offer_spelled<M: Model>(worker: &mut Worker<M>, line: &Line<MoveOf<M>>) {
    let (model, mut node, mut steps) = (worker.model(), worker.root(), Line::new());
    for long in line.moves() {
        for mv in node.state().spell(model.rules(), long) {
            worker.play(&mut node, &mv);
            steps = steps.then(mv);
        }
    }
    if (model.length().fewest()..=model.length().most()).contains(&node.depth()) {
        worker.offer(model.objective().score(model.rules(), node.state(), node.depth()), || steps);
    }
}

/// The moves that wait in one cell: each with its line's unadvised moves, its rank and its place.
type Queue = BinaryHeap<(Reverse<u32>, i64, u32)>;

struct Round<M: Model> {
    number: usize,
    weights: Weights,
    has_guide: bool,
    has_hints: bool,
    /// Whether no line has been left out that a proof would need.
    is_whole: bool,
    /// Whether a cheaper way to some state was left out. That matters only if there is an answer.
    has_overpaid: bool,
    states: Vec<Reached<M>>,
    /// Each with the place of its state.
    moves: Vec<(u32, MoveOf<M>)>,
    cells: BTreeMap<[i32; 3], Queue>,
    advice: Vec<Advice<MoveOf<M>>>,
    bytes: usize,
    claim: Claim,
}

type Reached<M> = (Node<<M as Model>::State>, Line<MoveOf<M>>);

impl<M: Model> Round<M> {
    fn run(worker: &mut Worker<M>, number: usize, most: u64, ends_at_answer: bool) {
        let share = if number == 0 { 0.0 } else { 0.5 };
        let mut round = Round {
            number,
            weights: Weights::default().redrawn(worker.rng(), share),
            has_guide: has_guide(worker.model()),
            has_hints: false,
            is_whole: true,
            has_overpaid: false,
            states: Vec::new(),
            moves: Vec::new(),
            cells: BTreeMap::new(),
            advice: Vec::new(),
            bytes: 0,
            claim: worker.claim(),
        };
        let (mut table, root) = (Table::for_worker(worker), worker.root());
        table.handle().record(worker, &root);
        round.expand(worker, (root, Line::new()), 0);
        let length = worker.scaled(FIRST_ROUND).saturating_mul(1 << (number / 2).min(40));
        let (most, mut features) = (if round.has_hints { length.min(most) } else { most }, None);
        while (round.states.len() as u64) < most && worker.running() {
            let onward =
                features.and_then(|last| round.cells.range((Excluded(last), Unbounded)).next());
            let Some((&next, _)) = onward.or(round.cells.first_key_value()) else {
                let may_be_cheaper = round.has_overpaid && worker.best().is_some();
                if round.is_whole && !round.has_hints && !may_be_cheaper {
                    worker.exhausted();
                }
                break;
            };
            round.serve(worker, &mut table, *features.insert(next));
            if !round.claim.cover(round.bytes) || round.moves.len() > i32::MAX as usize {
                // With so little memory, no other round could do better.
                return if round.states.len() < 64 {
                    worker.stop(Stop::Memory)
                } else {
                    round.dispose()
                };
            } else if ends_at_answer && worker.best().is_some() {
                break;
            }
        }
        round.dispose();
    }

    fn dispose(self) {
        dispose((self.states, self.moves, self.cells), self.claim.bytes());
    }

    /// Plays the best moves of a cell until one leads to a new state, and expands that.
    fn serve(&mut self, worker: &mut Worker<M>, table: &mut Table<M>, features: [i32; 3]) {
        while let Some((Reverse(weight), _, place)) =
            self.cells.get_mut(&features).and_then(Queue::pop)
        {
            let (parent, mv) = &self.moves[place as usize];
            let (parent, line) = &self.states[*parent as usize];
            if !worker.running() {
                return;
            } else if !worker.admits(parent, line.last(), mv) {
                continue;
            }
            let mut node = worker.copy(parent);
            worker.play(&mut node, mv);
            // Opening a state again for each cheaper way to it would stall the search.
            let seen = table.handle().record(worker, &node);
            if seen == Seen::Covered || seen == Seen::Worse && worker.model().goal().minimises() {
                self.has_overpaid |= seen == Seen::Worse;
                self.is_whole &=
                    seen == Seen::Covered || worker.model().length() == Length::Unlimited;
                continue;
            }
            let (finding, line) = (worker.assess(&node, Some(mv)), line.then(mv.clone()));
            match finding.answer {
                Some(_) if self.has_hints => offer_spelled(worker, &line),
                Some(score) => worker.offer(score, || line.clone()),
                None => {}
            }
            if finding.open {
                return self.expand(worker, (node, line), weight);
            }
        }
        self.cells.remove(&features);
    }

    /// Queues the moves of a state whose line has so many unadvised ones: its `weight`.
    fn expand(
        &mut self,
        worker: &mut Worker<M>,
        (mut node, line): (Node<M::State>, Line<MoveOf<M>>),
        weight: u32,
    ) {
        let features = match worker.survey(&node, self.number, std::mem::take(&mut self.advice)) {
            Some(survey) => {
                (self.advice, self.has_hints) = (survey.moves, true);
                survey.features
            }
            None => self.survey_by_guide(worker, &mut node),
        };
        self.bytes += size_of::<Node<M::State>>() + node.heap_bytes(worker.model().rules());
        self.bytes += line.last().map_or(0, Line::bytes_for);
        let (queue, count) = (self.cells.entry(features).or_default(), self.advice.len());
        if queue
            .try_reserve(count)
            .and(self.moves.try_reserve(count))
            .and(self.states.try_reserve(1))
            .is_err()
        {
            return worker.stop(Stop::Memory);
        }
        for Advice { mv, is_useful, rank } in self.advice.drain(..) {
            self.bytes += size_of::<(u32, MoveOf<M>)>() + 24 + mv.heap_bytes();
            queue.push((Reverse(weight + u32::from(!is_useful)), rank, self.moves.len() as u32));
            self.moves.push((self.states.len() as u32, mv));
        }
        self.states.push((node, line));
    }

    fn survey_by_guide(&mut self, worker: &mut Worker<M>, node: &mut Node<M::State>) -> [i32; 3] {
        let (here, mut cursor) = (self.promise(worker, node), worker.cursor(node));
        while let Some(mv) = worker.next(node, &mut cursor).filter(|_| worker.meter().work(1)) {
            let undo = worker.play(node, &mv);
            let promise = self.promise(worker, node);
            worker.undo(node, &mv, undo);
            self.advice.push(Advice {
                mv,
                is_useful: promise > here,
                rank: (256.0 * promise) as i64,
            });
            if self.advice.len() == 1 << 16 {
                self.is_whole = false;
                break;
            }
        }
        [here as i32, (node.depth() + 1).ilog2() as i32, 0]
    }

    /// The guide. For least cost the default one is the bound, of which only the part to come counts here.
    fn promise(&self, worker: &Worker<M>, node: &Node<M::State>) -> f64 {
        let (model, guide) = (worker.model(), worker.guide(node, &self.weights));
        let paid = || model.objective().score(model.rules(), node.state(), node.depth()) as f64;
        if model.goal().minimises() && !self.has_guide { guide + paid() } else { guide }
    }
}

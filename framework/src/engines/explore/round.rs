//! One round of `explore`, from the root until it has enough states or fills the memory.

use std::cmp::Reverse;

use super::cells::{Cells, Features, Waiting};
use crate::engine::{Line, Model, MoveOf, Node, Seen, Table, Worker, dispose};
use crate::engines::steps::{admits, assess, list, play};
use crate::model::{Advice, Claim, Length, Move, Objective, State, Stop, Survey, Weights};

/// A state lists at most so many moves, and no more than take this share of the memory limit.
const MAX_MOVES: usize = 1 << 16;
const MEMORY_SHARE: usize = 16;
/// A round that fills the memory with fewer states shows that no other could do better.
const FEWEST_STATES: usize = 64;
/// A guide's rank keeps its fractions down to one in so many.
const RANK_SCALE: f64 = 256.0;

type Reached<S> = (Node<S>, Line<<S as State>::Move>);

pub(super) struct Round<M: Model> {
    weights: Weights,
    has_guide: bool,
    has_survey: bool,
    /// The states after which it ends, where the plugin has a survey.
    length: u64,
    /// Whether no line has been left out that a proof would need.
    is_whole: bool,
    /// Whether a cheaper way to some state was left out. That matters only if there is an answer.
    has_overpaid: bool,
    table: Table<M>,
    states: Vec<Reached<M::State>>,
    /// Each with the place of its state.
    moves: Vec<(u32, MoveOf<M>)>,
    cells: Cells,
    survey: Survey<MoveOf<M>>,
    bytes: usize,
    claim: Claim,
}

impl<M: Model> Round<M> {
    /// What a waiting move takes.
    const MOVE_BYTES: usize = size_of::<(u32, MoveOf<M>)>() + size_of::<Waiting>() * 3 / 2;

    /// The round of this `number`, from 0. Rounds double in length with every other one.
    pub fn new(worker: &mut Worker<M>, number: usize) -> Self {
        let redrawn = if number == 0 { 0.0 } else { 0.5 };
        let first_length = worker.schedule().first_round * 3 / 4 + 1;
        let claim = worker.claim();
        let affordable = claim.limit() / MEMORY_SHARE / Self::MOVE_BYTES;
        let mut round = Round {
            weights: Weights::default().redrawn(worker.rng(), redrawn),
            has_guide: worker.model().has_guide(),
            has_survey: false,
            length: first_length.saturating_mul(1 << (number / 2).min(40)),
            is_whole: true,
            has_overpaid: false,
            table: Table::new(worker),
            states: Vec::new(),
            moves: Vec::new(),
            cells: Cells::default(),
            survey: Survey::new(number, affordable.clamp(FEWEST_STATES, MAX_MOVES)),
            bytes: 0,
            claim,
        };
        let root = worker.root();
        round.table.handle().record(worker, &root);
        round.expand(worker, root, Line::new(), 0);
        round
    }

    /// Serves the next cell. Returns whether the round goes on.
    pub fn step(&mut self, worker: &mut Worker<M>) -> bool {
        if !self.claim.cover(self.bytes) || self.moves.len() > i32::MAX as usize {
            if self.states.len() < FEWEST_STATES {
                worker.stop(Stop::Memory);
            }
            return false;
        }
        if self.has_survey && self.states.len() as u64 >= self.length {
            return false;
        }
        if !self.cells.turn_to_next() {
            let may_be_cheaper = self.has_overpaid && worker.best().is_some();
            if self.is_whole && !self.has_survey && !may_be_cheaper {
                worker.exhausted();
            }
            return false;
        }
        while worker.running()
            && let Some(waiting) = self.cells.pop()
        {
            if let Some((node, line)) = self.try_move(worker, waiting.number) {
                self.expand(worker, node, line, waiting.detours.0);
                break;
            }
        }
        true
    }

    /// Plays a waiting move. Returns the state that it leads to, if that is new and open.
    fn try_move(&mut self, worker: &mut Worker<M>, number: u32) -> Option<Reached<M::State>> {
        let (parent, mv) = &self.moves[number as usize];
        let (parent, line) = &self.states[*parent as usize];
        if !admits(worker, parent, line.last(), mv) {
            return None;
        }
        let mut node = worker.copy(parent);
        play(worker, &mut node, mv);
        let model = worker.model();
        match self.table.handle().record(worker, &node) {
            Seen::Covered => return None,
            // Opening a state again for each cheaper way to it would stall the search.
            Seen::Worse if model.goal().minimises() => {
                self.has_overpaid = true;
                self.is_whole &= model.length() == Length::Unlimited;
                return None;
            }
            _ => {}
        }
        let finding = assess(worker, &node, Some(mv));
        let line = line.then(mv.clone());
        match finding.answer {
            Some(_) if self.has_survey => offer_spelled(worker, &line),
            Some(score) => worker.offer(score, || line.clone()),
            None => {}
        }
        if finding.open { Some((node, line)) } else { None }
    }

    /// Queues the moves of a state whose line has so many `detours`.
    fn expand(
        &mut self,
        worker: &mut Worker<M>,
        mut node: Node<M::State>,
        line: Line<MoveOf<M>>,
        detours: u32,
    ) {
        self.survey.features = [0; 3];
        if worker.survey(&node, &mut self.survey) {
            self.has_survey = true;
        } else {
            self.survey.features = self.survey_by_guide(worker, &mut node);
        }
        self.bytes += size_of::<Reached<M::State>>() + node.heap_bytes(worker.model().rules());
        self.bytes += line.last().map_or(0, Line::bytes_for);
        let count = self.survey.moves.len();
        let has_room = self.moves.try_reserve(count).is_ok() && self.states.try_reserve(1).is_ok();
        let (true, Some(queue)) = (has_room, self.cells.make_room(self.survey.features, count))
        else {
            return worker.stop(Stop::Memory);
        };
        for Advice { mv, is_useful, rank } in self.survey.moves.drain(..) {
            self.bytes += Self::MOVE_BYTES + mv.heap_bytes();
            let detours = Reverse(detours + u32::from(!is_useful));
            queue.push(Waiting { detours, rank, number: self.moves.len() as u32 });
            self.moves.push((self.states.len() as u32, mv));
        }
        self.states.push((node, line));
    }

    fn survey_by_guide(&mut self, worker: &mut Worker<M>, node: &mut Node<M::State>) -> Features {
        let mut moves = Vec::new();
        self.is_whole &= list(worker, node, &mut moves, self.survey.most_moves);
        let here = worker.guide(node, &self.weights) + self.paid(worker, node);
        self.survey.moves.clear();
        for mv in moves {
            if !worker.meter().work(1) {
                break;
            }
            let undo = worker.play(node, &mv);
            let promise = worker.guide(node, &self.weights) + self.paid(worker, node);
            worker.undo(node, &mv, undo);
            let rank = (RANK_SCALE * promise) as i64;
            self.survey.moves.push(Advice { mv, is_useful: promise > here, rank });
        }
        [here as i32, (node.depth() + 1).ilog2() as i32, 0]
    }

    /// For least cost the default guide is the bound, of which only the part to come counts here.
    fn paid(&self, worker: &Worker<M>, node: &Node<M::State>) -> f64 {
        let model = worker.model();
        if self.has_guide || !model.goal().minimises() {
            return 0.0;
        }
        model.objective().score(model.rules(), node.state(), node.depth()) as f64
    }
}

impl<M: Model> Drop for Round<M> {
    fn drop(&mut self) {
        let garbage = (std::mem::take(&mut self.states), std::mem::take(&mut self.moves));
        dispose(garbage, self.claim.bytes());
    }
}

/// Offers the answer that a line with long moves amounts to, with the score that its steps give it.
#[cold]
fn offer_spelled<M: Model>(worker: &mut Worker<M>, line: &Line<MoveOf<M>>) {
    let model = worker.model();
    let mut node = worker.root();
    let mut steps = Line::new();
    for long in line.moves() {
        for mv in node.state().spell(model.rules(), long) {
            play(worker, &mut node, &mv);
            steps = steps.then(mv);
        }
    }
    if (model.length().fewest()..=model.length().most()).contains(&node.depth()) {
        worker.offer(model.objective().score(model.rules(), node.state(), node.depth()), || steps);
    }
}

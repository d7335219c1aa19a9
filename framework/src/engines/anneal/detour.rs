//! The search for another way to the rest of a line.

use std::collections::HashMap;

use super::game::{MOST_LISTED, Step, is_answer, may_go_on, score};
use crate::engine::{Model, MoveOf, Node, Worker};
use crate::hash;
use crate::model::Move;

/// The moves that one search tries.
const BUDGET: usize = 100;
/// Places below this are counted in a list, which is faster than a map.
const SMALL_PLACES: usize = 1 << 20;

/// The moves that are yet to come.
pub(super) struct Rest<M: Model> {
    /// The next one last.
    steps: Vec<Step<M>>,
    needs: Needs,
}

/// For each place, how many moves go there.
#[derive(Default)]
struct Needs {
    of_small: Vec<u32>,
    of_large: HashMap<usize, u32, hash::Fast>,
}

impl Needs {
    fn count(&mut self, place: usize) -> &mut u32 {
        if place >= SMALL_PLACES {
            return self.of_large.entry(place).or_default();
        }
        if place >= self.of_small.len() {
            self.of_small.resize(place + 1, 0);
        }
        &mut self.of_small[place]
    }

    #[inline]
    fn has(&self, place: usize) -> bool {
        let count =
            if place < SMALL_PLACES { self.of_small.get(place) } else { self.of_large.get(&place) };
        count.is_some_and(|&count| count > 0)
    }
}

impl<M: Model> Rest<M> {
    pub fn of(steps: Vec<Step<M>>) -> Self {
        let mut rest = Rest { steps: Vec::new(), needs: Needs::default() };
        rest.prepend(steps);
        rest
    }

    pub fn last_first(&self) -> &[Step<M>] {
        &self.steps
    }

    pub fn prepend(&mut self, mut steps: Vec<Step<M>>) {
        while let Some(step) = steps.pop() {
            if let Some((_, place)) = step.0.places() {
                *self.needs.count(place) += 1;
            }
            self.steps.push(step);
        }
    }

    pub fn pop(&mut self) -> Option<Step<M>> {
        let step = self.steps.pop()?;
        if let Some((_, place)) = step.0.places() {
            *self.needs.count(place) -= 1;
        }
        Some(step)
    }

    /// Takes off the next so many moves, or all.
    pub fn cut(&mut self, moves: usize) -> Vec<Step<M>> {
        let mut stretch = Vec::with_capacity(moves);
        while stretch.len() < moves
            && let Some(step) = self.pop()
        {
            stretch.push(step);
        }
        stretch
    }

    #[inline]
    fn needs_place_of(&self, mv: &MoveOf<M>) -> bool {
        mv.places().is_some_and(|(_, place)| self.needs.has(place))
    }
}

/// A depth-first search in random order, and its working space.
pub(super) struct Detours<M: Model> {
    /// The untried moves of all states on the way.
    moves: Vec<MoveOf<M>>,
    way: Vec<Step<M>>,
    best: Vec<Step<M>>,
    best_worth: f64,
    budget: usize,
    price: f64,
}

impl<M: Model> Detours<M> {
    pub fn new() -> Self {
        Detours {
            moves: Vec::new(),
            way: Vec::new(),
            best: Vec::new(),
            best_worth: 0.0,
            budget: 0,
            price: 0.0,
        }
    }

    /// The best way found from `node` to a state where the `rest` can go on, or with no rest to an
    /// answer. It takes no place that the rest needs, and each move costs this `price`.
    pub fn best(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        rest: &Rest<M>,
        price: f64,
    ) -> Option<&[Step<M>]> {
        self.best_worth = f64::NEG_INFINITY;
        self.budget = BUDGET;
        self.price = price;
        self.search(worker, node, rest, 0.0);
        if self.best_worth.is_finite() { Some(&self.best) } else { None }
    }

    fn search(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        rest: &Rest<M>,
        worth: f64,
    ) {
        let model = worker.model();
        let first = self.moves.len();
        let joins = self.list_free_moves(worker, node, rest);
        if joins && worth > self.best_worth {
            self.best_worth = worth;
            self.best.clone_from(&self.way);
        }
        let before = score(model, node);
        while self.budget > 0 && self.moves.len() > first && worker.running() {
            let choices = self.moves.len() - first;
            let choice = if choices > 1 { worker.rng().below(choices) } else { 0 };
            let mv = self.moves.swap_remove(first + choice);
            if !worker.admits(node, None, &mv) {
                continue;
            }
            self.budget -= 1;
            let undo = worker.play(node, &mv);
            let won = score(model, node) - before;
            self.way.push((mv.clone(), won));
            self.search(worker, node, rest, worth + won as f64 - self.price);
            self.way.pop();
            worker.undo(node, &mv, undo);
        }
        self.moves.truncate(first);
    }

    /// Appends the moves that leave the `rest` its places. Returns whether a way may end here.
    #[inline]
    fn list_free_moves(
        &mut self,
        worker: &mut Worker<M>,
        node: &Node<M::State>,
        rest: &Rest<M>,
    ) -> bool {
        let model = worker.model();
        let next = rest.steps.last().map(|step| &step.0);
        let mut joins = next.is_none() && is_answer(model, node);
        if !may_go_on(model, node) {
            return joins;
        }
        let mut cursor = worker.cursor(node);
        for _ in 0..MOST_LISTED {
            let Some(mv) = worker.next(node, &mut cursor) else { break };
            if rest.needs_place_of(&mv) {
                joins |= Some(&mv) == next;
            } else {
                self.moves.push(mv);
            }
        }
        joins
    }
}

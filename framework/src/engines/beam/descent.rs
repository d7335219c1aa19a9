//! One beam, from its first state until its layers run out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;

use super::expander::{Expander, Parameters, Survivor};
use super::queue::Queue;
use super::selection::Place;
use crate::engine::{Handle, Line, Model, MoveOf, Table, Worker, dispose};
use crate::engines::steps::replay;
use crate::model::{Claim, Objective, State};
use crate::sync::{lock, unlocked};

/// The layers for which a beam goes on without a better guide; see [`Descent::is_lost`].
const PATIENCE: usize = 256;
/// The most spent layers whose states are kept for reuse.
const MAX_SPARE: usize = 8;
/// A thread takes the states of a layer in about so many lots, each of at most `MAX_LOT` states.
const LOTS: usize = 16;
const MAX_LOT: usize = 64;
/// The states that are freed between two looks at the limits.
const FREED_AT_ONCE: usize = 1 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Done,
    OutOfMemory,
}

/// The states of a layer, and the memory that they take.
struct Layer<S: State> {
    slots: Vec<Option<Survivor<S>>>,
    claim: Option<Claim>,
}

impl<S: State> Default for Layer<S> {
    fn default() -> Self {
        Layer { slots: Vec::new(), claim: None }
    }
}

/// The layer that is being built and expanded.
struct NewLayer<S: State> {
    layer: Layer<S>,
    chosen: Queue<S::Move>,
    /// How many of those are done, and about how many nodes each takes.
    done: usize,
    nodes_each: u64,
}

pub(super) struct Descent<M: Model> {
    parameters: Parameters,
    /// The line to its first state, until that is expanded.
    start: Option<Line<MoveOf<M>>>,
    /// A layer is emptied once no candidate needs a parent in it.
    layers: Vec<Layer<M::State>>,
    /// Those that are not yet, by the last progress at which they can hold a parent.
    parents: BinaryHeap<Reverse<(u32, usize)>>,
    /// Emptied layers, to be overwritten: fresh memory for a large state costs more than copying it.
    spare: Vec<Layer<M::State>>,
    new_layer: Option<NewLayer<M::State>>,
    /// The progress of the newest layer.
    progress: u32,
    /// The best guide so far, and its layer.
    peak: f64,
    peak_layer: usize,
    /// Whether nothing is dropped so far. Until something is, only full keys may merge states.
    is_exact: bool,
    seen: Option<Table<M>>,
    expanders: Vec<Mutex<Expander<MoveOf<M>>>>,
    lines_claim: Claim,
}

impl<M: Model> Descent<M> {
    pub fn new(worker: &mut Worker<M>, parameters: Parameters, start: Line<MoveOf<M>>) -> Self {
        let needs_table = parameters.may_prove || worker.model().can_cycle();
        Descent {
            start: Some(start),
            layers: Vec::new(),
            parents: BinaryHeap::new(),
            spare: Vec::new(),
            new_layer: None,
            progress: 0,
            peak: f64::MIN,
            peak_layer: 0,
            is_exact: parameters.may_prove,
            seen: if needs_table { Some(Table::new(worker)) } else { None },
            expanders: vec![Mutex::new(Expander::new(worker.claim()))],
            lines_claim: worker.claim(),
            parameters,
        }
    }

    /// Goes on until the turn is over, or else says how the beam has ended.
    pub fn advance(&mut self, worker: &mut Worker<M>) -> Option<End> {
        if let Some(line) = self.start.clone() {
            self.expand_start(worker, line)?;
            self.start = None;
        }
        while worker.has_turn() {
            let end = match self.new_layer.take() {
                Some(new_layer) => self.expand(worker, new_layer),
                None => self.begin_layer(worker),
            };
            if let Err(end) = end {
                self.free_layers(worker);
                return Some(end);
            }
        }
        None
    }

    /// Expands the state at the end of `line` as the first layer.
    fn expand_start(&mut self, worker: &mut Worker<M>, line: Line<MoveOf<M>>) -> Option<()> {
        let model = worker.model();
        let node = replay(worker, &line)?;
        self.progress = model.objective().progress(model.rules(), node.state(), node.depth());
        let mut survivor = Survivor { node, line };
        let mut seen = self.seen.as_mut().map(Table::handle);
        let place = Place { layer: 0, index: 0 };
        let expander = unlocked(&mut self.expanders[0]);
        expander.expand(
            worker,
            &self.parameters,
            seen.as_mut(),
            &mut survivor,
            place,
            self.progress,
        );
        self.layers.push(Layer { slots: vec![Some(survivor)], claim: None });
        Some(())
    }

    /// Chooses the states of the next layer.
    fn begin_layer(&mut self, worker: &mut Worker<M>) -> Result<(), End> {
        let mut reach = 0;
        let mut nodes = 0;
        let mut line_bytes = 0;
        for expander in &mut self.expanders {
            let expander = unlocked(expander);
            if expander.is_out_of_memory {
                return Err(End::OutOfMemory);
            }
            reach = reach.max(std::mem::take(&mut expander.reach));
            nodes += std::mem::take(&mut expander.nodes);
            line_bytes += expander.line_bytes;
            self.is_exact &= !expander.has_dropped;
        }
        let nodes_each = nodes / self.layers[self.layers.len() - 1].slots.len() as u64;
        self.retire_layers(reach);
        if !self.lines_claim.cover(line_bytes.max(0) as usize + size_of_val(&self.layers[..])) {
            return Err(End::OutOfMemory);
        }
        if worker.model().can_cycle() && self.is_lost() {
            return Err(End::Done);
        }
        let Some(chosen) = self.choose(worker) else {
            if self.is_exact {
                worker.exhausted();
            }
            return Err(End::Done);
        };
        let Some(best) = chosen.selection.best() else { return Err(End::Done) };
        if best.guide > self.peak {
            self.peak = best.guide;
            self.peak_layer = self.layers.len();
        }
        let parent = survivor(&self.layers, best.parent);
        if self.parameters.may_prove {
            worker.promise(&parent.line);
        }
        let heap_bytes = parent.node.heap_bytes(worker.model().rules());
        let count = chosen.selection.candidates.len();
        let Some(layer) = self.make_room(worker, count, heap_bytes) else {
            return Err(End::OutOfMemory);
        };
        self.new_layer = Some(NewLayer { layer, chosen, done: 0, nodes_each });
        Ok(())
    }

    /// Whether it should give up, since its guide has not risen for long. A guide that has never risen
    /// says nothing about that, and then only the effort counts.
    fn is_lost(&self) -> bool {
        let effort = self.parameters.effort;
        let has_risen = self.peak_layer > 1;
        let patience =
            if has_risen { PATIENCE + effort } else { PATIENCE.saturating_mul(effort + 1) };
        self.layers.len() - self.peak_layer > patience
    }

    /// Notes the `reach` of the newest layer, and empties those that are no longer needed.
    fn retire_layers(&mut self, reach: u32) {
        self.parents.push(Reverse((reach, self.layers.len() - 1)));
        while let Some(&Reverse((reach, spent))) = self.parents.peek()
            && reach <= self.progress
        {
            self.parents.pop();
            let mut layer = std::mem::take(&mut self.layers[spent]);
            if self.spare.len() < MAX_SPARE {
                self.spare.push(layer);
            } else {
                self.shorten(&mut layer.slots, 0);
            }
        }
    }

    fn shorten(&mut self, slots: &mut Vec<Option<Survivor<M::State>>>, length: usize) {
        while slots.len() > length {
            if let Some(Some(old)) = slots.pop() {
                unlocked(&mut self.expanders[0]).retire(old);
            }
        }
    }

    /// Takes the candidates of the nearest layer from all threads, and keeps the best.
    fn choose(&mut self, worker: &mut Worker<M>) -> Option<Queue<MoveOf<M>>> {
        self.progress = u32::MAX;
        for expander in &mut self.expanders {
            self.progress =
                self.progress.min(unlocked(expander).nearest_layer().unwrap_or(u32::MAX));
        }
        let mut merged: Option<Queue<MoveOf<M>>> = None;
        for expander in &mut self.expanders {
            let Some(queue) = unlocked(expander).take_queue(self.progress) else { continue };
            match &mut merged {
                Some(merged) => merged.merge(queue),
                None => merged = Some(queue),
            }
        }
        let selection = &mut merged.as_mut()?.selection;
        self.is_exact &= selection.candidates.len() <= selection.width;
        if !self.is_exact {
            selection.trim(worker.meter());
        }
        merged
    }

    /// A layer with `count` slots, if it fits the memory limit.
    fn make_room(
        &mut self,
        worker: &mut Worker<M>,
        count: usize,
        heap_bytes: usize,
    ) -> Option<Layer<M::State>> {
        let mut slots = self.spare.pop().unwrap_or_default().slots;
        let bytes = count * (size_of::<Option<Survivor<M::State>>>() + heap_bytes);
        let claim = worker.meter().claim(bytes)?;
        slots.try_reserve_exact(count.saturating_sub(slots.len())).ok()?;
        self.shorten(&mut slots, count);
        while slots.len() < count {
            slots.push(None);
        }
        worker.meter().scanned(64 * count);
        Some(Layer { slots, claim: Some(claim) })
    }

    /// Builds and expands the states of the new layer, until all are done or the turn is over.
    fn expand(&mut self, worker: &mut Worker<M>, mut new: NewLayer<M::State>) -> Result<(), End> {
        let left = new.layer.slots.len() - new.done;
        let is_large = left > 1 && left as u64 * new.nodes_each >= worker.schedule().worth_sharing;
        let threads = if is_large { worker.threads() } else { 1 };
        while self.expanders.len() < threads {
            self.expanders.push(Mutex::new(Expander::new(worker.claim())));
        }
        let job = Expansion {
            parameters: &self.parameters,
            layers: &self.layers,
            progress: self.progress,
            chosen: &new.chosen,
            lot: (left / (LOTS * threads)).clamp(1, MAX_LOT),
            rest: Mutex::new((new.done, &mut new.layer.slots[new.done..])),
        };
        let uses_table = self.is_exact || worker.model().can_cycle();
        let seen = if uses_table { self.seen.as_mut() } else { None };
        if threads == 1 {
            job.run(worker, unlocked(&mut self.expanders[0]), seen.map(Table::handle));
        } else {
            let seen = seen.map(|table| table.shared(worker));
            worker.share(&|worker, number| {
                let seen = seen.as_ref().map(|table| table.handle());
                job.run(worker, &mut lock(&self.expanders[number]), seen);
            });
        }
        new.done = lock(&job.rest).0;

        for expander in &mut self.expanders {
            if unlocked(expander).is_out_of_memory {
                self.spare.push(new.layer);
                return Err(End::OutOfMemory);
            }
        }
        if new.done < new.layer.slots.len() {
            self.new_layer = Some(new);
        } else {
            self.layers.push(new.layer);
        }
        Ok(())
    }

    /// The next beam needs this memory, so it is freed here for as long as the search goes on.
    fn free_layers(&mut self, worker: &mut Worker<M>) {
        self.layers.append(&mut self.spare);
        while let Some(layer) = self.layers.last_mut()
            && worker.meter().scanned(FREED_AT_ONCE)
        {
            layer.slots.truncate(layer.slots.len().saturating_sub(FREED_AT_ONCE));
            if layer.slots.is_empty() {
                self.layers.pop();
            }
        }
    }
}

impl<M: Model> Drop for Descent<M> {
    fn drop(&mut self) {
        let mut layers = std::mem::take(&mut self.layers);
        layers.append(&mut self.spare);
        if let Some(new) = self.new_layer.take() {
            layers.push(new.layer);
        }
        let mut bytes = 0;
        for layer in &mut layers {
            bytes += layer.claim.take().map_or(0, |claim| claim.bytes());
        }
        if !layers.is_empty() {
            dispose(layers, bytes + self.lines_claim.bytes());
        }
    }
}

/// The slots of a layer that no thread has taken, and the place of the first.
type Rest<'d, S> = (usize, &'d mut [Option<Survivor<S>>]);

/// What the threads share while they work on a layer.
struct Expansion<'d, S: State> {
    parameters: &'d Parameters,
    layers: &'d [Layer<S>],
    progress: u32,
    chosen: &'d Queue<S::Move>,
    lot: usize,
    rest: Mutex<Rest<'d, S>>,
}

impl<'d, S: State> Expansion<'d, S> {
    fn take_lot(&self) -> Rest<'d, S> {
        let (first, rest) = &mut *lock(&self.rest);
        let size = self.lot.min(rest.len());
        let (lot, after) = std::mem::take(rest).split_at_mut(size);
        *rest = after;
        *first += size;
        (*first - size, lot)
    }

    fn run<M: Model<State = S>>(
        &self,
        worker: &mut Worker<M>,
        expander: &mut Expander<S::Move>,
        mut seen: Option<Handle<M>>,
    ) {
        while worker.has_turn() {
            let (mut index, lot) = self.take_lot();
            if lot.is_empty() {
                return;
            }
            for slot in lot {
                if expander.is_out_of_memory || !worker.running() {
                    return;
                }
                let candidate = &self.chosen.selection.candidates[index];
                let parent = survivor(self.layers, candidate.parent);
                let mut node = match slot.take() {
                    Some(old) => {
                        let mut spare = expander.retire(old);
                        spare.clone_from(&parent.node);
                        let bytes = spare.heap_bytes(worker.model().rules());
                        worker.meter().scanned(bytes / 8);
                        spare
                    }
                    None => worker.copy(&parent.node),
                };
                let mv = self.chosen.move_of(candidate);
                worker.play(&mut node, mv);
                expander.line_bytes += Line::bytes_for(mv) as isize;
                let built = slot.insert(Survivor { node, line: parent.line.then(mv.clone()) });
                let place = Place { layer: self.layers.len() as u32, index: index as u32 };
                expander.expand(
                    worker,
                    self.parameters,
                    seen.as_mut(),
                    built,
                    place,
                    self.progress,
                );
                index += 1;
            }
        }
    }
}

fn survivor<S: State>(layers: &[Layer<S>], place: Place) -> &Survivor<S> {
    let survivor = layers[place.layer as usize].slots[place.index as usize].as_ref();
    survivor.expect("a parent is kept until its last candidate has had its turn")
}

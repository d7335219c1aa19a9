//! One beam, from its first state until its layers run out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU64;
use std::sync::Mutex;

use super::layer::{Candidate, Harvest, Layer, Place, Queue, States};
use crate::engines::table::{Table, TableOf, Visit};
use crate::model::{Model, MoveOf};
use crate::search::{Crew, NO_MERIT, Worker, best_case, dispose, lock};
use crate::{Coverage, Move, Objective, Score, State, Tuning, Weights, hash};

/// Where play can repeat, a beam gives up after this many layers and as many for each unit of effort.
const PATIENCE: usize = 256;
/// A layer with less work than this many nodes is not worth waking other threads for.
const SHARED_NODES: u64 = 2000;
/// The most spent layers whose states are kept for reuse.
const MAX_SPARE: usize = 8;

/// What one beam is asked to do.
pub(super) struct Course<'c, Move> {
    pub width: usize,
    pub effort: usize,
    pub weights: Weights,
    /// The moves from the root to its first state.
    pub prefix: &'c [Move],
    /// Whether it should keep the accounts for a proof.
    pub may_prove: bool,
}

/// Who expands the layers.
pub(super) enum Hands<'h, 'a, M: Model> {
    Crew(&'h mut Crew<'a, M>),
    Alone(&'h mut Worker<'a, M>),
}

impl<'a, M: Model> Hands<'_, 'a, M> {
    fn leader(&mut self) -> &mut Worker<'a, M> {
        match self {
            Hands::Crew(crew) => crew.leader(),
            Hands::Alone(worker) => worker,
        }
    }
}

#[derive(PartialEq, Eq)]
pub(super) enum End {
    /// It dropped nothing.
    Exhausted,
    Done,
    OutOfMemory,
}

struct Descent<'c, M: Model> {
    course: &'c Course<'c, MoveOf<M>>,
    layers: Vec<Layer<M::State>>,
    /// The progress of the layer that is being expanded.
    progress: u32,
    /// Whether nothing is dropped so far. Until something is, only full keys may merge states.
    exact: bool,
    seen: Option<TableOf<M>>,
    /// The states of spent layers, to be overwritten: fresh memory for a large state costs more
    /// than copying it.
    spare: Vec<States<M::State>>,
}

impl<Mv: Move> Course<'_, Mv> {
    pub fn descend<M: Model<State: State<Move = Mv>>>(&self, mut hands: Hands<M>) -> End {
        let (exact, leader) = (self.may_prove, hands.leader());
        let seen = (exact || leader.model.can_cycle()).then(|| Table::new(leader));
        let mut descent = Descent {
            course: self,
            layers: Vec::new(),
            progress: 0,
            exact,
            seen,
            spare: Vec::new(),
        };
        let mut harvests = vec![Harvest::new(leader)];
        let end = descent.run(&mut hands, &mut harvests);

        let leader = hands.leader();
        descent.hand_in(leader, &mut harvests, true);
        let spare = descent.spare.into_iter().map(|states| Layer { links: Vec::new(), states });
        descent.layers.extend(spare);
        while leader.context.meter.running()
            && let Some(layer) = descent.layers.pop()
        {
            leader.context.meter.scanned(64 * layer.states.slots.len());
        }
        if !leader.context.meter.look() {
            let layers = descent.layers.iter().map(Layer::bytes);
            let bytes = layers.chain(harvests.iter().map(|harvest| harvest.claim.bytes())).sum();
            dispose((descent.layers, harvests), bytes);
            descent.seen.into_iter().for_each(Table::dispose);
        }
        end
    }
}

impl<M: Model> Descent<'_, M> {
    fn run(&mut self, hands: &mut Hands<M>, harvests: &mut Vec<Harvest<MoveOf<M>>>) -> End {
        let leader = hands.leader();
        let model = leader.model;
        self.start(leader, &mut harvests[0]);
        let mut links_claim = leader.run.budget.memory.claim();
        let mut link_bytes = 0;
        // The layers that still hold states, by the last progress at which one can be a parent.
        let mut parents = BinaryHeap::new();
        let mut states_expanded = 1;
        loop {
            let reach = harvests.iter_mut().map(|harvest| std::mem::take(&mut harvest.reach)).max();
            parents.push(Reverse((reach.unwrap_or(0), self.layers.len() - 1)));
            while let Some(&Reverse((_, spent))) =
                parents.peek().filter(|top| top.0.0 <= self.progress)
            {
                let states = std::mem::take(&mut self.layers[spent].states);
                if self.spare.len() < MAX_SPARE {
                    self.spare.push(states);
                }
                parents.pop();
            }
            let leader = hands.leader();
            self.hand_in(leader, harvests, false);
            if harvests.iter().any(|harvest| harvest.out_of_memory) {
                return End::OutOfMemory;
            }
            let lost = model.can_cycle() && self.layers.len() / PATIENCE > self.course.effort;
            if lost || !leader.context.meter.running() {
                return End::Done;
            }
            let Some(links) = self.next_layer(harvests) else {
                return if self.exact { End::Exhausted } else { End::Done };
            };

            link_bytes += size_of::<Layer<M::State>>() + size_of_val(&links[..]);
            link_bytes += links.iter().map(|link| link.mv.heap_bytes()).sum::<usize>();
            let heap_bytes = self.state(links[0].parent).0.heap_bytes(model.rules());
            let state_bytes = links.len() * (size_of::<Option<(M::State, u32)>>() + heap_bytes);
            let mut slots = self.spare.pop().unwrap_or_default().slots;
            slots.resize_with(links.len(), || None);
            let claim = leader.context.meter.claim(state_bytes);
            if claim.is_none() || !links_claim.cover(link_bytes) {
                return End::OutOfMemory;
            }
            leader.context.meter.scanned(64 * links.len());
            let nodes: u64 =
                harvests.iter_mut().map(|harvest| std::mem::take(&mut harvest.nodes)).sum();
            let is_large =
                links.len() > 1 && nodes * links.len() as u64 / states_expanded >= SHARED_NODES;
            self.expand_layer(hands, harvests, &links, &mut slots, is_large);
            states_expanded = links.len() as u64;
            self.layers.push(Layer { links, states: States { slots, claim } });
        }
    }

    /// Plays the prefix, and expands the state after it as the first layer.
    fn start(&mut self, worker: &mut Worker<M>, harvest: &mut Harvest<MoveOf<M>>) {
        let (model, prefix) = (worker.model, self.course.prefix);
        let mut state = worker.copy(&model.problem().root);
        let played = prefix.iter().take_while(|mv| {
            state.apply(model.rules(), mv);
            worker.context.meter.scanned(32 + mv.heap_bytes())
        });
        let depth = played.count() as u32;
        self.progress = model.objective().progress(model.rules(), &state, depth);
        if depth as usize == prefix.len() {
            self.expand(worker, harvest, (&mut state, depth), prefix.last(), 0);
        }
        self.layers.push(Layer {
            links: Vec::new(),
            states: States { slots: vec![Some((state, depth))], claim: None },
        });
    }

    /// Takes the candidates of the nearest layer from all threads, and keeps the best.
    fn next_layer(
        &mut self,
        harvests: &mut [Harvest<MoveOf<M>>],
    ) -> Option<Vec<Candidate<MoveOf<M>>>> {
        self.exact &= harvests.iter().all(|harvest| !harvest.dropped);
        self.progress =
            *harvests.iter().filter_map(|harvest| harvest.queues.keys().next()).min()?;
        let queues = harvests.iter_mut().filter_map(|harvest| harvest.take_queue(self.progress));
        let mut queue = queues.reduce(|mut all, mut more| {
            all.candidates.append(&mut more.candidates);
            all
        })?;
        self.exact &= queue.candidates.len() <= queue.width;
        if !self.exact {
            queue.trim();
        }
        // Shrinking the queue in place would leave a hole behind every layer, too small for the next queue.
        let mut links = Vec::with_capacity(queue.candidates.len());
        links.append(&mut queue.candidates);
        Some(links)
    }

    fn expand_layer(
        &self,
        hands: &mut Hands<M>,
        harvests: &mut Vec<Harvest<MoveOf<M>>>,
        links: &[Candidate<MoveOf<M>>],
        states: &mut [Option<(M::State, u32)>],
        is_large: bool,
    ) {
        let threads = match hands {
            Hands::Crew(crew) if is_large => crew.muster(),
            _ => 1,
        };

        let batch = (links.len() / (16 * threads)).clamp(1, 64);
        let batches = Mutex::new(states.chunks_mut(batch).enumerate());
        let job = |worker: &mut Worker<M>, harvest: &mut Harvest<MoveOf<M>>| {
            while let Some((number, slots)) = { lock(&batches).next() } {
                for (index, slot) in (number * batch..).zip(slots) {
                    if harvest.out_of_memory || !worker.context.meter.running() {
                        return;
                    }
                    let Candidate { parent, mv, .. } = &links[index];
                    let (parent, depth) = self.state(*parent);
                    let state = worker.copy_over(slot.take().map(|(spare, _)| spare), parent);
                    let (state, depth) = slot.insert((state, depth + 1));
                    state.apply(worker.model.rules(), mv);
                    self.expand(worker, harvest, (state, *depth), Some(mv), index as u32);
                }
            }
        };
        match hands {
            Hands::Crew(crew) if threads > 1 => {
                harvests.resize_with(threads, || Harvest::new(crew.leader()));
                crew.share(harvests.iter_mut(), job);
            }
            _ => job(hands.leader(), &mut harvests[0]),
        }
    }

    /// Weighs the moves of the state that has the place `index` in the current layer.
    fn expand(
        &self,
        worker: &mut Worker<M>,
        harvest: &mut Harvest<MoveOf<M>>,
        (state, depth): (&mut M::State, u32),
        last: Option<&MoveOf<M>>,
        index: u32,
    ) {
        let model = worker.model;
        let rules = model.rules();
        worker.raise_floor();
        if worker.window.floor != NO_MERIT && best_case(model, state, depth) < worker.window.floor {
            return;
        }
        if let Some(seen) = self.seen.as_ref().filter(|_| self.exact || model.can_cycle())
            && let Some(key) = state.key(rules)
            && !seen.record(key, Visit::of(model, state, depth, 0))
        {
            return;
        }
        let parent = Place { layer: self.layers.len() as u32, index };
        let nodes_before = worker.context.meter.nodes();
        let mut moves = std::mem::take(&mut harvest.moves);
        worker.context.effort = self.course.effort;
        harvest.dropped |=
            state.propose(rules, &mut worker.context, &mut moves) == Coverage::Partial;
        for (tried, mv) in moves.drain(..).enumerate() {
            // A finder that was stopped has still returned its best moves: look at the first few.
            if tried >= 4 && !worker.context.meter.running() {
                break;
            }
            if !worker.admits(state, depth, last, &mv) {
                continue;
            }
            let undo = state.apply(rules, &mv);
            let finding = worker.assess(state, depth + 1);
            if let Some(score) = finding.answer {
                worker.hold(score);
                harvest.answer = Some((score, parent, mv.clone()));
            }
            if finding.open {
                self.enqueue(model, harvest, (state, depth + 1), parent, &mv);
            }
            state.undo(rules, &mv, undo);
        }
        harvest.moves = moves;
        harvest.nodes += worker.context.meter.nodes() - nodes_before;
        let bytes = harvest.slots * (size_of::<Candidate<MoveOf<M>>>() + harvest.move_bytes);
        harvest.out_of_memory |= !harvest.claim.cover(bytes);
    }

    #[inline]
    fn enqueue(
        &self,
        model: &M,
        harvest: &mut Harvest<MoveOf<M>>,
        (state, depth): (&M::State, u32),
        parent: Place,
        mv: &MoveOf<M>,
    ) {
        let (rules, objective) = (model.rules(), model.objective());
        let progress = objective.progress(rules, state, depth).max(self.progress.saturating_add(1));
        let guide = objective.guide(rules, state, depth, &self.course.weights);
        let queue = harvest.queues.entry(progress).or_insert_with(|| {
            Queue::new(
                objective
                    .layer_width(rules, progress, self.course.width)
                    .clamp(1, Tuning::MAX_WIDTH),
            )
        });
        if queue.bar.is_some_and(|bar| guide <= bar) {
            return;
        }
        let hash = state.key(rules).and_then(|key| NonZeroU64::new(hash::of(&key)));
        let capacity = queue.candidates.capacity();
        harvest.dropped |= !queue.push(Candidate { guide, hash, parent, mv: mv.clone() });
        harvest.slots += queue.candidates.capacity() - capacity;
        harvest.move_bytes = harvest.move_bytes.max(mv.heap_bytes());
        harvest.reach = harvest.reach.max(progress);
    }

    fn state(&self, place: Place) -> &(M::State, u32) {
        let state = &self.layers[place.layer as usize].states.slots[place.index as usize];
        state.as_ref().expect("a parent is kept until its last candidate has had its turn")
    }

    /// Offers the threads' best answers: all of them `now`, or else those that are due.
    fn hand_in(&self, worker: &mut Worker<M>, harvests: &mut [Harvest<MoveOf<M>>], now: bool) {
        for harvest in harvests {
            let length = self.course.prefix.len() + self.layers.len();
            let due = |answer: &mut (Score, _, _)| now || worker.should_offer(answer.0, length);
            let Some((score, mut place, mv)) = harvest.answer.take_if(due) else { continue };
            let mut backwards = vec![mv];
            while let Some(link) = self.layers[place.layer as usize].links.get(place.index as usize)
            {
                backwards.push(link.mv.clone());
                place = link.parent;
            }
            let prefix = self.course.prefix.iter().cloned();
            worker.offer(score, || prefix.chain(backwards.into_iter().rev()).collect());
        }
    }
}

//! One beam, from its first state until its layers run out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter;
use std::sync::Mutex;

use super::expander::{Expander, Member, Parameters};
use super::queue::{Candidate, Place, Queue};
use crate::engine::{Handle, Line, Model, MoveOf, Table, Team, Worker, dispose};
use crate::model::{Claim, Move, Objective, State};
use crate::sync::lock;

/// The layers for which a beam goes on without a better guide; see [`Descent::is_lost`].
const PATIENCE: usize = 256;
/// The most spent layers whose states are kept for reuse.
const MAX_SPARE: usize = 8;

/// Who expands the layers.
pub(super) enum Threads<'h, 'a, M: Model> {
    Team(&'h mut Team<'a, M>),
    Alone(&'h mut Worker<'a, M>),
}

impl<'a, M: Model> Threads<'_, 'a, M> {
    fn leader(&mut self) -> &mut Worker<'a, M> {
        match self {
            Threads::Team(team) => team.leader(),
            Threads::Alone(worker) => worker,
        }
    }
}

#[derive(PartialEq, Eq)]
pub(super) enum End {
    Done,
    OutOfMemory,
}

/// The states of a layer, and the memory that they take.
struct Layer<S: State> {
    members: Vec<Option<Member<S>>>,
    claim: Option<Claim>,
}

impl<S: State> Default for Layer<S> {
    fn default() -> Self {
        Layer { members: Vec::new(), claim: None }
    }
}

struct Descent<'c, M: Model> {
    parameters: &'c Parameters<MoveOf<M>>,
    /// A layer is emptied once no candidate needs a parent in it.
    layers: Vec<Layer<M::State>>,
    /// Those that are not yet, by the last progress at which they can hold a parent.
    parents: BinaryHeap<Reverse<(u32, usize)>>,
    /// Emptied layers, to be overwritten: fresh memory for a large state costs more than copying it.
    spare: Vec<Layer<M::State>>,
    /// The progress of the layer that is being expanded.
    progress: u32,
    /// Whether nothing is dropped so far. Until something is, only full keys may merge states.
    is_exact: bool,
    seen: Option<Table<M>>,
    expanders: Vec<Expander<MoveOf<M>>>,
    lines_claim: Claim,
}

impl<Mv: Move> Parameters<Mv> {
    pub fn descend<M: Model<State: State<Move = Mv>>>(&self, mut threads: Threads<M>) -> End {
        let leader = threads.leader();
        let needs_table = self.may_prove || leader.model().can_cycle();
        let mut descent = Descent {
            parameters: self,
            layers: Vec::new(),
            parents: BinaryHeap::new(),
            spare: Vec::new(),
            progress: 0,
            is_exact: self.may_prove,
            seen: needs_table.then(|| Table::for_worker(leader)),
            expanders: vec![Expander::new(leader.claim())],
            lines_claim: leader.claim(),
        };
        let end = descent.run(&mut threads);

        let Descent { mut layers, spare, expanders, lines_claim, .. } = descent;
        let leader = threads.leader();
        layers.extend(spare);
        // The next beam needs this memory, so it is freed here for as long as the search goes on.
        while let Some(layer) = layers.last_mut().filter(|_| leader.meter().scanned(1 << 10)) {
            layer.members.truncate(layer.members.len().saturating_sub(1 << 10));
            layers.pop_if(|layer| layer.members.is_empty());
        }
        if !leader.meter().look() {
            let claims = layers.iter().flat_map(|layer| &layer.claim).chain([&lines_claim]);
            let bytes = claims.chain(expanders.iter().map(|it| &it.claim)).map(Claim::bytes).sum();
            dispose((layers, expanders), bytes);
        }
        end
    }
}

impl<M: Model> Descent<'_, M> {
    fn run(&mut self, threads: &mut Threads<M>) -> End {
        let model = threads.leader().model();
        if self.start(threads.leader()).is_none() {
            return End::Done;
        }
        // The best guide so far, and its layer.
        let (mut expanded, mut peak) = (1, (f64::MIN, 0));
        loop {
            self.retire_layers();
            let line_bytes: isize = self.expanders.iter().map(|expander| expander.line_bytes).sum();
            let bytes = line_bytes.max(0) as usize + size_of_val(&self.layers[..]);
            if self.expanders.iter().any(|it| it.is_out_of_memory) || !self.lines_claim.cover(bytes)
            {
                return End::OutOfMemory;
            }
            let leader = threads.leader();
            if model.can_cycle() && self.is_lost(peak.1) || !leader.running() {
                return End::Done;
            }
            let Some(chosen) = self.choose(leader) else {
                if self.is_exact {
                    leader.exhausted();
                }
                return End::Done;
            };
            if chosen.is_empty() || !self.checkpoint(threads, &chosen) {
                return End::Done;
            }
            let best = chosen.iter().map(|candidate| candidate.guide).fold(f64::MIN, f64::max);
            peak = if best > peak.0 { (best, self.layers.len()) } else { peak };
            let Some(mut layer) = self.make_room(threads.leader(), &chosen) else {
                return End::OutOfMemory;
            };
            let nodes: u64 =
                self.expanders.iter_mut().map(|it| std::mem::take(&mut it.nodes)).sum();
            let work = nodes * chosen.len() as u64 / expanded;
            self.expand(threads, &chosen, &mut layer.members, work);
            self.layers.push(layer);
            expanded = chosen.len() as u64;
        }
    }

    /// Whether it should give up, where its guide last rose in the layer `peak`. A guide that has never
    /// risen says nothing about that, and then only the effort counts.
    fn is_lost(&self, peak: usize) -> bool {
        let effort = self.parameters.effort;
        let patience =
            if peak > 1 { PATIENCE + effort } else { PATIENCE.saturating_mul(effort + 1) };
        self.layers.len() - peak > patience
    }

    /// Expands the state at the start as the first layer.
    fn start(&mut self, worker: &mut Worker<M>) -> Option<()> {
        let (model, line) = (worker.model(), self.parameters.start.clone());
        let node = worker.replay(&line)?;
        self.progress = model.objective().progress(model.rules(), node.state(), node.depth());
        let (mut member, place) = (Member { node, line }, Place { layer: 0, index: 0 });
        let mut seen = self.seen.as_mut().map(Table::handle);
        let tools = (self.parameters, seen.as_mut());
        self.expanders[0].expand(worker, tools, &mut member, (place, self.progress));
        self.layers.push(Layer { members: vec![Some(member)], claim: None });
        Some(())
    }

    /// Notes how far the newest layer has reached, and empties those that are no longer needed.
    fn retire_layers(&mut self) {
        let reach =
            self.expanders.iter_mut().map(|expander| std::mem::take(&mut expander.reach)).max();
        self.parents.push(Reverse((reach.unwrap_or(0), self.layers.len() - 1)));
        while let Some(&Reverse((reach, spent))) = self.parents.peek()
            && reach <= self.progress
        {
            self.parents.pop();
            let layer = std::mem::take(&mut self.layers[spent]);
            if self.spare.len() < MAX_SPARE {
                self.spare.push(layer);
            } else {
                layer
                    .members
                    .into_iter()
                    .flatten()
                    .for_each(|old| _ = self.expanders[0].retire(old));
            }
        }
    }

    /// Takes the candidates of the nearest layer from all threads, and keeps the best.
    fn choose(&mut self, worker: &mut Worker<M>) -> Option<Vec<Candidate<MoveOf<M>>>> {
        self.is_exact &= self.expanders.iter().all(|expander| !expander.has_dropped);
        self.progress = self.expanders.iter().filter_map(Expander::nearest_layer).min()?;
        let queues = self.expanders.iter_mut().filter_map(|it| it.take_queue(self.progress));
        let mut queue = queues.reduce(Queue::merge)?;
        self.is_exact &= queue.candidates.len() <= queue.width;
        if !self.is_exact {
            queue.trim(worker.meter());
        }
        Some(queue.candidates)
    }

    fn checkpoint(&self, threads: &mut Threads<M>, chosen: &[Candidate<MoveOf<M>>]) -> bool {
        let Threads::Team(team) = threads else { return true };
        team.checkpoint(|| {
            let best = chosen.iter().max_by(|a, b| a.guide.total_cmp(&b.guide));
            best.map(|best| member(&self.layers, best.parent).line.clone()).unwrap_or_default()
        })
    }

    /// A layer with a slot for each of `chosen`, if it fits the memory limit.
    fn make_room(
        &mut self,
        worker: &mut Worker<M>,
        chosen: &[Candidate<MoveOf<M>>],
    ) -> Option<Layer<M::State>> {
        let mut members = self.spare.pop().unwrap_or_default().members;
        let heap_bytes =
            member(&self.layers, chosen[0].parent).node.heap_bytes(worker.model().rules());
        let bytes = chosen.len() * (size_of::<Option<Member<M::State>>>() + heap_bytes);
        let claim = worker.meter().claim(bytes)?;
        members.try_reserve_exact(chosen.len().saturating_sub(members.len())).ok()?;
        let surplus = members.drain(chosen.len().min(members.len())..);
        surplus.flatten().for_each(|old| _ = self.expanders[0].retire(old));
        members.resize_with(chosen.len(), || None);
        worker.meter().scanned(64 * chosen.len());
        Some(Layer { members, claim: Some(claim) })
    }

    /// Builds the `chosen` states in `slots`, and expands them. That is about `work` nodes.
    fn expand(
        &mut self,
        threads: &mut Threads<M>,
        chosen: &[Candidate<MoveOf<M>>],
        slots: &mut [Option<Member<M::State>>],
        work: u64,
    ) {
        let count = match threads {
            Threads::Team(team) if chosen.len() > 1 && team.is_worth_sharing(work) => team.muster(),
            _ => 1,
        };
        let (layers, parameters, progress) = (&self.layers, self.parameters, self.progress);
        let rules = threads.leader().model().rules();
        let batch = (chosen.len() / (16 * count)).clamp(1, 64);
        let batches = Mutex::new(slots.chunks_mut(batch).enumerate());
        let job = |worker: &mut Worker<M>, tools: (&mut Expander<_>, Option<Handle<M>>)| {
            let (expander, mut seen) = tools;
            while let Some((number, slots)) = { lock(&batches).next() } {
                for (index, slot) in (number * batch..).zip(slots) {
                    if expander.is_out_of_memory || !worker.running() {
                        return;
                    }
                    let Candidate { parent, mv, .. } = &chosen[index];
                    let parent = member(layers, *parent);
                    let mut node = match slot.take().map(|old| expander.retire(old)) {
                        Some(mut spare) => {
                            spare.clone_from(&parent.node);
                            worker.meter().scanned(spare.heap_bytes(rules) / 8);
                            spare
                        }
                        None => worker.copy(&parent.node),
                    };
                    worker.play(&mut node, mv);
                    expander.line_bytes += Line::bytes_for(mv) as isize;
                    let member = slot.insert(Member { node, line: parent.line.then(mv.clone()) });
                    let place = Place { layer: layers.len() as u32, index: index as u32 };
                    expander.expand(worker, (parameters, seen.as_mut()), member, (place, progress));
                }
            }
        };
        let can_cycle = threads.leader().model().can_cycle();
        let seen = self.seen.as_mut().filter(|_| self.is_exact || can_cycle);
        match threads {
            Threads::Team(team) if count > 1 => {
                self.expanders.resize_with(count, || Expander::new(team.leader().claim()));
                let handles = seen.map(|seen| seen.handles(team)).unwrap_or_default();
                let handles = handles.into_iter().map(Some).chain(iter::repeat_with(|| None));
                team.share(self.expanders.iter_mut().zip(handles), job);
            }
            _ => job(threads.leader(), (&mut self.expanders[0], seen.map(Table::handle))),
        }
    }
}

fn member<S: State>(layers: &[Layer<S>], place: Place) -> &Member<S> {
    let member = layers[place.layer as usize].members[place.index as usize].as_ref();
    member.expect("a parent is kept until its last candidate has had its turn")
}

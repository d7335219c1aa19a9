//! What `bfs` and `astar` share: a search that expands each position once, in batches.

mod queue;

use std::sync::Mutex;

pub(super) use queue::{Place, Queue};

use crate::engine::{DepthFirst, Handle, Line, Merit, Model, MoveOf, Node, Order, Pause, Seen};
use crate::engine::{Table, Worker, dispose};
use crate::model::{Claim, Goal, Move, State, Stop, Weights};
use crate::sync::{lock, unlocked};

/// The link of the root.
const ROOT: u32 = u32::MAX;
/// The memory of one thread's states in a batch, and the fewest that are worth sharing.
const BATCH_BYTES: usize = 1 << 17;
const MIN_BATCH: usize = 128;
/// Each thread takes its states of a batch in so many lots, so that all end together.
const LOTS: usize = 32;
/// About what expanding one state costs.
const NODES_A_STATE: u64 = 8;
/// The moves that the opening game may try after its first line.
const OPENING_MOVES: u64 = 256;

/// A state that waits to be expanded.
pub(super) struct Open<S> {
    pub node: Node<S>,
    /// The best that it can lead to; never above its parent's.
    pub bound: Merit,
    link: u32,
}

/// A state that an expansion has opened.
pub(super) struct Child<S> {
    pub open: Open<S>,
    pub seen: Seen,
    pub place: Place,
}

/// Finds the place of a new state in a queue.
pub(super) type Placer<'p, M> =
    &'p (dyn Fn(&mut Worker<M>, &Open<<M as Model>::State>) -> Place + Sync);

/// The children that one thread has made. Their links are still their parents'.
// Aligned so that no two threads' lists share a cache line.
#[repr(align(128))]
struct Output<S: State> {
    children: Vec<(Child<S>, S::Move)>,
    /// What they own on the heap.
    heap_bytes: usize,
    claim: Claim,
}

/// The states met so far.
pub(super) struct Graph<'a, M: Model> {
    /// For most points, one game in the guide's order comes first. An engine that goes by bounds alone
    /// would seldom reach the end of one, and this also gives it an answer to cut by.
    opening: Option<DepthFirst<'a, M>>,
    table: Table<M>,
    /// For each state, its parent's link and the move from there.
    links: Vec<(u32, MoveOf<M>)>,
    /// Whether some position was opened twice, so that an open state may be out of date.
    has_reopened: bool,
    outputs: Vec<Mutex<Output<M::State>>>,
    /// What the links, and the open states, own on the heap.
    heap_bytes: usize,
    state_bytes: usize,
    pub claim: Claim,
}

impl<'a, M: Model> Graph<'a, M> {
    /// A graph of the root alone, and the root.
    pub fn new(worker: &mut Worker<'a, M>, mut table: Table<M>) -> (Self, Open<M::State>) {
        let root = Open { node: worker.root(), bound: Merit::MAX, link: ROOT };
        table.handle().record(worker, &root.node);
        let mut opening = None;
        if worker.model().goal() == Goal::MostPoints {
            let order = Order::varied(OPENING_MOVES, Weights::default(), 0.0, 1);
            opening = Some(DepthFirst::in_order(worker, order));
        }
        let heap_bytes = root.node.heap_bytes(worker.model().rules());
        let graph = Graph {
            opening,
            table,
            links: Vec::new(),
            has_reopened: false,
            outputs: Vec::new(),
            heap_bytes,
            state_bytes: size_of::<Child<M::State>>() + heap_bytes,
            claim: worker.claim(),
        };
        (graph, root)
    }

    /// Plays on in the opening game, if there is one. Returns whether it is over.
    pub fn finish_opening(&mut self, worker: &mut Worker<M>) -> bool {
        if let Some(opening) = &mut self.opening
            && opening.advance(worker, None) == Pause::Yielded
        {
            return false;
        }
        self.opening = None;
        true
    }

    /// The states of a batch for each thread: at most `most`, and fewer if they are large.
    pub fn batch_size(&self, most: usize) -> usize {
        (BATCH_BYTES / self.state_bytes).clamp(MIN_BATCH, most)
    }

    /// Whether a batch of so many `states` is worth several threads.
    pub fn is_worth_sharing(worker: &Worker<M>, states: usize) -> bool {
        worker.threads() > 1 && states as u64 * NODES_A_STATE >= worker.schedule().worth_sharing
    }

    /// Expands a batch, on all threads if it is large, and hands `add` each state that is worth
    /// opening. `add` returns `false` if the system refuses it memory.
    #[inline]
    pub fn expand(
        &mut self,
        worker: &mut Worker<M>,
        batch: &mut [Open<M::State>],
        placer: Option<Placer<M>>,
        mut add: impl FnMut(Child<M::State>) -> bool,
    ) {
        let threads = self.make_children(worker, batch, placer);
        for output in &mut self.outputs[..threads] {
            let Output { children, heap_bytes, .. } = unlocked(output);
            let mut fits = self.links.try_reserve(children.len()).is_ok()
                && self.links.len() + children.len() < ROOT as usize;
            if !fits {
                children.clear();
            }
            self.heap_bytes += std::mem::take(heap_bytes);
            for (mut child, mv) in children.drain(..) {
                self.has_reopened |= child.seen == Seen::Worse;
                self.links.push((child.open.link, mv));
                child.open.link = self.links.len() as u32 - 1;
                fits &= add(child);
            }
            if !fits {
                worker.stop(Stop::Memory);
            }
        }
    }

    /// Fills the outputs, and returns how many.
    fn make_children(
        &mut self,
        worker: &mut Worker<M>,
        batch: &mut [Open<M::State>],
        placer: Option<Placer<M>>,
    ) -> usize {
        let threads =
            if Self::is_worth_sharing(worker, batch.len()) { worker.threads() } else { 1 };
        while self.outputs.len() < threads {
            let output = Output { children: Vec::new(), heap_bytes: 0, claim: worker.claim() };
            self.outputs.push(Mutex::new(output));
        }
        for open in &*batch {
            let released = open.node.heap_bytes(worker.model().rules());
            self.heap_bytes = self.heap_bytes.saturating_sub(released);
        }
        let expansion = Expansion { links: &self.links, has_reopened: self.has_reopened, placer };
        if threads == 1 {
            expansion.run(worker, &mut self.table.handle(), batch, unlocked(&mut self.outputs[0]));
            return 1;
        }
        let lots = Mutex::new(batch.chunks_mut(batch.len().div_ceil(LOTS * threads)));
        let table = self.table.shared(worker);
        let outputs = &self.outputs;
        worker.share(&|worker, number| {
            let output = &mut lock(&outputs[number]);
            while let Some(lot) = { lock(&lots).next() } {
                expansion.run(worker, &mut table.handle(), lot, output);
            }
        });
        threads
    }

    /// Claims its memory and the `open_bytes` of the engine's queue, or else stops the search.
    #[inline]
    pub fn claim_memory(&mut self, worker: &mut Worker<M>, open_bytes: usize) {
        if !self.claim.cover(size_of_val(&self.links[..]) + self.heap_bytes + open_bytes) {
            worker.stop(Stop::Memory);
        }
    }
}

impl<M: Model> Drop for Graph<'_, M> {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.links), self.claim.bytes());
    }
}

struct Expansion<'g, M: Model> {
    links: &'g [(u32, MoveOf<M>)],
    has_reopened: bool,
    placer: Option<Placer<'g, M>>,
}

impl<M: Model> Expansion<'_, M> {
    #[inline(never)]
    fn run(
        &self,
        worker: &mut Worker<M>,
        table: &mut Handle<M>,
        batch: &mut [Open<M::State>],
        output: &mut Output<M::State>,
    ) {
        for Open { node, bound, link } in batch {
            if !worker.wants(*bound) || self.has_reopened && table.outdoes(worker, node) {
                continue;
            }
            let last = self.links.get(*link as usize).map(|(_, mv)| mv);
            let mut cursor = worker.cursor(node);
            while let Some(mv) = worker.next(node, &mut cursor) {
                if !worker.running() {
                    return;
                }
                if !worker.admits(node, last, &mv) {
                    continue;
                }
                let undo = worker.play(node, &mv);
                let mut finding = None;
                let seen = table.record_if(worker, node, |worker| {
                    finding.insert(worker.assess(node, Some(&mv))).open
                });
                if let Some(finding) = finding {
                    if let Some(score) = finding.answer {
                        worker.offer(score, || self.line(*link).then(mv.clone()));
                    }
                    if finding.open {
                        let bound = finding.bound.min(*bound);
                        let open = Open { node: worker.copy(node), bound, link: *link };
                        self.add(worker, output, open, seen, mv.clone());
                    }
                }
                worker.undo(node, &mv, undo);
                if !worker.wants(*bound) {
                    break;
                }
            }
        }
    }

    /// One state may have millions of children, so each is claimed as it is made. It is claimed twice,
    /// since the engine takes it over before this list is emptied.
    #[inline(always)]
    fn add(
        &self,
        worker: &mut Worker<M>,
        output: &mut Output<M::State>,
        open: Open<M::State>,
        seen: Seen,
        mv: MoveOf<M>,
    ) {
        let place = match self.placer {
            Some(placer) => placer(worker, &open),
            None => Place::default(),
        };
        output.heap_bytes += open.node.heap_bytes(worker.model().rules()) + mv.heap_bytes();
        output.children.push((Child { open, seen, place }, mv));
        if !output.claim.cover(2 * size_of_val(&output.children[..]) + output.heap_bytes) {
            worker.stop(Stop::Memory);
        }
    }

    #[cold]
    fn line(&self, mut link: u32) -> Line<MoveOf<M>> {
        let mut moves = Vec::new();
        while let Some((parent, mv)) = self.links.get(link as usize) {
            moves.push(mv.clone());
            link = *parent;
        }
        moves.reverse();
        Line::new().then_all(&moves)
    }
}

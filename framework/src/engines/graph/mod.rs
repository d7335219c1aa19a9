//! What `bfs` and `astar` share: a search that expands each position once, in batches.

mod queue;

use std::sync::Mutex;

pub(super) use queue::{Queue, Rank};

use crate::engine::{Handle, Line, Merit, Model, MoveOf, Node, Seen, Table, Team};
use crate::engine::{Worker, dispose};
use crate::model::{Claim, Move, State, Stop};
use crate::sync::lock;

/// The link of the root.
const ROOT: u32 = u32::MAX;
/// The memory of one thread's states in a batch, and the fewest that are worth sharing.
const BATCH_BYTES: usize = 1 << 17;
const MIN_BATCH: usize = 128;
/// About what expanding one state costs.
pub(super) const NODES_A_STATE: u64 = 8;

/// A state that waits to be expanded.
pub(super) struct Open<S> {
    pub node: Node<S>,
    /// The best that it can lead to; never above its parent's.
    pub bound: Merit,
    link: u32,
}

/// A new state, on its way from the thread that made it. Its link is still its parent's.
struct Child<S: State, Note> {
    open: Open<S>,
    mv: S::Move,
    seen: Seen,
    note: Note,
}

/// Aligned so that no two threads' lists share a cache line.
#[repr(align(128))]
struct Children<S: State, Note>(Vec<Child<S, Note>>);

/// The states met so far. `Note` is what the engine wants to know of each new one.
pub(super) struct Graph<M: Model, Note> {
    table: Table<M>,
    /// For each state, its parent's link and the move from there.
    links: Vec<(u32, MoveOf<M>)>,
    /// Whether some position was opened twice, so that an open state may be out of date.
    has_reopened: bool,
    outputs: Vec<Children<M::State, Note>>,
    /// What the links, and the open states, own on the heap.
    heap_bytes: usize,
    claim: Claim,
}

impl<M: Model, Note: Send> Graph<M, Note> {
    /// A graph of the root alone, and the root.
    pub fn new(team: &mut Team<M>, mut table: Table<M>) -> (Self, Open<M::State>) {
        let worker = team.leader();
        let root = Open { node: worker.root(), bound: worker.ceiling(), link: ROOT };
        table.handle().record(worker, &root.node);
        let (links, outputs, claim) = (Vec::new(), vec![Children(Vec::new())], worker.claim());
        let heap_bytes = root.node.heap_bytes(worker.model().rules());
        (Graph { table, links, has_reopened: false, outputs, heap_bytes, claim }, root)
    }

    /// The states in a batch: for each thread at most `most`, and fewer if they are large, since
    /// all their children are made before any is claimed.
    pub fn batch_size(&self, team: &Team<M>, root: &Open<M::State>, most: usize) -> usize {
        let bytes = size_of::<Child<M::State, Note>>() + root.node.heap_bytes(team.model().rules());
        (BATCH_BYTES / bytes).clamp(MIN_BATCH, most) * team.threads()
    }

    /// Expands a batch, on all threads if it is large, and hands `add` each state that is worth
    /// opening. `add` returns `false` if the system refuses it memory.
    #[inline]
    pub fn expand(
        &mut self,
        team: &mut Team<M>,
        batch: &mut [Open<M::State>],
        note: impl Fn(&Worker<M>, &Open<M::State>) -> Note + Sync,
        mut add: impl FnMut(Open<M::State>, Seen, Note) -> bool,
    ) {
        let expansion = Expansion { links: &self.links, has_reopened: self.has_reopened, note };
        let rules = team.model().rules();
        let released: usize = batch.iter().map(|open| open.node.heap_bytes(rules)).sum();
        if batch.len() > 1
            && team.is_worth_sharing(batch.len() as u64 * NODES_A_STATE)
            && team.muster() > 1
        {
            self.outputs.resize_with(team.muster(), || Children(Vec::new()));
            let shares = Mutex::new(batch.chunks_mut(batch.len().div_ceil(32 * team.muster())));
            let tools = self.table.handles(team).into_iter().zip(&mut self.outputs);
            team.share(tools, |worker, (mut table, output)| {
                while let Some(share) = { lock(&shares).next() } {
                    expansion.run(worker, &mut table, share, output);
                }
            });
        } else {
            expansion.run(team.leader(), &mut self.table.handle(), batch, &mut self.outputs[0]);
        }

        let worker = team.leader();
        self.heap_bytes = self.heap_bytes.saturating_sub(released);
        for Children(children) in &mut self.outputs {
            let mut fits = self.links.try_reserve(children.len()).is_ok()
                && self.links.len() + children.len() < ROOT as usize;
            if !fits {
                children.clear();
            }
            for Child { mut open, mv, seen, note } in children.drain(..) {
                self.heap_bytes += open.node.heap_bytes(rules) + mv.heap_bytes();
                self.has_reopened |= seen == Seen::Worse;
                self.links.push((open.link, mv));
                open.link = self.links.len() as u32 - 1;
                fits &= add(open, seen, note);
            }
            if !fits {
                worker.stop(Stop::Memory);
            }
        }
    }

    /// Claims its memory and the `open_bytes` of the engine's queue, or else stops the search.
    #[inline]
    pub fn claim_memory(&mut self, worker: &mut Worker<M>, open_bytes: usize) {
        let children: usize = self.outputs.iter().map(|output| output.0.capacity()).sum();
        let own = size_of_val(&self.links[..]) + children * size_of::<Child<M::State, Note>>();
        if !self.claim.cover(own + self.heap_bytes + open_bytes) {
            worker.stop(Stop::Memory);
        }
    }

    /// Frees the graph and the engine's `queue`, without a long pause.
    pub fn dispose(self, queue: impl Send + 'static) {
        let bytes = self.claim.bytes();
        dispose((self.links, queue, self.claim), bytes);
    }
}

struct Expansion<'g, Move, F> {
    links: &'g [(u32, Move)],
    has_reopened: bool,
    note: F,
}

impl<Mv: Move, F> Expansion<'_, Mv, F> {
    #[inline(never)]
    fn run<M: Model<State: State<Move = Mv>>, Note>(
        &self,
        worker: &mut Worker<M>,
        table: &mut Handle<M>,
        batch: &mut [Open<M::State>],
        output: &mut Children<M::State, Note>,
    ) where
        F: Fn(&Worker<M>, &Open<M::State>) -> Note,
    {
        for Open { node, bound, link } in batch {
            if !worker.wants(*bound) || self.has_reopened && table.outdoes(worker, node) {
                continue;
            }
            let last = self.links.get(*link as usize).map(|(_, mv)| mv);
            let mut cursor = worker.cursor(node);
            while let Some(mv) = worker.next(node, &mut cursor) {
                if !worker.running() {
                    return;
                } else if !worker.admits(node, last, &mv) {
                    continue;
                }
                let undo = worker.play(node, &mv);
                let mut finding = None;
                let seen = table.record_if(worker, node, |worker| {
                    finding.insert(worker.assess(node, Some(&mv))).open
                });
                if let Some(score) = finding.and_then(|finding| finding.answer) {
                    worker.offer(score, || self.line(*link).then(mv.clone()));
                }
                if let Some(finding) = finding.filter(|finding| finding.open) {
                    let bound = finding.bound.min(*bound);
                    let open = Open { node: worker.copy(node), bound, link: *link };
                    let note = (self.note)(worker, &open);
                    output.0.push(Child { open, mv: mv.clone(), seen, note });
                }
                worker.undo(node, &mv, undo);
                if !worker.wants(*bound) {
                    break;
                }
            }
        }
    }

    fn line(&self, link: u32) -> Line<Mv> {
        let at = |link: u32| self.links.get(link as usize);
        let backwards: Vec<_> = std::iter::successors(at(link), |link| at(link.0)).collect();
        backwards.into_iter().rev().map(|(_, mv)| mv.clone()).collect()
    }
}

//! One thread's share of a layer: expanding its states, and gathering candidates from them.

use super::queue::Queue;
use super::selection::{Candidate, Place};
use crate::engine::{Handle, Line, Model, MoveOf, Node, Seen, Worker};
use crate::hash;
use crate::model::{Claim, Coverage, Move, Objective, State, Weights};

/// The widest layer. The memory limit usually comes first.
pub(super) const MAX_WIDTH: usize = 1 << 28;

/// What one beam is asked to do.
pub(super) struct Parameters {
    pub width: usize,
    pub effort: usize,
    pub kin: u32,
    pub weights: Weights,
    /// Whether it should keep the accounts for a proof.
    pub may_prove: bool,
}

/// A state that has made the cut, and the line to it.
pub(super) struct Survivor<S: State> {
    pub node: Node<S>,
    pub line: Line<S::Move>,
}

/// What one thread has gathered for the layers to come.
#[repr(align(128))]
pub(super) struct Expander<Move> {
    /// Each with its layer's progress, the nearest last.
    queues: Vec<(u32, Queue<Move>)>,
    moves: Vec<Move>,
    /// The furthest layer that the current one has reached, and the nodes that it took.
    pub reach: u32,
    pub nodes: u64,
    pub has_dropped: bool,
    pub is_out_of_memory: bool,
    /// The memory of the lines that this thread has made, less that of those it has freed.
    pub line_bytes: isize,
    /// The queues' memory when full, which grows with the largest move and the most parts seen.
    slots: usize,
    extra_bytes: usize,
    pub claim: Claim,
}

impl<Mv: Move> Expander<Mv> {
    pub fn new(claim: Claim) -> Self {
        Expander {
            queues: Vec::new(),
            moves: Vec::new(),
            reach: 0,
            nodes: 0,
            has_dropped: false,
            is_out_of_memory: false,
            line_bytes: 0,
            slots: 0,
            extra_bytes: 0,
            claim,
        }
    }

    pub fn nearest_layer(&self) -> Option<u32> {
        self.queues.last().map(|&(progress, _)| progress)
    }

    pub fn take_queue(&mut self, progress: u32) -> Option<Queue<Mv>> {
        let (_, queue) = self.queues.pop_if(|(nearest, _)| *nearest == progress)?;
        self.slots -= queue.selection.candidates.capacity();
        Some(queue)
    }

    /// Lets go of a survivor's line, and returns its node for reuse.
    pub fn retire<S: State<Move = Mv>>(&mut self, survivor: Survivor<S>) -> Node<S> {
        self.line_bytes -= survivor.line.release() as isize;
        survivor.node
    }

    /// Weighs the moves of the survivor at `place`, in the layer `progress`.
    #[inline(never)]
    pub fn expand<M: Model<State: State<Move = Mv>>>(
        &mut self,
        worker: &mut Worker<M>,
        parameters: &Parameters,
        seen: Option<&mut Handle<M>>,
        survivor: &mut Survivor<M::State>,
        place: Place,
        progress: u32,
    ) {
        let Survivor { node, line } = survivor;
        if worker.is_hopeless(node) {
            return;
        }
        if let Some(seen) = seen
            && seen.record(worker, node) == Seen::Covered
        {
            return;
        }
        let nodes_before = worker.meter().nodes();
        let mut moves = std::mem::take(&mut self.moves);
        self.has_dropped |=
            worker.suggest(node, parameters.effort, &mut moves) == Coverage::Partial;
        for mv in moves.drain(..) {
            if worker.admits(node, line.last(), &mv) {
                let undo = worker.play(node, &mv);
                let finding = worker.assess(node, Some(&mv));
                if let Some(score) = finding.answer {
                    worker.offer(score, || line.then(mv.clone()));
                }
                if finding.open {
                    self.enqueue(worker, parameters, node, place, progress, &mv);
                }
                worker.undo(node, &mv, undo);
            }
            if !worker.running() {
                break;
            }
        }
        self.moves = moves;
        self.nodes += worker.meter().nodes() - nodes_before;
        // Trimming holds the moves twice, and a few numbers for each candidate.
        let slot_bytes = size_of::<Candidate>() + 2 * size_of::<Option<Mv>>() + 12;
        let list_bytes = self.moves.capacity() * size_of::<Mv>();
        let bytes = self.slots * (slot_bytes + self.extra_bytes) + list_bytes;
        self.is_out_of_memory |= !self.claim.cover(bytes);
    }

    #[inline]
    fn enqueue<M: Model>(
        &mut self,
        worker: &mut Worker<M>,
        parameters: &Parameters,
        node: &Node<M::State>,
        parent: Place,
        parents_progress: u32,
        mv: &MoveOf<M>,
    ) where
        M::State: State<Move = Mv>,
    {
        let rules = worker.model().rules();
        let objective = worker.model().objective();
        let progress = objective.progress(rules, node.state(), node.depth());
        let progress = progress.max(parents_progress.saturating_add(1));
        let guide = worker.guide(node, &parameters.weights);
        let mut place = self.queues.len();
        while place > 0 && self.queues[place - 1].0 < progress {
            place -= 1;
        }
        if place > 0 && self.queues[place - 1].0 == progress {
            place -= 1;
        } else {
            let width = objective.layer_width(rules, progress, parameters.width);
            let queue = Queue::new(width.clamp(1, MAX_WIDTH), parameters.kin);
            self.slots += queue.selection.candidates.capacity();
            self.queues.insert(place, (progress, queue));
        }
        let queue = &mut self.queues[place].1;
        let selection = &mut queue.selection;
        if selection.bar.is_some_and(|bar| guide <= bar) {
            return;
        }
        let fingerprint = node.state().fingerprint(rules).unwrap_or(0);
        let group = objective.family(rules, node.state()).unwrap_or(fingerprint);
        let group = if group | fingerprint == 0 { 0 } else { hash::of(&group) | 1 };
        let capacity = selection.candidates.capacity();
        let first = selection.parts.len() as u32;
        objective.parts(rules, node.state(), &mut selection.parts);
        let parts = first..selection.parts.len() as u32;
        // Trimming holds the parts twice, and sorts the candidates.
        let extra = if parts.is_empty() { 0 } else { 10 * parts.len() + 32 };
        self.extra_bytes = self.extra_bytes.max(mv.heap_bytes() + extra);
        let candidate = Candidate { guide, fingerprint, group, parent, parts, mv: 0 };
        self.has_dropped |= !queue.push(candidate, mv.clone(), worker.meter());
        self.slots += queue.selection.candidates.capacity() - capacity;
        self.reach = self.reach.max(progress);
    }
}

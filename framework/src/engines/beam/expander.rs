//! One thread's share of a layer: expanding its states, and gathering candidates from them.

use super::queue::{Candidate, Place, Queue};
use crate::engine::{Handle, Line, Model, MoveOf, Node, Seen, Worker};
use crate::hash;
use crate::model::{Claim, Coverage, Move, Objective, State, Weights};

/// The widest layer. The memory limit usually comes first.
pub(super) const MAX_WIDTH: usize = 1 << 28;

/// What one beam is asked to do.
pub(super) struct Parameters<Move> {
    pub width: usize,
    pub effort: usize,
    pub kin: u32,
    pub weights: Weights,
    /// The line to its first state.
    pub start: Line<Move>,
    /// Whether it should keep the accounts for a proof.
    pub may_prove: bool,
}

/// A state that has made the cut, and the line to it.
pub(super) struct Member<S: State> {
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
        self.slots -= queue.candidates.capacity();
        Some(queue)
    }

    /// Lets go of a member's line, and returns its node for reuse.
    pub fn retire<S: State<Move = Mv>>(&mut self, member: Member<S>) -> Node<S> {
        self.line_bytes -= member.line.release() as isize;
        member.node
    }

    /// Weighs the moves of the member at `place`, in the layer `progress`.
    pub fn expand<M: Model<State: State<Move = Mv>>>(
        &mut self,
        worker: &mut Worker<M>,
        (parameters, seen): (&Parameters<Mv>, Option<&mut Handle<M>>),
        Member { node, line }: &mut Member<M::State>,
        (place, progress): (Place, u32),
    ) {
        worker.catch_up();
        if worker.is_hopeless(node)
            || seen.is_some_and(|seen| seen.record(worker, node) == Seen::Covered)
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
                    self.enqueue(worker, parameters, node, (place, progress), &mv);
                }
                worker.undo(node, &mv, undo);
            }
            if !worker.running() {
                break;
            }
        }
        self.moves = moves;
        self.nodes += worker.meter().nodes() - nodes_before;
        let bytes = self.slots * (size_of::<Candidate<Mv>>() + 12 + self.extra_bytes);
        self.is_out_of_memory |= !self.claim.cover(bytes);
    }

    #[inline]
    fn enqueue<M: Model>(
        &mut self,
        worker: &mut Worker<M>,
        parameters: &Parameters<Mv>,
        node: &Node<M::State>,
        (parent, parents_progress): (Place, u32),
        mv: &MoveOf<M>,
    ) where
        M::State: State<Move = Mv>,
    {
        let (rules, objective) = (worker.model().rules(), worker.model().objective());
        let progress = objective.progress(rules, node.state(), node.depth());
        let progress = progress.max(parents_progress.saturating_add(1));
        let guide = worker.guide(node, &parameters.weights);
        let place = self.queues.partition_point(|&(other, _)| other > progress);
        if self.queues.get(place).is_none_or(|&(other, _)| other != progress) {
            let width =
                objective.layer_width(rules, progress, parameters.width).clamp(1, MAX_WIDTH);
            self.queues.insert(place, (progress, Queue::new(width, parameters.kin)));
        }
        let queue = &mut self.queues[place].1;
        if queue.bar.is_some_and(|bar| guide <= bar) {
            return;
        }
        let fingerprint = node.state().fingerprint(rules).unwrap_or(0);
        let group = objective.family(rules, node.state()).unwrap_or(fingerprint);
        let group = if group | fingerprint == 0 { 0 } else { hash::of(&group) | 1 };
        let capacity = queue.candidates.capacity();
        let first = queue.parts.len() as u32;
        objective.parts(rules, node.state(), &mut queue.parts);
        let parts = first..queue.parts.len() as u32;
        // Trimming holds the parts twice, and sorts the candidates.
        let extra = if parts.is_empty() { 0 } else { 10 * parts.len() + 32 };
        self.extra_bytes = self.extra_bytes.max(mv.heap_bytes() + extra);
        let candidate = Candidate { guide, fingerprint, group, parent, parts, mv: mv.clone() };
        self.has_dropped |= !queue.push(candidate, worker.meter());
        self.slots += queue.candidates.capacity() - capacity;
        self.reach = self.reach.max(progress);
    }
}

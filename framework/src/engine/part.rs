//! One search in parts that run apart, perhaps on other machines.
//!
//! Every part goes through the top of the tree once, in the order of the move lists. Each state at the
//! foot of the top belongs to a single part, and only that part searches below it. So the parts together
//! cover every line once, provided that they all saw the same top. A digest of it shows that.

use std::fmt;
use std::str::FromStr;

use super::{Line, Node, Worker};
use crate::hash;
use crate::model::{Claim, KeyOf, Model, MoveOf, Objective, State, Stop};

/// The deepest foot of a top.
const MAX_DEPTH: u32 = 64;

/// Part `number` of `count`, counted from 1. It is written `3/16`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// From 1 to `count`.
    pub number: u32,
    /// How many parts there are.
    pub count: u32,
}

impl Part {
    /// The most parts of one search.
    pub const MOST: u32 = 1 << 16;

    /// That part, if there is one.
    pub fn new(number: u32, count: u32) -> Option<Self> {
        ((1..=count).contains(&number) && count <= Part::MOST).then_some(Part { number, count })
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read =
            |(number, count): (&str, &str)| Part::new(number.parse().ok()?, count.parse().ok()?);
        let expected = || format!("expected K/N, as in 3/16, with 1 <= K <= N <= {}", Part::MOST);
        text.split_once('/').and_then(read).ok_or_else(expected)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// One part's share of the top of the tree.
pub(crate) struct Top<Move> {
    /// In the order of the move lists.
    pub subtrees: Vec<Subtree<Move>>,
    pub depth: u32,
    /// A hash of all lines of the top, each with its owner.
    pub digest: u64,
    /// The states at the foot, whoever owns them.
    width: u64,
    claim: Claim,
    bytes: usize,
}

pub(crate) struct Subtree<Move> {
    pub line: Line<Move>,
    /// Whether it is just the answer at the end of its line, with nothing below.
    pub is_leaf: bool,
}

impl<Move: crate::model::Move> Top<Move> {
    /// The shallowest top that has enough states for all parts, or else the widest. It depends on the
    /// problem and the answer to beat alone. `None` if a limit or a partial move list comes first.
    pub fn plan<M: Model<State: State<Move = Move>>>(
        worker: &mut Worker<M>,
        part: Part,
    ) -> Option<Self> {
        let wanted = worker.schedule().subtrees * u64::from(part.count);
        let mut widest: Option<Self> = None;
        for depth in 1..=MAX_DEPTH {
            let claim = worker.claim();
            let top = Top { subtrees: Vec::new(), depth, digest: 0, width: 0, claim, bytes: 0 };
            let mut walk = Walk::<M> { top, part, ancestors: Vec::new() };
            let mut root = worker.root();
            if walk.join_ancestors(worker, &root) {
                walk.go_below(worker, &mut root, &Line::new());
            }
            let width = walk.top.width;
            if widest.as_ref().is_none_or(|widest| width > widest.width) {
                widest = Some(walk.top);
            }
            if width == 0 || width >= wanted || !worker.running() {
                break;
            }
        }
        if worker.context.meter.is_whole() { widest } else { None }
    }
}

/// A walk through a top.
struct Walk<M: Model> {
    top: Top<MoveOf<M>>,
    part: Part,
    /// For each state on the line, its key and what it has earned.
    ancestors: Vec<Option<(KeyOf<M>, i64)>>,
}

impl<M: Model> Walk<M> {
    fn go_below(
        &mut self,
        worker: &mut Worker<M>,
        node: &mut Node<M::State>,
        line: &Line<MoveOf<M>>,
    ) {
        let mut cursor = worker.cursor(node);
        while worker.running()
            && let Some(mv) = worker.next(node, &mut cursor)
        {
            if !worker.admits(node, line.last(), &mv) {
                continue;
            }
            let code = node.state().code(worker.model().rules(), &mv);
            self.top.digest = hash::mix(self.top.digest.rotate_left(1), code);
            let undo = worker.play(node, &mv);
            self.visit(worker, node, line.then(mv.clone()));
            worker.undo(node, &mv, undo);
        }
    }

    fn visit(&mut self, worker: &mut Worker<M>, node: &mut Node<M::State>, line: Line<MoveOf<M>>) {
        let finding = worker.assess(node, line.last());
        let is_at_foot = node.depth() == self.top.depth;
        if finding.answer.is_some() && !(finding.open && is_at_foot) {
            self.deal(worker, 1, Subtree { line: line.clone(), is_leaf: true });
        }
        if !finding.open || !self.join_ancestors(worker, node) {
            return;
        }
        if is_at_foot {
            // By its key, a position that many lines reach goes to one part, whose table merges them.
            let number = match node.state().key(worker.model().rules()) {
                Some(key) => hash::of(&key) >> 8,
                None => self.top.width,
            };
            self.top.width += 1;
            let owner = 1 + (number % u64::from(self.part.count)) as u32;
            self.deal(worker, owner, Subtree { line, is_leaf: false });
        } else {
            self.go_below(worker, node, &line);
        }
        self.ancestors.pop();
    }

    /// Returns `false` if the line was at this state before, with as much earned.
    fn join_ancestors(&mut self, worker: &Worker<M>, node: &Node<M::State>) -> bool {
        let model = worker.model();
        let key = if model.can_cycle() { node.state().exact_key(model.rules()) } else { None };
        let Some(key) = key else {
            self.ancestors.push(None);
            return true;
        };
        let earned = model.objective().earned(model.rules(), node.state(), node.depth());
        let earned = model.goal().merit(earned);
        for ancestor in &self.ancestors {
            if let Some((earlier, earned_then)) = ancestor
                && *earlier == key
                && *earned_then >= earned
            {
                return false;
            }
        }
        self.ancestors.push(Some((key, earned)));
        true
    }

    fn deal(&mut self, worker: &mut Worker<M>, owner: u32, subtree: Subtree<MoveOf<M>>) {
        let top = &mut self.top;
        let depth = subtree.line.len() as u64;
        top.digest = hash::mix(top.digest.rotate_left(1), u64::from(owner) << 32 | depth);
        if owner != self.part.number {
            return;
        }
        // It shares most of its line with its neighbours.
        top.bytes += 2 * subtree.line.last().map_or(0, Line::bytes_for);
        top.subtrees.push(subtree);
        if !top.claim.cover(top.bytes) {
            worker.stop(Stop::Memory);
        }
    }
}

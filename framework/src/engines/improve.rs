use std::collections::{HashMap, VecDeque};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Beam, Explore};
use crate::engine::{Line, Model, MoveOf, Node, SearchEngine, Team, Undo, Worker, dispose};
use crate::error::Error;
use crate::hash;
use crate::model::{Claim, Goal, Move, Objective, Score, State, Stop};
use crate::settings::Settings;

/// The states that the first round expands, for each one on the line.
const FIRST_ROUND: u64 = 2;

/// Searches the states around the best answer for a better one, in rounds that widen.
///
/// For least cost it gathers the states that lie nearest to the answer's line, and takes the cheapest
/// way through them (Nakhost and Müller, 2010). That needs keys, and one thread. For most points it
/// runs beams from states on the line, the latest first. Without an answer whose moves are known, it first finds one.
/// It proves nothing.
#[derive(Debug, Clone, Default)]
pub struct Improve;

impl SearchEngine for Improve {
    const NAME: &str = "improve";
    const ABOUT: &str = "Searches around the best answer for a better one";
    const ANYTIME: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Improve)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        if team.model().goal() == Goal::MostPoints {
            return Beam::around_best_line().search(team);
        }
        team.merge_states();
        Explore::until_an_answer(team.leader());
        let root = &team.model().problem().root;
        if team.leader().best_line().is_empty() || root.key(team.model().rules()).is_none() {
            return Explore.search(team);
        }
        team.keep_worse_lines();
        let (worker, mut width) = (team.leader(), FIRST_ROUND);
        while worker.begin_attempt() {
            let before = worker.best();
            let mut around = Neighbourhood::of_best_line(worker);
            let is_all = around.grow(worker, width);
            around.offer_cheapest(worker);
            if worker.best() == before {
                if is_all {
                    return;
                }
                width = width.saturating_mul(2);
            }
            dispose((around.numbers, around.waiting), around.claim.bytes());
        }
    }
}

struct Neighbourhood<M: Model> {
    /// An edge holds the cost of a move, and has the move's place in `moves` as its index.
    graph: DiGraph<bool, Score>,
    moves: Vec<MoveOf<M>>,
    numbers: HashMap<<M::State as State>::Key, NodeIndex, hash::Fast>,
    /// The states to expand, the nearest first, each with the place of the move that led to it.
    waiting: VecDeque<(Node<M::State>, NodeIndex, usize)>,
    bytes: usize,
    claim: Claim,
}

impl<M: Model> Neighbourhood<M> {
    fn of_best_line(worker: &mut Worker<M>) -> Self {
        let (graph, moves, numbers, waiting) = Default::default();
        let mut around =
            Neighbourhood { graph, moves, numbers, waiting, bytes: 0, claim: worker.claim() };
        let (mut node, line) = (worker.root(), worker.best_line());
        let mut at = around.number(worker, &node, usize::MAX);
        for mv in line.moves() {
            if !worker.meter().work(1) || !worker.running() {
                break;
            }
            (at, _) = around.step(worker, (&mut node, at), mv.clone());
        }
        around
    }

    /// The number of a state. A new one joins those that wait.
    fn number(&mut self, worker: &mut Worker<M>, node: &Node<M::State>, last: usize) -> NodeIndex {
        let (model, state) = (worker.model(), node.state());
        let key = state.exact_key(model.rules());
        if let Some(&known) = key.as_ref().and_then(|key| self.numbers.get(key)) {
            return known;
        }
        let number = self.graph.add_node(model.objective().is_answer(model.rules(), state));
        self.bytes +=
            3 * (size_of::<Node<M::State>>() + size_of::<<M::State as State>::Key>() + 24);
        self.bytes += 2 * node.heap_bytes(model.rules());
        self.numbers.extend(key.map(|key| (key, number)));
        self.waiting.push_back((worker.copy(node), number, last));
        number
    }

    /// Plays a move and adds its edge. Returns the number of the state that it leads to.
    fn step(
        &mut self,
        worker: &mut Worker<M>,
        (node, from): (&mut Node<M::State>, NodeIndex),
        mv: MoveOf<M>,
    ) -> (NodeIndex, Undo<M::State>) {
        let model = worker.model();
        let paid = |node: &Node<M::State>| {
            model.objective().earned(model.rules(), node.state(), node.depth())
        };
        let (before, undo) = (paid(node), worker.play(node, &mv));
        let to = self.number(worker, node, self.moves.len());
        self.graph.add_edge(from, to, (paid(node) - before).max(0));
        self.bytes += 2 * (size_of::<MoveOf<M>>() + 24) + mv.heap_bytes();
        self.moves.push(mv);
        (to, undo)
    }

    /// Expands `width` states for each that waits. Returns whether a wider round would add nothing.
    fn grow(&mut self, worker: &mut Worker<M>, width: u64) -> bool {
        for _ in 0..width.saturating_mul(self.waiting.len() as u64) {
            let Some((mut node, from, last)) = self.waiting.pop_front() else { return true };
            let is_open = worker.assess(&node, self.moves.get(last)).open;
            let mut cursor = worker.cursor(&node);
            while is_open && let Some(mv) = worker.next(&node, &mut cursor) {
                if !worker.running() || !self.claim.cover(self.bytes) {
                    if width == FIRST_ROUND && worker.running() {
                        worker.stop(Stop::Memory);
                    }
                    return true;
                } else if worker.admits(&node, None, &mv) {
                    let (_, undo) = self.step(worker, (&mut node, from), mv.clone());
                    worker.undo(&mut node, &mv, undo);
                }
            }
        }
        false
    }

    /// Plays the cheapest way to an answer. Each move is looked up in its list and the result judged,
    /// since costs need not add up, and a key may fold symmetries.
    fn offer_cheapest(&self, worker: &mut Worker<M>) -> Option<()> {
        worker.meter().scanned(64 * self.moves.len()).then_some(())?;
        let (mut node, mut line) = (worker.root(), Line::new());
        for place in cheapest_way(&self.graph)? {
            let (wanted, mut cursor) = (&self.moves[place], worker.cursor(&node));
            let mv =
                std::iter::from_fn(|| worker.next(&node, &mut cursor)).find(|mv| mv == wanted)?;
            worker.play(&mut node, &mv);
            let finding = worker.assess(&node, Some(&mv));
            line = line.then(mv);
            finding.answer.inspect(|&score| worker.offer(score, || line.clone()));
            (finding.open && worker.meter().work(1)).then_some(())?;
        }
        Some(())
    }
}

/// The edges of the cheapest way from the first node to one that is marked.
fn cheapest_way(graph: &DiGraph<bool, Score>) -> Option<Vec<usize>> {
    let (_, nodes) =
        petgraph::algo::astar(graph, 0.into(), |at| graph[at], |edge| *edge.weight(), |_| 0)?;
    let cheapest = |pair: &[NodeIndex]| {
        graph.edges_connecting(pair[0], pair[1]).min_by_key(|edge| *edge.weight())
    };
    nodes.windows(2).map(|pair| Some(cheapest(pair)?.id().index())).collect()
}

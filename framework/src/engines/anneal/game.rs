//! A line of play in the making.

use crate::engine::{Line, Model, MoveOf, Node, Worker};
use crate::engines::steps::{admits, list, play};
use crate::model::{Move, Objective, Score};

/// Chooses the next move of a playout.
type Policy<M> = fn(&mut Worker<M>, &mut Node<<M as Model>::State>) -> Option<MoveOf<M>>;

/// The most moves of one state that are looked at.
pub(super) const MOST_LISTED: usize = 1 << 12;
/// Listing so many moves counts as a node, and so does comparing so many pairs. On a large board these
/// take most of the time, and `auto` shares its time by nodes.
const LISTED_A_NODE: usize = 64;
const COMPARED_A_NODE: usize = 4096;
/// Where play can repeat, no playout goes on for more moves than this.
const MAX_STEPS: usize = 500;

/// A move, and the points that it won.
pub(super) type Step<M> = (MoveOf<M>, Score);

/// The moves played from some state on.
pub(super) struct Game<M: Model> {
    pub node: Node<M::State>,
    pub steps: Vec<Step<M>>,
    /// The best answer on the way: its score, and the number of steps to it.
    pub best: Option<(Score, usize)>,
}

pub(super) fn score<M: Model>(model: &M, node: &Node<M::State>) -> Score {
    model.objective().score(model.rules(), node.state(), node.depth())
}

pub(super) fn is_answer<M: Model>(model: &M, node: &Node<M::State>) -> bool {
    node.depth() >= model.length().fewest()
        && model.objective().is_answer(model.rules(), node.state())
}

pub(super) fn may_go_on<M: Model>(model: &M, node: &Node<M::State>) -> bool {
    node.depth() < model.length().most()
}

fn most_steps(model: &impl Model) -> usize {
    if model.can_cycle() { MAX_STEPS } else { usize::MAX }
}

impl<M: Model> Game<M> {
    pub fn from_root(worker: &mut Worker<M>) -> Self {
        let root = worker.root();
        Game::new(worker.model(), root)
    }

    pub fn new(model: &M, node: Node<M::State>) -> Self {
        let best = if is_answer(model, &node) { Some((score(model, &node), 0)) } else { None };
        Game { node, steps: Vec::new(), best }
    }

    /// Plays a move that is known to be legal, unless a pruner or a limit forbids it.
    #[inline(never)]
    pub fn play(&mut self, worker: &mut Worker<M>, mv: MoveOf<M>) -> bool {
        let model = worker.model();
        let is_allowed = may_go_on(model, &self.node) && worker.running();
        if !is_allowed || !admits(worker, &self.node, None, &mv) {
            return false;
        }
        let before = score(model, &self.node);
        play(worker, &mut self.node, &mv);
        let after = score(model, &self.node);
        self.steps.push((mv, after - before));
        if self.best.is_none_or(|(best, _)| after >= best) && is_answer(model, &self.node) {
            self.best = Some((after, self.steps.len()));
        }
        true
    }

    /// Puts the moves that can be played now into `legal`.
    pub fn list_moves(&self, worker: &mut Worker<M>, legal: &mut Vec<MoveOf<M>>) {
        legal.clear();
        list(worker, &self.node, legal, MOST_LISTED);
        _ = worker.meter().work((legal.len() / LISTED_A_NODE) as u64);
    }

    /// Plays on to the end of the game or of the turn: each time the legal move that comes last in
    /// `wanted`, or else a random one.
    pub fn follow(&mut self, worker: &mut Worker<M>, mut wanted: Vec<Step<M>>) {
        let model = worker.model();
        let mut legal = Vec::new();
        let mut random_left = most_steps(model);
        while may_go_on(model, &self.node) && random_left > 0 && worker.has_turn() {
            self.list_moves(worker, &mut legal);
            let found = wanted.iter().rposition(|step| legal.contains(&step.0));
            let compared = legal.len() * (wanted.len() - found.unwrap_or(0));
            _ = worker.meter().work((compared / COMPARED_A_NODE) as u64);
            let mv = match found {
                Some(place) => Some(wanted.remove(place).0),
                None => {
                    random_left -= 1;
                    worker.sample(&self.node)
                }
            };
            if !mv.is_some_and(|mv| self.play(worker, mv)) {
                return;
            }
        }
    }

    /// Plays the moves that `choose` gives, until the game is over.
    pub fn play_out(&mut self, worker: &mut Worker<M>, choose: Policy<M>) {
        let model = worker.model();
        for _ in 0..most_steps(model) {
            let mv =
                if may_go_on(model, &self.node) { choose(worker, &mut self.node) } else { None };
            if !mv.is_some_and(|mv| self.play(worker, mv)) {
                return;
            }
        }
    }

    /// Offers its best answer. It must have begun at the root.
    pub fn offer(&self, worker: &mut Worker<M>) {
        let Some((score, length)) = self.best else { return };
        worker.offer(score, || {
            let mut line = Line::new();
            for (mv, _) in &self.steps[..length] {
                line = line.then(mv.clone());
            }
            line
        });
    }

    /// Its best answer, if it has one.
    pub fn into_plan(mut self) -> Option<Plan<M>> {
        let (score, length) = self.best?;
        self.steps.truncate(length);
        Some(Plan { score, steps: self.steps })
    }
}

pub(super) fn at_random<M: Model>(
    worker: &mut Worker<M>,
    node: &mut Node<M::State>,
) -> Option<MoveOf<M>> {
    worker.sample(node)
}

/// A line that ends in an answer.
pub(super) struct Plan<M: Model> {
    pub score: Score,
    pub steps: Vec<Step<M>>,
}

impl<M: Model> Plan<M> {
    /// The mean of the points that a move wins or loses.
    pub fn points_a_move(&self) -> f64 {
        let points: f64 = self.steps.iter().map(|step| (step.1 as f64).abs()).sum();
        points / self.steps.len().max(1) as f64
    }

    pub fn bytes(&self) -> usize {
        let owned: usize = self.steps.iter().map(|step| step.0.heap_bytes()).sum();
        size_of_val(&self.steps[..]) + owned
    }
}

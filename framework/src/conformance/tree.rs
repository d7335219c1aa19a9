//! The laws that brute force can test: the bound and the keys. It uses no engine, pruner, bound or
//! key of its own, so that it can judge them all.

use std::collections::HashMap;

use super::{Failure, Law, Subject, bounds};
use crate::model::{Length, Model, MoveOf, Objective, Score, State};

const MAX_NODES: usize = 20_000;
/// So many answers go to the checker.
const MAX_REPLAYS: usize = 200;
/// So many visits to one key are compared with each other.
const MAX_VISITS: usize = 24;

/// What brute force has established about an instance.
pub(super) struct Truth<Move> {
    /// The best answer met, and the first among equals.
    pub best: Option<(Score, Vec<Move>)>,
    /// Whether the whole tree was met.
    pub complete: bool,
}

struct Node<M: Model> {
    state: M::State,
    link: Option<(usize, MoveOf<M>)>,
    depth: u32,
    /// The best answer at or below it: its merit, its score and its node.
    best: Option<(i64, Score, usize)>,
    /// Whether all below it is in the tree.
    complete: bool,
}

/// The tree, breadth first, so that the first failure has the fewest moves.
struct Tree<'a, M: Model> {
    subject: &'a Subject<'a, M>,
    nodes: Vec<Node<M>>,
    /// Whether no move list was cut short.
    all_listed: bool,
}

pub(super) fn check<M: Model>(subject: &Subject<M>) -> Result<Truth<MoveOf<M>>, Failure> {
    let tree = Tree::grow(subject);
    let answers = (0..tree.nodes.len()).filter_map(|index| {
        tree.nodes[index].best.filter(|best| best.2 == index).map(|best| (index, best.1))
    });
    for (number, (index, score)) in answers.enumerate() {
        let line = tree.line(index);
        if number < MAX_REPLAYS {
            subject.check_line(&line, Some(score))?;
        }
        bounds::check_along(subject, &line, score)?;
    }
    tree.check_keys()?;
    tree.check_exact_keys()?;
    let root = &tree.nodes[0];
    Ok(Truth {
        best: root.best.map(|(_, score, index)| (score, tree.line(index))),
        complete: root.complete,
    })
}

impl<'a, M: Model> Tree<'a, M> {
    fn grow(subject: &'a Subject<'a, M>) -> Self {
        let goal = subject.problem.goal();
        let node = |state, link, depth: u32, index| Node::<M> {
            best: subject
                .answer(&state, depth as usize)
                .map(|score| (goal.merit(score), score, index)),
            complete: !subject.is_open(&state, depth as usize),
            state,
            link,
            depth,
        };
        let mut nodes = vec![node(subject.problem.problem().root.clone(), None, 0, 0)];
        let mut parent = 0;
        let mut all_listed = true;
        while parent < nodes.len() && nodes.len() < MAX_NODES {
            if !nodes[parent].complete {
                let (moves, complete) = subject.moves(&nodes[parent].state);
                nodes[parent].complete = complete;
                all_listed &= complete;
                for mv in moves {
                    let state = subject.after(&nodes[parent].state, &mv);
                    nodes.push(node(
                        state,
                        Some((parent, mv)),
                        nodes[parent].depth + 1,
                        nodes.len(),
                    ));
                }
            }
            parent += 1;
        }
        // Backwards, so an earlier move wins a tie by coming later.
        for index in (1..nodes.len()).rev() {
            let Node { best, complete, link: Some((parent, _)), .. } = nodes[index] else {
                continue;
            };
            let parent = &mut nodes[parent];
            parent.complete &= complete;
            if best.map(|best| best.0) >= parent.best.map(|best| best.0) {
                parent.best = best;
            }
        }
        Tree { subject, nodes, all_listed }
    }

    fn line(&self, mut index: usize) -> Vec<MoveOf<M>> {
        let mut line = Vec::new();
        while let Some((parent, mv)) = &self.nodes[index].link {
            line.insert(0, mv.clone());
            index = *parent;
        }
        line
    }

    /// Where repeats are told by exact keys, a mirror image must not pass for one.
    fn check_exact_keys(&self) -> Result<(), Failure> {
        let subject = self.subject;
        let model = self.subject.problem;
        if !model.can_cycle() || model.goal().is_scored() && !model.goal().is_ordered() {
            return Ok(());
        }
        let mut first_visits = HashMap::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(key) = node.state.exact_key(model.rules()) else { continue };
            let (moves, _) = subject.moves(&node.state);
            let (first, its_moves) = first_visits.entry(key).or_insert((index, moves.clone()));
            if *first != index {
                subject.reach(Law::ExactKeys);
            }
            let is_same_set =
                || moves.len() == its_moves.len() && moves.iter().all(|mv| its_moves.contains(mv));
            if moves != *its_moves && (model.goal().is_ordered() || !is_same_set()) {
                let detail = format!(
                    "[{}] reaches the same exact key, yet has other moves. If `key` or `position` \
                     folds symmetries, write `exact_key` or `exact_position` too",
                    self.labels(*first)
                );
                return Err(subject.fail(Law::ExactKeys, &self.line(index), detail));
            }
        }
        Ok(())
    }

    fn labels(&self, index: usize) -> String {
        let labels = self.line(index).into_iter().map(|mv| self.subject.puzzle.label(&mv));
        labels.collect::<Vec<_>>().join("; ")
    }

    /// A visit that has earned as much as another, with the moves to match, must do as well.
    fn check_keys(&self) -> Result<(), Failure> {
        let model = self.subject.problem;
        let earned = |node: &Node<M>| {
            model.goal().merit(model.objective().earned(model.rules(), &node.state, node.depth))
        };
        // The tree is whole above its last layer.
        let whole_depth = self.nodes[self.nodes.len() - 1].depth.saturating_sub(1);
        let is_refuted = |a: &Node<M>, b: &Node<M>| {
            let Some((merit, _, answer)) = b.best else { return false };
            let has_the_moves = match model.length() {
                Length::Exactly(_) => a.depth == b.depth,
                Length::AtMost(_) => a.depth <= b.depth,
                _ => true,
            };
            let has_seen_as_far = a.complete
                || self.all_listed && a.depth + self.nodes[answer].depth - b.depth <= whole_depth;
            has_the_moves
                && has_seen_as_far
                && earned(a) >= earned(b)
                && a.best.is_none_or(|best| best.0 < merit)
        };
        let mut visits: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(key) = node.state.key(model.rules()) else { continue };
            let earlier = visits.entry(key).or_default();
            if !earlier.is_empty() {
                self.subject.reach(Law::Keys);
            }
            let mut pairs = earlier.iter().flat_map(|&other| [(index, other), (other, index)]);
            if let Some((worse, better)) =
                pairs.find(|&(a, b)| is_refuted(&self.nodes[a], &self.nodes[b]))
            {
                let detail = format!(
                    "[{}] reaches the same key with no more earned, yet leads to a better result",
                    self.labels(better)
                );
                return Err(self.subject.fail(Law::Keys, &self.line(worse), detail));
            }
            if earlier.len() < MAX_VISITS {
                earlier.push(index);
            }
        }
        Ok(())
    }
}

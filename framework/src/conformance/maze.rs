//! A random graph with every feature that invites a false claim: cycles, free moves, and costs that
//! do not add up. Its answers are listed from the definitions alone.

use crate::model::{Goal, Length, Move, Repeats, Score};
use crate::rng::Rng;

/// From, to, and the cost or the points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Edge(pub u8, pub u8, pub u8);

impl Edge {
    pub fn mirrored(&self) -> Edge {
        Edge(self.0 ^ 1, self.1 ^ 1, self.2)
    }
}

impl Move for Edge {
    fn places(&self) -> Option<(usize, usize)> {
        Some((self.0.into(), self.1.into()))
    }
}

/// A directed graph, to be walked from room 0 to an end. Rooms `2k` and `2k + 1` are mirror images.
#[derive(Debug, Clone)]
pub(super) struct Maze {
    /// The edges from each room, in order.
    pub exits: Vec<Vec<Edge>>,
    pub ends: Vec<u8>,
    pub goal: Goal,
    pub length: Length,
    pub repeats: Repeats,
    pub has_keys: bool,
    /// Whether a line earns its dearest edge, and not the sum.
    pub takes_maximum: bool,
    /// The score is what is earned, divided by this and rounded down.
    pub divisor: Score,
}

impl Maze {
    pub fn draw(rng: &mut Rng) -> Maze {
        use {Goal::*, Length::*};
        let goal = [Any, First, LeastCost, LeastCost, FirstLeastCost, MostPoints][rng.below(6)];
        let moves = rng.below(7) as u32;
        let length = [Unlimited, AtMost(moves), Exactly(moves)][rng.below(3)];
        let has_keys = rng.below(8) > 0;
        let must_end = length == Unlimited && (goal == MostPoints || !has_keys);
        let kinds = [Repeats::Never, Repeats::Often, Repeats::Often, Repeats::Rarely];
        let repeats = kinds[if must_end { 0 } else { rng.below(4) }];
        let is_mirrored = rng.below(2) == 0;
        let cheapest = rng.below(2);
        let spread = 1 + rng.below(3);
        let pairs = 2 + rng.below(if is_mirrored && repeats != Repeats::Never { 4 } else { 7 });

        let mut exits = vec![Vec::new(); 2 * pairs];
        for _ in 0..pairs + rng.below(3 * pairs) {
            let a = rng.below(pairs);
            let b = rng.below(pairs);
            let (from, to) = if repeats == Repeats::Never { (a.min(b), a.max(b)) } else { (a, b) };
            let from = 2 * from as u8;
            let to = (2 * to + rng.below(1 + is_mirrored as usize)) as u8;
            let edge = Edge(from, to, (cheapest + rng.below(spread)) as u8);
            let is_new = !exits[from as usize].contains(&edge);
            if is_new && exits[from as usize].len() < 4 && (a != b || repeats != Repeats::Never) {
                exits[from as usize].push(edge);
                exits[from as usize + 1].insert(0, edge.mirrored());
            }
        }
        let ends = [rng.below(2 * pairs), pairs - 1 - rng.below(2)].map(|pair| 2 * pair as u8);
        let ends = ends.into_iter().flat_map(|room| [room, room + 1]).collect();
        let takes_maximum = rng.below(4) == 0;
        let divisor = 1 + Score::from(rng.below(5) == 0);
        Maze { exits, ends, goal, length, repeats, has_keys, takes_maximum, divisor }
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.exits.iter().flatten()
    }

    pub fn add(&self, earned: Score, more: Score) -> Score {
        if self.takes_maximum { earned.max(more) } else { earned + more }
    }

    pub fn score(&self, line: &[Edge]) -> Score {
        line.iter().fold(0, |earned, edge| self.add(earned, edge.2.into())) / self.divisor
    }

    /// Whether `line` is a walk that ends in an answer; except for most points, in its first.
    pub fn is_answer(&self, line: &[Edge]) -> bool {
        let allowed = self.length.fewest()..=self.length.most();
        let may_end = |line: &[Edge]| {
            self.ends.contains(&room(line)) && allowed.contains(&(line.len() as u32))
        };
        let goes_on = |moves: usize| {
            self.exits[room(&line[..moves]) as usize].contains(&line[moves])
                && (self.goal == Goal::MostPoints || !may_end(&line[..moves]))
        };
        may_end(line) && (0..line.len()).all(goes_on)
    }

    /// Every answer but the detours, in order. Where points are won, a detour may be the best.
    pub fn answers(&self) -> Vec<Vec<Edge>> {
        let knows_detours =
            self.has_keys && self.goal != Goal::MostPoints && !self.length.is_exact();
        let mut lines = vec![Vec::new()];
        let mut answers = Vec::new();
        while let Some(line) = lines.pop() {
            if (line.len() as u32) < self.length.most() {
                let is_visited = |to: u8| to == 0 || line.iter().any(|edge: &Edge| edge.1 == to);
                let exits = self.exits[room(&line) as usize].iter().rev();
                let exits = exits.filter(|edge| !(knows_detours && is_visited(edge.1)));
                lines.extend(exits.map(|&edge| [&line[..], &[edge]].concat()));
            }
            if self.is_answer(&line) {
                answers.push(line);
            }
        }
        answers
    }

    /// The best answer. Of equals it is the first if order matters, and otherwise the shortest.
    pub fn best(&self) -> Option<Vec<Edge>> {
        let tie_break = |line: &[Edge]| if self.goal.is_ordered() { 0 } else { line.len() };
        let answers = self.answers().into_iter();
        answers.min_by_key(|line| (-self.goal.merit(self.score(line)), tie_break(line)))
    }
}

fn room(line: &[Edge]) -> u8 {
    line.last().map_or(0, |edge| edge.1)
}

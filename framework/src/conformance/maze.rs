//! A random problem with every feature that invites a false claim: cycles, free moves, costs that
//! do not add up, folded keys, uneven bounds and move lists that end early.

use std::fmt;

use crate::model::{Bound, Context, Goal, Length, Next, Objective, Problem, Pruner, Repeats};
use crate::model::{Score, State, Verdict, Workspace};
use crate::rng::Rng;

/// From, to, and the cost or the points.
pub(super) type Edge = (u8, u8, u8);

/// A directed graph, to be walked from room 0 to an end. Rooms `2k` and `2k + 1` are mirror images.
#[derive(Clone)]
pub(super) struct Maze {
    /// The edges from each room, in order.
    pub exits: Vec<Vec<Edge>>,
    pub is_end: Vec<bool>,
    pub goal: Goal,
    pub length: Length,
    pub repeats: Repeats,
    /// Whether a line scores its dearest edge, and not the sum.
    pub takes_maximum: bool,
    pub has_keys: bool,
    folds: bool,
    /// For each pair of rooms, how many quarters of the true cost to come the bound knows of.
    insight: Option<Vec<Score>>,
    has_pruners: bool,
    /// The room whose move list ends early, after one move.
    pub partial_at: Option<u8>,
    /// From each room, the least cost and the fewest moves to an end.
    to_come: Vec<Option<(Score, u32)>>,
}

impl Maze {
    pub fn draw(rng: &mut Rng) -> Maze {
        use {Goal::*, Length::*};
        let goal = [Any, First, LeastCost, FirstLeastCost, MostPoints][rng.below(5)];
        let moves = rng.below(7) as u32;
        let length = [Unlimited, AtMost(moves), Exactly(moves)][rng.below(3)];
        let has_keys = rng.below(8) > 0;
        let must_end = length == Unlimited && (goal == MostPoints || !has_keys);
        let kinds = [Repeats::Never, Repeats::Often, Repeats::Often, Repeats::Rarely];
        let repeats = kinds[if must_end { 0 } else { rng.below(4) }];
        let (is_mirrored, cheapest, spread) = (rng.below(2) == 0, rng.below(2), 1 + rng.below(3));
        let pairs = 2 + rng.below(if is_mirrored && repeats != Repeats::Never { 4 } else { 7 });

        let mut exits = vec![Vec::new(); 2 * pairs];
        for _ in 0..pairs + rng.below(2 * pairs) {
            let (a, b) = (rng.below(pairs), rng.below(pairs));
            let (from, to) = if repeats == Repeats::Never { (a.min(b), a.max(b)) } else { (a, b) };
            let (from, to) = (2 * from as u8, (2 * to + rng.below(1 + is_mirrored as usize)) as u8);
            let weight = (cheapest + rng.below(spread)) as u8;
            let is_new = !exits[from as usize].contains(&(from, to, weight));
            if is_new && (a != b || repeats != Repeats::Never) {
                exits[from as usize].push((from, to, weight));
                exits[from as usize + 1].insert(0, (from + 1, to ^ 1, weight));
            }
        }
        let ends = [rng.below(pairs), pairs - 1 - rng.below(2)];
        let mut maze = Maze {
            is_end: (0..2 * pairs).map(|room| ends.contains(&(room / 2))).collect(),
            takes_maximum: rng.below(3) == 0,
            folds: is_mirrored && rng.below(4) > 0,
            insight: (rng.below(2) == 0).then(|| (0..pairs).map(|_| rng.below(5) as _).collect()),
            has_pruners: rng.below(2) == 0,
            partial_at: (rng.below(16) == 0).then(|| rng.below(2 * pairs) as u8),
            to_come: Vec::new(),
            exits,
            goal,
            length,
            repeats,
            has_keys,
        };
        maze.measure();
        maze
    }

    /// Bellman and Ford's method.
    fn measure(&mut self) {
        self.to_come = self.is_end.iter().map(|&is_end| is_end.then_some((0, 0))).collect();
        for &(from, to, weight) in (0..self.exits.len()).flat_map(|_| self.exits.iter().flatten()) {
            if let Some((cost, moves)) = self.to_come[to as usize] {
                let (cost, moves) = (self.add(cost, weight.into()), moves + 1);
                let known = self.to_come[from as usize].get_or_insert((cost, moves));
                *known = (known.0.min(cost), known.1.min(moves));
            }
        }
    }

    pub fn add(&self, score: Score, more: Score) -> Score {
        if self.takes_maximum { score.max(more) } else { score + more }
    }

    pub fn problem<const KIND: u8>(&self) -> Problem<Walker<KIND>, Arrive, (Far, NoReturn)> {
        let objective = Arrive(self.goal);
        Problem::new(self.clone(), Walker { room: 0, score: 0 }, objective, (Far, NoReturn))
    }
}

impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Maze { goal, length, repeats, takes_maximum, has_keys, folds, .. } = self;
        let edges: Vec<&Edge> = self.exits.iter().flatten().collect();
        let ends: Vec<usize> = (0..self.is_end.len()).filter(|&room| self.is_end[room]).collect();
        writeln!(f, "a walk from room 0 to one of {ends:?}, by (from, to, weight): {edges:?}")?;
        writeln!(f, "goal: {goal:?}, length: {length:?}, repeats: {repeats:?}")?;
        writeln!(f, "a line scores its dearest edge: {takes_maximum}")?;
        writeln!(f, "keys: {has_keys}, which fold room 2k + 1 onto 2k: {folds}")?;
        writeln!(f, "bound: {}, pruners: {}", self.insight.is_some(), self.has_pruners)?;
        writeln!(f, "the room whose list ends early: {:?}", self.partial_at)
    }
}

/// `KIND` is its [`Repeats`], as a number.
#[derive(Clone, Copy)]
pub(super) struct Walker<const KIND: u8> {
    room: u8,
    score: Score,
}

impl<const KIND: u8> State for Walker<KIND> {
    type Rules = Maze;
    type Scratch = ();
    type Move = Edge;
    type Cursor = usize;
    type Undo = Self;
    type Key = u8;

    const REPEATS: Repeats = [Repeats::Never, Repeats::Rarely, Repeats::Often][KIND as usize];

    fn cursor(&self, _: &Maze) -> usize {
        0
    }

    fn next(&self, maze: &Maze, cursor: &mut usize, context: &mut Context<()>) -> Next<Edge> {
        // Threads must interleave, though the whole search takes microseconds.
        if context.meter.nodes() % 4 == 3 {
            std::thread::yield_now();
        }
        *cursor += 1;
        match maze.exits[self.room as usize].get(*cursor - 1) {
            _ if maze.partial_at == Some(self.room) && *cursor > 1 => Next::Partial,
            Some(&edge) => Next::Move(edge),
            None => Next::Done,
        }
    }

    fn apply(&mut self, maze: &Maze, &(_, room, weight): &Edge) -> Self {
        std::mem::replace(self, Walker { room, score: maze.add(self.score, weight.into()) })
    }

    fn undo(&mut self, _: &Maze, _: &Edge, before: Self) {
        *self = before;
    }

    fn key(&self, maze: &Maze) -> Option<u8> {
        maze.has_keys.then_some(self.room & !u8::from(maze.folds))
    }

    fn exact_key(&self, maze: &Maze) -> Option<u8> {
        maze.has_keys.then_some(self.room)
    }
}

pub(super) struct Arrive(Goal);

impl<const KIND: u8> Objective<Walker<KIND>> for Arrive {
    fn goal(&self) -> Goal {
        self.0
    }

    fn length(&self, maze: &Maze) -> Length {
        maze.length
    }

    fn is_answer(&self, maze: &Maze, at: &Walker<KIND>) -> bool {
        maze.is_end[at.room as usize]
    }

    fn score(&self, _: &Maze, at: &Walker<KIND>, _: u32) -> Score {
        at.score
    }

    fn estimate(&self, maze: &Maze, at: &Walker<KIND>, moves: u32, _: &mut Workspace) -> Bound {
        let Some(insight) = &maze.insight else { return Bound::Unknown };
        let Some((cost, _)) = maze.to_come[at.room as usize] else { return Bound::DeadEnd };
        let to_come = match self.0 {
            Goal::MostPoints => 3 * Score::from(maze.length.most().min(8) - moves),
            _ => cost * insight[at.room as usize / 2] / 4,
        };
        Bound::Score(maze.add(at.score, to_come))
    }
}

/// Knows the fewest moves to an end, where a move cannot be free.
pub(super) struct Far;

impl<const KIND: u8> Pruner<Walker<KIND>> for Far {
    const NAME: &'static str = "far";

    fn after(&self, maze: &Maze, at: &Walker<KIND>, _: u32) -> Verdict {
        let all_pay = || !maze.takes_maximum && maze.exits.iter().flatten().all(|edge| edge.2 > 0);
        match maze.to_come[at.room as usize] {
            Some((_, moves)) if maze.has_pruners && (!maze.goal.minimises() || all_pay()) => {
                Verdict::Needs(moves)
            }
            _ => Verdict::Keep,
        }
    }
}

/// Skips the way straight back, where a detour cannot pay.
pub(super) struct NoReturn;

impl<const KIND: u8> Pruner<Walker<KIND>> for NoReturn {
    const NAME: &'static str = "no-return";

    fn undoes(&self, maze: &Maze, previous: &Edge, edge: &Edge) -> bool {
        let can_pay = maze.goal == Goal::MostPoints || matches!(maze.length, Length::Exactly(_));
        maze.has_pruners && maze.has_keys && !can_pay && edge.1 == previous.0
    }
}

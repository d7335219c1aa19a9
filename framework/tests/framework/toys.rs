//! Two small problems on which the right result is easy to work out apart from the engines. Each
//! type compiles every engine, so a test that needs a variant adds a field, and no new type.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, ThreadId};

use gridseek::{Context, Engine, Goal, Length, Next, Objective, Problem, Pruner, Repeats, Score};
use gridseek::{Search, State, Step, Verdict};

/// The engines that finish with a proof on any finite problem.
pub const EXACT: [Engine; 3] = [Engine::Dfs, Engine::Iddfs, Engine::Tt];

/// From, to, and the cost or the points.
pub type Edge = (usize, usize, Score);

/// A directed graph, to be walked from node 0 to any of `ends`.
#[derive(Debug, Clone, Default)]
pub struct Maze {
    pub edges: Vec<Edge>,
    pub ends: Vec<usize>,
    /// The node whose move list ends early, if any.
    pub partial_at: Option<usize>,
    /// The keys of the first nodes. Any other node is its own key.
    pub keys: Vec<usize>,
    /// For the first nodes, a bound on the cost to come.
    pub to_come: Vec<Score>,
    /// Whether a line costs its dearest edge, and not the sum.
    pub takes_maximum: bool,
}

pub fn maze(edges: &[Edge], end: usize) -> Maze {
    Maze { edges: edges.to_vec(), ends: vec![end], ..Maze::default() }
}

#[derive(Debug, Clone, Default)]
pub struct Walker {
    pub node: usize,
    pub total: Score,
}

impl State for Walker {
    type Rules = Maze;
    type Scratch = ();
    type Move = Edge;
    type Cursor = usize;
    type Undo = Self;
    type Key = usize;

    fn repeats(maze: &Maze) -> Repeats {
        if maze.edges.iter().all(|edge| edge.0 < edge.1) { Repeats::Never } else { Repeats::Often }
    }

    fn cursor(&self, maze: &Maze) -> usize {
        maze.edges.partition_point(|edge| edge.0 < self.node)
    }

    fn next(&self, maze: &Maze, cursor: &mut usize, _: &mut Context<()>) -> Next<Edge> {
        *cursor += 1;
        match maze.edges.get(*cursor - 1).filter(|edge| edge.0 == self.node) {
            _ if maze.partial_at == Some(self.node) => Next::Partial,
            Some(&edge) => Next::Move(edge),
            None => Next::Done,
        }
    }

    fn apply(&mut self, maze: &Maze, &(_, node, weight): &Edge) -> Self {
        let total = if maze.takes_maximum { self.total.max(weight) } else { self.total + weight };
        std::mem::replace(self, Walker { node, total })
    }

    fn undo(&mut self, _: &Maze, _: &Edge, before: Self) {
        *self = before;
    }

    fn key(&self, maze: &Maze) -> Option<usize> {
        Some(*maze.keys.get(self.node).unwrap_or(&self.node))
    }

    fn exact_key(&self, _: &Maze) -> Option<usize> {
        Some(self.node)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Arrive(pub Goal, pub Length);

impl Objective<Walker> for Arrive {
    fn goal(&self) -> Goal {
        self.0
    }

    fn length(&self, _: &Maze) -> Length {
        self.1
    }

    fn is_answer(&self, maze: &Maze, walker: &Walker) -> bool {
        maze.ends.contains(&walker.node)
    }

    fn score(&self, _: &Maze, walker: &Walker, _: u32) -> Score {
        walker.total
    }

    fn bound(&self, maze: &Maze, walker: &Walker, _: u32) -> Option<Score> {
        Some(walker.total + maze.to_come.get(walker.node)?)
    }
}

/// Says that a walker who is not at an end needs one move, or two if no edge leads to an end.
pub struct Far;

impl Pruner<Walker> for Far {
    const NAME: &'static str = "far";

    fn after(&self, maze: &Maze, walker: &Walker, _: u32) -> Verdict {
        let mut exits =
            maze.edges[walker.cursor(maze)..].iter().take_while(|edge| edge.0 == walker.node);
        let is_near = exits.any(|edge| maze.ends.contains(&edge.1));
        Verdict::Needs(if maze.ends.contains(&walker.node) { 0 } else { 2 - u32::from(is_near) })
    }
}

/// Skips the way straight back.
pub struct NoReturn;

impl Pruner<Walker> for NoReturn {
    const NAME: &'static str = "no-return";

    fn undoes(&self, _: &Maze, previous: &Edge, edge: &Edge) -> bool {
        edge.1 == previous.0
    }
}

pub fn walk(
    mut maze: Maze,
    goal: Goal,
    length: Length,
) -> Problem<Walker, Arrive, (Far, NoReturn)> {
    maze.edges.sort_by_key(|edge| edge.0);
    Problem::new(maze, Walker::default(), Arrive(goal, length), (Far, NoReturn))
}

/// A box of up to twelve `axes`, to be crossed by unit steps, so that many lines meet in each state.
#[derive(Default)]
pub struct Space {
    pub axes: usize,
    pub side: u32,
    pub is_reachable: bool,
    /// The names of the pruners that cut anything.
    pub pruners: &'static [&'static str],
    /// Whether the points jump about, so that there is always something more to find.
    pub is_rugged: bool,
    /// Whether listing the moves runs a search that never ends by itself.
    pub is_nested: bool,
    /// If set, it gathers the threads that judge states.
    pub threads: Option<Mutex<HashSet<ThreadId>>>,
    /// The moves that a `Flat` was asked about.
    pub asked: AtomicU64,
}

/// The steps taken along each axis.
#[derive(Debug, Clone)]
pub struct Point([u32; 12]);

impl State for Point {
    type Rules = Space;
    type Scratch = ();
    type Move = usize;
    type Cursor = usize;
    type Undo = ();
    type Key = [u32; 12];

    const REPEATS: Repeats = Repeats::Never;

    fn cursor(&self, space: &Space) -> usize {
        space.axes
    }

    /// The last axis first.
    fn next(&self, space: &Space, cursor: &mut usize, context: &mut Context<()>) -> Next<usize> {
        if space.is_nested {
            context.meter.search(&Search::new(Engine::Dfs), &endless(Goal::Any)).unwrap();
        }
        let axis = (0..*cursor).rev().find(|&axis| self.0[axis] < space.side);
        *cursor = axis.unwrap_or(0);
        axis.map_or(Next::Done, Next::Move)
    }

    fn apply(&mut self, _: &Space, &axis: &usize) {
        self.0[axis] += 1;
    }

    fn undo(&mut self, _: &Space, &axis: &usize, (): ()) {
        self.0[axis] -= 1;
    }

    fn key(&self, _: &Space) -> Option<[u32; 12]> {
        Some(self.0)
    }

    fn counting_key(&self, _: &Space) -> Option<[u32; 12]> {
        Some(self.0)
    }
}

/// Under `MostPoints` any state, for a point a move; otherwise the far corner, if it is reachable.
pub struct Corner(Goal);

impl Objective<Point> for Corner {
    fn goal(&self) -> Goal {
        self.0
    }

    fn is_answer(&self, space: &Space, at: &Point) -> bool {
        for it in space.threads.iter() {
            _ = it.lock().unwrap().insert(thread::current().id());
        }
        let is_corner = || at.0[..space.axes].iter().all(|&steps| steps == space.side);
        self.0 == Goal::MostPoints || space.is_reachable && is_corner()
    }

    fn score(&self, space: &Space, at: &Point, moves: u32) -> Score {
        let mix = |mixed, &steps| (mixed * 7919 + Score::from(steps) * 104_729) % 1_000_003;
        if space.is_rugged { at.0.iter().fold(7, mix) } else { moves.into() }
    }
}

/// Steps commute, so it takes the axes in rising order only.
pub struct InOrder;

impl Pruner<Point> for InOrder {
    const NAME: &'static str = "in-order";
    const DROPS_ANSWERS: bool = true;

    fn before(&self, space: &Space, _: &Point, step: &Step<usize>) -> Verdict {
        let is_falling = step.previous.is_some_and(|previous| step.mv < previous);
        Verdict::cut_if(is_falling && space.pruners.contains(&Self::NAME))
    }
}

/// Bars the last axis.
pub struct Flat<const NARROWS: bool>;

impl<const NARROWS: bool> Pruner<Point> for Flat<NARROWS> {
    const NAME: &'static str = if NARROWS { "flat-at-once" } else { "flat" };
    const NARROWS_ALL: bool = NARROWS;

    fn before(&self, space: &Space, _: &Point, step: &Step<usize>) -> Verdict {
        if !space.pruners.contains(&Self::NAME) {
            return Verdict::Keep;
        }
        space.asked.fetch_add(1, Relaxed);
        Verdict::cut_if(*step.mv == space.axes - 1)
    }

    fn narrow(
        &self,
        space: &Space,
        at: &Point,
        cursor: &mut usize,
        previous: Option<&usize>,
        _: u32,
    ) -> u32 {
        assert!(previous.is_none_or(|&axis| at.0[axis] > 0), "that move did not lead here");
        let narrows = NARROWS && space.pruners.contains(&Self::NAME);
        *cursor -= usize::from(narrows);
        narrows.into()
    }
}

pub type Lattice = Problem<Point, Corner, (Flat<false>, Flat<true>, InOrder)>;

pub fn lattice(axes: usize, side: u32, goal: Goal, is_reachable: bool) -> Lattice {
    let space = Space { axes, side, is_reachable, ..Space::default() };
    Problem::new(space, Point([0; 12]), Corner(goal), (Flat, Flat, InOrder))
}

/// Far too large to finish.
pub fn endless(goal: Goal) -> Lattice {
    lattice(12, 40, goal, false)
}

/// The built-in engines that take this goal.
pub fn engines_for(goal: Goal) -> Vec<Engine> {
    let declining = if goal == Goal::MostPoints { Engine::Explore } else { Engine::Anneal };
    Engine::ALL.iter().copied().filter(|&engine| engine != declining).collect()
}

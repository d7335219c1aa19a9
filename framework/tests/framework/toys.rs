//! Small problems on which the right result is easy to work out apart from the engines.

use gridseek::{Context, Engine, Goal, Length, Next, Objective, Problem, Pruner, Repeats, Score};
use gridseek::{State, Step, Verdict};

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
    type Undo = ();
    type Key = usize;

    fn cursor(&self, _: &Maze) -> usize {
        0
    }

    fn next(&self, maze: &Maze, cursor: &mut usize, _: &mut Context<()>) -> Next<Edge> {
        *cursor += 1;
        match maze.edges.iter().filter(|edge| edge.0 == self.node).nth(*cursor - 1) {
            _ if maze.partial_at == Some(self.node) => Next::Partial,
            Some(&edge) => Next::Move(edge),
            None => Next::Done,
        }
    }

    fn apply(&mut self, _: &Maze, &(_, to, weight): &Edge) {
        *self = Walker { node: to, total: self.total + weight };
    }

    fn undo(&mut self, _: &Maze, &(from, _, weight): &Edge, (): ()) {
        *self = Walker { node: from, total: self.total - weight };
    }

    fn key(&self, _: &Maze) -> Option<usize> {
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
}

/// Says that a walker who is not at an end needs one move, or two if no edge leads to an end.
pub struct Far;

impl Pruner<Walker> for Far {
    const NAME: &'static str = "far";

    fn after(&self, maze: &Maze, walker: &Walker, _: u32) -> Verdict {
        let is_near =
            maze.edges.iter().any(|edge| edge.0 == walker.node && maze.ends.contains(&edge.1));
        Verdict::Needs(if maze.ends.contains(&walker.node) { 0 } else { 2 - u32::from(is_near) })
    }
}

/// Skips the way straight back, if that is sound under the objective.
pub struct NoReturn(pub bool);

impl Pruner<Walker> for NoReturn {
    const NAME: &'static str = "no-return";
    const DROPS_ANSWERS: bool = true;

    fn undoes(&self, _: &Maze, previous: &Edge, edge: &Edge) -> bool {
        self.0 && edge.1 == previous.0
    }
}

pub fn walk(maze: Maze, goal: Goal, length: Length) -> Problem<Walker, Arrive, (Far, NoReturn)> {
    let detours_can_pay = goal == Goal::MostPoints || matches!(length, Length::Exactly(_));
    Problem::new(maze, Walker::default(), Arrive(goal, length), (Far, NoReturn(!detours_can_pay)))
}

/// A count of the steps taken along each of `N` axes, so that many lines meet in each state.
#[derive(Debug, Clone)]
pub struct Lattice<const N: usize>(pub [u32; N]);

impl<const N: usize> State for Lattice<N> {
    /// The most steps along one axis.
    type Rules = u32;
    type Scratch = ();
    type Move = usize;
    type Cursor = usize;
    type Undo = ();
    type Key = [u32; N];

    const REPEATS: Repeats = Repeats::Never;

    fn cursor(&self, _: &u32) -> usize {
        N
    }

    /// The last axis first.
    fn next(&self, &side: &u32, cursor: &mut usize, _: &mut Context<()>) -> Next<usize> {
        let axis = (0..*cursor).rev().find(|&axis| self.0[axis] < side);
        *cursor = axis.unwrap_or(0);
        axis.map_or(Next::Done, Next::Move)
    }

    fn apply(&mut self, _: &u32, &axis: &usize) {
        self.0[axis] += 1;
    }

    fn undo(&mut self, _: &u32, &axis: &usize, (): ()) {
        self.0[axis] -= 1;
    }

    fn key(&self, _: &u32) -> Option<[u32; N]> {
        Some(self.0)
    }
}

/// Under `MostPoints` any state, for a point a move; otherwise the far corner, if `reachable`.
pub struct Corner {
    pub goal: Goal,
    pub reachable: bool,
}

impl<const N: usize> Objective<Lattice<N>> for Corner {
    fn goal(&self) -> Goal {
        self.goal
    }

    fn is_answer(&self, &side: &u32, at: &Lattice<N>) -> bool {
        self.goal == Goal::MostPoints || self.reachable && at.0 == [side; N]
    }
}

/// Steps commute, so it takes the axes in rising order only.
pub struct InOrder;

impl<const N: usize> Pruner<Lattice<N>> for InOrder {
    const NAME: &'static str = "in-order";
    const DROPS_ANSWERS: bool = true;

    fn before(&self, _: &u32, _: &Lattice<N>, step: &Step<usize>) -> Verdict {
        Verdict::cut_if(step.previous.is_some_and(|previous| step.mv < previous))
    }
}

pub fn lattice<const N: usize>(
    side: u32,
    goal: Goal,
    reachable: bool,
) -> Problem<Lattice<N>, Corner> {
    Problem::new(side, Lattice([0; N]), Corner { goal, reachable }, ())
}

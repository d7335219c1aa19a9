//! A plugin for a [`Maze`] that uses every optional method of the traits, in a random combination.
//! Each is lawful, and as unhelpful as the laws allow.

use super::maze::{Edge, Maze};
use crate::model::{
    Advice, Arrival, Bound, Context, Coverage, Engine, Goal, Length, Next, Objective, Problem,
    Pruner, Repeats, Score, State, Step, Survey, Verdict, Weights, Workspace,
};
use crate::rng::Rng;

pub(super) type WalkerProblem = Problem<Walker, Arrive, (Far, NoReturn, Knowing)>;

/// The optional parts that a plugin has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// Room `2k + 1` has the key of room `2k`.
    FoldedKey,
    /// The key only tells whether an end can be reached, and how long play can go on.
    CoarseKey,
    CountingKey,
    Bound,
    BoundAfter,
    CheapestMove,
    /// `propose` and `sample` know only the last move.
    FewProposals,
    /// The move list of room 2 ends early, after one move.
    PartialList,
    /// Fingerprints, codes, families, parts, layers and a guide that mean nothing.
    BeamHints,
    /// A survey that leaves out the first move, and has long moves of two.
    Surveys,
    /// The walk from the mirror image of room 0 serves as a backward problem.
    Backward,
    Refutation,
    Switch,
}

#[derive(Debug, Clone)]
pub(super) struct Plugin {
    pub maze: Maze,
    pub parts: Vec<Part>,
    pub recommended: Engine,
    pub best: Option<Vec<Edge>>,
    /// For each pair of rooms, how many quarters of the true cost to come the bound knows of.
    insight: Vec<Score>,
    /// From each room, the least cost and the fewest moves to an end.
    to_come: Vec<Option<(Score, u32)>>,
}

impl Plugin {
    pub fn draw(rng: &mut Rng) -> Self {
        use Part::*;
        let maze = Maze::draw(rng);
        let mut to_come = Vec::from_iter(
            (0..maze.exits.len() as u8).map(|room| maze.ends.contains(&room).then_some((0, 0))),
        );
        // Bellman and Ford's method.
        for &Edge(from, to, weight) in maze.exits.iter().flat_map(|_| maze.edges()) {
            if let Some((cost, moves)) = to_come[to as usize] {
                let cost = maze.add(cost, weight.into());
                let moves = moves + 1;
                let known = to_come[from as usize].get_or_insert((cost, moves));
                *known = (known.0.min(cost), known.1.min(moves));
            }
        }
        let mut parts = vec![FoldedKey, CountingKey, Bound, BoundAfter, CheapestMove];
        parts.extend([FewProposals, BeamHints, Surveys, Backward, Switch]);
        if (maze.repeats, maze.length) == (Repeats::Never, Length::Unlimited)
            && !maze.goal.is_scored()
        {
            parts.push(CoarseKey);
        }
        parts.retain(|_| rng.below(2) == 0);
        for rare in [PartialList, Refutation] {
            if rng.below(16) == 0 {
                parts.push(rare);
            }
        }
        let insight = maze.exits.iter().map(|_| [0, 0, 2, 4, 4][rng.below(5)]).collect();
        let recommended = Engine::ALL[rng.below(Engine::ALL.len())];
        Plugin { best: maze.best(), maze, parts, recommended, insight, to_come }
    }

    pub fn has(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    /// The same plugin with a perfect bound, as distance tables might give it.
    pub fn with_tables(&self) -> Self {
        let parts = [&self.parts[..], &[Part::Bound]].concat();
        Plugin { parts, insight: vec![4; self.insight.len()], ..self.clone() }
    }

    pub fn problem(&self) -> WalkerProblem {
        let from = |room, best| {
            let plugin = Plugin { best, ..self.clone() };
            let root = Walker { room, earned: 0 };
            Problem::new(plugin, root, Arrive(self.maze.goal), (Far, NoReturn, Knowing))
        };
        let mut problem = from(0, self.best.clone());
        if self.has(Part::Backward) {
            let backward = from(1, self.best.as_deref().map(mirrored));
            problem = problem.with_backward(backward, |_, _, line| mirrored(line));
        }
        let is_refuted = self.has(Part::Refutation) && self.best.is_none();
        if is_refuted { problem.refuted("no way") } else { problem.recommend(self.recommended) }
    }

    fn exits(&self, room: u8) -> &[Edge] {
        &self.maze.exits[room as usize]
    }

    /// The long moves from a room, each with its two steps. None passes through an end.
    fn leaps(&self, room: u8) -> impl Iterator<Item = (Edge, [Edge; 2])> {
        let firsts = self.exits(room).iter().filter(|edge| !self.maze.ends.contains(&edge.1));
        let pairs = firsts.flat_map(|&a| self.exits(a.1).iter().map(move |&b| [a, b]));
        pairs.map(|[a, b]| (Edge(a.0, b.1, self.maze.add(a.2.into(), b.2.into()) as u8), [a, b]))
    }

    /// The most moves from a room, where play never repeats.
    fn height(&self, room: u8) -> u8 {
        self.exits(room).iter().map(|edge| 1 + self.height(edge.1)).max().unwrap_or(0)
    }

    fn needs(&self, room: u8) -> Verdict {
        self.to_come[room as usize].map_or(Verdict::Cut, |(_, moves)| Verdict::Needs(moves))
    }

    /// Takes the moves that are `skipped` off a cursor, and returns how many.
    fn narrow(&self, at: &Walker, cursor: &mut u32, skipped: impl Fn(&Edge) -> bool) -> u32 {
        let exits = (0..).zip(self.exits(at.room));
        let gone =
            *cursor & exits.map(|(index, edge)| u32::from(skipped(edge)) << index).sum::<u32>();
        *cursor ^= gone;
        gone.count_ones()
    }
}

fn mirrored(line: &[Edge]) -> Vec<Edge> {
    line.iter().map(Edge::mirrored).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Walker {
    room: u8,
    earned: Score,
}

impl State for Walker {
    type Rules = Plugin;
    type Scratch = ();
    type Move = Edge;
    /// The untried exits, a bit each.
    type Cursor = u32;
    type Undo = Self;
    type Key = u8;

    fn repeats(plugin: &Plugin) -> Repeats {
        plugin.maze.repeats
    }

    fn switch(plugin: &Plugin) -> bool {
        plugin.has(Part::Switch)
    }

    fn cursor(&self, plugin: &Plugin) -> u32 {
        (1 << plugin.exits(self.room).len()) - 1
    }

    fn next(&self, plugin: &Plugin, cursor: &mut u32, context: &mut Context<()>) -> Next<Edge> {
        // Threads must interleave, though the whole search takes microseconds.
        if context.meter.nodes() % 4 == 3 {
            std::thread::yield_now();
        }
        let index = cursor.trailing_zeros() as usize;
        *cursor &= cursor.wrapping_sub(1);
        match plugin.exits(self.room).get(index) {
            _ if self.room == 2 && index > 0 && plugin.has(Part::PartialList) => Next::Partial,
            Some(&edge) => Next::Move(edge),
            None => Next::Done,
        }
    }

    fn apply(&mut self, plugin: &Plugin, &Edge(_, room, weight): &Edge) -> Self {
        std::mem::replace(
            self,
            Walker { room, earned: plugin.maze.add(self.earned, weight.into()) },
        )
    }

    fn undo(&mut self, _: &Plugin, _: &Edge, before: Self) {
        *self = before;
    }

    fn key(&self, plugin: &Plugin) -> Option<u8> {
        let room = self.exact_key(plugin)? & !u8::from(plugin.has(Part::FoldedKey));
        let coarse = || 2 * plugin.height(room) + u8::from(plugin.needs(room) == Verdict::Cut);
        Some(if plugin.has(Part::CoarseKey) { coarse() } else { room })
    }

    fn exact_key(&self, plugin: &Plugin) -> Option<u8> {
        plugin.maze.has_keys.then_some(self.room)
    }

    fn counting_key(&self, plugin: &Plugin) -> Option<u8> {
        plugin.has(Part::CountingKey).then_some(self.room / 2)
    }

    fn fingerprint(&self, plugin: &Plugin) -> Option<u64> {
        if plugin.has(Part::BeamHints) { Some(1) } else { self.key(plugin).map(u64::from) }
    }

    fn propose(&self, plugin: &Plugin, _: &mut Context<()>, moves: &mut Vec<Edge>) -> Coverage {
        let most = if plugin.has(Part::FewProposals) { 1 } else { usize::MAX };
        moves.extend(plugin.exits(self.room).iter().rev().take(most));
        if plugin.exits(self.room).len() > most { Coverage::Partial } else { Coverage::Complete }
    }

    fn sample(&self, plugin: &Plugin, context: &mut Context<()>) -> Option<Edge> {
        let exits = plugin.exits(self.room);
        let choices = if plugin.has(Part::FewProposals) { 1 } else { exits.len().max(1) };
        exits.iter().rev().nth(context.rng.below(choices)).copied()
    }

    fn survey(&self, plugin: &Plugin, _: &mut Context<()>, survey: &mut Survey<Edge>) -> bool {
        if !plugin.has(Part::Surveys) {
            return false;
        }
        let steps = plugin.exits(self.room).iter().skip(1).copied();
        let moves = steps.chain(plugin.leaps(self.room).map(|leap| leap.0));
        survey.moves.extend(moves.map(|mv| Advice { mv, is_useful: mv.1 % 3 == 0, rank: 0 }));
        survey.features[0] = (self.room % 3).into();
        true
    }

    fn spell(&self, plugin: &Plugin, edge: &Edge) -> Vec<Edge> {
        let leap = plugin.leaps(self.room).find(|leap| leap.0 == *edge);
        leap.map_or(vec![*edge], |(_, steps)| steps.into())
    }

    fn code(&self, plugin: &Plugin, edge: &Edge) -> u64 {
        if plugin.has(Part::BeamHints) { 1 } else { edge.1.into() }
    }

    fn heap_bytes(&self, _: &Plugin) -> usize {
        8 * usize::from(self.room)
    }
}

pub(super) struct Arrive(Goal);

impl Objective<Walker> for Arrive {
    fn goal(&self) -> Goal {
        self.0
    }

    fn length(&self, plugin: &Plugin) -> Length {
        plugin.maze.length
    }

    fn is_answer(&self, plugin: &Plugin, at: &Walker) -> bool {
        plugin.maze.ends.contains(&at.room)
    }

    fn score(&self, plugin: &Plugin, at: &Walker, _: u32) -> Score {
        at.earned / plugin.maze.divisor
    }

    fn earned(&self, _: &Plugin, at: &Walker, _: u32) -> Score {
        at.earned
    }

    fn cheapest_move(&self, plugin @ Plugin { maze, .. }: &Plugin) -> Score {
        let adds_up = plugin.has(Part::CheapestMove) && !maze.takes_maximum;
        let cheapest = maze.edges().map(|edge| Score::from(edge.2) / maze.divisor).min();
        if adds_up { cheapest.unwrap_or(0) } else { 0 }
    }

    fn estimate(&self, plugin: &Plugin, at: &Walker, moves: u32, _: &mut Workspace) -> Bound {
        let to_come = match plugin.to_come[at.room as usize] {
            _ if !plugin.has(Part::Bound) => return Bound::Unknown,
            None => return Bound::DeadEnd,
            _ if self.0 == Goal::MostPoints => {
                3 * Score::from(plugin.maze.length.most().min(8) - moves)
            }
            Some((cost, _)) => cost * plugin.insight[at.room as usize / 2] / 4,
        };
        Bound::Score(plugin.maze.add(at.earned, to_come) / plugin.maze.divisor)
    }

    fn bound_after(
        &self,
        plugin: &Plugin,
        &(mut at): &Walker,
        edge: &Edge,
        moves: u32,
    ) -> Option<Score> {
        at.apply(plugin, edge);
        match self.estimate(plugin, &at, moves + 1, &mut Workspace::new()) {
            Bound::Score(bound) if plugin.has(Part::BoundAfter) => Some(bound),
            _ => None,
        }
    }

    fn guide(&self, plugin: &Plugin, at: &Walker, _: u32, weights: &Weights) -> f64 {
        let whim = if plugin.has(Part::BeamHints) { at.room * 5 % 7 } else { 0 };
        self.0.merit(at.earned) as f64 + weights.get(0, 0.0..2.0) * f64::from(whim)
    }

    fn family(&self, plugin: &Plugin, at: &Walker) -> Option<u64> {
        plugin.has(Part::BeamHints).then_some((at.room % 3).into())
    }

    fn parts(&self, plugin: &Plugin, at: &Walker, parts: &mut Vec<u32>) {
        parts.extend(plugin.has(Part::BeamHints).then_some(u32::from(at.room % 4)));
    }

    fn progress(&self, plugin: &Plugin, at: &Walker, moves: u32) -> u32 {
        if plugin.has(Part::BeamHints) { at.room.into() } else { moves }
    }

    fn layer_width(&self, plugin: &Plugin, progress: u32, width: usize) -> usize {
        if plugin.has(Part::BeamHints) { width >> (progress % 2) } else { width }
    }

    fn restarts(&self, plugin: &Plugin) -> usize {
        if plugin.has(Part::BeamHints) { 16 } else { 1 }
    }
}

/// Knows the fewest moves to an end, from even rooms before the move and from all after it.
pub(super) struct Far;

impl Pruner<Walker> for Far {
    const NAME: &'static str = "far";

    fn before(&self, plugin: &Plugin, at: &Walker, step: &Step<Edge>) -> Verdict {
        if at.room.is_multiple_of(2) { plugin.needs(step.mv.1) } else { Verdict::Keep }
    }

    fn on_arrival(&self, plugin: &Plugin, at: &Walker, arrival: &mut Arrival<Edge>) -> Verdict {
        plugin.needs(arrival.mv.map_or(at.room, |edge| edge.1))
    }
}

/// Skips the way straight back.
pub(super) struct NoReturn;

impl Pruner<Walker> for NoReturn {
    const NAME: &'static str = "no-return";
    const NARROWS_ALL: bool = true;

    fn undoes(&self, _: &Plugin, previous: &Edge, edge: &Edge) -> bool {
        edge.1 == previous.0
    }

    fn narrow(
        &self,
        plugin: &Plugin,
        at: &Walker,
        cursor: &mut u32,
        previous: Option<&Edge>,
        _: u32,
    ) -> u32 {
        plugin.narrow(at, cursor, |edge| previous.is_some_and(|it| self.undoes(plugin, it, edge)))
    }
}

/// Skips each pair of moves that is not in the best answer. It is the boldest lawful use of the
/// previous move.
pub(super) struct Knowing;

impl Pruner<Walker> for Knowing {
    const NAME: &'static str = "knowing";
    const DROPS_ANSWERS: bool = true;

    fn before(&self, plugin: &Plugin, _: &Walker, step: &Step<Edge>) -> Verdict {
        let mut pairs = plugin.best.iter().flat_map(|best| best.windows(2));
        Verdict::cut_if(
            step.previous.is_some_and(|&last| pairs.all(|pair| pair != [last, *step.mv])),
        )
    }

    fn narrow(
        &self,
        plugin: &Plugin,
        at: &Walker,
        cursor: &mut u32,
        previous: Option<&Edge>,
        left: u32,
    ) -> u32 {
        let verdict = |edge: &Edge| self.before(plugin, at, &Step::new(edge, previous, left));
        plugin.narrow(at, cursor, |edge| verdict(edge) == Verdict::Cut)
    }
}

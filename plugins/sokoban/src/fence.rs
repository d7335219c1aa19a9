//! Corrals that can never be opened.
//!
//! Take only the boxes that fence in some floor, and let each vanish once it no longer touches floor
//! that is cut off. That only makes things easier. If an inner search shows that even then the player
//! can neither get in nor put them all on goals, the position is lost.

use std::collections::HashMap;
use std::sync::Arc;

use gridseek::engines::Bfs;
use gridseek::grid::CellSet;
use gridseek::{Context, Goal, Next, Objective, Problem, Search, State, Status, hash};

use crate::frozen::Freezing;
use crate::level::Level;
use crate::position::{Position, Push, Pushes};

/// The inner search gives up after so many nodes, and is not tried on a longer fence.
const NODES: u64 = 600;
const MAX_FENCE: usize = 9;
/// The most verdicts that one thread keeps.
const MAX_KNOWN: usize = 1 << 15;

/// A cut pays for so many tests. While it owes more than the most, it makes only one in so many.
const TESTS_A_CUT: u32 = 64;
const MAX_DEBT: u32 = 1 << 13;

#[derive(Default)]
pub(crate) struct Fences {
    /// The verdicts so far, by the fence, the player's region and the floor inside.
    known: HashMap<(CellSet, u16, u16), bool, hash::Fast>,
    /// The tests that no cut has paid for, and those passed over since the last.
    debt: u32,
    skipped: u32,
}

impl Fences {
    /// Whether the box just `pushed` is found to have closed a corral for good. On a level where
    /// that is rare, it seldom looks.
    pub fn is_sealed(&mut self, level: &Arc<Level>, position: &Position, pushed: usize) -> bool {
        self.skipped = (self.skipped + 1) % TESTS_A_CUT;
        if self.debt >= MAX_DEBT && self.skipped > 0 {
            return false;
        }
        let is_sealed = self.test(level, position, pushed);
        self.debt = if is_sealed {
            self.debt.saturating_sub(TESTS_A_CUT)
        } else {
            MAX_DEBT.min(self.debt + 1)
        };
        is_sealed
    }

    fn test(&mut self, level: &Arc<Level>, position: &Position, pushed: usize) -> bool {
        let region = position.region(level);
        let outside = level.free(&region);
        let mut beyond = level.free(&position.boxes).without(&region);
        if beyond.is_empty() {
            return false;
        }
        // All the floor and the boxes that hang together with the pushed one.
        let joined = outside.flood(pushed, level.columns);
        beyond &= &joined;
        let whole = joined.without(&beyond);
        let is_sealed = level.rooms(beyond.clone()).any(|room| {
            let mut fence = level.touching(&whole, &room);
            fence |= &level.touching(&whole, &fence);
            fence.contains(pushed) && self.holds(level, fence, room, position.player)
        });
        is_sealed || !beyond.is_empty() && self.holds(level, whole, beyond, position.player)
    }

    fn holds(&mut self, level: &Arc<Level>, fence: CellSet, inside: CellSet, player: u16) -> bool {
        if fence.len() > MAX_FENCE {
            return false;
        } else if self.known.len() * (1 + fence.heap_bytes() / 64) >= MAX_KNOWN {
            self.known.clear();
        }
        let root = Fence::new(level, fence, player.into());
        let key = (
            root.position.boxes.clone(),
            root.position.player,
            inside.iter().next().unwrap_or(0) as u16,
        );
        *self.known.entry(key).or_insert_with(|| {
            let problem = Problem::new(level.clone(), root, Opened(inside), ());
            Search::new(Bfs)
                .nodes(NODES)
                .run(&problem)
                .is_ok_and(|it| it.status == Status::Infeasible)
        })
    }
}

#[derive(Clone)]
struct Fence {
    position: Position,
    region: CellSet,
}

impl Fence {
    #[inline]
    fn new(level: &Level, boxes: CellSet, player: usize) -> Self {
        let region = level.free(&boxes).flood(player, level.columns);
        let player = region.iter().next().unwrap_or(player) as u16;
        Fence { position: Position { boxes, player, cost: 0 }, region }
    }
}

impl State for Fence {
    type Rules = Arc<Level>;
    type Scratch = Freezing;
    type Move = Push;
    type Cursor = Pushes;
    type Undo = Self;
    type Key = (CellSet, u16);

    fn cursor(&self, level: &Arc<Level>) -> Pushes {
        let mut pushes = Pushes::new();
        self.position.pushes_from(level, &self.region, 1, &mut pushes);
        pushes
    }

    fn next(
        &self,
        level: &Arc<Level>,
        pushes: &mut Pushes,
        context: &mut Context<Freezing>,
    ) -> Next<Push> {
        let mut is_alive = |push: &Push| {
            let mut boxes = self.position.boxes.clone();
            boxes.remove(push.from.into());
            boxes.insert(push.to.into());
            level.live.contains(push.to.into())
                && !context.scratch.is_dead(level, &boxes, push.to.into())
        };
        std::iter::from_fn(|| pushes.pop())
            .find(|push| is_alive(push))
            .map_or(Next::Done, Next::Move)
    }

    fn apply(&mut self, level: &Arc<Level>, push: &Push) -> Self {
        let mut boxes = self.position.boxes.clone();
        let to = push.to.into();
        boxes.remove(push.from.into());
        boxes.insert(to);
        let mut next = Fence::new(level, boxes, push.player.into());
        let Fence { position: Position { boxes, .. }, region } = &mut next;
        let is_cut_off = |&cell: &usize| {
            level.floor.contains(cell) && !boxes.contains(cell) && !region.contains(cell)
        };
        if !level.neighbours(to).iter().any(is_cut_off) {
            boxes.remove(to);
            region.insert(to);
        }
        std::mem::replace(self, next)
    }

    fn undo(&mut self, _: &Arc<Level>, _: &Push, before: Self) {
        *self = before;
    }

    fn key(&self, _: &Arc<Level>) -> Option<Self::Key> {
        Some((self.position.boxes.clone(), self.position.player))
    }
}

/// The player has reached this floor, or the boxes are all on goals.
struct Opened(CellSet);

impl Objective<Fence> for Opened {
    fn goal(&self) -> Goal {
        Goal::Any
    }

    fn is_answer(&self, level: &Arc<Level>, fence: &Fence) -> bool {
        fence.region.meets(&self.0) || fence.position.boxes.without(&level.goals).is_empty()
    }
}

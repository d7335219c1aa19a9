//! A position and its pushes. A push includes the walk to it. Where only pushes count, the player is
//! known just by its region.

use gridseek::Move;
use gridseek::grid::{CellSet, Direction};
use smallvec::SmallVec;

use crate::level::Level;

/// The player at the start of a backward search, who may have ended anywhere.
pub(crate) const ANYWHERE: u16 = u16::MAX;

/// A box goes from one cell to another: by one push, or in a long move by several.
#[derive(Debug, Clone, Copy)]
pub struct Push {
    pub(crate) from: u16,
    pub(crate) to: u16,
    /// Where the player stands afterwards.
    pub(crate) player: u16,
    pub(crate) cost: u16,
    /// Whether a corral has a better right to the next push.
    pub(crate) can_wait: bool,
}

impl Push {
    #[inline]
    pub(crate) fn new(from: usize, to: usize, player: usize, cost: u16) -> Self {
        Push { from: from as u16, to: to as u16, player: player as u16, cost, can_wait: false }
    }
}

impl PartialEq for Push {
    fn eq(&self, other: &Self) -> bool {
        (self.from, self.to, self.player) == (other.from, other.to, other.player)
    }
}

impl Move for Push {
    #[inline]
    fn places(&self) -> Option<(usize, usize)> {
        Some((self.from.into(), self.to.into()))
    }
}

pub(crate) type Pushes = SmallVec<[Push; 20]>;

/// The boxes and the player, and the cost so far.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub(crate) boxes: CellSet,
    /// Where only pushes count, the lowest cell of its region.
    pub(crate) player: u16,
    pub(crate) cost: u32,
}

impl Position {
    pub(crate) fn new(level: &Level, boxes: CellSet, player: usize) -> Self {
        let mut position = Position { boxes, player: 0, cost: 0 };
        position.place_player(level, player);
        position
    }

    pub(crate) fn start(level: &Level) -> Self {
        if level.is_pulling {
            return Position { boxes: level.start.clone(), player: ANYWHERE, cost: 0 };
        }
        Position::new(level, level.start.clone(), level.player)
    }

    /// The cells that the player can walk to.
    #[inline]
    pub(crate) fn region(&self, level: &Level) -> CellSet {
        let free = level.free(&self.boxes);
        if self.player == ANYWHERE { free } else { free.flood(self.player.into(), level.columns) }
    }

    #[inline]
    pub(crate) fn place_player(&mut self, level: &Level, cell: usize) {
        self.player = cell as u16;
        if !level.counts_steps {
            self.player = self.region(level).iter().next().unwrap_or(cell) as u16;
        }
    }

    #[inline]
    pub(crate) fn play(&mut self, level: &Level, push: &Push) {
        self.boxes.remove(push.from.into());
        self.boxes.insert(push.to.into());
        self.cost += u32::from(push.cost);
        self.place_player(level, push.player.into());
    }

    /// Adds each push that can be made from `cells`.
    #[inline]
    pub(crate) fn pushes_from(
        &self,
        level: &Level,
        cells: &CellSet,
        cost: u16,
        pushes: &mut Pushes,
    ) {
        let is_free = |cell| level.floor.contains(cell) && !self.boxes.contains(cell);
        for from in self.boxes.iter() {
            for way in Direction::ALL {
                let to = level.step(from, way);
                if level.is_pulling && cells.contains(to) && is_free(level.step(to, way)) {
                    pushes.push(Push::new(from, to, level.step(to, way), cost));
                } else if !level.is_pulling
                    && cells.contains(level.step(from, way.opposite()))
                    && is_free(to)
                {
                    pushes.push(Push::new(from, to, from, cost));
                }
            }
        }
    }

    /// Every push from the player's `region`. Where steps count, the nearest come first.
    #[inline]
    pub(crate) fn pushes(&self, level: &Level, region: &CellSet) -> Pushes {
        let mut pushes = Pushes::new();
        if !level.counts_steps {
            self.pushes_from(level, region, 1, &mut pushes);
            return pushes;
        }
        let mut unseen = region.clone();
        let mut ring = CellSet::of(level.cells, [self.player.into()]);
        for cost in 1.. {
            self.pushes_from(level, &ring, cost, &mut pushes);
            unseen -= &ring;
            let inner = std::mem::replace(&mut ring, level.nothing());
            for way in Direction::ALL.iter() {
                ring |= &inner.shifted(way.offset(level.columns));
            }
            ring &= &unseen;
            if ring.is_empty() {
                break;
            }
        }
        pushes
    }
}

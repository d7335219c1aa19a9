//! The search: a move is a push, with the walk to it. Where only pushes count, the player is known
//! just by its region.

use gridseek::grid::{CellSet, Direction};
use gridseek::{Context, Move, Next, State};
use smallvec::SmallVec;

use crate::corrals;
use crate::level::Level;
use crate::plain::Game;

/// A push of the box in `cell`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Push {
    pub(crate) cell: u16,
    pub(crate) way: Direction,
    /// Whether a corral has a better claim to the next push.
    pub(crate) can_wait: bool,
    cost: u16,
}

impl Move for Push {}

/// The boxes and the player, and the cost so far.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub(crate) boxes: CellSet,
    /// Where only pushes count, the lowest cell of its region.
    pub(crate) player: u16,
    pub(crate) cost: u32,
}

impl Position {
    pub(crate) fn new(level: &Level, game: &Game) -> Self {
        let boxes =
            CellSet::of(level.cells, level.floor.iter().filter(|&at| game.boxes.cells()[at]));
        let mut position = Position { boxes, player: 0, cost: 0 };
        position.place_player(level, game.player.row * level.columns + game.player.column);
        position
    }

    #[inline]
    pub(crate) fn region(&self, level: &Level) -> CellSet {
        level.free(&self.boxes).flood(self.player.into(), level.columns)
    }

    #[inline]
    fn place_player(&mut self, level: &Level, cell: usize) {
        self.player = cell as u16;
        if !level.counts_steps {
            self.player = self.region(level).iter().next().unwrap_or(cell) as u16;
        }
    }

    /// Calls `list` with each push that can be made from `cells`.
    #[inline]
    fn pushes_from(&self, level: &Level, cells: &CellSet, mut list: impl FnMut(usize, Direction)) {
        for cell in self.boxes.iter() {
            for way in Direction::ALL {
                let to = level.step(cell, way);
                if cells.contains(level.step(cell, way.opposite()))
                    && level.floor.contains(to)
                    && !self.boxes.contains(to)
                {
                    list(cell, way);
                }
            }
        }
    }

    /// Each push with its steps, the nearest first.
    fn pushes_by_steps(&self, level: &Level, pushes: &mut Pushes) {
        let (mut unseen, mut ring) =
            (level.free(&self.boxes), CellSet::of(level.cells, [self.player.into()]));
        for cost in 1.. {
            self.pushes_from(level, &ring, |cell, way| {
                pushes.push(Push { cell: cell as u16, way, can_wait: false, cost });
            });
            unseen -= &ring;
            let inner = std::mem::replace(&mut ring, CellSet::of(level.cells, []));
            Direction::ALL.iter().for_each(|way| ring |= &inner.shifted(way.offset(level.columns)));
            ring &= &unseen;
            if ring.is_empty() {
                break;
            }
        }
    }
}

type Pushes = SmallVec<[Push; 20]>;

impl State for Position {
    type Rules = Level;
    type Scratch = ();
    type Move = Push;
    type Cursor = smallvec::IntoIter<[Push; 20]>;
    /// The player's cell.
    type Undo = u16;
    type Key = (CellSet, u16);

    fn cursor(&self, level: &Level) -> Self::Cursor {
        let (region, mut pushes) = (self.region(level), Pushes::new());
        if level.counts_steps {
            self.pushes_by_steps(level, &mut pushes);
        } else {
            self.pushes_from(level, &region, |cell, way| {
                pushes.push(Push { cell: cell as u16, way, can_wait: false, cost: 1 });
            });
        }
        // Seeing to a corral first may lengthen the walks, so for those only a hopeless one counts.
        if let Some((fence, ways_in)) = corrals::most_pressing(level, &self.boxes, &region)
            && (!level.counts_steps || ways_in == 0)
        {
            pushes.iter_mut().for_each(|push| push.can_wait = !fence.contains(push.cell.into()));
        }
        pushes.into_iter()
    }

    #[inline]
    fn next(
        &self,
        level: &Level,
        cursor: &mut Self::Cursor,
        context: &mut Context<()>,
    ) -> Next<Push> {
        context.meter.scanned(level.boxes * level.boxes);
        cursor.next().map_or(Next::Done, Next::Move)
    }

    #[inline]
    fn apply(&mut self, level: &Level, push: &Push) -> u16 {
        let (cell, player) = (push.cell.into(), self.player);
        self.boxes.remove(cell);
        self.boxes.insert(level.step(cell, push.way));
        self.cost += u32::from(push.cost);
        self.place_player(level, cell);
        player
    }

    #[inline]
    fn undo(&mut self, level: &Level, push: &Push, player: u16) {
        self.boxes.remove(level.step(push.cell.into(), push.way));
        self.boxes.insert(push.cell.into());
        (self.player, self.cost) = (player, self.cost - u32::from(push.cost));
    }

    /// The least of its images under the level's symmetries.
    #[inline]
    fn key(&self, level: &Level) -> Option<Self::Key> {
        let mut least = (self.boxes.clone(), self.player);
        for images in &level.symmetries {
            let boxes = CellSet::of(level.cells, self.boxes.iter().map(|cell| images[cell].into()));
            if boxes <= least.0 {
                let mut image = Position { boxes, player: 0, cost: 0 };
                image.place_player(level, images[usize::from(self.player)].into());
                least = least.min((image.boxes, image.player));
            }
        }
        Some(least)
    }

    fn exact_key(&self, _: &Level) -> Option<Self::Key> {
        Some((self.boxes.clone(), self.player))
    }

    #[inline]
    fn heap_bytes(&self, _: &Level) -> usize {
        self.boxes.heap_bytes()
    }
}

//! What all positions of a level share. Cells are numbered by rows; walls lie all round the floor.

use gridseek::grid::{CellSet, Direction, Grid, Pos, Symmetry};

use crate::plain::{Game, Ground};

/// The pushes to a goal that a box cannot reach.
pub(crate) const NEVER: u16 = u16::MAX;

/// A level's floor, its goals, and what follows from them.
///
/// Seen backward, the boxes start on the goals and are pulled to where they stood. Then `start` and
/// `goals` have changed places, and "push" stands for a pull.
pub struct Level {
    pub(crate) columns: usize,
    pub(crate) cells: usize,
    pub(crate) floor: CellSet,
    pub(crate) start: CellSet,
    pub(crate) goals: CellSet,
    /// Where the player starts; backward, where it must be able to end.
    pub(crate) player: usize,
    /// For each cell, the pushes that take a lone box from there to the nearest goal.
    pub(crate) nearest: Vec<u16>,
    /// The cells from which a box can reach some goal.
    pub(crate) live: CellSet,
    /// For each way to turn or mirror the level onto itself, the image of each cell.
    pub(crate) symmetries: Vec<Vec<u16>>,
    pub(crate) counts_steps: bool,
    pub(crate) is_pulling: bool,
}

impl Level {
    pub(crate) fn new(game: &Game, counts_steps: bool) -> Self {
        let inside = game.inside();
        let columns = game.ground.columns();
        let cells = inside.cells().len();
        let number = |at: Pos| at.row * columns + at.column;
        let floor = Vec::from_iter(inside.positions().filter(|&at| inside[at]));
        let set = |has: &dyn Fn(Pos) -> bool| {
            CellSet::of(cells, floor.iter().copied().filter(|&at| has(at)).map(number))
        };
        let level = Level {
            columns,
            cells,
            floor: set(&|_| true),
            start: set(&|at| game.boxes[at]),
            goals: set(&|at| game.ground[at] == Ground::Goal),
            player: number(game.player),
            nearest: Vec::new(),
            live: set(&|_| false),
            symmetries: symmetries(game, &floor),
            counts_steps,
            is_pulling: false,
        };
        level.measured()
    }

    /// The level seen backward. Its end, where the boxes start, need not be symmetric.
    pub(crate) fn backward(&self) -> Self {
        let floor = self.floor.clone();
        let live = self.nothing();
        let start = self.goals.clone();
        let goals = self.start.clone();
        let nearest = Vec::new();
        let symmetries = Vec::new();
        Level { floor, start, goals, nearest, live, symmetries, is_pulling: true, ..*self }
            .measured()
    }

    fn measured(mut self) -> Self {
        self.nearest = self.pushes_to(self.goals.iter(), &self.floor);
        self.live =
            CellSet::of(self.cells, self.floor.iter().filter(|&at| self.nearest[at] != NEVER));
        self
    }

    /// For each cell, the pushes that take a lone box from there to one of `goals`, on this `floor`.
    pub(crate) fn pushes_to(
        &self,
        goals: impl Iterator<Item = usize>,
        floor: &CellSet,
    ) -> Vec<u16> {
        let mut pushes = vec![NEVER; self.cells];
        let mut queue = Vec::from_iter(goals);
        let mut done = 0;
        for &goal in queue.iter() {
            pushes[goal] = 0;
        }
        while let Some(&to) = queue.get(done) {
            for way in Direction::ALL {
                let from = self.step(to, way.opposite());
                // The player needs the cell behind a push, and the one ahead of a pull.
                let footing = || {
                    if self.is_pulling {
                        self.step(to, way)
                    } else {
                        self.step(from, way.opposite())
                    }
                };
                if pushes[from] == NEVER && floor.contains(from) && floor.contains(footing()) {
                    pushes[from] = pushes[to] + 1;
                    queue.push(from);
                }
            }
            done += 1;
        }
        pushes
    }

    #[inline]
    pub(crate) fn step(&self, cell: usize, way: Direction) -> usize {
        cell.wrapping_add_signed(way.offset(self.columns))
    }

    #[inline]
    pub(crate) fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell.wrapping_sub(self.columns), cell.wrapping_sub(1), cell + 1, cell + self.columns]
    }

    #[inline]
    pub(crate) fn nothing(&self) -> CellSet {
        CellSet::of(self.cells, [])
    }

    /// The floor without `boxes`.
    #[inline]
    pub(crate) fn free(&self, boxes: &CellSet) -> CellSet {
        self.floor.without(boxes)
    }

    /// The `boxes` that touch `cells`.
    #[inline]
    pub(crate) fn touching(&self, boxes: &CellSet, cells: &CellSet) -> CellSet {
        let mut touching = cells.beside(self.columns);
        touching &= boxes;
        touching
    }

    /// The connected parts of some cells.
    pub(crate) fn rooms(&self, mut cells: CellSet) -> impl Iterator<Item = CellSet> {
        std::iter::from_fn(move || {
            let room = cells.flood(cells.iter().next()?, self.columns);
            cells -= &room;
            Some(room)
        })
    }
}

/// The symmetries of the `floor` with its goals, but for the one that changes nothing.
fn symmetries(game: &Game, floor: &[Pos]) -> Vec<Vec<u16>> {
    let extent = |part: fn(&Pos) -> usize| {
        let low = floor.iter().map(part).min().unwrap_or(0);
        (low, floor.iter().map(part).max().unwrap_or(0) + 1 - low)
    };
    let (top, rows) = extent(|at| at.row);
    let (left, columns) = extent(|at| at.column);
    let inner = |at: Pos| Pos::new(at.row - top, at.column - left);
    let number = |at: Pos| (at.row + top) * game.ground.columns() + at.column + left;
    let mut shape = Grid::from_fn(rows, columns, |_| Ground::Wall);
    for &at in floor.iter() {
        shape[inner(at)] = game.ground[at];
    }
    let images = |symmetry: Symmetry| {
        let mut images = vec![0; game.ground.cells().len()];
        for at in shape.positions() {
            images[number(at)] = number(symmetry.image(&shape, at)) as u16;
        }
        images
    };
    Symmetry::ALL.into_iter().skip(1).filter(|it| it.preserves(&shape)).map(images).collect()
}

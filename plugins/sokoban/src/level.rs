//! What all positions of a level share. Cells are numbered by rows; walls lie all round the floor.

use gridseek::grid::{CellSet, Direction, Grid, Pos, Symmetry};

use crate::plain::{Game, Ground};

/// The pushes to a goal that a box cannot reach. A matching that takes one is a dead end.
pub(crate) const NEVER: u16 = u16::MAX;

/// A level's floor, its goals, and what follows from them.
pub struct Level {
    pub(crate) columns: usize,
    pub(crate) cells: usize,
    pub(crate) floor: CellSet,
    pub(crate) goals: CellSet,
    /// The cells from which a box can reach some goal.
    pub(crate) live: CellSet,
    /// For each cell, the pushes that take a lone box from there to each goal, and the least of them.
    pushes: Vec<u16>,
    pub(crate) nearest: Vec<u16>,
    pub(crate) boxes: usize,
    /// For each way to turn or mirror the level onto itself, the image of each cell.
    pub(crate) symmetries: Vec<Vec<u16>>,
    pub(crate) counts_steps: bool,
}

impl Level {
    pub(crate) fn new(game: &Game, counts_steps: bool) -> Self {
        let (inside, columns) = (game.inside(), game.ground.columns());
        let (cells, number) = (inside.cells().len(), |at: Pos| at.row * columns + at.column);
        let floor = || inside.positions().filter(|&at| inside[at]);
        let goals = Vec::from_iter(floor().filter(|&at| game.ground[at] == Ground::Goal));
        // A box is pulled away from its goal, so the player needs the cell beyond.
        let can_pull = |to, way| inside[to] && inside.towards(to, way).is_some_and(|at| inside[at]);
        let maps = Vec::from_iter(goals.iter().map(|&goal| inside.distances(goal, can_pull)));
        let of_cell =
            |at| maps.iter().map(move |map: &Grid<_>| map[at].map_or(NEVER, |it| it as u16));
        let nearest =
            Vec::from_iter(inside.positions().map(|at| of_cell(at).min().unwrap_or(NEVER)));
        Level {
            columns,
            cells,
            floor: CellSet::of(cells, floor().map(number)),
            goals: CellSet::of(cells, goals.iter().copied().map(number)),
            live: CellSet::of(cells, (0..cells).filter(|&cell| nearest[cell] != NEVER)),
            pushes: inside.positions().flat_map(of_cell).collect(),
            nearest,
            boxes: goals.len(),
            symmetries: symmetries(game, &Vec::from_iter(floor())),
            counts_steps,
        }
    }

    #[inline]
    pub(crate) fn pushes_from(&self, cell: usize) -> &[u16] {
        &self.pushes[cell * self.boxes..][..self.boxes]
    }

    #[inline]
    pub(crate) fn step(&self, cell: usize, way: Direction) -> usize {
        cell.wrapping_add_signed(way.offset(self.columns))
    }

    /// The floor without `boxes`.
    #[inline]
    pub(crate) fn free(&self, boxes: &CellSet) -> CellSet {
        let mut free = self.floor.clone();
        free -= boxes;
        free
    }
}

/// The symmetries of the `floor` with its goals, but for the one that changes nothing.
fn symmetries(game: &Game, floor: &[Pos]) -> Vec<Vec<u16>> {
    let extent = |part: fn(&Pos) -> usize| {
        let low = floor.iter().map(part).min().unwrap_or(0);
        (low, floor.iter().map(part).max().unwrap_or(0) + 1 - low)
    };
    let ((top, rows), (left, columns)) = (extent(|at| at.row), extent(|at| at.column));
    let inner = |at: Pos| Pos::new(at.row - top, at.column - left);
    let number = |at: Pos| (at.row + top) * game.ground.columns() + at.column + left;
    let mut shape = Grid::from_fn(rows, columns, |_| Ground::Wall);
    floor.iter().for_each(|&at| shape[inner(at)] = game.ground[at]);
    let images = |symmetry: Symmetry| {
        let mut images = vec![0; game.ground.cells().len()];
        shape
            .positions()
            .for_each(|at| images[number(at)] = number(symmetry.image(&shape, at)) as u16);
        images
    };
    Symmetry::ALL.into_iter().skip(1).filter(|it| it.preserves(&shape)).map(images).collect()
}

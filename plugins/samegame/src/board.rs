//! The fast path: the cells in the form that suits their number, and the tally beside them.

use std::collections::BTreeMap;

use gridseek::grid::{Grid, Pos};
use gridseek::{Context, Next, Repeats, Score, State, hash};

use crate::MAX_COLOURS;
use crate::cell::Cell;
use crate::large::{Bytes, Group, Marks};
use crate::pick::Pick;
use crate::small::cells::{Picks, SIDE};
use crate::small::planes::{self, Planes};

/// What all states of an instance share.
pub struct Shape {
    pub(crate) cells: u32,
    /// How many colours there are. They are numbered from 0, the commonest at the start first.
    pub(crate) colours: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cells {
    Small(Planes),
    Large(Bytes),
}

/// The cells, and the points so far.
#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) cells: Cells,
    counts: [u32; MAX_COLOURS],
    pub(crate) left: u32,
    /// What the colours would earn in one group each, and how many are down to one cell.
    pub(crate) potential: Score,
    pub(crate) singles: u32,
    pub(crate) points: Score,
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Board { cells: self.cells.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        match (&mut self.cells, &source.cells) {
            (Cells::Large(bytes), Cells::Large(source)) => bytes.clone_from(source),
            (cells, source) => *cells = source.clone(),
        }
        self.counts = source.counts;
        self.left = source.left;
        self.points = source.points;
        self.potential = source.potential;
        self.singles = source.singles;
    }
}

/// A place in the list of groups: those left on a small board, or an index on a large one.
#[derive(Default)]
pub struct Listed(Picks, usize);

/// A removed group.
pub struct Removed {
    colour: u8,
    size: u32,
    trace: Trace,
}

enum Trace {
    Before(Planes),
    Group(Group),
}

impl Board {
    pub(crate) fn new(grid: &Grid<Cell>) -> (Shape, Board) {
        let mut colours = BTreeMap::<Cell, u32>::new();
        let filled = grid.positions().filter(|&pos| grid[pos] != Cell::Blank);
        for pos in filled {
            *colours.entry(grid[pos]).or_default() += 1;
        }
        let mut colours = Vec::from_iter(colours);
        colours.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let counts = std::array::from_fn(|number| colours.get(number).map_or(0, |colour| colour.1));

        let columns = grid.columns();
        let rows = grid.rows();
        let number = |x: usize, y: usize| {
            let cell =
                (x < columns && y < rows).then(|| grid[Pos { row: rows - 1 - y, column: x }])?;
            colours.iter().position(|colour| colour.0 == cell).map(|number| number as u8)
        };
        // The board is at rest, so its bottom row is the widest.
        let is_small = colours.len() <= planes::MAX_COLOURS
            && number(SIDE, 0).is_none()
            && (0..SIDE).all(|x| number(x, SIDE).is_none());
        let cells = match is_small {
            true => Cells::Small(Planes::new(number)),
            false => Cells::Large(Bytes::new(columns, rows, number)),
        };
        let left = counts.iter().sum();
        let potential = counts.iter().map(|&count| points(count)).sum();
        let singles = counts.iter().filter(|&&count| count == 1).count() as u32;
        let board = Board { cells, counts, left, potential, singles, points: 0 };
        (Shape { cells: left, colours: colours.len() }, board)
    }

    /// The number of columns that are not empty, and the height of the tallest.
    pub(crate) fn extent(&self) -> (usize, usize) {
        let columns = (0..).take_while(|&x| self.colour(x, 0).is_some()).count();
        let height = |x| (0..).take_while(|&y| self.colour(x, y).is_some()).count();
        (columns, (0..columns).map(height).max().unwrap_or(0))
    }

    /// The colour in column `x` and row `y`, if a cell is there.
    pub(crate) fn colour(&self, x: usize, y: usize) -> Option<u8> {
        match &self.cells {
            Cells::Small(planes) if x < SIDE && y < SIDE => planes.colour(SIDE * x + y),
            Cells::Small(_) => None,
            Cells::Large(bytes) => bytes.colour(x, y),
        }
    }

    /// The cells left of each colour.
    #[inline]
    pub(crate) fn counts(&self, shape: &Shape) -> &[u32] {
        &self.counts[..shape.colours]
    }

    #[inline]
    fn account(&mut self, colour: u8, size: u32, sign: i32) {
        let count = &mut self.counts[usize::from(colour)];
        let change = sign * size as i32;
        let before = *count;
        let after = count.wrapping_add_signed(-change);
        *count = after;
        self.left = self.left.wrapping_add_signed(-change);
        self.potential += points(after) - points(before);
        self.singles = self.singles + u32::from(after == 1) - u32::from(before == 1);
        self.points += Score::from(sign) * points(size);
    }
}

/// What a group of this `size` earns.
#[inline]
pub(crate) fn points(size: u32) -> Score {
    Score::from(size.saturating_sub(2)).pow(2)
}

impl State for Board {
    type Rules = Shape;
    type Scratch = Marks;
    type Move = Pick;
    type Cursor = Listed;
    type Undo = Removed;
    type Key = Box<[u8]>;

    const REPEATS: Repeats = Repeats::Never;

    #[inline]
    fn cursor(&self, _: &Shape) -> Listed {
        match &self.cells {
            Cells::Small(planes) => Listed(planes.groups(), 0),
            Cells::Large(_) => Listed::default(),
        }
    }

    /// Lists each group by its first cell.
    #[inline]
    fn next(&self, _: &Shape, listed: &mut Listed, context: &mut Context<Marks>) -> Next<Pick> {
        match &self.cells {
            Cells::Small(_) => listed.0.next().map(Pick::on_planes).map_or(Next::Done, Next::Move),
            Cells::Large(bytes) => bytes.next_group(&mut listed.1, context),
        }
    }

    #[inline(always)]
    fn apply(&mut self, _: &Shape, &pick: &Pick) -> Removed {
        let removed = match &mut self.cells {
            Cells::Small(planes) => {
                let trace = Trace::Before(*planes);
                let (colour, size) =
                    planes.remove(SIDE * usize::from(pick.x) + usize::from(pick.y));
                Removed { colour, size, trace }
            }
            Cells::Large(bytes) => {
                let (colour, group) = bytes.remove(pick);
                Removed { colour, size: group.len() as u32, trace: Trace::Group(group) }
            }
        };
        self.account(removed.colour, removed.size, 1);
        removed
    }

    #[inline(always)]
    fn undo(&mut self, _: &Shape, _: &Pick, removed: Removed) {
        match (&mut self.cells, &removed.trace) {
            (Cells::Small(planes), Trace::Before(before)) => *planes = *before,
            (Cells::Large(bytes), Trace::Group(group)) => bytes.restore(removed.colour, group),
            _ => unreachable!("a board keeps its form"),
        }
        self.account(removed.colour, removed.size, -1);
    }

    #[inline]
    fn key(&self, _: &Shape) -> Option<Box<[u8]>> {
        match &self.cells {
            Cells::Small(planes) => Some(planes.key()),
            Cells::Large(bytes) => bytes.key().map(Box::from),
        }
    }

    #[inline]
    fn fingerprint(&self, _: &Shape) -> Option<u64> {
        match &self.cells {
            Cells::Small(planes) => Some(hash::of(planes)),
            Cells::Large(bytes) => bytes.key().map(|key| hash::of(&key)),
        }
    }

    /// The colour and the place.
    fn code(&self, _: &Shape, &Pick { x, y }: &Pick) -> u64 {
        let colour = match &self.cells {
            Cells::Small(planes) => planes.colour(SIDE * usize::from(x) + usize::from(y)),
            Cells::Large(_) => None,
        };
        hash::of(&(colour, x, y))
    }

    /// Any group, but one of the commonest colour only when there is no other.
    fn sample(&self, _: &Shape, context: &mut Context<Marks>) -> Option<Pick> {
        match &self.cells {
            Cells::Small(planes) => {
                let mut cells = planes.grouped(0);
                cells.nth(context.rng.below(cells.total().max(1))).map(Pick::on_planes)
            }
            Cells::Large(bytes) => bytes.any_group(0, context),
        }
    }

    #[inline]
    fn heap_bytes(&self, _: &Shape) -> usize {
        match &self.cells {
            Cells::Small(_) => 0,
            Cells::Large(bytes) => bytes.heap_bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use gridseek::Rng;

    use super::*;

    #[test]
    fn both_forms_list_the_same_groups_throughout_a_game() {
        let mut rng = Rng::new(0);
        let mut context = Context::detached(0);
        for game in 0..300 {
            let [rows, columns] = [(); 2].map(|()| SIDE.min(1 + rng.below(2 * SIDE)));
            let colours = [1, 2, 3, 5, planes::MAX_COLOURS][game % 5];
            let grid = Grid::from_fn(rows, columns, |_| Cell::Number(rng.below(colours) as u16));
            let (shape, mut small) = Board::new(&grid);
            let Cells::Small(planes) = small.cells else { panic!("{rows} x {columns} is small") };
            let bytes = Bytes::new(columns, rows, |x, y| planes.colour(SIDE * x + y));
            let mut large = Board { cells: Cells::Large(bytes), ..small.clone() };
            loop {
                let [picks, expected] = [&small, &large].map(|board| {
                    let mut picks = Vec::new();
                    board.propose(&shape, &mut context, &mut picks);
                    picks
                });
                assert_eq!((&picks, small.counts), (&expected, large.counts));
                let Some(pick) = small.sample(&shape, &mut context) else {
                    assert!(picks.is_empty());
                    break;
                };
                assert_eq!(small.apply(&shape, &pick).size, large.apply(&shape, &pick).size);
            }
        }
    }
}

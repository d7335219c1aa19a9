//! What the engines see: where each vehicle stands in its lane.

use gridseek::grid::Grid;
use gridseek::{Goal, Objective, SmallState};

use crate::{SIDE, WALL, cells_of};

/// A vehicle's number, and how far it goes right or down.
pub type Slide = (u8, i8);

/// The cell in row `r` and column `c` is bit `8 * (r + 1) + c + 1`, so that walls lie all round.
pub struct Lanes {
    walls: u64,
    /// `A` comes first.
    pub(crate) vehicles: Vec<Vehicle>,
}

pub(crate) struct Vehicle {
    pub letter: char,
    /// Its cells at the start of its lane, and the bits from one cell of that to the next.
    cells: u64,
    stride: u64,
}

/// Three bits for each vehicle: its distance from the start of its lane.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Jam(u64);

impl Jam {
    pub(crate) fn new(board: &Grid<char>) -> (Lanes, Jam) {
        let bit = |pos: &gridseek::grid::Pos| 1 << (8 * pos.row + pos.column + 9);
        let open: u64 =
            board.positions().filter(|&pos| board[pos] != WALL).map(|pos| bit(&pos)).sum();
        let (mut lanes, mut jam) = (Lanes { walls: !open, vehicles: Vec::new() }, Jam(0));
        for letter in ('A'..='Z').filter(|letter| board.cells().contains(letter)) {
            let cells = cells_of(board, letter);
            let is_across = cells[0].row == cells[1].row;
            let (stride, place) = if is_across { (1, cells[0].column) } else { (8, cells[0].row) };
            jam.0 |= (place as u64) << (3 * lanes.vehicles.len());
            let cells = cells.iter().map(bit).sum::<u64>() >> (stride * place as u64);
            lanes.vehicles.push(Vehicle { letter, cells, stride });
        }
        (lanes, jam)
    }

    #[inline]
    fn cells(self, number: usize, vehicle: &Vehicle) -> u64 {
        vehicle.cells << (vehicle.stride * (self.0 >> (3 * number) & 7))
    }
}

impl SmallState for Jam {
    type Rules = Lanes;
    type Move = Slide;

    #[inline]
    fn moves(&self, lanes: &Lanes) -> impl IntoIterator<Item = Slide> {
        let (jam, vehicles) = (*self, lanes.vehicles.iter().enumerate());
        let taken = vehicles.clone().fold(lanes.walls, |taken, (at, it)| taken | jam.cells(at, it));
        vehicles.flat_map(move |(number, vehicle)| {
            let (cells, stride) = (jam.cells(number, vehicle), vehicle.stride);
            // The nearest cells of its row or column that are taken, behind it and ahead.
            let lane = if stride == 1 {
                u64::MAX
            } else {
                0x0101_0101_0101_0101 << (cells.trailing_zeros() % 8)
            };
            let others = taken & lane & !cells;
            let behind = (others & (cells - 1)).leading_zeros() + cells.trailing_zeros() - 63;
            let ahead =
                (others & !(cells - 1) & !cells).trailing_zeros() + cells.leading_zeros() - 63;
            let [behind, ahead] = [behind, ahead].map(|bits| (bits >> stride.ilog2()) as i8 - 1);
            (-behind..ahead).map(move |by| (number as u8, by + i8::from(by >= 0)))
        })
    }

    #[inline]
    fn play(&mut self, _: &Lanes, &(number, by): &Slide) {
        self.0 = self.0.wrapping_add_signed(i64::from(by) << (3 * number));
    }
}

/// The fewest moves that take `A` to the right edge.
pub struct Escape;

impl Objective<Jam> for Escape {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, lanes: &Lanes, jam: &Jam) -> bool {
        jam.cells(0, &lanes.vehicles[0]) & 0x0101_0101_0101_0101 << SIDE != 0
    }
}

//! What the engines see: where each vehicle stands in its lane.

use gridseek::grid::Grid;
use gridseek::{Goal, Objective, Pruner, SmallState};

use crate::MAX_SIDE;
use crate::plain::{WALL, cells_of};

/// A vehicle's number, and how far it goes right or down.
pub type Slide = (u8, i8);

/// What never changes.
pub struct Lot {
    side: usize,
    /// For each row, a bit for each column.
    pub(crate) walls: [u16; MAX_SIDE],
    /// The red car comes first.
    pub(crate) vehicles: Vec<Vehicle>,
}

pub(crate) struct Vehicle {
    pub is_across: bool,
    /// Its row if it lies across, and else its column.
    lane: usize,
    pub length: usize,
}

impl Vehicle {
    /// The row and the column of the cell so far `along` its lane.
    pub fn cell(&self, along: usize) -> (usize, usize) {
        if self.is_across { (self.lane, along) } else { (along, self.lane) }
    }
}

/// Each vehicle's distance from the start of its lane.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Places(pub(crate) Box<[u8]>);

impl Lot {
    pub(crate) fn new(board: &Grid<char>, letters: &[char]) -> (Lot, Places) {
        let mut walls = [0; MAX_SIDE];
        for at in cells_of(board, WALL).iter() {
            walls[at.row] |= 1 << at.column;
        }
        let park = |&letter: &char| {
            let cells = cells_of(board, letter);
            let first = cells[0];
            let is_across = cells[0].row == cells[1].row;
            let (lane, place) =
                if is_across { (first.row, first.column) } else { (first.column, first.row) };
            (Vehicle { is_across, lane, length: cells.len() }, place as u8)
        };
        let (vehicles, places): (_, Vec<u8>) = letters.iter().map(park).unzip();
        (Lot { side: board.rows(), walls, vehicles }, Places(places.into()))
    }
}

impl SmallState for Places {
    type Rules = Lot;
    type Move = Slide;

    fn moves(&self, lot: &Lot) -> impl IntoIterator<Item = Slide> {
        let parked = || lot.vehicles.iter().zip(self.0.iter().map(|&place| usize::from(place)));
        let mut taken = lot.walls;
        for (vehicle, place) in parked() {
            let cells = (place..place + vehicle.length).map(|along| vehicle.cell(along));
            for (row, column) in cells {
                taken[row] |= 1 << column;
            }
        }
        (0..).zip(parked()).flat_map(move |(number, (vehicle, place))| {
            let is_free = |&along: &usize| {
                let (row, column) = vehicle.cell(along);
                taken[row] >> column & 1 == 0
            };
            let behind = (0..place).rev().take_while(is_free).count() as i8;
            let ahead = (place + vehicle.length..lot.side).take_while(is_free).count() as i8;
            (-behind..=ahead).filter(|&by| by != 0).map(move |by| (number, by))
        })
    }

    fn play(&mut self, _: &Lot, &(number, by): &Slide) {
        let place = &mut self.0[usize::from(number)];
        *place = place.wrapping_add_signed(by);
    }
}

/// The fewest moves that take the red car to the right edge.
pub struct Escape;

impl Objective<Places> for Escape {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    fn is_answer(&self, lot: &Lot, places: &Places) -> bool {
        usize::from(places.0[0]) + lot.vehicles[0].length == lot.side
    }
}

/// Skips a second move of one vehicle: a single move does the same.
pub struct SameVehicle;

impl Pruner<Places> for SameVehicle {
    const NAME: &'static str = "same-vehicle";
    const DROPS_ANSWERS: bool = true;

    fn undoes(&self, _: &Lot, previous: &Slide, slide: &Slide) -> bool {
        previous.0 == slide.0
    }
}

//! The same search on 6 x 6 cells, with the position in one word and its moves from a table.

use gridseek::{Context, Goal, Next, Objective, Pruner, Score, State};

use crate::search::{self, Escape, SameVehicle, Slide};

pub(crate) const SIDE: usize = 6;

/// A set of cells, twice over: a byte for each row, and from the ninth byte on, for each column.
type Cells = u128;

/// By a vehicle's length, its place and the cells of its lane that are taken, the places that it can reach.
static REACH: [[[u8; 64]; 8]; SIDE + 1] = {
    let mut table = [[[0; 64]; 8]; SIDE + 1];
    let mut index = 0;
    while index < (SIDE + 1) * SIDE * 64 {
        let length = index / 64 / SIDE;
        let place = index / 64 % SIDE;
        let taken = index % 64;
        let mut first = place;
        let mut last = place;
        while first > 0 && taken >> (first - 1) & 1 == 0 {
            first -= 1;
        }
        while last + length < SIDE && taken >> (last + length) & 1 == 0 {
            last += 1;
        }
        table[length][place][taken] = (2 << last) - (1 << first) - (1 << place);
        index += 1;
    }
    table
};

pub struct Lanes {
    walls: Cells,
    vehicles: Vec<Vehicle>,
    /// The red car's place at the exit.
    exit: u64,
}

struct Vehicle {
    /// By its place.
    cells: [Cells; 8],
    reach: &'static [[u8; 64]; 8],
    /// The byte of its lane.
    lane: usize,
}

/// Three bits for each vehicle: its distance from the start of its lane.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Jam(u64);

impl Jam {
    pub(crate) fn new((lot, places): (search::Lot, search::Places)) -> (Lanes, Jam) {
        let bit =
            |(row, column): (usize, usize)| 1 << (8 * row + column) | 1 << (64 + 8 * column + row);
        let cells = (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column)));
        let walls = cells.filter(|&(row, column)| lot.walls[row] >> column & 1 == 1).map(bit).sum();
        let vehicle = |vehicle: &search::Vehicle| {
            let covered = |place: usize| {
                (place..SIDE.min(place + vehicle.length))
                    .map(|along| bit(vehicle.cell(along)))
                    .sum()
            };
            let (row, column) = vehicle.cell(0);
            let lane = if vehicle.is_across { row } else { 8 + column };
            Vehicle { cells: std::array::from_fn(covered), reach: &REACH[vehicle.length], lane }
        };
        let jam = places.0.iter().rev().fold(0, |jam, &place| jam << 3 | u64::from(place));
        let exit = (SIDE - lot.vehicles[0].length) as u64;
        (Lanes { walls, vehicles: lot.vehicles.iter().map(vehicle).collect(), exit }, Jam(jam))
    }

    #[inline]
    fn place(self, number: usize) -> u64 {
        self.0 >> (3 * number) & 7
    }
}

impl State for Jam {
    type Rules = Lanes;
    type Scratch = ();
    type Move = Slide;
    /// Five bits a vehicle, for the places that it can reach. A branch for each would cost more.
    type Cursor = u128;
    type Undo = Jam;
    type Key = Jam;

    #[inline]
    fn cursor(&self, lanes: &Lanes) -> u128 {
        let placed = || {
            lanes.vehicles.iter().scan(self.0, |rest, vehicle| {
                Some((vehicle, std::mem::replace(rest, *rest >> 3) as usize & 7))
            })
        };
        let taken =
            placed().fold(lanes.walls, |taken, (it, place)| taken | it.cells[place]).to_le_bytes();
        let targets = placed().fold(0, |targets: u128, (vehicle, place)| {
            let lane = usize::from(taken[vehicle.lane & 15] & 63);
            targets >> 5 | u128::from(vehicle.reach[place][lane]) << 123
        });
        targets >> (128 - 5 * lanes.vehicles.len())
    }

    #[inline]
    fn next(&self, _: &Lanes, targets: &mut u128, _: &mut Context<()>) -> Next<Slide> {
        if *targets == 0 {
            return Next::Done;
        }
        let target = targets.trailing_zeros() as u8;
        *targets &= *targets - 1;
        Next::Move((target / 5, (target % 5) as i8 - self.place(usize::from(target / 5)) as i8))
    }

    #[inline]
    fn apply(&mut self, _: &Lanes, &(number, by): &Slide) -> Jam {
        std::mem::replace(self, Jam(self.0.wrapping_add_signed(i64::from(by) << (3 * number))))
    }

    #[inline]
    fn undo(&mut self, _: &Lanes, _: &Slide, before: Jam) {
        *self = before;
    }

    #[inline]
    fn key(&self, _: &Lanes) -> Option<Jam> {
        Some(*self)
    }
}

impl Objective<Jam> for Escape {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, lanes: &Lanes, jam: &Jam) -> bool {
        jam.place(0) == lanes.exit
    }

    /// Once there is an answer, the other moves of its layer need not be played.
    #[inline]
    fn bound_after(&self, _: &Lanes, _: &Jam, _: &Slide, moves: u32) -> Option<Score> {
        Some(Score::from(moves) + 1)
    }
}

impl Pruner<Jam> for SameVehicle {
    const NAME: &'static str = "same-vehicle";
    const DROPS_ANSWERS: bool = true;

    #[inline]
    fn undoes(&self, _: &Lanes, previous: &Slide, slide: &Slide) -> bool {
        previous.0 == slide.0
    }
}

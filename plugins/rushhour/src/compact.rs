//! The same search on 6 x 6 cells, with the board and the position in a word each.

use gridseek::{Goal, Objective, Pruner, Score, SmallState};

use crate::search::{self, Escape, SameVehicle, Slide};

pub(crate) const SIDE: usize = 6;
const COLUMN: u64 = 0x0101_0101_0101_0101;

/// The cell in row `r` and column `c` is bit `8 * (r + 1) + c + 1`, so that walls lie all round.
pub struct Lanes {
    walls: u64,
    vehicles: Vec<Vehicle>,
}

struct Vehicle {
    /// Its cells at the start of its lane, and the bits from one cell of that to the next.
    cells: u64,
    stride: u64,
    /// The bits from its first cell to the one ahead of it, and those of a lane that starts at bit 0.
    span: u64,
    lane: u64,
}

/// Three bits for each vehicle: its distance from the start of its lane.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Jam(u64);

impl Jam {
    pub(crate) fn new((lot, places): (search::Lot, search::Places)) -> (Lanes, Jam) {
        let bit = |(row, column): (usize, usize)| 1 << (8 * row + column + 9);
        let cells = (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column)));
        let open: u64 =
            cells.filter(|&(row, column)| lot.walls[row] >> column & 1 == 0).map(bit).sum();
        let vehicle = |vehicle: &search::Vehicle| {
            let (stride, lane) = if vehicle.is_across { (1, !0) } else { (8, COLUMN) };
            let cells = (0..vehicle.length).map(|along| bit(vehicle.cell(along))).sum();
            Vehicle { cells, stride, span: stride * vehicle.length as u64, lane }
        };
        let jam = places.0.iter().rev().fold(0, |jam, &place| jam << 3 | u64::from(place));
        (Lanes { walls: !open, vehicles: lot.vehicles.iter().map(vehicle).collect() }, Jam(jam))
    }

    #[inline]
    fn place(self, number: usize) -> u64 {
        self.0 >> (3 * number) & 7
    }

    #[inline]
    fn cells(self, number: usize, vehicle: &Vehicle) -> u64 {
        vehicle.cells << (vehicle.stride * self.place(number))
    }
}

impl SmallState for Jam {
    type Rules = Lanes;
    type Move = Slide;

    #[inline]
    fn moves(&self, lanes: &Lanes) -> impl IntoIterator<Item = Slide> {
        let (jam, vehicles) = (*self, lanes.vehicles.iter().enumerate());
        let taken = vehicles.clone().fold(lanes.walls, |taken, (at, it)| taken | jam.cells(at, it));
        let reversed = taken.reverse_bits();
        // Five bits a vehicle, for the places that it can reach. A branch for each would cost more.
        let mut targets = vehicles.rev().fold(0_u128, |targets, (number, vehicle)| {
            let (&Vehicle { stride, span, lane, .. }, place) = (vehicle, jam.place(number));
            let first = u64::from(jam.cells(number, vehicle).trailing_zeros());
            let room = |taken: u64| (taken & lane).trailing_zeros() >> (stride / 8 * 3);
            let (behind, ahead) =
                (room(reversed >> (63 - first + stride)), room(taken >> (first + span)));
            let here = 1_u32 << place;
            targets << 5 | u128::from((here << 1 << ahead) - (here >> behind) - here)
        });
        std::iter::from_fn(move || {
            let target = (targets != 0).then(|| targets.trailing_zeros() as u8)?;
            targets &= targets - 1;
            Some((target / 5, (target % 5) as i8 - jam.place(usize::from(target / 5)) as i8))
        })
    }

    #[inline]
    fn play(&mut self, _: &Lanes, &(number, by): &Slide) {
        self.0 = self.0.wrapping_add_signed(i64::from(by) << (3 * number));
    }
}

impl Objective<Jam> for Escape {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, lanes: &Lanes, jam: &Jam) -> bool {
        jam.cells(0, &lanes.vehicles[0]) & COLUMN << SIDE != 0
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

//! The steps of a sliding puzzle, described so that the framework can find the needless sequences.

use std::sync::OnceLock;

use gridseek::grid::Direction;
use gridseek::tables::Automaton;

use crate::SMALL_CELLS;
use crate::pattern::Frame;

/// On 4 x 4 cells, so many positions cover the sequences of up to twelve steps.
const POSITIONS: usize = 1 << 18;

/// The automaton of a board's shape. A move is a direction, and a situation the blank's cell.
pub(crate) fn automaton(Frame { rows, columns, .. }: Frame) -> &'static Automaton {
    const SIDES: usize = SMALL_CELLS / 2 + 1;
    static BY_SHAPE: [OnceLock<Automaton>; SIDES * SIDES] = [const { OnceLock::new() }; _];
    BY_SHAPE[rows * SIDES + columns].get_or_init(|| {
        let tiles: [u8; SMALL_CELLS] = std::array::from_fn(|cell| cell as u8);
        let samples = Vec::from_iter((0..rows * columns).map(|blank| (tiles, blank as u8)));
        let step = |&(mut tiles, blank): &([u8; SMALL_CELLS], u8), way: usize| {
            let from = usize::from(blank);
            let to = from.checked_add_signed(Direction::ALL[way].offset(columns))?;
            let is_in_line = to / columns == from / columns || to % columns == from % columns;
            (to < rows * columns && is_in_line).then(|| {
                tiles.swap(from, to);
                ((tiles, to as u8), to)
            })
        };
        Automaton::derive(&samples, Direction::ALL.len(), step, POSITIONS)
    })
}

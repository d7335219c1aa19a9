//! The rules as they are stated, for checking and drawing.

use gridseek::grid::{Direction, Grid, Pos};

pub(crate) const EMPTY: char = 'o';
pub(crate) const WALL: char = 'x';

pub(crate) fn cells_of(board: &Grid<char>, letter: char) -> Vec<Pos> {
    let pos = |place| Pos::new(place / board.columns(), place % board.columns());
    let places = board.cells().iter().enumerate().filter(|&(_, &cell)| cell == letter);
    places.map(|(place, _)| pos(place)).collect()
}

/// The way in which a vehicle lies, if it is straight and has two cells or more.
pub(crate) fn lie(board: &Grid<char>, cells: &[Pos]) -> Option<Direction> {
    let runs = |&way: &Direction| {
        cells.windows(2).all(|pair| board.towards(pair[0], way) == Some(pair[1]))
    };
    if cells.len() < 2 {
        return None;
    }
    [Direction::Right, Direction::Down].into_iter().find(runs)
}

/// Plays a move by the plain rules.
pub(crate) fn slide(board: &mut Grid<char>, (letter, by): (char, i8)) -> Result<(), String> {
    let is_vehicle = ![EMPTY, WALL].contains(&letter);
    let way = if is_vehicle { lie(board, &cells_of(board, letter)) } else { None };
    let way = way.ok_or(format!("there is no vehicle {letter}"))?;
    for _ in 0..by.unsigned_abs() {
        let cells = cells_of(board, letter);
        let first = cells[0];
        let last = cells[cells.len() - 1];
        let (rear, front, way) =
            if by > 0 { (first, last, way) } else { (last, first, way.opposite()) };
        let to = board.towards(front, way).filter(|&to| board[to] == EMPTY);
        board.swap(rear, to.ok_or(format!("{letter} is blocked"))?);
    }
    Ok(())
}

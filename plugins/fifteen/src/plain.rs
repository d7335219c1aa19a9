//! The rules as they are stated, for checking and drawing.

use gridseek::Violation;
use gridseek::grid::{Direction, Grid, Pos};

use crate::answer::{Answer, Slide};

/// The order of the tiles in a goal.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    BlankLast,
    BlankFirst,
    /// Clockwise from the top left, the blank last.
    Spiral,
}

pub(crate) const GOALS: [(&str, Order); 3] = [
    ("blank-last", Order::BlankLast),
    ("blank-first", Order::BlankFirst),
    ("spiral", Order::Spiral),
];

impl Order {
    pub fn board(self, rows: usize, columns: usize) -> Grid<u8> {
        let cells = rows * columns;
        let by_rows = |first| {
            Grid::new(rows, columns, (0..cells).map(|at| ((at + first) % cells) as u8).collect())
        };
        match self {
            Order::BlankLast => by_rows(1),
            Order::BlankFirst => by_rows(0),
            Order::Spiral => {
                let mut board = Grid::from_fn(rows, columns, |_| 0);
                let mut at = Pos::new(0, 0);
                let mut ways = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
                for tile in 1..cells {
                    board[at] = tile as u8;
                    let onward = |way| board.towards(at, way).filter(|&to| board[to] == 0);
                    if onward(ways[0]).is_none() {
                        ways.rotate_left(1);
                    }
                    at = onward(ways[0]).unwrap_or(at);
                }
                board
            }
        }
    }
}

pub(crate) fn find(board: &Grid<u8>, tile: u8) -> Pos {
    let cell = board.cells().iter().take_while(|&&other| other != tile).count();
    Pos::new(cell / board.columns(), cell % board.columns())
}

/// A step swaps two cells and moves the blank by one, so it keeps the parity of the inversions
/// plus the blank's row and column. Boards that agree in that can reach each other.
pub(crate) fn can_reach(board: &Grid<u8>, goal: &Grid<u8>) -> bool {
    let parity = |board: &Grid<u8>| {
        let cells = board.cells();
        let blank = find(board, 0);
        let inversions = |at: usize| cells[..at].iter().filter(|&&tile| tile > cells[at]).count();
        ((0..cells.len()).map(inversions).sum::<usize>() + blank.row + blank.column) % 2
    };
    parity(board) == parity(goal)
}

/// The board after an answer. `watch` sees it after each slide, with the two cells of that.
pub(crate) fn play(
    start: &Grid<u8>,
    answer: &Answer,
    mut watch: impl FnMut(&Grid<u8>, [Pos; 2], Slide),
) -> Result<Grid<u8>, Violation> {
    let mut board = start.clone();
    let mut blank = find(start, 0);
    for (index, &slide) in answer.0.iter().enumerate() {
        let (to, fault) = match slide {
            Slide::Blank(way) => (board.towards(blank, way), "takes the blank off the board"),
            Slide::Tile(tile) => (
                board.neighbours(blank).find(|&at| board[at] == tile),
                "is no tile beside the blank",
            ),
        };
        let to = to.ok_or_else(|| Violation::at(index, format!("`{slide}` {fault}")))?;
        board.swap(blank, to);
        watch(&board, [std::mem::replace(&mut blank, to), to], slide);
    }
    Ok(board)
}

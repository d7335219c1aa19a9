//! What the engines see: the state, its moves, and the objective.

use gridseek::grid::Pos;
use gridseek::{Goal, Objective, Repeats, SmallState};

pub const MAX_SIZE: usize = 64;

/// A board that is partly filled with queens. It is its own key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// The rows that have no queen yet, a bit each.
    empty_rows: u64,
    /// For each of them, the columns that no queen attacks.
    safe: [u64; MAX_SIZE],
}

/// The numbers of the bits that are set.
fn members(set: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Board {
    pub fn new(size: usize) -> Self {
        let all = u64::MAX >> (MAX_SIZE - size);
        Board { empty_rows: all, safe: [all; MAX_SIZE] }
    }
}

impl SmallState for Board {
    type Rules = ();
    type Move = Pos;

    const REPEATS: Repeats = Repeats::Never;

    /// Branches on the row with the fewest safe columns. A row with none ends the line.
    fn moves(&self, _: &()) -> impl IntoIterator<Item = Pos> {
        let row = members(self.empty_rows).min_by_key(|&row| self.safe[row].count_ones());
        row.into_iter()
            .flat_map(|row| members(self.safe[row]).map(move |column| Pos::new(row, column)))
    }

    /// Places a queen, and propagates its attacks to the other rows.
    fn play(&mut self, _: &(), queen: &Pos) {
        self.empty_rows &= !(1 << queen.row);
        self.safe[queen.row] = 0;
        let column: u64 = 1 << queen.column;
        for row in members(self.empty_rows) {
            let distance = row.abs_diff(queen.row);
            self.safe[row] &= !(column | column << distance | column >> distance);
        }
    }
}

/// A queen in every row. Any such board will do.
pub struct AllPlaced;

impl Objective<Board> for AllPlaced {
    fn goal(&self) -> Goal {
        Goal::Any
    }

    fn is_answer(&self, _: &(), board: &Board) -> bool {
        board.empty_rows == 0
    }
}

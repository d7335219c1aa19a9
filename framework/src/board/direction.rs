use crate::model::Move;

/// A step to a side neighbour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Left,
    Right,
    Down,
}

impl Move for Direction {}

impl Direction {
    /// In the order of the cells that they lead to; `direction as usize` is the place here.
    pub const ALL: [Direction; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// `U`, `L`, `R` or `D`.
    pub const fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }

    /// The direction of a letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter().eq_ignore_ascii_case(&letter))
    }

    /// The way back.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// What it adds to a cell's number, where cells are numbered by rows of `columns`.
    #[inline]
    pub const fn offset(self, columns: usize) -> isize {
        [-(columns as isize), -1, 1, columns as isize][self as usize]
    }
}

use gridseek::Move;

use crate::small::cells::SIDE;

/// A move: any cell of the group.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pick {
    pub(crate) x: u16,
    pub(crate) y: u16,
}

impl Move for Pick {}

impl Pick {
    #[inline]
    pub(crate) fn on_planes(cell: usize) -> Self {
        Pick { x: (cell / SIDE) as u16, y: (cell % SIDE) as u16 }
    }
}

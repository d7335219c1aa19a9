//! What the skyline says of a board.

use crate::board::Board;
use crate::plan::Plan;

/// An island is a run of columns that are not empty: columns never shift, so no path leaves one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    /// The cells' free sides. A compact board has few, and so has many paths.
    pub(crate) outline: u32,
    pub(crate) islands: u32,
    /// The cells on islands too small for any move.
    pub(crate) stranded: usize,
}

impl Shape {
    #[inline]
    pub(crate) fn of(plan: &Plan, board: &Board) -> Self {
        let skyline = &board.skyline[..];
        let (Some(&first), Some(&last)) = (skyline.first(), skyline.last()) else {
            return Shape::default();
        };
        let (mut outline, mut islands) = (first + last + 2 * first.min(1), first.min(1));
        for (&previous, &height) in skyline.iter().zip(&skyline[1..]) {
            outline += height.abs_diff(previous) + 2 * u32::from(height > 0);
            islands += u32::from((height > 0) & (previous == 0));
        }
        let too_small = |cells: usize| if cells < plan.shortest { cells } else { 0 };
        let stranded = if islands > 1 {
            let sizes = skyline.split(|&height| height == 0).map(|run| run.iter().sum::<u32>());
            sizes.map(|cells| too_small(cells as usize)).sum()
        } else {
            too_small(board.left)
        };
        Shape { outline, islands, stranded }
    }
}

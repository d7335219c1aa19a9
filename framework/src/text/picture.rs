use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;

use crate::grid::{Grid, Pos};

/// How a cell looks.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// A few characters, which must tell cells apart without colour.
    pub label: String,
    /// A place in the viewer's palette, which has ten colours and then repeats.
    pub colour: u8,
}

impl Tile {
    /// A tile with a label and a colour.
    pub fn new(label: impl Display, colour: u8) -> Self {
        Tile { label: label.to_string(), colour }
    }
}

/// One view of a board, from which the terminal drawing and the replay page are made.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The different tiles on the board.
    pub tiles: Vec<Tile>,
    /// Each cell's place in `tiles`; `None` for a blank.
    pub cells: Grid<Option<u16>>,
    /// The cells of a move, in order.
    pub highlight: Vec<Pos>,
    /// What is happening.
    pub caption: String,
}

impl Picture {
    /// A picture of `grid`. `tile` is asked once for each different cell, and gives `None` for a
    /// blank, which a terminal shows as a dot. Cells beyond the first 65,536 different ones are left blank.
    pub fn new<T: Eq + Hash>(grid: &Grid<T>, tile: impl Fn(&T) -> Option<Tile>) -> Self {
        let mut tiles = Vec::new();
        let mut known: HashMap<&T, _, crate::hash::Fast> = HashMap::default();
        let cells = Grid::from_fn(grid.rows(), grid.columns(), |pos| {
            *known.entry(&grid[pos]).or_insert_with(|| {
                let index = u16::try_from(tiles.len()).ok()?;
                tiles.push(tile(&grid[pos])?);
                Some(index)
            })
        });
        Picture { tiles, cells, highlight: Vec::new(), caption: String::new() }
    }

    /// Marks the cells of a move.
    pub fn highlight(self, cells: impl IntoIterator<Item = Pos>) -> Self {
        Picture { highlight: cells.into_iter().collect(), ..self }
    }

    /// Says what is happening.
    pub fn caption(self, caption: impl Into<String>) -> Self {
        Picture { caption: caption.into(), ..self }
    }
}

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;

use super::{Grid, Pos};

/// How a cell looks.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// A few characters, which must tell cells apart without colour.
    pub label: String,
    /// A place in the viewer's palette, which has ten colours and then repeats.
    pub colour: u8,
    /// How it is drawn.
    pub shape: Shape,
    /// Whether the cell is a target, such as a goal square. It is marked without colour.
    pub is_target: bool,
}

/// How a tile is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A coloured square with its label.
    Square,
    /// The same, with one border round all the neighbours that have this very tile.
    Joined,
    /// A solid wall.
    Wall,
}

impl Tile {
    /// A tile with a label and a colour.
    pub fn new(label: impl Display, colour: u8) -> Self {
        Tile { label: label.to_string(), colour, shape: Shape::Square, is_target: false }
    }

    /// A wall.
    pub fn wall() -> Self {
        Tile { shape: Shape::Wall, ..Tile::new('#', 0) }
    }

    /// The same tile, as part of a piece or a region that has a border.
    pub fn joined(self) -> Self {
        Tile { shape: Shape::Joined, ..self }
    }

    /// The same tile, on a target if `is_target`.
    pub fn on_target(self, is_target: bool) -> Self {
        Tile { is_target, ..self }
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

    /// A picture with the same tiles in other `cells`. On a large board this is far quicker than
    /// [`new`](Picture::new).
    pub fn with_cells(&self, cells: Grid<Option<u16>>) -> Self {
        Picture { tiles: self.tiles.clone(), cells, highlight: Vec::new(), caption: String::new() }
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

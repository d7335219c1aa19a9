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
    /// A white cell of a pencil puzzle, with its label.
    Paper,
    /// A label beside the board.
    Margin,
    /// A shaded cell with a diagonal. A backslash in its label parts the lower half from the upper.
    Split,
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

    /// A white cell.
    pub fn paper(label: impl Display) -> Self {
        Tile { shape: Shape::Paper, ..Tile::new(label, 0) }
    }

    /// A label beside the board.
    pub fn margin(label: impl Display) -> Self {
        Tile { shape: Shape::Margin, ..Tile::new(label, 0) }
    }

    /// A cell with a diagonal, and a label such as `16\7`.
    pub fn split(label: impl Display) -> Self {
        Tile { shape: Shape::Split, ..Tile::new(label, 0) }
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
    /// Thick lines, each from a cell's top left corner to the next corner to the right or below.
    pub borders: Vec<[Pos; 2]>,
    /// Whether each corner has a dot.
    pub has_dots: bool,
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
        Picture::of_parts(tiles, cells)
    }

    /// A picture of these tiles.
    pub fn of_tiles(tiles: &Grid<Tile>) -> Self {
        Picture::new(tiles, |tile| Some(tile.clone()))
    }

    fn of_parts(tiles: Vec<Tile>, cells: Grid<Option<u16>>) -> Self {
        Picture {
            tiles,
            cells,
            borders: Vec::new(),
            has_dots: false,
            highlight: Vec::new(),
            caption: String::new(),
        }
    }

    /// Adds thick lines.
    pub fn with_borders(mut self, borders: impl IntoIterator<Item = [Pos; 2]>) -> Self {
        self.borders.extend(borders);
        self
    }

    /// Draws a thick line round each region. `region` says to which a cell belongs, if any.
    pub fn with_regions<R: PartialEq>(self, region: impl Fn(Pos) -> Option<R>) -> Self {
        let corners = Grid::from_fn(self.cells.rows() + 1, self.cells.columns() + 1, |_| ());
        let region = |corner, down, right| self.cells.step(corner, down, right).and_then(&region);
        let borders = corners.positions().flat_map(|at| {
            [(-1, 0, Pos::new(at.row, at.column + 1)), (0, -1, Pos::new(at.row + 1, at.column))]
                .map(|(down, right, to)| {
                    (region(at, 0, 0) != region(at, down, right)).then_some([at, to])
                })
        });
        let borders = Vec::from_iter(borders.flatten());
        self.with_borders(borders)
    }

    /// Puts a dot at each corner.
    pub fn with_dots(self) -> Self {
        Picture { has_dots: true, ..self }
    }

    /// A picture with the same tiles in other `cells`. On a large board this is far quicker than
    /// [`new`](Picture::new).
    pub fn with_cells(&self, cells: Grid<Option<u16>>) -> Self {
        Picture::of_parts(self.tiles.clone(), cells)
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

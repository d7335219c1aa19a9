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

/// One view of a board, from which the terminal drawing, the replay page and SVG are made.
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
    /// Lines between the middles of neighbouring cells.
    pub links: Vec<[Pos; 2]>,
    /// The sides, given like `borders`, that are marked as having no line.
    pub crosses: Vec<[Pos; 2]>,
    /// The names of the rows and columns.
    pub axes: Option<Axes>,
    /// Whether it shows a deduction. Its `highlight` is then what was decided, and no move.
    pub is_step: bool,
    /// Whether it only explains the step before, so that a viewer may fold it away.
    pub is_aside: bool,
    /// The sides that a step has decided.
    pub new_sides: Vec<[Pos; 2]>,
    /// The cells that a step rests on.
    pub grounds: Vec<Pos>,
    /// The sides that it rests on.
    pub ground_sides: Vec<[Pos; 2]>,
    /// The cells that its rule is about, and its clue.
    pub scope: Vec<Pos>,
}

/// A short name for each row, and for each column.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axes {
    /// From the top.
    pub rows: Vec<String>,
    /// From the left.
    pub columns: Vec<String>,
}

impl Axes {
    /// Axes with these names.
    pub fn new(rows: Vec<String>, columns: Vec<String>) -> Self {
        Axes { rows, columns }
    }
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
            links: Vec::new(),
            crosses: Vec::new(),
            axes: None,
            is_step: false,
            is_aside: false,
            new_sides: Vec::new(),
            grounds: Vec::new(),
            ground_sides: Vec::new(),
            scope: Vec::new(),
        }
    }

    /// The tile at a place, unless that is blank or off the picture.
    pub fn tile(&self, pos: Pos) -> Option<&Tile> {
        self.tiles.get(usize::from((*self.cells.get(pos)?)?))
    }

    /// Puts another tile at a place.
    pub fn set(&mut self, pos: Pos, tile: Tile) {
        let index = self.tiles.iter().position(|known| *known == tile).unwrap_or(self.tiles.len());
        if index == self.tiles.len() {
            self.tiles.push(tile);
        }
        self.cells[pos] = index.try_into().ok();
    }

    /// Names the rows and columns.
    pub fn with_axes(self, axes: Axes) -> Self {
        Picture { axes: Some(axes), ..self }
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

//! The picture of what has been told so far.

use gridseek::grid::{Axes, Grid, Picture, Pos, Shape, Tile};

use super::facts::{Fact, Facts, Layout};
use crate::rule::Place;

pub(super) type Draw<'d> = &'d dyn Fn(&Grid<Option<u8>>) -> Picture;

#[derive(Clone)]
pub(super) struct Board {
    pub cells: Grid<Option<u8>>,
    edges: Vec<Fact>,
}

/// What a picture points at.
#[derive(Default)]
pub(super) struct Emphasis {
    pub new: Vec<Fact>,
    pub grounds: Vec<Fact>,
    /// The cells of the board that the rule is about, and its clues.
    pub scope: Vec<Pos>,
    pub clues: Vec<Place>,
}

impl Board {
    pub fn new(cells: Grid<Option<u8>>) -> Self {
        Board { cells, edges: Vec::new() }
    }

    pub fn add(&mut self, fact: Fact) {
        match fact {
            Fact::Value(pos, value) => self.cells[pos] = Some(value),
            Fact::Edge(..) => self.edges.push(fact),
        }
    }

    /// The plugin's picture, with a mark wherever that would leave something known blank.
    pub fn picture(&self, facts: &Facts, draw: Draw, emphasis: &Emphasis) -> Picture {
        let mut picture = draw(&self.cells);
        let frame = Frame::of(&picture, facts);
        let is_complete = !self.cells.cells().contains(&None);
        if !is_complete {
            self.mark_empty_cells(&mut picture, facts, &frame);
        }
        for &edge in &self.edges {
            let shows_absence = !is_complete || emphasis.new.contains(&edge);
            match (edge, facts.link(edge)) {
                (Fact::Edge(_, true), Some(ends)) => {
                    picture.links.push(ends.map(|end| frame.cell(end)))
                }
                (Fact::Edge(_, true), None) => picture.borders.extend(frame.side(facts, edge)),
                _ if shows_absence => picture.crosses.extend(frame.side(facts, edge)),
                _ => {}
            }
        }
        for &fact in &emphasis.new {
            match frame.side(facts, fact) {
                Some(side) => picture.new_sides.push(side),
                None => picture.highlight.extend(frame.cells(facts, fact)),
            }
        }
        for &fact in &emphasis.grounds {
            match frame.side(facts, fact) {
                Some(side) => picture.ground_sides.push(side),
                None => picture.grounds.extend(frame.cells(facts, fact)),
            }
        }
        picture.scope.extend(emphasis.scope.iter().map(|&pos| frame.cell(pos)));
        picture.scope.extend(emphasis.clues.iter().flat_map(|&clue| frame.clue(clue)));
        picture.is_step = true;
        let axes = frame.axes(&picture);
        picture.with_axes(axes)
    }

    fn mark_empty_cells(&self, picture: &mut Picture, facts: &Facts, frame: &Frame) {
        for pos in self.cells.positions() {
            let Some(value) = self.cells[pos] else { continue };
            match facts.link(Fact::Value(pos, value)) {
                Some(_) if frame.is_lattice => mark_if_blank(picture, frame.shift(pos)),
                Some(ends) if value == 0 => picture.crosses.push(frame.side_between(ends)),
                None if facts.layout != Layout::Lattice => mark_if_blank(picture, frame.cell(pos)),
                _ => {}
            }
        }
    }
}

/// Whether a cell of a picture looks as if nothing were known of it.
pub(super) fn is_blank(picture: &Picture, pos: Pos) -> bool {
    picture
        .tile(pos)
        .is_none_or(|tile| tile.shape == Shape::Paper && matches!(tile.label.trim(), "" | "."))
}

fn mark_if_blank(picture: &mut Picture, pos: Pos) {
    if picture.cells.get(pos).is_some() && is_blank(picture, pos) {
        picture.set(pos, Tile::paper("×"));
    }
}

/// Where the board lies in a plugin's picture.
pub(super) struct Frame {
    top: usize,
    left: usize,
    /// Whether the picture has a cell for each of a lattice's.
    is_lattice: bool,
}

impl Frame {
    pub fn of(picture: &Picture, facts: &Facts) -> Self {
        let (rows, columns) = facts.size;
        let is_lattice = facts.layout == Layout::Lattice
            && picture.cells.rows() >= rows
            && picture.cells.columns() >= columns;
        let last = Pos::new(rows - 1, columns - 1);
        let last = if is_lattice { last } else { facts.on_board(last) };
        let top = picture.cells.rows().saturating_sub(last.row + 1);
        Frame { top, left: picture.cells.columns().saturating_sub(last.column + 1), is_lattice }
    }

    fn shift(&self, pos: Pos) -> Pos {
        Pos::new(pos.row + self.top, pos.column + self.left)
    }

    fn scale(&self) -> usize {
        1 + usize::from(self.is_lattice)
    }

    pub fn cell(&self, on_board: Pos) -> Pos {
        self.shift(Pos::new(on_board.row * self.scale(), on_board.column * self.scale()))
    }

    fn cells(&self, facts: &Facts, fact: Fact) -> Vec<Pos> {
        match fact {
            Fact::Value(pos, _) if self.is_lattice => vec![self.shift(pos)],
            _ => facts.cells(fact).into_iter().map(|pos| self.cell(pos)).collect(),
        }
    }

    /// The side that two neighbouring cells share.
    fn side_between(&self, [from, to]: [Pos; 2]) -> [Pos; 2] {
        [to, Pos::new(from.row + 1, from.column + 1)].map(|corner| self.shift(corner))
    }

    /// The side of a cell at which a fact is shown, if it is one about an edge.
    fn side(&self, facts: &Facts, fact: Fact) -> Option<[Pos; 2]> {
        if self.is_lattice {
            return None;
        }
        match (fact, facts.link(fact)) {
            (_, Some(ends)) => Some(self.side_between(ends)),
            (Fact::Edge(ends, _), None) => Some(ends.map(|corner| self.shift(corner))),
            _ => None,
        }
    }

    fn clue(&self, place: Place) -> Vec<Pos> {
        match place {
            Place::Cell(pos) => vec![self.cell(pos)],
            Place::Row(row) => (0..self.left)
                .map(|column| Pos::new(self.cell(Pos::new(row, 0)).row, column))
                .collect(),
            Place::Column(column) => (0..self.top)
                .map(|row| Pos::new(row, self.cell(Pos::new(0, column)).column))
                .collect(),
        }
    }

    fn axes(&self, picture: &Picture) -> Axes {
        let labels = |count: usize, margin: usize| {
            let label = |place: usize| match place.checked_sub(margin) {
                Some(place) if place % self.scale() == 0 => (place / self.scale() + 1).to_string(),
                _ => String::new(),
            };
            (0..count).map(label).collect()
        };
        Axes::new(
            labels(picture.cells.rows(), self.top),
            labels(picture.cells.columns(), self.left),
        )
    }
}

//! A picture in the terminal. A blank is a dot, a highlighted cell stands in brackets, a step's reasons in
//! angle brackets and a target in parentheses, so nothing depends on colour.

use std::collections::HashSet;

use anstyle::{Ansi256Color, Style};
use gridseek::grid::{Picture, Pos, Shape};
use unicode_width::UnicodeWidthStr;

use crate::exit::printable;

/// The page's palette, as near as 256 colours come.
const PALETTE: [u8; 10] = [250, 214, 117, 36, 227, 33, 166, 175, 115, 141];
/// A corner, by the borders that meet there: 1 up, 2 left, 4 right and 8 down.
const CORNERS: [char; 16] =
    [' ', '╵', '╴', '┘', '╶', '└', '─', '┴', '╷', '│', '┐', '┤', '┌', '├', '┬', '┼'];

/// A side of a cell, from one corner to the next.
type Side = [Pos; 2];

struct Drawing<'p> {
    picture: &'p Picture,
    is_coloured: bool,
    labels: Vec<String>,
    /// That of the longest label.
    width: usize,
    highlight: HashSet<Pos>,
    grounds: HashSet<Pos>,
    borders: HashSet<Side>,
    crosses: HashSet<Side>,
    /// The sides that a link goes through.
    links: HashSet<Side>,
    /// The lines of corners that take room.
    ruled_rows: HashSet<usize>,
    ruled_columns: HashSet<usize>,
}

/// A trial's own steps are only their sentences.
pub fn as_text(picture: &Picture, is_coloured: bool) -> String {
    let caption = printable(&picture.caption);
    if picture.is_aside {
        return format!("    {caption}\n");
    }
    let drawing = Drawing::new(picture, is_coloured);
    let rows = picture.cells.rows();
    let mut text = caption + "\n";
    if let Some(axes) = &picture.axes {
        let name = |pos: Pos| {
            format!(
                " {:>1$} ",
                axes.columns.get(pos.column).map_or("", String::as_str),
                drawing.width
            )
        };
        text += &drawing.line(0, "", &|_| ' ', &name);
    }
    for row in 0..=rows {
        if drawing.ruled_rows.contains(&row) {
            text += &drawing.line(row, "", &|at| drawing.corner(at), &|pos| drawing.top(pos));
        }
        if row < rows {
            let name = picture
                .axes
                .as_ref()
                .and_then(|axes| axes.rows.get(row))
                .map_or("", String::as_str);
            text += &drawing.line(row, name, &|pos| drawing.left(pos), &|pos| drawing.cell(pos));
        }
    }
    text + "\n"
}

fn side(from: Pos, down: usize, right: usize) -> Side {
    [from, Pos::new(from.row + down, from.column + right)]
}

impl<'p> Drawing<'p> {
    fn new(picture: &'p Picture, is_coloured: bool) -> Self {
        let labels = Vec::from_iter(picture.tiles.iter().map(|tile| printable(&tile.label)));
        let names = picture.axes.iter().flat_map(|axes| &axes.columns);
        let links =
            HashSet::from_iter(picture.links.iter().map(|&[from, to]| [to, side(from, 1, 1)[1]]));
        let mut ruled_rows = HashSet::new();
        let mut ruled_columns = HashSet::new();
        for [from, to] in picture.borders.iter().chain(&picture.crosses).chain(&links) {
            if from.row == to.row {
                ruled_rows.insert(from.row);
            } else {
                ruled_columns.insert(from.column);
            }
        }
        if picture.has_dots || !links.is_empty() {
            ruled_rows.extend(0..=picture.cells.rows());
            ruled_columns.extend(0..=picture.cells.columns());
        }
        Drawing {
            picture,
            is_coloured,
            width: labels.iter().chain(names).map(|label| label.width()).max().unwrap_or(0).max(1),
            labels,
            highlight: picture.highlight.iter().copied().collect(),
            grounds: picture.grounds.iter().copied().collect(),
            borders: picture.borders.iter().copied().collect(),
            crosses: picture.crosses.iter().copied().collect(),
            links,
            ruled_rows,
            ruled_columns,
        }
    }

    /// One line of text, after the `name` of its row.
    fn line(
        &self,
        row: usize,
        name: &str,
        at_corner: &dyn Fn(Pos) -> char,
        at_cell: &dyn Fn(Pos) -> String,
    ) -> String {
        let columns = self.picture.cells.columns();
        let mut text = String::new();
        if let Some(axes) = &self.picture.axes {
            let width = axes.rows.iter().map(|name| name.width()).max().unwrap_or(0);
            text = format!("{name:>width$} ");
        }
        for pos in (0..=columns).map(|column| Pos::new(row, column)) {
            if self.ruled_columns.contains(&pos.column) {
                text.push(at_corner(pos));
            }
            if pos.column < columns {
                text += &at_cell(pos);
            }
        }
        text.truncate(text.trim_end_matches(' ').len());
        text + "\n"
    }

    fn cell(&self, pos: Pos) -> String {
        let tile = self.picture.tile(pos);
        let label = self.picture.cells[pos].map_or(".", |index| &self.labels[usize::from(index)]);
        let is_wall = tile.is_some_and(|tile| tile.shape == Shape::Wall);
        let (open, close) = if self.highlight.contains(&pos) {
            ('[', ']')
        } else if self.grounds.contains(&pos) {
            ('<', '>')
        } else if tile.is_some_and(|tile| tile.is_target) {
            ('(', ')')
        } else if is_wall {
            ('#', '#')
        } else {
            (' ', ' ')
        };
        let painted = tile
            .filter(|tile| self.is_coloured && !matches!(tile.shape, Shape::Paper | Shape::Margin));
        let style = painted.map_or(Style::new(), |tile| {
            let style = Ansi256Color(16)
                .on(Ansi256Color(PALETTE[usize::from(tile.colour) % PALETTE.len()]));
            if open == '[' { style.bold() } else { style }
        });
        let padding = if is_wall { "#" } else { " " }.repeat(self.width - label.width());
        format!("{style}{open}{padding}{label}{close}{style:#}")
    }

    fn corner(&self, at: Pos) -> char {
        let is_drawn = |from: Pos, down, right| self.borders.contains(&side(from, down, right));
        let up = at.row > 0 && is_drawn(Pos::new(at.row - 1, at.column), 1, 0);
        let left = at.column > 0 && is_drawn(Pos::new(at.row, at.column - 1), 0, 1);
        let ways = [up, left, is_drawn(at, 0, 1), is_drawn(at, 1, 0)];
        match (0..4).map(|way| usize::from(ways[way]) << way).sum() {
            0 if self.picture.has_dots => '·',
            ways => CORNERS[ways],
        }
    }

    /// What stands on a side: a border, a link across it, or a cross.
    fn mark(&self, side: Side, [border, link]: [char; 2]) -> char {
        if self.borders.contains(&side) {
            border
        } else if self.links.contains(&side) {
            link
        } else if self.crosses.contains(&side) {
            '×'
        } else {
            ' '
        }
    }

    fn top(&self, pos: Pos) -> String {
        match self.mark(side(pos, 0, 1), ['─', '┃']) {
            '─' => "─".repeat(self.width + 2),
            mark => format!(" {mark:>0$} ", self.width),
        }
    }

    fn left(&self, pos: Pos) -> char {
        self.mark(side(pos, 1, 0), ['│', '━'])
    }
}

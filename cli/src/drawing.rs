//! A picture in the terminal. A blank is a dot, a highlighted cell stands in brackets and a target in
//! parentheses, so nothing depends on colour.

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

pub fn as_text(picture: &Picture, coloured: bool) -> String {
    let rows = picture.cells.rows();
    let columns = picture.cells.columns();
    let labels: Vec<String> = picture.tiles.iter().map(|tile| printable(&tile.label)).collect();
    let width = labels.iter().map(|label| label.width()).max().unwrap_or(0).max(1);
    let highlight: HashSet<_> = picture.highlight.iter().collect();
    let cell = |pos: Pos| {
        let index = picture.cells[pos].map(usize::from);
        let tile = index.map(|index| &picture.tiles[index]);
        let label = index.map_or(".", |index| &labels[index]);
        let is_wall = tile.is_some_and(|tile| tile.shape == Shape::Wall);
        let (open, close) = match tile {
            _ if highlight.contains(&pos) => ('[', ']'),
            Some(tile) if tile.is_target => ('(', ')'),
            _ if is_wall => ('#', '#'),
            _ => (' ', ' '),
        };
        let painted =
            tile.filter(|tile| coloured && !matches!(tile.shape, Shape::Paper | Shape::Margin));
        let style = painted.map_or(Style::new(), |tile| {
            let style = Ansi256Color(16)
                .on(Ansi256Color(PALETTE[usize::from(tile.colour) % PALETTE.len()]));
            if open == '[' { style.bold() } else { style }
        });
        let padding = if is_wall { "#" } else { " " }.repeat(width - label.width());
        format!("{style}{open}{padding}{label}{close}{style:#}")
    };

    // Only the lines of corners that have a border or dots take room.
    let borders: HashSet<_> = picture.borders.iter().copied().collect();
    let is_drawn = |from: Pos, down, right| {
        borders.contains(&[from, Pos::new(from.row + down, from.column + right)])
    };
    let ruled_rows =
        HashSet::<_>::from_iter(borders.iter().filter(|[a, b]| a.row == b.row).map(|it| it[0].row));
    let ruled_columns = HashSet::<_>::from_iter(
        borders.iter().filter(|[a, b]| a.row != b.row).map(|it| it[0].column),
    );
    let corner = |at: Pos| {
        let up = at.row > 0 && is_drawn(Pos::new(at.row - 1, at.column), 1, 0);
        let left = at.column > 0 && is_drawn(Pos::new(at.row, at.column - 1), 0, 1);
        let ways = [up, left, is_drawn(at, 0, 1), is_drawn(at, 1, 0)];
        match (0..4).map(|way| usize::from(ways[way]) << way).sum() {
            0 if picture.has_dots => '·',
            ways => CORNERS[ways],
        }
    };
    let mut text = printable(&picture.caption) + "\n";
    let mut add_line = |row: usize,
                        at_corner: &dyn Fn(Pos) -> char,
                        at_cell: &dyn Fn(Pos) -> String| {
        for pos in (0..=columns).map(|column| Pos::new(row, column)) {
            text.extend(
                (picture.has_dots || ruled_columns.contains(&pos.column)).then(|| at_corner(pos)),
            );
            text.extend((pos.column < columns).then(|| at_cell(pos)));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    };
    for row in 0..=rows {
        if picture.has_dots || ruled_rows.contains(&row) {
            add_line(row, &corner, &|pos| {
                if is_drawn(pos, 0, 1) { "─" } else { " " }.repeat(width + 2)
            });
        }
        if row < rows {
            add_line(row, &|pos| if is_drawn(pos, 1, 0) { '│' } else { ' ' }, &cell);
        }
    }
    text + "\n"
}

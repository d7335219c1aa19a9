//! A picture as SVG, for print.

use std::fmt::Write;

use gridseek::grid::{Picture, Pos, Shape, Tile};
use maud::{Markup, html};

use super::{colour, label};
use crate::exit::printable;

/// A cell's side, and the room round the board.
const CELL: usize = 32;
const RIM: usize = 4;

pub fn as_svg(picture: &Picture) -> String {
    let cells = &picture.cells;
    let margin = if picture.axes.is_some() { CELL } else { 0 };
    let width = CELL * cells.columns() + 2 * RIM + margin;
    let height = CELL * cells.rows() + 2 * RIM + margin;
    let tiles = || cells.positions().filter_map(|pos| Some((pos, picture.tile(pos)?)));
    let is_ruled = |tile: &Tile| {
        !picture.has_dots && tile.shape != Shape::Margin && tile.shape != Shape::Joined
    };
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
            font-family="sans-serif" font-size="19" text-anchor="middle" {
            rect width=(width) height=(height) fill="#fff" {}
            g transform={ "translate(" (RIM + margin) " " (RIM + margin) ")" } {
                @for (pos, tile) in tiles() {
                    rect x=(CELL * pos.column) y=(CELL * pos.row) width=(CELL) height=(CELL)
                        fill=(format!("#{:06x}", colour(tile))) stroke=[is_ruled(tile).then_some("#888")] {}
                }
                path d=(lines(&picture.links, CELL / 2)) stroke="#4a90d9" stroke-width="5" stroke-linecap="round" {}
                @for (pos, tile) in tiles() { (face(pos, tile)) }
                path d=(lines(&outlines(picture), 0)) stroke="#000" stroke-width="3" stroke-linecap="square" {}
                @if picture.has_dots { path d=(dots(picture)) stroke="#000" stroke-width="4" stroke-linecap="round" {} }
                @if let Some(axes) = &picture.axes {
                    g fill="#666" font-size="13" {
                        @for (row, name) in axes.rows.iter().enumerate() { text x="-16" y=(CELL * row + 21) { (name) } }
                        @for (column, name) in axes.columns.iter().enumerate() { text x=(CELL * column + 16) y="-10" { (name) } }
                    }
                }
            }
        }
    };
    svg.into_string() + "\n"
}

/// A tile's label and marks.
fn face(pos: Pos, tile: &Tile) -> Markup {
    let x = CELL * pos.column;
    let y = CELL * pos.row;
    let text = printable(label(tile));
    let length = text.chars().count();
    html! {
        @if tile.is_target { circle cx=(x + 16) cy=(y + 16) r="12" fill="none" stroke="#000" {} }
        @if let (Shape::Split, Some((lower, upper))) = (tile.shape, text.split_once('\\')) {
            path d={ "M" (x) " " (y) "l" (CELL) " " (CELL) } stroke="#888" {}
            text x=(x + 10) y=(y + 28) font-size="12" { (lower) }
            text x=(x + 22) y=(y + 13) font-size="12" { (upper) }
        } @else if length > 0 {
            text x=(x + 16) y=(y + 23) font-size=[(length > 2).then(|| (48 / length).max(4))] { (text) }
        }
    }
}

/// The borders, and those round each piece.
fn outlines(picture: &Picture) -> Vec<[Pos; 2]> {
    let piece = |pos: Pos| picture.tile(pos).filter(|tile| tile.shape == Shape::Joined);
    picture.clone().with_regions(piece).borders
}

/// The path of some lines between points, each of which lies so far right of and below a cell's corner.
fn lines(ends: &[[Pos; 2]], offset: usize) -> String {
    let mut path = String::new();
    for [from, to] in ends {
        let [x1, y1, x2, y2] =
            [from.column, from.row, to.column, to.row].map(|it| CELL * it + offset);
        _ = write!(path, "M{x1} {y1}L{x2} {y2}");
    }
    path
}

fn dots(picture: &Picture) -> String {
    let mut path = String::new();
    for row in 0..=picture.cells.rows() {
        for column in 0..=picture.cells.columns() {
            _ = write!(path, "M{} {}h0", CELL * column, CELL * row);
        }
    }
    path
}

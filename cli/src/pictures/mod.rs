//! A [`Picture`](gridseek::grid::Picture) in the terminal, on a page that replays many, and as SVG.

mod replay;
mod svg;
mod terminal;

use gridseek::grid::{Shape, Tile};

pub use replay::Replay;
pub use svg::as_svg;
pub use terminal::as_text;

/// Light enough for black labels; mostly Okabe and Ito's colours.
const PALETTE: [u32; 10] = [
    0xc8c8c8, 0xe69f00, 0x8fd0f5, 0x2bb38c, 0xf0e442, 0x4a90d9, 0xe8763a, 0xd98fb8, 0xa8dbb0,
    0xab94e0,
];

/// The colour of a tile's face, as red, green and blue.
fn colour(tile: &Tile) -> u32 {
    match tile.shape {
        Shape::Wall => 0x404040,
        Shape::Paper | Shape::Margin => 0xffffff,
        Shape::Split => 0xd0d0d0,
        _ => PALETTE[usize::from(tile.colour) % PALETTE.len()],
    }
}

/// What is written on a tile. The terminal's dot for an open cell is nothing elsewhere.
fn label(tile: &Tile) -> &str {
    match (tile.shape, tile.label.trim()) {
        (Shape::Wall, _) | (Shape::Paper, ".") => "",
        (_, label) => label,
    }
}

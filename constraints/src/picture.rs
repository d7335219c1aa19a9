//! The picture of a puzzle that draws none of its own.

use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};

use crate::text::{self, Notation};

/// The most further numbers on a size line that are tried.
const MOST_EXTRAS: usize = 3;

/// The clues, if the puzzle prints as a grid.
fn clues_in(printed: &str) -> Option<Grid<Option<String>>> {
    (0..=MOST_EXTRAS).find_map(|extras| {
        let grid = text::read_grid(&mut Reader::new(printed.as_bytes()), extras).ok()?;
        grid.clues(|word| Ok(word.text.clone())).ok()
    })
}

/// The clues of the `printed` puzzle with the known `cells`. Where those are a lattice, lines join the clues' cells.
pub(crate) fn of_any_puzzle(
    printed: &str,
    cells: &Grid<Option<u8>>,
    notation: Notation,
) -> Picture {
    let size = (cells.rows(), cells.columns());
    let clues = clues_in(printed);
    if let Some(clues) = clues
        .as_ref()
        .filter(|it| (2 * it.rows() - 1, 2 * it.columns() - 1) == size && size != (1, 1))
    {
        let mut picture = framed(&clues.map(|clue| Tile::paper(clue.as_deref().unwrap_or("."))));
        for pos in
            cells.positions().filter(|&pos| pos.row % 2 != pos.column % 2 && cells[pos] == Some(1))
        {
            let ends = [pos, Pos::new(pos.row + 1, pos.column + 1)];
            picture.links.push(ends.map(|end| Pos::new(end.row / 2, end.column / 2)));
        }
        return picture;
    }
    let clues = clues.filter(|it| (it.rows(), it.columns()) == size);
    let tile = |pos: Pos| match (clues.as_ref().and_then(|clues| clues[pos].as_ref()), cells[pos]) {
        (None, None) => Tile::paper("."),
        (None, Some(0)) => Tile::paper(" "),
        (None, Some(_)) if notation == Notation::Marks => Tile::wall(),
        (Some(clue), None) => Tile::paper(clue),
        (Some(clue), Some(0)) => Tile::new(clue, 0),
        (Some(clue), Some(_)) if notation == Notation::Marks => {
            Tile::new(format_args!("{clue}*"), 1)
        }
        (Some(clue), Some(value)) if *clue == notation.symbol(value) => Tile::new(clue, 0),
        (_, Some(value)) => Tile::paper(notation.symbol(value)),
    };
    framed(&Grid::from_fn(size.0, size.1, tile))
}

fn framed(tiles: &Grid<Tile>) -> Picture {
    Picture::of_tiles(tiles).with_regions(|_| Some(()))
}

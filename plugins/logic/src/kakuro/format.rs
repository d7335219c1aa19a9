//! A Kakuro as a grid, and as an address.

use gridseek::Error;
use gridseek::grid::{Grid, Pos, Reader, Word};
use gridseek_constraints::text::{self, Address};

use super::{Cell, Kakuro, WAYS};

/// The marks for a cell to fill, the most likely first, and those for a block without sums.
const OPEN: [&str; 6] = ["0", "_", ".", "?", "", "-"];
const BLOCKED: [&str; 6] = ["-", "x", "X", "#", "*", "█"];
/// The most cells to fill that one symbol of an address stands for.
const LONGEST_GAP: usize = 16;
const NO_SUMS: Cell = Cell::Block([None; 2]);

pub(super) fn read(reader: &mut Reader) -> Result<Kakuro, Error> {
    match Address::read(reader, &["kakuro"])? {
        Some(address) => of_address(&address),
        None => text::read_grid(reader, 0)?.read(of_words),
    }
}

/// The sums down and across, if a word has a mark between two.
fn halves(word: &Word) -> Option<[&str; 2]> {
    word.text.split_once(['\\', ',', ':']).map(|(down, across)| [down, across])
}

fn of_words(words: &Grid<Word>) -> Result<Kakuro, Error> {
    let open = open_mark(words);
    let corner = &words.cells()[0].text;
    let read_cell = |word: &Word| {
        let fail = || {
            word.error(format_args!(
                "expected 0, - or sums from 1 to 45, as in 16,7 or 16\\7; found `{}`",
                word.excerpt()
            ))
        };
        let sum = |text: &str| match text {
            "" | "-" | "0" | "x" | "X" | "*" => Ok(None),
            _ => text.parse().ok().filter(|sum| (1..=45).contains(sum)).map(Some).ok_or_else(fail),
        };
        let is_like_corner = word.text == *corner && OPEN.contains(&&**corner);
        match halves(word) {
            Some([down, across]) => Ok(Cell::Block([sum(down)?, sum(across)?])),
            None if word.text == open => Ok(Cell::Digit),
            None if BLOCKED.contains(&&*word.text) || is_like_corner => Ok(NO_SUMS),
            None => Err(fail()),
        }
    };
    let cells = words.cells().iter().map(read_cell).collect::<Result<_, _>>()?;
    let puzzle = Kakuro(Grid::new(words.rows(), words.columns(), cells));
    match stray_sum(&puzzle) {
        Some(pos) => {
            Err(words[pos].error("a sum here has no cells; the sum down comes first, as in 16,7"))
        }
        None => Ok(puzzle),
    }
}

/// The mark for a cell to fill is one that follows a sum.
fn open_mark(words: &Grid<Word>) -> &'static str {
    let mut after_sums = Vec::new();
    for pos in words.positions() {
        for (half, way) in halves(&words[pos]).into_iter().flatten().zip(WAYS) {
            if half.parse::<u8>().is_ok_and(|sum| sum > 0) {
                after_sums.extend(words.towards(pos, way).map(|next| words[next].text.as_str()));
            }
        }
    }
    let has_other_blocks = words.cells()[0].text != "-";
    let is_open = |mark: &&str| after_sums.contains(mark) && (*mark != "-" || has_other_blocks);
    OPEN.into_iter().find(is_open).unwrap_or(OPEN[0])
}

/// A block with a sum that no run follows.
fn stray_sum(puzzle: &Kakuro) -> Option<Pos> {
    puzzle.0.positions().find(|&pos| {
        let Cell::Block(sums) = puzzle.0[pos] else { return false };
        sums.into_iter()
            .zip(WAYS)
            .any(|(sum, way)| sum.is_some() && puzzle.run(pos, way).is_empty())
    })
}

/// The symbols for the sums from 0 to 45.
fn sum_symbols() -> impl Iterator<Item = char> {
    ('0'..='9').chain('a'..='j').chain('A'..='Z')
}

/// An address leaves out the top row and the left column. These are their blocks that a run follows,
/// each with the index of its way.
fn rim(cells: &Grid<Cell>) -> Vec<(Pos, usize)> {
    let top = (1..cells.columns()).map(|column| (Pos::new(0, column), 0));
    let left = (1..cells.rows()).map(|row| (Pos::new(row, 0), 1));
    let has_run = |&(pos, way): &(Pos, usize)| {
        cells.towards(pos, WAYS[way]).is_some_and(|next| cells[next] == Cell::Digit)
    };
    top.chain(left).filter(has_run).collect()
}

fn of_address(address: &Address) -> Result<Kakuro, Error> {
    if address.rows.max(address.columns) >= text::MAX_SIDE {
        return Err(address.error(format_args!("a grid's side may be {} at most", text::MAX_SIDE)));
    }
    let sum = |symbol: Option<char>| match symbol {
        None | Some('-' | '0') => Ok(None),
        Some(symbol) => match sum_symbols().position(|it| it == symbol) {
            Some(sum) => Ok(Some(sum as u8)),
            None => {
                Err(address.error(format_args!("expected a sum in the address, found `{symbol}`")))
            }
        },
    };
    let mut symbols = address.body.chars();
    let mut inner = Vec::new();
    while inner.len() < address.rows * address.columns {
        match symbols.next() {
            None => inner.push(Cell::Digit),
            Some('.') => inner.push(NO_SUMS),
            Some(gap @ 'k'..='z') => {
                inner.extend(std::iter::repeat_n(Cell::Digit, gap as usize - 'j' as usize))
            }
            down => inner.push(Cell::Block([sum(down)?, sum(symbols.next())?])),
        }
    }
    let cell = |Pos { row, column }| match row.min(column) {
        0 => NO_SUMS,
        _ => inner[(row - 1) * address.columns + column - 1],
    };
    let mut cells = Grid::from_fn(address.rows + 1, address.columns + 1, cell);
    for (pos, way) in rim(&cells) {
        let mut sums = [None; 2];
        sums[way] = sum(symbols.next())?;
        cells[pos] = Cell::Block(sums);
    }
    if symbols.next().is_some() {
        return Err(address.error("too many values: the address goes on after its last sum"));
    }
    let puzzle = Kakuro(cells);
    match stray_sum(&puzzle) {
        Some(pos) => Err(address.error(format_args!("the sum at {pos} has no cells"))),
        None => Ok(puzzle),
    }
}

/// `None` unless the top row and the left column are blocks.
pub(super) fn address(Kakuro(cells): &Kakuro) -> Option<String> {
    let is_framed = cells.row(0).chain(cells.column(0)).all(|cell| cell != Cell::Digit);
    if !is_framed || cells.rows().min(cells.columns()) < 2 {
        return None;
    }
    let symbol = |sum: Option<u8>| sum_symbols().nth(sum.unwrap_or(0).into());
    let inner = Vec::from_iter(cells.block(Pos::new(1, 1), cells.rows() - 1, cells.columns() - 1));
    let mut body = String::new();
    for run in inner.chunk_by(|&a, &b| a == Cell::Digit && b == Cell::Digit) {
        match run[0] {
            Cell::Digit => {
                body.extend(run.chunks(LONGEST_GAP).map(|gap| char::from(b'j' + gap.len() as u8)))
            }
            NO_SUMS => body.push('.'),
            Cell::Block([down, across]) => body.extend([symbol(down)?, symbol(across)?]),
        }
    }
    for (pos, way) in rim(cells) {
        if let Cell::Block(sums) = cells[pos] {
            body.push(symbol(sums[way])?);
        }
    }
    Some(Address::write("kakuro", (cells.rows() - 1, cells.columns() - 1), &body))
}

//! The forms in which people write a board.

use std::collections::BTreeSet;
use std::fmt;

use gridseek::grid::{Block, Form, Grid, Layout, Reader, Row, Word};
use gridseek::{Error, Settings};

use crate::cell::Cell;
use crate::{MAX_COLOURS, MAX_SIDE};

type Reading = Option<Result<Board, Error>>;

const FORMS: [Form<Boards, Board>; 4] = [
    Form { name: "rows", about: "a row on each line", read: rows },
    Form { name: "sized", about: "a board under its size", read: sized },
    Form { name: "square", about: "a square board on each line", read: square },
    Form { name: "words", about: "a row in each word", read: words },
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Board(pub Grid<Cell>);

impl fmt::Display for Board {
    /// A single row that would also read as a square, or as a row in each word, gives its size.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_long = |cell: &Cell| matches!(cell, Cell::Number(10..));
        let cells = self.0.cells();
        if self.0.rows() == 1 && (side(cells.len()).is_some() || cells.iter().all(is_long)) {
            writeln!(f, "1 {}", cells.len())?;
        }
        self.0.fmt(f)
    }
}

/// Boards of colours, with their width if the user gave it.
struct Boards {
    columns: Option<usize>,
    /// Whether the user said that each line is a board.
    are_lines: bool,
}

pub(crate) fn read_board(reader: &mut Reader, settings: &Settings) -> Result<Board, Error> {
    let columns = settings.number("columns", 1..=MAX_SIDE)?;
    let form = settings.text("form");
    let boards = Boards { columns, are_lines: matches!(form, Some("square" | "words")) };
    let block = reader.block(&boards)?;
    reader.choose((&boards, &block), &FORMS, settings, "; --set columns=N gives a board's width")
}

impl Layout for Boards {
    const MOST: (usize, usize) = (MAX_SIDE + 1, MAX_SIDE * MAX_SIDE + 3);
    const LIMIT: &'static str = "a board may have at most 1024 rows, of at most 1024 cells";

    fn could_be_data(&self, word: &str) -> bool {
        let is_in_one_case = word == word.to_lowercase() || word == word.to_uppercase();
        is_in_one_case && packed(word).is_some()
    }

    fn first_instance(&self, rows: &[Row], _: bool) -> Option<usize> {
        let width = |row: &Row| cells(row.parts()[0]).map_or(0, |cells| cells.len());
        let first = rows.first().filter(|row| !row.words.is_empty())?;
        let stands_out = rows.get(1).is_some_and(|it| width(it) != width(first));
        if stands_out && let Some((a, b, _)) = size(&first.words) {
            // Another board's size may follow at once.
            let end = 1 + if width(&rows[1]) == b { a } else { b };
            let is_size =
                |row: &Row| self::size(&row.words).is_some() && width(row) != width(&rows[1]);
            return (rows.len() == end.saturating_add(2) && is_size(&rows[end])).then_some(end);
        }
        let is_whole = || {
            let is_long = self
                .columns
                .is_some_and(|it| width(first) > it && self::size(&first.words).is_none());
            self.are_lines || first.parts().len() > 1 || is_long
        };
        // A blank line ends a board, unless there is one after every row.
        let stands_apart = matches!(rows, [_, second, third] if second.gap > 0 && third.gap == 0);
        (rows.len() == 1 && is_whole() || stands_apart).then_some(1)
    }
}

/// Rows of one length. A single line may be a whole board, if its width is given.
fn rows(boards: &Boards, block: &Block) -> Reading {
    Some(check_comments(&block.rows).and_then(|()| board(&block.parts(), boards.columns)))
}

/// A first line with the side, or with the rows and columns in either order and perhaps the colours.
fn sized(boards: &Boards, block: &Block) -> Reading {
    let parts = block.parts();
    let header = &block.rows[0].words;
    let lines = parts.get(1..).filter(|it| !it.is_empty())?;
    let (a, b, colours) = size(parts[0])?;
    let is_flat = lines.len() == 1 && a.min(b) > 1;
    let read = || {
        check_comments(&block.rows[1..])?;
        let Board(grid) = board(lines, boards.columns.or(is_flat.then_some(b)))?;
        let rows = grid.rows();
        let columns = grid.columns();
        let last = lines[lines.len() - 1];
        let found = BTreeSet::from_iter(grid.cells().iter().filter(|&&it| it != Cell::Blank)).len();
        let cause = if ![(a, b), (b, a)].contains(&(rows, columns)) {
            format!("the size {a} x {b}, and the board is {rows} x {columns}")
        } else if let Some(colours) = colours.filter(|&colours| colours < found) {
            format!("the number of colours as {colours}, and the board has {found}")
        } else {
            return Ok(Board(grid));
        };
        Err(last[0].error(format_args!("line {} gives {cause}", header[0].line)))
    };
    // A line as long as the next is no sign of a size, so only a fit counts then.
    let is_like_a_row = cells(parts[0]).ok()?.len() == cells(lines[0]).map_or(0, |it| it.len());
    let could_be_size =
        !is_like_a_row && [a, b].contains(&cells(lines[0]).map_or(0, |it| it.len()));
    Some(read()).filter(|reading| reading.is_ok() || could_be_size)
}

/// A square on one line. Several such lines fit too, if they are far longer than they are many.
fn square(boards: &Boards, block: &Block) -> Reading {
    let lines = block.parts();
    if boards.columns.is_some() {
        return None;
    }
    let length = cells(lines[0]).ok()?.len();
    let is_list = lines.len() == block.rows.len() && length >= 64 && 4 * lines.len() < length;
    if lines.len() > 1 && !is_list {
        return None;
    }
    let side = side(length)?;
    Some(board(&lines[..1], Some(side))).filter(Result::is_ok)
}

/// One line of words such as `112 122`.
fn words(boards: &Boards, block: &Block) -> Reading {
    let [line] = block.parts()[..] else { return None };
    let is_row = |word: &Word| word.text.len() > 1 && packed(&word.text).is_some();
    if !(line.len() > 1 && line.iter().all(is_row)) {
        return None;
    }
    Some(board(&Vec::from_iter(line.chunks(1)), boards.columns)).filter(Result::is_ok)
}

/// The side of a square of so many cells, from 3 x 3 up.
fn side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && cells >= 9)
}

/// What these words would say as a size line.
fn size(words: &[Word]) -> Option<(usize, usize, Option<usize>)> {
    let numbers = words
        .iter()
        .take(4)
        .map(|word| word.text.parse().ok().filter(|&it| (1..=99_999).contains(&it)));
    match numbers.collect::<Option<Vec<usize>>>()?[..] {
        [side @ 2..=MAX_SIDE] => Some((side, side, None)),
        [a, b] => Some((a, b, None)),
        [a, b, colours] => Some((a, b, Some(colours))),
        _ => None,
    }
}

/// The cells of a row without spaces: all digits, or all letters.
fn packed(word: &str) -> Option<Vec<Cell>> {
    let is_mixed = word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
    if is_mixed { None } else { word.chars().map(Cell::from_character).collect() }
}

fn cells(row: &[Word]) -> Result<Vec<Cell>, Error> {
    let packed = if let [word] = row { packed(&word.text) } else { None };
    packed.map_or_else(|| row.iter().map(Cell::from_word).collect(), Ok)
}

fn check_comments(rows: &[Row]) -> Result<(), Error> {
    let cause = "a comment stands above this row: add a blank line if a new board starts here, or else delete it";
    rows.iter()
        .skip(1)
        .find(|row| row.is_after_comment)
        .map_or(Ok(()), |row| Err(row.words[0].error(cause)))
}

/// The board of these rows; or of one line that holds all rows of so many `columns`.
fn board(lines: &[&[Word]], columns: Option<usize>) -> Result<Board, Error> {
    let mut all = Vec::new();
    let mut width = columns;
    let end = |row: usize| lines[row.min(lines.len() - 1)].last().expect("a row has a word");
    for (row, line) in lines.iter().enumerate() {
        let cells = cells(line)?;
        let found = cells.len();
        let width = *width.get_or_insert(cells.len());
        all.extend(cells);
        if width > MAX_SIDE || all.len() / width > MAX_SIDE {
            return Err(end(row).error(Boards::LIMIT));
        } else if found != width && !(lines.len() == 1 && found.is_multiple_of(width)) {
            let amount = if found < width { "few" } else { "many" };
            let norm = if columns.is_some() { "the width is" } else { "the first has" };
            let row_number = row + 1;
            return Err(end(row).error(format_args!(
                "too {amount} values: row {row_number} has {found} cells, and {norm} {width}"
            )));
        }
    }
    let width = width.unwrap_or(1);
    let grid = Grid::new(all.len() / width, width, all);
    fault(&grid).map_or(Ok(Board(grid)), |(row, cause)| Err(end(row).error(cause)))
}

/// What makes a grid no board, and in which row.
fn fault(grid: &Grid<Cell>) -> Option<(usize, String)> {
    let mut colours = BTreeSet::new();
    let floor = grid.rows() - 1;
    for pos in grid.positions().filter(|&pos| grid[pos] != Cell::Blank) {
        let support = if pos.row < floor { grid.step(pos, 1, 0) } else { grid.step(pos, 0, -1) };
        colours.insert(grid[pos]);
        let is_letter = |cell: Option<&Cell>| matches!(cell, Some(Cell::Letter(_)));
        let cause = if support.is_some_and(|at| grid[at] == Cell::Blank) {
            format!(
                "the board is not at rest: cell {} of this row would fall, or move left",
                pos.column + 1
            )
        } else if is_letter(colours.first()) != is_letter(colours.last()) {
            "expected colours that are all numbers or all letters".into()
        } else if grid.columns() == 1 && matches!(grid[pos], Cell::Number(10..)) {
            "in a board of one column, a colour above 9 would read as several cells".into()
        } else if colours.len() > MAX_COLOURS {
            format!("more than {MAX_COLOURS} different colours")
        } else {
            continue;
        };
        return Some((pos.row, cause));
    }
    None
}

//! Reading a board: a row a line, until a blank line or a title.

use std::collections::BTreeSet;
use std::fmt;

use gridseek::Error;
use gridseek::grid::{Grid, Pos, Reader, Row, Word};

use crate::{MAX_COLOURS, MAX_SIDE};

/// A cell as a file gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Cell {
    Blank,
    Number(u16),
    Letter(u8),
}

impl Cell {
    fn from_character(character: char) -> Option<Self> {
        match character {
            '.' => Some(Cell::Blank),
            '0'..='9' => Some(Cell::Number(character as u16 - u16::from(b'0'))),
            _ => character.is_ascii_alphabetic().then_some(Cell::Letter(character as u8)),
        }
    }

    fn from_word(word: &Word) -> Result<Self, Error> {
        match word.text.parse().ok().and_then(Cell::from_character) {
            Some(cell) => Ok(cell),
            None if word.text == "-1" => Ok(Cell::Blank),
            None => word.number("a colour", 0..=999).map(Cell::Number),
        }
    }

    /// Its place in a picture's palette.
    pub fn hue(self) -> Option<u8> {
        match self {
            Cell::Blank => None,
            Cell::Number(number) => Some((number % 10) as u8),
            // Red, green, blue, yellow and purple come near their names.
            Cell::Letter(letter) => {
                Some(b"0OCGYBRP".iter().position(|&it| it == letter).map_or(letter, |at| at as u8))
            }
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Cell::Blank => f.write_str("-1"),
            Cell::Number(number) => number.fmt(f),
            Cell::Letter(letter) => char::from(letter).fmt(f),
        }
    }
}

/// The cells of one line, and its last word.
struct Line {
    cells: Vec<Cell>,
    end: Word,
    gap: usize,
}

impl Line {
    /// A line of one word has a cell for each character.
    fn new(Row { mut words, gap, .. }: Row) -> Result<Self, Error> {
        let packed = words[0].text.chars().map(Cell::from_character).collect::<Option<Vec<_>>>();
        let is_uniform = |cells: &Vec<Cell>| {
            let has = |is: fn(&Cell) -> bool| cells.iter().any(is);
            !(has(|cell| matches!(cell, Cell::Number(_)))
                && has(|cell| matches!(cell, Cell::Letter(_))))
        };
        let cells = match packed.filter(|cells| words.len() == 1 && is_uniform(cells)) {
            Some(cells) => cells,
            None => words.iter().map(Cell::from_word).collect::<Result<_, _>>()?,
        };
        Ok(Line { cells, end: words.pop().unwrap_or_default(), gap })
    }
}

pub(crate) fn read_board(reader: &mut Reader, columns: Option<usize>) -> Result<Grid<Cell>, Error> {
    reader.separate_by("[]|");
    reader.skip_headings()?;
    let most = columns.map_or(MAX_SIDE, |columns| columns * MAX_SIDE);
    let first = reader.row(most)?.ok_or_else(|| reader.too_few("a row of colours"))?;
    let size = stated_size(reader, &first)?;
    let first = match size {
        Some(_) => reader.row(most)?.unwrap_or(first),
        None => first,
    };
    let mut lines = vec![Line::new(first)?];
    let width = columns.unwrap_or(lines[0].cells.len());
    check_width(&lines, width)?;
    let rows = size.or((lines[0].cells.len() > width).then_some(1));
    while rows != Some(lines.len()) && goes_on(reader, &lines, rows.is_some())? {
        lines.extend(reader.row(most)?.map(Line::new).transpose()?);
        check_width(&lines, width)?;
    }
    let cells: Vec<Cell> = lines.iter().flat_map(|line| &line.cells).copied().collect();
    let grid = Grid::new(cells.len() / width, width, cells);
    check_cells(&grid, |pos| &lines[pos.row.min(lines.len() - 1)].end)?;
    if size.is_none() && columns.is_none() {
        voice_doubts(reader, &grid);
    }
    Ok(grid)
}

/// The number of rows, if `first` gives the size and could not be a row itself.
fn stated_size(reader: &mut Reader, first: &Row) -> Result<Option<usize>, Error> {
    let numbers =
        first.words.iter().map(|word| word.text.parse().ok()).collect::<Option<Vec<usize>>>();
    let Some(&[a, b] | &[a, b, _]) = numbers.as_deref() else { return Ok(None) };
    let Some(below) = reader.peek_row(0, MAX_SIDE)?.and_then(|row| Line::new(row).ok()) else {
        return Ok(None);
    };
    let width = below.cells.len();
    let rows = if width == b { a } else { b };
    let is_size =
        width != first.words.len() && [a, b].contains(&width) && (1..=MAX_SIDE).contains(&rows);
    if is_size && reader.peek_row(rows - 1, 1)?.is_none() {
        return Err(
            first.words[0].error(format_args!("too few values: this line announces {rows} rows"))
        );
    }
    Ok(is_size.then_some(rows))
}

/// Whether the next line is a row of the board that `lines` begin. A blank line ends a board,
/// unless there is one after every row.
fn goes_on(reader: &mut Reader, lines: &[Line], is_counted: bool) -> Result<bool, Error> {
    let Some(next) = reader.peek_row(0, 64)? else { return Ok(false) };
    let is_row =
        || Line::new(next.clone()).is_ok_and(|line| line.cells.len() == lines[0].cells.len());
    if is_counted {
        return Ok(true);
    } else if next.is_title() && !is_row() {
        return Ok(false);
    }
    let goes_on = match lines.get(1) {
        _ if next.gap == 0 => true,
        Some(second) => next.gap <= second.gap,
        None => reader.peek_row(1, 1)?.is_none_or(|third| third.gap > 0),
    };
    if goes_on && next.comments > 0 {
        reader.warn("the rows above and below this comment are read as one board; a blank line would part them");
    }
    Ok(goes_on)
}

fn check_width(lines: &[Line], width: usize) -> Result<(), Error> {
    let (row, Line { cells, end, .. }) = (lines.len(), &lines[lines.len() - 1]);
    let found = cells.len();
    if width > MAX_SIDE || row.max(found / width) > MAX_SIDE {
        Err(end.error(format_args!(
            "a board may have at most {MAX_SIDE} rows, of at most {MAX_SIDE} cells"
        )))
    } else if found == width || row == 1 && found.is_multiple_of(width) {
        Ok(())
    } else {
        let amount = if found < width { "few" } else { "many" };
        let norm = if row == 1 { "`columns` is" } else { "the first has" };
        Err(end.error(format_args!(
            "too {amount} values: row {row} has {found} cells, and {norm} {width}"
        )))
    }
}

fn check_cells<'w>(grid: &Grid<Cell>, word: impl Fn(Pos) -> &'w Word) -> Result<(), Error> {
    let (mut colours, floor) = (BTreeSet::new(), grid.rows() - 1);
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
        return Err(word(pos).error(cause));
    }
    Ok(())
}

/// Warns where another reading fits as well.
fn voice_doubts(reader: &mut Reader, grid: &Grid<Cell>) {
    let (rows, columns, side) = (grid.rows(), grid.columns(), grid.columns().isqrt());
    let size = [rows - 1, columns].map(|number| Cell::Number(number as u16));
    let could_be_row =
        |word: &str| word.len() == columns && word.bytes().all(|it| it.is_ascii_digit());
    if (2..=3).contains(&columns) && grid.cells()[..2] == size {
        reader.warn(
            "the first line is read as a row, though it could give the size; if it does, delete it",
        );
    } else if side >= 3 && side * side == columns && (rows == 1 || side >= 8 && 4 * rows < columns)
    {
        reader.warn(format_args!("a line of {columns} cells is read as one row; if it is a board, use --set columns={side}"));
    } else if columns > 2
        && reader
            .title()
            .is_some_and(|title| title.split(|it: char| !it.is_ascii_digit()).any(could_be_row))
    {
        reader.warn(
            "the line above this board is read as its title, though its number could be a row",
        );
    }
}

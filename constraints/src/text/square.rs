//! A square of symbols, as in Sudoku: on one line, or by rows that may have boxes drawn round them.

use gridseek::Error;
use gridseek::grid::{Grid, Reader, TextLine};

use super::cells::{BLANKS, Cell, Splitting, is_bar};
use super::extent::Extent;
use super::lookahead::{DataLine, Lookahead};
use super::one_word::{self, is_whole};
use super::outline::foreign_form;
use super::{BLANK, Notation};

/// The sides that a square may have.
pub const SIDES: [usize; 6] = [4, 6, 9, 12, 16, 25];

/// A square of symbols.
#[non_exhaustive]
pub struct Square {
    /// From 1 to the side.
    pub clues: Grid<Option<u8>>,
    /// The symbols that the text has for them.
    pub notation: Notation,
    /// The height and the width of its boxes, if they are drawn.
    pub drawn_box: Option<(usize, usize)>,
}

/// Reads one square.
pub fn read_square(reader: &mut Reader) -> Result<Square, Error> {
    let blank = super::settings(reader).text(BLANK.name).map(String::from);
    let mut text = Lookahead::new(reader, true);
    let mut first = text.first()?;
    let mut start = 0;
    if !text.is_puzzle(first)
        && is_label(text.text(first))
        && let Some(next) = text.solid(first + 1)?
        && !text.is_first_row(first, next)?
    {
        start = first + 1;
        first = next;
    }
    let is_one_word = text.is_puzzle(first);
    let foreign = if is_one_word { None } else { foreign_form(text.text(first)) };
    let grid =
        if is_one_word || foreign.is_some() { None } else { text.square_by_rows(start, first)? };
    let mut end =
        grid.as_ref().and_then(|(_, grid)| grid.end()).unwrap_or(first + 1).max(first + 1);
    while grid.is_some() && text.get(end)?.is_some_and(|next| is_saved_move(&next.line.text)) {
        end += 1;
    }
    let lines = text.finish(end)?;
    match (grid, foreign) {
        (Some((side, grid)), _) => of_rows(&lines, side, &grid, blank.as_deref()),
        (None, Some(cause)) => Err(lines[first].line.error(1, cause)),
        (None, None) => of_line(&lines[first].line, blank.as_deref()),
    }
}

/// Whether a line is too short to be a row, and gives a size, a number or a count.
fn is_label(text: &str) -> bool {
    let words = text.split([' ', '\t', ',', ';', 'x']).filter(|word| !word.is_empty());
    let number = |word: &str| if word.starts_with('0') { None } else { word.parse::<u32>().ok() };
    let numbers = Vec::from_iter(words.take(3).map(number));
    match numbers[..] {
        [Some(number)] => number < 1000 || number.is_multiple_of(1000) && number < 100_000,
        [Some(rows), Some(columns)] => rows == columns,
        _ => false,
    }
}

/// Simple Sudoku lists the moves so far under the grid.
fn is_saved_move(text: &str) -> bool {
    let digits = text.trim().strip_prefix(['I', 'E']).unwrap_or_default();
    (3..=5).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The symbols of a line, split so that their number `fits` if that can be.
fn symbols<'t>(text: &'t str, fits: &dyn Fn(usize) -> bool) -> Vec<Cell<'t>> {
    let is_symbol = |cell: &Cell| {
        cell.text.chars().count() < 2
            || matches!(cell.text.parse(), Ok(-1..=25)) && cell.text.len() == 2
    };
    for splitting in [Splitting::Fields, Splitting::Words] {
        let cells = splitting.split(text);
        if fits(cells.len()) && cells.iter().all(is_symbol) {
            return cells;
        }
    }
    let words = Splitting::Words.split(text);
    let is_spaced = words.iter().all(is_symbol) && words.iter().any(|word| word.text.len() == 1);
    let mut padded = SIDES
        .iter()
        .filter(|&&side| fits(side))
        .map(|&side| Splitting::Fields.split_to(text, side));
    if let Some(cells) = padded.find(|cells| fits(cells.len()) && cells.iter().all(is_symbol))
        && !fits(Splitting::Packed.split(text).len())
    {
        return cells;
    }
    if is_spaced { words } else { Splitting::Packed.split(text) }
}

fn count_of(text: &str) -> usize {
    symbols(text, &|count| SIDES.contains(&count) || is_whole(count)).len()
}

impl Lookahead<'_, '_> {
    /// Whether a line that could be a label, such as `,,4,`, is as wide as the `next` and completes a square.
    fn is_first_row(&mut self, first: usize, next: usize) -> Result<bool, Error> {
        let side = count_of(self.text(first));
        if !SIDES.contains(&side) || count_of(self.text(next)) != side {
            return Ok(false);
        }
        let grid = self.grid_of_size(first, (side, side), &|_, _| Ok(false))?;
        Ok(!grid.runs_on)
    }

    /// The side and the rows, unless the `first` line is the whole square. The side may be a wrong one.
    fn square_by_rows(
        &mut self,
        start: usize,
        first: usize,
    ) -> Result<Option<(usize, Extent)>, Error> {
        let never = |_: &mut Lookahead, _| Ok(false);
        let mut side = count_of(self.text(first));
        if side > 25 && (is_whole(side) || !self.text(first).contains(' ')) {
            return Ok(None);
        }
        // A slip in the first row is outvoted by the next two.
        let next = self.grid_of_size(first, (3, side), &never)?;
        if let [_, second, third] = next.rows[..]
            && !second.is_parted()
        {
            let count = count_of(self.text(second.index));
            if SIDES.contains(&count) && count == count_of(self.text(third.index)) {
                side = count;
            }
        }
        if !SIDES.contains(&side) {
            let begins = |text: &mut Lookahead, index| {
                Ok(index > first && one_word::could_be_square(text.text(index).trim()))
            };
            return Ok(Some((side, self.grid_of_any_size(first, &begins)?)));
        }
        let grid = self.grid_of_size(start, (side, side), &never)?;
        if side == 16 {
            // Such a line is a small square by itself, unless the rows hold more than a few slips.
            let rows = grid
                .rows
                .iter()
                .map(|row| self.text(row.index))
                .filter(|row| count_of(row) == side);
            let symbols = rows.flat_map(|row| symbols(row, &|count| count == side));
            let is_large = |cell: &Cell| {
                cell.text.len() > 1 || cell.text.bytes().any(|it| !one_word::fits(it, 4))
            };
            if symbols.filter(is_large).count() <= 2 {
                return Ok(None);
            }
        }
        Ok(Some((side, grid)))
    }
}

fn of_line(line: &TextLine, blank: Option<&str>) -> Result<Square, Error> {
    let text = line.text.trim();
    let is_plain = blank.is_none() && one_word::is_plain_square(text);
    if is_plain {
        let clue = |symbol: u8| if symbol > b'0' { Some(symbol - b'0') } else { None };
        let clues = Grid::new(9, 9, text.bytes().map(clue).collect());
        return Ok(Square { clues, notation: Notation::Line, drawn_box: None });
    }
    let cells = symbols(&line.text, &is_whole);
    if !is_whole(cells.len()) {
        return Err(misfit(line, cells.len()));
    }
    let side = cells.len().isqrt();
    of_symbols(side, &Vec::from_iter(cells.into_iter().map(|cell| (line, cell))), blank)
}

fn misfit(line: &TextLine, count: usize) -> Error {
    let words = Splitting::Words.split(&line.text);
    let are_candidates = SIDES.contains(&words.len())
        && count > words.len()
        && words.iter().any(|word| word.text.len() == 1);
    if are_candidates {
        return line.error(1, "some cells here hold several candidates, which are not read; write . for each such cell");
    }
    line.error(1, format_args!("{count} symbols are neither a row nor a whole puzzle with a side of 4, 6, 9, 12, 16 or 25"))
}

fn of_rows(
    lines: &[DataLine],
    side: usize,
    grid: &Extent,
    blank: Option<&str>,
) -> Result<Square, Error> {
    let rows = Vec::from_iter(grid.rows.iter().map(|row| &lines[row.index].line));
    let last = &lines[lines.len() - 1].line;
    let is_aligned = rows.len() > 1
        && rows.iter().all(|row| {
            row.text.contains(is_bar) && row.text.trim().len() == last.text.trim().len()
        });
    let mut cells = Vec::new();
    for &row in &rows {
        let symbols = symbols(&row.text, &|count| count == side);
        if symbols.len() == side && SIDES.contains(&side) {
            cells.extend(symbols.into_iter().map(|cell| (row, cell)));
        } else if is_aligned && row.text.contains("   ") {
            return Err(
                row.error(1, "the blanks here are spaces, which are not read; write . for each")
            );
        } else if !SIDES.contains(&side) {
            return Err(misfit(row, symbols.len()));
        } else {
            return Err(
                row.error(1, format_args!("this row has {} symbols, not {side}", symbols.len()))
            );
        }
    }
    if rows.len() != side {
        return Err(last
            .error(1, format_args!("too few values: expected {side} rows, found {}", rows.len())));
    }
    let square = of_symbols(side, &cells, blank)?;
    Ok(Square { drawn_box: drawn_box(&rows, side, grid.band())?, ..square })
}

/// The width of the groups that `parts` makes of every row, if they are all alike and are boxes.
fn group_width(rows: &[&TextLine], side: usize, parts: fn(&str) -> Vec<&str>) -> Option<usize> {
    let groups = |row: &TextLine| {
        parts(&row.text).into_iter().filter(|part| !Splitting::Words.split(part).is_empty()).count()
    };
    let count = groups(rows[0]);
    let are_alike = rows.iter().all(|row| groups(row) == count);
    if are_alike && (2..side).contains(&count) && side.is_multiple_of(count) {
        Some(side / count)
    } else {
        None
    }
}

/// Bars may draw any boxes. Bands or wider spaces alone only tell tall boxes from wide ones.
fn drawn_box(
    rows: &[&TextLine],
    side: usize,
    band: Option<usize>,
) -> Result<Option<(usize, usize)>, Error> {
    if let Some(width) = group_width(rows, side, |row| row.split(is_bar).collect()) {
        let height = side / width;
        return match band {
            Some(band) if band > 1 && band != height => Err(rows[0].error(
                1,
                format_args!("boxes of {band} x {width} cells do not hold {side} symbols"),
            )),
            _ => Ok(Some((height, width))),
        };
    }
    let is_usual =
        |length: &usize| side.is_multiple_of(*length) && length.abs_diff(side / length) <= 1;
    let width = group_width(rows, side, |row| row.split("  ").collect())
        .or_else(|| group_width(rows, side, |row| row.split(' ').collect()));
    let height = band.filter(is_usual).or(width.filter(is_usual).map(|width| side / width));
    Ok(height.map(|height| (height, side / height)))
}

fn of_symbols(
    side: usize,
    cells: &[(&TextLine, Cell)],
    blank: Option<&str>,
) -> Result<Square, Error> {
    let is_blank = |text: &str| {
        let is_mark =
            ["*", "?", "-1"].contains(&text) || side < 24 && text.eq_ignore_ascii_case("x");
        BLANKS.contains(&text) || is_mark || Some(text) == blank
    };
    let digit = |text: &str| {
        if is_blank(text) {
            return None;
        }
        let radix = if text.len() == 1 { 36 } else { 10 };
        u8::from_str_radix(text, radix).ok()
    };
    let digits = Vec::from_iter(cells.iter().map(|(_, cell)| digit(&cell.text)));
    let lowest = lowest_digit(&digits, side);
    let mut clues = Vec::with_capacity(cells.len());
    for ((line, cell), digit) in cells.iter().zip(digits) {
        let is_open = digit == Some(0) || is_blank(&cell.text);
        match digit.map(usize::from) {
            Some(digit) if (lowest..lowest + side).contains(&digit) => {
                clues.push(Some((digit + 1 - lowest) as u8))
            }
            _ if is_open => clues.push(None),
            _ => {
                let word = cell.on(line);
                return Err(word.error(format_args!(
                    "expected one of {side} symbols, or . for an empty cell; found `{}`",
                    word.excerpt()
                )));
            }
        }
    }
    let notation = if lowest == 1 { Notation::Line } else { Notation::LineFrom(lowest as u8) };
    Ok(Square { clues: Grid::new(side, side, clues), notation, drawn_box: None })
}

/// The digit of base 36 that stands for the value 1: `0`, `1` or `A`. `None` is a blank, or no digit.
fn lowest_digit(digits: &[Option<u8>], side: usize) -> usize {
    let count = |is: &dyn Fn(usize) -> bool| {
        digits.iter().flatten().filter(|&&digit| is(digit.into())).count()
    };
    let are_letters =
        count(&|digit| (1..10).contains(&digit)) == 0 && count(&|digit| digit > side) > 0;
    // Beside another mark for a blank, and in place of the last symbol, 0 is a symbol.
    let zero_is_symbol =
        (1..=side).contains(&count(&|digit| digit == 0)) && count(&|digit| digit >= side) == 0;
    if are_letters {
        10
    } else if side > 9
        && zero_is_symbol
        && (digits.contains(&None) || count(&|digit| digit == 0) == side)
    {
        0
    } else {
        1
    }
}

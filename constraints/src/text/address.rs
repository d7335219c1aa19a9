//! The addresses of puzz.link, such as `https://puzz.link/p?slither/3/2/g2bh`. The address is the data.

use std::fmt::{Display, Write};
use std::str::Chars;

use gridseek::Error;
use gridseek::grid::{Grid, Reader, TextLine};

use super::lookahead::Lookahead;
use super::{MAX_SIDE, one_word};

/// A clue in an address; `None` for one whose value is unknown.
pub type Clue = Option<usize>;

/// The most empty cells that one symbol stands for.
const LONGEST_GAP: usize = 20;

/// An address that is yet to be decoded.
#[non_exhaustive]
pub struct Address {
    line: TextLine,
    /// The height that it gives.
    pub rows: usize,
    /// The width that it gives.
    pub columns: usize,
    /// What follows those.
    pub body: String,
}

impl Address {
    /// Whether there is an address somewhere in a text.
    pub fn is_in(text: &str) -> bool {
        one_word::is_address(text)
    }

    /// Takes the next instance if it is an address, which must be that of one of these `kinds` of puzzle.
    pub fn read(reader: &mut Reader, kinds: &[&str]) -> Result<Option<Self>, Error> {
        let mut text = Lookahead::new(reader, false);
        let Some(mut first) = text.solid(0)? else { return Ok(None) };
        let is_count = text.text(first).trim().parse::<u32>().is_ok();
        if is_count && let Some(next) = text.solid(first + 1)? {
            first = next;
        }
        if !one_word::is_address(text.text(first)) {
            return Ok(None);
        }
        let line = text.finish(first + 1)?.swap_remove(first).line;
        Address::parse(line, kinds).map(Some)
    }

    fn parse(line: TextLine, kinds: &[&str]) -> Result<Self, Error> {
        let query =
            line.text.trim().rsplit(['?', '&']).find(|part| part.contains('/')).unwrap_or_default();
        let mut fields = query.split('/').peekable();
        let kind =
            fields.next().unwrap_or_default().trim_end_matches("_edit").trim_end_matches("_play");
        if !kinds.contains(&kind) {
            return Err(line.error(
                1,
                format_args!("this is the address of another kind of puzzle: {kind:.24}"),
            ));
        }
        if let Some(mark) = fields.next_if(|field| field.starts_with(char::is_alphabetic)) {
            return Err(line.error(
                1,
                format_args!(
                    "the /{mark:.24}/ in this address marks other rules than the usual ones"
                ),
            ));
        }
        let mut side = || fields.next()?.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        let (Some(columns), Some(rows)) = (side(), side()) else {
            return Err(line.error(
                1,
                format_args!("expected {kind}/COLUMNS/ROWS/BODY, with sides from 1 to {MAX_SIDE}"),
            ));
        };
        let body = fields.next().unwrap_or_default().into();
        Ok(Address { line, rows, columns, body })
    }

    /// An error that points at this address.
    pub fn error(&self, cause: impl Display) -> Error {
        self.line.error(1, cause)
    }

    /// The clues, where each is a hexadecimal digit, or `-` and two, or `+` and three.
    pub fn numbers(&self) -> Result<Grid<Option<Clue>>, Error> {
        Ok(Grid::new(self.rows, self.columns, self.list(self.rows * self.columns)?))
    }

    /// So many of those, where they are no grid.
    pub fn list(&self, count: usize) -> Result<Vec<Option<Clue>>, Error> {
        self.decode(count, |symbol, rest| {
            let mut digits = |count| {
                (0..count).try_fold(0, |number, _| Some(16 * number + rest.next()?.to_digit(16)?))
            };
            let number = match symbol {
                '-' => digits(2),
                '+' => digits(3),
                _ => symbol.to_digit(16),
            };
            Some((number? as usize, 0))
        })
    }

    /// The clues from 0 to 4, where 5 more stand for each of up to two empty cells after one.
    pub fn small_numbers(&self) -> Result<Grid<Option<Clue>>, Error> {
        let clue = |symbol: char, _: &mut Chars| {
            symbol.to_digit(15).map(|digit| (digit as usize % 5, digit as usize / 5))
        };
        Ok(Grid::new(self.rows, self.columns, self.decode(self.rows * self.columns, clue)?))
    }

    /// `clue` reads a clue, and says how many empty cells follow it. Those at the end may be left out.
    fn decode(
        &self,
        count: usize,
        clue: fn(char, &mut Chars) -> Option<(usize, usize)>,
    ) -> Result<Vec<Option<Clue>>, Error> {
        let mut cells = Vec::new();
        let mut symbols = self.body.chars();
        while let Some(symbol) = symbols.next() {
            if cells.len() >= count {
                return Err(self.error(format_args!(
                    "too many values: the address has more than {count} cells"
                )));
            }
            let (cell, gap) = match symbol {
                'g'..='z' => (None, symbol as usize - 'g' as usize),
                '.' => (Some(None), 0),
                _ => {
                    let fail = || {
                        self.error(format_args!("expected a clue in the address, found `{symbol}`"))
                    };
                    let (clue, gap) = clue(symbol, &mut symbols).ok_or_else(fail)?;
                    (Some(Some(clue)), gap)
                }
            };
            cells.push(cell);
            cells.extend(std::iter::repeat_n(None, gap));
        }
        cells.resize(count, None);
        Ok(cells)
    }

    /// The address of a puzzle of this `kind` and size.
    pub fn write(kind: &str, (rows, columns): (usize, usize), body: &str) -> String {
        format!("https://puzz.link/p?{kind}/{columns}/{rows}/{body}")
    }

    /// The body that [`list`](Address::list) reads as these clues; `None` if one is too large.
    pub fn body_of(clues: &[Option<Clue>]) -> Option<String> {
        let mut body = String::new();
        for run in clues.chunk_by(|a, b| a.is_none() && b.is_none()) {
            match run[0] {
                None => body
                    .extend(run.chunks(LONGEST_GAP).map(|gap| char::from(b'f' + gap.len() as u8))),
                Some(None) => body.push('.'),
                Some(Some(number @ ..0x10)) => write!(body, "{number:x}").ok()?,
                Some(Some(number @ ..0x100)) => write!(body, "-{number:x}").ok()?,
                Some(Some(number @ ..0x1000)) => write!(body, "+{number:x}").ok()?,
                Some(Some(_)) => return None,
            }
        }
        Some(body)
    }
}

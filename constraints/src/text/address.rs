//! The addresses of puzz.link, such as `https://puzz.link/p?slither/3/2/g2bh`. The address is the data.

use gridseek::Error;
use gridseek::grid::{Grid, Reader, TextLine};

use super::{MAX_SIDE, Paragraph, next_data};

/// A clue in an address; `None` for one whose value is unknown.
pub type Clue = Option<usize>;

/// An address that is yet to be decoded.
pub struct Address {
    line: TextLine,
    rows: usize,
    columns: usize,
    body: String,
}

impl Address {
    pub(super) fn is_one(text: &str) -> bool {
        text.split_whitespace()
            .next()
            .is_some_and(|word| word.contains("/p?") || word.contains("/p.html?"))
    }

    /// Takes the next instance if it is an address, which must be that of one of these `kinds` of puzzle.
    pub fn read(reader: &mut Reader, kinds: &[&str]) -> Result<Option<Self>, Error> {
        if !next_data(reader, 0)?.is_some_and(|next| Address::is_one(&next.line.text)) {
            return Ok(None);
        }
        let (paragraph, line) = Paragraph::open(reader)?;
        paragraph.close(reader);
        let address = line
            .text
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .trim_matches(['<', '>', '"', ',']);
        let mut fields = address.split_once('?').unwrap_or_default().1.split('/');
        let kind = fields.next().unwrap_or_default().trim_end_matches("_edit");
        if !kinds.contains(&kind) {
            return Err(line.error(
                1,
                format_args!("this is the address of another kind of puzzle: {kind:.24}"),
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
        Ok(Some(Address { line, rows, columns, body }))
    }

    /// An error that points at this address.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.line.error(1, cause)
    }

    /// The clues, where each is a hexadecimal digit, or `-` and two, or `+` and three.
    pub fn numbers(&self) -> Result<Grid<Option<Clue>>, Error> {
        self.decode(|symbol, rest| {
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
        self.decode(|symbol, _| {
            symbol.to_digit(15).map(|digit| (digit as usize % 5, digit as usize / 5))
        })
    }

    /// `clue` reads a clue, and says how many empty cells follow it.
    fn decode(
        &self,
        clue: impl Fn(char, &mut std::str::Chars) -> Option<(usize, usize)>,
    ) -> Result<Grid<Option<Clue>>, Error> {
        let count = self.rows * self.columns;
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
                _ => clue(symbol, &mut symbols)
                    .map(|(clue, gap)| (Some(Some(clue)), gap))
                    .ok_or_else(|| {
                        self.error(format_args!("expected a clue in the address, found `{symbol}`"))
                    })?,
            };
            cells.extend([cell].into_iter().chain(std::iter::repeat_n(None, gap)));
        }
        if cells.len() < count && !self.body.is_empty() {
            return Err(self.error(format_args!(
                "too few values: the address ends after {} of {count} cells",
                cells.len()
            )));
        }
        cells.resize(count, None);
        Ok(Grid::new(self.rows, self.columns, cells))
    }
}

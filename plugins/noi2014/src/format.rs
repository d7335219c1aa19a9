//! The text of instances and answers.

use std::fmt;

use gridseek::Error;
use gridseek::grid::{Grid, Reader};

use crate::rules::{MAX_CELLS, Rules};

/// A cell as an answer names it: the row from the top and the column, both from 1.
pub(crate) type Coordinates = [i32; 2];

/// An answer: the number of moves, then a line `l x1 y1 ... xl yl` for each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(pub(crate) Vec<Vec<Coordinates>>);

pub(crate) fn read_instance(reader: &mut Reader) -> Result<(Rules, Grid<u8>), Error> {
    const SIDE: &str = "the number of rows";
    reader.number(SIDE, 0..=u64::MAX)?;
    if is_test_number(reader)? {
        reader.number(SIDE, 0..=u64::MAX)?;
    }
    let rows = reader.last().number(SIDE, 1..=MAX_CELLS)?;
    let columns = reader.number("the number of columns", 1..=MAX_CELLS)?;
    let cells = rows.saturating_mul(columns);
    if cells > MAX_CELLS {
        return Err(reader.error(format_args!(
            "a board may have at most {MAX_CELLS} cells, not {rows} x {columns}"
        )));
    }
    let mut read = |what| reader.number(what, 0..=u64::MAX);
    let turns = read("K")?;
    let shortest = read("l_min")?;
    let longest = read("l_max")?;
    if shortest > longest {
        return Err(
            reader.error(format_args!("l_min ({shortest}) is greater than l_max ({longest})"))
        );
    }
    let mut read = |what, most| reader.number(what, 0..=most);
    let prime_exponent = read("c1", u64::MAX)?;
    let palindrome_exponent = read("c2", u64::MAX)?;
    let rules = Rules {
        turns,
        shortest,
        longest,
        prime_exponent,
        palindrome_exponent,
        halving: read("F", 1)? == 1,
    };
    check_overflow(&rules, cells).map_err(|cause| reader.error(cause))?;
    Ok((rules, Grid::new(rows, columns, reader.digits(rows, columns)?)))
}

/// Refuses rules under which a game on so many cells could overflow the score.
pub(crate) fn check_overflow(rules: &Rules, cells: usize) -> Result<(), String> {
    let Rules { prime_exponent, palindrome_exponent, .. } = rules;
    rules.ceiling(cells).map(drop).ok_or_else(|| {
        format!("the score could overflow 63 bits with c1 = {prime_exponent} and c2 = {palindrome_exponent} on {cells} cells")
    })
}

/// Whether the number just read stands alone above a line of exactly eight, as the judge DMOJ has it.
fn is_test_number(reader: &mut Reader) -> Result<bool, Error> {
    let mut line = |ahead| Ok::<_, Error>(reader.peek(ahead)?.map(|word| word.line));
    let first = line(0)?;
    let eighth = line(7)?;
    let ninth = line(8)?;
    Ok(reader.ends_line()? && first.is_some() && first == eighth && first != ninth)
}

pub(crate) fn read_answer(reader: &mut Reader) -> Result<Answer, Error> {
    let moves = reader.number("the number of moves", 0..=MAX_CELLS)?;
    let mut paths = Vec::new();
    let mut cells = 0;
    for number in 1..=moves {
        let length =
            reader.number(format_args!("the length of move {number} of {moves}"), 0..=MAX_CELLS)?;
        cells += length;
        if cells > 2 * MAX_CELLS {
            return Err(
                reader.error(format_args!("an answer may name at most {} cells", 2 * MAX_CELLS))
            );
        }
        let mut path = Vec::new();
        for cell in 1..=length {
            let mut read = |name| {
                reader.number(
                    format_args!("the {name} of cell {cell} of move {number}"),
                    i32::MIN..=i32::MAX,
                )
            };
            path.push([read("row")?, read("column")?]);
        }
        paths.push(path);
    }
    Ok(Answer(paths))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.0.len())?;
        for path in &self.0 {
            write!(f, "{}", path.len())?;
            path.iter().try_for_each(|[x, y]| write!(f, " {x} {y}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

//! Telling the formats apart; and addresses.

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};
use gridseek_constraints::Pencil;
use gridseek_constraints::text::{Address, MAX_SIDE};

use super::{Nonogram, non, plain, xml};

/// The runs of each row, and of each column. A length of 0 counts for nothing.
pub(super) type Clues = [Vec<Vec<usize>>; 2];

pub(super) const COLOURED: &str = "this puzzle has colours; only black and white is read";

/// The first line that shows a format decides.
pub(super) fn read(reader: &mut Reader) -> Result<Clues, Error> {
    if xml::has_more(reader) {
        return xml::read(reader);
    }
    let mut first_numbers = None;
    for ahead in 0.. {
        let Some(line) = reader.peek_line(ahead)?.map(TextLine::narrowed) else { break };
        line.check_gap(ahead)?;
        let text = line.text.trim();
        if non::is_heading(&line) {
            return non::read(reader);
        } else if first_numbers.is_some() {
            if ahead > 4 * MAX_SIDE || non::holds_address(&line) {
                break;
            }
        } else if non::holds_address(&line) {
            let address = Address::read(reader, &["nonogram"])?;
            return of_address(&address.ok_or_else(|| line.error(1, "expected an address alone"))?);
        } else if text.starts_with('<') {
            return xml::read(reader);
        } else if text.starts_with(['{', '[']) && text.contains([',', '"'])
            || text == "{"
            || text == "["
        {
            return Err(line.error(
                1,
                "a nonogram is not read from JSON or lists; write it in the .non format",
            ));
        } else if text.starts_with(|it: char| it.is_ascii_digit())
            && text.contains(':')
            && text.contains('/')
        {
            return Err(line.error(1, "this is a game ID of Simon Tatham's puzzles, which is not read; write it in the .non format"));
        } else if plain::is_clue(text) {
            first_numbers = Some(ahead);
        }
    }
    match first_numbers {
        Some(ahead) => plain::read(reader, ahead),
        None => non::read(reader),
    }
}

/// The numbers on a line.
pub(super) fn clue(reader: &Reader, line: &TextLine) -> Result<Vec<usize>, Error> {
    // A spreadsheet pads a clue with empty fields, on either side.
    let line = TextLine::new(line.narrowed().text.replace([',', ';', '"'], " "), line.number);
    reader.words(&line)?.iter().map(|word| word.number("a run's length", 0..=MAX_SIDE)).collect()
}

/// An address gives each line so many places for its runs, of which the last comes first.
fn places(length: usize) -> usize {
    length.div_ceil(2)
}

fn of_address(address: &Address) -> Result<Clues, Error> {
    let above = address.columns * places(address.rows);
    let list = address.list(above + address.rows * places(address.columns))?;
    if list.iter().flatten().any(|clue| clue.is_none_or(|length| length > MAX_SIDE)) {
        return Err(
            address.error(format_args!("each run must have a known length of at most {MAX_SIDE}"))
        );
    }
    let lines = |list: &[Option<Option<usize>>], length: usize| {
        let runs = |line: &[Option<Option<usize>>]| {
            line.iter().rev().flatten().flatten().copied().collect()
        };
        list.chunks(places(length)).map(runs).collect()
    };
    Ok([lines(&list[above..], address.columns), lines(&list[..above], address.rows)])
}

/// `None` if a line has more runs than fit it.
pub(super) fn address(puzzle: &Nonogram) -> Option<String> {
    let (rows, columns) = puzzle.size();
    let mut list = Vec::new();
    for (lines, length) in [(&puzzle.clues[1], rows), (&puzzle.clues[0], columns)] {
        for runs in lines.iter().flatten() {
            list.extend(runs.iter().rev().map(|&run| Some(Some(run))));
            list.extend(std::iter::repeat_n(None, places(length).checked_sub(runs.len())?));
        }
    }
    Some(Address::write("nonogram", (rows, columns), &Address::body_of(&list)?))
}

//! The formats of numbers alone: a size, the clues of the rows, and those of the columns.
//!
//! `.nin` gives the width first. `.mk` gives the height first, and has a line `#` between the two lists.

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};
use gridseek_constraints::text::MAX_SIDE;

use super::format::{Clues, clue};

pub(super) fn is_clue(text: &str) -> bool {
    let is_part = |it: char| it.is_ascii_digit() || it.is_whitespace() || ",;\"".contains(it);
    text.contains(|it: char| it.is_ascii_digit()) && text.chars().all(is_part)
}

/// The lines of numbers ahead of a reader.
#[derive(Default)]
struct Listing {
    /// Each with the number of the reader's lines up to it.
    clues: Vec<(TextLine, usize)>,
    /// The clues above a line `#`.
    divider: Option<usize>,
}

/// Reads the puzzle whose size line lies so far `ahead`.
pub(super) fn read(reader: &mut Reader, ahead: usize) -> Result<Clues, Error> {
    let mut title = None;
    let mut size_line = TextLine::default();
    for _ in 0..=ahead {
        let words = size_line.text.trim().trim_start_matches('#').trim();
        if words.contains(char::is_alphanumeric) {
            title = Some(words.to_owned());
        }
        size_line = reader.line()?.unwrap_or_default();
    }
    let [first, second] = match clue(reader, &size_line)?[..] {
        [first @ 1..=MAX_SIDE, second @ 1..=MAX_SIDE] => [first, second],
        _ => return Err(size_line.error(1, UNLABELLED)),
    };
    let listing = list(reader, first + second)?;
    let Some(&(_, end)) = listing.clues.get(first + second - 1) else {
        let cause = format!(
            "too few values: a size of {first} and {second} needs {} lines of clues, and there are {}",
            first + second,
            listing.clues.len()
        );
        return Err(size_line.error(1, cause));
    };
    let height = match (listing.divider, reader.extension.as_deref()) {
        (Some(above), _) if above == first => first,
        (Some(above), _) => {
            return Err(size_line.error(
                1,
                format_args!("the height is {first}, and {above} rows stand above the `#`"),
            ));
        }
        (None, None | Some("nin")) => second,
        (None, _) => return Err(size_line.error(1, UNLABELLED)),
    };
    reader.replace_lines(0..end, Vec::new());
    reader.delimit(title, None);
    let mut rows =
        listing.clues.iter().map(|(line, _)| clue(reader, line)).collect::<Result<Vec<_>, _>>()?;
    let columns = rows.split_off(height);
    Ok([rows, columns])
}

const UNLABELLED: &str = "nothing here says which clues are the rows' and which the columns'; \
    put the lines `rows` and `columns` above them, or if this is the .nin format, name the file so";

fn list(reader: &mut Reader, count: usize) -> Result<Listing, Error> {
    let mut listing = Listing::default();
    for ahead in 0.. {
        if listing.clues.len() == count {
            break;
        }
        let Some(line) = reader.peek_line(ahead)?.map(TextLine::narrowed) else { break };
        line.check_gap(ahead)?;
        let text = line.text.trim().trim_end_matches([',', ';']);
        if text == "#" {
            listing.divider = Some(listing.clues.len());
        } else if !text.is_empty() && !text.starts_with('#') {
            listing.clues.push((line, ahead + 1));
        }
    }
    Ok(listing)
}

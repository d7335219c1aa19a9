//! Finding the puzzles that are one word: an address, or all the cells of a square.

use std::ops::Range;

use super::SIDES;

/// A word of so many symbols is longer than any row of a square, or any name.
const LONG: usize = 30;
/// The cells of the smallest square. So many are also a row of a large one.
const SMALLEST: usize = 16;

pub(super) fn is_address(word: &str) -> bool {
    word.contains('?') && (word.contains("/p?") || word.contains("/p.html?"))
}

/// Whether a square has so many cells.
pub(super) fn is_whole(cells: usize) -> bool {
    SIDES.iter().any(|side| side * side == cells)
}

fn is_blank(symbol: u8) -> bool {
    matches!(symbol, b'.' | b'-' | b'_' | b'*' | b'x' | b'X' | b'0')
}

/// Whether a square of this side could hold the symbol.
pub(super) fn fits(symbol: u8, side: usize) -> bool {
    let is_low = |digit: u32| digit as usize <= side || side >= 16;
    is_blank(symbol) || char::from(symbol).to_digit(36).is_some_and(is_low)
}

/// Whether a word is a square, perhaps with a few slips.
pub(super) fn could_be_square(word: &str) -> bool {
    let length = word.len();
    let is_small = length.abs_diff(SMALLEST) <= 1;
    if length < LONG && !is_small {
        return false;
    }
    let is_stroke = ['-', '_', '*'].iter().any(|&it| word.trim_start_matches(it).is_empty());
    if is_stroke {
        return length >= 81 && is_whole(length);
    }
    if is_small {
        return word.bytes().all(|symbol| fits(symbol, 4));
    }
    let side = (length + 3).isqrt().max(9);
    10 * word.bytes().filter(|&symbol| fits(symbol, side)).count() >= 9 * length
}

/// Whether a word is the commonest kind of square: 81 digits and dots.
pub(super) fn is_plain_square(word: &str) -> bool {
    // With no early exit, the compiler can use vector instructions.
    word.len() == 81
        && word.bytes().fold(true, |is, byte| is & (byte.is_ascii_digit() | (byte == b'.')))
}

/// Whether a word is a square that is too long to be a row.
pub(super) fn is_long_square(word: &str) -> bool {
    is_plain_square(word)
        || word.len() >= LONG && word.bytes().all(is_symbol) && could_be_square(word)
}

fn is_symbol(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || is_blank(byte)
}

fn pieces(
    text: &str,
    within: Range<usize>,
    belongs: fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut start = within.start;
    text.as_bytes()[within].split(move |&byte| !belongs(byte)).map(move |piece| {
        let place = start..start + piece.len();
        start = place.end + 1;
        place
    })
}

/// Where the addresses in a text are, and the words that could be squares.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let is_in_word = |byte: u8| byte.is_ascii_graphic() && !b"\"'<>(),;[]|".contains(&byte);
    // Many words of that length are the rows of one square.
    let shortest = if text.len() < SMALLEST * SMALLEST { SMALLEST - 1 } else { LONG };
    let mut found = Vec::new();
    for word in pieces(text, 0..text.len(), is_in_word).filter(|word| word.len() >= 8) {
        if is_address(&text[word.clone()]) {
            found.push(word);
        } else {
            let runs = pieces(text, word, is_symbol).filter(|run| run.len() >= shortest);
            found.extend(runs.filter(|run| could_be_square(&text[run.clone()])));
        }
    }
    found
}

/// Whether `full` has no blanks, and keeps the clues of a `puzzle` that has some, or has a slip in its length.
pub(super) fn is_answer_to(full: &str, puzzle: &str) -> bool {
    let counts_from_zero = full.len() > 81 && puzzle.contains(['.', '-', '_']);
    let is_open = |symbol: u8| is_blank(symbol) && !(symbol == b'0' && counts_from_zero);
    let keeps = |(value, clue): (u8, u8)| {
        !is_open(value) && (is_open(clue) || value.eq_ignore_ascii_case(&clue))
    };
    if full.len() != puzzle.len() {
        let has_slip = is_whole(full.len()) && full.len().abs_diff(puzzle.len()) <= 3;
        return has_slip && !full.bytes().any(is_open);
    }
    full != puzzle && full.bytes().zip(puzzle.bytes()).all(keeps)
}

/// The puzzles of a line as lines of their own, each under a comment with what stood beside it. Their
/// published answers are left out.
pub(super) fn set_apart(text: &str, found: &[Range<usize>], takes_titles: bool) -> Vec<String> {
    let word = |number: usize| found.get(number).map_or("", |place| &text[place.clone()]);
    let mut puzzles = Vec::<(String, &str)>::new();
    let mut beside = String::new();
    let mut end = 0;
    for (number, place) in found.iter().enumerate() {
        beside.extend([&text[end..place.start], ","]);
        end = place.end;
        let neighbours = [word(number.wrapping_sub(1)), word(number + 1)];
        if !neighbours.iter().any(|puzzle| is_answer_to(word(number), puzzle)) {
            puzzles.push((std::mem::take(&mut beside), word(number)));
        }
    }
    if let Some((last, _)) = puzzles.last_mut() {
        last.extend([&beside, &text[end..]]);
    }
    let mut lines = Vec::new();
    let is_markup = text.starts_with('<') && text.ends_with("/>");
    for (beside, puzzle) in puzzles {
        let symbols = beside.bytes().filter(|&byte| is_symbol(byte)).count();
        if symbols >= 81 && is_whole(symbols) && !beside.contains(char::is_alphabetic) {
            lines.extend([puzzle.to_owned(), beside.replace(',', " ")]);
            continue;
        }
        if takes_titles && !is_markup {
            lines.extend(as_title(&beside).map(|title| format!("# {title}")));
        }
        lines.push(puzzle.to_owned());
    }
    lines
}

fn as_title(beside: &str) -> Option<String> {
    let is_trim = |it: char| it.is_whitespace() || "\"':=#-*<>[]()".contains(it);
    let fields = beside.split([',', ';', '\t', '|']).map(|field| field.trim_matches(is_trim));
    let fields = Vec::from_iter(fields.filter(|field| field.contains(char::is_alphanumeric)));
    if fields.is_empty() { None } else { Some(fields.join(", ").replace(['#', '\\'], " ")) }
}

//! Telling comments, titles and drawn lines from data. A line is passed over only if it cannot be data.

use super::cells::{Splitting, is_bar};
use super::one_word;

/// Sections that some programs save after a puzzle.
const APPENDICES: [&str; 5] = ["[solution]", "[state]", "[moves]", "[pencilmarks]", "[colors]"];

/// A line without letters or digits that may be drawn between rows, or may be a row of blanks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stroke {
    Dashes,
    /// Nothing but a spreadsheet's delimiters.
    EmptyFields,
}

pub(super) fn stroke(text: &str) -> Option<Stroke> {
    let is_filler = |it: char| it.is_whitespace() || ",;\"".contains(it);
    if text.chars().all(is_filler) {
        return Some(Stroke::EmptyFields);
    }
    let is_dashes = text.chars().all(|it| it == '-' || is_bar(it) || is_filler(it));
    if is_dashes && text.contains('-') && !one_word::is_long_square(text) {
        Some(Stroke::Dashes)
    } else {
        None
    }
}

/// Whether a line is drawn, and cannot be a row of blanks.
pub(super) fn is_rule(text: &str) -> bool {
    let is_drawn = |it: char| it.is_whitespace() || is_bar(it) || "-=+*:~_.',;\"".contains(it);
    let is_only_drawn =
        |it: char| "=+~:".contains(it) || !it.is_ascii() && is_bar(it) && !"│┃║┆┊".contains(it);
    let has_corners = text.contains("---") && text.contains(['*', '\'']);
    text.chars().all(is_drawn) && (text.contains(is_only_drawn) || has_corners)
}

/// Whether `#` stands for a cell here, and starts no comment.
pub(super) fn has_hash_cells(text: &str, neighbours: [&str; 2]) -> bool {
    let hashes = text.split([' ', '\t', ',', ';', '|']).filter(|word| *word == "#").count();
    let has_words = text.contains(|it: char| it.is_alphabetic() && !"xX".contains(it));
    let is_spreadsheet_error = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"]
        .iter()
        .any(|it| text.contains(it));
    let width = |row: &str| Splitting::Spaces.split(row).len();
    let fits_neighbour = || width(text) >= 3 && neighbours.map(width).contains(&width(text));
    let is_row = || hashes > 1 || hashes == 1 && (text.contains('\\') || fits_neighbour());
    is_spreadsheet_error || !has_words && is_row()
}

pub(super) fn is_appendix(text: &str) -> bool {
    APPENDICES.iter().any(|heading| text.eq_ignore_ascii_case(heading))
}

/// The letters with which a word starts.
fn opening(word: &str) -> &str {
    let word = word.trim_start_matches(['*', '_', '<', '/', '?', '=', '【']);
    word.split(|it: char| !it.is_alphabetic() && it != char::REPLACEMENT_CHARACTER)
        .next()
        .unwrap_or_default()
}

/// Whether no packed row would read so.
fn is_name(word: &str) -> bool {
    let letters = opening(word);
    let is_capitalised =
        letters.starts_with(char::is_uppercase) && letters.contains(char::is_lowercase);
    is_capitalised || !letters.is_ascii()
}

fn is_language(word: &str) -> bool {
    let mut letters = Vec::from_iter(opening(word).chars().take(24));
    letters.sort_unstable();
    letters.dedup();
    is_name(word) || letters.len() >= 3
}

fn has_letters(text: &str) -> bool {
    text.contains(|it: char| it.is_alphabetic() && !"xX".contains(it))
}

/// Whether a line is prose, and nothing on it could be a puzzle, or a row like one of its `neighbours`.
pub(super) fn is_title(text: &str, neighbours: [&str; 2]) -> bool {
    let cells = Splitting::Words.split(text);
    let words = Vec::from_iter(cells.iter().map(|cell| &*cell.text));
    let opens_with_letter = words.first().is_some_and(|word| !opening(word).is_empty());
    let is_label = opens_with_letter && words.len() <= 2 && text.ends_with(':');
    let rest = Vec::from_iter(words.iter().copied().filter(|word| !is_language(word)));
    let language = words.len() - rest.len();
    let is_prose = is_label || language > 0 && (opens_with_letter || language >= rest.len());
    if !is_prose || !one_word::find(text).is_empty() {
        return false;
    }
    let rest_could_be_cells = !rest.iter().any(|word| has_letters(word));
    let symbols: usize = rest.iter().map(|word| word.len()).sum();
    if rest_could_be_cells && symbols >= 36 && one_word::is_whole(symbols) {
        return false;
    }
    let has_name = words.iter().any(|word| is_name(word));
    let has_late_letter =
        text.contains(|it: char| it.to_ascii_lowercase() > 'p' && has_letters(&it.to_string()));
    let is_row_like = |neighbour: &str| {
        let row = Splitting::Words.split(neighbour);
        let row = Vec::from_iter(row.iter().map(|cell| &*cell.text));
        let could_be_letters =
            !has_name && !is_label && (has_letters(neighbour) || !has_late_letter);
        let is_plain_row = !row.iter().any(|word| is_name(word));
        let is_packed = words.iter().all(|word| word.len() == words[0].len());
        is_plain_row
            && (could_be_letters && is_packed && are_alike(&words, &row)
                || rest_could_be_cells && are_alike(&rest, &row))
    };
    !neighbours.into_iter().any(is_row_like)
}

/// Whether two lines of words could be rows of one grid, of three columns or more.
fn are_alike(one: &[&str], other: &[&str]) -> bool {
    match (one, other) {
        ([one], [other]) => one.len() == other.len() && one.len() >= 3,
        _ => one.len() == other.len() && one.len() >= 3,
    }
}

/// What a title or a comment says, without its markup.
pub(super) fn words_of(text: &str) -> Option<String> {
    let text = text.trim().trim_start_matches(['#', '＃', '\u{feff}']);
    let is_tagged = text.starts_with('<') && text.ends_with('>');
    let text = if is_tagged { text.split(['<', '>']).nth(2).unwrap_or_default() } else { text };
    let words = text.trim().trim_end_matches([':', ',', ';']);
    if words.is_empty() { None } else { Some(words.into()) }
}

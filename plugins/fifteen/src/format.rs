//! Reading a board.
//!
//! A board holds each of its numbers once, so its end and its size show without any mark: it is the
//! longest run of whole lines that does. Before it may stand a label: its size, its number, or the
//! number of boards.

use gridseek::Error;
use gridseek::grid::{Grid, Reader, Word};

use crate::MAX_CELLS;

/// A label, a size and a board.
const MOST_WORDS: usize = MAX_CELLS + 3;

pub(crate) fn read_board(reader: &mut Reader, columns: Option<usize>) -> Result<Grid<u8>, Error> {
    reader.separate_by("[](){}/|");
    reader.skip_prose()?;
    let mut lines: Vec<Vec<Word>> = Vec::new();
    // Each line that is looked at, and whether it holds data.
    let (mut kinds, mut count) = (Vec::new(), 0);
    while count < MOST_WORDS && kinds.len() < 4 * MOST_WORDS {
        let Some(row) = reader.peek_row(kinds.len(), MOST_WORDS)? else { break };
        kinds.push(!is_rule(&row.words));
        count += row.words.len();
        lines.extend(Some(row.words).filter(|words| !is_rule(words)));
    }
    let reading = |end: usize| {
        let (board, labels) = interpret(&lines[..end], columns)?;
        (!goes_on(&board, &lines[end - 1..])).then_some((end, board, labels))
    };
    let Some((end, board, labels)) = (1..=lines.len()).rev().find_map(reading) else {
        return Err(diagnose(reader, &lines, columns));
    };

    let is_count = labels.len() == 1 && reader.instances() == 0 && lines[0].len() == 1;
    let mut taken = 0;
    for has_data in kinds {
        if has_data && taken == end {
            break;
        }
        reader.row(MOST_WORDS)?;
        taken += usize::from(has_data);
        if has_data && taken == 1 && is_count && ![1, board.rows()].contains(&labels[0]) {
            reader.announce_count();
        }
    }
    if lines[end - 1].len() > 17 && board.cells().len() == 16 && reader.instances() == 0 {
        reader.warn("the numbers after the sixteen tiles are taken for notes, and passed over");
    }
    Ok(board)
}

/// Whether `board`, which ends with the first of `lines`, is only the top of a larger one that has a
/// mistake further down.
fn goes_on(board: &Grid<u8>, lines: &[Vec<Word>]) -> bool {
    let [last, next, ..] = lines else { return false };
    let is_too_large = |word| tile(word).is_some_and(|tile| tile > board.cells().len());
    let is_next_row = next[0].line == last[0].line + 1 && next.len() > 1;
    is_next_row && last.len() == board.columns() && next.iter().any(is_too_large)
}

/// A line of a table that holds no data, such as `+---+---+`.
fn is_rule(words: &[Word]) -> bool {
    words.iter().all(|word| word.text.len() > 1 && word.text.chars().all(|it| "-=+:".contains(it)))
}

fn tile(word: &Word) -> Option<usize> {
    if matches!(&*word.text, "x" | "X" | "_" | "." | "*") {
        Some(0)
    } else {
        word.text.parse().ok()
    }
}

fn label(word: &Word) -> Option<usize> {
    word.text.trim_end_matches(['.', ':']).parse().ok()
}

/// The board that `lines` hold, all of them, and the labels before it.
fn interpret(lines: &[Vec<Word>], columns: Option<usize>) -> Option<(Grid<u8>, Vec<usize>)> {
    let labels =
        |words: &mut dyn Iterator<Item = &Word>| words.map(label).collect::<Option<Vec<_>>>();
    let below = |above: usize| {
        let (rows, size) = (lines.get(above..)?, lines[..above].last().filter(|it| it.len() == 2));
        let labels = labels(&mut lines[..above].iter().flatten()).filter(|it| it.len() <= 3)?;
        let rows: Vec<&[Word]> = rows.iter().map(Vec::as_slice).collect();
        let size = size.map(|_| (labels[labels.len() - 2], labels[labels.len() - 1]));
        lines[..above].iter().all(|line| line.len() <= 2).then_some(())?;
        Some((board(&rows, size, columns)?, labels))
    };
    let after_number = || {
        let (number, rest) = lines.last()?.split_first()?;
        let labels = labels(&mut lines[..lines.len() - 1].iter().flatten().chain([number]))?;
        // Korf's table has a length and a node count after the tiles.
        let has_notes = (17..=18).contains(&rest.len()) && rest[16..].iter().all(Word::is_number);
        let board = board(&[if has_notes { &rest[..16] } else { rest }], None, columns)?;
        (labels.len() <= 2).then_some((board, labels))
    };
    below(0).or_else(|| below(1)).or_else(|| below(2)).or_else(after_number)
}

/// The board of exactly these `rows`. Its width comes from the first of these that fits: the
/// setting, the stated `size`, a square count of numbers, and the rows.
fn board(
    rows: &[&[Word]],
    size: Option<(usize, usize)>,
    columns: Option<usize>,
) -> Option<Grid<u8>> {
    let count: usize = rows.iter().map(|row| row.len()).sum();
    (4..=MAX_CELLS).contains(&count).then_some(())?;
    let (mut seen, mut tiles) = (0_u32, Vec::with_capacity(count));
    for word in rows.iter().copied().flatten() {
        let tile = tile(word).filter(|&tile| tile <= count)? % count;
        (seen >> tile & 1 == 0).then_some(())?;
        seen |= 1 << tile;
        tiles.push(tile as u8);
    }
    let are_even = rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len());
    let of_rows = Some(rows[0].len()).filter(|&width| are_even && width > 1);
    let stated = match size {
        Some((a, b)) if a.checked_mul(b) != Some(count) => return None,
        Some((a, b)) => Some(of_rows.filter(|&width| width == a).unwrap_or(b)),
        None => None,
    };
    let square = Some(count.isqrt()).filter(|side| side * side == count);
    let width = columns.or(stated).or(square).or(of_rows)?;
    let fits = count.is_multiple_of(width) && (2..count).contains(&width);
    fits.then(|| Grid::new(count / width, width, tiles))
}

/// What is wrong with `lines`, taken for the board that they most resemble.
fn diagnose(reader: &mut Reader, lines: &[Vec<Word>], columns: Option<usize>) -> Error {
    let first = lines.first().map_or(&[][..], Vec::as_slice);
    let side = first
        .first()
        .filter(|_| first.len() == 1)
        .and_then(label)
        .filter(|side| (2..=5).contains(side));
    let words = Vec::from_iter(lines.iter().flatten().skip(usize::from(side.is_some())));
    let count = match (side, first.len()) {
        (Some(side), _) => side * side,
        (_, side @ (3 | 5)) if lines.get(1).is_some_and(|row| row.len() == side) => side * side,
        (_, count @ (9 | 25..)) => count.min(MAX_CELLS),
        _ => 16,
    };
    let mut seen = Vec::new();
    for (number, word) in (1..=count).zip(&words) {
        let read = || word.number(format_args!("tile {number} of {count}"), 0..=count - 1);
        let tile = match tile(word).filter(|&tile| tile <= count).map_or_else(read, Ok) {
            Ok(tile) if seen.contains(&(tile % count)) => {
                return word.error(format_args!("the tile {} is repeated", tile % count));
            }
            Ok(tile) => tile % count,
            Err(error) => return error,
        };
        seen.push(tile);
    }
    match (words.get(count), words.last(), columns) {
        (_, None, _) => reader.too_few("a board"),
        (_, Some(word), Some(columns)) => {
            word.error(format_args!("these numbers are no board of {columns} columns"))
        }
        (Some(extra), ..) => {
            extra.error(format_args!("too many values: `{}` follows the end", extra.excerpt()))
        }
        (None, Some(word), None) => word.error(format_args!(
            "too few values: the text ends here, before tile {} of {count} (for another size, write the rows as lines, or use --set columns=N)",
            words.len() + 1
        )),
    }
}

//! An answer as people write it: in any of the grid's forms, perhaps with the clues left in.

use std::cell::LazyCell;

use gridseek::Error;
use gridseek::grid::{Grid, Picture, Pos, Reader, TextLine, Word};

use super::cells::Splitting;
use super::titles::{self, Stroke};
use super::{MAX_SIDE, Notation, lists};

/// What fills a cell, even where `x` marks an empty one.
const SOLID: [&str; 5] = ["#", "█", "■", "▓", "●"];

/// Reads an answer of this size. `puzzle` draws the instance, whose clues may stand for empty cells.
pub fn read_answer(
    reader: &mut Reader,
    size: (usize, usize),
    notation: Notation,
    puzzle: &dyn Fn() -> Picture,
) -> Result<Grid<u8>, Error> {
    let lines = lines_of(reader, 4 * size.0 * size.1 + 64)?;
    Ok(cells_of(&lines, size, notation, puzzle, None)?.map(|cell| cell.unwrap_or(0)))
}

/// The same for a half-solved grid, with `?` for an open cell. In a line of symbols, a blank is open too.
pub(crate) fn read_entries(
    reader: &mut Reader,
    size: (usize, usize),
    notation: Notation,
    puzzle: &dyn Fn() -> Picture,
) -> Result<Grid<Option<u8>>, Error> {
    let lines = lines_of(reader, 4 * size.0 * size.1 + 64)?;
    let cells = cells_of(&lines, size, notation, puzzle, Some("?"))?;
    Ok(cells.map(|cell| cell.filter(|&value| value > 0 || !notation.is_line())))
}

/// An answer whose size only its rows show.
pub(crate) fn read_solved_grid(reader: &mut Reader, notation: Notation) -> Result<Grid<u8>, Error> {
    let mut lines = lines_of(reader, 4 * MAX_SIDE)?;
    let count = |line: &TextLine| match Splitting::Words.split(&line.text).len() {
        1 => Splitting::Packed.split(&line.text).len(),
        words => words,
    };
    let size_line = [(lines.len() - 1).to_string(), count(&lines[lines.len() - 1]).to_string()];
    if numbers(&lines[0].text) == size_line {
        lines.remove(0);
    }
    let mut size = (lines.len(), count(&lines[0]));
    if notation.is_line() {
        let side = if lines.len() == 1 { size.1.isqrt() } else { size.1 };
        size = (side, side);
    }
    if size.0.min(size.1) == 0 || size.0.max(size.1) > MAX_SIDE {
        return Err(lines[0].error(1, format_args!("a grid's side must be from 1 to {MAX_SIDE}")));
    }
    let no_clues = || Picture::of_tiles(&Grid::new(0, 0, Vec::new()));
    Ok(cells_of(&lines, size, notation, &no_clues, None)?.map(|cell| cell.unwrap_or(0)))
}

/// `None` stands for a cell with the `open` mark.
fn cells_of(
    lines: &[TextLine],
    (rows, columns): (usize, usize),
    notation: Notation,
    puzzle: &dyn Fn() -> Picture,
    open: Option<&str>,
) -> Result<Grid<Option<u8>>, Error> {
    let last = &lines[lines.len() - 1];
    let puzzle = LazyCell::new(puzzle);
    let label = |pos: Pos| {
        let cells = &puzzle.cells;
        let margins = cells.rows().checked_sub(rows).zip(cells.columns().checked_sub(columns));
        let tile =
            margins.and_then(|(top, left)| puzzle.tile(Pos::new(pos.row + top, pos.column + left)));
        tile.map_or(String::new(), |tile| tile.label.to_string())
    };
    let mut fault = None;
    for choice in choices(lines, (rows, columns)) {
        for splitting in Splitting::ALL {
            let cells =
                Vec::from_iter(choice.iter().map(|line| splitting.split_to(&line.text, columns)));
            if cells.iter().map(Vec::len).sum::<usize>() != rows * columns {
                continue;
            }
            let words = choice
                .iter()
                .zip(&cells)
                .flat_map(|(line, cells)| cells.iter().map(|cell| cell.on(line)));
            match values(&Grid::new(rows, columns, words.collect()), notation, open, &label) {
                Ok(values) => return Ok(values),
                Err(error) => fault = fault.or(Some(error)),
            }
        }
    }
    Err(fault.unwrap_or_else(|| {
        last.error(1, format_args!("expected an answer of {rows} x {columns} cells"))
    }))
}

fn numbers(text: &str) -> Vec<&str> {
    text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty() && *it != "0").collect()
}

/// The rest of the text without its titles and drawn lines. A `#` starts a comment only if words follow.
fn lines_of(reader: &mut Reader, most: usize) -> Result<Vec<TextLine>, Error> {
    let mut lines = Vec::new();
    while let Some(line) = reader.line()? {
        line.check_gap(line.number.saturating_sub(most))?;
        if lines.len() > most {
            return Err(line.error(1, "too many values: this is longer than any answer"));
        }
        let mut line = line.narrowed();
        let is_letter = |it: char| it.is_alphabetic() && !"xX".contains(it);
        if let Some(mark) =
            line.text.find('#').filter(|&mark| line.text[mark..].contains(is_letter))
        {
            line.text.truncate(mark);
        }
        let text = line.text.trim();
        let is_title = lines.is_empty()
            && text.contains(is_letter)
            && text.trim_end_matches(['*', '_', ',', ';']).ends_with(':');
        if !text.is_empty() && !is_title && !text.starts_with("```") && !titles::is_rule(text) {
            let list = lists::start_of(text).map(String::from);
            lines.push(list.map_or(line.clone(), |list| TextLine::new(list, line.number)));
        }
    }
    if lines.is_empty() { Err(reader.too_few("the cells of an answer")) } else { Ok(lines) }
}

/// The sets of lines that may be the rows: all, or without those that may be something else.
fn choices(lines: &[TextLine], (rows, columns): (usize, usize)) -> Vec<Vec<&TextLine>> {
    let first = &lines[0].text;
    let size = [rows.to_string(), columns.to_string()];
    let has_size = numbers(first).starts_with(&[&size[0], &size[1]]) && numbers(first).len() <= 3;
    let is_heading = first.starts_with("# ") && first[2..].trim().parse::<u64>().is_ok();
    let starts = if has_size || is_heading { 0..2 } else { 0..1 };
    let are_rows: [fn(&str) -> bool; 4] = [
        |_| true,
        |text| {
            titles::stroke(text) != Some(Stroke::Dashes)
                || !text.contains("--") && !text.contains('|')
        },
        |text| titles::stroke(text).is_none(),
        |text| !text.trim_start().starts_with('#'),
    ];
    let mut choices = Vec::new();
    for is_row in are_rows {
        for start in starts.clone() {
            choices.push(lines[start..].iter().filter(|line| is_row(&line.text)).collect());
        }
    }
    choices.dedup();
    choices
}

fn values(
    words: &Grid<Word>,
    notation: Notation,
    open: Option<&str>,
    label: &dyn Fn(Pos) -> String,
) -> Result<Grid<Option<u8>>, Error> {
    let shows_sums =
        |pos: Pos, text: &str| label(pos).contains('\\') && numbers(&label(pos)) == numbers(text);
    let has = |marks: &[&str]| words.cells().iter().any(|word| marks.contains(&&*word.text));
    let has_solid = has(&SOLID);
    let has_marks = has_solid || has(&["x", "X", "*"]);
    let mut values = Vec::new();
    for pos in words.positions() {
        let text = words[pos].text.as_str();
        if Some(text) == open {
            values.push(None);
            continue;
        }
        let value = match (notation, text) {
            (_, "" | "·") => Some(0),
            (Notation::Marks, _) if SOLID.contains(&text) => Some(1),
            (Notation::Marks, "x" | "X" | "□" | "░") if has_solid => Some(0),
            (Notation::Marks, "1") if has_marks && label(pos) == text => Some(0),
            (Notation::Numbers, _) if shows_sums(pos, text) => Some(0),
            (Notation::Numbers, "x" | "X" | "#" | "*" | "\\" | "█") => Some(0),
            _ => notation.value(text),
        };
        let value = value.or_else(|| (label(pos) == text).then_some(0));
        let fail = || {
            words[pos]
                .error(format_args!("expected a cell's value, found `{}`", words[pos].excerpt()))
        };
        values.push(Some(value.ok_or_else(fail)?));
    }
    Ok(Grid::new(words.rows(), words.columns(), values))
}

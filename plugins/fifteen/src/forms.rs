//! The forms in which people write a board.

use std::fmt;

use gridseek::grid::{Block, Form, Grid, Layout, Reader, Word};
use gridseek::{Error, Settings};

use crate::layout::{Boards, LABEL, value};
use crate::{MAX_CELLS, MAX_SIDE};

type Reading = Option<Result<Board, Error>>;

const FORMS: [Form<Boards, Board>; 7] = [
    Form {
        name: "rows",
        about: "a row on each line",
        read: |it, block| it.by_rows(&block.parts()),
    },
    Form {
        name: "square",
        about: "a square, wrapped over lines",
        read: |it, block| it.wrapped(&block.parts()),
    },
    Form {
        name: "sized",
        about: "a board under its size or number",
        read: |it, block| it.labelled(&block.parts(), block.index),
    },
    Form { name: "numbered", about: "a number and then the tiles", read: numbered },
    Form { name: "annotated", about: "the tiles and then a number", read: annotated },
    Form { name: "packed", about: "digits without spaces", read: packed },
    Form { name: "counted", about: "the first of so many boards", read: counted },
];

/// The tiles, 0 being the blank, and any word above them that must be the number of boards.
pub(crate) struct Board(pub Grid<u8>, pub Option<Word>);

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl fmt::Display for Board {
    /// A square number of tiles would also read as a square, so another such board gives its size.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rows = self.0.rows();
        let columns = self.0.columns();
        if rows != columns && (rows * columns).isqrt().pow(2) == rows * columns {
            writeln!(f, "{rows} {columns}")?;
        }
        self.0.fmt(f)
    }
}

pub(crate) fn read_board(reader: &mut Reader, settings: &Settings) -> Result<Grid<u8>, Error> {
    let boards = Boards { columns: settings.number("columns", 2..=MAX_CELLS / 2)? };
    let block = reader.block(&boards)?;
    refuse_own_goal(reader, &boards, &block)?;
    let advice = "; --set columns=N gives a board's width";
    let Board(board, count) = reader.choose((&boards, &block), &FORMS, settings, advice)?;
    count.inspect(|word| reader.announce_count(word));
    Ok(board)
}

/// Fails, and passes over both, if this board and the next are a start and its goal.
fn refuse_own_goal(reader: &mut Reader, boards: &Boards, block: &Block) -> Result<(), Error> {
    let is_goal = |title: &str| {
        let title = title.to_lowercase();
        let first = title.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        ["goal", "target", "final", "end"].contains(&first) && title.split_whitespace().count() <= 2
    };
    let is_goal_first = reader.title().is_some_and(is_goal);
    let next = reader.next_title(boards).unwrap_or_default();
    if next.is_some_and(|next| is_goal(next) != is_goal_first) {
        _ = reader.block(boards);
        let cause = "this board comes with a goal of its own, which is not read; delete that, and choose one with --set goal=";
        return Err(block.rows[0].words[0].error(cause));
    }
    Ok(())
}

impl Boards {
    /// Rows of one length.
    fn by_rows(&self, rows: &[&[Word]]) -> Reading {
        let width = rows.get(1).and(rows.first())?.len();
        if !(width > 1 && self.columns.is_none_or(|columns| columns == width)) {
            return None;
        }
        Some(match (1..).zip(rows).find(|(_, row)| row.len() != width) {
            Some((number, row)) => {
                let amount = if row.len() < width { "few" } else { "many" };
                let cause = format!(
                    "too {amount} values: row {number} has {}, and the first has {width}",
                    row.len()
                );
                Err(row[row.len() - 1].error(cause))
            }
            None => tiles(rows, rows.len(), width),
        })
    }

    /// The tiles of a square, or of the given width, with line breaks that mean nothing.
    fn wrapped(&self, lines: &[&[Word]]) -> Reading {
        let count: usize = lines.iter().map(|line| line.len()).sum();
        let width = self.columns.unwrap_or(count.isqrt());
        let last = lines.last()?.last()?;
        let height = if self.columns.is_some() { count / width } else { width };
        if height > 1 && width * height == count {
            return Some(tiles(lines, height, width));
        }
        let is_one_line = lines.len() == 1 || lines.iter().all(|line| line.len() == 1);
        let cause = match self.columns {
            Some(columns) => format!("these {count} values are no board of {columns} columns"),
            None => format!(
                "too few values, or too many: {count} make no square; write the rows as lines, or use --set columns=N"
            ),
        };
        (is_one_line || self.columns.is_some()).then(|| Err(last.error(cause)))
    }

    /// Under a line with the rows and columns, the side, or the board's number.
    fn labelled(&self, lines: &[&[Word]], index: usize) -> Reading {
        let (label, lines) = lines.split_first().filter(|(_, rest)| !rest.is_empty())?;
        let count = lines.iter().map(|line| line.len()).sum();
        let width = lines[0].len();
        let are_rows = lines.len() > 1 && lines.iter().all(|line| line.len() == width);
        let (rows, columns) = match Vec::from_iter(label.iter().map(number))[..] {
            [Some(a), Some(b)] if are_rows && (a, b) == (width, lines.len()) => (b, a),
            [Some(rows), Some(columns)] => (rows, columns),
            [Some(side)] if side.checked_mul(side) == Some(count) => (side, side),
            [Some(number)] => {
                // No one slip turns a board of that side into a whole square that is much smaller.
                let is_far_off = count.isqrt().pow(2) == count && number > count.isqrt() + 1;
                let is_no_size =
                    !(2..=MAX_SIDE).contains(&number) || !label[0].is_number() || is_far_off;
                let is_place = [index, index - 1].contains(&number) && number != width;
                if is_no_size || is_place {
                    return self
                        .labelled(lines, index)
                        .filter(Result::is_ok)
                        .or_else(|| self.plain(lines));
                }
                (number, number)
            }
            [None] => label[0]
                .text
                .split_once('x')
                .and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()))?,
            _ => return None,
        };
        if rows.checked_mul(columns) != Some(count) || self.columns.is_some_and(|it| it != columns)
        {
            let cause = format!(
                "line {} gives the size {rows} x {columns}, and {count} values follow",
                label[0].line
            );
            let last = lines.last()?.last()?;
            return (width > LABEL || label.len() == 1).then(|| Err(last.error(cause)));
        }
        Some(tiles(lines, rows, columns))
    }

    /// By rows or as a square, if those do not differ.
    fn plain(&self, lines: &[&[Word]]) -> Reading {
        match (self.by_rows(lines), self.wrapped(lines)) {
            (Some(Ok(rows)), Some(Ok(square))) if rows != square => Some(Err(lines[0][0].error(
                "this can be read by its rows or as a square; --set columns=N gives a board's width",
            ))),
            (_, fit @ Some(Ok(_))) | (fit @ Some(_), _) | (None, fit) => fit,
        }
    }

    /// Just these words, on one line. A smaller board could be a part of a mistyped one.
    fn within_a_line(&self, words: &[Word]) -> Reading {
        let has_shape = match self.columns {
            Some(columns) => words.len().is_multiple_of(columns),
            None => words.len().isqrt().pow(2) == words.len(),
        };
        if has_shape && words.len() >= 6 { self.wrapped(&[words]) } else { None }
    }
}

/// The row's number first, as in Korf's table. That has up to three more numbers after the tiles.
fn numbered(boards: &Boards, block: &Block) -> Reading {
    let [line] = block.parts()[..] else { return None };
    let (_, words) = line.split_first().filter(|(first, _)| number(first).is_some())?;
    let has_notes = (17..=19).contains(&words.len()) && words[16..].iter().all(Word::is_number);
    boards.within_a_line(if has_notes && boards.columns.is_none_or(|it| it == 4) {
        &words[..16]
    } else {
        words
    })
}

/// Up to ten tiles as digits without spaces: one word, or a word for each row.
fn packed(boards: &Boards, block: &Block) -> Reading {
    let words = block.parts().concat();
    let are_packed =
        words.iter().all(|word| word.text.len() > 1 && word.text.len() == words[0].text.len());
    let rows = Vec::from_iter(
        words.iter().take(11).map(|word| Vec::from_iter(word.characters().take(11))),
    );
    let rows = Vec::from_iter(rows.iter().map(Vec::as_slice));
    if !are_packed || !(6..=10).contains(&rows.concat().len()) {
        return None;
    }
    boards.by_rows(&rows).or_else(|| boards.wrapped(&rows))
}

/// The tiles, and then one number, such as the length of an answer.
fn annotated(boards: &Boards, block: &Block) -> Reading {
    let [line] = block.parts()[..] else { return None };
    boards.within_a_line(line.split_last().filter(|(last, _)| last.is_number())?.1)
}

/// The file's first line gives the number of boards.
fn counted(boards: &Boards, block: &Block) -> Reading {
    let ([count], lines) = (&block.rows[0].words[..], &block.parts()[1..]) else { return None };
    if !(block.index == 1 && count.is_number() && !lines.is_empty()) {
        return None;
    }
    let is_fit = |reading: &Result<Board, Error>| reading.is_ok();
    let with_number = || if lines.len() == 1 { boards.within_a_line(&lines[0][1..]) } else { None };
    let board =
        boards.labelled(lines, 1).filter(is_fit).or_else(|| boards.plain(lines).filter(is_fit));
    Some(
        board.or_else(with_number).filter(is_fit)?.map(|board| Board(board.0, Some(count.clone()))),
    )
}

/// A size or a number, such as `4` or `17.`
fn number(word: &Word) -> Option<usize> {
    word.text.trim_end_matches(['.', ':']).parse().ok()
}

/// The board of these words, which are just enough. The number of cells may stand for the blank.
fn tiles(lines: &[&[Word]], rows: usize, columns: usize) -> Result<Board, Error> {
    let count = rows * columns;
    let mut tiles = Vec::new();
    if count > MAX_CELLS || rows.min(columns) < 2 {
        return Err(lines[0][0].error(if count > MAX_CELLS {
            Boards::LIMIT
        } else {
            "a board needs two rows and two columns"
        }));
    }
    for (place, word) in (1..).zip(lines.iter().copied().flatten()) {
        let complain = || word.number(format_args!("tile {place} of {count}"), 0..=count - 1);
        let tile =
            (value(&word.text).filter(|&it| it <= count).map_or_else(complain, Ok)? % count) as u8;
        if tiles.contains(&tile) {
            return Err(word.error(format_args!("the tile {tile} is repeated")));
        }
        tiles.push(tile);
    }
    Ok(Board(Grid::new(rows, columns, tiles), None))
}

//! Where one board ends and the next begins. A board holds each value once, so that is where the
//! values start to repeat.

use gridseek::grid::{Layout, Row, Word};

use crate::MAX_CELLS;

/// A size or a number takes at most so many words on a line, and so many lines.
pub(crate) const LABEL: usize = 2;
/// Fewer values than this never begin another board without a blank line above them.
const SMALLEST: usize = 9;

/// Boards of tiles, with their width if the user gave it.
pub(crate) struct Boards {
    pub columns: Option<usize>,
}

/// The number that a word stands for; 0 for a mark that means the blank.
pub(crate) fn value(word: &str) -> Option<usize> {
    if matches!(word, "x" | "X" | "_" | "." | "*" | "-") { Some(0) } else { word.parse().ok() }
}

/// A set of values.
struct Values([bool; MAX_CELLS + 1]);

impl Values {
    fn of<'w>(words: impl Iterator<Item = &'w Word>) -> Self {
        let mut values = [false; MAX_CELLS + 1];
        for it in words.filter_map(|word| value(&word.text)) {
            values[it.min(MAX_CELLS)] = true;
        }
        Values(values)
    }

    fn shared_with(&self, other: &Values) -> usize {
        self.0.iter().zip(other.0).filter(|&(&a, b)| a && b).count()
    }
}

impl Boards {
    /// Whether a line holds every tile of some board, and little else.
    fn is_board(&self, row: &Row) -> bool {
        let values = Values::of(row.words.iter());
        let tiles = values.0[1..].iter().take_while(|&&is_there| is_there).count();
        let has_shape = |cells: usize| match self.columns {
            Some(columns) => cells.is_multiple_of(columns) && cells > columns,
            None => cells.isqrt().pow(2) == cells && cells >= SMALLEST || row.parts().len() > 1,
        };
        (row.words.len().saturating_sub(4).max(4)..=row.words.len().min(tiles + 1)).any(has_shape)
    }

    /// Whether `rest` repeats the values of `board`: in its first row, and as far as it goes.
    fn repeats(board: &[Row], rest: &[Row]) -> bool {
        let words = |rows| <[Row]>::iter(rows).flat_map(|row| &row.words);
        let count = words(board).count();
        let is_wide = board[0].words.len() > LABEL;
        let labels = rest.iter().take(LABEL).take_while(|row| is_wide && row.words.len() <= LABEL);
        let rest = &rest[labels.count()..];
        let following = words(rest).count().min(count);
        let values = Values::of(words(board));
        let is_mostly_old = |length: usize| {
            2 * Values::of(words(rest).take(length)).shared_with(&values) > length.max(2)
        };
        count >= 4
            && following >= count.min(SMALLEST)
            && is_mostly_old(rest[0].words.len().min(count))
            && is_mostly_old(following)
    }
}

impl Layout for Boards {
    const MOST: (usize, usize) = (MAX_CELLS + LABEL, MAX_CELLS + 4);
    const LIMIT: &'static str = "a board may have at most 256 cells, as 16 x 16 has";

    fn could_be_data(&self, word: &str) -> bool {
        value(word).is_some()
    }

    fn first_instance(&self, rows: &[Row], is_after_one_line: bool) -> Option<usize> {
        if matches!(&rows[0].words[..], [word] if word.text.len() == SMALLEST) {
            return Some(1);
        }
        let labels = rows.iter().take(LABEL).take_while(|row| row.words.len() <= LABEL).count();
        // In a list of boards each line stands alone, however bad it is.
        let boards = rows[labels..].iter().take(3).filter(|row| self.is_board(row)).count();
        if boards + usize::from(is_after_one_line && labels == 0) >= 2 {
            return Some(labels + 1);
        }
        let mut ends = (labels + 1).max(rows.len().saturating_sub(SMALLEST + LABEL))..rows.len();
        ends.find(|&end| Boards::repeats(&rows[labels..end], &rows[end..]))
    }
}

//! Reading where lines matter: a row of words, or a grid of characters.

use super::titles::is_heading;
use super::word::Spot;
use super::{Reader, TextLine, Word};
use crate::board::Grid;
use crate::error::Error;

/// The most rows and columns of a grid of characters, and the most lines above one.
const MAX_SIDE: usize = 4096;
const MAX_GAP: usize = 1 << 20;

/// The words of one line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// There is at least one.
    pub words: Vec<Word>,
    /// The lines between it and the row before that part instances: blank ones, code fences, and
    /// comments that read like a heading.
    pub gap: usize,
    /// The other comments there.
    pub comments: usize,
}

impl Reader<'_> {
    /// Passes over any titles above an instance that is read by rows: those that end in a colon, or
    /// hold a word such as "board" or "level".
    pub fn skip_headings(&mut self) -> Result<(), Error> {
        self.is_wary = true;
        self.skip_titles(true)
    }

    /// Passes over any titles above an instance that starts with a number, whatever their words.
    pub fn skip_prose(&mut self) -> Result<(), Error> {
        self.skip_titles(true)
    }

    /// The words of the next line that has any. It stops at one word more than `most`.
    pub fn row(&mut self, most: usize) -> Result<Option<Row>, Error> {
        let row = self.peek_row(0, most)?;
        for _ in row.iter().flat_map(|row| &row.words) {
            self.advance()?;
        }
        Ok(row)
    }

    /// The row that is `ahead` rows after that one, without reading on.
    pub fn peek_row(&mut self, ahead: usize, most: usize) -> Result<Option<Row>, Error> {
        self.close_line()?;
        self.row_at(ahead, most)
    }

    pub(super) fn row_at(&mut self, ahead: usize, most: usize) -> Result<Option<Row>, Error> {
        let (mut from, mut word) = ((0, self.spot), Word::default());
        for _ in 0..ahead {
            let Some((line, _)) = self.find(from, &mut word)? else { return Ok(None) };
            from = (line + 1, Spot::default());
        }
        let Some((index, mut spot)) = self.find(from, &mut word)? else { return Ok(None) };
        let is_remark = |line: &&TextLine| {
            let is_number = |text: &str| text.parse::<u32>().is_ok();
            self.syntax.comment_on(line).is_some_and(|text| !is_heading(text) && !is_number(text))
        };
        let comments = self.lines.ahead.range(from.0..index).filter(is_remark).count();
        let mut row = Row { words: Vec::new(), gap: index - from.0 - comments, comments };
        loop {
            row.words.push(std::mem::take(&mut word));
            match self.syntax.next_word(&self.lines.ahead[index], spot, &mut word)? {
                Some(after) if row.words.len() <= most => spot = after,
                _ => return Ok(Some(row)),
            }
        }
    }

    /// The next block of lines that `is_row` accepts, with its spaces, and with spaces added to
    /// make its rows equally long. A comment ends a line, and a tab goes on to a multiple of 8.
    ///
    /// Other lines part the blocks. A comment or a line of text beside the block becomes its
    /// [title](Reader::title): a `Title:` line below it, or else the nearest above. Afterwards
    /// [`error`](Reader::error) points at its first row.
    pub fn character_grid(&mut self, is_row: impl Fn(&str) -> bool) -> Result<Grid<char>, Error> {
        self.syntax.is_grid = true;
        let Some(above) = self.lines_until_row(&is_row)? else {
            self.last.line = self.lines.ahead.back().map_or(0, |line| line.number);
            return Err(self.too_few("a board"));
        };
        self.title = (0..above).rev().find_map(|index| self.text_at(index)).or(self.title.take());
        self.pass_lines(above);
        self.last = Word { text: String::new(), line: self.lines.ahead[0].number, column: 1 };
        let mut rows: Vec<Vec<char>> = Vec::new();
        while let Some(line) = self.lines.get(0)?
            && is_row(self.syntax.uncommented(line))
        {
            let mut row = Vec::new();
            for character in self.syntax.uncommented(line).chars().take(MAX_SIDE + 1) {
                let width = if character == '\t' { 8 - row.len() % 8 } else { 1 };
                let character = if character.is_whitespace() { ' ' } else { character };
                row.extend(std::iter::repeat_n(character, width));
            }
            if row.len() > MAX_SIDE || rows.len() == MAX_SIDE {
                return Err(line.error(1, format_args!("a board's side may be {MAX_SIDE} at most")));
            }
            rows.push(row);
            self.pass_lines(1);
        }
        self.pass_notes(&is_row)?;
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        Ok(Grid::from_fn(rows.len(), columns, |at| *rows[at.row].get(at.column).unwrap_or(&' ')))
    }

    /// Passes over the lines that belong to the grid above: all of them if no other follows, else
    /// those up to a blank one.
    fn pass_notes(&mut self, is_row: &impl Fn(&str) -> bool) -> Result<(), Error> {
        let next_grid = self.lines_until_row(is_row)?;
        let below = next_grid.unwrap_or(self.lines.ahead.len());
        let notes: Vec<String> = (0..below).map_while(|index| self.text_at(index)).collect();
        let named = notes.iter().find_map(|note| Some(note.strip_prefix("Title:")?.trim().into()));
        let is_own = named.is_some() || next_grid != Some(notes.len());
        self.title = named.or(self.title.take()).or(notes.first().filter(|_| is_own).cloned());
        self.pass_lines(next_grid.map_or(below, |_| if is_own { notes.len() } else { 0 }));
        self.is_at_start = false;
        Ok(())
    }

    fn lines_until_row(&mut self, is_row: &impl Fn(&str) -> bool) -> Result<Option<usize>, Error> {
        self.close_line()?;
        for index in 0.. {
            let Some(line) = self.lines.get(index)? else { break };
            if is_row(self.syntax.uncommented(line)) {
                return Ok(Some(index));
            } else if index > MAX_GAP {
                return Err(line.error(1, format_args!("no data in over {MAX_GAP} lines")));
            }
        }
        Ok(None)
    }

    /// What the line so many ahead says, without any comment mark.
    fn text_at(&self, index: usize) -> Option<String> {
        let line = &self.lines.ahead[index];
        let text = line.text.trim().trim_start_matches(self.syntax.comment.as_slice()).trim();
        (!text.is_empty() && !text.starts_with("```")).then(|| text.into())
    }
}

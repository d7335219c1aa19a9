//! Reading a board that is drawn in characters, with its spaces.

use super::{Reader, Word};
use crate::board::Grid;
use crate::error::Error;

/// The most rows and columns.
const MAX_SIDE: usize = 4096;

impl Reader<'_> {
    /// The next block of lines that `is_row` accepts, with its spaces, and with spaces added to
    /// make its rows equally long. A comment ends a line, and a tab goes on to a multiple of 8.
    ///
    /// Other lines part the blocks. A comment or a line of text beside the block becomes its
    /// [title](Reader::title): a `Title:` line below it, or else the nearest above. Afterwards
    /// [`error`](Reader::error) points at its first row.
    pub fn character_grid(&mut self, is_row: impl Fn(&str) -> bool) -> Result<Grid<char>, Error> {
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
        let first_note = if is_own { notes.first().cloned() } else { None };
        self.title = named.or(self.title.take()).or(first_note);
        self.pass_lines(next_grid.map_or(below, |_| if is_own { notes.len() } else { 0 }));
        self.has_next = Some(next_grid.is_some());
        self.is_delimited = true;
        Ok(())
    }

    fn lines_until_row(&mut self, is_row: &impl Fn(&str) -> bool) -> Result<Option<usize>, Error> {
        self.close_line()?;
        for index in 0.. {
            let Some(line) = self.lines.get(index)? else { break };
            if is_row(self.syntax.uncommented(line)) {
                return Ok(Some(index));
            }
            line.check_gap(index)?;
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

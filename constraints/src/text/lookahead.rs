//! The lines of data that lie ahead of a reader, each with what stands before it.
//!
//! A list in brackets, and a line with a puzzle among other words, are first written out as plain lines.

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};

use super::lists::{self, Brackets};
use super::titles::{self, Stroke};
use super::{cells, one_word};

/// The most text in one list.
const MAX_LIST_BYTES: usize = 1 << 28;

pub(super) struct DataLine {
    /// Without any comment.
    pub line: TextLine,
    pub stroke: Option<Stroke>,
    pub above: Above,
    /// The reader's lines up to this one.
    end: usize,
}

/// What stands between two lines of data.
#[derive(Default)]
pub(super) struct Above {
    /// The last title or comment.
    pub title: Option<String>,
    is_comment: bool,
    pub blank_lines: usize,
    pub has_rule: bool,
    is_in_appendix: bool,
}

pub(super) struct Lookahead<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// Whether a square on one line is a puzzle. If not, it is a row.
    takes_squares: bool,
    pub lines: Vec<DataLine>,
}

impl<'r, 'a> Lookahead<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>, takes_squares: bool) -> Self {
        Lookahead { reader, takes_squares, lines: Vec::new() }
    }

    pub fn get(&mut self, index: usize) -> Result<Option<&DataLine>, Error> {
        while self.lines.len() <= index
            && let Some(line) = self.scan()?
        {
            self.lines.push(line);
        }
        Ok(self.lines.get(index))
    }

    /// The text of a line that has been looked at.
    pub fn text(&self, index: usize) -> &str {
        &self.lines[index].line.text
    }

    /// The first line from this one on that is no stroke.
    pub fn solid(&mut self, from: usize) -> Result<Option<usize>, Error> {
        for index in from.. {
            let Some(DataLine { line, stroke, .. }) = self.get(index)? else { break };
            line.check_gap(index - from)?;
            if stroke.is_none() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The same from the start. Where there are only strokes, the first of them.
    pub fn first(&mut self) -> Result<usize, Error> {
        let has_dashes = |line: &DataLine| line.stroke == Some(Stroke::Dashes);
        let first = self.solid(0)?.or_else(|| self.lines.iter().position(has_dashes));
        let first = first.ok_or_else(|| self.reader.too_few("a puzzle"))?;
        let line = &self.lines[first].line;
        if line.text.trim().starts_with("pzprv3") {
            return Err(line.error(
                1,
                "this is a pzprv3 file, which is not read; export the puzzle as an address",
            ));
        }
        Ok(first)
    }

    /// Whether a line that has been looked at is a puzzle by itself.
    pub fn is_puzzle(&self, index: usize) -> bool {
        let text = self.text(index).trim();
        one_word::is_address(text) || self.takes_squares && one_word::is_long_square(text)
    }

    /// Ends an instance after so many lines, and returns them. If it is bad, the next can still be read.
    pub fn finish(mut self, count: usize) -> Result<Vec<DataLine>, Error> {
        let has_next = !matches!(self.solid(count), Ok(None));
        self.lines.truncate(count);
        let first = self.lines.iter().position(|line| line.stroke.is_none()).unwrap_or(0);
        let title =
            self.lines.iter_mut().take(first + 1).rev().find_map(|line| line.above.title.take());
        self.reader.replace_lines(0..self.lines.last().map_or(0, |line| line.end), Vec::new());
        self.reader.delimit(title, Some(has_next));
        Ok(self.lines)
    }

    fn scan(&mut self) -> Result<Option<DataLine>, Error> {
        let start = self.lines.last().map_or(0, |line| line.end);
        let mut above = Above::default();
        let mut place = start;
        while let Some(raw) = self.reader.peek_line(place)? {
            raw.check_gap(place - start)?;
            let mut line = raw.narrowed();
            if !above.is_in_appendix && one_word::is_plain_square(&line.text) {
                return Ok(Some(DataLine { line, stroke: None, above, end: place + 1 }));
            }
            let has_comment = line.text.contains('#') && !self.has_hash_cells(&line.text, place);
            if has_comment && line.text.trim_start().starts_with('#') {
                let raw = self.reader.peek_line(place)?.unwrap_or(&line);
                above.title = titles::words_of(&raw.text).or(above.title);
                above.is_comment = true;
                place += 1;
                continue;
            }
            if !self.passes_over(&line, place, &mut above)? {
                if self.write_out(&line, place, &above)? {
                    continue;
                }
                if has_comment && let Some(comment) = line.text.find('#') {
                    line.text.truncate(comment);
                }
                let stroke = titles::stroke(&line.text);
                return Ok(Some(DataLine { line, stroke, above, end: place + 1 }));
            }
            place += 1;
        }
        Ok(None)
    }

    /// Notes a line in `above`, if it is no data.
    fn passes_over(
        &mut self,
        line: &TextLine,
        place: usize,
        above: &mut Above,
    ) -> Result<bool, Error> {
        let text = line.text.trim();
        let has_fields = line.text.matches('\t').nth(1).is_some();
        if text.is_empty() && !has_fields || text.starts_with("```") {
            above.blank_lines += 1;
            above.is_in_appendix = false;
        } else if titles::is_rule(text) {
            above.has_rule = true;
        } else if titles::is_appendix(text) && (place > 0 || self.reader.instances() > 0) {
            above.is_in_appendix = true;
        } else if self.is_title(text, place)? {
            let raw = self.reader.peek_line(place)?.unwrap_or(line);
            above.title = titles::words_of(&raw.text).or(above.title.take());
            above.is_comment = false;
            above.is_in_appendix = false;
        } else {
            return Ok(above.is_in_appendix);
        }
        Ok(true)
    }

    fn is_title(&mut self, text: &str, place: usize) -> Result<bool, Error> {
        let is_letter = |it: char| it.is_alphabetic() || it == char::REPLACEMENT_CHARACTER;
        let is_section =
            text.starts_with('[') && text.ends_with(']') && !text.contains([',', '"', '\'']);
        let is_list = lists::start_of(text).is_some() && !is_section;
        if !text.contains(is_letter) || is_list || text.starts_with("pzprv3") {
            return Ok(false);
        }
        let [before, after] = self.neighbours(place);
        Ok(titles::is_title(text, [&before, &after]))
    }

    fn has_hash_cells(&mut self, text: &str, place: usize) -> bool {
        let [before, after] = self.neighbours(place);
        titles::has_hash_cells(text, [&before, &after])
    }

    /// The reader's lines before and after that at `place`; empty where there is none.
    fn neighbours(&mut self, place: usize) -> [String; 2] {
        [place.checked_sub(1), Some(place + 1)].map(|place| {
            let line = place.and_then(|place| self.reader.peek_line(place).ok()?);
            line.map_or(String::new(), |line| line.text.clone())
        })
    }

    /// Replaces a list, or a line with puzzles among other words, by plain lines. Returns whether it did.
    fn write_out(&mut self, line: &TextLine, place: usize, above: &Above) -> Result<bool, Error> {
        let text = line.text.trim();
        if let Some(opening) = lists::start_of(text)
            && let Some((list, length)) = self.whole_list(line, opening, place)?
        {
            let texts = lists::as_lines(&list).map_err(|cause| line.error(1, cause))?;
            // A list with a row on each line keeps its line numbers.
            let lines = (0..)
                .zip(texts)
                .map(|(row, text)| TextLine::new(text, line.number + row.min(length - 1)));
            self.reader.replace_lines(place..place + length, lines.collect());
            return Ok(true);
        }
        if one_word::is_long_square(text) {
            return Ok(false);
        }
        let found = one_word::find(text);
        let is_puzzle = |word: &str| self.takes_squares || one_word::is_address(word);
        let is_alone = found.first().is_some_and(|word| word.len() == text.len());
        if is_alone || !found.iter().any(|word| is_puzzle(&text[word.clone()])) {
            return Ok(false);
        }
        let texts = one_word::set_apart(text, &found, !above.is_comment);
        let lines = texts.into_iter().map(|text| TextLine::new(text, line.number));
        self.reader.replace_lines(place..place + 1, lines.collect());
        Ok(true)
    }

    /// The list that begins with `opening`, and its number of lines. `None` if more follows on its last line.
    fn whole_list(
        &mut self,
        first: &TextLine,
        opening: &str,
        place: usize,
    ) -> Result<Option<(String, usize)>, Error> {
        let mut brackets = Brackets::default();
        let mut list = String::new();
        let mut text = opening.to_owned();
        for length in 1.. {
            if let Some(end) = brackets.end_in(&text) {
                let after = text[end..].split('#').next().unwrap_or_default();
                let is_whole = cells::Splitting::Words.split(after).is_empty();
                return Ok(if is_whole { Some((list + &text[..end], length)) } else { None });
            }
            list.extend([&text, "\n"]);
            match self.reader.peek_line(place + length)? {
                Some(next) if list.len() < MAX_LIST_BYTES => {
                    next.check_gap(length / 16)?;
                    text = next.narrowed().text;
                }
                _ => break,
            }
        }
        Err(first.error(1, "the bracket on this line is never closed"))
    }
}

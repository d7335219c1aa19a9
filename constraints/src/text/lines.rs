//! Telling the lines of data in a file from the titles and gaps between them.

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};

/// The lines of one instance, which a parser takes one by one.
pub struct Paragraph {
    title: Option<String>,
}

/// The next line of data, and what lies before it.
pub struct Next {
    /// The line.
    pub line: TextLine,
    /// The last title or comment before it.
    pub title: Option<String>,
    /// Whether a blank line comes before it.
    pub is_apart: bool,
    /// How many lines come before it.
    pub skipped: usize,
}

/// Looks at the first line of data that is at least so many `ahead`, without reading on.
pub fn next_data(reader: &mut Reader, ahead: usize) -> Result<Option<Next>, Error> {
    let mut title = None;
    let mut is_apart = false;
    for skipped in ahead.. {
        let Some(line) = reader.peek_line(skipped)? else { break };
        line.check_gap(skipped)?;
        let text = line
            .text
            .trim_matches(|it: char| it.is_whitespace() || "\u{feff}\u{200b}".contains(it));
        if text.trim_matches([',', ';']).is_empty() || text.starts_with("```") {
            is_apart = true;
        } else if is_title(text) {
            let words = text.trim_start_matches('#').trim().trim_end_matches([':', ',', ';']);
            title = Some(words.to_owned()).filter(|words| !words.is_empty()).or(title);
        } else {
            return Ok(Some(Next { line: line.clone(), title, is_apart, skipped }));
        }
    }
    Ok(None)
}

/// A comment, or a line that starts with a word which no grid could hold: a capitalised one, or one
/// with a letter beyond `p` but for `x`.
fn is_title(text: &str) -> bool {
    let word = text
        .trim_start_matches(['*', '_'])
        .split(|it: char| !it.is_alphabetic())
        .next()
        .unwrap_or_default();
    let is_capitalised = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_prose = word.len() > 2
        && word.len() < 24
        && word.contains(|it: char| it.to_ascii_lowercase() > 'p' && !"xX".contains(it));
    text.starts_with('#') || (is_capitalised || is_prose) && !super::Address::is_one(text)
}

impl Paragraph {
    /// Begins an instance, and takes its first line.
    pub fn open(reader: &mut Reader) -> Result<(Self, TextLine), Error> {
        let next = next_data(reader, 0)?.ok_or_else(|| reader.too_few("a puzzle"))?;
        Ok((Paragraph { title: next.title.clone() }, next.take(reader)?))
    }

    /// Takes further lines, as long as `belongs` says so of each and those before it.
    pub fn take_while(
        &self,
        reader: &mut Reader,
        lines: &mut Vec<TextLine>,
        mut belongs: impl FnMut(&mut Reader, &Next, &[TextLine]) -> bool,
    ) -> Result<(), Error> {
        while let Some(next) = next_data(reader, 0)?.filter(|next| belongs(reader, next, lines)) {
            if lines.len() > 4 * super::MAX_SIDE {
                return Err(next
                    .line
                    .error(1, format_args!("a grid's side may be {} at most", super::MAX_SIDE)));
            }
            lines.push(next.take(reader)?);
        }
        Ok(())
    }

    /// Ends the instance. If it turns out to be bad, the next can still be read.
    pub fn close(self, reader: &mut Reader) {
        let has_next = !matches!(next_data(reader, 0), Ok(None));
        reader.delimit(self.title, Some(has_next));
    }

    /// Gives the instance this title.
    pub fn name(&mut self, title: &str) {
        self.title = Some(title.into());
    }
}

impl Next {
    fn take(self, reader: &mut Reader) -> Result<TextLine, Error> {
        (0..=self.skipped).try_for_each(|_| reader.line().map(drop))?;
        Ok(self.line)
    }
}

//! Files of many instances.

use std::io::Read;
use std::marker::PhantomData;
use std::path::Path;

use super::{Puzzle, Reader, Word};
use crate::error::Error;
use crate::settings::Settings;

/// Whether a file may hold many instances, and how their answers are then laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collection {
    /// One instance a file.
    No,
    /// Many, and each answer is one line.
    OneLineAnswers,
    /// Many, and each answer gets a `#` line above it.
    LongAnswers,
}

/// An instance, with what its file says of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry<P> {
    /// The instance, or what is wrong with it.
    pub puzzle: Result<P, Error>,
    /// Its place in the file, from 1.
    pub index: usize,
    /// The title or comment beside it.
    pub title: Option<String>,
    /// The parser's doubts.
    pub warnings: Vec<String>,
    /// Whether the file holds no other.
    pub is_alone: bool,
}

impl<P> Entry<P> {
    /// The same entry with its instance converted.
    pub fn map<Q>(self, convert: impl FnOnce(P) -> Q) -> Entry<Q> {
        let Entry { puzzle, index, title, warnings, is_alone } = self;
        Entry { puzzle: puzzle.map(convert), index, title, warnings, is_alone }
    }
}

/// The instances of a text, read one by one. An error means that the rest cannot be read, and is the last.
pub struct Instances<'a, P> {
    reader: Reader<'a>,
    settings: Settings,
    has_ended: bool,
    puzzle: PhantomData<P>,
}

impl<'a, P: Puzzle> Instances<'a, P> {
    /// The instances in `text`.
    pub fn new(text: impl Read + 'a, settings: &Settings) -> Self {
        let reader = Reader::new(text);
        let settings = settings.clone();
        Instances { reader, settings, has_ended: false, puzzle: PhantomData }
    }

    /// Tells the parser the file's name. Some formats differ in nothing else.
    pub fn of_file(mut self, path: &Path) -> Self {
        self.reader.extension = path.extension().map(|it| it.to_string_lossy().to_lowercase());
        self
    }

    fn read(&mut self) -> Result<Option<Entry<P>>, Error> {
        let reader = &mut self.reader;
        if reader.instances > 0 && !reader.has_next() {
            return reader.check_count().map(|()| None);
        }
        reader.is_at_start = true;
        reader.is_delimited = false;
        reader.has_next = None;
        let puzzle = match P::parse(reader, &self.settings) {
            Err(error @ Error::Input { .. }) if reader.is_delimited => Err(error),
            other => Ok(other?),
        };
        reader.end_instance(P::COLLECTION)?;
        let index = reader.instances;
        let warnings = std::mem::take(&mut reader.warnings);
        let title = reader.title.take();
        let is_alone = index == 1 && !reader.has_next();
        if is_alone {
            reader.check_count()?;
        }
        Ok(Some(Entry { puzzle, index, title, warnings, is_alone }))
    }
}

impl<P: Puzzle> Iterator for Instances<'_, P> {
    type Item = Result<Entry<P>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.has_ended { None } else { self.read().transpose() };
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl Reader<'_> {
    /// Says that the text of this instance, which has this `title`, is read to its end. If it turns
    /// out to be bad, the next can still be read. Unless `has_next` says, any word left begins that.
    pub fn delimit(&mut self, title: Option<String>, has_next: Option<bool>) {
        self.title = title;
        self.has_next = has_next;
        self.is_delimited = true;
        self.is_at_start = false;
    }

    /// Takes `word` for the number of instances. The file is refused at its end if that is not so.
    pub fn announce_count(&mut self, word: &Word) {
        self.announced = Some(word.clone());
    }

    /// Whether anything follows. What cannot be read is left for the next instance to report.
    fn has_next(&mut self) -> bool {
        self.has_next.unwrap_or_else(|| !self.rows.is_empty() || !self.at_end().unwrap_or(false))
    }

    /// Fails if more follows than may: anything after a lone instance, or a word on the last line of one.
    pub(super) fn end_instance(&mut self, collection: Collection) -> Result<(), Error> {
        self.instances += 1;
        self.is_at_start = false;
        match collection {
            Collection::No if self.has_next == Some(true) => {
                Err(self.error("too many values: another instance follows"))
            }
            _ if self.has_next.is_some() => Ok(()),
            Collection::No => self.finish(),
            _ if !self.is_delimited && !self.ends_line()? => self.finish(),
            _ => Ok(()),
        }
    }

    pub(super) fn check_count(&mut self) -> Result<(), Error> {
        let count = self.instances;
        self.announced.take().filter(|word| word.text.parse() != Ok(count)).map_or(Ok(()), |word| {
            Err(word.error(format_args!(
                "{} is neither a board's size nor the number of boards, {count}",
                word.text
            )))
        })
    }
}

//! Files of many instances.

use std::io::Read;
use std::marker::PhantomData;

use super::{Puzzle, Reader};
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
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry<P> {
    /// The instance.
    pub puzzle: P,
    /// Its place in the file, from 1.
    pub index: usize,
    /// The title or comment beside it.
    pub title: Option<String>,
    /// The parser's doubts.
    pub warnings: Vec<String>,
    /// Whether more follows in the file.
    pub has_next: bool,
}

/// The instances of a text, read one by one. There is at least one, and an error is the last.
pub struct Instances<'a, P> {
    reader: Reader<'a>,
    settings: Settings,
    has_next: bool,
    puzzle: PhantomData<P>,
}

impl<'a, P: Puzzle> Instances<'a, P> {
    /// The instances in `text`.
    pub fn new(text: impl Read + 'a, settings: &Settings) -> Self {
        let (reader, settings) = (Reader::new(text), settings.clone());
        Instances { reader, settings, has_next: true, puzzle: PhantomData }
    }

    fn read(&mut self) -> Result<Entry<P>, Error> {
        let reader = &mut self.reader;
        (reader.is_at_start, reader.is_wary) = (true, false);
        let puzzle = P::parse(reader, &self.settings)?;
        self.has_next = reader.end_instance(P::COLLECTION)?;
        Ok(Entry {
            puzzle,
            index: reader.instances,
            title: reader.title.take(),
            warnings: std::mem::take(&mut reader.warnings),
            has_next: self.has_next,
        })
    }
}

impl<P: Puzzle> Iterator for Instances<'_, P> {
    type Item = Result<Entry<P>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        std::mem::take(&mut self.has_next).then(|| self.read())
    }
}

impl Reader<'_> {
    /// How many instances of this text are read so far.
    pub fn instances(&self) -> usize {
        self.instances
    }

    /// Takes the word read last for the number of instances. If it is not, the reader warns.
    pub fn announce_count(&mut self) {
        self.announced = Some(self.last.clone());
    }

    /// Returns whether another instance follows.
    pub(super) fn end_instance(&mut self, collection: Collection) -> Result<bool, Error> {
        (self.instances, self.is_at_start) = (self.instances + 1, false);
        // A grid has passed over its notes, so any line that is left leads to another.
        let has_next =
            if self.syntax.is_grid { self.lines.get(0)?.is_some() } else { !self.at_end()? };
        if has_next && (collection == Collection::No || !self.ends_line()?) {
            self.syntax.separators = "";
            return self.finish().map(|()| false);
        }
        let count = self.instances;
        if let Some(word) = self.announced.take_if(|_| !has_next)
            && word.text.parse() != Ok(count)
        {
            self.warnings.push(format!(
                "line {}: {} was taken for the number of instances, but there are {count}",
                word.line, word.text
            ));
        }
        Ok(has_next)
    }
}

//! `--best`: the best scores known from elsewhere.

use std::collections::HashMap;
use std::path::Path;

use gridseek::Score;
use gridseek::grid::Reader;

use super::Comparison;
use crate::exit::{Failure, Result};
use crate::files;
use crate::record::Record;

pub struct Known {
    file: String,
    scores: Vec<Option<Score>>,
}

impl Known {
    pub fn read(path: &Path) -> Result<Self> {
        let scores = files::read(path, |text| {
            let (mut reader, mut scores) = (Reader::new(text), Vec::new());
            while !reader.at_end()? {
                scores.push(match reader.peek(0)?.is_some_and(|word| word.text == "-") {
                    true => reader.word("-").map(|_| None)?,
                    false => Some(reader.number("a score or -", Score::MIN..=Score::MAX)?),
                });
                if !reader.ends_line()? {
                    return Err(reader.error("expected one score a line"));
                }
            }
            Ok(scores)
        })?;
        Ok(Known { file: files::name(path), scores })
    }

    /// The score for each of `places`, which are a file and an index. The lines are for just those,
    /// or for the whole of their one file.
    pub fn at(
        &self,
        places: &[(String, usize)],
    ) -> Result<HashMap<(String, usize), Option<Score>>> {
        let (lines, count) = (self.scores.len(), places.len());
        let is_listed =
            |(file, index): &(String, usize)| *file == places[0].0 && (1..=lines).contains(index);
        if lines == count {
            Ok(places.iter().cloned().zip(self.scores.iter().copied()).collect())
        } else if places.iter().all(is_listed) {
            Ok(places
                .iter()
                .cloned()
                .map(|(file, index)| ((file, index), self.scores[index - 1]))
                .collect())
        } else {
            Err(Failure::at(
                &self.file,
                format_args!("it has {lines} scores for {count} instances"),
            ))
        }
    }
}

impl Comparison<'_> {
    pub fn know(&mut self, scores: &HashMap<(String, usize), Option<Score>>) {
        for group in &mut self.groups {
            let place = |run: &Record| (run.instance.clone(), run.index.unwrap_or(1));
            let known = group.runs().find_map(|run| *scores.get(&place(run))?);
            group.known = known;
        }
    }
}

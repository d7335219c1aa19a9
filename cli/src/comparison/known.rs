//! `--best`: the best scores known from elsewhere.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use gridseek::Score;
use gridseek::grid::Reader;

use super::Comparison;
use crate::exit::{Failure, Result};
use crate::files;

pub struct Known {
    file: String,
    scores: Vec<Option<Score>>,
}

impl Known {
    pub fn read(path: &Path) -> Result<Self> {
        let scores = files::read(path, |text| {
            let (mut reader, mut scores) = (Reader::new(text), Vec::new());
            reader.skip_prose()?;
            while let Some(row) = reader.row(1)? {
                scores.push(match &row.words[..] {
                    [word] if word.text == "-" => None,
                    [word] => Some(word.number("a score or -", Score::MIN..=Score::MAX)?),
                    _ => return Err(reader.error("expected one score a line")),
                });
            }
            Ok(scores)
        })?;
        Ok(Known { file: files::name(path), scores })
    }

    /// The score for each of `places`, which are a file and an index. The lines are for just those,
    /// or for the whole of their one file.
    pub fn at<F: Eq + Hash>(
        &self,
        places: Vec<(F, usize)>,
    ) -> Result<HashMap<(F, usize), Option<Score>>> {
        let (lines, count) = (self.scores.len(), places.len());
        let is_listed =
            |(file, index): &(F, usize)| *file == places[0].0 && (1..=lines).contains(index);
        if lines == count {
            Ok(places.into_iter().zip(self.scores.iter().copied()).collect())
        } else if places.iter().all(is_listed) {
            Ok(places
                .into_iter()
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
            let mut runs = group.rows.iter().flat_map(|row| &row.runs);
            group.known = runs
                .find_map(|run| *scores.get(&(run.instance.clone(), run.index.unwrap_or(1)))?);
        }
    }
}

//! `--best`: the best scores known from elsewhere.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use gridseek::Score;
use gridseek::grid::Reader;
use indexmap::{IndexMap, IndexSet};

use super::Comparison;
use crate::record::Record;
use crate::{Result, failure};

pub struct Known {
    file: String,
    scores: Vec<Option<Score>>,
}

impl Known {
    /// Reads the `text` of the file of this name.
    pub fn read(file: String, text: &mut dyn Read) -> Result<Self> {
        let mut reader = Reader::new(text);
        let mut scores = Vec::new();
        while !reader.at_end()? {
            if reader.peek(0)?.is_some_and(|word| word.text == "-") {
                reader.word("-")?;
                scores.push(None);
            } else {
                scores.push(Some(reader.number("a score or -", Score::MIN..=Score::MAX)?));
            }
            if !reader.ends_line()? {
                return Err(reader.error("expected one score a line"));
            }
        }
        Ok(Known { file, scores })
    }

    /// The score for each of `places`, which are a file and an index. The lines are for just those,
    /// or for the whole of their one file.
    pub fn at(
        &self,
        places: &[(String, usize)],
    ) -> Result<HashMap<(String, usize), Option<Score>>> {
        let lines = self.scores.len();
        let count = places.len();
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
            Err(failure(format_args!("{}: it has {lines} scores for {count} instances", self.file)))
        }
    }
}

/// The places of the instances of these runs, in the order of their files.
///
/// Runs that were made side by side are recorded as they end. So a file comes where it is first named, but
/// after those that stood before it on a command line.
pub fn places(runs: &[Record]) -> Vec<(String, usize)> {
    let mut before = IndexMap::<&str, IndexSet<&str>>::new();
    for run in runs {
        before.entry(&run.instance).or_default().extend(run.previous_file.as_deref());
    }
    for run in runs {
        if let Some(earlier) = run.next_file.as_deref().and_then(|next| before.get_mut(next)) {
            earlier.insert(&run.instance);
        }
    }
    let mut met = HashSet::new();
    let mut files = IndexSet::new();
    let mut stack = Vec::from_iter(before.keys().rev().copied());
    while let Some(&file) = stack.last() {
        if met.insert(file) {
            stack.extend(before.get(file).into_iter().flatten().filter(|it| !met.contains(*it)));
        } else {
            files.insert(file);
            stack.pop();
        }
    }
    let places = runs.iter().map(|run| (run.instance.clone(), run.index.unwrap_or(1)));
    let mut places = Vec::from_iter(IndexSet::<_>::from_iter(places));
    places.sort_by_key(|(file, index)| (files.get_index_of(file.as_str()), *index));
    places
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

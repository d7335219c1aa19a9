//! The instances that a command works on: those of its files that `--index` selects, one by one.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use gridseek::{Collection, Entry, Error, Settings};

use crate::exit::{Failure, Result, say};
use crate::files;
use crate::item::Item;
use crate::registry::Kind;

#[derive(Args, Clone, Default)]
pub struct Selection {
    /// Only these instances of each file, counted from 1, as in 3,7-9
    #[arg(long = "index", value_name = "LIST", value_delimiter = ',', value_parser = parse_range)]
    ranges: Vec<RangeInclusive<usize>>,
}

fn parse_range(text: &str) -> std::result::Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected numbers from 1, or rising ranges, as in 3,7-9".into()),
    }
}

impl Selection {
    fn holds(&self, index: usize) -> bool {
        self.ranges.is_empty() || self.ranges.iter().any(|range| range.contains(&index))
    }

    /// The last index that it asks for.
    fn last(&self) -> Option<usize> {
        self.ranges.iter().map(|range| *range.end()).max()
    }

    /// Whether `first` is the only selected instance of `paths`.
    pub fn is_single(&self, first: &Item, paths: &[PathBuf]) -> bool {
        paths.len() == 1 && self.last().map_or(first.is_alone, |last| last == first.index)
    }

    /// The instances of a file, which `text` holds. Unless it is to read them `all`, it gives only
    /// the selected ones. It prints the parser's warnings on those.
    pub fn read<'a>(
        &'a self,
        kind: &'a Kind,
        settings: &Settings,
        path: &Path,
        text: Box<dyn Read + 'a>,
        all: bool,
    ) -> impl Iterator<Item = Result<Item>> + use<'a> {
        let mut entries = kind.maker.read(path, text, settings);
        let path = Arc::<Path>::from(path);
        let mut index = 0;
        let mut has_ended = false;
        let next = move || {
            if has_ended || !all && self.last() == Some(index) {
                return None;
            }
            index += 1;
            let path = path.clone();
            let is_selected = self.holds(index);
            let complaint = |is_alone: bool, error| {
                files::complaint(&path, (!is_alone).then_some(index), error)
            };
            let entry = entries.next();
            has_ended = !matches!(entry, Some(Ok(_)));
            let (instance, title, is_alone) = match entry {
                Some(Ok(Entry { puzzle, title, warnings, is_alone, .. })) => {
                    if is_selected {
                        for doubt in warnings {
                            say(format_args!("warning: {}: {doubt}", files::name(&path)));
                        }
                    }
                    (puzzle, title, is_alone)
                }
                Some(Err(error @ Error::Input { .. }))
                    if kind.collection == Collection::No && is_selected =>
                {
                    (Err(error), None, true)
                }
                Some(Err(error)) => {
                    return Some(Err(complaint(kind.collection == Collection::No, error)));
                }
                None => {
                    let lack =
                        format_args!("--index asks for more than its {} instances", index - 1);
                    return (self.last() >= Some(index))
                        .then(|| Err(Failure::at(files::name(&path), lack)));
                }
            };
            let instance = instance.map_err(|error| complaint(is_alone, error).to_string());
            Some(Ok(Item { instance, path, index, title, is_alone, is_selected }))
        };
        std::iter::from_fn(next)
            .filter(move |item| all || item.as_ref().map_or(true, |it| it.is_selected))
    }

    /// The same for each file in turn.
    pub fn of_files<'a>(
        &'a self,
        kind: &'a Kind,
        settings: &'a Settings,
        paths: &'a [PathBuf],
        all: bool,
    ) -> impl Iterator<Item = Result<Item>> + 'a {
        paths.iter().flat_map(move |path| -> Box<dyn Iterator<Item = _>> {
            match files::open(path) {
                Ok(text) => Box::new(self.read(kind, settings, path, text, all)),
                Err(failure) => Box::new(std::iter::once(Err(failure))),
            }
        })
    }

    /// The selected instances of a file, and how many it holds in all.
    pub fn with_total(
        &self,
        kind: &Kind,
        path: &Path,
        settings: &Settings,
    ) -> Result<(Vec<Item>, usize)> {
        let mut items = Vec::new();
        let mut total = 0;
        for item in self.read(kind, settings, path, files::open(path)?, true) {
            match item {
                Err(_) if self.last().is_some_and(|last| last <= total) => break,
                item => items.extend(Some(item?).filter(|item| item.is_selected)),
            }
            total += 1;
        }
        Ok((items, total))
    }

    /// The only selected instance of a file.
    pub fn one(&self, kind: &Kind, path: &Path, settings: &Settings) -> Result<Item> {
        only(
            self.read(kind, settings, path, files::open(path)?, false)
                .take(2)
                .collect::<Result<_>>()?,
            path,
        )
    }
}

pub fn only(items: Vec<Item>, path: &Path) -> Result<Item> {
    let several = "it holds several instances; choose one with --index";
    <[Item; 1]>::try_from(items)
        .map(|[item]| item)
        .map_err(|_| Failure::at(files::name(path), several))
}

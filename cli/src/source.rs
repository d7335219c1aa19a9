//! The instances that a command works on: those of its files that `--index` selects, one by one.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use gridseek::{Collection, Settings};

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
    pub fn is_everything(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn holds(&self, index: usize) -> bool {
        self.is_everything() || self.ranges.iter().any(|range| range.contains(&index))
    }

    /// The last index that it asks for.
    fn last(&self) -> Option<usize> {
        self.ranges.iter().map(|range| *range.end()).max()
    }

    /// The selected instances of a file, which `text` holds. It prints the parser's warnings.
    pub fn read<'a>(
        &'a self,
        kind: &'a Kind,
        path: &Path,
        text: Box<dyn Read + 'a>,
        settings: &Settings,
    ) -> impl Iterator<Item = Result<Item>> + use<'a> {
        let (mut items, path) = ((kind.read)(text, settings), Arc::<Path>::from(path));
        let (mut count, mut has_any, mut has_ended) = (0, false, false);
        std::iter::from_fn(move || {
            while !has_ended && self.last() != Some(count) {
                count += 1;
                match items.next() {
                    Some(Ok(item)) if self.holds(count) => {
                        has_any = true;
                        for doubt in &item.warnings {
                            say(format_args!("warning: {}: {doubt}", files::name(&path)));
                        }
                        return Some(Ok(Item { path: path.clone(), ..item }));
                    }
                    Some(Ok(_)) => continue,
                    Some(Err(error)) => {
                        has_ended = true;
                        let index = (kind.collection != Collection::No).then_some(count);
                        return Some(Err(files::complaint(&path, index, error)));
                    }
                    None => has_ended = true,
                }
                let lack = format!("--index asks for more than its {} instances", count - 1);
                if !has_any {
                    return Some(Err(Failure::at(files::name(&path), lack)));
                } else if !self.is_everything() {
                    say(format_args!("warning: {}: {lack}", files::name(&path)));
                }
            }
            None
        })
    }

    /// The selected instances of each file in turn.
    pub fn of_files<'a>(
        &'a self,
        kind: &'a Kind,
        paths: &'a [PathBuf],
        settings: &'a Settings,
    ) -> impl Iterator<Item = Result<Item>> + 'a {
        paths.iter().flat_map(move |path| -> Box<dyn Iterator<Item = _>> {
            match files::open(path) {
                Ok(text) => Box::new(self.read(kind, path, text, settings)),
                Err(failure) => Box::new(std::iter::once(Err(failure))),
            }
        })
    }

    /// The only selected instance of a file.
    pub fn one(&self, kind: &Kind, path: &Path, settings: &Settings) -> Result<Item> {
        let items = self.read(kind, path, files::open(path)?, settings).take(2);
        let several = "it holds several instances; choose one with --index";
        let one = <[Item; 1]>::try_from(items.collect::<Result<Vec<_>>>()?);
        one.map(|[item]| item).map_err(|_| Failure::at(files::name(path), several))
    }
}

//! The instances of `solve`: those that must be known before the first search, and the rest as a stream.

use gridseek::Settings;

use crate::answers::AnswerFile;
use crate::arguments::Solve;
use crate::destination::Destination;
use crate::exit::{Failure, Result};
use crate::instance::Instance;
use crate::item::Item;
use crate::registry::Kind;

/// The first readable instance sets the default limits. It is looked for only among so many.
const MOST_UNREADABLE: usize = 1000;

/// An instance, with its place among the answers.
pub type Numbered = (usize, Item);

pub struct Input<'a> {
    /// Those that are read already. Where answers are kept, also those that are not selected.
    pub opening: Vec<Item>,
    rest: Box<dyn Iterator<Item = Result<Item>> + 'a>,
    /// Whether just one is selected.
    pub is_single: bool,
}

impl<'a> Input<'a> {
    /// `None` if no instance is selected.
    pub fn open(
        kind: &'a Kind,
        settings: &'a Settings,
        options: &'a Solve,
        destination: Option<&Destination>,
    ) -> Result<Option<Self>> {
        let paths = &options.files;
        let is_kept = destination.is_some_and(Destination::is_regular) || options.start.is_some();
        let is_held = destination.is_some_and(Destination::has_contents) || options.start.is_some();
        // Held answers are matched against all the instances. Without any, a pipe is read as it comes.
        let reads_all = is_kept && (is_held || paths.iter().all(|path| path.is_file()));

        let mut rest = options.selection.of_files(kind, settings, paths, is_kept);
        let mut opening = Vec::new();
        let mut selected = 0;
        for item in rest.by_ref() {
            let item = item?;
            selected += usize::from(item.is_selected);
            let is_enough =
                item.is_selected && (item.instance.is_ok() || selected >= MOST_UNREADABLE);
            opening.push(item);
            if is_enough && !reads_all {
                break;
            }
        }
        let Some(first) = opening.iter().find(|item| item.is_selected) else { return Ok(None) };
        let is_single = options.selection.is_single(first, paths);
        if is_single {
            first.instance()?;
            for item in rest.by_ref() {
                opening.push(item?);
            }
        } else if options.part.is_some() {
            return Err(Failure::new("--part is for one instance; choose it with --index"));
        }
        Ok(Some(Input { opening, rest: Box::new(rest), is_single }))
    }

    pub fn first_readable(&self) -> Option<&dyn Instance> {
        self.opening.iter().filter(|item| item.is_selected).find_map(|item| item.instance().ok())
    }

    /// The selected instances. Each that is read from now on gets a place among the `answers`.
    pub fn into_selected(
        self,
        answers: Option<&'a AnswerFile>,
    ) -> impl Iterator<Item = Result<Numbered>> {
        let rest = self.rest.inspect(move |item| {
            if let (Ok(item), Some(answers)) = (item, answers) {
                answers.book().add(item);
            }
        });
        let all = self.opening.into_iter().map(Ok).chain(rest).enumerate();
        all.filter_map(|(number, item)| match item {
            Ok(item) if item.is_selected => Some(Ok((number, item))),
            Ok(_) => None,
            Err(failure) => Some(Err(failure)),
        })
    }
}

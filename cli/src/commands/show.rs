use std::io;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use gridseek::grid::{Picture, Reader};
use gridseek::{Goal, Settings, Violation};

use super::book;
use crate::arguments::Show;
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::instance::Submission;
use crate::item::Item;
use crate::pictures::{Replay, as_svg, as_text};
use crate::registry::Kind;
use crate::{answers, files, source};

pub fn run(kind: &Kind, show: &Show) -> Result {
    let settings = show.set.settings([kind.settings])?;
    let inputs = std::iter::once(&show.instance).chain(&show.answer).chain(&show.from);
    let output = show.html.as_ref().or(show.svg.as_ref()).or(show.book.as_ref());
    let output = output.map(|path| Destination::new(path, inputs)).transpose()?;
    if show.link {
        return print_links(kind, show, &settings);
    } else if let (Some(_), Some(output)) = (&show.book, &output) {
        return book::write(kind, show, &settings, output);
    }
    let (item, total) = match show.answer {
        Some(_) => {
            let (items, total) = show.selection.with_total(kind, &show.instance, &settings)?;
            (source::only(items, &show.instance)?, total)
        }
        None => (show.selection.one(kind, &show.instance, &settings)?, 1),
    };
    item.instance()?;
    let mut submission = None;
    if let Some(path) = &show.answer {
        let piece = answers::to_items(kind, path, std::slice::from_ref(&item), total)?.remove(0);
        submission = valid_answer(&item, &piece, path)?;
    }
    let draw = |take: &mut dyn FnMut(Picture)| draw(kind, show, &item, submission.as_deref(), take);

    let wrong_entry = match output {
        Some(output) if show.svg.is_some() => {
            let mut last = None;
            draw(&mut |picture| last = Some(picture))?;
            output.write(&last.as_ref().map(as_svg).unwrap_or_default())?;
            None
        }
        Some(output) => {
            let mut replay = Replay::default();
            let wrong_entry = draw(&mut |picture| replay.add(&picture))?;
            if wrong_entry.is_none() {
                output.write(&replay.page(&format!("{}: {}", kind.name, item.name())))?;
            }
            wrong_entry
        }
        None => {
            let coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
            let mut printed = Ok(());
            let wrong_entry = draw(&mut |picture| match &printed {
                Ok(()) => printed = print(as_text(&picture, coloured)),
                // A plugin's drawing cannot be called off, and a long one would keep the pipe waiting.
                Err(Failure::ClosedPipe) => std::process::exit(0),
                Err(_) => {}
            })?;
            printed?;
            wrong_entry
        }
    };
    let Some(violation) = wrong_entry else { return Ok(Exit::Done) };
    print(format_args!("a wrong entry: {violation}\n"))?;
    Ok(Exit::Refuted)
}

/// The answer in a `piece` of the file `path`; `None` for `-1`.
pub(super) fn valid_answer<'a>(
    item: &'a Item,
    piece: &answers::Piece,
    path: &Path,
) -> Result<Option<Box<dyn Submission + 'a>>> {
    if piece.is_missing() {
        return Err(Failure::at(
            files::name(path),
            format_args!("it has no answer to {}", item.name()),
        ));
    }
    let submission = piece.read(item, path)?;
    if let Some(Err(violation)) = submission.as_ref().map(|submission| submission.check()) {
        return Err(Failure::at(
            files::name(path),
            format_args!("not a valid answer: {violation}"),
        ));
    }
    Ok(submission)
}

pub(super) fn draws_nothing(kind: &Kind) -> Failure {
    Failure::new(format_args!("{} draws no pictures; its `Puzzle::draw` is not written", kind.name))
}

/// Hands `take` each picture. Returns any wrong entry of `--from`.
fn draw(
    kind: &Kind,
    show: &Show,
    item: &Item,
    submission: Option<&dyn Submission>,
    take: &mut dyn FnMut(Picture),
) -> Result<Option<Violation>> {
    let instance = item.instance()?;
    // The last picture gets more words.
    let mut held = None;
    let hold = &mut |picture| {
        if let Some(earlier) = held.replace(picture) {
            take(earlier);
        }
    };
    let mut wrong_entry = None;
    match (submission, &show.from) {
        (Some(submission), _) => submission.draw(hold),
        (None, Some(path)) => {
            wrong_entry =
                files::read(path, |text| instance.draw_steps(Some(&mut Reader::new(text)), hold))?
        }
        (None, None) if show.steps => _ = instance.draw_steps(None, hold)?,
        (None, None) => instance.draw(hold),
    }
    match held {
        Some(mut last) => {
            if submission.is_some() {
                last.caption +=
                    if instance.goal() == Goal::MostPoints { ". The end" } else { ". Solved" };
            }
            take(last);
            Ok(None)
        }
        None if wrong_entry.is_some() => Ok(wrong_entry),
        None if show.steps => Err(Failure::new(format_args!(
            "--steps needs rules that are stated as constraints, which {} has not",
            kind.name
        ))),
        None => Err(draws_nothing(kind)),
    }
}

fn print_links(kind: &Kind, show: &Show, settings: &Settings) -> Result {
    let mut exit = Exit::Done;
    for item in
        show.selection.read(kind, settings, &show.instance, files::open(&show.instance)?, false)
    {
        let item = item?;
        let lack = || Failure::at(item.name(), "puzz.link has no address for this puzzle");
        match item.instance().and_then(|instance| instance.address().ok_or_else(lack)) {
            Ok(address) => print(format_args!("{address}\n"))?,
            Err(failure) if item.is_alone => return Err(failure),
            Err(failure) => {
                say(format_args!("error: {failure}"));
                print(answers::MISSING)?;
                exit = Exit::Flawed;
            }
        }
    }
    Ok(exit)
}

use std::io;

use anstream::{AutoStream, ColorChoice};
use gridseek::grid::Picture;

use crate::arguments::Show;
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, print};
use crate::registry::Kind;
use crate::replay::Replay;
use crate::{answers, drawing, files, source};

pub fn run(kind: &Kind, show: &Show) -> Result {
    let settings = show.set.settings([kind.settings])?;
    let inputs = std::iter::once(&show.instance).chain(&show.answer);
    let page = show.html.as_ref().map(|path| Destination::new(path, inputs)).transpose()?;
    let (item, total) = match show.answer {
        Some(_) => {
            let (items, total) = show.selection.with_total(kind, &show.instance, &settings)?;
            (source::only(items, &show.instance)?, total)
        }
        None => (show.selection.one(kind, &show.instance, &settings)?, 1),
    };
    let instance = item.instance()?;
    let mut submission = None;
    if let Some(path) = &show.answer {
        let piece = answers::to_items(kind, path, std::slice::from_ref(&item), total)?.remove(0);
        if piece.is_missing() {
            return Err(Failure::at(
                files::name(path),
                format_args!("it has no answer to {}", item.name()),
            ));
        }
        submission = piece.read(&item, path)?;
        if let Some(Err(violation)) = submission.as_ref().map(|submission| submission.check()) {
            let cause = format_args!("not a valid answer: {violation}");
            return Err(Failure::at(files::name(path), cause));
        }
    }
    let mut pictures = 0;
    let mut draw = |take: &mut dyn FnMut(Picture)| {
        let mut count = |picture| {
            pictures += 1;
            take(picture);
        };
        match &submission {
            Some(submission) => submission.draw(&mut count),
            None if show.steps => instance.draw_steps(&mut count),
            None => instance.draw(&mut count),
        }
    };

    let mut replay = Replay::default();
    if page.is_some() {
        draw(&mut |picture| replay.add(&picture));
    } else {
        let coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let mut result = Ok(());
        draw(&mut |picture| match &result {
            Ok(()) => result = print(drawing::as_text(&picture, coloured)),
            // A plugin's drawing cannot be called off, and a long one would keep the pipe waiting.
            Err(Failure::ClosedPipe) => std::process::exit(0),
            Err(_) => {}
        });
        result?;
    }
    if pictures == 0 && show.steps {
        return Err(Failure::new(format_args!(
            "--steps needs rules that are stated as constraints, which {} has not",
            kind.name
        )));
    } else if pictures == 0 {
        return Err(Failure::new(format_args!(
            "{} draws no pictures; its `Puzzle::draw` is not written",
            kind.name
        )));
    } else if let Some(page) = page {
        page.write(&replay.page(&format!("{}: {}", kind.name, item.name())))?;
    }
    Ok(Exit::Done)
}

use std::collections::HashSet;
use std::io;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};
use gridseek::grid::{Picture, Shape};
use unicode_width::UnicodeWidthStr;

use crate::arguments::Show;
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, print, printable};
use crate::pages::Replay;
use crate::registry::Kind;
use crate::{answers, files, source};

/// The page's palette, as near as 256 colours come.
const PALETTE: [u8; 10] = [250, 214, 117, 36, 227, 33, 166, 175, 115, 141];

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
    let (instance, mut submission) = (item.instance()?, None);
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
            Ok(()) => result = print(as_text(&picture, coloured)),
            // A plugin's drawing cannot be called off, and a long one would keep the pipe waiting.
            Err(Failure::ClosedPipe) => std::process::exit(0),
            Err(_) => {}
        });
        result?;
    }
    if pictures == 0 {
        return Err(Failure::new(format_args!(
            "{} draws no pictures; its `Puzzle::draw` is not written",
            kind.name
        )));
    } else if let Some(page) = page {
        page.write(&replay.page(&format!("{}: {}", kind.name, item.name())))?;
    }
    Ok(Exit::Done)
}

/// A blank is a dot, a highlighted cell stands in brackets and a target in parentheses, so nothing
/// depends on colour.
fn as_text(picture: &Picture, coloured: bool) -> String {
    let labels: Vec<String> = picture.tiles.iter().map(|tile| printable(&tile.label)).collect();
    let width = labels.iter().map(|label| label.width()).max().unwrap_or(0).max(1);
    let highlight: HashSet<_> = picture.highlight.iter().collect();
    let mut text = printable(&picture.caption) + "\n";
    for pos in picture.cells.positions() {
        let tile = picture.cells[pos].map(usize::from);
        let label = tile.map_or(".", |tile| &labels[tile]);
        let (open, close) = match tile.map(|tile| &picture.tiles[tile]) {
            _ if highlight.contains(&pos) => ('[', ']'),
            Some(tile) if tile.is_target => ('(', ')'),
            Some(tile) if tile.shape == Shape::Wall => ('#', '#'),
            _ => (' ', ' '),
        };
        let style = tile.filter(|_| coloured).map_or(Style::new(), |tile| {
            let colour = PALETTE[usize::from(picture.tiles[tile].colour) % PALETTE.len()];
            let style = Ansi256Color(16).on(Ansi256Color(colour));
            if open == '[' { style.bold() } else { style }
        });
        let padding = width - label.width();
        text += &format!("{style}{open}{:padding$}{label}{close}{style:#}", "");
        if pos.column + 1 == picture.cells.columns() {
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
    }
    text + "\n"
}

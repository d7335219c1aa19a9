//! The XML of webpbn.com: in each `puzzle`, `clues` of two types, with a `line` of `count`s for each.

use std::collections::VecDeque;
use std::fmt::Display;

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};
use gridseek_constraints::text::MAX_SIDE;
use quick_xml::events::{BytesStart, Event};

use super::format::{COLOURED, Clues};

const MAX_BYTES: usize = 1 << 26;

/// The puzzles of a file that are not yet handed out.
#[derive(Default)]
struct Unread(VecDeque<Draft>);

#[derive(Default)]
struct Draft {
    line: TextLine,
    title: Option<String>,
    clues: Clues,
    /// Which of those is being read.
    list: usize,
    colour: Option<String>,
    fault: Option<String>,
}

pub(super) fn has_more(reader: &mut Reader) -> bool {
    !reader.memory.get::<Unread>().0.is_empty()
}

pub(super) fn read(reader: &mut Reader) -> Result<Clues, Error> {
    let mut first = TextLine::default();
    if !has_more(reader) {
        first = reader.line()?.unwrap_or_default();
        while let Some(line) = reader.line()? {
            first.text.extend(["\n", &line.text]);
            if first.text.len() > MAX_BYTES {
                return Err(line.error(1, format_args!("this XML has over {MAX_BYTES} bytes")));
            }
        }
        reader.memory.get::<Unread>().0 = parse(&first)?;
    }
    let draft = reader.memory.get::<Unread>().0.pop_front();
    let draft =
        draft.ok_or_else(|| first.error(1, "this XML holds no `puzzle`, as webpbn's does"))?;
    let has_next = has_more(reader);
    reader.delimit(draft.title, Some(has_next));
    if let Some(fault) = draft.fault {
        return Err(draft.line.error(1, fault));
    }
    if draft.clues.iter().any(|lines| !(1..=MAX_SIDE).contains(&lines.len())) {
        return Err(draft
            .line
            .error(1, format_args!("expected `clues` for 1 to {MAX_SIDE} rows, and for columns")));
    }
    Ok(draft.clues)
}

fn parse(file: &TextLine) -> Result<VecDeque<Draft>, Error> {
    let mut xml = quick_xml::Reader::from_str(&file.text);
    xml.config_mut().expand_empty_elements = true;
    let mut puzzles = VecDeque::new();
    let mut open = None::<Draft>;
    let mut place = TextLine::new(String::new(), file.number);
    let mut counted = 0;
    loop {
        let event = xml.read_event();
        let offset = xml.buffer_position() as usize;
        let passed = file.text.as_bytes().get(counted..offset).unwrap_or_default();
        place.number += passed.iter().filter(|&&byte| byte == b'\n').count();
        counted = offset;
        let fail = |error: &dyn Display| place.error(1, format_args!("bad XML: {error}"));
        match (event.map_err(|error| fail(&error))?, &mut open) {
            (Event::Start(tag), None) if tag.name().as_ref() == b"puzzle" => {
                open = Some(Draft { line: place.clone(), ..Draft::default() });
            }
            (Event::Start(tag), Some(draft))
                if matches!(tag.name().as_ref(), b"count" | b"title") =>
            {
                draft.add_text(
                    &tag,
                    xml.read_text(tag.name()).map_err(|error| fail(&error))?.trim(),
                );
            }
            (Event::Start(tag), Some(draft)) => draft.open(&tag),
            (Event::End(tag), _) if tag.name().as_ref() == b"puzzle" => puzzles.extend(open.take()),
            (Event::Eof, Some(_)) => return Err(fail(&"it is cut off")),
            (Event::Eof, None) => return Ok(puzzles),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&tag.try_get_attribute(name).ok()??.value).into())
}

impl Draft {
    fn open(&mut self, tag: &BytesStart) {
        match (tag.name().as_ref(), attribute(tag, "type").as_deref()) {
            (b"clues", Some("rows")) => self.list = 0,
            (b"clues", Some("columns")) => self.list = 1,
            (b"clues", _) => {
                self.fault = Some("expected `clues` of the types rows and columns".into())
            }
            (b"line", _) => self.clues[self.list].push(Vec::new()),
            _ => {}
        }
    }

    fn add_text(&mut self, tag: &BytesStart, text: &str) {
        if tag.name().as_ref() == b"title" {
            self.title = Some(quick_xml::escape::unescape(text).unwrap_or(text.into()).into());
            return;
        }
        let colour = attribute(tag, "color").unwrap_or("black".into());
        if *self.colour.get_or_insert(colour.clone()) != colour {
            self.fault = Some(COLOURED.into());
        }
        match (text.parse(), self.clues[self.list].last_mut()) {
            (Ok(length @ 0..=MAX_SIDE), Some(line)) => line.push(length),
            _ => {
                self.fault =
                    Some(format!("expected a run's length within a `line`, found `{text:.24}`"))
            }
        }
    }
}

//! The `.slc` format: XML, with a `Level` element for each level and an `L` for each row.

use std::collections::VecDeque;

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};
use quick_xml::events::Event;

/// The most text between the ends of two levels.
const MAX_BYTES: usize = 1 << 24;

/// What is read of a file, and not yet handed out.
#[derive(Default)]
struct File {
    is_xml: Option<bool>,
    levels: VecDeque<(Option<String>, Vec<TextLine>)>,
    /// The elements that are open, and whether the outermost has been closed.
    depth: usize,
    is_whole: bool,
}

pub(super) fn is_xml(reader: &mut Reader) -> Result<bool, Error> {
    for ahead in 0..16 {
        if reader.memory.get::<File>().is_xml.is_some() {
            break;
        }
        let text = reader.peek_line(ahead)?.map_or("", |line| line.text.trim());
        let opens = ["<?xml", "<SokobanLevels", "<!"].iter().any(|it| text.starts_with(it));
        let is_xml = (!text.is_empty() && !text.starts_with("```")).then_some(opens);
        reader.memory.get::<File>().is_xml = is_xml;
    }
    Ok(*reader.memory.get::<File>().is_xml.get_or_insert(false))
}

/// The rows of the next level.
pub(super) fn next_level(reader: &mut Reader) -> Result<Vec<TextLine>, Error> {
    let mut last = TextLine::default();
    while let File { levels, is_whole: false, .. } = reader.memory.get()
        && levels.len() < 2
        && let Some(piece) = next_piece(reader, &mut last)?
    {
        parse(&piece, reader.memory.get())?;
    }
    let File { levels, is_whole, .. } = reader.memory.get();
    let cause = if *is_whole { "this XML holds no level" } else { "the XML is cut off" };
    let (title, rows) = levels.pop_front().ok_or_else(|| last.error(1, cause))?;
    let has_next = !levels.is_empty() || !*is_whole;
    reader.delimit(title, Some(has_next));
    Ok(rows)
}

/// The lines up to one that ends with a level or with the file, as one. A piece is parsed at a time,
/// so that memory does not grow with the file.
fn next_piece(reader: &mut Reader, last: &mut TextLine) -> Result<Option<TextLine>, Error> {
    let Some(mut piece) = reader.line()? else { return Ok(None) };
    last.number = piece.number;
    let is_in_comment = |text: &str| text.rfind("<!--") > text.rfind("-->");
    while !piece.text.trim_end().ends_with("</Level>") || is_in_comment(&piece.text) {
        let Some(line) = reader.line()? else { break };
        if piece.text.len() > MAX_BYTES {
            return Err(line.error(1, format_args!("no level ends in over {MAX_BYTES} bytes")));
        }
        piece.text.extend(["\n", &line.text]);
        last.number = line.number;
    }
    Ok(Some(piece))
}

fn parse(piece: &TextLine, file: &mut File) -> Result<(), Error> {
    let mut xml = quick_xml::Reader::from_str(&piece.text);
    xml.config_mut().allow_unmatched_ends = true;
    let mut place = TextLine::default();
    let mut counted = 0;
    let mut level = None::<(_, Vec<_>)>;
    place.number = piece.number;
    loop {
        let event = xml.read_event();
        let offset = xml.buffer_position() as usize;
        let passed = piece.text.as_bytes().get(counted..offset).unwrap_or_default();
        place.number += passed.iter().filter(|&&it| it == b'\n').count();
        counted = offset;
        let fail = |error: &dyn std::fmt::Display| place.error(1, format_args!("bad XML: {error}"));
        match (event.map_err(|error| fail(&error))?, &mut level) {
            (Event::Start(tag), Some((_, rows))) if tag.local_name().as_ref() == b"L" => {
                let text = xml.read_text(tag.name()).map_err(|error| fail(&error))?;
                let mut row = place.clone();
                row.text = match text
                    .trim()
                    .strip_prefix("<![CDATA[")
                    .and_then(|it| it.strip_suffix("]]>"))
                {
                    Some(literal) => literal.into(),
                    None => {
                        quick_xml::escape::unescape(&text).map_err(|error| fail(&error))?.into()
                    }
                };
                rows.push(row);
            }
            (Event::Start(tag), _) => {
                file.depth += 1;
                if tag.local_name().as_ref() == b"Level" {
                    let id = tag.try_get_attribute("Id").map_err(|error| fail(&error))?;
                    let title = id
                        .map(|id| id.unescape_value())
                        .transpose()
                        .map_err(|error| fail(&error))?;
                    level = Some((title.map(String::from), Vec::new()));
                }
            }
            (Event::End(tag), _) => {
                file.depth = file.depth.saturating_sub(1);
                file.is_whole = file.depth == 0;
                file.levels.extend(level.take_if(|_| tag.local_name().as_ref() == b"Level"));
            }
            (Event::Eof, _) => return Ok(()),
            _ => {}
        }
    }
}

//! The `.non` format, and bundles of it: lines that start with a key, and clues under `rows` and `columns`.

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};
use gridseek_constraints::text::{Address, MAX_SIDE};

use super::format::{COLOURED, Clues, clue};

/// The keys that make the puzzle, and those that name it. Each may stand once.
const HEADINGS: [&str; 4] = ["height", "width", "rows", "columns"];
const NAMES: [&str; 2] = ["title", "catalogue"];
/// Other keys whose value may be an address.
const NOTES: [&str; 4] = ["by", "copyright", "license", "link"];

/// The key with which a line starts, in lower case, and the rest of it.
fn key(line: &TextLine) -> Option<(String, &str)> {
    let text =
        line.text.trim_start_matches(|it: char| it.is_whitespace() || "\u{feff}:\"".contains(it));
    let (key, value) =
        text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
    let value = value.trim_start_matches([':', ',', ';']).trim();
    if key.is_empty() { None } else { Some((key.to_lowercase(), value)) }
}

fn has_key(line: &TextLine, keys: &[&str]) -> bool {
    key(line).is_some_and(|(key, _)| keys.contains(&&*key))
}

pub(super) fn is_heading(line: &TextLine) -> bool {
    has_key(line, &HEADINGS) && !line.text.contains('[')
}

pub(super) fn holds_address(line: &TextLine) -> bool {
    let is_note =
        has_key(line, &NAMES) || has_key(line, &NOTES) || line.text.trim_start().starts_with('#');
    Address::is_in(&line.text) && !is_note
}

fn ends_puzzle(line: &TextLine) -> bool {
    line.text.trim_start().starts_with("====")
}

pub(super) fn read(reader: &mut Reader) -> Result<Clues, Error> {
    let lines = take_lines(reader)?;
    if lines.iter().all(|line| line.text.trim().is_empty()) {
        return Err(reader.too_few("a puzzle"));
    } else if let Some(line) = lines.iter().find(|line| has_key(line, &["color"])) {
        return Err(line.error(1, COLOURED));
    }
    Ok([
        read_clues(reader, &lines, "height", "rows")?,
        read_clues(reader, &lines, "width", "columns")?,
    ])
}

/// The number of lines of the next puzzle, and whether another may follow.
fn extent(reader: &mut Reader) -> Result<(usize, bool), Error> {
    let mut keys = Vec::new();
    // Where the notes begin that directly precede this line. They would belong to the next puzzle.
    let mut notes = None;
    for ahead in 0.. {
        let Some(line) = reader.peek_line(ahead)? else { return Ok((ahead, false)) };
        line.check_gap(ahead)?;
        let has_begun = keys.iter().any(|key: &String| HEADINGS.contains(&&**key));
        if has_begun && ends_puzzle(line) {
            return Ok((ahead + 1, true));
        }
        let once = key(line)
            .map(|(key, _)| key)
            .filter(|key| HEADINGS.contains(&&**key) || NAMES.contains(&&**key));
        if once.as_ref().is_some_and(|key| keys.contains(key)) || has_begun && holds_address(line) {
            return Ok((notes.unwrap_or(ahead), true));
        }
        let is_comment = line.text.trim_start().starts_with('#');
        if is_comment || has_key(line, &NAMES) || notes.is_some() && has_key(line, &NOTES) {
            notes = notes.or(has_begun.then_some(ahead));
        } else if !line.text.trim().is_empty() || keys.last().is_some_and(|key| key == "title") {
            notes = None;
        }
        keys.extend(once);
    }
    unreachable!("a text has fewer lines")
}

/// Whether any line from here on could be data.
fn has_more(reader: &mut Reader) -> bool {
    for ahead in 0..4 * MAX_SIDE {
        match reader.peek_line(ahead) {
            Ok(None) => return false,
            Ok(Some(line)) if line.text.trim_start().starts_with('#') => {}
            Ok(Some(line)) if !line.text.contains(char::is_alphanumeric) => {}
            _ => break,
        }
    }
    true
}

/// The lines of the next puzzle, without its comments.
fn take_lines(reader: &mut Reader) -> Result<Vec<TextLine>, Error> {
    let (count, may_go_on) = extent(reader)?;
    let mut lines = Vec::<TextLine>::new();
    let mut comment = None;
    let mut title = None;
    for _ in 0..count {
        let Some(line) = reader.line()? else { break };
        if let Some(words) = line.text.trim().strip_prefix('#') {
            if !lines.iter().any(is_heading) {
                comment = Some(words.trim().to_owned());
            }
        } else if !line.text.starts_with("```") && !ends_puzzle(&line) {
            if let Some((_, value)) = key(&line).filter(|(key, _)| key == "title") {
                title = Some(
                    value
                        .strip_prefix('"')
                        .and_then(|it| it.strip_suffix('"'))
                        .unwrap_or(value)
                        .into(),
                );
            }
            lines.push(line);
        }
    }
    let has_next = may_go_on && has_more(reader);
    reader.delimit(title.or(comment), Some(has_next));
    Ok(lines)
}

/// The clues under the key `name`: as many as the key `side` says, if that is there.
fn read_clues(
    reader: &Reader,
    lines: &[TextLine],
    side: &str,
    name: &str,
) -> Result<Vec<Vec<usize>>, Error> {
    let find = |name: &str| lines.iter().position(|line| has_key(line, &[name]));
    let heading = find(name)
        .ok_or_else(|| lines[0].error(1, format_args!("this puzzle has no `{name}` line")))?;
    let below = lines[heading + 1..].iter().take_while(|line| key(line).is_none());
    let mut clues = below.map(|line| clue(reader, line)).collect::<Result<Vec<_>, _>>()?;
    let written = clues.iter().filter(|clue| !clue.is_empty()).count();
    let count = match find(side).map(|place| &lines[place]) {
        Some(size) => match &reader.words(size)?[..] {
            [_, count] => count.number(format_args!("the {side}"), 1..=MAX_SIDE)?,
            _ => return Err(size.error(1, format_args!("expected `{side}` and a number"))),
        },
        None => count_of(&clues, written).clamp(1, MAX_SIDE),
    };
    // A blank line is a clue of no runs, unless the others are enough.
    if written == count {
        clues.retain(|clue| !clue.is_empty());
    }
    while clues.len() > count && clues.pop_if(|clue| clue.is_empty()).is_some() {}
    if clues.len() != count {
        return Err(lines[heading].error(
            1,
            format_args!("the {side} is {count}, and `{name}` has {} clues", clues.len()),
        ));
    }
    Ok(clues)
}

/// Without a size, a blank line between two clues is a clue, unless there is one after each.
fn count_of(clues: &[Vec<usize>], written: usize) -> usize {
    let first = clues.iter().position(|clue| !clue.is_empty()).unwrap_or(0);
    let end = clues.iter().rposition(|clue| !clue.is_empty()).map_or(0, |last| last + 1);
    let is_double_spaced =
        clues[first..end].iter().skip(1).step_by(2).all(Vec::is_empty) && written > 2;
    if is_double_spaced || end - first == written { written } else { end }
}

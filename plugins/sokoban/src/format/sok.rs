//! The `.sok` format: levels, with titles, notes and saved solutions between them.

use std::collections::VecDeque;

use gridseek::Error;
use gridseek::grid::{Reader, TextLine};

use super::MAX_CELLS;
use super::lines::{Kind, content, kind};
use crate::answer::is_steps;

/// The headings of moves that are no solution.
const UNFINISHED: [&str; 3] = ["snapshot", "saved game", "savegame"];

/// What is known of a file from the levels so far.
#[derive(Default)]
struct File {
    /// The text before the next level, and that level's lines. `None` until they are looked for.
    next: Option<(Vec<String>, Vec<TextLine>)>,
    /// Whether its first level had no title above it.
    has_titles_below: bool,
}

/// The lines of the next level.
pub(super) fn next_level(reader: &mut Reader) -> Result<Vec<TextLine>, Error> {
    let (above, level) = match reader.memory.get::<File>().next.take() {
        Some(next) => next,
        None => {
            let (above, level) = notes_and_level(reader)?;
            reader.memory.get::<File>().has_titles_below = title_above(&above).is_none();
            (above, level)
        }
    };
    if level.is_empty() {
        return Err(reader.error("there is no data: expected a level, with its walls and a player"));
    }
    let (mut below, next) = notes_and_level(reader)?;
    let file = reader.memory.get::<File>();
    // Notes that touch the next level are its own. Of the others, this one has the first paragraph.
    let start = below.iter().take_while(|line| line.is_empty()).count();
    let end = start + below[start..].iter().take_while(|line| !line.is_empty()).count();
    let named = below.iter().position(|line| value("Title", line).is_some());
    let is_own = (end < below.len() || next.is_empty()) && (start == 0 || file.has_titles_below);
    let own = Vec::from_iter(below.drain(
        ..if is_own {
            end
        } else {
            named.filter(|&at| at < end && start == 0).map_or(0, |at| at + 1)
        },
    ));
    let title = own.iter().find_map(|line| value("Title", line)).map(String::from);
    let title = title
        .or_else(|| title_above(&above))
        .or_else(|| own.iter().find_map(|line| as_title(line)));
    let has_next = !next.is_empty();
    file.next = Some((below, next));
    reader.delimit(title, Some(has_next));
    Ok(level)
}

/// The text up to the next level, with `""` for a blank line, and that level; none at the end.
fn notes_and_level(reader: &mut Reader) -> Result<(Vec<String>, Vec<TextLine>), Error> {
    let mut notes = Vec::new();
    let mut is_in_comment = false;
    while let Some(line) = reader.peek_line(0)?.cloned() {
        line.check_gap(notes.len())?;
        if kind(&line.text) == Kind::Row && !is_in_comment {
            let rows = rows(reader)?;
            if !is_ornament(&rows) {
                return Ok((notes, rows));
            }
            notes.extend(rows.iter().map(|_| String::new()));
            continue;
        }
        reader.line()?;
        let text = line.text.trim().trim_start_matches([';', '>', '\u{feff}']).trim();
        let is_comment_end =
            ["Comment-End", "Comment_End"].iter().any(|key| value(key, text).is_some());
        is_in_comment = !is_comment_end
            && (is_in_comment || value("Comment", text) == Some("") && has_comment_end(reader)?);
        let says_something = kind(&line.text) == Kind::Text && text.contains(char::is_alphanumeric);
        notes.push(if says_something && !is_in_comment { text.into() } else { String::new() });
    }
    Ok((notes, Vec::new()))
}

/// Whether the comment that has just begun is closed. If not, it hides no level.
fn has_comment_end(reader: &mut Reader) -> Result<bool, Error> {
    for ahead in 0..1000 {
        let text =
            reader.peek_line(ahead)?.map_or("Comment:".into(), |line| line.text.to_lowercase());
        if text.trim().to_lowercase().starts_with("comment") {
            return Ok(text.contains("end:"));
        }
    }
    Ok(false)
}

/// Takes a run of rows. A row of floor alone goes on to decoration, but not to another level.
fn rows(reader: &mut Reader) -> Result<Vec<TextLine>, Error> {
    let mut rows = Vec::new();
    let mut part = VecDeque::new();
    loop {
        part.clear();
        for wanted in [Kind::Floor, Kind::Row] {
            while let Some(line) =
                reader.peek_line(part.len())?.filter(|it| kind(&it.text) == wanted)
            {
                if rows.len() + part.len() > MAX_CELLS {
                    return Err(
                        line.error(1, format_args!("a level may have at most {MAX_CELLS} cells"))
                    );
                }
                part.push_back(line.clone());
            }
        }
        let is_second_level = has(&rows, "@+pP") && has(part.make_contiguous(), "@+pP");
        if part.back().is_none_or(|line| kind(&line.text) != Kind::Row) || is_second_level {
            return Ok(rows);
        }
        for _ in 0..part.len() {
            rows.extend(reader.line()?);
        }
    }
}

fn has(rows: &[TextLine], symbols: &str) -> bool {
    rows.iter().any(|row| content(&row.text).contains(|it| symbols.contains(it)))
}

/// Whether rows are a banner or a rule, and cannot be a level, not even one that has lost its player.
fn is_ornament(rows: &[TextLine]) -> bool {
    let could_enclose = rows.len() >= 3 || has(rows, "|");
    !(has(rows, "@+pP$b.") || could_enclose && has(rows, "#") && has(rows, "*B"))
}

/// What a line such as `Title: North` gives for `key`.
fn value<'l>(key: &str, line: &'l str) -> Option<&'l str> {
    let (found, value) = line.split_once(':')?;
    found.trim().eq_ignore_ascii_case(key).then(|| value.trim())
}

fn as_title(line: &str) -> Option<String> {
    let is_note =
        ["Author", "Comment", "Comment-End", "Date"].iter().any(|key| value(key, line).is_some());
    let is_saved = is_steps(line) && !could_be_name(line) || is_saved_heading(line);
    let title = value("Title", line).unwrap_or(line).trim_start_matches("# ");
    (!title.is_empty() && !is_note && !is_saved).then(|| title.into())
}

/// The nearest title above a level; a `Title:` line comes first.
fn title_above(notes: &[String]) -> Option<String> {
    let paragraph =
        || notes.iter().rev().skip_while(|it| it.is_empty()).take_while(|it| !it.is_empty());
    let named = paragraph().find_map(|line| value("Title", line)).map(String::from);
    named.or_else(|| paragraph().find_map(|line| as_title(line)))
}

fn is_saved_heading(line: &str) -> bool {
    let line = line.to_lowercase();
    ["solution", "best solution"].iter().chain(&UNFINISHED).any(|it| line.starts_with(it))
}

/// Whether a line of steps also reads as a word, as "Dull" and "Dr 2" do.
fn could_be_name(line: &str) -> bool {
    let word = line.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ');
    let is_capitalised =
        word.starts_with(char::is_uppercase) && word[1..].chars().all(char::is_lowercase);
    is_capitalised && (2..=8).contains(&word.len())
}

/// Each level's first saved solution, or without levels each solution. `None` for a plain answer.
pub(crate) fn saved_answers(text: &str) -> Option<Vec<Option<String>>> {
    let mut reader = Reader::new(text.as_bytes());
    let mut sections = Vec::new();
    loop {
        let (mut notes, level) = notes_and_level(&mut reader).ok()?;
        if !level.is_empty() {
            drop_title(&mut notes);
        }
        sections.push(solutions(&notes));
        if level.is_empty() {
            break;
        }
    }
    match &mut sections[..] {
        [alone] if text.lines().any(|line| is_saved_heading(line.trim())) => {
            Some(alone.drain(..).map(Some).collect::<Vec<_>>()).filter(|it| !it.is_empty())
        }
        [_] => None,
        _ => Some(sections.into_iter().skip(1).map(|saved| saved.into_iter().next()).collect()),
    }
}

/// Takes the next level's title off the `notes` above it, if that could pass for steps.
fn drop_title(notes: &mut Vec<String>) {
    let Some(last) = notes.iter().rposition(|line| !line.is_empty()) else { return };
    let stands_apart = last == 0 || notes[last - 1].is_empty();
    let is_headed =
        notes[..last].iter().rfind(|line| !line.is_empty()).is_some_and(|it| is_saved_heading(it));
    if is_steps(&notes[last]) && could_be_name(&notes[last]) && stands_apart && !is_headed {
        notes.truncate(last);
    }
}

/// The runs of lines of steps among `notes`, but for those saved as unfinished games.
fn solutions(notes: &[String]) -> Vec<String> {
    let mut solutions = Vec::new();
    let mut heading = String::new();
    for run in notes.chunk_by(|a, b| is_steps(a) == is_steps(b)) {
        if !is_steps(&run[0]) {
            heading =
                run.iter().rfind(|line| !line.is_empty()).map_or(heading, |it| it.to_lowercase());
        } else if !UNFINISHED.iter().any(|it| heading.starts_with(it)) {
            solutions.push(run.concat());
        }
    }
    solutions
}

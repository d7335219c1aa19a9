//! JSON, and the lists of programming languages, as plain lines.

use serde_json::{Map, Value};

use super::one_word;

/// The keys of an object that name a puzzle, the best first; and parts of keys that hold no puzzle.
const NAMES: [&str; 3] = ["title", "name", "id"];
const ANSWERS: [&str; 4] = ["solution", "answer", "solved", "state"];
/// No list is nested deeper.
const MAX_DEPTH: usize = 32;

/// The list with which a line starts, without any assignment such as `board =` before it.
pub(super) fn start_of(text: &str) -> Option<&str> {
    let text = match text.split_once('=') {
        Some((name, value))
            if text.starts_with(char::is_alphabetic) && !name.contains(['?', '"']) =>
        {
            value.trim_start_matches(|it: char| !"[{\"'".contains(it) && !it.is_ascii_digit())
        }
        _ => text,
    };
    if text.starts_with(['[', '{']) { Some(text) } else { None }
}

/// Follows the brackets of a list, line by line.
#[derive(Default)]
pub(super) struct Brackets {
    depth: usize,
}

impl Brackets {
    /// If the list ends on this line, its length there.
    pub fn end_in(&mut self, line: &str) -> Option<usize> {
        let mut is_quoted = false;
        let mut is_escaped = false;
        for (place, byte) in line.bytes().enumerate() {
            match byte {
                b'"' if !is_escaped => is_quoted = !is_quoted,
                b'[' | b'{' if !is_quoted => self.depth += 1,
                b']' | b'}' if !is_quoted && self.depth <= 1 => return Some(place + 1),
                b']' | b'}' if !is_quoted => self.depth -= 1,
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        None
    }
}

/// A line for each row or puzzle of a list, with blank lines between grids and comments for names.
pub(super) fn as_lines(list: &str) -> Result<Vec<String>, String> {
    let is_object = list.contains("\":");
    let value = match serde_json::from_str(list) {
        Ok(value) => value,
        Err(error) if is_object => return Err(format!("this is not valid JSON: {error}")),
        Err(_) => parse_loosely(list).ok_or("these brackets are nested too deeply")?,
    };
    let mut lines = Vec::new();
    write(&value, &mut lines);
    Ok(lines)
}

/// Takes any brackets, quotes and separators.
fn parse_loosely(list: &str) -> Option<Value> {
    let mut open = vec![Vec::new()];
    let is_mark = |it: char| it.is_whitespace() || "[]{}(),;".contains(it);
    for piece in list.split_inclusive(is_mark) {
        let word = piece.trim_end_matches(is_mark);
        if !word.is_empty() {
            open.last_mut()?.push(Value::from(word.trim_matches(['"', '\''])));
        }
        if piece.ends_with(['[', '{', '(']) {
            open.push(Vec::new());
        } else if piece.ends_with([']', '}', ')']) && open.len() > 1 {
            let items = open.pop()?;
            open.last_mut()?.push(Value::Array(items));
        }
        if open.len() > MAX_DEPTH {
            return None;
        }
    }
    open.swap_remove(0).pop()
}

fn write(value: &Value, lines: &mut Vec<String>) {
    match value {
        Value::Object(fields) => write_object(fields, lines),
        Value::Array(items) if is_row(items) => {
            lines.push(Vec::from_iter(items.iter().map(cell)).join(" "))
        }
        Value::Array(items) => {
            for item in items {
                write(item, lines);
            }
            lines.push(String::new());
        }
        Value::String(text) => lines.extend(text.lines().map(String::from)),
        other => lines.push(cell(other)),
    }
}

fn write_object(fields: &Map<String, Value>, lines: &mut Vec<String>) {
    if let Some(name) = NAMES.iter().find_map(|key| fields.get(*key)) {
        lines.push(format!("# {}", cell(name).replace(['#', '\\', '\n', '\r'], " ")));
    }
    for (key, value) in fields {
        let is_answer = ANSWERS.iter().any(|part| key.to_lowercase().contains(part));
        if !is_answer && could_hold_puzzle(value) {
            write(value, lines);
        }
    }
}

fn could_hold_puzzle(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\n') || !one_word::find(text).is_empty(),
        Value::Array(items) => !is_row(items) || one_word::is_whole(items.len()),
        other => other.is_object(),
    }
}

/// Whether these are cells. Long strings are rows or puzzles themselves.
fn is_row(items: &[Value]) -> bool {
    let is_long =
        |item: &Value| item.as_str().is_some_and(|text| text.len() >= 3 && text != "None");
    let is_nested = |item: &Value| item.is_array() || item.is_object();
    !items.iter().any(is_nested) && !items.iter().all(is_long)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => ".".into(),
        Value::String(text) if text.trim().is_empty() || text == "None" => ".".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

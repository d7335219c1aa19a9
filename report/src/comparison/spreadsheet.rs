//! A comparison as CSV: a row for each run, with plain numbers.

use super::{Comparison, Effort, Group};
use crate::record::Record;
use crate::{Result, failure};

struct Row<'r> {
    run: &'r Record,
    group: &'r Group<'r>,
    /// The kind of time that the tables show.
    time: Effort,
}

type Column = (&'static str, fn(&Row) -> String);

/// Scripts cut these by position, so a new one goes last.
const COLUMNS: &[Column] = &[
    ("puzzle", |row| as_text(&row.run.puzzle)),
    ("instance", |row| as_text(&row.run.instance)),
    ("instance_hash", |row| as_text(&row.run.instance_hash)),
    ("engine", |row| as_text(&row.run.engine)),
    ("auto", |row| row.run.auto.to_string()),
    ("settings", settings),
    ("disabled", |row| as_text(&row.run.disabled.join(" "))),
    ("seed", |row| row.run.seed.to_string()),
    ("threads", |row| row.run.threads.to_string()),
    ("limit_seconds", |row| or_empty(row.run.limits.seconds)),
    ("limit_nodes", |row| or_empty(row.run.limits.nodes)),
    ("limit_memory", |row| row.run.limits.memory.to_string()),
    ("status", |row| row.run.status.to_string()),
    ("stop", |row| as_text(&row.run.stop)),
    ("score", |row| or_empty(row.run.score)),
    ("bound", |row| or_empty(row.run.bound)),
    ("gap", |row| or_empty(row.group.gap(row.run))),
    ("nodes", |row| row.run.nodes.to_string()),
    ("nodes_per_second", nodes_per_second),
    ("seconds_to_best", |row| or_empty(row.run.seconds_to_best())),
    ("seconds", |row| row.run.seconds.to_string()),
    ("peak_memory", |row| row.run.peak_memory.to_string()),
    ("index", |row| or_empty(row.run.index)),
    ("title", |row| as_text(row.run.title.as_deref().unwrap_or_default())),
    ("cpu_seconds", |row| or_empty(row.run.cpu_seconds)),
    ("prepare_seconds", |row| row.run.prepare_seconds.to_string()),
];

fn settings(row: &Row) -> String {
    let pairs = row.run.settings.iter().map(|(key, value)| format!("{key}={value}"));
    as_text(&Vec::from_iter(pairs).join(" "))
}

fn nodes_per_second(row: &Row) -> String {
    let rate = row.run.nodes as f64 / row.time.spent(row.run);
    if rate.is_finite() { rate.round().to_string() } else { String::new() }
}

pub fn csv(comparison: &Comparison) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS.iter().map(|(header, _)| header)).map_err(failure)?;
    for group in &comparison.groups {
        for run in group.runs() {
            let row = Row { run, group, time: comparison.time };
            writer.write_record(COLUMNS.iter().map(|(_, field)| field(&row))).map_err(failure)?;
        }
    }
    let text = String::from_utf8(writer.into_inner().map_err(failure)?).map_err(failure)?;
    // Excel reads UTF-8 only after a byte-order mark, which other tools would rather not see.
    Ok(if text.is_ascii() { text } else { format!("\u{feff}{text}") })
}

fn or_empty(number: Option<impl ToString>) -> String {
    number.map_or_else(String::new, |number| number.to_string())
}

/// An apostrophe keeps a spreadsheet from taking text for a formula, or for a value.
fn as_text(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula || is_value(text) { format!("'{text}") } else { text.into() }
}

/// Whether `text` may read as a truth value, or in some locale as a number, a sum, a date or a time:
/// it has digits, and no words but those that such values use.
fn is_value(text: &str) -> bool {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let text = text.trim().to_lowercase();
    let words = || text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|it| it.starts_with(word));
    let others: Vec<&str> = words().filter(|word| !is_month(word)).collect();
    let is_numeric = matches!(others[..], [] | ["e" | "t" | "am" | "pm"] | ["t", "z"]);
    is_numeric && text.contains(char::is_numeric)
        || text.parse::<f64>().is_ok()
        || text.parse::<bool>().is_ok()
        || text.starts_with('#')
}

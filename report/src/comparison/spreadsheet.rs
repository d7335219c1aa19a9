//! A comparison as CSV: a row for each run, with plain numbers.

use super::Comparison;
use crate::{Result, failure};

const HEADER: [&str; 26] = [
    "puzzle",
    "instance",
    "instance_hash",
    "engine",
    "auto",
    "settings",
    "disabled",
    "seed",
    "threads",
    "limit_seconds",
    "limit_nodes",
    "limit_memory",
    "status",
    "stop",
    "score",
    "bound",
    "gap",
    "nodes",
    "nodes_per_second",
    "seconds_to_best",
    "seconds",
    "peak_memory",
    "index",
    "title",
    "cpu_seconds",
    "prepare_seconds",
];

pub fn csv(comparison: &Comparison) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER).map_err(failure)?;
    for group in &comparison.groups {
        for run in group.runs() {
            let settings: Vec<String> =
                run.settings.iter().map(|(key, value)| format!("{key}={value}")).collect();
            let fields: [String; HEADER.len()] = [
                as_text(&run.puzzle),
                as_text(&run.instance),
                as_text(&run.instance_hash),
                as_text(&run.engine),
                run.auto.to_string(),
                as_text(&settings.join(" ")),
                as_text(&run.disabled.join(" ")),
                run.seed.to_string(),
                run.threads.to_string(),
                or_empty(run.limits.seconds),
                or_empty(run.limits.nodes),
                run.limits.memory.to_string(),
                run.status.to_string(),
                as_text(&run.stop),
                or_empty(run.score),
                or_empty(run.bound),
                or_empty(group.gap(run)),
                run.nodes.to_string(),
                or_empty(run.nodes_a_second().map(f64::round)),
                or_empty(run.seconds_to_best()),
                run.seconds.to_string(),
                run.peak_memory.to_string(),
                or_empty(run.index),
                as_text(run.title.as_deref().unwrap_or_default()),
                or_empty(run.cpu_seconds),
                run.prepare_seconds.to_string(),
            ];
            writer.write_record(fields).map_err(failure)?;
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

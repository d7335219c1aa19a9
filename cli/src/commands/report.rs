use std::collections::HashSet;

use gridseek::{Rng, Settings};

use crate::Registry;
use crate::arguments::{Report, TableOutput};
use crate::comparison::Comparison;
use crate::exit::{Exit, Failure, Result, despite_closed_pipe, print, say};
use crate::files::{self, Destination};
use crate::record::{self, Record};
use crate::{comparison, pages};

pub fn run(registry: &Registry, report: &Report) -> Result {
    let page = report
        .output
        .html
        .as_ref()
        .map(|path| Destination::new(path, &report.records))
        .transpose()?;
    let (mut records, mut seen) = (Vec::new(), HashSet::new());
    for path in &report.records {
        let mut repeats = 0;
        for record in record::read(path)? {
            repeats += usize::from(!seen.insert(record.to_line()?));
            records.push(record);
        }
        if repeats > 0 {
            say(format_args!(
                "warning: {}: records that repeat an earlier one, and count again: {repeats}",
                files::name(path)
            ));
        }
    }
    if records.is_empty() {
        return Err(Failure::new("these files hold no records"));
    }
    for record in records.iter_mut().filter(|record| record.goal.is_none()) {
        record.goal = usual_goal(registry, record);
    }
    present(&records, Some(&report.output), page)
}

/// The goal of a record that does not name one: that of any instance of its puzzle and settings.
fn usual_goal(registry: &Registry, record: &Record) -> Option<String> {
    let kind = registry.find(&record.puzzle).ok()?;
    let is_the_puzzles = |key: &str| kind.settings.iter().any(|setting| setting.name == key);
    let settings = record.settings.iter().filter(|(key, _)| is_the_puzzles(key));
    let settings = settings.fold(Settings::new(), |all, (key, value)| all.with(key, value));
    record::goal_name((kind.generate)(&mut Rng::new(0), &settings).ok()?.goal())
}

/// Writes the page, prints the `table` if there is to be one, and cross-checks the records.
pub fn present(
    records: &[Record],
    table: Option<&TableOutput>,
    page: Option<Destination>,
) -> Result {
    let comparison = Comparison::new(records);
    let written = page.map(|page| page.write(&pages::comparison(&comparison)?));
    let printed = table.map(|table| {
        print(if table.csv { comparison::csv(&comparison)? } else { comparison::text(&comparison) })
    });
    let disagreements = comparison.disagreements();
    for disagreement in &disagreements {
        say(format_args!("results disagree: {disagreement}"));
    }
    written.transpose()?;
    printed.map(despite_closed_pipe).transpose()?;
    Ok(if disagreements.is_empty() { Exit::Done } else { Exit::Refuted })
}

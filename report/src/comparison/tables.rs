//! The tables of a comparison, as text cells that the terminal and the page both lay out.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::columns::{COLUMNS, Column, Runs};
use super::{Comparison, Effort, Group, Row};
use crate::record::Record;

pub struct Table {
    pub title: String,
    pub header: Vec<&'static str>,
    /// So many columns hold names; the rest hold figures.
    pub names: usize,
    pub lines: Vec<Line>,
    pub notes: Vec<String>,
}

pub struct Line {
    pub cells: Vec<String>,
    /// Whether it only gives the range of the line above.
    pub is_range: bool,
}

pub(super) const NONE: &str = "-";

pub(super) fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0".into(),
        ..0.0 => format!("-{}", percent(-share)),
        ..0.01 => "<.01%".into(),
        percent @ ..9.995 => format!("{percent:.2}%"),
        percent => format!("{percent:.0}%"),
    }
}

impl<'a> Comparison<'a> {
    /// The tables that sum the runs up.
    pub fn summary(&self) -> Vec<Table> {
        let others = [self.against_baseline(), self.sweeps(), self.savings()];
        [self.standings()].into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// The runs on some instances.
    pub fn results(&self, shown: &[&Group]) -> Table {
        let cells =
            |column: &Column, group, row| (column.cells)(&Runs { group, row, time: self.time });
        let says_something = |column: &&Column| {
            shown
                .iter()
                .any(|&group| group.rows.iter().any(|row| cells(column, group, row).is_some()))
        };
        let columns = Vec::from_iter(COLUMNS.iter().filter(says_something));
        let mut lines = Vec::new();
        for &group in shown {
            let first = lines.len();
            for row in &group.rows {
                let spreads =
                    Vec::from_iter(columns.iter().map(|column| cells(column, group, row)));
                let line = |name: &str, status: String, which: usize| {
                    let mut cells = vec![String::new(), name.into(), status];
                    for spread in &spreads {
                        cells.push(spread.as_ref().map_or(NONE.into(), |it| it[which].clone()));
                    }
                    Line { cells, is_range: which > 0 }
                };
                lines.push(line(&self.contenders[row.contender], status(row), 0));
                if row.runs.len() > 1 {
                    lines.push(line("", "  min".into(), 1));
                    lines.push(line("", "  max".into(), 2));
                }
            }
            lines[first].cells[0].clone_from(&group.name);
        }
        let rows = || shown.iter().flat_map(|group| &group.rows);
        let limited = rows().flat_map(|row| &row.runs).filter(|run| run.hit_limit());
        let limits = BTreeSet::from_iter(limited.map(|run| run.stop.as_str()));
        let mut notes = Vec::new();
        if rows().any(|row| row.runs.len() > 1) {
            notes.push("A row with min and max is the median of several runs.".to_owned());
        }
        if self.time == Effort::Processor {
            notes.push("Times are processor time.".to_owned());
        }
        if !limits.is_empty() {
            notes.push(format!(
                "* stopped by a limit ({}), not finished.",
                Vec::from_iter(limits).join(", ")
            ));
        }
        let mut header = vec!["instance", "engine", "status"];
        header.extend(columns.iter().map(|column| column.header));
        Table { title: "Runs".into(), header, names: 3, lines, notes }
    }

    /// All instances, or if there are too many, the `most` on which the engines spent the longest.
    pub fn hardest(&self, most: usize) -> Vec<&Group<'a>> {
        let mut groups: Vec<_> = self.groups.iter().enumerate().collect();
        if groups.len() > most {
            let time = |group: &Group| -> f64 {
                group.rows.iter().map(|row| row.median(|run| self.time.spent(run))).sum()
            };
            groups.sort_by_cached_key(|(_, group)| Reverse(time(group).to_bits()));
            groups.truncate(most);
            groups.sort_by_key(|&(place, _)| place);
        }
        groups.into_iter().map(|(_, group)| group).collect()
    }
}

fn status(row: &Row) -> String {
    let count = |is: fn(&Record) -> bool| row.runs.iter().filter(|run| is(run)).count();
    let runs = row.runs.len();
    let proved = count(|run| run.status.is_proved());
    let status = if row.runs.iter().all(|run| run.status == row.runs[0].status) {
        row.runs[0].verdict()
    } else if proved == 0 {
        format!("{}/{runs} found", count(|run| run.score.is_some()))
    } else {
        format!("{proved}/{runs} proved")
    };
    status + if row.hit_limit() { "*" } else { "" }
}

//! The tables of a comparison, as text cells that the terminal and the page both lay out.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Comparison, Group, Row};
use crate::record::Record;
use crate::units;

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
        let mut lines = Vec::new();
        for &group in shown {
            let first = lines.len();
            for row in &group.rows {
                let [median, least, greatest] = figures(group, row);
                let line = |name: &str, status: String, figures: Vec<String>, is_range| Line {
                    cells: [vec![String::new(), name.into(), status], figures].concat(),
                    is_range,
                };
                lines.push(line(&self.contenders[row.contender], status(row), median, false));
                if row.runs.len() > 1 {
                    lines.extend([
                        line("", "  min".into(), least, true),
                        line("", "  max".into(), greatest, true),
                    ]);
                }
            }
            lines[first].cells[0].clone_from(&group.name);
        }
        let rows = || shown.iter().flat_map(|group| &group.rows);
        let limited = rows().flat_map(|row| &row.runs).filter(|run| run.hit_limit());
        let (limits, mut notes) =
            (BTreeSet::from_iter(limited.map(|run| run.stop.as_str())), Vec::new());
        if rows().any(|row| row.runs.len() > 1) {
            notes.push("A row with min and max is the median of several runs.".to_owned());
        }
        if !limits.is_empty() {
            notes.push(format!(
                "* stopped by a limit ({}), not finished.",
                Vec::from_iter(limits).join(", ")
            ));
        }
        let header = vec![
            "instance", "engine", "status", "score", "gap", "nodes", "nodes/s", "to best", "time",
            "memory",
        ];
        Table { title: "Runs".into(), header, names: 3, lines, notes }
    }

    /// All instances, or if there are too many, the `most` on which the engines spent the longest.
    pub fn hardest(&self, most: usize) -> Vec<&Group<'a>> {
        let mut groups: Vec<_> = self.groups.iter().enumerate().collect();
        if groups.len() > most {
            let time = |group: &Group| -> f64 {
                group.rows.iter().map(|row| row.median(Record::search_seconds)).sum()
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
    let status = match (count(|run| run.status.is_proved()), row.runs.len()) {
        _ if row.runs.iter().all(|run| run.status == row.runs[0].status) => row.runs[0].verdict(),
        (0, runs) => format!("{}/{runs} found", count(|run| run.score.is_some())),
        (proved, runs) => format!("{proved}/{runs} proved"),
    };
    status + if row.hit_limit() { "*" } else { "" }
}

/// A row's figures: their medians, their least and their greatest values.
fn figures(group: &Group, row: &Row) -> [Vec<String>; 3] {
    let column = |figure: &dyn Fn(&Record) -> Option<f64>, print: fn(f64) -> String| {
        row.spread(figure).map(|spread| spread.map(print))
    };
    let columns = [
        scores(row),
        column(&|run| group.gap(run), percent),
        column(&|run| Some(run.nodes as f64), units::count),
        column(&Record::nodes_a_second, units::count),
        column(&Record::seconds_to_best, units::seconds),
        column(&|run| Some(run.search_seconds()), units::seconds),
        column(&|run| Some(run.peak_memory as f64), units::bytes),
    ];
    [0, 1, 2].map(|which| {
        columns
            .iter()
            .map(|column| column.as_ref().map_or(NONE.into(), |spread| spread[which].clone()))
            .collect()
    })
}

/// Like [`Row::spread`], but exact: a score may have more digits than a float.
fn scores(row: &Row) -> Option<[String; 3]> {
    let mut scores: Vec<i128> =
        row.runs.iter().filter_map(|run| run.score.map(i128::from)).collect();
    scores.sort_unstable();
    let last = scores.len().checked_sub(1)?;
    let twice = scores[last / 2] + scores[last.div_ceil(2)];
    let median = format!(
        "{}{}{}",
        if twice < 0 { "-" } else { "" },
        twice.abs() / 2,
        if twice % 2 == 0 { "" } else { ".5" }
    );
    Some([median, scores[0].to_string(), scores[last].to_string()])
}

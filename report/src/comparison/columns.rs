//! The figures in the table of runs.

use super::tables::percent;
use super::{Effort, Group, Row};
use crate::record::Record;
use crate::units;

/// The runs of one engine on one instance.
pub(super) struct Runs<'r> {
    pub group: &'r Group<'r>,
    pub row: &'r Row<'r>,
    /// The kind of time that is shown.
    pub time: Effort,
}

/// A figure's median, its least and its greatest value, as text. `None` if no run has one.
pub(super) type Spread = Option<[String; 3]>;

pub(super) struct Column {
    pub header: &'static str,
    pub cells: fn(&Runs) -> Spread,
}

/// One that is empty in every row is left out.
pub(super) const COLUMNS: &[Column] = &[
    Column { header: "score", cells: scores },
    Column { header: "gap", cells: gaps },
    Column { header: "nodes", cells: |runs| runs.of(|run| Some(run.nodes as f64), units::count) },
    Column {
        header: "nodes/s",
        cells: |runs| runs.of(|run| Some(run.nodes as f64 / runs.time.spent(run)), units::count),
    },
    Column {
        header: "to best",
        cells: |runs| {
            runs.of(|run| Some(runs.time.until(run, run.improvements.last()?)), units::seconds)
        },
    },
    Column {
        header: "time",
        cells: |runs| runs.of(|run| Some(runs.time.spent(run)), units::seconds),
    },
    Column {
        header: "memory",
        cells: |runs| runs.of(|run| Some(run.peak_memory as f64), units::bytes),
    },
];

impl Runs<'_> {
    fn of(&self, figure: impl Fn(&Record) -> Option<f64>, print: fn(f64) -> String) -> Spread {
        Some(self.row.spread(figure)?.map(print))
    }

    /// Where the goal is simply met or not, a score says nothing.
    fn are_scored(&self) -> bool {
        self.row.runs[0].goal().is_scored()
    }
}

fn gaps(runs: &Runs) -> Spread {
    if runs.are_scored() { runs.of(|run| runs.group.gap(run), percent) } else { None }
}

/// These are exact, since a score may have more digits than a float.
fn scores(runs: &Runs) -> Spread {
    if !runs.are_scored() {
        return None;
    }
    let mut scores =
        Vec::from_iter(runs.row.runs.iter().filter_map(|run| run.score.map(i128::from)));
    scores.sort_unstable();
    let last = scores.len().checked_sub(1)?;
    let twice = scores[last / 2] + scores[last.div_ceil(2)];
    let sign = if twice < 0 { "-" } else { "" };
    let half = if twice % 2 == 0 { "" } else { ".5" };
    let median = format!("{sign}{}{half}", twice.abs() / 2);
    Some([median, scores[0].to_string(), scores[last].to_string()])
}

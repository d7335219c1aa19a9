//! The tables of a comparison, as text cells that the terminal and the page both lay out.

use std::collections::BTreeSet;

use super::{Comparison, Group, Row, group_by};
use crate::record::Record;
use crate::units;

pub struct Table {
    pub title: &'static str,
    pub header: Vec<&'static str>,
    /// So many columns hold names; the rest hold figures.
    pub names: usize,
    pub lines: Vec<Line>,
    pub note: String,
}

pub struct Line {
    pub cells: Vec<String>,
    /// Whether it only gives the range of the line above.
    pub is_range: bool,
}

const NONE: &str = "-";

fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0".into(),
        ..0.01 => "<.01%".into(),
        percent @ ..9.995 => format!("{percent:.2}%"),
        percent => format!("{percent:.0}%"),
    }
}

impl Comparison<'_> {
    pub fn tables(&self) -> Vec<Table> {
        [Some(self.results()), Some(self.summary()), self.savings()].into_iter().flatten().collect()
    }

    fn results(&self) -> Table {
        let mut lines = Vec::new();
        for group in &self.groups {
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
        let rows = || self.groups.iter().flat_map(|group| &group.rows);
        let limits: BTreeSet<&str> = rows()
            .flat_map(|row| &row.runs)
            .filter(|run| run.hit_limit())
            .map(|run| run.stop.as_str())
            .collect();
        let mut notes = Vec::new();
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
        Table { title: "Runs", header, names: 3, lines, note: notes.join(" ") }
    }

    fn summary(&self) -> Table {
        let mut standings: Vec<Standing> =
            (0..self.contenders.len()).map(|contender| Standing::new(self, contender)).collect();
        standings
            .sort_by(|a, b| a.rank().partial_cmp(&b.rank()).unwrap_or(std::cmp::Ordering::Equal));
        let line = |standing: &Standing| {
            let Standing { runs, proved, answered, best, limited, .. } = *standing;
            let at_least = if limited > 0 { ">" } else { "" };
            let totals = [units::count(standing.nodes), units::seconds(standing.seconds)]
                .map(|total| format!("{at_least}{total}"));
            let counts = [runs, proved, answered, best, limited].map(|count| count.to_string());
            let gap = standing.gap.map_or(NONE.into(), percent);
            Line {
                cells: [
                    &[self.contenders[standing.contender].clone()][..],
                    &counts,
                    &[gap],
                    &totals,
                ]
                .concat(),
                is_range: false,
            }
        };
        Table {
            title: "By engine, best first",
            header: vec!["engine", "runs", "proved", "answered", "best", "limited", "mean gap", "nodes", "time"],
            names: 1,
            lines: standings.iter().map(line).collect(),
            note: "Ranked by proofs, answers, gap, limits hit and then time. Totals add each instance's median.".into(),
        }
    }

    /// What each pruner saves, if the runs include all pruners on and some off.
    fn savings(&self) -> Option<Table> {
        let rows = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| group.rows.iter().map(move |row| (index, row)));
        let mut lines = Vec::new();
        for rows in group_by(rows, |(_, row)| (&row.engine, &row.runs[0].puzzle)) {
            let on = |row: &Row| row.runs[0].pruned.keys().cloned().collect::<BTreeSet<String>>();
            let all: BTreeSet<String> = rows.iter().flat_map(|(_, row)| on(row)).collect();
            let with = |pruners: &BTreeSet<String>| -> Vec<(usize, &Row)> {
                rows.iter().copied().filter(|(_, row)| on(row) == *pruners).collect()
            };
            for pruner in all.iter().filter(|_| with(&all).len() < rows.len()) {
                let alone = BTreeSet::from([pruner.clone()]);
                let last = saving(&with(&(&all - &alone)), &with(&all));
                let first = saving(&with(&BTreeSet::new()), &with(&alone));
                lines.push(Line {
                    cells: [[rows[0].1.engine.clone(), pruner.clone()], last, first].concat(),
                    is_range: false,
                });
            }
        }
        (!lines.is_empty()).then(|| Table {
            title: "What each pruner saves",
            header: vec!["engine", "pruner", "nodes", "time", "nodes alone", "time alone"],
            names: 2,
            lines,
            note:
                "The cost without it over the cost with it: beside the other pruners, and alone. \
                   > and < mark a side that hit a limit, ? both."
                    .into(),
        })
    }
}

fn status(row: &Row) -> String {
    let count = |is: fn(&Record) -> bool| row.runs.iter().filter(|run| is(run)).count();
    let status = match (count(|run| run.status.is_proved()), row.runs.len()) {
        _ if row.runs.iter().all(|run| run.status == row.runs[0].status) => {
            row.runs[0].status.to_string()
        }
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
        column(&|run| Some(run.seconds), units::seconds),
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

/// The ratios of nodes and of time, over the instances that both sides ran on.
fn saving(without: &[(usize, &Row)], with: &[(usize, &Row)]) -> [String; 2] {
    let partner = |group| with.iter().find(|other| other.0 == group).map(|other| other.1);
    let pairs: Vec<[&Row; 2]> =
        without.iter().filter_map(|&(group, row)| Some([row, partner(group)?])).collect();
    let limited = [0, 1].map(|side| pairs.iter().any(|pair| pair[side].hit_limit()));
    let figures: [fn(&Record) -> f64; 2] = [|run| run.nodes as f64, |run| run.seconds];
    figures.map(|figure| {
        let [without, with] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair[side].median(figure)).sum::<f64>());
        match limited {
            _ if with <= 0.0 => NONE.into(),
            [true, true] => "?".into(),
            [true, false] => format!(">{}", units::ratio(without / with)),
            [false, true] => format!("<{}", units::ratio(without / with)),
            [false, false] => units::ratio(without / with),
        }
    })
}

/// One contender's results over all instances.
struct Standing {
    contender: usize,
    runs: usize,
    proved: usize,
    /// The runs with an answer or a proved `-1`, and those of them that no other run beat.
    answered: usize,
    best: usize,
    limited: usize,
    gap: Option<f64>,
    nodes: f64,
    seconds: f64,
}

impl Standing {
    fn new(comparison: &Comparison, contender: usize) -> Self {
        let runs = || {
            comparison
                .rows_of(contender)
                .flat_map(|(group, row)| row.runs.iter().map(move |&run| (group.gap(run), run)))
        };
        let count = |is: fn(Option<f64>, &Record) -> bool| {
            runs().filter(|&(gap, run)| is(gap, run)).count()
        };
        let total = |figure: fn(&Record) -> f64| {
            comparison.rows_of(contender).map(|(_, row)| row.median(figure)).sum()
        };
        let gaps: Vec<f64> = runs().filter_map(|(gap, _)| gap).collect();
        Standing {
            contender,
            runs: runs().count(),
            proved: count(|_, run| run.status.is_proved()),
            answered: count(|_, run| run.status.is_proved() || run.score.is_some()),
            best: count(|gap, run| gap.map_or(run.status.is_proved(), |gap| gap == 0.0)),
            limited: count(|_, run| run.hit_limit()),
            gap: (!gaps.is_empty()).then(|| gaps.iter().sum::<f64>() / gaps.len() as f64),
            nodes: total(|run| run.nodes as f64),
            seconds: total(|run| run.seconds),
        }
    }

    /// Lower is better. A time that a limit cut short is no time to finish, so it breaks no tie.
    fn rank(&self) -> [f64; 5] {
        let share = |count: usize| count as f64 / self.runs as f64;
        let seconds = if self.limited > 0 { f64::MAX } else { self.seconds };
        [
            -share(self.proved),
            -share(self.answered),
            self.gap.unwrap_or(0.0),
            share(self.limited),
            seconds,
        ]
    }
}

//! The table that ranks the contenders.

use super::tables::{Line, NONE, percent};
use super::{Comparison, Table};
use crate::record::Record;
use crate::units;

impl Comparison<'_> {
    pub(super) fn standings(&self) -> Table {
        let runs = || self.groups.iter().flat_map(|group| &group.rows).flat_map(|row| &row.runs);
        let has_processor = runs().all(|run| run.cpu_seconds.is_some());
        let has_preparation = runs().any(|run| run.prepare_seconds > 0.0);
        // On a busy machine the clock can turn a ranking round, but it alone credits threads.
        let by_processor = has_processor && runs().all(|run| run.threads == 1);
        let mut standings: Vec<Standing> =
            (0..self.contenders.len()).map(|contender| Standing::new(self, contender)).collect();
        standings.sort_by(|a, b| {
            let order = a.rank(by_processor).partial_cmp(&b.rank(by_processor));
            order.unwrap_or(std::cmp::Ordering::Equal)
        });
        let line = |standing: &Standing| {
            let Standing { runs, proved, answered, best, limited, .. } = *standing;
            let at_least = |total| format!("{}{total}", if limited > 0 { ">" } else { "" });
            let mut cells = vec![self.contenders[standing.contender].clone()];
            cells.extend([runs, proved, answered, best, limited].map(|count| count.to_string()));
            cells.push(standing.gap.map_or(NONE.into(), percent));
            cells.extend(
                [units::count(standing.nodes), units::seconds(standing.seconds)].map(at_least),
            );
            cells.extend(has_processor.then(|| at_least(units::seconds(standing.processor))));
            cells.extend(has_preparation.then(|| units::seconds(standing.preparation)));
            Line { cells, is_range: false }
        };
        let mut header = vec![
            "engine", "runs", "proved", "answered", "best", "limited", "mean gap", "nodes", "time",
        ];
        header.extend(
            has_processor.then_some("cpu").into_iter().chain(has_preparation.then_some("tables")),
        );
        let tie = if by_processor { "cpu" } else { "time" };
        Table {
            title: "By engine, best first",
            header,
            names: 1,
            lines: standings.iter().map(line).collect(),
            note: format!(
                "Ranked by proofs, answers, gap, limits hit and then {tie}. Totals add each instance's median."
            ),
        }
    }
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
    processor: f64,
    preparation: f64,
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
            best: count(|gap, run| gap.map_or(run.status.is_proved(), |gap| gap <= 0.0)),
            limited: count(|_, run| run.hit_limit()),
            gap: (!gaps.is_empty()).then(|| gaps.iter().sum::<f64>() / gaps.len() as f64),
            nodes: total(|run| run.nodes as f64),
            seconds: total(Record::search_seconds),
            processor: total(|run| run.cpu_seconds.unwrap_or(0.0)),
            preparation: total(|run| run.prepare_seconds),
        }
    }

    /// Lower is better. A time that a limit cut short is no time to finish, so it breaks no tie.
    fn rank(&self, by_processor: bool) -> [f64; 5] {
        let share = |count: usize| count as f64 / self.runs as f64;
        let seconds = if by_processor { self.processor } else { self.seconds };
        let seconds = if self.limited > 0 { f64::MAX } else { seconds };
        [
            -share(self.proved),
            -share(self.answered),
            self.gap.unwrap_or(0.0),
            share(self.limited),
            seconds,
        ]
    }
}

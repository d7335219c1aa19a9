//! What the charts of a comparison show.

use super::charts::{self, Series, Steps};
use crate::Result;
use crate::comparison::{Comparison, Group, Row};
use crate::record::Record;

/// More lines for one engine on one instance would only make the page slow.
const MAX_LINES: usize = 5;

/// What a run gains, each with its effort so far.
type Gains<'g> = &'g dyn Fn(&Group, &Record) -> Vec<(f64, f64)>;

/// Each contender's gains, as the mean over seeds, added up over the instances.
fn totals(comparison: &Comparison, label: &str, most: f64, gains: Gains) -> Result<String> {
    let effort = comparison.effort;
    let end = charts::extent(comparison.runs().map(|run| effort.spent(run))).1;
    let series = comparison.contenders.iter().enumerate().map(|(contender, name)| {
        let mut points = vec![(0.0, 0.0)];
        for (group, row) in comparison.rows_of(contender) {
            let all = row.runs.iter().flat_map(|run| gains(group, run));
            points.extend(all.map(|(spent, gain)| (spent, gain / row.runs.len() as f64)));
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        for index in 1..points.len() {
            points[index].1 += points[index - 1].1;
        }
        Series { name, style: contender, lines: vec![Steps { points, end }] }
    });
    charts::steps(&Vec::from_iter(series), effort, label, (0.0, most))
}

pub fn answered(comparison: &Comparison) -> Result<String> {
    let effort = comparison.effort;
    let all = comparison.groups.len() as f64;
    totals(comparison, "instances answered", all, &|_, run| {
        let first = run.improvements.first().map(|first| effort.until(run, first));
        Vec::from_iter(run.has_result().then(|| (first.unwrap_or(effort.spent(run)), 1.0)))
    })
}

pub fn proved(comparison: &Comparison) -> Result<String> {
    totals(comparison, "instances proved", comparison.groups.len() as f64, &|_, run| {
        Vec::from_iter(run.status.is_proved().then(|| (comparison.effort.spent(run), 1.0)))
    })
}

/// `None` unless some instance has a score to improve.
pub fn quality(comparison: &Comparison) -> Result<Option<String>> {
    let is_scored = |group: &Group| group.best.is_some_and(|best| best.goal().is_scored());
    let count = comparison.groups.iter().filter(|group| is_scored(group)).count();
    let gains = |group: &Group, run: &Record| {
        let best = group.known.or(group.best.and_then(|best| best.score)).unwrap_or(0) as f64;
        let mut before = 0.0;
        let improvements = if is_scored(group) { &run.improvements[..] } else { &[] };
        let gains = improvements.iter().map(|found| {
            let score = found.score as f64;
            let share = if run.goal().minimises() { best / score } else { score / best };
            let quality = if score == best { 1.0 } else { share.clamp(before, 1.0) };
            let gain = quality - std::mem::replace(&mut before, quality);
            (comparison.effort.until(run, found), 100.0 * gain / count as f64)
        });
        gains.collect()
    };
    (count > 0).then(|| totals(comparison, "mean quality, %", 100.0, &gains)).transpose()
}

pub fn against(comparison: &Comparison, baseline: usize, contender: usize) -> Result<String> {
    let effort = comparison.effort;
    let both = [baseline, contender];
    let dot = |(_, rows): (_, [&Row; 2])| {
        let is_cut = rows.iter().any(|row| row.hit_limit() || row.share(Record::has_result) < 1.0);
        (rows.map(|row| row.median(|run| effort.spent(run))), is_cut)
    };
    let dots = Vec::from_iter(comparison.pairs(both).into_iter().map(dot));
    charts::scatter(&dots, effort, both.map(|it| &*comparison.contenders[it]), contender)
}

/// Each run's best score so far, on one instance.
pub fn scores(comparison: &Comparison, group: &Group) -> Result<String> {
    let effort = comparison.effort;
    let line = |run: &&Record| {
        let points = run.improvements.iter().map(|it| (effort.until(run, it), it.score as f64));
        Steps { points: points.collect(), end: effort.spent(run) }
    };
    let series = Vec::from_iter(group.rows.iter().map(|row| Series {
        name: &comparison.contenders[row.contender],
        style: row.contender,
        lines: row.runs.iter().take(MAX_LINES).map(line).collect(),
    }));

    // The first answers are often far from the last, and would flatten what matters.
    let lines = || series.iter().flat_map(|series| &series.lines);
    let (low, high) = charts::extent(lines().flat_map(|line| &line.points).map(|point| point.1));
    let (last_low, last_high) =
        charts::extent(lines().filter_map(|line| line.points.last()).map(|point| point.1));
    let room = (0.3 * (last_high - last_low)).max(0.15 * last_high.abs());
    let label = match group.rows[0].runs[0].goal() {
        goal if !goal.is_scored() => "score",
        goal if goal.minimises() => "cost (lower is better)",
        _ => "score (higher is better)",
    };
    charts::steps(&series, effort, label, (low.max(last_low - room), high.min(last_high + room)))
}

/// `None` if no pruner made a cut.
pub fn cuts(comparison: &Comparison) -> Result<Option<String>> {
    let mut bars = Vec::new();
    for (contender, group) in comparison.contenders.iter().enumerate() {
        let cuts = comparison.cuts(contender).into_iter();
        bars.extend(cuts.map(|(kind, value)| charts::Bar { group, kind, value }));
    }
    let has_cuts = bars.iter().any(|bar| bar.value > 0.0);
    has_cuts.then(|| charts::bars(&bars, "cuts (log scale)")).transpose()
}

//! The page of `compare` and `report`: the tables and three kinds of chart.

use maud::{Markup, PreEscaped, html};

use super::charts::{self, Series};
use super::document;
use crate::comparison::{Comparison, Group, Table};
use crate::exit::Result;
use crate::record::Record;

/// More charts of single instances, or lines for one engine in them, would only make the page slow.
const MAX_CHARTS: usize = 40;

pub fn comparison(comparison: &Comparison) -> Result<String> {
    let tables = comparison.tables(usize::MAX);
    let answered: Vec<&Group> =
        comparison.groups.iter().filter(|group| group.best.is_some()).collect();
    let (solved_means, solved) = solved_against_time(comparison)?;
    let body = html! {
        h1 { "Engines compared" }
        p.note { (comparison.conditions) }
        @for disagreement in comparison.disagreements() {
            p.alert { "Results disagree: " (disagreement) }
        }
        @for table in &tables[1..] { (lay_out(table)) }

        h2 { "Instances solved against time" }
        figure { (PreEscaped(solved)) figcaption { (solved_means) } }

        h2 { "Score against time" }
        p.note {
            @if answered.is_empty() { "No run found an answer." }
            @else { "A line is one run's best score so far; its mark is the moment of its best answer. An engine's first " (MAX_CHARTS) " runs are drawn." }
            @if answered.len() > MAX_CHARTS { " The first " (MAX_CHARTS) " instances are shown." }
        }
        div.charts {
            @for group in answered.iter().take(MAX_CHARTS) {
                figure { figcaption { (group.name) } (PreEscaped(score_against_time(comparison, group)?)) }
            }
        }

        h2 { "Cuts by pruner" }
        @match cuts_by_pruner(comparison)? {
            Some(chart) => figure { (PreEscaped(chart)) figcaption { "Summed over the instances; the mean over seeds." } },
            None => p.note { "No pruner made a cut in these runs." },
        }

        @if comparison.groups.len() > MAX_CHARTS {
            details { summary { "The runs on all " (comparison.groups.len()) " instances" } (lay_out(&tables[0])) }
        } @else { (lay_out(&tables[0])) }
    };
    Ok(document(&comparison.conditions, body))
}

fn lay_out(table: &Table) -> Markup {
    html! {
        h2 { (table.title) }
        div.scroll { table {
            thead { tr { @for (column, name) in table.header.iter().enumerate() {
                th.name[column < table.names] { (name) }
            } } }
            tbody { @for line in &table.lines {
                tr.range[line.is_range].first[!line.cells[0].is_empty()] {
                    @for (column, cell) in line.cells.iter().enumerate() { td.name[column < table.names] { (cell) } }
                }
            } }
        } }
        p.note { (table.note) }
    }
}

fn score_against_time(comparison: &Comparison, group: &Group) -> Result<String> {
    let line = |run: &&Record| {
        let points =
            run.improvements.iter().map(|found| (found.seconds, found.score as f64)).collect();
        charts::Steps { points, end: run.search_seconds() }
    };
    let series = group.rows.iter().map(|row| Series {
        name: &comparison.contenders[row.contender],
        style: row.contender,
        lines: row.runs.iter().take(MAX_CHARTS).map(line).collect(),
    });
    let series: Vec<Series> = series.collect();

    // The first answers are often far from the last, and would flatten what matters.
    let lines = || series.iter().flat_map(|series| &series.lines);
    let (low, high) = charts::extent(lines().flat_map(|line| &line.points).map(|point| point.1));
    let (last_low, last_high) =
        charts::extent(lines().filter_map(|line| line.points.last()).map(|point| point.1));
    let room = (0.3 * (last_high - last_low)).max(0.15 * last_high.abs());
    let goal = group.rows[0].runs[0].goal();
    let label = if !goal.is_scored() {
        "score"
    } else if goal.minimises() {
        "cost (lower is better)"
    } else {
        "score (higher is better)"
    };
    charts::steps(&series, label, (low.max(last_low - room), high.min(last_high + room)), false)
}

/// The chart, and what "solved" means in it.
fn solved_against_time(comparison: &Comparison) -> Result<(&'static str, String)> {
    let runs = || comparison.groups.iter().flat_map(|group| &group.rows).flat_map(|row| &row.runs);
    let by_proof = runs().any(|run| run.status.is_proved());
    let end = charts::extent(runs().map(|run| run.search_seconds())).1;
    let series = comparison.contenders.iter().enumerate().map(|(contender, name)| {
        let mut points = vec![(0.0, 0.0)];
        for (group, row) in comparison.rows_of(contender) {
            let time = |run: &&Record| match by_proof {
                true => run.status.is_proved().then_some(run.search_seconds()),
                false => {
                    run.seconds_to_best().filter(|_| group.gap(run).is_some_and(|gap| gap <= 0.0))
                }
            };
            points.extend(
                row.runs.iter().filter_map(time).map(|time| (time, 1.0 / row.runs.len() as f64)),
            );
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        for index in 1..points.len() {
            points[index].1 += points[index - 1].1;
        }
        Series { name, style: contender, lines: vec![charts::Steps { points, end }] }
    });
    let meaning = match by_proof {
        true => {
            "Solved: a result proved within that time for one run. Over several seeds, the mean."
        }
        false => {
            "No run proved its result, so solved means reaching the best score of any run. Over several seeds, the mean."
        }
    };
    let chart = charts::steps(
        &series.collect::<Vec<_>>(),
        "instances solved",
        (0.0, comparison.groups.len() as f64),
        true,
    )?;
    Ok((meaning, chart))
}

fn cuts_by_pruner(comparison: &Comparison) -> Result<Option<String>> {
    let mut bars = Vec::new();
    for (contender, name) in comparison.contenders.iter().enumerate() {
        bars.extend(comparison.cuts(contender).into_iter().map(|(pruner, cuts)| charts::Bar {
            group: name,
            kind: pruner,
            value: cuts,
        }));
    }
    bars.iter()
        .any(|bar| bar.value > 0.0)
        .then(|| charts::bars(&bars, "cuts (log scale)"))
        .transpose()
}

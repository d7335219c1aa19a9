//! The page of `compare` and `report`: who won, the summary, the charts, and then single instances.

use maud::{Markup, PreEscaped, html};

use super::{document, plots};
use crate::Result;
use crate::comparison::{self, Comparison, Group, Table};

/// The most instances that get a chart, and about the most lines in the list of runs. They keep a
/// page within a few megabytes.
const MAX_CHARTS: usize = 25;
const MAX_LINES: usize = 30_000;

pub fn comparison(comparison: &Comparison) -> Result<String> {
    let names = &comparison.contenders;
    let effort = comparison.effort.name();
    // A chart over a single instance would be one dot, or one step.
    let are_several = comparison.groups.len() > 1;
    let baseline = comparison.baseline.unwrap_or(0);
    let body = html! {
        h1 { "Engines compared" }
        p.note { (comparison.conditions) }
        @for disagreement in comparison.disagreements() { p.alert { "Results disagree: " (disagreement) } }
        @for mixture in comparison.mixtures() { p.alert { "Note that " (mixture) } }
        @if let Some(headline) = comparison.headline() {
            p #winner { (headline) }
            p.note { (comparison.rule_for_ties()) }
        }
        @for table in comparison.summary() { h2 { (table.title) } (lay_out(&table)) }

        @if are_several {
            h2 { "Over all instances" }
            div.charts {
                (figure("answers", plots::answered(comparison)?, "An answer, or a proof that there is none. Over several seeds, the mean."))
                @if comparison.runs().any(|run| run.status.is_proved()) {
                    (figure("proofs", plots::proved(comparison)?, "A proof that the result is the best."))
                }
                @if let Some(chart) = plots::quality(comparison)? {
                    (figure("quality", chart, "The score so far as a share of the best; no answer counts as 0."))
                }
            }
        }
        @if names.len() > 1 && are_several {
            h2 { "Each instance against " (names[baseline]) }
            p.note { "Below the diagonal an engine took less effort (" (effort) "). A hollow dot means that one of the two did not finish." }
            div.charts {
                @for contender in (0..names.len()).filter(|&other| other != baseline) {
                    (figure(&format!("scatter-{contender}"), plots::against(comparison, baseline, contender)?, &names[contender]))
                }
            }
        }
        @if let Some(chart) = plots::cuts(comparison)? {
            h2 { "Cuts by pruner" }
            (figure("cuts", chart, "Summed over the instances; the mean over seeds."))
        }
        h2 { "Single instances" }
        (instances(comparison)?)
        script { (PreEscaped(include_str!("save.js"))) }
    };
    Ok(document(&comparison.conditions, body))
}

fn instances(comparison: &Comparison) -> Result<Markup> {
    let all = comparison.groups.len();
    let lines = |group: &Group| group.rows.iter().map(|row| row.runs.len().min(2) * 2 - 1).sum();
    let each: usize = comparison.groups.iter().map(lines).max().unwrap_or(1);
    let listed = comparison.hardest(MAX_LINES / (each + 1));
    Ok(html! {
        @if all > MAX_CHARTS { p.note { "The " (MAX_CHARTS) " slowest have a chart." } }
        @for group in comparison.hardest(MAX_CHARTS) {
            details open[all == 1] {
                summary { (group.name) }
                @if group.runs().any(|run| run.improvements.len() > 1) {
                    (figure("scores", plots::scores(comparison, group)?, "A line is one run's best score so far."))
                }
                (lay_out(&comparison.results(&[group])))
            }
        }
        @if all > MAX_CHARTS {
            details #runs {
                summary {
                    @if listed.len() < all { "The " (listed.len()) " slowest of " } @else { "All " } (all) " instances"
                }
                pre.scroll { (comparison::lay_out(&comparison.results(&listed))) }
            }
        }
    })
}

/// A chart, with a button that saves it under this `name`.
fn figure(name: &str, chart: String, caption: &str) -> Markup {
    html! {
        figure { (PreEscaped(chart)) figcaption { (caption) " " button data-save=(name) { "Save as SVG" } } }
    }
}

fn lay_out(table: &Table) -> Markup {
    html! {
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
        p.note { (table.notes.join(" ")) }
    }
}

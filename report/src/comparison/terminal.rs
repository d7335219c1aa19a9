//! A comparison as plain text.

use comfy_table::{CellAlignment, presets};
use unicode_width::UnicodeWidthStr;

use super::{Comparison, Table};
use crate::printable;

/// The most characters of an instance's name in its column. A longer one gets a line of its own.
const MAX_NAME: usize = 14;
/// The most instances that are all listed.
const MAX_INSTANCES: usize = 100;
const TERMINAL: u16 = 80;

pub fn text(comparison: &Comparison) -> String {
    let all = comparison.groups.len();
    let shown = comparison.hardest(if all > MAX_INSTANCES { MAX_INSTANCES / 4 } else { all });
    let mut runs = comparison.results(&shown);
    if shown.len() < all {
        runs.notes
            .insert(0, format!("The {} slowest of {all} instances; --csv has all.", shown.len()));
    }
    let tables = [runs].into_iter().chain(comparison.summary()).map(|table| lay_out(&table));
    tables.fold(printable(&comparison.conditions) + "\n", |text, table| text + "\n" + &table)
}

pub fn lay_out(table: &Table) -> String {
    let mut grid = comfy_table::Table::new();
    let mut headings = vec![String::new()];
    grid.load_preset(presets::NOTHING).add_row(&table.header);
    for line in &table.lines {
        let mut cells: Vec<String> = line.cells.iter().map(|cell| printable(cell)).collect();
        let is_long_name = table.header[0] == "instance" && cells[0].width() > MAX_NAME;
        headings.push(if is_long_name { std::mem::take(&mut cells[0]) + "\n" } else { "".into() });
        grid.add_row(cells);
    }
    let widths = grid.column_max_content_widths().into_iter();
    let is_roomy = widths.fold(0, |sum: u16, width| sum.saturating_add(width).saturating_add(2))
        <= TERMINAL + 2;
    for (place, column) in grid.column_iter_mut().enumerate() {
        column.set_padding((0, 1 + u16::from(is_roomy)));
        if place >= table.names {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let rows = headings.into_iter().zip(grid.lines()).map(|(heading, row)| heading + &row);
    let notes = table.notes.iter().map(|note| printable(note));
    let lines = [printable(&table.title)].into_iter().chain(rows).chain(notes);
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

//! A comparison as plain text.

use unicode_width::UnicodeWidthStr;

use super::{Comparison, Table};
use crate::exit::printable;

/// The most characters of an instance's name in its column. A longer one gets a line of its own.
const MAX_NAME: usize = 14;
const TERMINAL: usize = 80;

pub fn text(comparison: &Comparison) -> String {
    let tables = comparison.tables().into_iter().map(|table| lay_out(&table));
    [printable(&comparison.conditions) + "\n"]
        .into_iter()
        .chain(tables)
        .collect::<Vec<_>>()
        .join("\n")
}

fn lay_out(table: &Table) -> String {
    let mut lines =
        vec![(String::new(), table.header.iter().map(|name| name.to_string()).collect::<Vec<_>>())];
    for line in &table.lines {
        let mut cells: Vec<String> = line.cells.iter().map(|cell| printable(cell)).collect();
        let is_long_name = table.header[0] == "instance" && cells[0].width() > MAX_NAME;
        lines.push((
            if is_long_name { std::mem::take(&mut cells[0]) + "\n" } else { String::new() },
            cells,
        ));
    }
    let width =
        |column: usize| lines.iter().map(|(_, cells)| cells[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table.header.len()).map(width).collect();

    let gap = if widths.iter().map(|width| width + 2).sum::<usize>() <= TERMINAL + 2 {
        "  "
    } else {
        " "
    };

    let mut text = format!("{}\n", table.title);
    for (heading, cells) in &lines {
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if column < table.names {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        };
        text += &format!(
            "{heading}{}\n",
            cells.iter().enumerate().map(pad).collect::<Vec<_>>().join(gap)
        );
    }
    for sentence in table.note.split_inclusive(". ") {
        text += &format!("{}\n", printable(sentence.trim_end()));
    }
    text
}

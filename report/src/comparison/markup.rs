//! The summary as Markdown or LaTeX. Names stay text in both.

use super::{Comparison, Table};
use crate::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Latex,
}

pub fn markup(comparison: &Comparison, markup: Markup) -> String {
    let write = if markup == Markup::Markdown { markdown } else { latex };
    let tables = comparison.summary().into_iter().map(|mut table| {
        table.notes.insert(0, format!("{}.", comparison.conditions));
        write(&table)
    });
    Vec::from_iter(tables).join("\n")
}

fn markdown(table: &Table) -> String {
    let text = |text: &str| {
        let escape =
            |it: char| if r"\`*_[]<>|&#~$!@".contains(it) { format!(r"\{it}") } else { it.into() };
        String::from_iter(printable(text).chars().map(escape))
    };
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let header = row(table.header.iter().map(|name| text(name)).collect());
    let rule = "|---".repeat(table.names) + &"|--:".repeat(table.header.len() - table.names);
    let lines = table.lines.iter().map(|line| row(line.cells.iter().map(|it| text(it)).collect()));
    let title = text(&table.title);
    let notes = text(&table.notes.join(" "));
    format!("**{title}**\n\n{header}{rule}|\n{}\n{notes}\n", String::from_iter(lines))
}

fn latex(table: &Table) -> String {
    let escape = |it: char| match it {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{it}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        // At the start of a row these would belong to the line break before it.
        '[' | ']' | '*' => format!("{{{it}}}"),
        _ => it.into(),
    };
    let text = |text: &str| String::from_iter(printable(text).chars().map(escape));
    let row = |cells: Vec<String>| cells.join(" & ") + r" \\";
    let columns = "l".repeat(table.names) + &"r".repeat(table.header.len() - table.names);
    let mut lines = vec![
        r"\begin{table}".to_owned(),
        r"\centering".into(),
        format!(r"\caption{{{}. {}}}", text(&table.title), text(&table.notes.join(" "))),
        format!(r"\begin{{tabular}}{{{columns}}}"),
        row(table.header.iter().map(|name| text(name)).collect()) + r" \hline",
    ];
    lines
        .extend(table.lines.iter().map(|line| row(line.cells.iter().map(|it| text(it)).collect())));
    lines.extend([r"\end{tabular}".into(), r"\end{table}".into()]);
    lines.join("\n") + "\n"
}

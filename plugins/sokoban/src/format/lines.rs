//! The lines of a `.sok` file, one at a time.

use crate::answer::unfold;

/// What a line is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// A row with a wall or a box on a goal, perhaps with a slip in it.
    Row,
    /// Symbols without those, such as `-`. They are a row only below another.
    Floor,
    Text,
}

/// A line without any comment, and with spaces for the marks that quote it in a letter.
pub(super) fn content(line: &str) -> String {
    let line = line.trim_start_matches('\u{feff}').split(';').next().unwrap_or_default().trim_end();
    let rest = line.trim_start_matches(['>', ' ']);
    " ".repeat(line.len() - rest.len()) + rest
}

pub(super) fn kind(line: &str) -> Kind {
    let content = content(line);
    let row = content.trim_matches(|it: char| it.is_whitespace() || "-_".contains(it));
    let is_symbol =
        |it: char| "#@+$*.-_pPbB()|".contains(it) || it.is_whitespace() || it.is_ascii_digit();
    let strays = row.chars().filter(|&it| !is_symbol(it)).count();
    let is_well_formed = || unfold(row, 1 << 20).is_ok() || row.ends_with('#');
    let has_a_slip = || {
        let symbols = row.chars().filter(|it| "#@+$*.".contains(*it)).count();
        let is_walled = row.starts_with('#') && row.ends_with('#') && 2 * strays < symbols + 1;
        is_walled || strays == 1 && symbols > 2 && row.contains('#')
    };
    if line.trim_matches(|it: char| it.is_whitespace() || it == '>').is_empty()
        || line.starts_with("```")
    {
        Kind::Blank
    } else if strays == 0 && row.contains(['#', '*']) && is_well_formed()
        || strays > 0 && has_a_slip()
    {
        Kind::Row
    } else if !content.is_empty() && row.chars().all(|it| "@+$. -_".contains(it)) {
        Kind::Floor
    } else {
        Kind::Text
    }
}

/// A line in plain XSB, with `|` between rows; or a column and what is wrong there.
pub(super) fn expand(line: &str, most: usize) -> Result<String, (usize, String)> {
    let mut row = String::new();
    for (column, symbol) in
        (1..).zip(unfold(&content(line), most).map_err(|cause| (1, cause))?.chars())
    {
        match symbol {
            '#' | '@' | '+' | '$' | '*' | '.' | '|' => row.push(symbol),
            'p' => row.push('@'),
            'P' => row.push('+'),
            'b' => row.push('$'),
            'B' => row.push('*'),
            '\t' => row.extend(std::iter::repeat_n(' ', 8 - row.len() % 8)),
            _ if symbol.is_whitespace() || "-_".contains(symbol) => row.push(' '),
            _ => {
                return Err((
                    column,
                    format!(
                        "expected one of # @ + $ * . - _, found `{symbol}`, which is no symbol of the XSB format"
                    ),
                ));
            }
        }
    }
    Ok(row)
}

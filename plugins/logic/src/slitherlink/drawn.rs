//! An answer that is drawn: a line of corners and edges, then a line of cells, and so on.

use gridseek::Error;
use gridseek::grid::{Grid, Pos, Reader, TextLine};

const CORNERS: &str = "+·┌┐└┘";
const ACROSS: &str = "-─━_";
const DOWN: &str = "|│┃";
/// So many lines may stand above the drawing.
const MOST_ABOVE: usize = 8;

/// The cells inside the loop; `None` if the text is no such drawing.
pub(super) fn read(
    reader: &mut Reader,
    (rows, columns): (usize, usize),
) -> Result<Option<Grid<u8>>, Error> {
    let mut top = 0;
    loop {
        let Some(line) = reader.peek_line(top)? else { return Ok(None) };
        let text = line.text.trim();
        let is_drawn = |it: char| CORNERS.contains(it) || ACROSS.contains(it) || it == ' ';
        if text.contains(['+', '─']) && text.chars().all(is_drawn) {
            break;
        }
        let is_above = text.is_empty()
            || text.starts_with("```")
            || text.contains(|it: char| it.is_alphabetic() && it != 'x');
        if !is_above || top == MOST_ABOVE {
            return Ok(None);
        }
        top += 1;
    }
    let mut lines = Vec::<TextLine>::new();
    for row in 0..=2 * rows {
        match reader.peek_line(top + row)? {
            Some(line) => lines.push(line.clone()),
            None => {
                return Err(lines[row - 1].error(
                    1,
                    format_args!("too few values: a drawn loop has {} lines", 2 * rows + 1),
                ));
            }
        }
    }
    // A table of marks has such lines too.
    if lines
        .iter()
        .skip(1)
        .step_by(2)
        .any(|line| line.text.contains(['#', '.']) || line.text.contains("| x"))
    {
        return Ok(None);
    }
    reader.replace_lines(0..top + lines.len(), Vec::new());
    inside_of(&lines, rows, columns).map(Some)
}

fn inside_of(lines: &[TextLine], rows: usize, columns: usize) -> Result<Grid<u8>, Error> {
    let drawing =
        Vec::from_iter(lines.iter().map(|line| Vec::from_iter(line.text.trim_end().chars())));
    let corner_lines = || drawing.iter().step_by(2);
    let left = corner_lines()
        .filter_map(|line| line.iter().position(|it| !it.is_whitespace()))
        .min()
        .unwrap_or(0);
    let width = corner_lines().map(Vec::len).max().unwrap_or(0) - left - 1;
    let step = width / columns;
    if step < 2 || step * columns != width {
        return Err(lines[0]
            .error(1, format_args!("expected a drawing with {} corners in a line", columns + 1)));
    }
    let has = |line: usize, place: usize, marks: &str| {
        drawing[line].get(left + place).is_some_and(|&it| marks.contains(it))
    };
    let mut inside = Grid::from_fn(rows, columns, |_| 0);
    for row in 0..=rows {
        let mut is_inside = false;
        for column in 0..=columns {
            is_inside ^= row < rows && has(2 * row + 1, column * step, DOWN);
            let pos = Pos::new(row, column);
            let is_above_inside = inside.step(pos, -1, 0).is_some_and(|above| inside[above] == 1);
            let has_top = has(2 * row, column * step + step / 2, ACROSS);
            if has_top != (is_inside != is_above_inside) {
                return Err(lines[2 * row]
                    .error(left + column * step + 1, "the drawn line ends or branches here"));
            }
            if row < rows && column < columns {
                inside[pos] = is_inside.into();
            }
        }
    }
    Ok(inside)
}

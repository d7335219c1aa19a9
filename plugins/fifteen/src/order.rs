//! The order in which a person would solve a large board: line by line, toward the blank's home.

use std::ops::Range;

use crate::pattern::Frame;

/// The tiles to bring home, in pairs. Most go alone, and stand here twice. The last two of a line
/// can only be turned in together.
pub(crate) fn tasks(frame: Frame) -> Vec<[u8; 2]> {
    let mut spans = [0..frame.rows, 0..frame.columns];
    let mut tasks = Vec::new();
    let home = [frame.blank / frame.columns, frame.blank % frame.columns];
    // From the end that is further from the blank's home.
    let inward = |span: &Range<usize>, home: usize| -> Vec<usize> {
        if 2 * home >= span.start + span.end {
            span.clone().collect()
        } else {
            span.clone().rev().collect()
        }
    };
    while spans.iter().all(|span| !span.is_empty()) {
        let axis = usize::from(spans[1].len() > spans[0].len());
        let line = inward(&spans[axis], home[axis])[0];
        let cell = |along: usize| {
            if axis == 0 { line * frame.columns + along } else { along * frame.columns + line }
        };
        let cells = inward(&spans[1 - axis], home[1 - axis]).into_iter().map(cell);
        let tiles =
            Vec::from_iter(cells.filter(|&cell| cell != frame.blank).map(|cell| cell as u8));
        let (singles, pair) = tiles.split_at(tiles.len().saturating_sub(2));
        tasks.extend(singles.iter().map(|&tile| [tile; 2]));
        tasks.extend(pair.first().zip(pair.last()).map(|(&a, &b)| [a, b]));
        let span = &mut spans[axis];
        *span = if line == span.start { line + 1..span.end } else { span.start..line };
    }
    tasks
}

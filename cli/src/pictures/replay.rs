//! The page of `show`: a plugin's pictures, each stored as its changes from the one before.

use std::collections::{BTreeSet, HashMap};

use gridseek::grid::{Picture, Pos, Shape, Tile};
use gridseek_report::pages::document;
use maud::{PreEscaped, html};
use serde::Serialize;

use super::{colour, label};

/// The cells that are compared at one go.
const BLOCK: usize = 64;

#[derive(Default)]
pub struct Replay {
    /// The tiles of all pictures, numbered from 1; 0 is a blank.
    tiles: HashMap<Tile, u32>,
    /// The last picture's cells by those numbers, and its width.
    cells: Vec<u32>,
    columns: usize,
    /// The last picture's own cells, and the numbers of its tiles.
    last: (Vec<Option<u16>>, Vec<u32>),
    /// Its borders, links and crosses.
    lines: BTreeSet<usize>,
    has_dots: bool,
    axes: [Vec<String>; 2],
    frames: Vec<Frame>,
}

#[derive(Serialize)]
struct Frame {
    caption: String,
    /// Rows and columns, where they change. The changes then start from a blank board.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[usize; 2]>,
    /// Pairs: the cells to pass over, and the next one's new tile.
    changes: Vec<usize>,
    /// The lines that come or go: three times the number of a side, plus 1 for a link and 2 for a cross.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<usize>,
    /// Each highlighted cell's index, less that of the one before.
    highlight: Vec<isize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<Step>,
}

/// What a deduction points at, by the numbers of cells and of sides.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    is_aside: bool,
    scope: Vec<usize>,
    grounds: Vec<usize>,
    ground_sides: Vec<usize>,
    new_sides: Vec<usize>,
}

/// Twice the number of its first corner, plus 1 if it goes down. A link goes by the corners of its cells.
fn side_numbers(sides: &[[Pos; 2]], columns: usize) -> impl Iterator<Item = usize> {
    sides.iter().map(move |[from, to]| {
        2 * (from.row * (columns + 1) + from.column) + usize::from(to.row > from.row)
    })
}

impl Step {
    fn of(picture: &Picture) -> Self {
        let columns = picture.cells.columns();
        let numbers =
            |cells: &[Pos]| cells.iter().map(|pos| pos.row * columns + pos.column).collect();
        Step {
            is_aside: picture.is_aside,
            scope: numbers(&picture.scope),
            grounds: numbers(&picture.grounds),
            ground_sides: side_numbers(&picture.ground_sides, columns).collect(),
            new_sides: side_numbers(&picture.new_sides, columns).collect(),
        }
    }
}

impl Replay {
    pub fn add(&mut self, picture: &Picture) {
        let rows = picture.cells.rows();
        let columns = picture.cells.columns();
        let resized =
            self.frames.is_empty() || (rows * columns, columns) != (self.cells.len(), self.columns);
        if resized {
            self.cells = vec![0; rows * columns];
            self.columns = columns;
        }
        let mut number = |tile: &Tile| {
            let next = self.tiles.len() as u32 + 1;
            *self.tiles.entry(tile.clone()).or_insert(next)
        };
        let numbers: Vec<u32> = picture.tiles.iter().map(&mut number).collect();
        let mut changes = Vec::new();
        let mut passed = 0;
        let is_comparable = !resized && numbers == self.last.1;
        let blocks = self.cells.chunks_mut(BLOCK).zip(picture.cells.cells().chunks(BLOCK));
        for (start, (olds, news)) in (0..).step_by(BLOCK).zip(blocks) {
            if is_comparable && are_equal(&self.last.0[start..], news) {
                passed += news.len();
                continue;
            }
            for (old, new) in olds.iter_mut().zip(news) {
                let new = new.map_or(0, |tile| numbers[usize::from(tile)]);
                if std::mem::replace(old, new) == new {
                    passed += 1;
                } else {
                    changes.extend([std::mem::take(&mut passed), new as usize]);
                }
            }
        }
        self.last = (picture.cells.cells().into(), numbers);
        let mut previous = 0;
        let on_board = picture.highlight.iter().filter(|&&pos| picture.cells.get(pos).is_some());
        let indices = on_board.map(|pos| (pos.row * columns + pos.column) as isize);
        let highlight =
            indices.map(|index| index - std::mem::replace(&mut previous, index)).collect();
        let mut lines = BTreeSet::new();
        for (kind, sides) in
            [&picture.borders, &picture.links, &picture.crosses].into_iter().enumerate()
        {
            lines.extend(side_numbers(sides, columns).map(|side| 3 * side + kind));
        }
        let before = std::mem::replace(&mut self.lines, lines);
        self.has_dots |= picture.has_dots;
        if let Some(axes) = &picture.axes {
            self.axes = [axes.rows.clone(), axes.columns.clone()];
        }
        self.frames.push(Frame {
            lines: before.symmetric_difference(&self.lines).copied().collect(),
            step: picture.is_step.then(|| Step::of(picture)),
            caption: picture.caption.clone(),
            size: resized.then_some([rows, columns]),
            changes,
            highlight,
        });
    }

    pub fn page(&self, title: &str) -> String {
        let mut tiles = vec![("", 0, "", false); self.tiles.len() + 1];
        for (tile, &number) in &self.tiles {
            let shape = match tile.shape {
                Shape::Joined => "joined",
                Shape::Paper => "paper",
                Shape::Split => "split",
                _ => "",
            };
            tiles[number as usize] = (label(tile), colour(tile), shape, tile.is_target);
        }
        // Inside a script element, only `<` can end the text early.
        let data = serde_json::to_string(&(tiles, &self.frames, self.has_dots, &self.axes))
            .unwrap_or_default()
            .replace('<', "\\u003c");
        let steps = || self.frames.iter().filter_map(|frame| frame.step.as_ref());
        let has_asides = steps().any(|step| step.is_aside);
        let body = html! {
            h1 { (title) }
            div.controls {
                div.buttons {
                    button #first title="Home" { "First" }
                    button #back title="Left arrow" { "Back" }
                    button #play title="Space" { "Play" }
                    button #step title="Right arrow" { "Step" }
                    button #last title="End" { "Last" }
                    input #position type="range" min="0" value="0" aria-label="Picture";
                    span #counter {}
                    button #smaller aria-label="Zoom out" { "\u{2212}" }
                    button #larger aria-label="Zoom in" { "+" }
                    label hidden[!has_asides] { input #unfold type="checkbox"; " Unfold trials" }
                }
                p #caption aria-live="polite" {}
            }
            div #view { div #extent { canvas #board role="img" aria-labelledby="caption" {} } }
            @if steps().next().is_some() {
                p.note {
                    span.key.decided { "Decided" } " " span.key.ground { "Its reasons" } " " span.key.scope { "The rule and its clue" }
                    " \u{d7} marks what stays empty. r5c1 is row 5, column 1."
                }
            }
            p.note { "The left and right arrows step, space plays, Home and End jump." }
            script #data type="application/json" { (PreEscaped(data)) }
            script { (PreEscaped(include_str!("replay.js"))) }
        };
        document(title, body)
    }
}

/// With no early exit, so that the compiler can use vector instructions.
fn are_equal(a: &[Option<u16>], b: &[Option<u16>]) -> bool {
    let number = |cell: &Option<u16>| cell.map_or(u32::MAX, u32::from);
    a.iter().zip(b).fold(0, |differences, (a, b)| differences | number(a) ^ number(b)) == 0
}

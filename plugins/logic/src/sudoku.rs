use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, TextLine, Tile, Word};
use gridseek::{Error, Rng, Setting, Settings, Violation};
use gridseek_constraints::text::{self, Address, Notation, Paragraph};
use gridseek_constraints::{Int, Model, Pencil};

/// Each side, with the height of its boxes.
const SIDES: [(usize, usize); 6] = [(4, 2), (6, 2), (9, 3), (12, 3), (16, 4), (25, 5)];
const SIZES: &str = "a side of 4, 6, 9, 12, 16 or 25";

/// Each row, column and box holds each symbol once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sudoku(Grid<Option<u8>>);

fn is_side(side: usize) -> bool {
    SIDES.iter().any(|known| known.0 == side)
}

impl Sudoku {
    /// The height and the width of a box.
    fn box_size(&self) -> (usize, usize) {
        let (side, height) =
            SIDES.into_iter().find(|side| side.0 == self.0.rows()).unwrap_or((1, 1));
        (height, side / height)
    }

    fn box_of(&self, pos: Pos) -> (usize, usize) {
        (pos.row / self.box_size().0, pos.column / self.box_size().1)
    }

    fn of_address(address: &Address) -> Result<Self, Error> {
        let clues = address.numbers()?.map(|clue| clue.flatten());
        let fail = |cause| Err(address.error(cause));
        match clues.rows() {
            side if side != clues.columns() || !is_side(side) => {
                fail(format!("expected a square with {SIZES}"))
            }
            side if clues.cells().iter().flatten().any(|clue| !(1..=side).contains(clue)) => {
                fail(format!("a clue must be from 1 to {side}"))
            }
            _ => Ok(Sudoku(clues.map(|clue| clue.map(|clue| clue as u8)))),
        }
    }

    fn of_symbols(side: usize, symbols: &[Word]) -> Result<Self, Error> {
        let clue = |word: &Word| match Notation::Line
            .value(&word.text)
            .or((word.text == "*").then_some(0))
        {
            Some(value) if usize::from(value) <= side => Ok(Some(value).filter(|&value| value > 0)),
            _ => Err(word.error(format_args!(
                "expected one of {side} symbols, or . for an empty cell; found `{}`",
                word.excerpt()
            ))),
        };
        Ok(Sudoku(Grid::new(side, side, symbols.iter().map(clue).collect::<Result<_, _>>()?)))
    }
}

/// The symbols on a line; none on a rule that is drawn between rows.
fn symbols(reader: &Reader, line: &TextLine) -> Result<Vec<Word>, Error> {
    let is_bar = |it: char| "|![]\"".contains(it) || ('\u{2500}'..='\u{257f}').contains(&it);
    let mut plain = line.clone();
    plain.text = line.text.replace(is_bar, " ");
    let words = reader.words(&plain)?;
    let is_whole =
        |count: usize| is_side(count) || is_side(count.isqrt()) && count.isqrt().pow(2) == count;
    let is_rule = words.iter().all(|word| word.text.chars().all(|it| "-+=*:".contains(it)));
    let symbols: Vec<Word> = match &words[..] {
        // A rating or a name may follow a puzzle on one line.
        [first, ..] if first.text.len() > 25 && is_whole(first.text.len()) => {
            first.characters().collect()
        }
        _ if is_whole(words.len())
            && words.iter().all(|word| word.text.len() < 3)
            && words.len() > 6 =>
        {
            words.clone()
        }
        _ => words.iter().flat_map(Word::characters).collect(),
    };
    let is_empty_row =
        is_side(symbols.len()) && symbols.iter().all(|word| matches!(&*word.text, "-" | "*"));
    Ok(
        if is_rule && !is_empty_row && !is_whole(symbols.len())
            || is_rule && line.text.contains(['+', '='])
        {
            Vec::new()
        } else {
            symbols
        },
    )
}

/// Whether a line of about 16 symbols is a row, and not a whole small puzzle: it or the next ones hold
/// more than 1 to 4.
fn is_row_of_16(reader: &mut Reader, first: &[Word]) -> Result<bool, Error> {
    let mut all = first.to_vec();
    let mut ahead = 0;
    while let Some(next) =
        text::next_data(reader, ahead)?.filter(|next| next.title.is_none() && all.len() < 256)
    {
        let more = symbols(reader, &next.line).unwrap_or_default();
        if ![0, 16].contains(&more.len()) {
            break;
        }
        all.extend(more);
        ahead = next.skipped + 1;
    }
    Ok(all.len() > first.len() && all.iter().any(|word| Notation::Line.value(&word.text) > Some(4)))
}

impl Pencil for Sudoku {
    const NAME: &'static str = "sudoku";
    const ABOUT: &'static str = "Sudoku: each row, column and box holds each symbol once";
    const NOTATION: Notation = Notation::Line;
    const GENERATOR_SETTINGS: &'static [Setting] =
        &[Setting::new("size", "4, 6, 9 (the default), 12, 16 or 25"), text::GRADE];

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        if let Some(address) = Address::read(reader, &["sudoku"])? {
            return Sudoku::of_address(&address);
        }
        let (paragraph, first) = Paragraph::open(reader)?;
        let size = reader.words(&first).ok().and_then(|words| match &words[..] {
            [rows, columns] if rows.text == columns.text => {
                rows.text.parse().ok().filter(|&side| is_side(side))
            }
            _ => None,
        });
        let mut lines = Vec::from_iter(size.is_none().then(|| first.clone()));
        let count = |reader: &Reader, line: &TextLine| {
            symbols(reader, line).map_or(1, |symbols| symbols.len())
        };
        paragraph.take_while(reader, &mut lines, |reader, _, lines| {
            lines.iter().all(|line| count(reader, line) == 0)
        })?;
        let opening = lines.last().and_then(|line| symbols(reader, line).ok()).unwrap_or_default();
        let is_grid = size.is_some()
            || if opening.len().abs_diff(16) < 3 {
                is_row_of_16(reader, &opening)?
            } else {
                opening.len() < 30
            };
        let side = size.unwrap_or(if is_grid { opening.len() } else { opening.len().isqrt() });
        let mut rows = 1;
        paragraph.take_while(reader, &mut lines, |reader, next, _| {
            let count = count(reader, &next.line);
            rows += usize::from(count > 0);
            is_grid
                && next.title.is_none()
                && count < 30
                && (rows <= side || !next.is_apart && count != side)
        })?;
        paragraph.close(reader);

        let mut cells = Vec::new();
        for line in &lines {
            let row = symbols(reader, line)?;
            if !is_side(side) || !is_grid && row.len() != side * side {
                return Err(line.error(
                    1,
                    format_args!(
                        "{} symbols are neither a row nor a whole puzzle with {SIZES}",
                        opening.len()
                    ),
                ));
            } else if is_grid && ![0, side].contains(&row.len()) {
                return Err(
                    line.error(1, format_args!("this row has {} symbols, not {side}", row.len()))
                );
            }
            cells.extend(row);
        }
        if cells.len() != side * side || cells.is_empty() {
            return Err(lines
                .last()
                .unwrap_or(&first)
                .error(1, format_args!("too few values: expected {side} rows")));
        }
        Sudoku::of_symbols(side, &cells)
    }

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.columns())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let side = self.0.rows();
        let (height, width) = self.box_size();
        let cells =
            self.0.map(|clue| model.integer(clue.map_or(1..=side as u8, |clue| clue..=clue)));
        for line in 0..side {
            model.rule(format_args!("row {} holds each symbol once", line + 1));
            model.all_different(cells.row(line));
            model.rule(format_args!("column {} holds each symbol once", line + 1));
            model.all_different(cells.column(line));
            model.rule(format_args!("box {} holds each symbol once", line + 1));
            model.all_different(cells.block(
                Pos::new(line / height * height, line % height * width),
                height,
                width,
            ));
        }
        cells
    }

    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation> {
        let mut seen = vec![[0_u32; 3]; answer.rows()];
        for pos in answer.positions() {
            if !(1..=answer.rows()).contains(&answer[pos].into())
                || self.0[pos].is_some_and(|clue| clue != answer[pos])
            {
                return Err(Violation::new(format!("{pos} holds no symbol, or not its clue")));
            }
            let (band, stack) = self.box_of(pos);
            for (kind, unit) in
                [pos.row, pos.column, band * self.box_size().0 + stack].into_iter().enumerate()
            {
                if seen[unit][kind] >> answer[pos] & 1 == 1 {
                    return Err(Violation::new(format!(
                        "{pos} repeats a symbol of its {}",
                        ["row", "column", "box"][kind]
                    )));
                }
                seen[unit][kind] |= 1 << answer[pos];
            }
        }
        Ok(())
    }

    fn picture(&self, cells: &Grid<Option<u8>>) -> Picture {
        let tiles = Grid::from_fn(cells.rows(), cells.columns(), |pos| match self.0[pos] {
            Some(clue) => Tile::new(Notation::Line.symbol(clue), 0),
            None => Tile::paper(Notation::Line.symbol(cells[pos].unwrap_or(0))),
        });
        Picture::of_tiles(&tiles).with_regions(|pos| Some(self.box_of(pos)))
    }

    fn blank(settings: &Settings, _: &mut Rng) -> Result<Self, Error> {
        let side = settings
            .choice("size", &[("9", 9), ("4", 4), ("6", 6), ("12", 12), ("16", 16), ("25", 25)])?;
        Ok(Sudoku(Grid::from_fn(side, side, |_| None)))
    }

    fn with_clues(&self, answer: &Grid<u8>, _: &mut Rng) -> Self {
        Sudoku(answer.map(|&value| Some(value)))
    }

    fn optional_clues(&mut self) -> Option<&mut Grid<Option<u8>>> {
        Some(&mut self.0)
    }
}

impl fmt::Display for Sudoku {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Notation::Line.write(&self.0.map(|clue| Some(clue.unwrap_or(0)))))
    }
}

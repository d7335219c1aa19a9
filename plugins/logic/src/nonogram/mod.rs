mod format;
mod non;
mod plain;
mod xml;

use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};
use gridseek::{Error, Rng, Setting, Settings, Violation};
use gridseek_constraints::text;
use gridseek_constraints::{Int, Model, Pencil, Place};

/// Each row and column has these runs of filled cells, in order, with gaps between.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Nonogram {
    /// The runs of each row, and of each column. Only the generator's blank instance has a `None`.
    clues: [Vec<Option<Vec<usize>>>; 2],
}

/// The lengths of the runs of filled cells along a line.
fn runs(cells: impl Iterator<Item = u8>) -> Vec<usize> {
    Vec::from_iter(cells)
        .split(|&cell| cell == 0)
        .map(<[u8]>::len)
        .filter(|&length| length > 0)
        .collect()
}

fn clue_text(clue: &Option<Vec<usize>>, gap: &str) -> String {
    let lengths = Vec::from_iter(clue.iter().flatten().map(usize::to_string));
    if lengths.is_empty() { "0".into() } else { lengths.join(gap) }
}

impl Pencil for Nonogram {
    const NAME: &'static str = "nonogram";
    const ABOUT: &'static str = "Nonograms: fill each row and column with runs of given lengths";
    const MARKS: [&'static str; 2] = ["empty", "filled"];
    const SETTINGS: &'static [Setting] = &[];
    const GENERATOR_SETTINGS: &'static [Setting] =
        &[text::ROWS, text::COLUMNS, text::GRADE, text::DIFFICULTY];

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        let clues = format::read(reader)?;
        let runs = |clue: Vec<usize>| Some(clue.into_iter().filter(|&length| length > 0).collect());
        Ok(Nonogram { clues: clues.map(|lines| lines.into_iter().map(runs).collect()) })
    }

    fn address(&self) -> Option<String> {
        format::address(self)
    }

    fn size(&self) -> (usize, usize) {
        (self.clues[0].len(), self.clues[1].len())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let filled = model.booleans(self.size().0, self.size().1);
        for (row, clue) in self.clues[0].iter().enumerate() {
            model.clue(
                Place::Row(row),
                format_args!("row {} has the runs {}", row + 1, clue_text(clue, " ")),
            );
            for lengths in clue.iter() {
                model.runs(filled.row(row), lengths);
            }
        }
        for (column, clue) in self.clues[1].iter().enumerate() {
            model.clue(
                Place::Column(column),
                format_args!("column {} has the runs {}", column + 1, clue_text(clue, " ")),
            );
            for lengths in clue.iter() {
                model.runs(filled.column(column), lengths);
            }
        }
        filled.map(|&cell| cell.into())
    }

    fn check(&self, filled: &Grid<u8>) -> Result<(), Violation> {
        let found = self.with_clues(filled, &mut Rng::new(0));
        for (name, (found, wanted)) in
            ["row", "column"].into_iter().zip(found.clues.iter().zip(&self.clues))
        {
            if let Some(line) = (0..found.len()).find(|&line| found[line] != wanted[line]) {
                return Err(Violation::new(format!(
                    "{name} {} has the runs {}",
                    line + 1,
                    clue_text(&found[line], " ")
                )));
            }
        }
        Ok(())
    }

    fn picture(&self, filled: &Grid<Option<u8>>) -> Picture {
        let numbers = self.clues.each_ref().map(|clues| {
            Vec::from_iter(
                clues
                    .iter()
                    .map(|clue| Vec::from_iter(clue_text(clue, " ").split(' ').map(String::from))),
            )
        });
        let [left, top] =
            numbers.each_ref().map(|lines| lines.iter().map(Vec::len).max().unwrap_or(0));
        let inner = |pos: Pos| (pos.row.checked_sub(top), pos.column.checked_sub(left));
        let margin = |clue: &Vec<String>, from_end: usize| {
            Tile::margin(clue.iter().rev().nth(from_end).map_or(" ", |number| number))
        };
        let tile = |pos: Pos| match inner(pos) {
            (Some(row), Some(column)) => match filled[Pos::new(row, column)] {
                Some(1) => Tile::wall(),
                cell => Tile::paper(if cell.is_some() { " " } else { "." }),
            },
            (Some(row), None) => margin(&numbers[0][row], left - 1 - pos.column),
            (None, Some(column)) => margin(&numbers[1][column], top - 1 - pos.row),
            (None, None) => Tile::margin(" "),
        };
        let picture =
            Picture::of_tiles(&Grid::from_fn(top + filled.rows(), left + filled.columns(), tile));
        picture.with_regions(|pos| Some((inner(pos).0? / 5, inner(pos).1? / 5)))
    }

    fn blank(settings: &Settings, _: &mut Rng) -> Result<Self, Error> {
        text::size(settings)
            .map(|(rows, columns)| Nonogram { clues: [vec![None; rows], vec![None; columns]] })
    }

    fn with_clues(&self, filled: &Grid<u8>, _: &mut Rng) -> Self {
        let rows = (0..filled.rows()).map(|row| Some(runs(filled.row(row))));
        let columns = (0..filled.columns()).map(|column| Some(runs(filled.column(column))));
        Nonogram { clues: [rows.collect(), columns.collect()] }
    }
}

impl fmt::Display for Nonogram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "width {}\nheight {}", self.size().1, self.size().0)?;
        for (name, clues) in ["rows", "columns"].into_iter().zip(&self.clues) {
            writeln!(f, "\n{name}")?;
            clues.iter().try_for_each(|clue| writeln!(f, "{}", clue_text(clue, ",")))?;
        }
        Ok(())
    }
}

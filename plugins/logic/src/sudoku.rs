use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};
use gridseek::{Error, Rng, Setting, Settings, Violation};
use gridseek_constraints::text::{self, Address, Notation, SIDES};
use gridseek_constraints::{Int, Model, Pencil};

const BOX: Setting =
    Setting::new("box", "ROWSxCOLUMNS: the shape of the boxes, where no lines are drawn")
        .of_method();

/// Each row, column and box holds each symbol once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sudoku {
    clues: Grid<Option<u8>>,
    /// The height of a box. As many boxes lie side by side.
    box_height: usize,
    notation: Notation,
}

/// Boxes are square, or else wider than high.
fn usual_box_height(side: usize) -> usize {
    side.isqrt()
}

/// The height of the boxes of a square with this `side`, if the user gave it.
fn given_box_height(settings: &Settings, side: usize) -> Result<Option<usize>, Error> {
    let Some(text) = settings.text(BOX.name) else { return Ok(None) };
    let lengths = text.split_once(['x', 'X', '×']).unwrap_or_default();
    match (lengths.0.parse::<usize>(), lengths.1.parse::<usize>()) {
        (Ok(height @ 2..=12), Ok(width @ 2..=12)) if height * width == side => Ok(Some(height)),
        _ => Err(Error::Usage(format!(
            "setting `box` must be ROWSxCOLUMNS of {side} cells, as in 2x3, not `{text}`"
        ))),
    }
}

impl Sudoku {
    fn side(&self) -> usize {
        self.clues.rows()
    }

    fn box_width(&self) -> usize {
        self.side() / self.box_height
    }

    fn box_of(&self, pos: Pos) -> usize {
        pos.row / self.box_height * self.box_height + pos.column / self.box_width()
    }

    fn of_address(address: &Address) -> Result<Self, Error> {
        let clues = address.numbers()?.map(|clue| clue.flatten());
        let side = clues.rows();
        if side == 12 {
            return Err(address
                .error("there a Sudoku of 12 x 12 has boxes of 3 x 3, which is another puzzle"));
        } else if side != clues.columns() || !SIDES.contains(&side) {
            return Err(address.error("expected a square with a side of 4, 6, 9, 16 or 25"));
        } else if clues.cells().iter().flatten().any(|clue| !(1..=side).contains(clue)) {
            return Err(address.error(format_args!("a clue must be from 1 to {side}")));
        }
        let clues = clues.map(|clue| clue.map(|clue| clue as u8));
        Ok(Sudoku { clues, box_height: usual_box_height(side), notation: Notation::Line })
    }
}

impl Pencil for Sudoku {
    const NAME: &'static str = "sudoku";
    const ABOUT: &'static str = "Sudoku: each row, column and box holds each symbol once";
    const NOTATION: Notation = Notation::Line;
    const SETTINGS: &'static [Setting] = &[text::BLANK, BOX];
    const GENERATOR_SETTINGS: &'static [Setting] = &[
        Setting::new("size", "4, 6, 9 (the default), 12, 16 or 25"),
        text::GRADE,
        text::DIFFICULTY,
        text::SYMMETRY,
    ];
    const IS_SYMMETRIC: bool = true;

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        if let Some(address) = Address::read(reader, &["sudoku"])? {
            return Sudoku::of_address(&address);
        }
        let square = text::read_square(reader)?;
        let side = square.clues.rows();
        let box_height = match square.drawn_box {
            Some((height, _)) => height,
            None => {
                given_box_height(text::settings(reader), side)?.unwrap_or(usual_box_height(side))
            }
        };
        Ok(Sudoku { clues: square.clues, box_height, notation: square.notation })
    }

    fn notation(&self) -> Notation {
        self.notation
    }

    fn address(&self) -> Option<String> {
        if self.side() == 12 || self.box_height != usual_box_height(self.side()) {
            return None;
        }
        let clues = self.clues.map(|clue| clue.map(|clue| Some(clue.into())));
        Some(Address::write("sudoku", self.size(), &Address::body_of(clues.cells())?))
    }

    fn size(&self) -> (usize, usize) {
        (self.side(), self.side())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let side = self.side();
        let height = self.box_height;
        let width = self.box_width();
        let cells =
            self.clues.map(|clue| model.integer(clue.map_or(1..=side as u8, |clue| clue..=clue)));
        for line in 0..side {
            model.rule(format_args!("row {} holds each symbol once", line + 1));
            model.all_different(cells.row(line));
            model.rule(format_args!("column {} holds each symbol once", line + 1));
            model.all_different(cells.column(line));
            model.rule(format_args!("box {} holds each symbol once", line + 1));
            let corner = Pos::new(line / height * height, line % height * width);
            model.all_different(cells.block(corner, height, width));
        }
        cells
    }

    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation> {
        let mut seen = vec![[0_u32; 3]; self.side()];
        for pos in answer.positions() {
            let value = answer[pos];
            let is_symbol = (1..=self.side()).contains(&value.into());
            if !is_symbol || self.clues[pos].is_some_and(|clue| clue != value) {
                return Err(Violation::new(format!("{pos} holds no symbol, or not its clue")));
            }
            for (kind, unit) in [pos.row, pos.column, self.box_of(pos)].into_iter().enumerate() {
                if seen[unit][kind] >> value & 1 == 1 {
                    let name = ["row", "column", "box"][kind];
                    return Err(Violation::new(format!("{pos} repeats a symbol of its {name}")));
                }
                seen[unit][kind] |= 1 << value;
            }
        }
        Ok(())
    }

    fn picture(&self, cells: &Grid<Option<u8>>) -> Picture {
        let tiles = Grid::from_fn(cells.rows(), cells.columns(), |pos| match self.clues[pos] {
            Some(clue) => Tile::new(self.notation.symbol(clue), 0),
            None => Tile::paper(self.notation.symbol(cells[pos].unwrap_or(0))),
        });
        Picture::of_tiles(&tiles).with_regions(|pos| Some(self.box_of(pos)))
    }

    fn blank(settings: &Settings, _: &mut Rng) -> Result<Self, Error> {
        let side = settings
            .choice("size", &[("9", 9), ("4", 4), ("6", 6), ("12", 12), ("16", 16), ("25", 25)])?;
        let box_height = given_box_height(settings, side)?.unwrap_or(usual_box_height(side));
        Ok(Sudoku {
            clues: Grid::from_fn(side, side, |_| None),
            box_height,
            notation: Notation::Line,
        })
    }

    fn with_clues(&self, answer: &Grid<u8>, _: &mut Rng) -> Self {
        Sudoku { clues: answer.map(|&value| Some(value)), ..*self }
    }

    fn optional_clues(&mut self) -> Option<&mut Grid<Option<u8>>> {
        Some(&mut self.clues)
    }
}

impl fmt::Display for Sudoku {
    /// One line; or rows with bars, where the boxes are not the usual ones.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.notation.write(&self.clues.map(|clue| Some(clue.unwrap_or(0))));
        if self.box_height == usual_box_height(self.side()) {
            return f.write_str(&line);
        }
        for row in line.trim_end().as_bytes().chunks(self.side()) {
            let boxes = Vec::from_iter(row.chunks(self.box_width()).map(String::from_utf8_lossy));
            writeln!(f, "{}", boxes.join("|"))?;
        }
        Ok(())
    }
}

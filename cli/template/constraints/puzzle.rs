//! Latin squares: each row and each column holds each number once.

use std::fmt;

use gridseek::grid::{Grid, Reader};
use gridseek::{Error, Rng, Settings, Violation};
use gridseek_constraints::text::{self, Notation};
use gridseek_constraints::{Int, Model, Pencil};

const MAX_SIDE: usize = 32;

/// The numbers that are given.
#[derive(Clone)]
pub struct Instance(Grid<Option<u8>>);

impl Pencil for Instance {
    const NAME: &'static str = env!("CARGO_PKG_NAME");
    const ABOUT: &'static str = "Latin squares: each row and column holds each number once";
    const NOTATION: Notation = Notation::Numbers;

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        let grid = text::read_grid(reader, 0)?;
        let side = grid.words.rows();
        if side != grid.words.columns() || side > MAX_SIDE {
            let cause = format!("expected a square with a side of {MAX_SIDE} at most");
            return Err(grid.words.cells()[0].error(cause));
        }
        grid.clues(|word| word.number("a number", 1..=side as u8)).map(Instance)
    }

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.columns())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let side = self.0.rows();
        let cells = self.0.map(|given| model.integer(given.map_or(1..=side as u8, |it| it..=it)));
        for line in 0..side {
            model.rule("each row holds each number once");
            model.all_different(cells.row(line));
            model.rule("each column holds each number once");
            model.all_different(cells.column(line));
        }
        cells
    }

    /// The plain rules.
    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation> {
        for pos in answer.positions() {
            let lines = answer.row(pos.row).chain(answer.column(pos.column));
            if !(1..=answer.rows()).contains(&answer[pos].into())
                || self.0[pos].is_some_and(|given| given != answer[pos])
                || lines.filter(|&other| other == answer[pos]).count() > 2
            {
                return Err(Violation::new(format!("the number at {pos} does not fit")));
            }
        }
        Ok(())
    }

    fn blank(settings: &Settings, _: &mut Rng) -> Result<Self, Error> {
        let side = text::size(settings)?.0.min(MAX_SIDE);
        Ok(Instance(Grid::from_fn(side, side, |_| None)))
    }

    fn with_clues(&self, answer: &Grid<u8>, _: &mut Rng) -> Self {
        Instance(answer.map(|&number| Some(number)))
    }

    fn optional_clues(&mut self) -> Option<&mut Grid<Option<u8>>> {
        Some(&mut self.0)
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        text::write_grid(f, &self.0)
    }
}

#[test]
fn obeys_the_laws() {
    let instances = ["2 2\n1 -\n- 2", "3 3\n1 - -\n- - -\n- - -"];
    let check = gridseek::conformance::check::<gridseek_constraints::Logic<Instance>>;
    check(&Settings::new(), &instances).unwrap();
}

//! The fast path for small models of integers that must differ, such as Sudokus and Latin squares.
//!
//! A [`Plain`] model is only written down. [`Small`] searches it on bit sets, and draws just the
//! consequences that its clauses would. Those are made only if that search runs out of its budget.

mod position;
mod search;
mod set;

use gridseek::grid::Grid;

pub(crate) use search::{End, Small};

use crate::model::Model;
use crate::store::{Int, Lit};

/// The most open integers, and the most values among them.
pub(crate) const MOST_INTS: usize = 256;
const MOST_VALUES: usize = 16;
/// A set of units is one word.
const MOST_UNITS: usize = 64;

/// The statements of a model, as long as they are all of these kinds.
#[derive(Default)]
pub(crate) struct Statements {
    /// Those that are no constants, in the order in which they were made.
    pub ints: Vec<Int>,
    /// The integers of each `all_different`, one list after another, and where each list ends.
    pub members: Vec<Int>,
    pub ends: Vec<usize>,
}

impl Statements {
    /// None yet, with room for a Sudoku's.
    pub fn with_room() -> Self {
        Statements {
            ints: Vec::with_capacity(64),
            members: Vec::with_capacity(256),
            ends: Vec::with_capacity(32),
        }
    }

    /// Takes the members since the last unit for a new one, unless it cannot. It then returns them.
    pub fn end_unit(&mut self) -> Result<(), Vec<Int>> {
        let start = self.ends.last().copied().unwrap_or(0);
        if self.ends.len() == MOST_UNITS || has_booleans(&self.members[start..]) {
            return Err(self.members.split_off(start));
        }
        self.ends.push(self.members.len());
        Ok(())
    }

    pub fn units(&self) -> impl Iterator<Item = &[Int]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.members[std::mem::replace(&mut start, end)..end])
    }
}

/// As long as a model is plain, any other integer is a constant or one of its `Statements`.
fn has_booleans(ints: &[Int]) -> bool {
    ints.iter().any(|int| int.is_boolean)
}

/// A whole model of such statements, and of literals that are fixed.
pub(crate) struct Plain {
    pub statements: Statements,
    pub facts: Vec<Lit>,
    pub cells: Grid<Int>,
}

impl Plain {
    /// States it again. The integers come out as before.
    pub fn rules(&self, model: &mut Model) -> Grid<Int> {
        for int in &self.statements.ints {
            model.integer(int.values());
        }
        for unit in self.statements.units() {
            model.all_different(unit.iter().copied());
        }
        for &fact in &self.facts {
            model.fix(fact);
        }
        self.cells.clone()
    }

    /// The lowest value of its integers, and the number of values from there to the highest.
    fn span(&self) -> (u8, usize) {
        let mut low = u8::MAX;
        let mut high = 0;
        for ints in [&self.statements.ints, &self.statements.members] {
            for int in ints {
                low = low.min(*int.values().start());
                high = high.max(*int.values().end());
            }
        }
        (low, (low..=high).len())
    }

    /// Whether [`Small`] can take it. An integer outside the answer would make answers count twice.
    pub fn is_small(&self) -> bool {
        let cells = self.cells.cells();
        let mut is_in_answer = [false; MOST_INTS];
        for cell in cells {
            is_in_answer[usize::from(cell.place)] |= !cell.is_constant();
        }
        let are_all_in_answer = !is_in_answer[..self.statements.ints.len()].contains(&false);
        !has_booleans(cells) && are_all_in_answer && self.span().1 <= MOST_VALUES
    }
}

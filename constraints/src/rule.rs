//! What a group of constraints stands for, in a puzzle's own words.

use std::collections::HashMap;
use std::fmt;

use gridseek::grid::Pos;

use crate::store::Lit;

/// Where a clue stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// In a cell.
    Cell(Pos),
    /// Beside a row, counted from 0.
    Row(usize),
    /// Above a column, counted from 0.
    Column(usize),
}

impl From<Pos> for Place {
    fn from(pos: Pos) -> Self {
        Place::Cell(pos)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Cell(pos) => pos.fmt(f),
            Place::Row(row) => write!(f, "r{}", row + 1),
            Place::Column(column) => write!(f, "c{}", column + 1),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub words: String,
    pub clue: Option<Place>,
    /// The literals of its constraints.
    pub lits: Vec<Lit>,
}

/// The number of the rule that an integer has just one value.
pub(crate) const ONE_VALUE: u32 = 0;

/// The rules that a model is to keep.
#[derive(Clone, Copy)]
pub(crate) enum Focus<'f> {
    All,
    /// That of this number, and `ONE_VALUE`.
    Only(u32),
    /// Those that stem from no clue, or from one of these, which are sorted.
    Clues(&'f [Place]),
}

/// The rules of a model, as it is being stated. Those with the same words and clue are one.
pub(crate) struct Rulebook<'f> {
    pub rules: Vec<Rule>,
    numbers: HashMap<(String, Option<Place>), u32>,
    pub current: u32,
    focus: Focus<'f>,
}

impl<'f> Rulebook<'f> {
    pub fn new(focus: Focus<'f>) -> Self {
        let mut book = Rulebook { rules: Vec::new(), numbers: HashMap::new(), current: 0, focus };
        book.turn_to("a cell has just one value".into(), None);
        book.turn_to("the rules say so".into(), None);
        book
    }

    pub fn turn_to(&mut self, words: String, clue: Option<Place>) {
        self.current =
            *self.numbers.entry((words.clone(), clue)).or_insert(self.rules.len() as u32);
        if self.current as usize == self.rules.len() {
            self.rules.push(Rule { words, clue, lits: Vec::new() });
        }
    }

    pub fn drops(&self, clue: Place) -> bool {
        matches!(self.focus, Focus::Clues(kept) if kept.binary_search(&clue).is_err())
    }

    /// Notes a constraint on these literals. Returns whether the model is to keep it.
    pub fn admits(&mut self, lits: &[Lit]) -> bool {
        let rule = &mut self.rules[self.current as usize];
        rule.lits.extend_from_slice(lits);
        match (self.focus, rule.clue) {
            (Focus::Only(number), _) => [number, ONE_VALUE].contains(&self.current),
            (_, Some(clue)) => !self.drops(clue),
            _ => true,
        }
    }
}

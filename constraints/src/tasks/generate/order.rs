//! What the user asks of a puzzle.

use std::ops::RangeInclusive;

use gridseek::grid::Pos;
use gridseek::{Error, Grade, Settings};

use crate::pencil::Pencil;
use crate::text::{self, DIFFICULTY, GRADE};

pub(super) struct Order {
    pub grade: Option<Grade>,
    pub difficulty: Option<RangeInclusive<u64>>,
    is_symmetric: bool,
}

impl Order {
    pub fn new<P: Pencil>(settings: &Settings) -> Result<Self, Error> {
        let grades = [
            ("any", None),
            ("easy", Some(Grade::Easy)),
            ("medium", Some(Grade::Medium)),
            ("hard", Some(Grade::Hard)),
        ];
        Ok(Order {
            grade: settings.choice(GRADE.name, &grades)?,
            difficulty: settings.text(DIFFICULTY.name).map(range).transpose()?,
            is_symmetric: text::is_symmetric(settings, P::IS_SYMMETRIC)?,
        })
    }

    /// The hardest method that a solver may need.
    pub fn most(&self) -> Grade {
        self.grade.unwrap_or(Grade::Hard)
    }

    /// The cells that have a clue, or none, together with this one on a board of this size.
    pub fn orbit(&self, pos: Pos, (rows, columns): (usize, usize)) -> [Pos; 2] {
        let opposite = Pos::new(rows - 1 - pos.row, columns - 1 - pos.column);
        [pos, if self.is_symmetric { opposite } else { pos }]
    }
}

/// Either end may be left out.
fn range(text: &str) -> Result<RangeInclusive<u64>, Error> {
    let end = |text: &str, default: u64| {
        if text.trim().is_empty() { Some(default) } else { text.trim().parse().ok() }
    };
    let ends =
        text.split_once("..").and_then(|(low, high)| Some(end(low, 0)?..=end(high, u64::MAX)?));
    let fail = || {
        Error::Usage(format!(
            "setting `difficulty` must be LOW..HIGH in whole numbers, as in 100..300, not `{text}`"
        ))
    };
    ends.filter(|range| !range.is_empty()).ok_or_else(fail)
}

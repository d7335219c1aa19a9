//! Which finders run when (`table`), and which states are promising (`guide`).

mod clearance;
mod guide;
mod style;
mod table;

use gridseek::{Context, Coverage};

pub use guide::Points;
use style::Style;
pub(crate) use table::{FINDERS, Finders};

use crate::board::Board;
use crate::bound::Ceilings;
use crate::finders::{Hunt, Scratch};
use crate::paths::{Path, Scoring};

/// The one-off analysis of an instance, shared by all its states.
pub struct Strategy {
    pub(crate) scoring: Scoring,
    ceilings: Ceilings,
    style: Style,
    finders: Finders,
}

impl Strategy {
    /// It also has `board` keep the counts that the guide reads.
    pub(crate) fn new(scoring: Scoring, board: &mut Board, finders: Finders) -> Self {
        let style = Style::new(&scoring, board);
        if style.caution > 0.0 {
            board.keep_tallies();
        }
        Strategy { ceilings: Ceilings::new(&scoring), scoring, style, finders }
    }

    /// Appends good moves: for a playout if `is_quick`, and else with the context's effort.
    pub(crate) fn find(
        &self,
        board: &Board,
        context: &mut Context<Scratch>,
        is_quick: bool,
        found: &mut Vec<Path>,
    ) -> Coverage {
        let scoring = &self.scoring;
        if board.left < scoring.shortest || !(scoring.primes || scoring.palindromes) {
            return Coverage::Complete;
        }
        let mut hunt = Hunt {
            scoring,
            board,
            effort: if is_quick { 1 } else { context.effort },
            context,
            is_quick,
            patch_size: 0,
            has_few_palindromes: self.style.lists_palindromes,
            finder: None,
            found,
            is_complete: false,
            bar: None,
        };
        self.finders.run(&self.style, &mut hunt);
        if hunt.is_complete { Coverage::Complete } else { Coverage::Partial }
    }
}

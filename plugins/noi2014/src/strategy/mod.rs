//! Which finders run when (`table`), and which states are promising (`guide`).

mod clearance;
mod guide;
mod style;
mod table;

use gridseek::{Context, Coverage};

pub use guide::Points;
use style::Style;
use table::CORE;
pub(crate) use table::{FINDERS, Finders};

use crate::board::{Board, Cell};
use crate::bound::Ceilings;
use crate::finders::{Request, Scratch};
use crate::paths::{Path, SHORT, Scoring};

/// The one-off analysis of an instance, shared by all its states.
pub struct Strategy {
    pub(crate) scoring: Scoring,
    /// That of the board.
    pub(crate) stride: Cell,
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
        Strategy {
            ceilings: Ceilings::new(&scoring),
            scoring,
            stride: board.stride,
            style,
            finders,
        }
    }

    /// Appends good moves, found with the context's effort.
    pub(crate) fn propose(
        &self,
        board: &Board,
        context: &mut Context<Scratch>,
        found: &mut Vec<Path>,
    ) -> Coverage {
        self.find(board, context, (false, self.scoring.even_share(board)), found)
    }

    /// The worthiest move in a small patch of the board. A digit that moves seldom take would pile
    /// up, so common digits count for a little more. The last cells under `F = 1` must stay together.
    pub(crate) fn sample(&self, board: &Board, context: &mut Context<Scratch>) -> Option<Path> {
        let least_share = if context.scratch.goes_long(board) { SHORT } else { 0 };
        let mut paths = Vec::new();
        let share = self.scoring.even_share(board).max(least_share);
        self.find(board, context, (true, share), &mut paths);
        context.rng.shuffle(&mut paths);
        let worth = |path: &Path| {
            let count = |&cell: &Cell| f64::from(board.counts[usize::from(board.digit(cell))]);
            let commonness =
                path.cells.iter().map(count).sum::<f64>() / (path.cells.len() * board.left) as f64;
            self.scoring.worth(board, path, share) * (1.0 + 0.25 * commonness)
        };
        let mut trial = (self.scoring.rules.halving && board.left <= CORE).then(|| board.clone());
        let sound = paths.into_iter().filter(|path| path.flaw.is_none()).map(|path| {
            let damage = trial.as_mut().map(|it| clearance::damage(&self.scoring, it, &path.cells));
            (damage, worth(&path), path)
        });
        sound.max_by(|a, b| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1))).map(|(.., path)| path)
    }

    fn find(
        &self,
        board: &Board,
        context: &mut Context<Scratch>,
        (is_quick, share): (bool, usize),
        found: &mut Vec<Path>,
    ) -> Coverage {
        let scoring = &self.scoring;
        if board.left < scoring.shortest || !(scoring.primes || scoring.palindromes) {
            return Coverage::Complete;
        }
        let mut request = Request {
            scoring,
            board,
            effort: if is_quick { 1 } else { context.effort },
            context,
            is_quick,
            share,
            patch_size: 0,
            has_few_palindromes: self.style.lists_palindromes,
            finder: None,
            found,
            is_complete: false,
            bar: None,
        };
        self.finders.run(&self.style, &mut request);
        if request.is_complete { Coverage::Complete } else { Coverage::Partial }
    }
}

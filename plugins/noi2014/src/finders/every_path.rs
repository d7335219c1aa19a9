//! Every path that scores, as far as the budget allows. On a small board that is all of them, which
//! lets a search prove its result.

use gridseek::Next;

use super::{Finder, Hunt, MOST};
use crate::paths::{AllPaths, Path};

/// With this few cells there is no budget.
pub(crate) const FEW_CELLS: usize = 9;

pub(crate) const FINDER: Finder = Finder { name: "every-path", applies: |_| true, find };

fn find(hunt: &mut Hunt) {
    let steps = if hunt.board.left <= FEW_CELLS { u64::MAX } else { hunt.budget() };
    let (mut walk, until) = (AllPaths::default(), hunt.context.meter.nodes().saturating_add(steps));
    hunt.is_complete = loop {
        match walk.next(hunt.scoring, hunt.board, &mut hunt.context.meter, until) {
            Next::Move(path) if hunt.found.len() < 4 * MOST => {
                hunt.found.push(Path { finder: hunt.finder, ..path });
            }
            end => break end == Next::Done,
        }
    };
    Path::compare(hunt.found, hunt.board);
}

//! Every path that scores, as far as the budget allows. On a small board that is all of them, which
//! lets a search prove its result.

use gridseek::Next;

use super::{Finder, MOST, Request};
use crate::paths::{AllPaths, Path};

/// With this few cells there is no budget.
pub(crate) const FEW_CELLS: usize = 9;

pub(crate) const FINDER: Finder = Finder { name: "every-path", applies: |_| true, find };

fn find(request: &mut Request) {
    let steps = if request.board.left <= FEW_CELLS { u64::MAX } else { request.budget() };
    let mut walk = AllPaths::default();
    let until = request.context.meter.nodes().saturating_add(steps);
    request.is_complete = loop {
        match walk.next(request.scoring, request.board, &mut request.context.meter, until) {
            Next::Move(path) if request.found.len() < 4 * MOST => {
                request.found.push(Path { finder: request.finder, ..path });
            }
            end => break end == Next::Done,
        }
    };
    Path::compare(request.found, request.board);
}

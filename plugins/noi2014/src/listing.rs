//! The complete move list, made lazily: the finders' moves, best first, and then every other path.

use gridseek::{Claim, Context, Coverage, Meter, Next};

use crate::board::{BLANK, Board, Cell, Footprints, Path};
use crate::finders::{self, Haste};
use crate::plan::Plan;

/// A state's place in its move list.
pub struct Listing {
    found: Vec<Path>,
    listed: usize,
    /// `None` if the finders' moves are all there are.
    rest: Option<AllPaths>,
    _claim: Claim,
}

impl Listing {
    /// `None` if the search is out of memory.
    pub(crate) fn new(
        plan: &Plan,
        board: &Board,
        context: &mut Context<Footprints>,
    ) -> Option<Box<Self>> {
        let mut found = Vec::new();
        let coverage = finders::find(plan, board, context, Haste::Thorough, &mut found);
        found.sort_by_key(|path| -plan.worth(path));
        if coverage == Coverage::Partial {
            // A deep search keeps one list for each move of its line.
            found.truncate((4096 / plan.expected_moves()).max(1));
            found.shrink_to_fit();
        }
        let bytes =
            size_of_val(&found[..]) + found.iter().map(gridseek::Move::heap_bytes).sum::<usize>();
        let _claim = context.meter.require(bytes + size_of::<Listing>() + 64)?;
        let rest = (coverage == Coverage::Partial).then(AllPaths::default);
        Some(Box::new(Listing { found, listed: 0, rest, _claim }))
    }

    pub(crate) fn next(&mut self, plan: &Plan, board: &Board, meter: &mut Meter) -> Next<Path> {
        if let Some(path) = self.found.get(self.listed) {
            self.listed += 1;
            return Next::Move(path.clone());
        }
        let Some(rest) = &mut self.rest else { return Next::Done };
        loop {
            match rest.next(plan, board, meter, u64::MAX) {
                Next::Move(path) if self.found.contains(&path) => {}
                next => return next,
            }
        }
    }
}

/// A depth-first walk over every self-avoiding path of the board.
#[derive(Default)]
pub(crate) struct AllPaths {
    /// The cells before this one have all been a start.
    start: usize,
    cells: Vec<Cell>,
    /// How many neighbours of each of them have been tried.
    tried: Vec<u8>,
}

impl AllPaths {
    /// The next path that scores; `Partial` once the meter has passed `until` or the search stops.
    pub fn next(
        &mut self,
        plan: &Plan,
        board: &Board,
        meter: &mut Meter,
        until: u64,
    ) -> Next<Path> {
        while meter.nodes() < until && meter.work(1) {
            if !self.step(plan, board, meter) {
                return Next::Done;
            }
            if let Some(path) = plan.path(board, &self.cells, meter) {
                return Next::Move(path);
            }
        }
        Next::Partial
    }

    /// Goes on to the next path, and says whether there is one.
    fn step(&mut self, plan: &Plan, board: &Board, meter: &mut Meter) -> bool {
        while let (Some(&head), Some(tried)) = (self.cells.last(), self.tried.last_mut()) {
            if *tried == 4 || self.cells.len() >= plan.longest {
                self.cells.pop();
                self.tried.pop();
                continue;
            }
            let next = board.neighbours(head)[usize::from(*tried)];
            *tried += 1;
            meter.scanned(self.cells.len());
            if board.digit(next) != BLANK && !self.cells.iter().rev().any(|&cell| cell == next) {
                self.cells.push(next);
                self.tried.push(0);
                return true;
            }
        }
        let Some(gap) = board.digits[self.start..].iter().position(|digit| (1..10).contains(digit))
        else {
            return false;
        };
        meter.scanned(gap);
        self.cells.push((self.start + gap) as Cell);
        self.tried.push(0);
        self.start += gap + 1;
        true
    }
}

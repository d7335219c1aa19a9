//! What all engines and threads of one search share.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};

use super::{Account, Line, Offer, Schedule, ThreadPool, Top};
use crate::model::{self, MAX_PRUNERS, PrunerSet, Way};
use crate::sync::lock;

/// The part that knows no puzzle, and that the driver sees.
pub(crate) struct Common<'a> {
    pub account: Account<'a>,
    pub schedule: Schedule,
    pub threads: ThreadPool,
    /// The pruners that are switched on, and the cuts by each.
    pub pruners: PrunerSet,
    pub cuts: Mutex<[u64; MAX_PRUNERS]>,
}

impl Common<'_> {
    pub fn add_cuts(&self, more: [u64; MAX_PRUNERS]) {
        for (cuts, more) in lock(&self.cuts).iter_mut().zip(more) {
            *cuts += more;
        }
    }
}

/// The part that holds moves.
pub(crate) struct Run<'a, Move> {
    pub common: &'a Common<'a>,
    pub lines: &'a Lines<Move>,
    /// Whether a line that goes straight back may be the first answer, or one to count.
    pub keeps_returns: bool,
    pub recorder: Option<&'a dyn Recorder<Move>>,
    /// Where every answer goes, if the best one is not the point.
    pub sink: Option<&'a dyn Sink<Move>>,
    /// If only one part is searched, its share of the tree.
    pub top: OnceLock<Top<Move>>,
}

impl<Move> Run<'_, Move> {
    /// Hands in an answer with its moves.
    pub fn offer(&self, offer: Offer, mut line: Option<Line<Move>>) {
        self.common.account.offer(offer, &mut || *lock(&self.lines.best) = line.take());
    }
}

pub(crate) struct Lines<Move> {
    /// The best answer; `None` also for one to start from, of which only the score is known.
    pub best: Mutex<Option<Line<Move>>>,
    /// The line that the lead finds most promising.
    pub promising: Mutex<Line<Move>>,
}

impl<Move: model::Move> Lines<Move> {
    pub fn best_moves(&self) -> Option<Vec<Move>> {
        lock(&self.best).as_ref().map(Line::to_vec)
    }
}

impl<Move> Default for Lines<Move> {
    fn default() -> Self {
        Lines { best: Mutex::new(None), promising: Mutex::default() }
    }
}

/// Takes the answers of an enumeration.
pub(crate) trait Sink<Move>: Sync {
    /// Takes one, whose `moves` are built on demand.
    fn take(&self, moves: &dyn Fn() -> Vec<Move>) -> ControlFlow<()>;

    /// Whether it must be handed each answer, so that only dead ends may be merged.
    fn needs_all(&self) -> bool;

    /// Counts so many more that merging states has stood for.
    fn add_merged(&self, answers: u128) -> ControlFlow<()>;

    /// Forgets the count so far.
    fn start_over(&self);
}

/// A state as a recorded graph knows it.
pub(crate) struct Visited {
    /// A hash that its twins share, if it has a key.
    pub key: Option<u128>,
    pub depth: u32,
    pub way: Way,
}

/// Hears of every move and every cut. It numbers the states.
pub(crate) trait Recorder<Move>: Sync {
    fn root(&self, root: Visited) -> u32;

    /// Notes that `mv` led from the state `from` to this one, and returns its number.
    fn played(&self, from: u32, mv: &Move, to: Visited) -> u32;

    /// Notes a cut: of `mv` from the state `at`, or else of that state.
    fn cut(&self, at: u32, mv: Option<&Move>, reason: &'static str);
}

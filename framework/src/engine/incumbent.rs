//! The best answer so far, shared by all threads and engines of a search. Its moves are kept apart, in
//! [`Lines`](super::Lines), so that this is compiled once.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::precedence::Ranks;
use crate::model::{Budget, Merit, NO_MERIT, Score};
use crate::sync::lock;

/// The observer hears at once of an answer with up to so many moves.
const SHORT_LINE: usize = 64;
/// Of a longer one it hears once so much time for each move has passed since the last. Copying the
/// line at every step of a dive would take quadratic time.
const PAUSE_A_MOVE: Duration = Duration::from_micros(2);

/// The moment at which a better answer was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// The time since the search began.
    pub elapsed: Duration,
    /// The nodes until then.
    pub nodes: u64,
    /// The answer's score.
    pub score: Score,
}

/// What a search calls with each better answer and its moves.
pub type Observer<'a, M> = &'a (dyn Fn(&Improvement, &Arc<[M]>) + Sync);

/// The same, where it knows how to get the moves.
pub(crate) type Announcer<'a> = &'a (dyn Fn(&Improvement) + Sync);

/// An answer, without its moves.
#[derive(Clone)]
pub(crate) struct Offer {
    pub score: Score,
    /// The number of moves; `None` for an answer to start from, of which only the score is known.
    pub length: Option<usize>,
    pub engine: &'static str,
    /// Where its thread's stretch of the order began, if it was found by a search in order.
    pub place: Option<Ranks>,
}

#[derive(Default)]
struct History {
    best: Option<Offer>,
    improvements: Vec<Improvement>,
    /// The best answer, if the observer has yet to hear of it, and when it last heard of one.
    news: Option<Improvement>,
    published: Duration,
}

pub(super) struct Incumbent<'a> {
    history: Mutex<History>,
    merit: AtomicI64,
    /// Counts the answers kept, so that threads need no lock to learn that there is no new one.
    revision: AtomicU64,
    announcer: Announcer<'a>,
}

impl<'a> Incumbent<'a> {
    pub fn new(announcer: Announcer<'a>) -> Self {
        let history = Mutex::default();
        Incumbent { history, merit: NO_MERIT.into(), revision: 0.into(), announcer }
    }

    #[inline]
    pub fn merit(&self) -> Merit {
        self.merit.load(Relaxed)
    }

    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision.load(Relaxed)
    }

    pub fn answer(&self) -> Option<Offer> {
        lock(&self.history).best.clone()
    }

    /// The lowest merit with which an answer found from `place` on would be kept.
    pub fn floor(&self, place: Option<&Ranks>) -> Merit {
        self.floor_in(&lock(&self.history), place)
    }

    fn floor_in(&self, history: &History, place: Option<&Ranks>) -> Merit {
        let Some(best) = &history.best else { return NO_MERIT };
        let wins_ties = match (place, &best.place) {
            (Some(ours), Some(theirs)) => ours < theirs,
            (Some(_), None) => true,
            (None, _) => false,
        };
        if wins_ties { self.merit() } else { self.merit().saturating_add(1) }
    }

    /// Keeps an answer of this `merit` if it is the best so far, and then calls `keep_line`.
    pub fn offer(&self, merit: Merit, offer: Offer, keep_line: &mut dyn FnMut(), budget: &Budget) {
        let history = &mut *lock(&self.history);
        if merit < self.floor_in(history, offer.place.as_ref()) {
            return;
        }
        keep_line();
        let elapsed = budget.elapsed();
        let found = Improvement { elapsed, nodes: budget.nodes(), score: offer.score };
        history.news = offer.length.and(Some(found));
        history.best = Some(offer);
        self.merit.store(merit, Relaxed);
        self.revision.fetch_add(1, Relaxed);
        self.publish_in(history, budget, elapsed);
    }

    /// Tells the observer of the best answer. Returns `false` if it is too soon for that.
    pub fn publish(&self, budget: &Budget) -> bool {
        self.publish_in(&mut lock(&self.history), budget, budget.elapsed())
    }

    fn publish_in(&self, history: &mut History, budget: &Budget, now: Duration) -> bool {
        let Some(found) = history.news else { return true };
        let length = history.best.as_ref().and_then(|best| best.length).unwrap_or(0);
        let pause = PAUSE_A_MOVE.saturating_mul(length as u32);
        if length > SHORT_LINE && now.saturating_sub(history.published) < pause {
            return false;
        }
        (self.announcer)(&found);
        history.improvements.push(found);
        history.news = None;
        history.published = budget.elapsed();
        true
    }

    /// Publishes the last news, and hands over the list of better answers.
    pub fn finish(&self, budget: &Budget) -> Vec<Improvement> {
        let history = &mut *lock(&self.history);
        self.publish_in(history, budget, Duration::MAX);
        std::mem::take(&mut history.improvements)
    }

    pub fn forget_place(&self) {
        if let Some(best) = &mut lock(&self.history).best {
            best.place = None;
        }
    }
}

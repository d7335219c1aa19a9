//! The best answer so far, shared by all threads and engines of a search.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Line;
use super::precedence::Ranks;
use crate::model::{Budget, Merit, Move, NO_MERIT, Score};
use crate::sync::lock;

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

#[derive(Clone)]
pub(crate) struct Answer<M> {
    /// `None` for an answer to start from, of which only the score is known.
    pub line: Option<Line<M>>,
    pub found: Improvement,
    pub engine: &'static str,
    /// Where its thread's stretch of the order began, if it was found by a search in order.
    pub place: Option<Ranks>,
}

struct History<M> {
    best: Option<Answer<M>>,
    improvements: Vec<Improvement>,
    /// Whether the observer has yet to hear of the best answer, and when it last heard of one.
    is_news: bool,
    published: Duration,
}

pub(crate) struct Incumbent<'a, M> {
    history: Mutex<History<M>>,
    merit: AtomicI64,
    /// Counts the answers kept, so that threads need no lock to learn that there is no new one.
    revision: AtomicU64,
    observer: Option<Observer<'a, M>>,
}

impl<'a, M: Move> Incumbent<'a, M> {
    pub fn new(observer: Option<Observer<'a, M>>) -> Self {
        let (improvements, published) = (Vec::new(), Duration::ZERO);
        let history = Mutex::new(History { best: None, improvements, is_news: false, published });
        Incumbent { history, merit: NO_MERIT.into(), revision: 0.into(), observer }
    }

    pub fn merit(&self) -> Merit {
        self.merit.load(Relaxed)
    }

    pub fn revision(&self) -> u64 {
        self.revision.load(Relaxed)
    }

    pub fn answer(&self) -> Option<Answer<M>> {
        lock(&self.history).best.clone()
    }

    /// The lowest merit with which an answer found from `place` on would be kept.
    pub fn floor(&self, place: Option<&Ranks>) -> Merit {
        self.floor_in(&lock(&self.history), place)
    }

    fn floor_in(&self, history: &History<M>, place: Option<&Ranks>) -> Merit {
        let Some(best) = &history.best else { return NO_MERIT };
        let wins_ties = place.is_some_and(|at| best.place.as_ref().is_none_or(|its| at < its));
        self.merit().saturating_add((!wins_ties).into())
    }

    /// Keeps an answer of this `merit`, if it is the best so far.
    pub fn offer(&self, merit: Merit, answer: Answer<M>, budget: &Budget) {
        let history = &mut *lock(&self.history);
        if merit >= self.floor_in(history, answer.place.as_ref()) {
            let found = Improvement { elapsed: budget.elapsed(), ..answer.found };
            (history.best, history.is_news) = (Some(Answer { found, ..answer }), true);
            self.merit.store(merit, Relaxed);
            self.revision.fetch_add(1, Relaxed);
            self.publish_in(history, budget, found.elapsed);
        }
    }

    /// Tells the observer of the best answer. Returns `false` if it is too soon for that.
    pub fn publish(&self, budget: &Budget) -> bool {
        self.publish_in(&mut lock(&self.history), budget, budget.elapsed())
    }

    /// Copying a long line at every step of a dive would take quadratic time, so the news waits
    /// until the copy is a small share of the work.
    fn publish_in(&self, history: &mut History<M>, budget: &Budget, now: Duration) -> bool {
        let Some(Answer { line: Some(line), found, .. }) =
            history.best.as_ref().filter(|_| history.is_news)
        else {
            return true;
        };
        let pause = Duration::from_micros(2 * line.len() as u64);
        if line.len() > 64 && now.saturating_sub(history.published) < pause {
            return false;
        }
        if let Some(observer) = self.observer {
            observer(found, &line.moves().into_iter().cloned().collect());
        }
        history.improvements.push(*found);
        (history.is_news, history.published) = (false, budget.elapsed());
        true
    }

    /// Publishes the last news, and hands over the list of better answers.
    pub fn finish(&self, budget: &Budget) -> Vec<Improvement> {
        let history = &mut *lock(&self.history);
        self.publish_in(history, budget, Duration::MAX);
        std::mem::take(&mut history.improvements)
    }

    /// Forgets the best answer's place, before a search whose ranks may be others.
    pub fn forget_place(&self) {
        lock(&self.history).best.iter_mut().for_each(|best| best.place = None);
    }
}

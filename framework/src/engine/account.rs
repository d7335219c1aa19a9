//! The account of what a search has found and proved, shared by its threads and its engines.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::Line;
use super::order::Ranks;
use crate::model::{Budget, Goal, Move, Score, Stop};
use crate::sync::lock;

/// A score on the scale of [`Goal::merit`]: higher is better, whatever the goal.
pub type Merit = i64;

/// The merit of no answer at all.
pub(super) const NO_MERIT: Merit = Merit::MIN;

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

pub(crate) type Observer<'a, M> = &'a (dyn Fn(&Improvement, &Arc<[M]>) + Sync);

/// What an engine has covered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    /// No line holds a better score than the incumbent.
    Exhausted,
    /// Nor does an earlier line hold the same score.
    ExhaustedInOrder,
}

/// The best answer so far.
pub(crate) struct Incumbent<M> {
    pub line: Line<M>,
    pub found: Improvement,
    pub engine: &'static str,
    /// Where the stretch of the order begins in which it was found, if order matters and was kept.
    pub place: Option<Ranks>,
}

pub(crate) struct Book<M> {
    pub incumbent: Option<Incumbent<M>>,
    pub improvements: Vec<Improvement>,
    /// Whether the observer has yet to hear of the incumbent, and when it last heard of one.
    is_news: bool,
    published: Duration,
}

pub(crate) struct Account<'a, M> {
    goal: Goal,
    /// The budget of the whole search.
    pub budget: Arc<Budget>,
    pub book: Mutex<Book<M>>,
    /// Counts the incumbents, so that threads need not lock to learn of no new one.
    revision: AtomicU64,
    best: AtomicI64,
    /// No answer has a higher merit.
    ceiling: AtomicI64,
    proof: OnceLock<Proof>,
    observer: Option<Observer<'a, M>>,
}

impl<'a, M: Move> Account<'a, M> {
    pub fn new(goal: Goal, budget: Arc<Budget>, observer: Option<Observer<'a, M>>) -> Self {
        let published = Duration::ZERO;
        let book = Book { incumbent: None, improvements: Vec::new(), is_news: false, published };
        Account {
            goal,
            budget,
            book: Mutex::new(book),
            revision: 0.into(),
            best: NO_MERIT.into(),
            ceiling: Merit::MAX.into(),
            proof: OnceLock::new(),
            observer,
        }
    }

    pub fn best(&self) -> Merit {
        self.best.load(Relaxed)
    }

    pub fn ceiling(&self) -> Merit {
        self.ceiling.load(Relaxed)
    }

    pub fn revision(&self) -> u64 {
        self.revision.load(Relaxed)
    }

    pub fn proof(&self) -> Option<Proof> {
        self.proof.get().copied()
    }

    /// The lowest merit with which an answer found from `place` on would replace the incumbent.
    pub fn floor(&self, place: Option<&Ranks>) -> Merit {
        self.floor_in(&lock(&self.book), place)
    }

    fn floor_in(&self, book: &Book<M>, place: Option<&Ranks>) -> Merit {
        let Some(incumbent) = &book.incumbent else { return NO_MERIT };
        let wins_ties =
            place.is_some_and(|place| incumbent.place.as_ref().is_none_or(|its| place < its));
        self.goal.merit(incumbent.found.score).saturating_add((!wins_ties).into())
    }

    /// Keeps an answer if it is the best so far, and ends the search if none can be better.
    pub fn offer(&self, score: Score, line: Line<M>, engine: &'static str, place: Option<&Ranks>) {
        let (merit, book) = (self.goal.merit(score), &mut *lock(&self.book));
        if merit < self.floor_in(book, place) {
            return;
        }
        if merit >= self.ceiling() && place.is_none() {
            self.budget.halt(Stop::Finished);
        }
        let found =
            Improvement { elapsed: self.budget.elapsed(), nodes: self.budget.nodes(), score };
        book.incumbent = Some(Incumbent { line, found, engine, place: place.cloned() });
        book.is_news = true;
        self.best.store(merit, Relaxed);
        self.revision.fetch_add(1, Relaxed);
        self.publish_in(book, found.elapsed);
    }

    /// Tells the observer of the incumbent, if its time has come by `now`. Returns `false` if not.
    pub fn publish(&self, now: Duration) -> bool {
        self.publish_in(&mut lock(&self.book), now)
    }

    /// Copying a long line at every step of a dive would take quadratic time, so the news waits
    /// until the copy is a small share of the work.
    fn publish_in(&self, book: &mut Book<M>, now: Duration) -> bool {
        let Some(Incumbent { line, found, .. }) = book.incumbent.as_ref().filter(|_| book.is_news)
        else {
            return true;
        };
        let pause = Duration::from_micros(2 * line.len() as u64);
        if line.len() > 64 && now.saturating_sub(book.published) < pause {
            return false;
        }
        if let Some(observer) = self.observer {
            observer(found, &line.moves().into_iter().cloned().collect());
        }
        book.improvements.push(*found);
        (book.is_news, book.published) = (false, self.budget.elapsed());
        true
    }

    /// Records that no answer but the incumbent has a merit above `ceiling`.
    pub fn lower_ceiling(&self, ceiling: Merit) {
        self.ceiling.fetch_min(ceiling, Relaxed);
        if !self.goal.is_ordered() && self.best() != NO_MERIT && self.best() >= self.ceiling() {
            self.budget.halt(Stop::Finished);
        }
    }

    /// Records a proof, and ends the search.
    pub fn conclude(&self, proof: Proof) {
        self.proof.get_or_init(|| proof);
        self.budget.halt(Stop::Finished);
    }

    /// Whether the incumbent is proved best, and first if that matters.
    pub fn is_optimal(&self) -> bool {
        let book = lock(&self.book);
        let Some(incumbent) = &book.incumbent else { return false };
        if self.goal.is_ordered() {
            self.proof() == Some(Proof::ExhaustedInOrder) && incumbent.place.is_some()
        } else {
            self.proof().is_some() || self.best() >= self.ceiling()
        }
    }

    /// Forgets the incumbent's place, before a search whose ranks may be others.
    pub fn forget_place(&self) {
        lock(&self.book).incumbent.iter_mut().for_each(|incumbent| incumbent.place = None);
    }
}

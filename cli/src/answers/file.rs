//! `solve -o`: a file that is always whole, and in which no answer ever gets worse.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use gridseek::{Score, Status};

use super::{Book, Offer, sheet};
use crate::destination::Destination;
use crate::exit::{Failure, Result, print, say};
use crate::solver::LazyAnswer;

/// The least time between two writes, and how many times as long as a write it is at least.
const PAUSE: Duration = Duration::from_millis(100);
const IDLE_SHARE: u32 = 10;

/// A book, and the file that it is kept in.
pub struct AnswerFile<'k> {
    destination: Destination,
    book: Mutex<Book<'k>>,
    /// By the instance's number, the newest answer that is not yet in the book. Searches wait only for this lock.
    news: Mutex<HashMap<usize, News>>,
    /// What the file held when it was last read or written.
    seen: Mutex<String>,
}

enum News {
    Found(Score, LazyAnswer),
    Final(Offer),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'k> AnswerFile<'k> {
    /// Takes what the file holds into `book`, or refuses the file.
    pub fn open(book: Book<'k>, destination: Destination) -> Result<Self> {
        let file = AnswerFile {
            destination,
            book: book.into(),
            news: Mutex::default(),
            seen: Mutex::default(),
        };
        let advice =
            "; the file is left alone: mend it, with `?` for a missing answer, or name another";
        file.catch_up().map_err(|why| Failure::new(format_args!("{why}{advice}")))?;
        Ok(file)
    }

    pub fn book(&self) -> MutexGuard<'_, Book<'k>> {
        lock(&self.book)
    }

    /// Notes an answer of a search that goes on.
    pub fn note(&self, number: usize, score: Score, answer: LazyAnswer) {
        self.post(number, News::Found(score, answer));
    }

    /// Notes the result of a search.
    pub fn offer(&self, number: usize, offer: Offer) {
        self.post(number, News::Final(offer));
    }

    /// A search that was set aside starts anew, so its earlier result may be the better one.
    fn post(&self, number: usize, news: News) {
        let replaced = lock(&self.news).insert(number, news);
        if let Some(News::Final(earlier)) = replaced {
            self.book().offer(number, earlier);
        }
    }

    /// Runs `work`, and meanwhile writes the news on a thread that no search waits for.
    pub fn keep_up_during<T>(&self, work: impl FnOnce() -> T) -> T {
        let (running, ended) = mpsc::channel::<()>();
        let write_on = move || {
            let mut pause = PAUSE;
            while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let start = Instant::now();
                // What fails here is tried again at the end, and reported then.
                if !lock(&self.news).is_empty() {
                    _ = self.write();
                }
                pause = PAUSE.max(IDLE_SHARE * start.elapsed());
            }
        };
        thread::scope(|scope| {
            let _running = running;
            // Without that thread, the answers are written at the end.
            if self.destination.is_regular() {
                _ = thread::Builder::new().spawn_scoped(scope, write_on);
            }
            work()
        })
    }

    /// Writes the file for the last time. If that fails and `rescue` is set, the answers go to
    /// standard output, so that the search is not lost.
    pub fn finish(&self, rescue: bool) -> Result<()> {
        self.write().inspect_err(|_| {
            if rescue && self.book().text().is_some_and(|text| print(text).is_ok()) {
                say("the answers are on standard output instead");
            }
        })
    }

    fn write(&self) -> Result<()> {
        let all_news = std::mem::take(&mut *lock(&self.news));
        for (number, news) in all_news {
            let offer = match news {
                News::Final(offer) => offer,
                News::Found(score, answer) => {
                    let item = self.book().item(number).clone();
                    let Ok(text) = answer(item.instance()?) else { continue };
                    Offer { text, score: Some(score), status: Status::Feasible }
                }
            };
            self.book().offer(number, offer);
        }
        let mut written = None;
        self.destination.update(|| {
            self.catch_up()?;
            written = self.book().text().filter(|text| *text != *lock(&self.seen));
            Ok(written.clone())
        })?;
        written.into_iter().for_each(|text| *lock(&self.seen) = text);
        Ok(())
    }

    /// Takes in what the user or another run has put into the file.
    fn catch_up(&self) -> Result<()> {
        let path = self.destination.path();
        let text = if self.destination.is_regular() && path.exists() {
            sheet::read(path)?
        } else {
            String::new()
        };
        if text != *lock(&self.seen) {
            self.book().absorb(&text, path)?;
            *lock(&self.seen) = text;
        }
        Ok(())
    }
}

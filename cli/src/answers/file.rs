//! `solve -o`: a file that is always whole, and in which no answer ever gets worse.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gridseek::{Score, Status};

use super::origins::{Origins, OriginsFile, Task, answer_hash};
use super::{Book, MISSING, Offer, sheet};
use crate::destination::Destination;
use crate::exit::{Failure, Result, print, say};
use crate::progress::Progress;
use crate::solution::LazyAnswer;

/// The least time between two writes, and how many times as long as a write it is at least.
const PAUSE: Duration = Duration::from_millis(100);
const IDLE_SHARE: u32 = 10;

/// A book, and the file that it is kept in. Its clones are the same file.
#[derive(Clone)]
pub struct AnswerFile(Arc<Shared>);

struct Shared {
    destination: Destination,
    task: Task,
    book: Mutex<Book>,
    /// By the instance's number, the newest answer that is not yet in the book. Searches wait only for
    /// this lock.
    news: Mutex<HashMap<usize, News>>,
    /// What the file held when it was last read or written, and how many pages the book had then.
    seen: Mutex<Option<(String, Origins, usize)>>,
}

enum News {
    Found(Score, LazyAnswer),
    Final(Offer),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl AnswerFile {
    /// Takes what the file holds into `book`, or refuses the file.
    pub fn open(book: Book, task: Task, destination: Destination) -> Result<Self> {
        let news = Mutex::default();
        let shared = Shared { destination, task, book: book.into(), news, seen: Mutex::default() };
        let file = AnswerFile(shared.into());
        if let Some(path) = file.0.destination.regular_path() {
            let beside = OriginsFile::open(path).map_err(|error| file.fail(error))?;
            file.catch_up(beside, false)?;
        }
        Ok(file)
    }

    pub fn book(&self) -> MutexGuard<'_, Book> {
        lock(&self.0.book)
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
        let replaced = lock(&self.0.news).insert(number, news);
        if let Some(News::Final(earlier)) = replaced {
            self.book().offer(number, earlier);
        }
    }

    /// Brings the book up to date with this run and with others. The last write reports any failure.
    pub fn refresh(&self) {
        if self.0.destination.is_regular() {
            _ = self.write();
        } else {
            self.take_in_news();
        }
    }

    /// Puts what was noted into the book.
    fn take_in_news(&self) {
        let all_news = std::mem::take(&mut *lock(&self.0.news));
        for (number, news) in all_news {
            let offer = match news {
                News::Final(offer) => offer,
                News::Found(score, answer) => {
                    let item = self.book().item(number).clone();
                    let Ok(instance) = item.instance() else { continue };
                    let Ok(text) = answer(instance) else { continue };
                    Offer { text, score: Some(score), status: Status::Feasible }
                }
            };
            self.book().offer(number, offer);
        }
    }

    /// Writes the file for the last time. If that fails and `rescue` is set, the answers go to
    /// standard output, so that the search is not lost.
    pub fn finish(&self, rescue: bool) -> Result<()> {
        let written = self.write();
        if written.is_err()
            && rescue
            && let Some((text, _)) = self.book().contents(&self.0.task)
            && print(text).is_ok()
        {
            say("the answers are on standard output instead");
        }
        written
    }

    fn fail(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::at(self.0.destination.path().display(), cause)
    }

    fn write(&self) -> Result<()> {
        self.take_in_news();
        let Shared { destination, task, seen, .. } = &*self.0;
        let Some((text, _)) = self.book().contents(task) else { return Ok(()) };
        let Some(path) = destination.regular_path() else { return destination.write(&text) };

        let beside = OriginsFile::create(path).map_err(|error| self.fail(error))?;
        let Some(mut beside) = self.catch_up(Some(beside), true)? else { return Ok(()) };
        let pages = self.book().pages.len();
        let Some((text, origins)) = self.book().contents(task) else { return Ok(()) };
        let (old_text, old_origins, _) = lock(seen).take().unwrap_or_default();
        if beside.is_locked {
            destination.remove_drafts();
        }
        if text != old_text || !path.exists() {
            destination.write(&text)?;
        }
        if origins != old_origins {
            beside.write(&origins).map_err(|error| self.fail(error))?;
        }
        *lock(seen) = Some((text, origins, pages));
        Ok(())
    }

    /// Takes in what the user or another run has put into the file, and hands the lock back.
    fn catch_up(
        &self,
        mut beside: Option<OriginsFile>,
        is_shared: bool,
    ) -> Result<Option<OriginsFile>> {
        let path = self.0.destination.path();
        let mut origins = Origins::default();
        let mut text = String::new();
        if path.exists() {
            if let Some(beside) = &mut beside {
                origins = beside.read().map_err(|error| self.fail(error))?;
            }
            text = sheet::read(path)?;
        }
        let now = Some((text, origins, self.book().pages.len()));
        if now != *lock(&self.0.seen)
            && let Some((text, origins, _)) = &now
        {
            let origins = self.of_this_task(text, origins)?;
            let advice =
                "the file is left alone: mend it, with `?` for a missing answer, or name another";
            let absorbed = self.book().absorb(text, &origins, path, is_shared);
            absorbed.map_err(|why| Failure::new(format_args!("{why}; {advice}")))?;
            *lock(&self.0.seen) = now;
        }
        Ok(beside)
    }

    /// Fails if the file holds answers to another task: what is better here may be worse there.
    fn of_this_task(&self, text: &str, origins: &Origins) -> Result<Origins> {
        let Some(task) = origins.task.as_ref().filter(|&task| *task != self.0.task) else {
            return Ok(origins.clone());
        };
        let has_answers =
            origins.places.iter().flatten().any(|it| it.answer != answer_hash(MISSING));
        if has_answers && !text.is_empty() {
            let own = &self.0.task;
            return Err(self.fail(format_args!(
                "it holds answers for {task}, and this run is for {own}; the file is left alone: name \
                 another, and give this one to --start if its answers should serve"
            )));
        }
        Ok(Origins::default())
    }

    /// Writes the news now and then, until `ended` is dropped.
    fn keep_up(&self, ended: Receiver<()>) {
        let mut pause = PAUSE;
        let mut has_failed = false;
        while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let start = Instant::now();
            let has_news = !lock(&self.0.news).is_empty();
            if has_news || has_failed {
                let written = self.write();
                if let (Err(failure), false) = (&written, has_failed) {
                    say(format_args!("warning: answers cannot be saved for now: {failure}"));
                }
                has_failed = written.is_err();
            }
            pause = PAUSE.max(IDLE_SHARE * start.elapsed());
        }
    }
}

/// Keeps a file up to date, on a thread that no search waits for.
pub struct Keeper<'k> {
    file: Option<&'k AnswerFile>,
    writer: Option<(Sender<()>, JoinHandle<()>)>,
    rescues: bool,
    progress: &'k Progress,
}

impl<'k> Keeper<'k> {
    /// For `rescues`, see [`AnswerFile::finish`].
    pub fn new(file: Option<&'k AnswerFile>, rescues: bool, progress: &'k Progress) -> Self {
        let mut writer = None;
        if let Some(file) = file.cloned()
            && file.0.destination.is_regular()
        {
            let (running, ended) = mpsc::channel();
            // Without that thread, the answers are written at the end.
            let thread = thread::Builder::new().spawn(move || file.keep_up(ended));
            writer = thread.ok().map(|thread| (running, thread));
        }
        Keeper { file, writer, rescues, progress }
    }

    /// Writes the file for the last time.
    pub fn finish(self) -> Result<()> {
        if let Some((running, thread)) = self.writer {
            drop(running);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        let Some(file) = self.file else { return Ok(()) };
        self.progress.suspend(|| file.finish(self.rescues))
    }
}

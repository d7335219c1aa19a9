//! The best answer known to each instance of a command. An answer gives way only to a better one.

use std::collections::HashSet;
use std::path::Path;

use gridseek::{Collection, Score, Status};

use super::origins::{Origin, Origins, OriginsFile, Task, answer_hash};
use super::sheet::{self, Piece, Sheet};
use super::{MISSING, heading, visible};
use crate::exit::{Failure, Result};
use crate::files;
use crate::item::Item;
use crate::registry::Kind;

pub struct Book {
    pub(super) collection: Collection,
    saved_answers: fn(&str) -> Option<Vec<Option<String>>>,
    pub(super) pages: Vec<Page>,
    /// The order of the file, if another run has given it places for instances that this one has not.
    /// Any other pages come after these.
    pub(super) layout: Vec<Slot>,
    /// The comments after the last answer.
    pub(super) tail: String,
}

pub(super) struct Page {
    pub item: Item,
    /// The hash of its instance. For one that cannot be read, of the one that its answer was for.
    pub instance: Option<u64>,
    pub comments: String,
    pub held: Offer,
}

pub(super) enum Slot {
    Page(usize),
    /// Another run's answer, with the hash of its instance.
    Foreign(Piece, u64),
}

/// An answer, or `-1`, or neither.
#[derive(Clone)]
pub struct Offer {
    pub text: String,
    pub score: Option<Score>,
    /// From a file, any answer counts as feasible. A `-1` counts as infeasible only if it is known to be
    /// for this instance and task.
    pub status: Status,
}

impl Offer {
    pub(super) fn unknown(text: &str) -> Self {
        Offer { text: text.into(), score: None, status: Status::Unknown }
    }

    /// Whether it is an answer, or a `-1` that is proved.
    pub fn is_answer(&self) -> bool {
        self.status != Status::Unknown
    }
}

impl Page {
    /// Between equal scores, only a proof that an answer is the first in order counts.
    fn is_beaten_by(&self, offer: &Offer) -> bool {
        let Ok(instance) = self.item.instance() else { return false };
        let goal = instance.goal();
        match (self.held.score, offer.score) {
            (Some(held), Some(score)) => {
                let is_first = goal.is_ordered() && offer.status == Status::Optimal;
                goal.merit(score) > goal.merit(held) || is_first && offer.text != self.held.text
            }
            (Some(_), None) => false,
            (None, Some(_)) => true,
            (None, None) => offer.is_answer() && !self.held.is_answer(),
        }
    }

    /// The comments among the lines of its answer, which must outlive that.
    fn remarks(&self) -> String {
        let text = &self.held.text;
        let Ok(instance) = self.item.instance() else { return String::new() };
        if !text.contains(['#', ';']) {
            return String::new();
        }
        let printed = match instance.read_answer(&mut text.as_bytes()) {
            Ok(Some(answer)) => answer.text(),
            _ => String::new(),
        };
        let own: HashSet<&str> = printed.lines().map(str::trim).collect();
        let mut remarks = String::new();
        for line in text.split_inclusive('\n').filter(|line| !own.contains(line.trim())) {
            if line.starts_with(';') {
                remarks += line;
            } else if let Some(mark) = line.find('#') {
                remarks += &line[mark..];
            }
        }
        remarks
    }

    /// A `-1` of unknown origin stays so.
    fn origin(&self) -> Option<Origin> {
        let answer = answer_hash(&self.held.text);
        let is_known =
            self.held.is_answer() || answer == answer_hash(MISSING) || self.item.instance.is_err();
        if is_known { Some(Origin { instance: self.instance?, answer }) } else { None }
    }
}

impl Book {
    /// A book with a place for each of `items`, and no answers.
    pub fn of(kind: &Kind, items: &[Item]) -> Self {
        let mut book = Book {
            collection: kind.collection,
            saved_answers: kind.saved_answers,
            pages: Vec::new(),
            layout: Vec::new(),
            tail: String::new(),
        };
        for item in items {
            book.add(item);
        }
        book
    }

    /// Makes a place for the next instance.
    pub fn add(&mut self, item: &Item) {
        self.pages.push(Page {
            item: item.clone(),
            instance: item.instance().ok().map(|instance| instance.hash()),
            comments: String::new(),
            held: Offer::unknown(MISSING),
        });
    }

    pub fn item(&self, number: usize) -> &Item {
        &self.pages[number].item
    }

    pub fn held(&self, number: usize) -> &Offer {
        &self.pages[number].held
    }

    pub fn offer(&mut self, number: usize, offer: Offer) {
        let page = &mut self.pages[number];
        if page.is_beaten_by(&offer) {
            page.comments += &page.remarks();
            page.held = offer;
        }
    }

    /// Takes the answers in `--start`'s file, whatever task they were for.
    pub fn start_from(&mut self, path: &Path) -> Result<()> {
        let fail = |error| Failure::at(files::name(path), error);
        let mut beside = OriginsFile::open(path).map_err(fail)?;
        let origins = beside.as_mut().map(OriginsFile::read).transpose().map_err(fail)?;
        let text = sheet::read(path)?;
        let saved = Sheet::saved((self.saved_answers)(&text));
        let matched = self.match_up(&text, saved, &origins.unwrap_or_default(), path, false)?;
        for place in matched.places.into_iter().filter(|place| place.offer.score.is_some()) {
            let instance = self.pages[place.page].item.instance()?;
            let answer = instance.read_answer(&mut place.offer.text.as_bytes())?;
            if let Some(text) = answer.map(|answer| answer.text()) {
                self.offer(place.page, Offer { text, ..place.offer });
            }
        }
        Ok(())
    }

    /// Takes the comments in `text`, and each of its answers unless this book has a better one. If it is
    /// `shared` with a run that has written it since, that run's places stay as they are.
    pub fn absorb(
        &mut self,
        text: &str,
        origins: &Origins,
        path: &Path,
        shared: bool,
    ) -> Result<()> {
        let matched = self.match_up(text, None, origins, path, shared)?;
        for page in &mut self.pages {
            page.comments.clear();
        }
        for place in matched.places {
            let page = &mut self.pages[place.page];
            page.comments += &place.comments;
            if page.item.instance.is_err() {
                page.instance = place.instance;
            }
            let ours = std::mem::replace(&mut page.held, place.offer);
            self.offer(place.page, ours);
        }
        self.layout = matched.layout;
        self.tail = matched.tail;
        Ok(())
    }

    /// The text of a file with all the answers to this `task`, and their origins. `None` for a lone
    /// instance without an answer.
    pub fn contents(&self, task: &Task) -> Option<(String, Origins)> {
        let mut is_placed = vec![false; self.pages.len()];
        for slot in &self.layout {
            if let Slot::Page(number) = slot {
                is_placed[*number] = true;
            }
        }
        let rest =
            Vec::from_iter((0..self.pages.len()).filter(|&it| !is_placed[it]).map(Slot::Page));
        let is_alone = self.layout.len() + rest.len() == 1;
        let has_headings = !is_alone && self.collection != Collection::OneLineAnswers;
        let mut text = String::new();
        let mut places = Vec::new();
        for slot in self.layout.iter().chain(&rest) {
            match slot {
                Slot::Page(number) if is_alone => {
                    let page = &self.pages[*number];
                    if !page.held.is_answer() {
                        return None;
                    }
                    text.extend([&*page.comments, &page.held.text]);
                    places.push(page.origin());
                }
                Slot::Page(number) => {
                    let page = &self.pages[*number];
                    let heading = if has_headings { heading(&page.item) } else { String::new() };
                    text.extend([&*page.comments, &heading, visible(&page.held.text)]);
                    places.push(page.origin());
                }
                Slot::Foreign(piece, instance) => {
                    text.extend([&*piece.above, &piece.heading, visible(&piece.text)]);
                    places.push(Some(Origin {
                        instance: *instance,
                        answer: answer_hash(&piece.text),
                    }));
                }
            }
        }
        Some((text + &self.tail, Origins { task: Some(task.clone()), places }))
    }
}

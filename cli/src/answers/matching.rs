//! Finding the instance that each answer in a file belongs to.
//!
//! An answer whose origin is known goes to that instance, wherever it now stands. Any other goes by its
//! place. Every answer is replayed there. A `-1` cannot be, so only its origin can vouch for it.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use gridseek::{Collection, Status};

use super::book::{Book, Offer, Page, Slot};
use super::origins::{Origins, answer_hash};
use super::sheet::{Piece, Sheet};
use crate::exit::{Failure, Result};
use crate::files;
use crate::instance::NO_ANSWER;

/// An answer of the file on its page.
pub(super) struct Place {
    pub page: usize,
    pub offer: Offer,
    pub comments: String,
    /// The hash of the instance that it was written for, if that is known.
    pub instance: Option<u64>,
}

#[derive(Default)]
pub(super) struct Matched {
    pub places: Vec<Place>,
    pub layout: Vec<Slot>,
    pub tail: String,
}

fn is_none_claim(piece: &Piece) -> bool {
    answer_hash(&piece.text) == answer_hash(NO_ANSWER)
}

impl Page {
    /// What `piece` is worth here, or why it does not belong here.
    fn judge(&self, piece: &Piece, instance: Option<u64>, path: &Path) -> Result<Offer> {
        if piece.text == self.held.text && self.held.is_answer() {
            return Ok(self.held.clone());
        }
        if piece.is_missing() || self.item.instance.is_err() {
            return Ok(Offer::unknown(&piece.text));
        }
        let text = piece.text.clone();
        match piece.read(&self.item, path)?.map(|answer| answer.check()) {
            Some(Ok(score)) => Ok(Offer { text, score: Some(score), status: Status::Feasible }),
            Some(Err(violation)) => {
                let line = piece.offset + 1;
                let name = self.item.name();
                let cause = format_args!("line {line}: this is no answer to {name}: {violation}");
                Err(Failure::at(files::name(path), cause))
            }
            None if instance == self.instance => {
                Ok(Offer { text, score: None, status: Status::Infeasible })
            }
            None => Ok(Offer::unknown(&text)),
        }
    }

    fn takes_empty_answer(&self) -> bool {
        let Ok(instance) = self.item.instance() else { return true };
        matches!(instance.read_answer(&mut &b""[..]), Ok(Some(answer)) if answer.check().is_ok())
    }
}

impl Book {
    /// Matches the answers in `text`, or else those that are `saved` in it, with the pages.
    ///
    /// They are those of the first instances. Without origins they may also be those of the first selected
    /// ones, as `solve --index` prints them. A replay tells which; only a `-1` can be left in doubt.
    pub(super) fn match_up(
        &self,
        text: &str,
        saved: Option<Sheet>,
        origins: &Origins,
        path: &Path,
        is_shared: bool,
    ) -> Result<Matched> {
        let all = Vec::from_iter(0..self.pages.len());
        let selected =
            Vec::from_iter(all.iter().copied().filter(|&it| self.pages[it].item.is_selected));
        let attempt = |order: &[usize]| {
            let sheet = match &saved {
                Some(saved) => Sheet { pieces: saved.pieces.clone(), tail: String::new() },
                None => self.split(text, order, origins),
            };
            self.place_all(sheet, order, origins, path, is_shared)
        };
        let as_all = attempt(&all);
        let has_origins =
            as_all.as_ref().is_ok_and(|it| it.places.iter().any(|it| it.instance.is_some()));
        let is_prefix = all.starts_with(&selected);
        if has_origins || is_prefix && as_all.is_ok() {
            return as_all;
        }
        match (as_all, attempt(&selected)) {
            (Ok(mut first), Ok(second)) => {
                let is_doubtful =
                    |place: &Place| answer_hash(&place.offer.text) == answer_hash(NO_ANSWER);
                if first.places.iter().any(is_doubtful) {
                    let cause = "it has too few answers to tell whose -1 it holds";
                    return Err(Failure::at(files::name(path), cause));
                }
                let more = second.places.into_iter();
                first.places.extend(more.map(|place| Place { comments: String::new(), ..place }));
                Ok(first)
            }
            (Err(_), Ok(second)) => Ok(second),
            (first, Err(_)) => first,
        }
    }

    /// The answers in `text`, if they are for the pages in this `order`.
    fn split(&self, text: &str, order: &[usize], origins: &Origins) -> Sheet {
        let total = order.len().max(origins.places.len());
        let has_empty_answer =
            matches!(origins.places[..], [Some(only)] if only.answer == answer_hash(""));
        let is_blank = text.trim().is_empty();
        if is_blank && has_empty_answer {
            return Sheet::whole(text);
        }
        let sheet = if self.collection == Collection::OneLineAnswers {
            // Where origins are kept, empty answers are marked.
            let may_be_empty = |place: usize| {
                let page = order.get(place).map(|&page| &self.pages[page]);
                origins.places.is_empty() && page.is_some_and(Page::takes_empty_answer)
            };
            Sheet::of_lines(text, total, &may_be_empty)
        } else {
            Sheet::of_sections(text, self.pages.iter().map(|page| &page.item))
        };
        let is_for_one = total == 1 || origins.places.len() == 1;
        let has_headings = sheet.pieces.iter().any(|piece| !piece.heading.is_empty());
        let is_one_line = self.collection == Collection::OneLineAnswers && sheet.pieces.len() <= 1;
        if is_for_one && !is_blank && !has_headings && !is_one_line {
            Sheet::whole(text)
        } else {
            sheet
        }
    }

    fn place_all(
        &self,
        sheet: Sheet,
        order: &[usize],
        origins: &Origins,
        path: &Path,
        is_shared: bool,
    ) -> Result<Matched> {
        let instances = origins.instances_of(&sheet.pieces);
        let homes = self.homes(&instances);
        let mut is_taken = vec![false; self.pages.len()];
        for (home, piece) in homes.iter().zip(&sheet.pieces) {
            if let Some(page) = home {
                is_taken[*page] |= !piece.is_missing();
            }
        }
        let count = sheet.pieces.len();
        let mut matched = Matched::default();
        // The comments above answers that are dropped go to the next one.
        let mut comments = String::new();
        for (number, piece) in sheet.pieces.into_iter().enumerate() {
            let instance = instances[number];
            let in_place = order.get(number).copied();
            let page = match (homes[number], instance) {
                (Some(home), _) => home,
                (None, Some(instance)) if is_shared && !self.is_unreadable(in_place, instance) => {
                    matched.layout.push(Slot::Foreign(piece, instance));
                    continue;
                }
                (None, Some(instance))
                    if (piece.is_missing() || is_none_claim(&piece))
                        && !self.is_unreadable(in_place, instance) =>
                {
                    // Its instance is gone, or has changed.
                    comments += &piece.above;
                    continue;
                }
                (None, _) => match in_place {
                    Some(page) if !is_taken[page] || instance.is_none() => page,
                    _ => return Err(self.homeless(&piece, count, instance.is_some(), path)),
                },
            };
            let offer = self.pages[page].judge(&piece, instance, path)?;
            comments += &piece.above;
            matched.layout.push(Slot::Page(page));
            matched.places.push(Place {
                page,
                offer,
                comments: std::mem::take(&mut comments),
                instance,
            });
        }
        if !matched.layout.iter().any(|slot| matches!(slot, Slot::Foreign(..))) && !is_shared {
            matched.layout.clear();
        }
        let mut is_listed = vec![false; self.pages.len()];
        matched.layout.retain(|slot| match slot {
            Slot::Page(page) => !std::mem::replace(&mut is_listed[*page], true),
            Slot::Foreign(..) => true,
        });
        matched.tail = comments + &sheet.tail;
        Ok(matched)
    }

    /// For each of these `instances`, the page that has it. Equal ones are paired off in order.
    fn homes(&self, instances: &[Option<u64>]) -> Vec<Option<usize>> {
        let mut pages = HashMap::<u64, VecDeque<usize>>::new();
        for (number, page) in self.pages.iter().enumerate() {
            if let Some(instance) = page.instance {
                pages.entry(instance).or_default().push_back(number);
            }
        }
        let home = |instance: &Option<u64>| {
            let pages = pages.get_mut(&(*instance)?)?;
            // The last page of an instance takes any further answers to it.
            if pages.len() > 1 { pages.pop_front() } else { pages.front().copied() }
        };
        instances.iter().map(home).collect()
    }

    /// Whether `page` holds an instance that cannot be read, and so may be this one with a slip in it.
    fn is_unreadable(&self, page: Option<usize>, instance: u64) -> bool {
        let page = page.map(|page| &self.pages[page]);
        page.is_some_and(|it| {
            it.item.instance.is_err() && it.instance.is_none_or(|own| own == instance)
        })
    }

    fn homeless(&self, piece: &Piece, count: usize, has_origin: bool, path: &Path) -> Failure {
        let cause = if has_origin {
            format!("line {}: this answers an instance that is no longer there", piece.offset + 1)
        } else {
            format!("it holds {count} answers, for {} instances", self.pages.len())
        };
        Failure::at(files::name(path), cause)
    }
}

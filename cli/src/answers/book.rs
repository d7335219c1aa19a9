//! The best answer known to each instance of a command. An answer gives way only to a better one.

use std::collections::HashSet;
use std::path::Path;

use gridseek::{Collection, Score, Status};

use super::sheet::{self, Piece, Sheet};
use super::{MISSING, heading};
use crate::exit::{Failure, Result};
use crate::files;
use crate::item::Item;
use crate::registry::Kind;

pub struct Book<'k> {
    kind: &'k Kind,
    pages: Vec<Page>,
    /// The comments after the last answer.
    tail: String,
}

struct Page {
    item: Item,
    comments: String,
    held: Offer,
}

/// An answer, or `-1`, or neither.
#[derive(Clone)]
pub struct Offer {
    pub text: String,
    pub score: Option<Score>,
    /// From a file, a `-1` counts as infeasible and any answer as feasible.
    pub status: Status,
}

impl Offer {
    fn unknown(text: &str) -> Self {
        Offer { text: text.into(), score: None, status: Status::Unknown }
    }
}

impl Page {
    /// Between equal scores, only a proof that an answer is the first in order counts.
    fn is_beaten_by(&self, offer: &Offer) -> bool {
        let Ok(goal) = self.item.instance().map(|instance| instance.goal()) else { return false };
        match (self.held.score, offer.score) {
            (Some(held), Some(score)) => {
                goal.merit(score) > goal.merit(held)
                    || goal.is_ordered()
                        && offer.status == Status::Optimal
                        && offer.text != self.held.text
            }
            (Some(_), None) => false,
            (None, score) => {
                score.is_some()
                    || offer.status != Status::Unknown && self.held.status == Status::Unknown
            }
        }
    }

    /// What `piece` is worth here, or why it does not belong here.
    fn judge(&self, piece: &Piece, path: &Path) -> Result<Offer> {
        let fail = |cause: &dyn std::fmt::Display| {
            let (line, name) = (piece.offset + 1, self.item.name());
            Failure::at(
                files::name(path),
                format_args!("line {line}: this is no answer to {name}: {cause}"),
            )
        };
        if piece.index().is_some_and(|index| index != self.item.index) {
            return Err(fail(&"its heading gives another number"));
        } else if piece.text == self.held.text {
            return Ok(self.held.clone());
        } else if piece.is_missing() || self.item.instance.is_err() {
            return Ok(Offer::unknown(&piece.text));
        }
        let score = piece.read(&self.item, path)?.map(|answer| answer.check()).transpose();
        let score = score.map_err(|violation| fail(&violation))?;
        let status = if score.is_some() { Status::Feasible } else { Status::Infeasible };
        Ok(Offer { text: piece.text.clone(), score, status })
    }

    /// The comments among the lines of an answer, which must outlive it.
    fn remarks(&self, text: &str) -> String {
        let Some(instance) = self.item.instance().ok().filter(|_| text.contains(['#', ';'])) else {
            return String::new();
        };
        let printed = instance
            .read_answer(&mut text.as_bytes())
            .ok()
            .flatten()
            .map(|it| it.text())
            .unwrap_or_default();
        let own: HashSet<&str> = printed.lines().map(str::trim).collect();
        let others = text.split_inclusive('\n').filter(|line| !own.contains(line.trim()));
        others
            .filter_map(|line| {
                if line.starts_with(';') { Some(line) } else { Some(&line[line.find('#')?..]) }
            })
            .collect()
    }
}

impl<'k> Book<'k> {
    pub fn new(kind: &'k Kind) -> Self {
        Book { kind, pages: Vec::new(), tail: String::new() }
    }

    /// Makes a place for the next instance.
    pub fn add(&mut self, item: &Item) {
        self.pages.push(Page {
            item: item.clone(),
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
            page.comments += &page.remarks(&page.held.text);
            page.held = offer;
        }
    }

    /// Takes the answers in `--start`'s file.
    pub fn start_from(&mut self, path: &Path) -> Result<()> {
        let text = sheet::read(path)?;
        let sheets = Sheet::saved(self.kind, &text)
            .map_or_else(|| self.readings(&text), |saved| vec![saved]);
        let (_, places) = self.first_that_fits(sheets, path)?;
        for (number, _, offer) in places.into_iter().filter(|place| place.2.score.is_some()) {
            let instance = self.pages[number].item.instance()?;
            let text = instance
                .read_answer(&mut offer.text.as_bytes())?
                .map(|it| it.text())
                .unwrap_or_default();
            self.offer(number, Offer { text, ..offer });
        }
        Ok(())
    }

    /// Takes the comments in `text`, and each of its answers unless this book has a better one.
    pub fn absorb(&mut self, text: &str, path: &Path) -> Result<()> {
        let (mut sheet, places) = self.first_that_fits(self.readings(text), path)?;
        self.pages.iter_mut().for_each(|page| page.comments.clear());
        for (number, piece, offer) in places {
            let (page, piece) = (&mut self.pages[number], &mut sheet.pieces[piece]);
            let ours = std::mem::replace(&mut page.held, offer);
            page.comments += &std::mem::take(&mut piece.above);
            // A heading that the user wrote is a comment.
            let is_own = piece.index().is_none() && piece.heading != Some(heading(&page.item));
            page.comments.extend(piece.heading.take().filter(|_| is_own));
            self.offer(number, ours);
        }
        self.tail = sheet.tail;
        Ok(())
    }

    fn readings(&self, text: &str) -> Vec<Sheet> {
        if text.trim().is_empty() && self.pages.len() == 1 {
            return vec![Sheet::default()];
        }
        let items = || self.pages.iter().map(|page| &page.item);
        let mut sheets = Sheet::readings(self.kind, text, items(), self.pages.len());
        if items().filter(|item| item.is_selected).count() == 1 {
            sheets.insert(if self.pages.len() == 1 { 0 } else { sheets.len() }, Sheet::whole(text));
        }
        sheets
    }

    /// The first of `sheets` whose answers fit the instances. With it, for each page that gets one, the
    /// numbers of the page and of the piece, and its worth.
    ///
    /// Answers are those of the first instances, or of the first selected ones. A replay tells which;
    /// only a `-1` can be left in doubt.
    fn first_that_fits(&self, sheets: Vec<Sheet>, path: &Path) -> Result<(Sheet, Vec<Place>)> {
        let all = Vec::from_iter(0..self.pages.len());
        let selected =
            Vec::from_iter(all.iter().copied().filter(|&at| self.pages[at].item.is_selected));
        let mut complaint = None;
        for sheet in sheets {
            let count = sheet.pieces.len();
            let mut orders =
                Vec::from_iter([&all, &selected].into_iter().filter_map(|it| it.get(..count)));
            orders.dedup();
            let judge = |order: &[usize]| {
                let place = |(piece, &page): (usize, &usize)| {
                    Ok((page, piece, self.pages[page].judge(&sheet.pieces[piece], path)?))
                };
                order.iter().enumerate().map(place).collect::<Result<Vec<Place>>>()
            };
            let fitting = orders
                .into_iter()
                .map(judge)
                .filter_map(|it| it.map_err(|why| _ = complaint.get_or_insert(why)).ok());
            let fits = Vec::from_iter(fitting);
            if fits.len() > 1 && fits[0].iter().any(|place| place.2.status == Status::Infeasible) {
                return Err(Failure::at(
                    files::name(path),
                    "it has too few answers to tell whose -1 it holds",
                ));
            } else if !fits.is_empty() {
                return Ok((sheet, fits.concat()));
            }
            let surplus = format_args!("it holds {count} answers, for {} instances", all.len());
            complaint.get_or_insert_with(|| Failure::at(files::name(path), surplus));
        }
        Err(complaint.expect("a text has at least one reading"))
    }

    /// The text of a file with all the answers; `None` for a lone instance without one.
    pub fn text(&self) -> Option<String> {
        let mut text = String::new();
        for Page { item, comments, held } in &self.pages {
            let has_heading =
                self.pages.len() > 1 && self.kind.collection != Collection::OneLineAnswers;
            let heading = if has_heading { heading(item) } else { String::new() };
            text.extend([comments.as_str(), &heading, &held.text]);
        }
        (self.pages.len() > 1 || self.pages.first()?.held.status != Status::Unknown)
            .then(|| text + &self.tail)
    }
}

type Place = (usize, usize, Offer);

//! The deductions one at a time, the easiest first, in words and pictures.
//!
//! A step is all that one rule gives at once. Where no rule gives anything, it is the easiest trial that
//! fails, followed by that trial's own steps. `facts` says what a literal shows, `basis` what it rests on,
//! and `board` draws that.

mod basis;
mod board;
mod entries;
mod facts;
mod trial;
mod words;

use std::collections::{HashMap, HashSet};

use gridseek::grid::{Grid, Picture, Pos};
use gridseek::{Meter, Violation};

use basis::Basis;
use board::{Board, Draw, Emphasis, Frame};
use facts::{Fact, Facts};

use super::examine::shared_cells;
use crate::model::{Model, Rules};
use crate::rule::{Focus, Place};
use crate::search::Learner;
use crate::store::{Lit, Reason, Store};

/// A puzzle, as far as its steps need it.
pub(crate) struct Subject<'s> {
    pub rules: Rules<'s>,
    pub describe: &'s dyn Fn(u8) -> String,
    pub draw: Draw<'s>,
    pub check: &'s dyn Fn(&Grid<u8>) -> Result<(), Violation>,
    pub conflict: &'s dyn Fn() -> Option<Vec<Place>>,
}

struct Narrator<'n> {
    subject: &'n Subject<'n>,
    show: &'n mut dyn FnMut(Picture),
    store: Store,
    facts: Facts,
    board: Board,
    told: HashSet<Lit>,
    /// How much of the trail has been looked through, and the marks from there that are yet to be told.
    seen: usize,
    pending: Vec<(Lit, Basis)>,
    scopes: HashMap<u32, Vec<Pos>>,
    steps: usize,
}

/// Shows the start, with any `entries` of a solver's, and then each step. It fails if an entry is wrong.
pub(crate) fn steps(
    subject: &Subject,
    entries: Option<&Grid<Option<u8>>>,
    show: &mut dyn FnMut(Picture),
) -> Result<(), Violation> {
    let Some(built) = Model::build(None, Some(Focus::All), subject.rules) else { return Ok(()) };
    let network = built.store.network.clone();
    let given = network.cells.map(|cell| {
        cell.values().find(|&value| cell.values().len() == 1 || cell.is(value) == Lit::TRUE)
    });
    let told =
        given.positions().filter_map(|pos| Some(network.cells[pos].is(given[pos]?))).collect();
    let mut narrator = Narrator {
        subject,
        show,
        store: built.store,
        facts: Facts::of(&network),
        told,
        board: Board::new(given),
        seen: 0,
        pending: Vec::new(),
        scopes: HashMap::new(),
        steps: 0,
    };
    if let Some(entries) = entries
        && !built.is_refuted
    {
        narrator.enter(entries)?;
    }
    let opening = if entries.is_some() { "So far" } else { "The puzzle" };
    narrator.tell(opening.into(), &Emphasis::default());
    let ending = if built.is_refuted {
        Err("The clues contradict each other".into())
    } else {
        narrator.deduce()
    };
    narrator.end(ending);
    Ok(())
}

impl Narrator<'_> {
    /// Tells every step, by the simplest method that gives one. Returns the last words.
    fn deduce(&mut self) -> Result<String, String> {
        let mut shared = None;
        loop {
            let result = self.store.propagate(None);
            self.tell_consequences();
            if result.is_err() {
                let basis = self.basis(None);
                return Err(format!("Then {}", self.failure(&basis)));
            }
            let known = self.store.cells();
            if !known.cells().contains(&None) && self.store.values.is_complete() {
                return Ok("Solved".into());
            } else if self.tell_trial() {
                continue;
            }
            let meter = &mut Meter::unlimited();
            let (answers, shared) = shared.get_or_insert_with(|| {
                shared_cells(&mut Learner::new(self.store.clone(), None, meter), usize::MAX, meter)
            });
            let (Some(shared), [_, others @ ..]) = (shared, &answers[..]) else {
                return Err("A search shows that".into());
            };
            let mut open = shared.positions().filter(|&pos| known[pos].is_none());
            let Some((pos, value)) = open.find_map(|pos| Some((pos, shared[pos]?))) else {
                let words = if others.is_empty() {
                    "Solved"
                } else {
                    "The other cells differ between answers"
                };
                return Ok(words.into());
            };
            let lit = self.store.network.cells[pos].is(value);
            _ = self.store.values.assign(lit, Reason::Choice);
            self.step(&[lit], "a search finds no answer otherwise", Emphasis::default());
        }
    }

    fn end(&mut self, ending: Result<String, String>) {
        let mut emphasis = Emphasis::default();
        let words = match ending {
            Ok(words) => {
                self.board.cells = self.store.cells();
                match self.check_if_full() {
                    Ok(()) => words,
                    Err(fault) => {
                        format!("The checker rejects this, which is a bug in the plugin: {fault}")
                    }
                }
            }
            Err(fault) => {
                emphasis.clues = (self.subject.conflict)().unwrap_or_default();
                format!("There is no answer. {fault}.{}", words::conflict(&emphasis.clues))
            }
        };
        self.tell(words, &emphasis);
    }

    fn check_if_full(&self) -> Result<(), Violation> {
        if self.board.cells.cells().contains(&None) {
            return Ok(());
        }
        (self.subject.check)(&self.board.cells.map(|cell| cell.unwrap_or(0)))
    }

    fn basis(&mut self, lit: Option<Lit>) -> Basis {
        Basis::of(&mut self.store, lit, &|lit| {
            self.facts.is_marked(lit) || self.told.contains(&lit)
        })
    }

    /// Tells the marks that the store has and the board lacks.
    fn tell_consequences(&mut self) {
        while let Some(&lit) = self.store.values.trail.get(self.seen) {
            self.seen += 1;
            if self.facts.is_marked(lit) && !self.told.contains(&lit) {
                let basis = self.basis(Some(lit));
                self.pending.push((lit, basis));
            }
        }
        while let Some(mut basis) = self.easiest_pending() {
            let named = self.named_rules(&basis);
            let mut lits = Vec::new();
            for (lit, other) in self.pending.clone() {
                let is_alike = self.is_ready(&other) && other.rules.first() == basis.rules.first();
                if is_alike && self.named_rules(&other) == named {
                    lits.push(lit);
                    basis.grounds.extend(other.grounds);
                }
            }
            if let [rule] = basis.rules[..] {
                let more = self.all_from(rule).into_iter().filter(|lit| !lits.contains(lit));
                lits.extend(Vec::from_iter(more));
            }
            let reason = self.reason(&basis);
            let emphasis = self.emphasis(&basis);
            self.step(&lits, &reason, emphasis);
            self.pending.retain(|(lit, _)| !self.told.contains(lit));
        }
    }

    /// Whether all that it rests on has been told.
    fn is_ready(&self, basis: &Basis) -> bool {
        basis.grounds.iter().all(|lit| self.told.contains(lit))
    }

    fn easiest_pending(&self) -> Option<Basis> {
        let bases = self.pending.iter().map(|(_, basis)| basis);
        bases.filter(|basis| self.is_ready(basis)).min_by_key(|basis| basis.effort()).cloned()
    }

    /// All the pending marks that one rule gives by itself, from those that are told.
    fn all_from(&mut self, rule: u32) -> Vec<Lit> {
        if self.scope(rule).is_empty() {
            return Vec::new();
        }
        let Some(mut alone) = Model::build(None, Some(Focus::Only(rule)), self.subject.rules)
        else {
            return Vec::new();
        };
        for &lit in &self.told {
            alone.is_refuted |= alone.store.values.assign(lit, Reason::Choice).is_err();
        }
        if alone.propagate(None).is_err() {
            return Vec::new();
        }
        let pending = self.pending.iter().map(|&(lit, _)| lit);
        pending.filter(|&lit| alone.store.values.is_true(lit)).collect()
    }

    fn scope(&mut self, rule: u32) -> &[Pos] {
        self.scopes
            .entry(rule)
            .or_insert_with(|| basis::scope(&self.store.network, &self.facts, rule))
    }

    fn emphasis(&mut self, basis: &Basis) -> Emphasis {
        let mut emphasis = Emphasis::default();
        emphasis.grounds.extend(basis.grounds.iter().flat_map(|&lit| self.facts.shown_by(lit)));
        for rule in self.named_rules(basis) {
            emphasis.scope.extend_from_slice(self.scope(rule));
            emphasis.clues.extend(self.store.network.rules[rule as usize].clue);
        }
        emphasis
    }

    /// Puts marks on the board. Those that the picture shows already, as on a clue, are no step.
    fn step(&mut self, lits: &[Lit], reason: &str, mut emphasis: Emphasis) {
        let before = (self.subject.draw)(&self.board.cells);
        self.told.extend(lits);
        let mut new =
            Vec::from_iter(lits.iter().flat_map(|&lit| self.facts.shown_by(lit)).copied());
        new.sort();
        for &fact in &new {
            self.board.add(fact);
        }
        let after = (self.subject.draw)(&self.board.cells);
        let frame = Frame::of(&after, &self.facts);
        new.retain(|&fact| {
            let (Fact::Value(pos, _), None) = (fact, self.facts.link(fact)) else { return true };
            let cell = frame.cell(self.facts.on_board(pos));
            board::is_blank(&after, cell) || before.tile(cell) != after.tile(cell)
        });
        if new.is_empty() {
            return;
        }
        self.steps += 1;
        let see = self.see(&emphasis.grounds);
        let caption =
            format!("Step {}: {}, since {reason}{see}", self.steps, self.statement(&new, "and"));
        emphasis.new = new;
        self.tell(caption, &emphasis);
    }

    fn tell(&mut self, caption: String, emphasis: &Emphasis) {
        (self.show)(self.board.picture(&self.facts, self.subject.draw, emphasis).caption(caption));
    }
}

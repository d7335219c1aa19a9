//! The sentences of the steps.

use std::collections::BTreeSet;

use super::Narrator;
use super::basis::Basis;
use super::facts::{Fact, Layout};
use crate::rule::Place;

/// A sentence names at most so many rules, and lists at most so many cells.
const MOST_RULES: usize = 3;
const MOST_CELLS: usize = 8;

/// As in "a, b and c", with this last `conjunction`.
fn list(items: &[String], conjunction: &str) -> String {
    if items.len() > MOST_CELLS {
        return format!(
            "{} {conjunction} {} more",
            items[..MOST_CELLS - 1].join(", "),
            items.len() + 1 - MOST_CELLS
        );
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A sentence on the clues that cannot all hold, if there are any.
pub(super) fn conflict(clues: &[Place]) -> String {
    let names = Vec::from_iter(clues.iter().map(Place::to_string));
    match &names[..] {
        [] => String::new(),
        [only] => format!(" The clue {only} cannot hold."),
        _ => format!(" These clues conflict: {}.", names.join(", ")),
    }
}

impl Narrator<'_> {
    /// The facts in a clause, with those together of which the same is said.
    pub(super) fn statement(&self, facts: &[Fact], conjunction: &str) -> String {
        let mut groups = Vec::<(String, Vec<String>)>::new();
        for &fact in facts {
            let (subject, said) = self.facts.words(fact, self.subject.describe);
            match groups.iter_mut().find(|group| group.0 == said) {
                Some(group) => group.1.push(subject),
                None => groups.push((said, vec![subject])),
            }
        }
        let clause = |(said, subjects): &(String, Vec<String>)| {
            let verb = if subjects.len() > 1 && conjunction == "and" { "are" } else { "is" };
            format!("{} {verb} {said}", list(subjects, conjunction))
        };
        Vec::from_iter(groups.iter().map(clause)).join(&format!(", {conjunction} "))
    }

    /// The rule that decides, and the clues that it draws on. If it points at no place, other rules too.
    pub(super) fn named_rules(&mut self, basis: &Basis) -> Vec<u32> {
        let Some(&first) = basis.rules.first() else { return Vec::new() };
        let network = self.store.network.clone();
        let has_clue = |rule: u32| network.rules[rule as usize].clue.is_some();
        let is_local = has_clue(first) || !self.scope(first).is_empty();
        let count = if is_local && !basis.is_by_elimination { 1 } else { MOST_RULES };
        let mut named = Vec::from_iter(basis.rules.iter().copied().take(count));
        named.extend(basis.rules.iter().copied().skip(count).filter(|&rule| has_clue(rule)));
        named
    }

    fn rules_in_words(&mut self, basis: &Basis) -> String {
        let rules = self.named_rules(basis);
        let words = |&rule: &u32| self.store.network.rules[rule as usize].words.clone();
        let mut sentences = Vec::from_iter(rules.iter().take(MOST_RULES).map(words));
        if rules.len() > MOST_RULES {
            sentences.push("further clues have ruled out values".into());
        }
        sentences.join(", and ")
    }

    /// What follows "since".
    pub(super) fn reason(&mut self, basis: &Basis) -> String {
        match (self.rules_in_words(basis), basis.is_by_elimination) {
            (rules, _) if rules.is_empty() => "the trials have left no other value".into(),
            (rules, true) => format!("no other value is left: {rules}"),
            (rules, false) => rules,
        }
    }

    /// What has gone wrong in the store's conflict, which has this `basis`.
    pub(super) fn failure(&mut self, basis: &Basis) -> String {
        let rules = self.rules_in_words(basis);
        let clash = self.store.values.clash.0;
        let fact = clash.both().iter().flat_map(|&lit| self.facts.shown_by(lit)).next().copied();
        match fact {
            Some(fact) if basis.is_by_elimination => {
                let cell = self.facts.cells(fact)[0];
                if rules.is_empty() {
                    format!("{cell} has no value left")
                } else {
                    format!("{cell} has no value left, since {rules}")
                }
            }
            _ => format!("this cannot be met: {rules}"),
        }
    }

    /// The cells of some `grounds`, in brackets. Edges are left to the picture.
    pub(super) fn see(&self, grounds: &[Fact]) -> String {
        if grounds.is_empty() || self.facts.layout != Layout::Cells {
            return String::new();
        }
        let cells = BTreeSet::from_iter(grounds.iter().flat_map(|&fact| self.facts.cells(fact)));
        format!(" (see {})", list(&Vec::from_iter(cells.iter().map(ToString::to_string)), "and"))
    }
}

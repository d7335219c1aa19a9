//! What a deduction rests on, in terms that the board shows.

use std::collections::{BTreeSet, HashSet};

use gridseek::grid::Pos;

use super::facts::{Facts, Layout};
use crate::rule::ONE_VALUE;
use crate::store::{Lit, Network, Store};

/// Reasons that the board does not show are traced back through so many others.
const MOST_TRACED: usize = 400;

#[derive(Clone)]
pub(super) struct Basis {
    /// The rules that it takes, the last one applied first. That an integer has one value goes without saying.
    pub rules: Vec<u32>,
    /// Whether it is all that the rules leave.
    pub is_by_elimination: bool,
    /// The marks that it starts from.
    pub grounds: Vec<Lit>,
}

impl Basis {
    /// For `lit`, which holds; or with `None`, for the store's conflict.
    pub fn of(store: &mut Store, lit: Option<Lit>, is_marked: &dyn Fn(Lit) -> bool) -> Self {
        let mut reasons = Vec::new();
        let last = match lit {
            Some(lit) => {
                store.explain(lit, &mut reasons);
                store.values.origin(lit).reason
            }
            None => {
                store.explain_conflict(&mut reasons);
                store.values.clash.1
            }
        };
        let mut rules = Vec::from_iter(store.rule(last));
        let mut grounds = Vec::new();
        let mut seen = HashSet::from([Lit::TRUE]);
        let mut done = 0;
        while let Some(&reason) = reasons.get(done) {
            done += 1;
            if !seen.insert(reason) {
                continue;
            } else if is_marked(reason) {
                grounds.push(reason);
            } else if seen.len() < MOST_TRACED {
                rules.extend(
                    store.rule(store.values.origin(reason).reason).filter(|it| !rules.contains(it)),
                );
                store.explain(reason, &mut reasons);
            }
        }
        let is_by_elimination = rules.first() == Some(&ONE_VALUE);
        rules.retain(|&rule| rule != ONE_VALUE);
        Basis { rules, is_by_elimination, grounds }
    }

    /// Lower is easier.
    pub fn effort(&self) -> (usize, usize) {
        (self.rules.len(), self.grounds.len())
    }
}

/// The cells of the board that a rule is about. None if it is about most of them, or about edges.
pub(super) fn scope(network: &Network, facts: &Facts, rule: u32) -> Vec<Pos> {
    let mut cells = BTreeSet::new();
    for &lit in &network.rules[rule as usize].lits {
        for &fact in lit.both().iter().flat_map(|&lit| facts.shown_by(lit)) {
            cells.extend(facts.cells(fact));
        }
    }
    let is_narrow = 2 * cells.len() <= facts.size.0 * facts.size.1 && facts.layout == Layout::Cells;
    if is_narrow { Vec::from_iter(cells) } else { Vec::new() }
}

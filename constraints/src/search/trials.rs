//! The trials that a person would make: those whose failure takes the fewest rules and steps to see.

use std::collections::{BTreeSet, HashSet};

use gridseek::{Meter, hash};

use super::probes;
use crate::rule::ONE_VALUE;
use crate::store::{Halt, Lit, Store};

/// A value that fails. They sort from the easiest to the hardest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Trial {
    /// The rules that it takes, and the values on the way from it to the one that is broken.
    pub rules: u64,
    pub steps: u64,
    pub lit: Lit,
}

impl Trial {
    /// The trial of `lit`, which has just led to the store's conflict.
    fn after_conflict(store: &mut Store, lit: Lit) -> Self {
        let chain = chain(store);
        let reasons = chain.iter().map(|&lit| store.values.origin(lit).reason);
        let reasons = reasons.chain([store.values.clash.1]);
        let mut rules = BTreeSet::from_iter(reasons.filter_map(|reason| store.rule(reason)));
        rules.remove(&ONE_VALUE);
        Trial { rules: rules.len().max(1) as u64, steps: chain.len() as u64, lit }
    }

    pub fn is_as_easy_as(&self, other: &Trial) -> bool {
        (self.rules, self.steps) <= (other.rules, other.steps)
    }
}

/// After a conflict, the values since the root that it rests on, the oldest first.
pub(crate) fn chain(store: &mut Store) -> Vec<Lit> {
    let mut pending = Vec::new();
    let mut chain = HashSet::<Lit, hash::Fast>::default();
    store.explain_conflict(&mut pending);
    while let Some(lit) = pending.pop() {
        if store.values.origin(lit).level > 0 && chain.insert(lit) {
            store.explain(lit, &mut pending);
        }
    }
    let mut chain = Vec::from_iter(chain);
    chain.sort_by_key(|&lit| store.values.origin(lit).place);
    chain
}

/// Tries `lit` at the root. `None` if it is harmless, or no longer open.
pub(crate) fn try_out(store: &mut Store, lit: Lit) -> Option<Trial> {
    if !store.values.is_open(lit) {
        return None;
    }
    let has_failed = store.choose(lit, None).is_err();
    let trial = has_failed.then(|| Trial::after_conflict(store, lit));
    store.go_back(0);
    trial
}

/// The trials that fail now, the easiest first; and how many there are to choose from.
pub(crate) fn failing_trials(
    store: &mut Store,
    meter: &mut Meter,
) -> Result<(Vec<Trial>, usize), Halt> {
    let candidates = probes(store);
    let mut failing = Vec::new();
    // What follows from a harmless trial is harmless too.
    let mut is_harmless = vec![false; 2 * store.values.variables()];
    for &lit in &candidates {
        if is_harmless[lit.index()] {
            continue;
        } else if !meter.work(1) {
            return Err(Halt::Limit);
        }
        if store.choose(lit, None).is_err() {
            failing.push(Trial::after_conflict(store, lit));
        } else {
            for lit in store.since(0) {
                is_harmless[lit.index()] = true;
            }
        }
        store.go_back(0);
    }
    failing.sort_unstable();
    Ok((failing, candidates.len()))
}

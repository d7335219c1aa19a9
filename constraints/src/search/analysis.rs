//! Learning a clause from a conflict.
//!
//! The conflict's literals are replaced by their reasons, the newest first, until just one is left
//! that follows from the last choice (the first unique implication point).

use std::collections::HashMap;

use gridseek::hash;

use super::activity::Activity;
use crate::store::{Lit, Reason, Store};

#[derive(Clone)]
pub(super) struct Analysis {
    /// The clause learned. Its first literal holds once the search is back at the level of the second.
    pub clause: Vec<Lit>,
    is_met: Vec<bool>,
    reasons: Vec<Lit>,
    levels: Vec<u32>,
    kept: Kept,
}

/// The reasons that propagators have given, by variable. Many conflicts ask for the same ones.
#[derive(Clone, Default)]
struct Kept(HashMap<usize, Vec<Lit>, hash::Fast>);

impl Kept {
    /// Does what [`Store::explain`] does.
    #[inline]
    fn explain(&mut self, store: &mut Store, lit: Lit, reasons: &mut Vec<Lit>) {
        if let Reason::Kept(..) = store.values.origin(lit).reason
            && let Some(kept) = self.0.get(&lit.variable())
        {
            return reasons.extend_from_slice(kept);
        }
        let start = reasons.len();
        store.explain(lit, reasons);
        if store.values.keep_reason(lit) {
            reasons[start..].clone_into(self.0.entry(lit.variable()).or_default());
        }
    }
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        Analysis {
            clause: Vec::new(),
            is_met: vec![false; variables],
            reasons: Vec::new(),
            levels: Vec::new(),
            kept: Kept::default(),
        }
    }

    /// Learns from the store's conflict. Returns the level to go back to and the clause's glue, or
    /// `None` if the conflict rests on no choice.
    pub fn learn(&mut self, store: &mut Store, activity: &mut Activity) -> Option<(u32, u32)> {
        let Analysis { clause, is_met, reasons, kept, .. } = self;
        reasons.clear();
        store.explain_conflict(reasons);
        // A slow propagator may find a conflict only some choices later.
        let level = reasons
            .iter()
            .map(|&lit| store.values.origin(lit).level)
            .max()
            .filter(|&level| level > 0)?;
        clause.clear();
        clause.push(Lit::FALSE);
        let mut pending = 0;
        let mut place = store.values.trail.len();
        loop {
            for lit in reasons.drain(..) {
                let its_level = store.values.origin(lit).level;
                if its_level > 0 && !std::mem::replace(&mut is_met[lit.variable()], true) {
                    activity.bump(lit.variable());
                    if its_level == level { pending += 1 } else { clause.push(!lit) }
                }
            }
            place = store.values.trail[..place].iter().rposition(|lit| is_met[lit.variable()])?;
            let lit = store.values.trail[place];
            is_met[lit.variable()] = false;
            pending -= 1;
            if pending == 0 {
                clause[0] = !lit;
                break;
            }
            kept.explain(store, lit, reasons);
        }
        self.shorten(store);

        let clause = &mut self.clause;
        let levels = &mut self.levels;
        levels.clear();
        levels.extend(clause[1..].iter().map(|&lit| store.values.origin(lit).level));
        let Some(newest) = (0..levels.len()).max_by_key(|&place| levels[place]) else {
            return Some((0, 1));
        };
        clause.swap(1, 1 + newest);
        levels.sort_unstable();
        levels.dedup();
        Some((levels[levels.len() - 1], 1 + levels.len() as u32))
    }

    /// Drops each literal that follows from the others.
    fn shorten(&mut self, store: &mut Store) {
        let Analysis { clause, is_met, reasons, kept, .. } = self;
        let mut length = 1;
        for place in 1..clause.len() {
            reasons.clear();
            kept.explain(store, !clause[place], reasons);
            let is_implied =
                |&lit: &Lit| is_met[lit.variable()] || store.values.origin(lit).level == 0;
            if store.values.origin(clause[place]).reason == Reason::Choice
                || !reasons.iter().all(is_implied)
            {
                clause.swap(length, place);
                length += 1;
            }
        }
        for lit in clause.iter() {
            is_met[lit.variable()] = false;
        }
        clause.truncate(length);
    }
}

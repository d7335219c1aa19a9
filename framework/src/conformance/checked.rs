//! What the kit has checked. A law that no instance has reached cannot fail, so it must not pass unseen.

use std::collections::{BTreeMap, BTreeSet};

use super::Law;

/// What [`check`](super::check) has put to the test.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Checked {
    /// The laws that bear on the plugin, since it has what they speak of.
    bearing: BTreeSet<Law>,
    reached: BTreeSet<Law>,
    /// Each pruner, and whether it has cut anything.
    pruners: BTreeMap<&'static str, bool>,
    pub(super) has_answer: bool,
}

impl Checked {
    /// Whether some instance has put this law to a test that it could have failed.
    pub fn has_reached(&self, law: Law) -> bool {
        self.reached.contains(&law)
    }

    /// A sentence for each law that bears on the plugin and was never reached, and for each pruner that
    /// has never cut.
    pub fn gaps(&self) -> Vec<String> {
        let laws = self.bearing.difference(&self.reached);
        let mut gaps = Vec::from_iter(laws.map(|law| format!("no instance tests that {law}")));
        for (name, has_cut) in &self.pruners {
            if !has_cut {
                gaps.push(format!("no instance makes the pruner `{name}` cut"));
            }
        }
        gaps
    }

    pub(super) fn expect(&mut self, law: Law) {
        self.bearing.insert(law);
    }

    pub(super) fn reach(&mut self, law: Law) {
        self.reached.insert(law);
    }

    pub(super) fn note_cuts(&mut self, pruned: &[(&'static str, u64)]) {
        for &(name, cuts) in pruned {
            *self.pruners.entry(name).or_default() |= cuts > 0;
            if cuts > 0 {
                self.reach(Law::Pruners);
            }
        }
    }
}

//! Starting from the entries of a half-solved grid.

use gridseek::grid::Grid;
use gridseek::{Meter, Violation};

use super::Narrator;
use super::facts::Fact;
use crate::search::{Learner, Verdict};
use crate::store::{Lit, Reason};

impl Narrator<'_> {
    /// Takes a solver's entries for told, unless the puzzle has answers and none has them.
    pub(super) fn enter(&mut self, entries: &Grid<Option<u8>>) -> Result<(), Violation> {
        let mut facts = Vec::new();
        let mut lits = Vec::new();
        for pos in entries.positions() {
            if let Some(value) = entries[pos] {
                facts.push(Fact::Value(pos, value));
                lits.push(self.store.network.cells[pos].is(value));
            }
        }
        let mut root = self.store.clone();
        if root.propagate(None).is_err() {
            return Ok(());
        }
        let meter = &mut Meter::unlimited();
        let mut learner = Learner::new(root, None, meter);
        let mut fail = |lits: &[Lit]| learner.solve(lits, u64::MAX, meter) == Verdict::Refuted;
        if fail(&[]) {
            return Ok(());
        }
        if fail(&lits) {
            return Err(self.blame(&facts, &lits, &mut fail));
        }
        for (fact, lit) in facts.into_iter().zip(lits) {
            self.board.add(fact);
            self.told.insert(lit);
            _ = self.store.values.assign(lit, Reason::Choice);
        }
        Ok(())
    }

    /// Names the entries that `fail` alone, or else the first that does so with those before it.
    fn blame(
        &self,
        facts: &[Fact],
        lits: &[Lit],
        fail: &mut dyn FnMut(&[Lit]) -> bool,
    ) -> Violation {
        let mut wrong = Vec::from_iter((0..lits.len()).filter(|&entry| fail(&lits[entry..=entry])));
        let mut together = "";
        if wrong.is_empty() {
            wrong.extend((0..lits.len()).find(|&entry| fail(&lits[..=entry])));
            together = " beside the entries before it";
        }
        let wrong = Vec::from_iter(wrong.into_iter().map(|entry| facts[entry]));
        Violation::new(format!("in no answer {}{together}", self.statement(&wrong, "or")))
    }
}

//! How many of some literals hold.

use std::ops::RangeInclusive;

use gridseek::Workspace;

use crate::model::Model;
use crate::store::{Conflict, Deductions, Int, Lit, Past, Propagator};

/// A count of so few literals takes at most ten clauses, which are quicker than a propagator.
const MOST_IN_CLAUSES: usize = 5;

impl Model<'_> {
    /// The number of `lits` that hold lies in `range`.
    pub fn count(&mut self, lits: impl IntoIterator<Item = Lit>, range: RangeInclusive<usize>) {
        self.count_if(Lit::TRUE, lits, range);
    }

    /// The same, but only if `condition` holds.
    pub fn count_if(
        &mut self,
        condition: Lit,
        lits: impl IntoIterator<Item = Lit>,
        range: RangeInclusive<usize>,
    ) {
        if !self.has_stopped {
            self.between(condition, Vec::from_iter(lits), range);
        }
    }

    /// No two of `ints` have the same value.
    pub fn all_different(&mut self, ints: impl IntoIterator<Item = Int>) {
        if self.has_stopped {
            return;
        }
        let Some(statements) = &mut self.deferred else {
            return self.each_value_once(&Vec::from_iter(ints));
        };
        statements.members.extend(ints);
        if let Err(ints) = statements.end_unit() {
            self.stop_deferring();
            self.each_value_once(&ints);
        }
    }

    fn each_value_once(&mut self, ints: &[Int]) {
        let low = ints.iter().map(|int| *int.values().start()).min().unwrap_or(0);
        let high = ints.iter().map(|int| *int.values().end()).max().unwrap_or(0);
        // With no value to spare, each must be used.
        let least = usize::from((low..=high).len() == ints.len());
        for value in low..=high {
            self.count(ints.iter().map(|int| int.is(value)), least..=1);
        }
    }

    fn between(&mut self, condition: Lit, mut lits: Vec<Lit>, range: RangeInclusive<usize>) {
        let holding = lits.iter().filter(|&&lit| lit == Lit::TRUE).count();
        let Some(most) = range.end().checked_sub(holding) else { return self.fix(!condition) };
        lits.retain(|lit| lit.variable() > 0);
        lits.sort_unstable();
        self.at_least(condition, &lits, range.start().saturating_sub(holding));
        for lit in lits.iter_mut() {
            *lit = !*lit;
        }
        self.at_least(condition, &lits, lits.len().saturating_sub(most));
    }

    fn at_least(&mut self, condition: Lit, lits: &[Lit], least: usize) {
        let are_distinct = || lits.windows(2).all(|pair| pair[0].variable() != pair[1].variable());
        if least == 0 {
            return;
        }
        match lits.len().checked_sub(least) {
            None => self.fix(!condition),
            Some(_) if least == 1 => self.clause(lits.iter().copied().chain([!condition])),
            Some(0) => {
                for &lit in lits.iter() {
                    self.implies(condition, lit);
                }
            }
            Some(1) if condition == Lit::TRUE && are_distinct() => {
                self.group(lits.iter().map(|&lit| !lit))
            }
            Some(spare) if lits.len() <= MOST_IN_CLAUSES => {
                for set in
                    (0..1_usize << lits.len()).filter(|set| set.count_ones() as usize == spare + 1)
                {
                    let members = (0..lits.len()).filter(|place| set >> place & 1 == 1);
                    self.clause(members.map(|place| lits[place]).chain([!condition]));
                }
            }
            Some(spare) => self.add(AtLeast { condition, lits: lits.into(), spare }),
        }
    }
}

/// If the condition holds, at most so many `spare` literals are false.
struct AtLeast {
    condition: Lit,
    lits: Vec<Lit>,
    spare: usize,
}

impl Propagator for AtLeast {
    fn watched(&self) -> Vec<Lit> {
        self.lits.iter().map(|&lit| !lit).chain([self.condition]).collect()
    }

    fn propagate(&self, now: &mut Deductions, _: &mut Workspace) -> Result<(), Conflict> {
        let failed = self.lits.iter().filter(|&&lit| now.is_true(!lit)).count();
        if failed > self.spare {
            return now.fix_lazily(!self.condition, 1);
        } else if failed == self.spare && now.is_true(self.condition) {
            for &lit in &self.lits {
                if now.is_open(lit) {
                    now.fix_lazily(lit, 0)?;
                }
            }
        }
        Ok(())
    }

    /// The hint is the number of false literals beyond the spare ones.
    fn explain(&self, _: Lit, hint: u32, past: &Past, _: &mut Workspace, reasons: &mut Vec<Lit>) {
        let failed = self.lits.iter().map(|&lit| !lit).filter(|&lit| past.is_true(lit));
        reasons.extend(
            failed.take(self.spare + hint as usize).chain((hint == 0).then_some(self.condition)),
        );
    }
}

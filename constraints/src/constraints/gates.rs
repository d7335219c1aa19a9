//! Logic on a few literals.

use crate::model::Model;
use crate::store::Lit;

impl Model<'_> {
    /// If `condition` holds, so does `lit`.
    pub fn implies(&mut self, condition: Lit, lit: Lit) {
        self.clause([!condition, lit]);
    }

    /// A new literal that holds just if some of `lits` does.
    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        let any = self.boolean();
        let lits = Vec::from_iter(lits);
        for &lit in lits.iter() {
            self.implies(lit, any);
        }
        self.clause(lits.into_iter().chain([!any]));
        any
    }

    /// A new literal that holds just if all of `lits` do.
    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.any(lits.into_iter().map(|lit| !lit))
    }

    /// `a` and `b` differ just if `condition` holds.
    pub fn differ_if(&mut self, condition: Lit, a: Lit, b: Lit) {
        for (a, b) in [(a, b), (!a, !b)] {
            self.clause([!condition, a, b]);
            self.clause([condition, a, !b]);
        }
    }
}

//! What is left open in a plain model: for each value, the set of integers that may have it.
//!
//! Integers go by their places, and values by how far they lie above the lowest.

use super::set::Set;
use super::{MOST_UNITS, Plain, Statements};
use crate::store::{Conflict, Int, Lit};

/// What never changes in a search.
pub(super) struct Shape<const WORDS: usize> {
    pub low: u8,
    /// For each integer, those that it must differ from, and a bit for each unit that it is in.
    pub peers: Vec<Set<WORDS>>,
    units_of: Vec<u64>,
    /// The integers of each `all_different`.
    units: [Set<WORDS>; MOST_UNITS],
}

#[derive(Clone, Copy)]
pub(super) struct Position<const WORDS: usize, const VALUES: usize> {
    pub may_have: [Set<WORDS>; VALUES],
    pub open: Set<WORDS>,
    /// For each value, the units that must use it and have not yet.
    wanted_in: [u64; VALUES],
    /// `may_have` as it was when those units were last looked through.
    looked_at: [Set<WORDS>; VALUES],
}

impl<const WORDS: usize, const VALUES: usize> Position<WORDS, VALUES> {
    /// The start, with no consequence drawn yet.
    pub fn of(plain: &Plain, low: u8) -> Result<(Shape<WORDS>, Self), Conflict> {
        let ints = &plain.statements.ints;
        let mut shape = Shape {
            low,
            peers: vec![Set::EMPTY; ints.len()],
            units_of: vec![0; ints.len()],
            units: [Set::EMPTY; MOST_UNITS],
        };
        let mut start = Position {
            may_have: [Set::EMPTY; VALUES],
            open: Set::EMPTY,
            wanted_in: [0; VALUES],
            looked_at: [!Set::EMPTY; VALUES],
        };
        let mut place = 0;
        for alike in ints.chunk_by(|a, b| a.values() == b.values()) {
            let set =
                (place..place + alike.len()).fold(Set::EMPTY, |set, place| set | Set::of(place));
            for value in alike[0].values() {
                let may_have = &mut start.may_have[usize::from(value - shape.low)];
                *may_have = *may_have | set;
            }
            start.open = start.open | set;
            place += alike.len();
        }
        for (number, unit) in
            plain.statements.units().enumerate().filter(|(_, unit)| !unit.is_empty())
        {
            start.add_unit(&mut shape, number, unit)?;
        }
        for &fact in &plain.facts {
            start.add_fact(&plain.statements, shape.low, fact)?;
        }
        Ok((shape, start))
    }

    fn add_unit(
        &mut self,
        shape: &mut Shape<WORDS>,
        number: usize,
        unit: &[Int],
    ) -> Result<(), Conflict> {
        let mut members = Set::<WORDS>::EMPTY;
        let mut given = 0_u32;
        let mut low = u8::MAX;
        let mut high = 0;
        for &int in unit {
            low = low.min(*int.values().start());
            high = high.max(*int.values().end());
            // Which are given is hard to predict, so this has no branch.
            let value = int.values().start() - shape.low;
            given |= u32::from(int.is_constant()) << value;
            members = members | Set::of(int.place.into()).keep_if(!int.is_constant());
        }
        if (members.len() + given.count_ones()) as usize != unit.len() {
            return Err(Conflict);
        }
        shape.units[number] = members;
        for place in members.members() {
            shape.peers[place] = shape.peers[place] | members & !Set::of(place);
            shape.units_of[place] |= 1 << number;
        }
        // With no value to spare, each must be used.
        let is_full = (low..=high).len() == unit.len();
        let all = (2_u32 << (high - shape.low)) - (1 << (low - shape.low));
        let wanted = if is_full { all & !given } else { 0 };
        for value in 0..VALUES {
            self.may_have[value] = self.may_have[value] & !members.keep_if(given >> value & 1 == 1);
            self.wanted_in[value] |= u64::from(wanted >> value & 1) << number;
        }
        Ok(())
    }

    fn add_fact(
        &mut self,
        Statements { ints, .. }: &Statements,
        low: u8,
        fact: Lit,
    ) -> Result<(), Conflict> {
        let has_it = |int: &Int| int.literals().any(|lit| lit.variable() == fact.variable());
        let Some(int) = ints.iter().find(|int| has_it(int)) else {
            return if fact == Lit::TRUE { Ok(()) } else { Err(Conflict) };
        };
        let holds = fact == Lit::of(fact.variable());
        for value in int.values() {
            if (int.is(value).variable() == fact.variable()) != holds {
                self.rule_out(int.place.into(), usize::from(value - low));
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn rule_out(&mut self, place: usize, value: usize) {
        self.may_have[value] = self.may_have[value] & !Set::of(place);
    }

    #[inline(always)]
    pub fn assign(&mut self, shape: &Shape<WORDS>, place: usize, value: usize) {
        for other in 0..VALUES {
            self.rule_out(place, other);
        }
        self.may_have[value] = self.may_have[value] | Set::of(place);
        self.settle(shape, place, value);
    }

    /// The same where it has no other value left.
    #[inline(always)]
    fn settle(&mut self, shape: &Shape<WORDS>, place: usize, value: usize) {
        self.may_have[value] = self.may_have[value] & !shape.peers[place];
        self.open = self.open & !Set::of(place);
        self.wanted_in[value] &= !shape.units_of[place];
    }

    /// The integers with at least one value left, with at least two, and so on.
    #[inline(always)]
    pub fn with_at_least<const COUNTS: usize>(&self) -> [Set<WORDS>; COUNTS] {
        let mut sets = [Set::EMPTY; COUNTS];
        for may_have in self.may_have {
            for count in (1..COUNTS).rev() {
                sets[count] = sets[count] | sets[count - 1] & may_have;
            }
            sets[0] = sets[0] | may_have;
        }
        sets
    }

    pub fn values_of(&self, place: usize) -> impl Iterator<Item = usize> + use<WORDS, VALUES> {
        let mut values = Set::<1>::EMPTY;
        for (value, may_have) in self.may_have.iter().enumerate() {
            values = if may_have.contains(place) { values | Set::of(value) } else { values };
        }
        values.members()
    }

    /// Gives an integer its last value, and a value its last place in a unit, until nothing changes.
    pub fn propagate(&mut self, shape: &Shape<WORDS>) -> Result<(), Conflict> {
        loop {
            let [one, two] = self.with_at_least();
            if !(self.open & !one).is_empty() {
                return Err(Conflict);
            }
            let singles = self.open & !two;
            if !singles.is_empty() {
                self.settle_singles(shape, singles);
            } else if self.open.is_empty() || !self.place_values(shape)? {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn settle_singles(&mut self, shape: &Shape<WORDS>, singles: Set<WORDS>) {
        for value in 0..VALUES {
            while let Some(place) = (self.may_have[value] & singles & self.open).pop() {
                self.settle(shape, place, value);
            }
        }
    }

    /// Returns whether some value had just one place left in a unit.
    #[inline(always)]
    fn place_values(&mut self, shape: &Shape<WORDS>) -> Result<bool, Conflict> {
        let before = self.open;
        for value in 0..VALUES {
            if self.looked_at[value] == self.may_have[value] {
                continue;
            }
            self.looked_at[value] = self.may_have[value];
            let mut units = self.wanted_in[value];
            while units != 0 {
                let mut places =
                    self.may_have[value] & shape.units[units.trailing_zeros() as usize];
                units &= units - 1;
                if !places.has_several() {
                    self.assign(shape, places.pop().ok_or(Conflict)?, value);
                    units &= self.wanted_in[value];
                }
            }
        }
        Ok(self.open != before)
    }
}

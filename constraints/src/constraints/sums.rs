//! Sums of integers.

use std::ops::RangeInclusive;

use gridseek::Workspace;

use crate::model::Model;
use crate::store::{Conflict, Deductions, Int, Lit, Propagator};

/// The highest value for which the sets of different values are listed.
const MOST_LISTED: u8 = 12;

impl Model<'_> {
    /// The sum of `ints` lies in `range`.
    pub fn sum(&mut self, ints: impl IntoIterator<Item = Int>, range: RangeInclusive<usize>) {
        self.add(Sum { ints: Vec::from_iter(ints), range });
    }

    /// No two of `ints` have the same value, and they add up to `total`. This deduces far more than
    /// the two constraints apart: two different digits that add up to 4 are 1 and 3.
    pub fn different_sum(&mut self, ints: impl IntoIterator<Item = Int>, total: usize) {
        if self.has_stopped {
            return;
        }
        let ints = Vec::from_iter(ints);
        // Without its sum, such a clue would still leave the values different.
        self.despite_dropped_clue(|model| model.all_different(ints.iter().copied()));
        let low = ints.iter().map(|int| *int.values().start()).min().unwrap_or(0);
        let high = ints.iter().map(|int| *int.values().end()).max().unwrap_or(0);
        if high > MOST_LISTED {
            return self.sum(ints, total..=total);
        }
        // A variable for each set of values that would do, and one for each value that is used.
        let sum = |set: &u32| {
            (low..=high).filter(|value| set >> value & 1 == 1).map(usize::from).sum::<usize>()
        };
        let sets = (0..2_u32 << (high - low))
            .map(|set| set << low)
            .filter(|set| set.count_ones() as usize == ints.len() && sum(set) == total);
        let sets = Vec::from_iter(sets.map(|set| (set, self.boolean())));
        self.clause(sets.iter().map(|set| set.1));
        for value in low..=high {
            let is_used = self.any(ints.iter().map(|int| int.is(value)));
            for has_it in [false, true] {
                let alike = || {
                    sets.iter().filter(|set| (set.0 >> value & 1 == 1) == has_it).map(|set| set.1)
                };
                for set in alike() {
                    self.implies(set, is_used.is(has_it));
                }
                self.clause(alike().chain([is_used.is(!has_it)]));
            }
        }
    }
}

/// Rules out each value with which the others, at their least or their most, would miss the range.
struct Sum {
    ints: Vec<Int>,
    range: RangeInclusive<usize>,
}

impl Propagator for Sum {
    fn watched(&self) -> Vec<Lit> {
        self.ints.iter().flat_map(|int| int.literals()).map(|lit| !lit).collect()
    }

    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict> {
        let extents = space.get::<Vec<[usize; 2]>>();
        extents.clear();
        for int in &self.ints {
            let left = || int.values().filter(|&value| !now.is_true(!int.is(value)));
            extents
                .push([left().next(), left().next_back()].map(|value| value.unwrap_or(0).into()));
        }
        let [least, most] =
            [0, 1].map(|end| extents.iter().map(|extent| extent[end]).sum::<usize>());
        let misses = |least, most| least > *self.range.end() || most < *self.range.start();
        if misses(least, most) {
            return now.fix_lazily(Lit::FALSE, 0);
        }
        for (int, &[low, high]) in self.ints.iter().zip(extents.iter()) {
            for value in
                (low..=high).filter(|value| misses(least - low + value, most - high + value))
            {
                now.fix_lazily(!int.is(value as u8), 0)?;
            }
        }
        Ok(())
    }
}

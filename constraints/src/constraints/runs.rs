//! Runs along a line, as in a nonogram.
//!
//! The runs `2 1` are the pattern `.xx.x.`, in which each gap may repeat and the outer ones may be
//! missing. One pass along the line finds the places in the pattern that each cell can be reached at,
//! a bit each, and one pass back those from which the end can be reached.

use gridseek::Workspace;

use crate::model::Model;
use crate::store::{Conflict, Deductions, Lit, Past, Propagator};

impl Model<'_> {
    /// Along `lits`, those that hold form runs of these `lengths`, in order and with gaps between.
    ///
    /// # Panics
    ///
    /// If the runs and their gaps take more than 1,022 cells.
    pub fn runs(&mut self, lits: impl IntoIterator<Item = Lit>, lengths: &[usize]) {
        let lits = Vec::from_iter(lits);
        let mut pattern = vec![false];
        for &length in lengths.iter().filter(|&&length| length > 0) {
            pattern.extend(std::iter::repeat_n(true, length.min(lits.len() + 1)).chain([false]));
            if pattern.len() > lits.len() + 2 {
                return self.fix(Lit::FALSE);
            }
        }
        match pattern.len() {
            ..=64 => self.add(Runs::<1>::new(lits, &pattern)),
            65..=128 => self.add(Runs::<2>::new(lits, &pattern)),
            _ => self.add(Runs::<16>::new(lits, &pattern)),
        }
    }
}

/// A set of places in a pattern.
#[derive(Clone, Copy, PartialEq)]
struct Places<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Places<WORDS> {
    const NONE: Self = Places([0; WORDS]);

    fn of(places: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::NONE;
        for place in places {
            set.0[place / 64] |= 1 << (place % 64);
        }
        set
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Places(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }

    /// The places one cell later.
    #[inline(always)]
    fn onward(self, gaps: Self) -> Self {
        let carry = |word: usize| if word > 0 { self.0[word - 1] >> 63 } else { 0 };
        Places(std::array::from_fn(|word| {
            self.0[word] << 1 | carry(word) | self.0[word] & gaps.0[word]
        }))
    }

    /// The places one cell earlier.
    #[inline(always)]
    fn back(self, gaps: Self) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |next| next << 63);
        Places(std::array::from_fn(|word| {
            self.0[word] >> 1 | carry(word) | self.0[word] & gaps.0[word]
        }))
    }
}

struct Runs<const WORDS: usize> {
    lits: Vec<Lit>,
    /// The places that fit a cell which is open, is filled, is empty, or is both.
    fitting: [Places<WORDS>; 4],
    ends: Places<WORDS>,
}

const OPEN: usize = 0;
const FILLED: usize = 1;
const EMPTY: usize = 2;

/// For each cell: what is known of it, and the places at it from which the end can be reached.
type Backward<const WORDS: usize> = Vec<(usize, Places<WORDS>)>;

impl<const WORDS: usize> Runs<WORDS> {
    fn new(lits: Vec<Lit>, pattern: &[bool]) -> Self {
        let all = 0..pattern.len();
        let [filled, gaps] =
            [true, false].map(|wanted| Places::of(all.clone().filter(|&at| pattern[at] == wanted)));
        let ends = Places::of(all.clone().rev().take(2));
        Runs { lits, fitting: [Places::of(all), filled, gaps, Places::NONE], ends }
    }

    /// Returns whether the line can be completed.
    #[inline(always)]
    fn pass_back(&self, is_true: impl Fn(Lit) -> bool, cells: &mut Backward<WORDS>) -> bool {
        cells.resize(self.lits.len(), (OPEN, Places::NONE));
        let mut places = self.ends;
        for (&lit, cell) in self.lits.iter().zip(cells).rev() {
            *cell =
                (FILLED * usize::from(is_true(lit)) + EMPTY * usize::from(is_true(!lit)), places);
            places = places.and(self.fitting[cell.0]).back(self.fitting[EMPTY]);
        }
        places.0[0] & 1 == 1
    }
}

impl<const WORDS: usize> Propagator for Runs<WORDS> {
    fn watched(&self) -> Vec<Lit> {
        self.lits.iter().flat_map(|lit| lit.both()).collect()
    }

    fn is_idempotent(&self) -> bool {
        true
    }

    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict> {
        let cells = space.get::<Backward<WORDS>>();
        if !self.pass_back(|lit| now.is_true(lit), cells) {
            return now.fix_lazily(Lit::FALSE, 0);
        }
        let mut places = Places::of([0]);
        for (&lit, &(known, onward)) in self.lits.iter().zip(cells.iter()) {
            places = places.onward(self.fitting[EMPTY]).and(self.fitting[known & 3]).and(onward);
            let [can_fill, can_leave] =
                [FILLED, EMPTY].map(|kind| places.meets(self.fitting[kind]));
            if (known == OPEN) & (can_fill != can_leave) {
                now.fix_lazily(lit.is(can_fill), 0)?;
            }
        }
        Ok(())
    }

    /// With the opposite of `lit` the line cannot be completed. Each known cell is left out in turn,
    /// unless then it could.
    fn explain(
        &self,
        lit: Lit,
        _: u32,
        past: &Past,
        space: &mut Workspace,
        reasons: &mut Vec<Lit>,
    ) {
        let cells = space.get::<Backward<WORDS>>();
        let mut places = Places::of([0]);
        self.pass_back(|other| other == !lit || other != lit && past.is_true(other), cells);
        for (&cell, &(known, onward)) in self.lits.iter().zip(cells.iter()) {
            places = places.onward(self.fitting[EMPTY]).and(self.fitting[OPEN]);
            if cell.variable() == lit.variable() {
                places = places.and(self.fitting[known]);
            } else if places.meets(onward) && known != OPEN {
                places = places.and(self.fitting[known]);
                reasons.push(cell.is(known == FILLED));
            }
        }
    }
}

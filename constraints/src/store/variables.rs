use std::ops::{Not, RangeInclusive};

/// A literal: a Boolean variable, or with `!` its opposite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(pub(crate) u32);

impl Lit {
    /// The literal that always holds.
    pub const TRUE: Lit = Lit(0);
    /// The literal that never holds.
    pub const FALSE: Lit = Lit(1);

    #[inline]
    pub(crate) fn of(variable: usize) -> Self {
        Lit(2 * variable as u32)
    }

    #[inline]
    pub(crate) fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// This literal if `holds`, and else its opposite.
    #[inline]
    pub fn is(self, holds: bool) -> Lit {
        if holds { self } else { !self }
    }

    /// This literal and its opposite.
    pub fn both(self) -> [Lit; 2] {
        [self, !self]
    }
}

impl Not for Lit {
    type Output = Lit;

    #[inline]
    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

impl From<bool> for Lit {
    fn from(holds: bool) -> Self {
        Lit::TRUE.is(holds)
    }
}

/// A small integer, with a literal for each of its values. A [`Lit`] converts to one that is 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Int {
    /// The literal of the lowest value. Those of the others follow, unless it is Boolean.
    first: Lit,
    low: u8,
    high: u8,
    pub(crate) is_boolean: bool,
    /// Its place among the integers of a [`Plain`](crate::plain::Plain) model.
    pub(crate) place: u8,
}

impl Int {
    #[inline]
    pub(crate) fn new(first: Lit, values: RangeInclusive<u8>) -> Self {
        Int { first, low: *values.start(), high: *values.end(), is_boolean: false, place: 0 }
    }

    /// The integer that always has this `value`.
    #[inline]
    pub fn constant(value: u8) -> Self {
        Int::new(Lit::TRUE, value..=value)
    }

    #[inline]
    pub(crate) fn is_constant(self) -> bool {
        (self.first == Lit::TRUE) & !self.is_boolean
    }

    /// The values that it may have.
    #[inline]
    pub fn values(self) -> RangeInclusive<u8> {
        self.low..=self.high
    }

    /// The literal that holds if it has this `value`.
    #[inline]
    pub fn is(self, value: u8) -> Lit {
        match value.wrapping_sub(self.low) {
            _ if value < self.low || value > self.high => Lit::FALSE,
            offset if self.is_boolean => self.first.is(offset == 0),
            offset => Lit(self.first.0 + 2 * u32::from(offset)),
        }
    }

    /// The literals of all its values.
    pub fn literals(self) -> impl Iterator<Item = Lit> {
        self.values().map(move |value| self.is(value))
    }
}

impl From<Lit> for Int {
    fn from(lit: Lit) -> Self {
        Int { first: !lit, low: 0, high: 1, is_boolean: true, place: 0 }
    }
}

use std::ops::{BitAnd, BitOr, Not};

/// A set of numbers below 64 times `WORDS`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Set([0; WORDS]);

    #[inline(always)]
    pub fn of(member: usize) -> Self {
        Set(std::array::from_fn(|word| {
            u64::from(WORDS == 1 || word == member / 64) << (member % 64)
        }))
    }

    /// This set, or else the empty one.
    #[inline(always)]
    pub fn keep_if(self, is_kept: bool) -> Self {
        Set(self.0.map(|word| word & u64::from(is_kept).wrapping_neg()))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub fn contains(self, member: usize) -> bool {
        !(self & Self::of(member)).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Takes out its least member.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        let member = 64 * word + self.0[word].trailing_zeros() as usize;
        self.0[word] &= self.0[word] - 1;
        Some(member)
    }

    #[inline(always)]
    pub fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.pop())
    }

    #[inline(always)]
    pub fn has_several(mut self) -> bool {
        if WORDS == 1 {
            return self.0[0] & self.0[0].wrapping_sub(1) != 0;
        }
        self.pop();
        !self.is_empty()
    }
}

impl<const WORDS: usize> BitAnd for Set<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Set(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Set<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Set(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Set<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Set(self.0.map(|word| !word))
    }
}

use std::hash::{Hash, Hasher};
use std::ops::{BitAndAssign, BitOrAssign, SubAssign};

use smallvec::SmallVec;

/// A set of cells, a bit each. Up to 256 cells need no allocation.
///
/// Number the cells by rows, and leave a cell that is never in a set at the end of each, such as a
/// wall: then a step is a shift. Sets that are combined must be of one size.
///
/// ```
/// use gridseek::grid::CellSet;
///
/// // Rows of three cells and a wall; the cell 7 would join all the others.
/// let floor = CellSet::of(12, [0, 1, 2, 4, 8, 10]);
/// assert!(floor.flood(2, 4).iter().eq([0, 1, 2, 4, 8]));
/// assert!(floor.shifted(4).iter().eq([4, 5, 6, 8, 12, 14]));
/// ```
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellSet(SmallVec<[u64; 4]>);

impl CellSet {
    /// A set with room for the cells below `size`, and these `cells` in it.
    #[inline]
    pub fn of(size: usize, cells: impl IntoIterator<Item = usize>) -> Self {
        let mut set = CellSet(match size.div_ceil(64) {
            words @ ..=4 => SmallVec::from_buf_and_len([0; 4], words),
            words => SmallVec::from_elem(0, words),
        });
        for cell in cells {
            set.insert(cell);
        }
        set
    }

    /// Whether `cell` is in it.
    #[inline]
    pub fn contains(&self, cell: usize) -> bool {
        self.0.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    /// Adds a cell.
    #[inline]
    pub fn insert(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    /// Takes a cell out.
    #[inline]
    pub fn remove(&mut self, cell: usize) {
        self.0[cell / 64] &= !(1 << (cell % 64));
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// The cells, from the lowest.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let mut words = self.0.iter();
        let mut word = 0_u64;
        let mut end = 0;
        std::iter::from_fn(move || {
            while word == 0 {
                word = *words.next()?;
                end += 64;
            }
            let cell = end - 64 + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(cell)
        })
    }

    /// The set with `offset` added to each cell. Those that leave its words are lost.
    #[inline]
    #[must_use]
    pub fn shifted(&self, offset: isize) -> Self {
        let mut shifted = self.clone();
        for (index, word) in shifted.0.iter_mut().enumerate() {
            *word = window(&self.0, index, -offset);
        }
        shifted
    }

    /// The cells that share a side with one of this set, in rows of `columns`.
    #[inline]
    #[must_use]
    pub fn beside(&self, columns: usize) -> Self {
        let mut beside = self.clone();
        for (index, word) in (0..).zip(&mut beside.0) {
            *word = around(&self.0, index, columns);
        }
        beside
    }

    /// The cells of this set that can be reached within it from `start`, in rows of `columns`.
    #[inline]
    #[must_use]
    pub fn flood(&self, start: usize, columns: usize) -> Self {
        let mut region = CellSet::of(64 * self.0.len(), [start]);
        let reached = &mut region.0[..];
        let open = &self.0[..];
        let mut index = start / 64;
        let reach = columns.div_ceil(64);
        // A word grows until it stands still. If it has grown, the sweep goes back over its neighbours.
        let mut last = index;
        let mut is_new = true;
        while index <= last.min(open.len() - 1) {
            let before = reached[index];
            let open = open[index];
            let mut word = before | around(reached, index, columns) & open;
            loop {
                // Adding carries a cell along its whole run of open ones.
                let along = open & !open.wrapping_add(word & open) | word >> 1;
                let across =
                    word.unbounded_shl(columns as u32) | word.unbounded_shr(columns as u32);
                let grown = word | (along | word << 1 | across) & open;
                if std::mem::replace(&mut word, grown) == grown {
                    break;
                }
            }
            reached[index] = word;
            if std::mem::take(&mut is_new) || word != before {
                last = last.max(index + reach);
                index = index.saturating_sub(reach);
            } else {
                index += 1;
            }
        }
        region
    }

    /// The bytes that a clone owns on the heap.
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        if self.0.spilled() { 8 * self.0.len() + 16 } else { 0 }
    }

    /// The number of cells that are in both sets.
    #[inline]
    pub fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    /// Whether some cell is in both sets.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    /// The cells that are not in `other`.
    #[inline]
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest -= other;
        rest
    }

    #[inline]
    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        for (word, &other) in self.0.iter_mut().zip(&other.0) {
            *word = operation(*word, other);
        }
    }
}

/// The 64 bits that start `offset` bits after those of the word at `index`.
#[inline(always)]
fn window(words: &[u64], index: usize, offset: isize) -> u64 {
    let first = index.wrapping_add_signed(offset >> 6);
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(first.wrapping_add(1)) << 64 | word(first)) >> (offset & 63)) as u64
}

/// The bits of the word at `index` that have a set one beside, above or below them.
#[inline(always)]
fn around(words: &[u64], index: usize, columns: usize) -> u64 {
    if (1..64).contains(&columns) {
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        let before = word(index.wrapping_sub(1));
        let own = words[index];
        let after = word(index + 1);
        let apart = |by: usize| own << by | own >> by | before >> (64 - by) | after << (64 - by);
        return apart(1) | apart(columns);
    }
    let row = columns as isize;
    window(words, index, -row)
        | window(words, index, -1)
        | window(words, index, 1)
        | window(words, index, row)
}

impl Clone for CellSet {
    #[inline]
    fn clone(&self) -> Self {
        CellSet(match self.0[..] {
            [a] => SmallVec::from_buf_and_len([a, 0, 0, 0], 1),
            [a, b] => SmallVec::from_buf_and_len([a, b, 0, 0], 2),
            [a, b, c] => SmallVec::from_buf_and_len([a, b, c, 0], 3),
            [a, b, c, d] => SmallVec::from_buf([a, b, c, d]),
            _ => SmallVec::from_slice(&self.0),
        })
    }
}

impl Hash for CellSet {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for &word in self.0.iter() {
            hasher.write_u64(word);
        }
    }
}

impl BitAndAssign<&CellSet> for CellSet {
    #[inline]
    fn bitand_assign(&mut self, other: &CellSet) {
        self.combine(other, |a, b| a & b);
    }
}

impl BitOrAssign<&CellSet> for CellSet {
    #[inline]
    fn bitor_assign(&mut self, other: &CellSet) {
        self.combine(other, |a, b| a | b);
    }
}

impl SubAssign<&CellSet> for CellSet {
    #[inline]
    fn sub_assign(&mut self, other: &CellSet) {
        self.combine(other, |a, b| a & !b);
    }
}

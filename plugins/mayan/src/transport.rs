//! How far the blocks must travel sideways before they can all vanish.
//!
//! Only a move changes a block's column. A colour's blocks vanish in runs, so they must end up
//! spread such that horizontal runs take every block of each column that holds fewer than three.
//! A move takes at most one block each way across one boundary between columns. So:
//!
//! - The moves needed are at least the single steps that any one colour needs.
//! - Let a *tariff* charge a toll for each step across a boundary, such that the two directions
//!   add up to 2. A move then pays at most 2, so the moves needed are at least half the sum of all
//!   colours' least tolls. With tolls of 1 that is half of all the steps. A tariff that charges
//!   only for steps toward the middle also sees that such steps can seldom share a move.
//!
//! `TOLLS` (see `build.rs`) holds sixteen tariffs side by side, so that they cost one vector each.

/// The least tolls under each tariff.
type Tolls = [u8; 16];

/// So that no entry straddles two cache lines.
#[repr(align(16))]
struct Aligned([u8; 16 << 15]);

/// Indexed by a spread: a colour's count in each column, three bits a column.
static TOLLS: Aligned = Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/tolls")));

/// The tariff that counts plain steps, and its entry for a colour with one or two blocks.
const STEPS: usize = 15;
const NEVER: u8 = 127;

/// The spread of colour 0, which is no block. So many blocks are charged nothing, wherever one goes.
const BLANKS: u16 = 0o44444;

/// Each colour's spread, and the sum of their tolls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spreads {
    spreads: [u16; 16],
    /// It saturates, which can only lower the bound.
    total: Tolls,
    /// The most steps that any one colour needs; `NEVER` if one is stranded.
    most_steps: u8,
}

/// What a block in `column` adds to its colour's spread.
#[inline]
fn unit(column: u32) -> u16 {
    1u16.wrapping_shl(3 * column)
}

#[inline]
fn tolls(spread: u16) -> Tolls {
    TOLLS.0.as_chunks().0[usize::from(spread) & 0x7fff]
}

#[inline]
fn combine(a: Tolls, b: Tolls, operation: fn(u8, u8) -> u8) -> Tolls {
    std::array::from_fn(|tariff| operation(a[tariff], b[tariff]))
}

#[inline]
fn moves_to_pay(total: Tolls) -> u32 {
    u32::from(total.into_iter().fold(0, u8::max)).div_ceil(2)
}

impl Spreads {
    /// Takes the colour and the column of each block.
    pub fn new(blocks: impl Iterator<Item = (usize, u32)>) -> Self {
        let mut this = Spreads { spreads: [0; 16], total: [0; 16], most_steps: 0 };
        this.spreads[0] = BLANKS;
        for (colour, column) in blocks {
            this.spreads[colour] += unit(column);
        }
        this.refresh();
        this
    }

    #[inline]
    pub fn remove(&mut self, colour: usize, column: u32) {
        self.spreads[colour & 15] -= unit(column);
    }

    /// The spreads of two different colours after one goes right from `column`, and the other left to it.
    #[inline]
    fn exchanged(&self, [right, left]: [usize; 2], column: u32) -> [u16; 2] {
        let step = 7 * unit(column);
        [self.spreads[right & 15] + step, self.spreads[left & 15] - step]
    }

    #[inline]
    pub fn exchange(&mut self, colours: [usize; 2], column: u32) {
        if colours[0] != colours[1] {
            [self.spreads[colours[0] & 15], self.spreads[colours[1] & 15]] =
                self.exchanged(colours, column);
            self.spreads[0] = BLANKS;
        }
    }

    /// Brings the tolls up to date with the spreads.
    #[inline]
    pub fn refresh(&mut self) {
        let mut total = [0; 16];
        let mut most_steps = 0;
        for &spread in &self.spreads[1..=10] {
            total = combine(total, tolls(spread), u8::saturating_add);
            most_steps = most_steps.max(tolls(spread)[STEPS]);
        }
        self.total = total;
        self.most_steps = most_steps;
    }

    /// Whether some colour is down to one or two blocks.
    #[inline]
    pub fn has_stranded_colour(&self) -> bool {
        self.most_steps >= NEVER
    }

    /// The fewest moves that can clear the board.
    #[inline]
    pub fn moves_needed(&self) -> u32 {
        moves_to_pay(self.total).max(self.most_steps.into())
    }

    /// A lower bound on the further moves after an exchange; exact up to `enough`. What vanishes
    /// then cannot lower it, since a block that vanishes is one that has arrived.
    #[inline(always)]
    pub fn moves_needed_after(&self, colours: [usize; 2], column: u32, enough: u32) -> u32 {
        if colours[0] == colours[1] {
            return self.moves_needed();
        }
        let both = |[a, b]: [u16; 2]| combine(tolls(a), tolls(b), u8::saturating_add);
        let others = combine(
            self.total,
            both(colours.map(|colour| self.spreads[colour & 15])),
            u8::saturating_sub,
        );
        let total = combine(others, both(self.exchanged(colours, column)), u8::saturating_add);
        // Most moves fail, and one comparison shows that sooner than the greatest toll does.
        let beyond = combine(total, [2 * enough.min(127) as u8; 16], u8::saturating_sub);
        if beyond == [0; 16] { moves_to_pay(total) } else { enough.min(127) + 1 }
    }

    /// By how much each sum of tolls may rise, plus 128, if so many `moves` are to pay it.
    #[inline]
    pub fn allowance(&self, moves: u32) -> Tolls {
        self.total.map(|total| (128 + 2 * moves.min(60) as u8).saturating_sub(total.min(120)))
    }

    /// Whether an exchange raises some sum by more than its `allowance`. A step changes a toll by 2 at
    /// most, so the differences do not wrap. Two blocks of one colour change nothing.
    #[inline(always)]
    pub fn exceeds(&self, allowance: Tolls, colours: [usize; 2], column: u32) -> bool {
        let step = if colours[0] == colours[1] { 0 } else { 7 * unit(column) };
        let [right, left] = colours.map(|colour| self.spreads[colour & 15]);
        let both = |a, b| combine(tolls(a), tolls(b), u8::wrapping_add);
        let rise = combine(both(right + step, left - step), both(right, left), u8::wrapping_sub);
        combine(rise.map(|rise| rise ^ 128), allowance, u8::saturating_sub) != [0; 16]
    }

    pub fn total_steps(&self) -> u8 {
        self.total[STEPS]
    }
}

#[cfg(test)]
mod tests {
    use gridseek::Rng;

    use super::*;

    fn needed(counts: [u32; 5]) -> u32 {
        let blocks = (0..).zip(counts).flat_map(|(x, count)| (0..count).map(move |_| (1, x)));
        Spreads::new(blocks).moves_needed()
    }

    #[test]
    fn whatever_can_vanish_at_once_needs_no_move() {
        let mut rng = Rng::new(0);
        for _ in 0..100_000 {
            let cells = rng.bits() & (rng.bits() | rng.bits()) & 0x7f_7f_7f_7f_7f;
            let along = |step: u32| {
                let starts = cells & cells >> step & cells >> (2 * step);
                starts | starts << step | starts << (2 * step)
            };
            let runs = (along(1) | along(8)).to_le_bytes();
            assert_eq!(needed(std::array::from_fn(|x| runs[x].count_ones())), 0, "{runs:?}");
        }
    }

    #[test]
    fn two_blocks_in_a_column_need_two_runs() {
        // Four blocks vanish only in one line.
        assert_eq!(needed([2, 1, 1, 0, 0]), 3);
        assert_eq!(needed([0, 1, 2, 1, 0]), 2);
        assert_eq!(needed([1, 2, 2, 1, 0]), 0);
    }
}

//! The fast path: a bitboard.
//!
//! Cell `(x, y)` is bit `8 * x + y`. A column is a byte whose top bit is always clear, so that
//! vertical shifts never carry a run into the next column. Four planes hold the four bits of each
//! cell's colour, 1 to 10, or 0 for no block.

use gridseek::{Context, Move, Next, State};

use crate::transport::Spreads;
use crate::{COLUMNS, ROWS};

const FIRST_COLUMN: u64 = 0x7f;
const CELLS: u64 = 0x7f_7f_7f_7f_7f;

/// A move: the cell's bit number, doubled, plus 1 for left. So moves sort in the answer's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slide(u8);

impl Move for Slide {}

impl Slide {
    /// The bit number of the block that moves.
    #[inline]
    pub(crate) fn from(self) -> u32 {
        u32::from(self.0 >> 1) & 63
    }

    /// The bit number of the left one of the two cells that it exchanges.
    #[inline]
    pub(crate) fn left_cell(self) -> u32 {
        (self.from() - 8 * u32::from(self.is_left())) & 63
    }

    #[inline]
    pub(crate) fn is_left(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The blocks, and how each colour is spread over the columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Board {
    planes: [u64; 4],
    occupied: u64,
    pub(crate) spreads: Spreads,
}

impl Board {
    /// `colour(x, y)` gives 1 to 10, or 0 for no block.
    pub(crate) fn new(colour: impl Fn(usize, usize) -> u8) -> Self {
        let cells = (0..COLUMNS).flat_map(|x| (0..ROWS).map(move |y| (x, y)));
        let blocks =
            Vec::from_iter(cells.map(|(x, y)| (colour(x, y), x, y)).filter(|it| it.0 != 0));
        let with_bits = |bits: u8| {
            let found = blocks.iter().filter(|(colour, ..)| colour & bits != 0);
            found.map(|(_, x, y)| 1 << (8 * x + y)).sum()
        };
        Board {
            planes: [1, 2, 4, 8].map(with_bits),
            occupied: with_bits(15),
            spreads: Spreads::new(blocks.iter().map(|&(colour, x, _)| (colour.into(), x as u32))),
        }
    }

    /// The colours of a cell and of its right neighbour.
    #[inline]
    pub(crate) fn colours(&self, cell: u32) -> [usize; 2] {
        let [a, b, c, d] = self.planes.map(|plane| plane >> cell & 0x101);
        let both = (a + 2 * b + 4 * c + 8 * d) as usize;
        [both & 15, both >> 8]
    }

    /// The colour of every cell, by its bit number.
    #[inline]
    pub(crate) fn all_colours(&self) -> [u8; 64] {
        /// For each byte, a word with its bits a byte apart.
        static SPREAD: [u64; 256] = {
            let mut table = [0; 256];
            let mut byte = 1;
            while byte < 256 {
                table[byte] = table[byte >> 1] << 8 | byte as u64 & 1;
                byte += 1;
            }
            table
        };
        let mut colours = [0; 64];
        for (x, column) in colours.as_chunks_mut().0.iter_mut().take(COLUMNS).enumerate() {
            let [a, b, c, d] = self.planes.map(|plane| SPREAD[(plane >> (8 * x)) as usize & 255]);
            *column = (a + 2 * b + 4 * c + 8 * d).to_le_bytes();
        }
        colours
    }

    #[inline]
    pub(crate) fn holds(&self, cell: u32) -> bool {
        self.occupied >> cell & 1 == 1
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    pub(crate) fn blocks(&self) -> u32 {
        self.occupied.count_ones()
    }

    /// Each round, everything above a column's lowest gap drops by one cell.
    #[inline]
    fn fall(&mut self) {
        loop {
            let grounded = self.occupied & !(self.occupied + 0x01_01_01_01_01);
            if grounded == self.occupied {
                return;
            }
            let drop = |bits: u64| bits & grounded | (bits & !grounded) >> 1;
            self.planes = self.planes.map(drop);
            self.occupied = drop(self.occupied);
        }
    }

    /// The cells that lie in a run of three or more.
    #[inline]
    fn runs(&self) -> u64 {
        let along = |step: u32| {
            let differs =
                self.planes.iter().fold(0, |differs, plane| differs | plane ^ plane >> step);
            let pairs = self.occupied & !differs;
            let starts = pairs & pairs >> step;
            starts | starts << step | starts << (2 * step)
        };
        along(1) | along(8)
    }
}

/// The blocks that have yet to go right, and left.
pub struct Untried {
    right: u64,
    left: u64,
}

impl Untried {
    /// Drops the left moves onto a block, and returns how many there were.
    #[inline]
    pub(crate) fn drop_left_swaps(&mut self, board: &Board) -> u32 {
        let swaps = self.left & board.occupied << 8;
        self.left ^= swaps;
        swaps.count_ones()
    }

    /// Drops the moves whose left cell `fails`, and returns how many. It has no branch on the result.
    #[inline(always)]
    pub(crate) fn drop_if(&mut self, fails: impl Fn(u32) -> bool) -> u32 {
        let mut cells = self.right | self.left >> 8;
        let mut failed = 0;
        while cells != 0 {
            failed |= u64::from(fails(cells.trailing_zeros())) << cells.trailing_zeros();
            cells &= cells - 1;
        }
        let right = self.right & failed;
        let left = self.left & failed << 8;
        self.right ^= right;
        self.left ^= left;
        right.count_ones() + left.count_ones()
    }
}

impl State for Board {
    type Rules = ();
    type Scratch = ();
    type Move = Slide;
    type Cursor = Untried;
    type Undo = Board;
    type Key = [u64; 3];

    #[inline]
    fn cursor(&self, _: &()) -> Untried {
        Untried { right: self.occupied & CELLS >> 8, left: self.occupied & !FIRST_COLUMN }
    }

    #[inline]
    fn next(&self, _: &(), untried: &mut Untried, _: &mut Context<()>) -> Next<Slide> {
        let either = untried.right | untried.left;
        if either == 0 {
            return Next::Done;
        }
        let block = either & either.wrapping_neg();
        let right = untried.right & block;
        untried.left &= !(block ^ right);
        untried.right ^= right;
        Next::Move(Slide(2 * either.trailing_zeros() as u8 + u8::from(right == 0)))
    }

    #[inline(always)]
    fn apply(&mut self, _: &(), slide: &Slide) -> Board {
        let before = *self;
        let cell = slide.left_cell();
        self.spreads.exchange(self.colours(cell), cell / 8);
        let low = 1 << cell;
        let swap = |bits: u64| bits ^ (((bits ^ bits >> 8) & low) * 0x101);
        self.planes = self.planes.map(swap);
        self.occupied = swap(self.occupied);
        loop {
            self.fall();
            let runs = self.runs();
            if runs == 0 {
                break;
            }
            let mut cells = runs;
            while cells != 0 {
                let cell = cells.trailing_zeros();
                self.spreads.remove(self.colours(cell)[0], cell / 8);
                cells &= cells - 1;
            }
            self.planes = self.planes.map(|plane| plane & !runs);
            self.occupied &= !runs;
        }
        self.spreads.refresh();
        before
    }

    #[inline]
    fn undo(&mut self, _: &(), _: &Slide, before: Board) {
        *self = before;
    }

    /// A plane has 40 bits, so the fourth fits into the spare ends of two others.
    #[inline]
    fn key(&self, _: &()) -> Option<[u64; 3]> {
        let [a, b, c, d] = self.planes;
        Some([a | d << 40, b | d >> 24 << 40, c])
    }

    /// The key is the whole board.
    #[inline]
    fn counting_key(&self, _: &()) -> Option<[u64; 3]> {
        self.key(&())
    }
}

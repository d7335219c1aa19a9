//! Breadth-first search for Rush Hour, written for that alone: a state is one word, the queue is
//! the list of all states, and the set is open addressing. Its memory is kept from board to board.

const EMPTY: u64 = u64::MAX;

struct Vehicle {
    /// Its cells at the start of its lane, the bits from one cell to the next, and its last place.
    cells: u64,
    stride: u64,
    last: u64,
}

/// The memory of the search.
#[derive(Default)]
pub struct Solver {
    /// Each state, with the index of the one before it.
    queue: Vec<(u64, u32)>,
    slots: Vec<u64>,
}

impl Solver {
    /// The fewest moves for a board of 36 characters.
    pub fn solve(&mut self, board: &[u8]) -> Option<usize> {
        let cells_of =
            |letter| (0..36).filter(|&at| board[at] == letter).map(|at| 1_u64 << at).sum();
        let walls: u64 = cells_of(b'x');
        let mut vehicles = Vec::new();
        let mut start = 0;
        for cells in (b'A'..=b'Z').map(cells_of).filter(|&cells| cells != 0) {
            let first = u64::from(cells.trailing_zeros());
            let (stride, place) =
                if cells >> first & 2 != 0 { (1, first % 6) } else { (6, first / 6) };
            start |= place << (3 * vehicles.len());
            let last = 6 - u64::from(cells.count_ones());
            vehicles.push(Vehicle { cells: cells >> (stride * place), stride, last });
        }
        self.queue.clear();
        self.slots.clear();
        self.slots.resize(1 << 10, EMPTY);
        self.add(start, 0);
        let mut done = 0;
        while self.queue[self.queue.len() - 1].0 & 7 != vehicles[0].last {
            let state = self.queue.get(done)?.0;
            let place = |number: usize| state >> (3 * number) & 7;
            let cells = |(number, it): (usize, &Vehicle)| it.cells << (it.stride * place(number));
            let taken = vehicles.iter().enumerate().map(cells).fold(walls, |all, more| all | more);
            // `A` goes last, and rightward last, so that a solved state is the newest.
            for (number, vehicle) in vehicles.iter().enumerate().rev() {
                let others = taken ^ cells((number, vehicle));
                let unit = 1 << (3 * number);
                let is_free = |to: &u64| vehicle.cells << (vehicle.stride * to) & others == 0;
                let here = place(number);
                let base = state - place(number) * unit;
                for to in (0..here).rev().take_while(is_free) {
                    self.add(base + to * unit, done);
                }
                for to in (here + 1..=vehicle.last).take_while(is_free) {
                    self.add(base + to * unit, done);
                }
            }
            done += 1;
        }
        let before = |&at: &usize| if at > 0 { Some(self.queue[at].1 as usize) } else { None };
        Some(std::iter::successors(Some(self.queue.len() - 1), before).count() - 1)
    }

    #[inline]
    fn add(&mut self, state: u64, parent: usize) {
        if insert(&mut self.slots, state) {
            self.queue.push((state, parent as u32));
            if 2 * self.queue.len() > self.slots.len() {
                let size = 4 * self.slots.len();
                self.slots.clear();
                self.slots.resize(size, EMPTY);
                for &(state, _) in self.queue.iter() {
                    _ = insert(&mut self.slots, state);
                }
            }
        }
    }
}

#[inline]
fn insert(slots: &mut [u64], state: u64) -> bool {
    let mut at = (state.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - slots.len().ilog2())) as usize;
    while slots[at] != state {
        if slots[at] == EMPTY {
            slots[at] = state;
            return true;
        }
        at = (at + 1) & (slots.len() - 1);
    }
    false
}

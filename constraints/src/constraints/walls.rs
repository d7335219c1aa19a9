//! Telling whether a search for what hangs together could find anything new.
//!
//! False cells that touch, even at a corner, form a *wall*; the rim is one too. A cell parts its neighbours
//! just if one wall touches it from two sides. So as long as no open cell or new false one comes to lie so,
//! the last search still holds, but for new true cells in a *pocket*: a part that one open cell cuts off.

use super::area::Area;
use crate::model::Model;
use crate::store::{Deductions, Slots};

/// What a cell was when it was last looked at. A false one has the next cell toward its wall's root instead.
const OPEN: u32 = u32::MAX;
const IN_POCKET: u32 = u32::MAX - 1;
const HOLDS: u32 = u32::MAX - 2;
const RIM: usize = 0;
/// To test the cells round one of a wall takes about as long as to search through so many.
const CELLS_A_TEST: usize = 8;

pub(super) struct Walls {
    states: Slots,
    /// The cells of each wall but the rim's form a ring by `next`, whose length stands at the root.
    next: Slots,
    lengths: Slots,
    is_searched: Slots,
    /// The cell of each variable from the first on, or `RIM`. Empty if they are scattered, or share cells.
    cells: Vec<u32>,
    first_variable: usize,
}

/// The first variable of an area, and the cell of each from there on.
fn cells_by_variable(area: &Area) -> Option<(usize, Vec<u32>)> {
    let variables = || area.cells.iter().map(|lit| lit.variable()).filter(|&variable| variable > 0);
    let first = variables().min()?;
    let count = variables().max()? + 1 - first;
    if count > area.cells.len() {
        return None;
    }
    let mut cells = vec![RIM as u32; count];
    for (cell, lit) in (0..).zip(&area.cells).filter(|(_, lit)| lit.variable() > 0) {
        if std::mem::replace(&mut cells[lit.variable() - first], cell) != RIM as u32 {
            return None;
        }
    }
    Some((first, cells))
}

impl Walls {
    pub fn new(model: &mut Model, area: &Area) -> Self {
        let (first_variable, by_variable) = cells_by_variable(area).unwrap_or_default();
        let cells = 0..area.cells.len();
        Walls {
            cells: by_variable,
            first_variable,
            states: model
                .slots(cells.clone().map(|cell| if area.is_rim(cell) { RIM as u32 } else { OPEN })),
            next: model.slots(cells.clone().map(|cell| cell as u32)),
            lengths: model.slots(cells.map(|cell| if cell == RIM { u32::MAX } else { 1 })),
            is_searched: model.slots([0]),
        }
    }

    /// The cells that may have got a value since the last call.
    fn changed(&self, area: &Area, now: &mut Deductions, changed: &mut Vec<usize>) {
        let is_first = now.get(self.is_searched, 0) == 0;
        let news = now.news();
        changed.clear();
        if is_first || self.cells.is_empty() || news.len() > area.cells.len() {
            return changed.extend(0..area.cells.len());
        }
        let cells = news
            .iter()
            .filter_map(|lit| self.cells.get(lit.variable().wrapping_sub(self.first_variable)));
        changed.extend(cells.map(|&cell| cell as usize));
    }

    /// Takes in the new values, and returns whether a search is needed. It is lent two lists.
    pub fn update(
        &self,
        area: &Area,
        now: &mut Deductions,
        [changed, grown]: &mut [Vec<usize>; 2],
    ) -> bool {
        let mut is_needed = now.get(self.is_searched, 0) == 0;
        self.changed(area, now, changed);
        grown.clear();
        for &cell in changed.iter() {
            let lit = area.cells[cell];
            let state = now.get(self.states, cell);
            if (state < IN_POCKET) | now.is_open(lit) {
                continue;
            }
            if now.is_true(lit) {
                is_needed |= state == IN_POCKET;
                now.set(self.states, cell, HOLDS);
            } else {
                is_needed = is_needed || self.parts_its_neighbours(area, now, cell);
                self.add(area, now, cell, grown);
            }
        }
        let is_pinched = |&cell: &usize| {
            now.get(self.states, cell) == OPEN && self.parts_its_neighbours(area, now, cell)
        };
        is_needed
            || CELLS_A_TEST * grown.len() > area.cells.len()
            || grown.iter().any(|&cell| area.ring(cell).iter().any(is_pinched))
    }

    /// Notes a search that has ended, and for each cell whether it lies in a pocket.
    pub fn note_search(&self, now: &mut Deductions, in_pocket: impl Iterator<Item = bool>) {
        if now.get(self.is_searched, 0) == 0 {
            now.set(self.is_searched, 0, 1);
        }
        for (cell, is_in_pocket) in in_pocket.enumerate() {
            let state = now.get(self.states, cell);
            if state >= IN_POCKET && is_in_pocket != (state == IN_POCKET) {
                now.set(self.states, cell, if is_in_pocket { IN_POCKET } else { OPEN });
            }
        }
    }

    /// The root of the wall that a cell is in, if any.
    #[inline]
    fn wall_of(&self, now: &Deductions, mut cell: usize) -> Option<usize> {
        loop {
            match now.get(self.states, cell) {
                HOLDS.. => return None,
                parent if parent as usize == cell => return Some(cell),
                parent => cell = parent as usize,
            }
        }
    }

    /// Makes a cell part of a wall. `grown` gets it, and the smaller of any walls that it joins.
    fn add(&self, area: &Area, now: &mut Deductions, cell: usize, grown: &mut Vec<usize>) {
        now.set(self.states, cell, cell as u32);
        grown.push(cell);
        let mut own = cell;
        for neighbour in area.ring(cell) {
            let Some(other) = self.wall_of(now, neighbour).filter(|&other| other != own) else {
                continue;
            };
            let is_larger = now.get(self.lengths, own) > now.get(self.lengths, other);
            let (large, small) = if is_larger { (own, other) } else { (other, own) };
            let mut member = small;
            for _ in 0..now.get(self.lengths, small) {
                if member != cell {
                    grown.push(member);
                }
                member = now.get(self.next, member) as usize;
            }
            now.set(self.states, small, large as u32);
            if large != RIM {
                let after_large = now.get(self.next, large);
                now.set(self.next, large, now.get(self.next, small));
                now.set(self.next, small, after_large);
                now.set(
                    self.lengths,
                    large,
                    now.get(self.lengths, large) + now.get(self.lengths, small),
                );
            }
            own = large;
        }
    }

    /// Whether one wall touches a cell from two sides, with a way out between them on either hand.
    #[inline]
    fn parts_its_neighbours(&self, area: &Area, now: &Deductions, cell: usize) -> bool {
        let ring = area.ring(cell);
        let is_wall = ring.map(|cell| now.get(self.states, cell) < HOLDS);
        // After each way out, the first cell of a wall before the next way out.
        let mut touching = [0; 4];
        let mut count = 0;
        for side in [0, 2, 4, 6] {
            let corner = side + 1;
            let next = (side + 2) % 8;
            touching[count] = if is_wall[corner] { ring[corner] } else { ring[next] };
            count += usize::from(!is_wall[side] & (is_wall[corner] | is_wall[next]));
        }
        if count < 2 {
            return false;
        }
        let mut walls = [None; 4];
        for place in 0..count {
            walls[place] = self.wall_of(now, touching[place]);
            if walls[..place].contains(&walls[place]) {
                return true;
            }
        }
        false
    }
}

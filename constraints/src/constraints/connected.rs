//! Cells that hang together.

use gridseek::Workspace;
use gridseek::grid::Grid;

use super::area::Area;
use crate::model::Model;
use crate::store::{Conflict, Deductions, Lit, Past, Propagator};

impl Model<'_> {
    /// The cells that hold are joined by their sides. There may be none.
    pub fn connected(&mut self, cells: &Grid<Lit>) {
        self.add(Connected(Area::new(cells)));
    }
}

/// Searches from a cell that holds, through all that may. What it does not reach is false, and a cell
/// that lies on every way to one that holds is true (Hopcroft and Tarjan's articulation points).
struct Connected(Area);

#[derive(Clone, Copy, Default)]
struct Visit {
    /// When the search came here, from 1; and the earliest such time that it could see from here on.
    time: u32,
    earliest: u32,
    /// A cell that holds, among those reached from here; 0 for none.
    witness: u32,
}

#[derive(Default)]
struct Space {
    visits: Vec<Visit>,
    /// The cells on the way, each with the number of its neighbours that are tried.
    stack: Vec<(usize, usize)>,
    is_flooded: Vec<bool>,
    floods: [Vec<usize>; 2],
}

impl Propagator for Connected {
    fn watched(&self) -> Vec<Lit> {
        self.0.watched()
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn is_idempotent(&self) -> bool {
        true
    }

    /// A hint is a cell that would be cut off.
    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict> {
        let Connected(area) = self;
        let Space { visits, stack, .. } = space.get();
        let Some(root) = area.cells.iter().position(|&lit| now.is_true(lit)) else { return Ok(()) };
        visits.clear();
        visits.resize(area.cells.len(), Visit::default());
        stack.clear();
        let mut cell = root;
        let mut tried = 0;
        let mut time = 1;
        visits[root] = Visit { time, earliest: time, witness: root as u32 };
        loop {
            if let Some(&next) = area.neighbours(cell).get(tried) {
                tried += 1;
                if visits[next].time > 0 {
                    visits[cell].earliest = visits[cell].earliest.min(visits[next].time);
                } else if !now.is_true(!area.cells[next]) {
                    time += 1;
                    let witness = if now.is_true(area.cells[next]) { next as u32 } else { 0 };
                    visits[next] = Visit { time, earliest: time, witness };
                    stack.push((cell, tried));
                    cell = next;
                    tried = 0;
                }
                continue;
            }
            let Visit { earliest, witness, .. } = visits[cell];
            let Some(before) = stack.pop() else { break };
            (cell, tried) = before;
            let visit = &mut visits[cell];
            visit.earliest = visit.earliest.min(earliest);
            visit.witness = visit.witness.max(witness);
            if witness > 0 && earliest >= visit.time {
                now.fix_lazily(area.cells[cell], witness)?;
            }
        }
        let mut unreached =
            (0..).zip(area.cells.iter().zip(visits.iter())).filter(|(_, it)| it.1.time == 0);
        unreached.try_for_each(|(cell, (&lit, _))| now.fix_lazily(!lit, cell))
    }

    /// With the opposite of `lit`, false cells part two that hold. It names the smaller of their fences.
    fn explain(
        &self,
        lit: Lit,
        hint: u32,
        past: &Past,
        space: &mut Workspace,
        reasons: &mut Vec<Lit>,
    ) {
        let Connected(area) = self;
        let Space { is_flooded, floods, .. } = space.get();
        let holds = |other: Lit| other == !lit || other != lit && past.is_true(other);
        is_flooded.clear();
        is_flooded.resize(area.cells.len(), false);
        let mut start = hint as usize;
        for flood in floods.iter_mut() {
            flood.clear();
            flood.push(start);
            is_flooded[start] = true;
            let mut done = 0;
            while let Some(&cell) = flood.get(done) {
                let is_new = |&next: &usize| {
                    !holds(!area.cells[next]) && !std::mem::replace(&mut is_flooded[next], true)
                };
                flood.extend(area.neighbours(cell).into_iter().filter(is_new));
                done += 1;
            }
            start = (0..area.cells.len())
                .find(|&cell| !is_flooded[cell] && holds(area.cells[cell]))
                .unwrap_or(start);
        }
        let smaller = &floods[usize::from(floods[1].len() < floods[0].len())];
        let fence =
            smaller.iter().flat_map(|&cell| area.neighbours(cell)).map(|cell| !area.cells[cell]);
        let named = fence
            .filter(|&other| holds(other))
            .chain(floods.iter().map(|flood| area.cells[flood[0]]));
        reasons.extend(named.filter(|&other| other != !lit));
    }
}

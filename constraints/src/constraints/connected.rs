//! Cells that hang together.

use gridseek::Workspace;
use gridseek::grid::Grid;

use super::area::Area;
use super::walls::Walls;
use crate::model::Model;
use crate::store::{Conflict, Deductions, Lit, Past, Propagator};

/// In a smaller area, a search costs less than keeping its walls.
const LEAST_FOR_WALLS: usize = 50;

impl Model<'_> {
    /// The cells that hold are joined by their sides. There may be none.
    pub fn connected(&mut self, cells: &Grid<Lit>) {
        let area = Area::new(cells);
        let is_large = area.cells.len() >= LEAST_FOR_WALLS && self.spend(area.cells.len(), 0);
        let walls = if is_large { Some(Walls::new(self, &area)) } else { None };
        self.add(Connected(Cells { area, walls }));
    }

    /// The `nodes` that hold are joined by the `edges` that hold. There may be none.
    ///
    /// An edge has the places of its two nodes, and a literal. With [`Lit::TRUE`] it is there whenever both
    /// nodes hold. With any other, they must hold if that does.
    pub fn connected_graph(&mut self, nodes: &[Lit], edges: &[(usize, usize, Lit)]) {
        // No node has the number 0, and an edge with a literal becomes a node between its two.
        let mut graph = Lists { nodes: [&[Lit::FALSE], nodes].concat(), neighbours: Vec::new() };
        graph.neighbours.resize(graph.nodes.len(), Vec::new());
        for &(one, other, lit) in edges {
            if lit == Lit::TRUE {
                graph.join(one + 1, other + 1);
                continue;
            }
            let middle = graph.nodes.len();
            graph.nodes.push(lit);
            graph.neighbours.push(Vec::new());
            for end in [one, other] {
                self.implies(lit, nodes[end]);
                graph.join(end + 1, middle);
            }
        }
        self.add(Connected(graph));
    }
}

trait Graph: Send + Sync + 'static {
    fn nodes(&self) -> &[Lit];

    fn neighbours(&self, node: usize) -> impl AsRef<[usize]>;

    fn walls(&self) -> Option<(&Area, &Walls)> {
        None
    }
}

struct Cells {
    area: Area,
    walls: Option<Walls>,
}

impl Graph for Cells {
    fn nodes(&self) -> &[Lit] {
        &self.area.cells
    }

    #[inline(always)]
    fn neighbours(&self, cell: usize) -> impl AsRef<[usize]> {
        self.area.neighbours(cell)
    }

    fn walls(&self) -> Option<(&Area, &Walls)> {
        Some((&self.area, self.walls.as_ref()?))
    }
}

struct Lists {
    nodes: Vec<Lit>,
    neighbours: Vec<Vec<usize>>,
}

impl Lists {
    fn join(&mut self, one: usize, other: usize) {
        self.neighbours[one].push(other);
        self.neighbours[other].push(one);
    }
}

impl Graph for Lists {
    fn nodes(&self) -> &[Lit] {
        &self.nodes
    }

    fn neighbours(&self, node: usize) -> impl AsRef<[usize]> {
        &self.neighbours[node]
    }
}

/// Searches from a node that holds, through all that may. What it does not reach is false, and a node
/// that lies on every way to one that holds is true (Hopcroft and Tarjan's articulation points).
struct Connected<G>(G);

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
    /// For each time, whether the cell that was reached then lies in a pocket.
    is_in_pocket: Vec<bool>,
    is_flooded: Vec<bool>,
    floods: [Vec<usize>; 2],
}

impl<G: Graph> Propagator for Connected<G> {
    fn watched(&self) -> Vec<Lit> {
        self.0.nodes().iter().filter(|lit| lit.variable() > 0).flat_map(|lit| lit.both()).collect()
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn is_idempotent(&self) -> bool {
        true
    }

    /// A hint is a cell that would be cut off.
    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict> {
        let Connected(graph) = self;
        let nodes = graph.nodes();
        let Space { visits, stack, is_in_pocket, floods, .. } = space.get();
        if graph.walls().is_some_and(|(area, walls)| !walls.update(area, now, floods)) {
            return Ok(());
        }
        let Some(root) = nodes.iter().position(|&lit| now.is_true(lit)) else { return Ok(()) };
        visits.clear();
        visits.resize(nodes.len(), Visit::default());
        stack.clear();
        is_in_pocket.clear();
        is_in_pocket.resize(nodes.len() + 1, false);
        let mut cell = root;
        let mut tried = 0;
        let mut time = 1;
        visits[root] = Visit { time, earliest: time, witness: root as u32 };
        loop {
            if let Some(&next) = graph.neighbours(cell).as_ref().get(tried) {
                tried += 1;
                if visits[next].time > 0 {
                    visits[cell].earliest = visits[cell].earliest.min(visits[next].time);
                } else if !now.is_true(!nodes[next]) {
                    time += 1;
                    let witness = if now.is_true(nodes[next]) { next as u32 } else { 0 };
                    visits[next] = Visit { time, earliest: time, witness };
                    stack.push((cell, tried));
                    cell = next;
                    tried = 0;
                }
                continue;
            }
            let Visit { time: reached, earliest, witness } = visits[cell];
            let Some(before) = stack.pop() else { break };
            (cell, tried) = before;
            let visit = &mut visits[cell];
            visit.earliest = visit.earliest.min(earliest);
            visit.witness = visit.witness.max(witness);
            if witness > 0 && earliest >= visit.time {
                now.fix_lazily(nodes[cell], witness)?;
            } else if earliest >= visit.time && now.is_open(nodes[cell]) {
                is_in_pocket[reached as usize..=time as usize].fill(true);
            }
        }
        if let Some((_, walls)) = graph.walls() {
            walls.note_search(now, visits.iter().map(|visit| is_in_pocket[visit.time as usize]));
        }
        let mut unreached =
            (0..).zip(nodes.iter().zip(visits.iter())).filter(|(_, it)| it.1.time == 0);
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
        let Connected(graph) = self;
        let nodes = graph.nodes();
        let Space { is_flooded, floods, .. } = space.get();
        let holds = |other: Lit| other == !lit || other != lit && past.is_true(other);
        is_flooded.clear();
        is_flooded.resize(nodes.len(), false);
        let mut start = hint as usize;
        for flood in floods.iter_mut() {
            flood.clear();
            flood.push(start);
            is_flooded[start] = true;
            let mut done = 0;
            while let Some(&cell) = flood.get(done) {
                let is_new = |&next: &usize| {
                    !holds(!nodes[next]) && !std::mem::replace(&mut is_flooded[next], true)
                };
                flood.extend(graph.neighbours(cell).as_ref().iter().copied().filter(is_new));
                done += 1;
            }
            start = (0..nodes.len())
                .find(|&cell| !is_flooded[cell] && holds(nodes[cell]))
                .unwrap_or(start);
        }
        let smaller = &floods[usize::from(floods[1].len() < floods[0].len())];
        let is_other = |&other: &Lit| other != !lit;
        for &cell in smaller {
            let around = graph.neighbours(cell);
            let fence =
                around.as_ref().iter().map(|&next| !nodes[next]).filter(|&other| holds(other));
            reasons.extend(fence.filter(is_other));
        }
        reasons.extend(floods.iter().map(|flood| nodes[flood[0]]).filter(is_other));
    }
}

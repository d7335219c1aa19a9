//! Probing: try a value, and if that leads to a conflict at once, rule it out.

use gridseek::Meter;

use crate::store::{Halt, Lit, Reason, Store};

/// The literals worth trying: each value of each cell and each edge.
pub(crate) fn probes(store: &Store) -> Vec<Lit> {
    let edges = store.network.edges.iter().flat_map(|edges| edges.cells()).flatten();
    let cells = store.network.cells.cells().iter().flat_map(|cell| cell.literals());
    edges
        .flat_map(|edge| edge.both())
        .chain(cells)
        .filter(|&lit| store.values.is_open(lit))
        .collect()
}

/// Probes at the root, round and round, until that rules out nothing more.
pub(crate) fn probe(store: &mut Store, meter: &mut Meter) -> Result<(), Halt> {
    let probes = probes(store);
    // What follows from a harmless probe is harmless too, as long as the root stays as it is.
    let (mut harmless_at, mut untried) = (vec![0; 2 * store.values.variables()], probes.len());
    for &lit in probes.iter().cycle() {
        let known = store.values.trail.len();
        if untried == 0 || store.values.is_complete() {
            break;
        }
        untried -= 1;
        if !store.values.is_open(lit) || harmless_at[lit.index()] == known {
            continue;
        }
        meter.work(1).then_some(()).ok_or(Halt::Limit)?;
        let result = store.choose(lit, Some(meter));
        store.since(0).iter().for_each(|lit| harmless_at[lit.index()] = known);
        store.go_back(0);
        if result == Err(Halt::Conflict) {
            store.values.assign(!lit, Reason::Choice)?;
            store.propagate(Some(meter))?;
            untried = probes.len();
        } else {
            result?;
        }
    }
    Ok(())
}

//! Probing: where a cell or an edge has two values left, try each. If its consequences clash, the
//! other is right.

use gridseek::Meter;

use crate::store::{Halt, Int, Lit, Reason, Store};

/// The edges and the cells.
fn candidates(store: &Store) -> Vec<Int> {
    let edges = store.network.edges.iter().flat_map(|edges| edges.cells()).flatten();
    let all = edges.map(|&edge| edge.into()).chain(store.network.cells.cells().iter().copied());
    all.filter(|&int| store.values.value(int).is_none()).collect()
}

/// The values that `int` has left, if they are just two.
fn two_ways(store: &Store, int: Int) -> Option<[Lit; 2]> {
    let mut left = int.literals().filter(|&lit| store.values.is_open(lit));
    let two = [left.next()?, left.next()?];
    if left.next().is_none() { Some(two) } else { None }
}

/// The literals worth trying now.
pub(crate) fn probes(store: &Store) -> Vec<Lit> {
    candidates(store).into_iter().filter_map(|int| two_ways(store, int)).flatten().collect()
}

/// Probes at the root, round and round, until that rules out nothing more.
pub(crate) fn probe(store: &mut Store, meter: &mut Meter) -> Result<(), Halt> {
    let candidates = candidates(store);
    // What follows from a harmless probe is harmless too, as long as the root stays as it is.
    let mut harmless_at = vec![0; 2 * store.values.variables()];
    let mut untried = candidates.len();
    for &int in candidates.iter().cycle() {
        if untried == 0 || store.values.is_complete() {
            break;
        }
        untried -= 1;
        for lit in two_ways(store, int).into_iter().flatten() {
            let known = store.values.trail.len();
            if !store.values.is_open(lit) || harmless_at[lit.index()] == known {
                continue;
            }
            if !meter.work(1) {
                return Err(Halt::Limit);
            }
            let result = store.choose(lit, Some(meter));
            for lit in store.since(0).iter() {
                harmless_at[lit.index()] = known;
            }

            store.go_back(0);
            if result == Err(Halt::Conflict) {
                store.values.assign(!lit, Reason::Choice)?;
                store.propagate(Some(meter))?;
                untried = candidates.len();
            } else {
                result?;
            }
        }
    }
    Ok(())
}

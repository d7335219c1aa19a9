//! Choosing the depth at which a tree is dealt out to parts.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Listed, Pass, Pause, Traversal};
use crate::engine::{Model, Worker};

/// Subtrees differ widely in size. With so many for each part, that evens out.
const SUBTREES: u64 = 512;
const MAX_DEPTH: u32 = 64;

/// The least depth that has enough states for so many `parts`, or else the one that has the most.
/// It depends on the problem and the answer to beat alone.
pub(crate) fn split_depth<M: Model>(worker: &mut Worker<M>, parts: u32, is_test: bool) -> u32 {
    let (wanted, mut widest) = (if is_test { 3 } else { SUBTREES * u64::from(parts) }, (0, 1));
    for depth in 1..=MAX_DEPTH {
        let states = AtomicU64::new(0);
        let count = || _ = states.fetch_add(1, Relaxed);
        let pass = Pass {
            sink: Some(&|_| ControlFlow::Continue(())),
            frontier: Some((depth, &count)),
            ..Pass::new(worker.model())
        };
        let mut traversal = Traversal::new(worker, &pass, Listed);
        loop {
            worker.meter().set_alarm(wanted / 8 + 1, None);
            if traversal.advance(worker, None) != Pause::Yielded || states.load(Relaxed) >= wanted {
                break;
            }
        }
        worker.meter().set_alarm(u64::MAX, None);
        let states = states.load(Relaxed).min(wanted);
        widest = if states > widest.0 { (states, depth) } else { widest };
        if states == 0 || states == wanted {
            break;
        }
    }
    widest.1
}

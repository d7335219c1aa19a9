//! Beam search that widens and restarts while time remains.
//!
//! One beam keeps the most promising states of each layer of progress (`descent`). A round runs
//! one beam from the root, with every thread expanding each layer, and then restarts side by side:
//! each draws some of the guide's weights anew, and most start from a prefix of the best line. The
//! width doubles with each round, until the layers no longer fit the memory limit. Where restarts
//! are many, the beam from the root runs beside them on one thread.
//!
//! A beam from the root that dropped nothing proves the score, though not its place in the order.

mod descent;
mod layer;

use std::iter;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use descent::{Course, End, Hands};

use crate::model::Model;
use crate::search::{Crew, Proof, Worker, lock};
use crate::{Tuning, Weights};

const RESTARTS: usize = 4;
/// With this many restarts a thread, the beam from the root runs beside them: sharing its layers
/// would only add waiting.
const MANY: usize = 8;
const MAX_EFFORT: usize = 1 << 24;
/// The share of restarts that start from the root, and of the weights that each draws anew.
const FROM_ROOT: f64 = 0.12;
const REDRAWN: f64 = 0.35;

pub(super) fn search<M: Model>(crew: &mut Crew<M>) {
    let run = crew.run;
    crew.leader().merging = true;
    let restarts = run.tuning.restarts.unwrap_or(RESTARTS);
    let mut widest = run.tuning.width.unwrap_or(Tuning::MAX_WIDTH);
    let mut effort = run.tuning.width.unwrap_or(1);
    // The weights with which the best answer was found.
    let champion = Mutex::new(Weights::default());
    let mut last_width = 0;
    while crew.leader().begin_attempt() {
        let width = effort.min(widest);
        let weights = *lock(&champion);
        // At the same width again, a beam from the root would only find the same answer.
        let mut first = (width != last_width).then_some(Course {
            width,
            effort,
            weights,
            prefix: &[],
            may_prove: true,
        });
        let is_one_of_many = last_width > 0 && (2..=restarts / MANY).contains(&crew.muster());
        if let Some(course) = first.take_if(|_| !is_one_of_many) {
            match course.descend(Hands::Crew(crew)) {
                End::Exhausted => return run.conclude(Proof::Exhausted),
                End::OutOfMemory if width == 1 || restarts == 0 => {
                    return crew.leader().out_of_memory();
                }
                End::OutOfMemory => widest = width / 2,
                End::Done if width == widest && restarts == 0 => return,
                End::Done => {}
            }
        }

        let width = width.min(widest);
        let left = AtomicUsize::new(restarts.next_multiple_of(crew.muster()));
        let overflowed = AtomicBool::new(false);
        crew.share(iter::once(first).chain(iter::repeat_with(|| None)), |worker, first| {
            match first.map(|course| course.descend(Hands::Alone(worker))) {
                Some(End::Exhausted) => return run.conclude(Proof::Exhausted),
                Some(End::OutOfMemory) => overflowed.store(true, Relaxed),
                _ => {}
            }
            while left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
                && worker.begin_attempt()
            {
                overflowed.fetch_or(
                    restart(worker, width, effort, &champion) == End::OutOfMemory,
                    Relaxed,
                );
            }
        });
        last_width = width;
        if overflowed.into_inner() {
            widest = width.div_ceil(2);
        }
        effort = (2 * effort).min(MAX_EFFORT);
    }
}

fn restart<M: Model>(
    worker: &mut Worker<M>,
    width: usize,
    effort: usize,
    champion: &Mutex<Weights>,
) -> End {
    let rng = &mut worker.context.rng;
    let weights = lock(champion).redrawn(rng, REDRAWN);
    let best = worker.run.best_moves().unwrap_or_default();
    let kept = if rng.unit() < FROM_ROOT { 0 } else { rng.below(best.len() * 9 / 10 + 1) };
    let before = worker.run.best_merit();
    let end = Course { width, effort, weights, prefix: &best[..kept], may_prove: false }
        .descend(Hands::Alone(worker));
    if worker.run.best_merit() > before {
        *lock(champion) = weights;
    }
    end
}

use std::sync::Mutex;

use crate::engine::{Model, Worker};
use crate::model::Weights;
use crate::sync::lock;

/// The share of the weights that an attempt draws anew.
const REDRAWN: f64 = 0.35;

/// Hill climbing on the guide's weights. It holds those with which the best answer was found.
#[derive(Default)]
pub(super) struct Variation(Mutex<Weights>);

impl Variation {
    pub fn champion(&self) -> Weights {
        *lock(&self.0)
    }

    /// Runs `search`, with some weights drawn anew if it `varies`, and keeps them if they win.
    pub fn attempt<M: Model>(
        &self,
        worker: &mut Worker<M>,
        varies: bool,
        search: impl FnOnce(&mut Worker<M>, Weights),
    ) {
        let (champion, before) = (self.champion(), worker.best());
        let weights = if varies { champion.redrawn(worker.rng(), REDRAWN) } else { champion };
        search(worker, weights);
        if worker.best() > before {
            *lock(&self.0) = weights;
        }
    }
}

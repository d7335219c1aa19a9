use std::sync::Mutex;

use crate::engine::Merit;
use crate::model::Weights;
use crate::rng::Rng;
use crate::sync::lock;

/// The share of the weights that a trial draws anew.
const REDRAWN: f64 = 0.35;

/// Hill climbing on the guide's weights. It holds those with which the best answer was found.
#[derive(Default)]
pub(super) struct Variation(Mutex<Weights>);

/// Weights that are being tried, and the answer to beat.
pub(super) struct Trial {
    pub weights: Weights,
    best_before: Option<Merit>,
}

impl Variation {
    /// A trial of the best weights as they are.
    pub fn plain_trial(&self, best: Option<Merit>) -> Trial {
        Trial { weights: *lock(&self.0), best_before: best }
    }

    /// A trial with some weights drawn anew.
    pub fn varied_trial(&self, best: Option<Merit>, rng: &mut Rng) -> Trial {
        Trial { weights: lock(&self.0).redrawn(rng, REDRAWN), best_before: best }
    }

    /// Keeps the weights of a finished trial, if the `best` answer has improved during it.
    pub fn judge(&self, trial: &Trial, best: Option<Merit>) {
        if best > trial.best_before {
            *lock(&self.0) = trial.weights;
        }
    }
}

//! Gradient descent (Adam) on the cross-entropy of picking each lesson's first state by its guide.

use std::array;

use fearless_simd::{Level, dispatch};
use gridseek::Rng;

use crate::play::{Lesson, Sample};
use crate::small::features::FEATURES;
use crate::small::network::{BIAS, LINEAR, Network, OUTPUT, ROWS, UNITS};

type Matrix = [[f32; UNITS]; ROWS + 1];
const ZERO: Matrix = [[0.0; UNITS]; ROWS + 1];

/// The network's output counts in so many points.
const UNIT: f32 = 100.0;
/// The row of the weights that holds, for each stage of a game, the logarithm of the factor by which
/// a lead in the guide counts. The network has no use for it, since a layer has one stage.
const SHARPNESS: usize = ROWS;
/// The weight of a second aim: that the guide on the best line be its final score. It keeps the
/// guides of different layers comparable.
const ANCHOR: f32 = 0.01;
const BATCH: usize = 128;
const RATE: f32 = 0.004;

/// The weights are for standardised features, and give the promise in `UNIT`s.
pub struct Learner {
    means: [f32; FEATURES],
    factors: [f32; FEATURES],
    weights: Matrix,
    /// The running means of the gradient, and of its square.
    moments: [Matrix; 2],
    rng: Rng,
}

impl Learner {
    pub fn new(lessons: &[Lesson]) -> Self {
        let pairs = || lessons.iter().map(|lesson| (&lesson.samples[0], &lesson.samples[1]));
        let mean = |value: &dyn Fn(f32, f32) -> f32, feature: usize| {
            let values =
                pairs().map(|(a, b)| value(a.features[feature].into(), b.features[feature].into()));
            values.sum::<f32>() / lessons.len() as f32
        };
        let means: [f32; FEATURES] = array::from_fn(|feature| mean(&|a, _| a, feature));
        // A feature varies far less within a layer than over a game. Its unit lies between the two.
        let factors = array::from_fn(|feature| {
            let overall = mean(&|a, _| (a - means[feature]).powi(2), feature);
            let within = mean(&|a, b| (a - b).powi(2), feature);
            (overall * within.max(overall / 16.0) + 1e-3).powf(-0.25)
        });
        let mut rng = Rng::new(0);
        let mut weights = ZERO.map(|row| row.map(|_| 0.3 * (rng.unit() as f32 - 0.5)));
        // The linear unit starts out at a typical score.
        weights[BIAS][0] = 8.0;
        weights[OUTPUT][0] = 2.0;
        weights[SHARPNESS] = [1.0; UNITS];
        Learner { means, factors, weights, moments: [ZERO, [[1e-2; UNITS]; ROWS + 1]], rng }
    }

    /// Goes through the lessons four times, in steps that shrink with the `pace`. Returns the mean loss.
    pub fn learn(&mut self, lessons: Vec<&Lesson>, pace: f32) -> f32 {
        let mut lessons = lessons.repeat(4);
        let mut loss = 0.0;
        self.rng.shuffle(&mut lessons);
        let batches = lessons.len().div_ceil(BATCH);
        for (number, batch) in lessons.chunks(BATCH).enumerate() {
            let mut gradient = ZERO;
            for lesson in batch {
                loss += dispatch!(Level::new(), _ => self.study(lesson, &mut gradient));
            }
            self.step(&gradient, RATE * pace.sqrt() * (1.0 - number as f32 / batches as f32));
        }
        loss / lessons.len() as f32
    }

    /// A sample's inputs, its hidden units, and its guide.
    #[inline(always)]
    fn forward(&self, sample: &Sample) -> ([f32; FEATURES], [f32; UNITS], f32) {
        let mut inputs = [0.0; FEATURES];
        let mut units = self.weights[BIAS];
        for (at, input) in inputs.iter_mut().enumerate() {
            *input = (f32::from(sample.features[at]) - self.means[at]) * self.factors[at];
        }
        for (row, &input) in self.weights.iter().zip(&inputs) {
            add(&mut units, row, input);
        }
        for unit in units[LINEAR..].iter_mut() {
            *unit = unit.max(0.0);
        }
        let promise: f32 = units.iter().zip(&self.weights[OUTPUT]).map(|(a, b)| a * b).sum();
        (inputs, units, f32::from(sample.points) / UNIT + promise)
    }

    /// Adds a lesson's gradient, and returns its loss.
    #[inline(always)]
    fn study(&self, lesson: &Lesson, gradient: &mut Matrix) -> f32 {
        let mut passes = Vec::with_capacity(lesson.samples.len());
        for sample in &lesson.samples {
            passes.push(self.forward(sample));
        }
        let stage = (lesson.stage * (UNITS - 1) as f32) as usize;
        let sharpness = self.weights[SHARPNESS][stage].exp();
        let top = passes.iter().fold(f32::MIN, |top, pass| top.max(pass.2));
        let lead = |guide: f32| sharpness * (guide - top);
        let total: f32 = passes.iter().map(|pass| lead(pass.2).exp()).sum();
        for (index, (inputs, units, guide)) in passes.iter().enumerate() {
            let error = lead(*guide).exp() / total - f32::from(index == 0);
            gradient[SHARPNESS][stage] += error * lead(*guide);
            let miss = if index == 0 { guide - lesson.score / UNIT } else { 0.0 };
            let error = error * sharpness + ANCHOR * miss;
            let mut errors = self.weights[OUTPUT];
            for (unit, it) in errors.iter_mut().enumerate() {
                *it = if unit < LINEAR || units[unit] > 0.0 { *it * error } else { 0.0 };
            }
            for (row, &input) in gradient.iter_mut().zip(inputs) {
                add(row, &errors, input);
            }
            add(&mut gradient[BIAS], &errors, 1.0);
            add(&mut gradient[OUTPUT], units, error);
        }
        total.ln() - lead(passes[0].2)
    }

    fn step(&mut self, gradient: &Matrix, rate: f32) {
        let [means, squares] = self.moments.each_mut().map(|it| it.as_flattened_mut());
        let weights = self.weights.as_flattened_mut();
        for (at, &slope) in gradient.as_flattened().iter().enumerate() {
            means[at] += 0.1 * (slope - means[at]);
            squares[at] += 0.01 * (slope * slope + 1e-6 - squares[at]);
            weights[at] -= rate * means[at] / squares[at].sqrt();
        }
    }

    /// The same network for plain features and points.
    pub fn network(&self) -> Network {
        let mut rows: [_; ROWS] = array::from_fn(|row| self.weights[row]);
        for at in 0..FEATURES {
            let row = rows[at].map(|weight| weight * self.factors[at]);
            add(&mut rows[BIAS], &row, -self.means[at]);
            rows[at] = row;
        }
        rows[OUTPUT] = rows[OUTPUT].map(|weight| weight * UNIT);
        Network(rows)
    }
}

#[inline(always)]
fn add(sum: &mut [f32; UNITS], row: &[f32; UNITS], factor: f32) {
    for unit in 0..UNITS {
        sum[unit] += factor * row[unit];
    }
}

//! The points still to come, as a network with one hidden layer estimates them from the features.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::features::{FEATURES, features};
use super::planes::Planes;

pub const UNITS: usize = 32;
/// A row for each feature, one for the units' biases, and one for their weights in the sum.
pub const ROWS: usize = FEATURES + 2;
pub const BIAS: usize = FEATURES;
pub const OUTPUT: usize = FEATURES + 1;
/// So many units are not cut off at 0. The features reach the sum through them unchanged.
pub const LINEAR: usize = 1;

/// Left to itself the network breaks into the saved colour too readily, since it learns from narrow
/// beams. So each beam adds up to this share of that colour's count squared.
pub const THRIFT: f32 = 0.2;

/// The weights.
#[repr(align(64))]
pub struct Network(pub [[f32; UNITS]; ROWS]);

/// What the `fit` example wrote: the rows, in little-endian `f32`.
pub static FITTED: Network = {
    let numbers = include_bytes!("network.bin").as_chunks().0;
    let mut rows = [[0.0; UNITS]; ROWS];
    let mut index = 0;
    while index < ROWS * UNITS {
        rows[index / UNITS][index % UNITS] = f32::from_le_bytes(numbers[index]);
        index += 1;
    }
    Network(rows)
};

impl Network {
    /// No product is fused with a sum, so that every processor rounds alike.
    pub fn promise(&self, planes: &Planes, counts: &[u32], favourite: u8) -> f32 {
        dispatch!(Level::new(), simd => {
            let features = features(simd, planes, counts, favourite);
            let mut inputs = [0.0; FEATURES];
            for (input, feature) in inputs.iter_mut().zip(features) {
                *input = feature as i32 as f32;
            }
            self.output(simd, &inputs)
        })
    }

    /// The first sixteen numbers of a row, and the rest.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> [f32x16<S>; 2] {
        let (low, high) = self.0[row].split_at(16);
        [f32x16::from_slice(simd, low), f32x16::from_slice(simd, high)]
    }

    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, inputs: &[f32; FEATURES]) -> f32 {
        let mut sums = self.row(simd, BIAS);
        for (row, &input) in inputs.iter().enumerate() {
            let [low, high] = self.row(simd, row);
            sums = [sums[0] + low * input, sums[1] + high * input];
        }
        let floors = f32x16::from_fn(simd, |unit| if unit < LINEAR { f32::MIN } else { 0.0 });
        let [low, high] = self.row(simd, OUTPUT);
        let (low, high) = (sums[0].max(floors) * low + sums[1].max(0.0) * high).split();
        let (low, high) = (low + high).split();
        let [a, b, c, d] = (low + high).into();
        (a + b) + (c + d)
    }
}

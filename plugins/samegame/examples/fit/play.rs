//! A beam that keeps all its layers, to tell afterwards which states led to the best end.

use std::collections::HashSet;

use fearless_simd::{Level, dispatch};
use gridseek::{Rng, hash};

use crate::small::cells::SIDE;
use crate::small::features::{FEATURES, features};
use crate::small::network::{Network, THRIFT};
use crate::small::planes::{MAX_COLOURS, Planes};

/// The most states in a lesson.
const RIVALS: usize = 16;

/// What the learner sees of a state.
pub struct Sample {
    pub points: u16,
    pub features: [u16; FEATURES],
}

/// Some states of one layer. The first is on the best line.
pub struct Lesson {
    pub samples: Vec<Sample>,
    /// The share of the cells that are gone.
    pub stage: f32,
    /// The score at the end of the best line.
    pub score: f32,
}

pub struct Game {
    pub score: u32,
    pub lessons: Vec<Lesson>,
}

#[derive(Clone, Copy)]
struct State {
    planes: Planes,
    counts: [u32; MAX_COLOURS],
    points: u32,
    /// Its layer, and its place there.
    parent: (usize, usize),
}

/// A state that is yet to be built: its guide, its parent, and a cell of the group to remove.
type Candidate = (f32, (usize, usize), usize);

impl State {
    /// Half of the boards have the standard size. The commonest colour comes first.
    fn random(rng: &mut Rng) -> (State, usize) {
        let is_standard = rng.below(2) == 0;
        let mut size = |standard, least, most: usize| {
            if is_standard { standard } else { least + rng.below(most + 1 - least) }
        };
        let rows = size(15, 6, SIDE);
        let columns = size(15, 6, SIDE);
        let colours = size(5, 3, 8);
        let cells = Vec::from_iter((0..rows * columns).map(|_| rng.below(colours)));
        let count = |colour| cells.iter().filter(|&&cell| cell == colour).count() as u32;
        let mut order = Vec::from_iter(0..MAX_COLOURS);
        order.sort_by_key(|&colour| std::cmp::Reverse(count(colour)));
        let number = |cell| order.iter().position(|&colour| colour == cell).map(|it| it as u8);
        let planes =
            Planes::new(|x, y| (x < columns && y < rows).then(|| number(cells[x * rows + y]))?);
        let counts = std::array::from_fn(|number| count(order[number]));
        (State { planes, counts, points: 0, parent: (0, 0) }, colours)
    }

    fn after(mut self, parent: (usize, usize), cell: usize) -> (State, usize) {
        let (colour, size) = self.planes.remove(cell);
        self.counts[usize::from(colour)] -= size;
        (State { points: self.points + (size - 2).pow(2), parent, ..self }, size as usize)
    }
}

/// Chooses as the engine does: the best states that have a new foot of a column, and then the rest.
fn choose(mut candidates: Vec<Candidate>, layers: &[Vec<State>], width: usize) -> Vec<State> {
    candidates.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = HashSet::<u64, hash::Fast>::default();
    let mut feet = seen.clone();
    let mut novel = Vec::new();
    let mut rest = Vec::new();
    for (_, parent, cell) in candidates {
        let state = layers[parent.0][parent.1].after(parent, cell).0;
        if novel.len() == width {
            break;
        } else if seen.insert(hash::of(&state.planes)) {
            let known = feet.len();
            feet.extend(state.planes.feet().iter().map(hash::of));
            if feet.len() > known { &mut novel } else { &mut rest }.push(state);
        }
    }
    novel.into_iter().chain(rest).take(width).collect()
}

pub fn game(network: &Network, width: usize, rng: &mut Rng) -> Game {
    let (root, colours) = State::random(rng);
    let favourite = (rng.unit().powi(3) * colours as f64) as u8;
    let thrift = THRIFT * rng.unit() as f32;
    let cells = root.counts.iter().sum::<u32>() as usize;
    let mut queues = vec![Vec::new(); cells + 1];
    let mut layers = vec![vec![root]];
    let mut best = (0, (0, 0));
    for layer in 0..=cells {
        if layer > 0 {
            let wider = width as f64 * (1.0 + 6.0 * (layer as f64 / cells as f64).powi(4));
            layers.push(choose(std::mem::take(&mut queues[layer]), &layers, wider as usize));
        }
        for (index, state) in layers[layer].iter().enumerate() {
            best = best.max((state.points + if layer == cells { 1000 } else { 0 }, (layer, index)));
            for cell in state.planes.groups() {
                let (child, size) = state.after((layer, index), cell);
                let promise = network.promise(&child.planes, &child.counts[..colours], favourite);
                let savings = child.counts[usize::from(favourite)].pow(2) as f32;
                let guide = child.points as f32 + promise + thrift * savings;
                queues[layer + size].push((guide, child.parent, cell));
            }
        }
    }

    let sample = |state: &State| Sample {
        points: state.points as u16,
        features: dispatch!(Level::new(), simd => {
            features(simd, &state.planes, &state.counts[..colours], favourite)
        })
        .map(|feature| feature.min(u16::MAX.into()) as u16),
    };
    let score = best.0;
    let (mut layer, mut index) = best.1;
    let mut lessons = Vec::new();
    while layer > 0 {
        let mut rivals = Vec::from_iter((0..layers[layer].len()).filter(|&other| other != index));
        rng.shuffle(&mut rivals);
        if !rivals.is_empty() {
            let chosen = [index].into_iter().chain(rivals).take(RIVALS);
            let samples = chosen.map(|index| sample(&layers[layer][index])).collect();
            let stage = layer as f32 / cells as f32;
            lessons.push(Lesson { samples, stage, score: score as f32 });
        }
        (layer, index) = layers[layer][index].parent;
    }
    Game { score, lessons }
}

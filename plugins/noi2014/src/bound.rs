//! The most points that the cells and turns left can still earn.
//!
//! It supposes that any cells could form the best kind of path of any length. The one fact about
//! digits that it uses is that a palindrome of even length is a multiple of 11, so that 11 itself
//! is the only one that earns both bonuses.

use gridseek::Score;

use crate::paths::Scoring;

/// The most entries and steps that the exact table may take.
const MAX_TABLE: usize = 1 << 16;
const MAX_STEPS: usize = 1 << 22;

pub(crate) struct Ceilings {
    /// The most points from so many cells, with any number of turns.
    by_cells: Vec<Score>,
    /// The points and the length of the path with the most points a cell.
    best_rate: (Score, usize),
}

/// The most that a path of this legal length can earn.
fn best_points(scoring: &Scoring, length: usize) -> Score {
    if length % 2 == 1 || length == 2 {
        scoring.points(length, true, true)
    } else {
        scoring.points(length, true, false).max(scoring.points(length, false, true))
    }
}

/// The legal lengths up to `cells` at which points, or points a cell, can peak. Both are convex over
/// odd lengths and over even ones above 2, so it is the first and last few.
fn extremes(scoring: &Scoring, cells: usize) -> impl Iterator<Item = usize> {
    let low = scoring.shortest;
    let high = scoring.longest.min(cells);
    let playable = scoring.primes || scoring.palindromes;
    [low, low + 1, low + 2, high.saturating_sub(1), high]
        .into_iter()
        .filter(move |length| playable && (low..=high).contains(length))
}

impl Ceilings {
    pub fn new(scoring: &Scoring) -> Self {
        let rates =
            extremes(scoring, scoring.cells).map(|length| (best_points(scoring, length), length));
        let cross = |(points, _): (Score, usize), (_, length): (Score, usize)| {
            i128::from(points) * length as i128
        };
        let Some(best_rate) = rates.max_by(|&a, &b| cross(a, b).cmp(&cross(b, a))) else {
            return Ceilings { by_cells: Vec::new(), best_rate: (0, 1) };
        };
        let size =
            scoring.cells.min(MAX_TABLE).min((MAX_STEPS / scoring.longest).max(MAX_STEPS.isqrt()));
        let points: Vec<Score> = (scoring.shortest..=scoring.longest.min(size))
            .map(|length| best_points(scoring, length))
            .collect();
        let mut by_cells: Vec<Score> = vec![0];
        for cells in 1..=size {
            let rests = by_cells.iter().rev().skip(scoring.shortest - 1);
            let with_a_path = rests.zip(&points).map(|(rest, &path)| rest.saturating_add(path));
            by_cells.push(with_a_path.fold(by_cells[cells - 1], Score::max));
        }
        Ceilings { by_cells, best_rate }
    }

    #[inline]
    pub fn points(&self, scoring: &Scoring, cells: usize, turns: usize) -> Score {
        let by_cells = self.by_cells.get(cells).copied().unwrap_or_else(|| {
            let (points, length) = self.best_rate;
            Score::try_from(i128::from(points) * cells as i128 / length as i128)
                .unwrap_or(Score::MAX)
        });
        if turns >= cells / scoring.shortest {
            return by_cells;
        }
        let best_path = extremes(scoring, cells).map(|length| best_points(scoring, length)).max();
        by_cells.min(best_path.unwrap_or(0).saturating_mul(turns as Score))
    }
}

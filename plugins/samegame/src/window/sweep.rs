//! Going along a line again and again, and trying a change at each of its moves.

use std::ops::Range;

use gridseek::Score;
use gridseek::engine::{Line, Worker};

use super::Game;
use super::tagged::{Step, Tagged};
use crate::board::Board;

/// The temperature, as a share of the score's square root, with which the worth of one more cell in
/// the largest group grows.
const TEMPERATURE: f64 = 0.05;
/// The most nodes of trials for each move of a sweep. The first sweeps get fewer, so that they soon reach
/// the end of a long game.
const MOST_EFFORT: usize = 128;
/// The most columns that a window reaches beyond a move on either side.
const MARGIN: usize = 3;
/// The chances of one more random move: where a change begins, and before the largest group goes.
const MORE_AT_FIRST: f64 = 0.5;
const MORE_AT_LAST: f64 = 0.75;
const WHOLE_BOARD: Range<usize> = 0..usize::MAX;

/// Reports a move, which may have passed over the whole `board`. Returns whether the search goes on.
fn count_move(worker: &mut Worker<Game>, board: &Tagged) -> bool {
    let meter = worker.meter();
    meter.work(1) && meter.scanned(board.size())
}

/// A board, and the moves that were played on it.
struct Play {
    board: Tagged,
    steps: Vec<Step>,
}

impl Play {
    fn restart(&mut self, from: &Tagged) {
        self.board.copy_from(from);
        self.steps.clear();
    }

    /// Removes the group at `place`. Returns whether the search goes on.
    fn remove(&mut self, worker: &mut Worker<Game>, place: usize) -> bool {
        self.steps.push(self.board.play(place));
        count_move(worker, &self.board)
    }

    /// Removes a random group. Returns whether there was one, and the search goes on.
    fn remove_any(
        &mut self,
        worker: &mut Worker<Game>,
        columns: &Range<usize>,
        spared: Option<u8>,
    ) -> bool {
        match self.board.any_group(columns, spared, worker.rng()) {
            Some(place) => self.remove(worker, place),
            None => false,
        }
    }
}

pub struct Sweep {
    root: Tagged,
    /// The current line, and its score.
    line: Vec<Step>,
    score: Score,
    /// The size of its largest group, and the colour that is saved for that.
    largest: u32,
    saved: u8,
    /// The moves of it that are played, and the board after them.
    played: usize,
    before: Tagged,
    trial: Play,
    /// The best score of any line that it has had.
    best: Score,
    /// See [`MOST_EFFORT`].
    effort: usize,
}

impl Sweep {
    /// The most memory that it takes: three boards, and two lines with a move for every other cell.
    pub fn bytes(root: &Board) -> usize {
        3 * Tagged::bytes(root) + root.left as usize * size_of::<Step>()
    }

    pub fn new(root: &Board) -> Self {
        let most_moves = root.left as usize / 2;
        let root = Tagged::new(root);
        Sweep {
            line: Vec::with_capacity(most_moves),
            score: 0,
            largest: 0,
            saved: 0,
            played: 0,
            before: root.clone(),
            trial: Play { board: root.clone(), steps: Vec::with_capacity(most_moves) },
            best: -1,
            effort: 2,
            root,
        }
    }

    /// Tries a change, mostly, and goes on by a move.
    pub fn step(&mut self, worker: &mut Worker<Game>) {
        if self.played >= self.line.len() {
            self.go_back(worker);
        }
        // A trial plays on to the end, so far from that they are rarer.
        let moves_left = self.line.len().saturating_sub(self.played);
        let is_worth_trying = worker.rng().below(moves_left + 1) < self.effort;
        if is_worth_trying {
            self.try_change(worker);
            self.judge_trial(worker);
        }
        if let Some(step) = self.line.get(self.played) {
            self.before.play(self.before.place_of(step.pick));
            count_move(worker, &self.before);
        }
        self.played += 1;
    }

    /// Keeps the trial by Metropolis's rule: a loss with the probability exp(-loss / temperature).
    fn judge_trial(&mut self, worker: &mut Worker<Game>) {
        let temperature = TEMPERATURE * (self.score as f64).sqrt();
        let least_gain = temperature * (1.0 - worker.rng().unit()).ln();
        if (self.trial.board.score() - self.score) as f64 >= least_gain {
            self.take_trial(worker);
        }
    }

    /// Returns to the start, and takes up the best answer if another search has found it.
    fn go_back(&mut self, worker: &mut Worker<Game>) {
        self.effort = MOST_EFFORT.min(2 * self.effort);
        self.played = 0;
        self.before.copy_from(&self.root);
        if worker.best() <= Some(self.best) {
            return;
        }
        self.trial.restart(&self.root);
        for pick in worker.best_line().to_vec() {
            if !self.trial.remove(worker, self.trial.board.place_of(pick)) {
                break;
            }
        }
        self.best = self.trial.board.score();
        self.take_trial(worker);
    }

    /// Makes the trial's moves the rest of the line.
    fn take_trial(&mut self, worker: &mut Worker<Game>) {
        self.score = self.trial.board.score();
        self.line.truncate(self.played);
        self.line.append(&mut self.trial.steps);
        if let Some(largest) = self.line.iter().max_by_key(|step| step.size) {
            self.largest = largest.size;
            self.saved = largest.tags[0].colour();
        }
        if self.score > self.best {
            self.best = self.score;
            let picks = Vec::from_iter(self.line.iter().map(|step| step.pick));
            worker.offer(self.score, || Line::new().then_all(&picks));
        }
    }

    /// Plays on from `before` with a change, to the end of the game or of the search.
    fn try_change(&mut self, worker: &mut Worker<Game>) {
        self.trial.restart(&self.before);
        let mut goes_on = worker.meter().work(1);
        if self.played < self.line.len() {
            goes_on = self.follow_with_change(worker);
        }
        while goes_on {
            goes_on = self.trial.remove_any(worker, &WHOLE_BOARD, Some(self.saved))
                || worker.running() && self.trial.remove_any(worker, &WHOLE_BOARD, None);
        }
    }

    /// Plays random moves near the next one, before it or in its place, and then those of the later
    /// moves that are still possible. Returns whether the search goes on.
    fn follow_with_change(&mut self, worker: &mut Worker<Game>) -> bool {
        let Range { start, end } = self.line[self.played].columns;
        let margin = worker.rng().below(MARGIN + 1);
        let window = start.saturating_sub(margin)..end + margin;
        let is_dropped = worker.rng().below(2) == 0;
        self.trial.remove_any(worker, &window, Some(self.saved));
        self.remove_some(worker, &window, MORE_AT_FIRST);
        for number in self.played + usize::from(is_dropped)..self.line.len() {
            if self.line[number].size == self.largest {
                self.remove_some(worker, &window, MORE_AT_LAST);
            }
            if let Some(place) = self.trial.board.find(&self.line[number])
                && !self.trial.remove(worker, place)
            {
                return false;
            }
        }
        true
    }

    /// Removes random groups in the `window`, each with this `chance`, and spares the saved colour.
    fn remove_some(&mut self, worker: &mut Worker<Game>, window: &Range<usize>, chance: f64) {
        while worker.rng().unit() < chance {
            if !self.trial.remove_any(worker, window, Some(self.saved)) {
                return;
            }
        }
    }
}

//! Going along a line, and trying a change before each of its moves.

use super::detour::{Detours, Rest};
use super::game::{Game, Plan, Step};
use crate::engine::{Model, Worker};
use crate::engines::steps::list;
use crate::model::{Move, Score};

/// The most moves that a detour replaces, and that a random move does.
const LONGEST_CUT: usize = 30;
const LONGEST_BLIND_CUT: usize = 3;
/// The most that a detour is charged for a move, in the points of a mean one.
const HIGHEST_PRICE: f64 = 1.5;

pub(super) struct Sweep<M: Model> {
    /// The moves so far, and those to come.
    game: Game<M>,
    rest: Rest<M>,
    /// What the whole line should score.
    score: Score,
    /// `None` if moves do not tell their places.
    detours: Option<Detours<M>>,
    /// Whether it takes a detour to leave the rest legal, and worth the same points. If not, it plays
    /// the rest for each.
    is_trusting: bool,
    points_a_move: f64,
}

/// How a sweep has ended.
pub(super) enum End<M: Model> {
    With(Plan<M>),
    /// A detour has spoilt the rest.
    Misled,
}

impl<M: Model> Sweep<M> {
    pub fn new(worker: &mut Worker<M>, plan: &Plan<M>, is_trusting: bool) -> Self {
        let game = Game::from_root(worker);
        let mut first = Vec::new();
        list(worker, &game.node, &mut first, 1);
        let has_places = first.first().is_some_and(|mv| mv.places().is_some());
        Sweep {
            game,
            rest: Rest::of(plan.steps.clone()),
            score: plan.score,
            detours: if has_places { Some(Detours::new()) } else { None },
            is_trusting,
            points_a_move: plan.points_a_move(),
        }
    }

    pub fn has_cheap_changes(&self) -> bool {
        self.is_trusting && self.detours.is_some()
    }

    /// Tries a change, and plays the next move. Returns whether there is more to do. The `temperature`
    /// is in the points of a mean move.
    pub fn step(&mut self, worker: &mut Worker<M>, temperature: f64) -> bool {
        // By Metropolis's rule, a loss is taken with the probability exp(-loss / temperature).
        let least_gain = temperature * self.points_a_move * (1.0 - worker.rng().unit()).ln();
        if self.detours.is_some() {
            self.try_detour(worker, least_gain);
        } else {
            self.try_random_move(worker, least_gain);
        }
        let Some((mv, _)) = self.rest.pop() else { return false };
        let mut legal = Vec::new();
        self.game.list_moves(worker, &mut legal);
        legal.contains(&mv) && self.game.play(worker, mv)
    }

    pub fn offer(&self, worker: &mut Worker<M>) {
        self.game.offer(worker);
    }

    pub fn moves_played(&self) -> usize {
        self.game.steps.len()
    }

    pub fn end(self) -> End<M> {
        match self.game.into_plan() {
            Some(plan) if plan.score >= self.score => End::With(plan),
            _ => End::Misled,
        }
    }

    fn try_detour(&mut self, worker: &mut Worker<M>, least_gain: f64) {
        let Some(detours) = &mut self.detours else { return };
        let old = self.rest.cut(1 + worker.rng().below(LONGEST_CUT));
        // If the rest may run out of moves, each one has its price. That is unknown, and so is drawn.
        let highest_price = if self.is_trusting { 0.0 } else { HIGHEST_PRICE * self.points_a_move };
        let price = highest_price * worker.rng().unit();
        let worth = |way: &[Step<M>]| way.iter().map(|step| step.1 as f64 - price).sum::<f64>();
        let way = detours.best(worker, &mut self.game.node, &self.rest, price);
        let is_promising =
            |way: &&[Step<M>]| **way != old && worth(way) - worth(&old) >= least_gain;
        let Some(way) = way.filter(is_promising).map(<[_]>::to_vec) else {
            return self.rest.prepend(old);
        };
        if self.is_trusting {
            self.score += points::<M>(&way) - points::<M>(&old);
            self.rest.prepend(way);
        } else if !self.take_if_good(worker, way, least_gain) {
            self.rest.prepend(old);
        }
    }

    fn try_random_move(&mut self, worker: &mut Worker<M>, least_gain: f64) {
        let Some(mv) = worker.sample(&self.game.node) else { return };
        let old = self.rest.cut(worker.rng().below(LONGEST_BLIND_CUT + 1));
        if !self.take_if_good(worker, vec![(mv, 0)], least_gain) {
            self.rest.prepend(old);
        }
    }

    /// Plays `way`, what still fits of the rest, and random moves to the end. If that gains enough, it
    /// becomes the rest.
    fn take_if_good(&mut self, worker: &mut Worker<M>, way: Vec<Step<M>>, least_gain: f64) -> bool {
        let mut trial = Game::new(worker.model(), worker.copy(&self.game.node));
        for (mv, _) in way {
            if !trial.play(worker, mv) {
                return false;
            }
        }
        trial.follow(worker, self.rest.last_first().to_vec());
        match trial.into_plan() {
            Some(plan) if (plan.score - self.score) as f64 >= least_gain => {
                self.score = plan.score;
                self.rest = Rest::of(plan.steps);
                true
            }
            _ => false,
        }
    }
}

fn points<M: Model>(way: &[Step<M>]) -> Score {
    way.iter().map(|step| step.1).sum()
}

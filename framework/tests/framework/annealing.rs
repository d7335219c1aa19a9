//! What `anneal` gains from the places of moves, and what it declines.

use gridseek::SmallState;
use gridseek::{Engine, Error, Goal, Length, Move, Objective, Problem, Repeats, Score, Search};

use crate::toys::lattice;

const SIDE: usize = 11;

/// A walk from a corner of a square that visits no cell twice.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Walk {
    at: usize,
    visited: u128,
}

#[derive(Debug, Clone, PartialEq)]
struct Step(usize, usize);

impl Move for Step {
    fn places(&self) -> Option<(usize, usize)> {
        Some((self.0, self.1))
    }
}

impl SmallState for Walk {
    type Rules = ();
    type Move = Step;

    const REPEATS: Repeats = Repeats::Never;

    fn moves(&self, _: &()) -> impl IntoIterator<Item = Step> {
        let distance =
            |to: usize| (to / SIDE).abs_diff(self.at / SIDE) + (to % SIDE).abs_diff(self.at % SIDE);
        let around =
            [self.at + 1, self.at.wrapping_sub(1), self.at + SIDE, self.at.wrapping_sub(SIDE)];
        let is_open =
            move |&to: &usize| to < SIDE * SIDE && distance(to) == 1 && self.visited >> to & 1 == 0;
        around.into_iter().filter(is_open).map(|to| Step(self.at, to))
    }

    fn play(&mut self, _: &(), step: &Step) {
        self.at = step.1;
        self.visited |= 1 << step.1;
    }
}

/// A point for each of these cells that is visited.
struct Collect(u128, Length);

impl Objective<Walk> for Collect {
    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    fn is_answer(&self, _: &(), _: &Walk) -> bool {
        true
    }

    fn length(&self, _: &()) -> Length {
        self.1
    }

    fn score(&self, _: &(), walk: &Walk, _: u32) -> Score {
        (walk.visited & self.0).count_ones().into()
    }
}

fn best(engine: Engine, objective: Collect) -> (Score, usize) {
    let problem = Problem::new((), Walk { at: 0, visited: 1 }, objective, ());
    let outcome = Search::new(engine).nodes(300_000).run(&problem).unwrap();
    (outcome.score.unwrap(), outcome.moves.unwrap().len())
}

#[test]
fn detours_fill_a_square_that_random_walks_do_not() {
    for engine in [Engine::Anneal, Engine::Auto] {
        let (score, _) = best(engine, Collect(u128::MAX, Length::Unlimited));
        assert!(score >= 119, "{engine}: {score} of 121");
    }
    assert!(best(Engine::Nmcs, Collect(u128::MAX, Length::Unlimited)).0 < 119);
}

#[test]
fn a_detour_does_not_push_the_line_past_its_length() {
    let first_column = (0..SIDE).map(|row| 1 << (row * SIDE)).sum();
    assert_eq!(best(Engine::Anneal, Collect(first_column, Length::AtMost(6))), (7, 6));
}

#[test]
fn an_engine_that_is_not_for_a_goal_says_so() {
    for (engine, goal) in [(Engine::Anneal, Goal::LeastCost), (Engine::Explore, Goal::MostPoints)] {
        let error = Search::new(engine).run(&lattice(2, 3, goal, true)).unwrap_err();
        assert!(
            matches!(error, Error::Declined { .. }) && error.to_string().contains("points"),
            "{error}"
        );
    }
}

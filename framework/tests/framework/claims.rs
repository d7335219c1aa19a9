//! Lawful problems on which a table, a folded key or a second thread invites a false claim.

use std::ops::ControlFlow;

use gridseek::{Engine, Goal, Length, Objective, Problem, Score, Search, SmallState, Status};

use crate::toys::{Edge, lattice};

/// A walk on which a line costs its dearest edge. Its key folds one room onto another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Walk {
    room: usize,
    dearest: Score,
}

struct Map {
    edges: &'static [Edge],
    fold: (usize, usize),
}

impl SmallState for Walk {
    type Rules = Map;
    type Move = Edge;

    fn moves(&self, map: &Map) -> impl IntoIterator<Item = Edge> {
        map.edges.iter().copied().filter(|edge| edge.0 == self.room)
    }

    fn play(&mut self, _: &Map, &(_, room, cost): &Edge) {
        *self = Walk { room, dearest: self.dearest.max(cost) };
    }

    fn position(&self, map: &Map) -> Self {
        Walk { room: if self.room == map.fold.0 { map.fold.1 } else { self.room }, dearest: 0 }
    }

    fn exact_position(&self, _: &Map) -> Self {
        Walk { room: self.room, dearest: 0 }
    }
}

struct Reach(usize, Goal, Length);

impl Objective<Walk> for Reach {
    fn goal(&self) -> Goal {
        self.1
    }

    fn length(&self, _: &Map) -> Length {
        self.2
    }

    fn is_answer(&self, _: &Map, walk: &Walk) -> bool {
        walk.room == self.0
    }

    fn score(&self, _: &Map, walk: &Walk, _: u32) -> Score {
        walk.dearest
    }
}

fn problem(map: Map, end: usize, goal: Goal) -> Problem<Walk, Reach> {
    Problem::new(map, Walk { room: 0, dearest: 0 }, Reach(end, goal, Length::Unlimited), ())
}

fn rooms(line: &[Edge]) -> Vec<usize> {
    line.iter().map(|edge| edge.1).collect()
}

#[test]
fn paying_less_so_far_does_not_make_a_later_line_first() {
    let edges = &[(0, 1, 2), (0, 2, 1), (1, 3, 1), (2, 3, 1), (3, 4, 3)];
    let problem = problem(Map { edges, fold: (0, 0) }, 4, Goal::FirstLeastCost);
    for engine in [Engine::Dfs, Engine::Iddfs, Engine::Tt] {
        let outcome = Search::new(engine).run(&problem).unwrap();
        assert_eq!(
            (outcome.status, rooms(&outcome.moves.unwrap())),
            (Status::Optimal, vec![1, 3, 4])
        );
    }
}

#[test]
fn a_mirror_image_is_no_repeat_and_the_first_answer_heads_the_list() {
    let edges = &[(0, 1, 1), (0, 2, 1), (1, 2, 1), (2, 1, 1), (1, 3, 1), (2, 3, 1)];
    let problem = problem(Map { edges, fold: (2, 1) }, 3, Goal::First);
    let mut all = Vec::new();
    let listing = Search::new(Engine::Dfs).for_each_answer(&problem, |line| {
        all.push(rooms(line));
        ControlFlow::Continue(())
    });
    assert_eq!(listing.unwrap().count, 4);
    assert_eq!(all, [vec![1, 2, 3], vec![1, 3], vec![2, 1, 3], vec![2, 3]]);
    for engine in [Engine::Dfs, Engine::Iddfs, Engine::Tt] {
        assert_eq!(rooms(&Search::new(engine).run(&problem).unwrap().moves.unwrap()), all[0]);
    }
}

#[test]
fn a_goal_that_is_met_or_not_has_no_bound() {
    let outcome = Search::new(Engine::Auto).run(&lattice::<2>(3, Goal::Any, true)).unwrap();
    assert_eq!((outcome.status, outcome.score, outcome.bound), (Status::Optimal, Some(6), None));
}

#[test]
fn a_count_that_merges_states_is_exact_or_says_that_it_overflows() {
    let count = |side| Search::new(Engine::Tt).count(&lattice::<2>(side, Goal::Any, true)).unwrap();
    // 60 choose 30 fits 64 bits, and 80 choose 40 does not.
    assert_eq!((count(30).count, count(30).complete), (118_264_581_564_861_424, true));
    assert!(!count(40).complete);
}

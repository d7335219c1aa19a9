//! A pruner that narrows a cursor cuts what it would have cut move by move.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gridseek::{Engine, Goal, Problem, Pruner, Search, Status, Step, Verdict};

use crate::toys::{Corner, EXACT, InOrder, Lattice};

const SIDE: u32 = 4;

/// Bars the last of three axes, and counts the moves that it is asked about.
struct Flat<'a, const NARROWS: bool>(&'a AtomicU64);

impl<const NARROWS: bool> Pruner<Lattice<3>> for Flat<'_, NARROWS> {
    const NAME: &'static str = "flat";
    const NARROWS_ALL: bool = NARROWS;

    fn before(&self, _: &u32, _: &Lattice<3>, step: &Step<usize>) -> Verdict {
        self.0.fetch_add(1, Relaxed);
        Verdict::cut_if(*step.mv == 2)
    }

    fn narrow(
        &self,
        _: &u32,
        at: &Lattice<3>,
        cursor: &mut usize,
        previous: Option<&usize>,
        _: u32,
    ) -> u32 {
        assert!(previous.is_none_or(|&axis| at.0[axis] > 0), "that move did not lead here");
        *cursor -= usize::from(NARROWS);
        NARROWS.into()
    }
}

/// The status, the score, the moves cut by `flat` and the times that it was asked.
fn run<const NARROWS: bool>(search: &Search, goal: Goal) -> (Status, Option<i64>, u64, u64) {
    let (asked, corner) = (AtomicU64::new(0), Corner { goal, reachable: true });
    let problem = Problem::new(SIDE, Lattice([0; 3]), corner, (Flat::<NARROWS>(&asked), InOrder));
    let outcome = search.run(&problem).unwrap();
    let cuts = outcome.stats.pruned.iter().find(|cuts| cuts.0 == "flat").map_or(0, |cuts| cuts.1);
    (outcome.status, outcome.score, cuts, asked.load(Relaxed))
}

#[test]
fn depth_first_engines_cut_the_same_moves_without_asking() {
    for engine in EXACT {
        let search = Search::new(engine).threads(1);
        let (status, _, cuts, asked) = run::<false>(&search, Goal::Any);
        assert!(status == Status::Infeasible && cuts > 0 && asked > cuts, "{engine}");
        assert_eq!(run::<true>(&search, Goal::Any), (status, None, cuts, 0), "{engine}");
    }
}

#[test]
fn a_list_that_was_not_narrowed_is_still_judged() {
    for &engine in Engine::ALL {
        for search in [Search::new(engine), Search::new(engine).without("in-order")] {
            let (_, score, ..) = run::<true>(&search.nodes(20_000), Goal::MostPoints);
            assert_eq!(score, Some((2 * SIDE).into()), "{engine}");
        }
    }
    let search = Search::new(Engine::Dfs).without("in-order");
    assert_eq!(run::<true>(&search, Goal::Any).0, Status::Infeasible);
}

#[test]
fn a_pruner_that_is_off_does_not_narrow() {
    let search = Search::new(Engine::Dfs).without("flat").without("in-order");
    assert_eq!(run::<true>(&search, Goal::Any).0, Status::Optimal);
}

//! A pruner that narrows a cursor cuts what it would have cut move by move.

use gridseek::{Engine, Goal, Search, Status};

use crate::toys::{EXACT, engines_for, lattice};

const SIDE: u32 = 4;

/// The status, the score, the moves that the last axis lost, and the times that its pruner was asked.
fn run(narrows: bool, search: &Search, goal: Goal) -> (Status, Option<i64>, u64, u64) {
    let mut problem = lattice(3, SIDE, goal, true);
    problem.rules.pruners =
        if narrows { &["flat-at-once", "in-order"] } else { &["flat", "in-order"] };
    let outcome = search.run(&problem).unwrap();
    let cuts = outcome.stats.pruned.iter().filter(|cuts| cuts.0.starts_with("flat"));
    (outcome.status, outcome.score, cuts.map(|cuts| cuts.1).sum(), problem.rules.asked.into_inner())
}

#[test]
fn depth_first_engines_cut_the_same_moves_without_asking() {
    for engine in EXACT {
        let search = Search::new(engine).threads(1);
        let (status, _, cuts, asked) = run(false, &search, Goal::Any);
        assert!(status == Status::Infeasible && cuts > 0 && asked > cuts, "{engine}");
        assert_eq!(run(true, &search, Goal::Any), (status, None, cuts, 0), "{engine}");
    }
}

#[test]
fn a_list_that_was_not_narrowed_is_still_judged() {
    for engine in engines_for(Goal::MostPoints) {
        for search in [Search::new(engine), Search::new(engine).without("in-order")] {
            let (_, score, ..) = run(true, &search.nodes(20_000), Goal::MostPoints);
            assert_eq!(score, Some((2 * SIDE).into()), "{engine}");
        }
    }
    let search = Search::new(Engine::Dfs).without("in-order");
    assert_eq!(run(true, &search, Goal::Any).0, Status::Infeasible);
}

#[test]
fn a_pruner_that_is_off_does_not_narrow() {
    let search = Search::new(Engine::Dfs).without("flat-at-once").without("in-order");
    assert_eq!(run(true, &search, Goal::Any).0, Status::Optimal);
}

#[test]
fn a_pruner_still_narrows_when_another_is_off() {
    let (_, _, cuts, asked) = run(true, &Search::new(Engine::Dfs).without("in-order"), Goal::Any);
    assert!(cuts > 0 && asked == 0);
}

//! What the engines claim, on the cases that invite a false claim.

use std::ops::ControlFlow;

use crate::toys::{Edge, Maze, engines_for, lattice, maze, walk};
use gridseek::{Engine, Error, Goal, Length, Score, Search, Status, Stop};
use petgraph::graphmap::DiGraphMap;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn mazes(nodes: usize, edges: std::ops::Range<usize>) -> impl Strategy<Value = Maze> {
    let edges = prop::collection::btree_map((0..nodes, 0..nodes), 1..4i64, edges);
    let edges = edges.prop_map(|edges| {
        Vec::from_iter(edges.into_iter().map(|((from, to), weight)| (from, to, weight)))
    });
    (edges.prop_shuffle(), prop::collection::vec(0..nodes, 1..3)).prop_map(|(edges, ends)| Maze {
        edges,
        ends,
        ..Maze::default()
    })
}

proptest! {
    #![proptest_config(config(100))]
    #[test]
    fn least_costs_are_dijkstras(maze in mazes(60, 100..200)) {
        let mut graph: DiGraphMap<usize, Score> = maze.edges.iter().copied().collect();
        graph.add_node(0);
        let costs = petgraph::algo::dijkstra(&graph, 0, None, |edge| *edge.2);
        let least = maze.ends.iter().filter_map(|end| costs.get(end).copied()).min();
        let problem = walk(maze, Goal::LeastCost, Length::Unlimited);
        for engine in [Engine::Auto, Engine::Tt, Engine::Astar, Engine::Bfs] {
            let outcome = Search::new(engine).run(&problem).unwrap();
            prop_assert_eq!((outcome.score, outcome.status.is_proved()), (least, true));
        }
    }
}

#[test]
fn play_that_repeats_ends_with_the_right_proof() {
    let ring: Vec<Edge> =
        (0..9).flat_map(|node| [(node, (node + 1) % 9, 1), (node, (node + 8) % 9, 1)]).collect();
    for engine in
        [Engine::Dfs, Engine::Iddfs, Engine::Tt, Engine::Astar, Engine::Restart, Engine::Beam]
    {
        for (end, expected) in [(6, (Status::Optimal, Some(3))), (9, (Status::Infeasible, None))] {
            let problem = walk(maze(&ring, end), Goal::LeastCost, Length::Unlimited);
            let outcome = Search::new(engine).without("no-return").run(&problem).unwrap();
            assert_eq!((outcome.status, outcome.score), expected, "{engine}");
        }
    }
}

#[test]
fn a_playout_in_a_circle_ends() {
    let problem =
        walk(maze(&[(0, 1, 1), (1, 2, 1), (2, 0, 1)], 3), Goal::LeastCost, Length::Unlimited);
    let outcome = Search::new(Engine::Nmcs).nodes(50_000).run(&problem).unwrap();
    assert_eq!((outcome.status, outcome.stop), (Status::Unknown, Stop::Nodes));
}

#[test]
fn what_a_pruner_needs_raises_the_next_threshold() {
    // In the first passes every line is cut by `far` alone.
    let line = maze(&[(0, 1, 1), (1, 2, 1), (2, 3, 1), (3, 4, 1)], 4);
    for goal in [Goal::LeastCost, Goal::Any, Goal::MostPoints] {
        let outcome =
            Search::new(Engine::Iddfs).run(&walk(line.clone(), goal, Length::AtMost(9))).unwrap();
        assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(4)));
    }
}

#[test]
fn a_table_entry_does_not_cut_a_visit_with_more_points_or_more_moves() {
    // Node 2 is first reached poor, then rich but late, and then in time.
    let edges =
        [(0, 2, 1), (0, 1, 9), (1, 5, 9), (5, 2, 9), (0, 6, 2), (6, 2, 2), (2, 3, 1), (3, 4, 1)];
    let problem = walk(maze(&edges, 4), Goal::MostPoints, Length::AtMost(4));
    assert_eq!(Search::new(Engine::Tt).without("far").run(&problem).unwrap().score, Some(6));
}

#[test]
fn a_pruner_that_reads_the_previous_move_is_sound_where_states_merge() {
    let mut problem = lattice(3, 2, Goal::Any, true);
    problem.rules.pruners = &["in-order"];
    for engine in engines_for(Goal::Any) {
        let outcome = Search::new(engine).nodes(100_000).run(&problem).unwrap();
        assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(6)), "{engine}");
    }
}

#[test]
fn a_partial_list_gives_up_the_proof() {
    // The cheap way passes through the node whose list ends early.
    let edges = [(0, 1, 1), (1, 2, 1), (0, 2, 9)];
    for engine in engines_for(Goal::LeastCost) {
        for (end, expected) in [(2, Status::Feasible), (3, Status::Unknown)] {
            let problem = walk(
                Maze { partial_at: Some(1), ..maze(&edges, end) },
                Goal::LeastCost,
                Length::Unlimited,
            );
            let outcome = Search::new(engine).nodes(5000).run(&problem).unwrap();
            assert_eq!(outcome.status, expected, "{engine}");
            assert!(outcome.bound.is_none_or(|bound| end == 3 || bound <= 2), "{engine}");
        }
    }
}

#[test]
fn only_a_search_in_order_proves_an_answer_first() {
    for engine in [Engine::Restart, Engine::Beam, Engine::Astar, Engine::Nmcs] {
        let outcome = Search::new(engine).run(&lattice(3, 2, Goal::First, true)).unwrap();
        assert_eq!((outcome.status, outcome.stop), (Status::Feasible, Stop::Finished), "{engine}");
    }
}

#[test]
fn answers_are_listed_in_order_without_the_pruners_that_drop_them() {
    let mut problem = lattice(3, 1, Goal::Any, true);
    problem.rules.pruners = &["in-order"];
    let mut lines = Vec::new();
    let census = Search::new(Engine::Auto).for_each_answer(&problem, |moves| {
        lines.push(moves.to_vec());
        ControlFlow::Continue(())
    });
    assert!(census.unwrap().complete);
    assert_eq!(lines, [[2, 1, 0], [2, 0, 1], [1, 2, 0], [1, 0, 2], [0, 2, 1], [0, 1, 2]]);
}

#[test]
fn threads_count_each_answer_once() {
    // 15! / (5! 5! 5!) lines lead to the corner.
    let census =
        Search::new(Engine::Auto).threads(8).count(&lattice(3, 5, Goal::Any, true)).unwrap();
    assert_eq!((census.count, census.complete), (756_756, true));
}

#[test]
fn mistakes_in_a_request_come_back_as_values() {
    let problem = walk(Maze::default(), Goal::LeastCost, Length::Unlimited);
    let error = Search::new(Engine::Dfs).without("near").run(&problem).unwrap_err();
    assert_eq!(error.to_string(), "unknown pruner `near`; choose from: far, no-return");
    assert!(matches!(Search::new(Engine::Dfs).count(&problem), Err(Error::Usage(_))));
}

//! Lawful problems on which a table, a folded key or a second thread invites a false claim.

use std::ops::ControlFlow;

use gridseek::{Engine, Goal, Length, Score, Search, Status};

use crate::toys::{EXACT, Edge, Maze, engines_for, lattice, maze, walk};

fn rooms(line: &[Edge]) -> Vec<usize> {
    line.iter().map(|edge| edge.1).collect()
}

#[test]
fn paying_less_so_far_does_not_make_a_later_line_first() {
    let edges = &[(0, 1, 2), (0, 2, 1), (1, 3, 1), (2, 3, 1), (3, 4, 3)];
    let problem = walk(
        Maze { takes_maximum: true, ..maze(edges, 4) },
        Goal::FirstLeastCost,
        Length::Unlimited,
    );
    for engine in EXACT {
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
    let problem =
        walk(Maze { keys: vec![0, 1, 1], ..maze(edges, 3) }, Goal::First, Length::Unlimited);
    let mut all = Vec::new();
    let listing = Search::new(Engine::Dfs).for_each_answer(&problem, |line| {
        all.push(rooms(line));
        ControlFlow::Continue(())
    });
    assert_eq!(listing.unwrap().count, 4);
    assert_eq!(all, [vec![1, 2, 3], vec![1, 3], vec![2, 1, 3], vec![2, 3]]);
    for engine in EXACT {
        assert_eq!(rooms(&Search::new(engine).run(&problem).unwrap().moves.unwrap()), all[0]);
    }
}

#[test]
fn a_goal_that_is_met_or_not_has_no_bound() {
    let outcome = Search::new(Engine::Auto).run(&lattice(2, 3, Goal::Any, true)).unwrap();
    assert_eq!((outcome.status, outcome.score, outcome.bound), (Status::Optimal, Some(6), None));
}

#[test]
fn a_count_goes_on_when_its_table_is_full() {
    let count = |search: Search| search.count(&lattice(4, 8, Goal::Any, true)).unwrap();
    let roomy = count(Search::new(Engine::Tt));
    let tight = count(Search::new(Engine::Tt).memory(roomy.stats.peak_memory / 2).nodes(5_000_000));
    // 32! / 8!^4
    assert_eq!((tight.count, tight.complete), (99_561_092_450_391_000, true));
    assert!(tight.stats.nodes > roomy.stats.nodes, "nothing was forgotten");
}

#[test]
#[ignore = "a long sweep"]
fn a_count_that_only_repeats_itself_stops_for_memory() {
    let search = Search::new(Engine::Auto).memory(1 << 17).nodes(2_000_000_000);
    let census = search.count(&lattice(8, 3, Goal::Any, true)).unwrap();
    assert_eq!((census.complete, census.stop), (false, gridseek::Stop::Memory));
}

#[test]
fn a_count_that_merges_states_is_exact_or_says_that_it_overflows() {
    let count = |side| Search::new(Engine::Tt).count(&lattice(2, side, Goal::Any, true)).unwrap();
    // 60 choose 30 fits 64 bits, and 80 choose 40 does not.
    assert_eq!((count(30).count, count(30).complete), (118_264_581_564_861_424, true));
    assert!(!count(40).complete);
}

/// A lattice of 12 x 12 unit moves with no bound. From its far corner two chains with an exact bound
/// lead to the end: one of so many unit `moves`, and one of fewer moves that costs half as much again.
fn lattice_with_a_tail(moves: usize) -> Maze {
    let right = (0..144).filter(|cell| cell % 12 < 11).map(|cell| (cell, cell + 1, 1));
    let mut edges = Vec::from_iter(right.chain((0..132).map(|cell| (cell, cell + 12, 1))));
    let cost = moves as Score;
    let dear = 145 + moves;
    let end = 146 + moves;
    edges.extend([(143, 144, 1), (144, dear, 3 * cost / 2), (dear, end, 0), (144 + moves, end, 0)]);
    edges.extend((144..144 + moves).map(|node| (node, node + 1, 1)));
    let to_come = [0; 144].into_iter().chain((0..=cost).rev()).collect();
    Maze { to_come, ..maze(&edges, end) }
}

#[test]
fn a_helpers_bound_beyond_the_leads_threshold_is_no_proof() {
    for moves in [100, 1000, 5000] {
        let problem = walk(lattice_with_a_tail(moves), Goal::LeastCost, Length::Unlimited);
        let outcome = Search::new(Engine::Auto).run(&problem.recommend(Engine::Iddfs)).unwrap();
        assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(23 + moves as Score)));
    }
}

#[test]
fn the_moves_that_a_pruner_needs_may_cost_nothing() {
    let edges = [(0, 4, 1), (0, 1, 0), (1, 2, 0), (2, 3, 0), (3, 4, 0)];
    let problem = walk(maze(&edges, 4), Goal::LeastCost, Length::Unlimited);
    for engine in EXACT.into_iter().chain([Engine::Auto, Engine::Astar, Engine::Bfs]) {
        let outcome = Search::new(engine).run(&problem).unwrap();
        assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(0)), "{engine}");
    }
}

#[test]
fn an_exact_length_may_need_the_way_back() {
    let problem = walk(maze(&[(0, 1, 1), (1, 0, 1)], 1), Goal::Any, Length::Exactly(3));
    for engine in engines_for(Goal::Any) {
        let outcome = Search::new(engine).nodes(1000).run(&problem).unwrap();
        assert_eq!(outcome.moves.map(|line| rooms(&line)), Some(vec![1, 0, 1]), "{engine}");
    }
}

#[test]
fn a_count_does_not_merge_states_that_only_share_their_best_result() {
    // The 3-colourings of a ring of six, a vertex a move. The key is the number of coloured vertices.
    let mut colourings = vec![Vec::new()];
    let mut ring = Maze::default();
    while let Some(colours) = colourings.get(ring.keys.len()).cloned() {
        let node = ring.keys.len();
        let done = colours.len();
        let fits = |it| colours.last() != Some(&it) && (done != 5 || colours[0] != it);
        for colour in (0..3).filter(|&colour| done < 6 && fits(colour)) {
            ring.edges.push((node, colourings.len(), 1));
            colourings.push([&colours[..], &[colour]].concat());
        }
        ring.keys.push(done);
        ring.ends.extend((done == 6).then_some(node));
    }
    let census = Search::new(Engine::Tt).count(&walk(ring, Goal::Any, Length::Unlimited)).unwrap();
    assert_eq!((census.count, census.complete), (66, true));
}

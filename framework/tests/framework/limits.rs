//! Limits, cancelling, watching, and what a seed fixes.

use std::sync::mpsc;
use std::time::Duration;

use gridseek::{Cancel, Engine, Goal, Score, Search, Status, Stop};

use crate::toys::{EXACT, endless, engines_for, lattice};

#[test]
fn a_search_that_is_cut_short_claims_nothing() {
    for (&engine, threads) in
        engines_for(Goal::First).iter().flat_map(|engine| [(engine, 1), (engine, 3)])
    {
        for goal in [Goal::First, Goal::LeastCost] {
            let search = Search::new(engine).threads(threads);
            for (search, stop) in [
                (search.clone().nodes(5000), Stop::Nodes),
                (search.time(Duration::from_millis(20)), Stop::Time),
            ] {
                let outcome = search.run(&endless(goal)).unwrap();
                assert_eq!((outcome.status, outcome.stop), (Status::Unknown, stop), "{engine}");
            }
        }
    }
}

#[test]
fn one_thread_stops_at_the_node_limit() {
    for engine in engines_for(Goal::Any) {
        let nodes = Search::new(engine).nodes(12_345).run(&endless(Goal::Any)).unwrap().stats.nodes;
        assert!((12_345..12_350).contains(&nodes), "{engine}: {nodes}");
    }
}

#[test]
fn no_engine_holds_more_than_the_memory_limit() {
    for engine in engines_for(Goal::Any) {
        let outcome =
            Search::new(engine).memory(200_000).nodes(400_000).run(&endless(Goal::Any)).unwrap();
        assert!(outcome.stats.peak_memory <= 200_000, "{engine}");
        // A playout of `nrpa` keeps every move that it could have made, and here it never ends.
        let must_stop = matches!(engine, Engine::Astar | Engine::Bfs | Engine::Nrpa);
        assert_eq!(outcome.stop, if must_stop { Stop::Memory } else { Stop::Nodes }, "{engine}");
    }
}

#[test]
fn a_full_table_replaces_entries_and_still_proves() {
    let problem = lattice(4, 8, Goal::Any, false);
    let [roomy, tight] = [64 << 20, 500_000]
        .map(|bytes| Search::new(Engine::Tt).memory(bytes).run(&problem).unwrap());
    // The root, and then each edge of the lattice once.
    assert_eq!((roomy.status, roomy.stats.nodes), (Status::Infeasible, 1 + 4 * 8 * 9 * 9 * 9));
    assert_eq!(tight.status, Status::Infeasible);
    assert!(tight.stats.nodes > roomy.stats.nodes);
}

#[test]
fn a_stack_that_outgrows_the_memory_limit_stops_the_search() {
    let outcome = Search::new(Engine::Dfs)
        .memory(100_000)
        .run(&lattice(1, 1_000_000, Goal::Any, true))
        .unwrap();
    assert_eq!((outcome.status, outcome.stop), (Status::Unknown, Stop::Memory));
}

#[test]
fn an_answer_200_000_moves_deep_overflows_no_stack() {
    let problem = lattice(1, 200_000, Goal::First, true);
    for engine in engines_for(Goal::First) {
        let outcome = Search::new(engine).threads(2).run(&problem).unwrap();
        assert_eq!(outcome.moves.map(|moves| moves.len()), Some(200_000), "{engine}");
    }
}

#[test]
fn a_long_dive_does_not_copy_its_line_at_every_step() {
    for engine in [Engine::Dfs, Engine::Beam, Engine::Nmcs] {
        let outcome = Search::new(engine)
            .nodes(250_000)
            .run(&lattice(1, 100_000, Goal::MostPoints, true))
            .unwrap();
        assert_eq!(
            (outcome.score, outcome.moves.map(|moves| moves.len())),
            (Some(100_000), Some(100_000)),
            "{engine}"
        );
        assert!(outcome.stats.improvements.len() < 20_000, "{engine}");
    }
}

#[test]
fn another_thread_can_watch_and_cancel() {
    for engine in engines_for(Goal::MostPoints) {
        let cancel = Cancel::new();
        let (sender, scores) = mpsc::channel();
        let search = Search::new(engine).threads(2).cancel_with(&cancel);
        let canceller = std::thread::spawn(move || {
            let seen = scores.iter().find(|&score| score >= 3);
            cancel.cancel();
            seen
        });
        let outcome = search.watch(&endless(Goal::MostPoints), |improvement, moves| {
            assert_eq!(improvement.score, moves.len() as Score);
            sender.send(improvement.score).ok();
        });
        let outcome = outcome.unwrap();
        assert_eq!((outcome.status, outcome.stop), (Status::Feasible, Stop::Interrupt), "{engine}");
        assert!(outcome.score >= canceller.join().unwrap(), "{engine}");
    }
}

#[test]
fn a_seed_fixes_the_run_and_more_nodes_never_do_worse() {
    let mut problem = lattice(12, 4, Goal::MostPoints, true);
    problem.rules.is_rugged = true;
    for engine in engines_for(Goal::MostPoints) {
        let run = |nodes| {
            let outcome = Search::new(engine).seed(5).nodes(nodes).run(&problem).unwrap();
            (outcome.score, outcome.moves, outcome.stats.nodes)
        };
        assert_eq!(run(20_000), run(20_000), "{engine}");
        let scores = [30, 100, 1000, 3000, 10_000, 100_000].map(|nodes| run(nodes).0);
        assert!(scores.is_sorted() && scores[0] < scores[5], "{engine}: {scores:?}");
    }
}

/// The number of threads that judge states in a search.
fn threads_at_work(search: Search) -> usize {
    let mut problem = endless(Goal::Any);
    problem.rules.threads = Some(Default::default());
    search.run(&problem).unwrap();
    problem.rules.threads.unwrap().into_inner().unwrap().len()
}

#[test]
fn a_long_search_uses_its_threads() {
    for engine in
        [Engine::Dfs, Engine::Iddfs, Engine::Tt, Engine::Restart, Engine::Beam, Engine::Nmcs]
    {
        let threads = threads_at_work(Search::new(engine).threads(3).nodes(1_000_000));
        assert!((2..=3).contains(&threads), "{engine}");
    }
}

#[test]
fn at_most_16_threads_a_core_are_started() {
    let most = 16 * std::thread::available_parallelism().unwrap().get();
    let search = Search::new(Engine::Restart).threads(8 * most).nodes(2_000_000);
    assert!((2..=most).contains(&threads_at_work(search)));
}

#[test]
fn an_inner_search_obeys_the_outer_limits_and_a_list_ended_by_them_proves_nothing() {
    let mut problem = lattice(0, 0, Goal::Any, false);
    problem.rules.is_nested = true;
    for engine in EXACT.into_iter().chain([Engine::Beam, Engine::Astar, Engine::Restart]) {
        let outcome = Search::new(engine).nodes(9000).run(&problem).unwrap();
        assert_eq!((outcome.status, outcome.stop), (Status::Unknown, Stop::Nodes), "{engine}");
        assert!((9000..9010).contains(&outcome.stats.nodes), "{engine}");
        let outcome = Search::new(engine).time(Duration::from_millis(10)).run(&problem).unwrap();
        assert_eq!((outcome.status, outcome.stop), (Status::Unknown, Stop::Time), "{engine}");
    }
}

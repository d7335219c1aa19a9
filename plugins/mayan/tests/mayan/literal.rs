//! The engines against a solver that reads the rules literally and shares nothing with the plugin.

use std::collections::HashSet;

use gridseek::{Engine, Puzzle, Search, Settings, Status, conformance};
use gridseek_mayan::Mayan;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Five columns, each from the bottom up.
type Columns = Vec<Vec<u32>>;

fn settle(columns: &mut Columns) {
    loop {
        let at = |(x, y): (usize, usize)| columns.get(x).and_then(|column| column.get(y)).copied();
        let triples = (0..5).flat_map(|x| {
            (0..7).flat_map(move |y| {
                [[(x, y), (x + 1, y), (x + 2, y)], [(x, y), (x, y + 1), (x, y + 2)]]
            })
        });
        let runs = triples.filter(|&[a, b, c]| at(a).is_some() && at(a) == at(b) && at(b) == at(c));
        let mut doomed: Vec<_> = runs.flatten().collect();
        if doomed.is_empty() {
            return;
        }
        doomed.sort();
        doomed.dedup();
        for &(x, y) in doomed.iter().rev() {
            _ = columns[x].remove(y);
        }
    }
}

fn first_answer(
    columns: &Columns,
    moves: u32,
    failed: &mut HashSet<(Columns, u32)>,
) -> Option<String> {
    if moves == 0 {
        return columns.iter().all(Vec::is_empty).then(String::new);
    } else if !failed.insert((columns.clone(), moves)) {
        return None;
    }
    let blocks =
        (0..5).flat_map(|x| (0..columns[x].len()).flat_map(move |y| [(x, y, 1), (x, y, -1)]));
    blocks.into_iter().find_map(|(x, y, g)| {
        let to = x.checked_add_signed(g).filter(|&to| to < 5)?;
        let mut next = columns.clone();
        if y < next[to].len() {
            (next[x][y], next[to][y]) = (next[to][y], next[x][y]);
        } else {
            let block = next[x].remove(y);
            next[to].push(block);
        }
        settle(&mut next);
        Some(format!("{x} {y} {g}\n{}", first_answer(&next, moves - 1, failed)?))
    })
}

fn board(seed: u64, blocks: usize, solvable: bool) -> Columns {
    let settings =
        Settings::new().with("moves", 2).with("blocks", blocks).with("solvable", solvable);
    let text = Mayan::generate(&mut gridseek::Rng::new(seed), &settings).unwrap().to_string();
    let column = |line: &str| {
        line.split(' ').map(|colour| colour.parse().unwrap()).filter(|&colour| colour > 0).collect()
    };
    text.lines().skip(1).map(column).collect()
}

#[test]
fn every_engine_agrees_with_the_literal_solver() {
    let config = Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(2011),
        failure_persistence: None,
        ..Config::default()
    };
    let with_an_answer = std::cell::Cell::new(0);
    let cases =
        (any::<u64>(), 3..12usize, prop::bool::weighted(0.7), 1..5u32, prop::bool::weighted(0.3));
    let result =
        TestRunner::new(config).run(&cases, |(seed, blocks, solvable, moves, shortest)| {
            let columns = board(seed, blocks, solvable);
            let lengths = if shortest { 0..=moves } else { moves..=moves };
            let expected = lengths
                .into_iter()
                .find_map(|moves| first_answer(&columns, moves, &mut HashSet::new()));
            with_an_answer.set(with_an_answer.get() + usize::from(expected.is_some()));

            let lines = columns.iter().map(|column| {
                column.iter().map(|colour| format!("{colour} ")).collect::<String>() + "0\n"
            });
            let settings =
                Settings::new().with("goal", if shortest { "shortest" } else { "exact" });
            let mayan = Mayan::read(
                format!("{moves}\n{}", lines.collect::<String>()).as_bytes(),
                &settings,
            )
            .unwrap();
            for engine in [Engine::Dfs, Engine::Iddfs, Engine::Tt] {
                for off in [None, Some("left-swap"), Some("colour-count"), Some("transport")] {
                    let search = off.into_iter().fold(Search::new(engine), Search::without);
                    let outcome = search.solve(&mayan).unwrap();
                    prop_assert!(outcome.status.is_proved());
                    prop_assert_eq!(
                        &outcome.moves.map(|moves| mayan.answer(&moves).to_string()),
                        &expected
                    );
                }
            }
            for engine in [Engine::Restart, Engine::Beam, Engine::Astar] {
                let outcome = Search::new(engine).solve(&mayan).unwrap();
                prop_assert_eq!(
                    outcome.score,
                    expected.as_ref().map(|answer| answer.lines().count() as i64)
                );
                prop_assert_eq!(outcome.status == Status::Infeasible, expected.is_none());
            }
            Ok(())
        });
    result.unwrap();
    assert!((50..130).contains(&with_an_answer.get()), "{}", with_an_answer.get());
}

#[test]
fn obeys_the_laws() {
    for (goal, solvable) in [("exact", true), ("exact", false), ("shortest", true)] {
        let settings =
            Settings::new().with("goal", goal).with("solvable", solvable).with("blocks", 7);
        let instances = conformance::generate::<Mayan>(&settings, 8).unwrap();
        assert_eq!(conformance::check::<Mayan>(&settings, &instances).unwrap().gaps(), [""; 0]);
    }
}

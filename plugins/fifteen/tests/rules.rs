//! The rules, the laws and the lengths of answers.

use std::collections::HashMap;

use gridseek::{Engine, Puzzle, Search, Settings, Status, conformance};
use gridseek_fifteen::Fifteen;

fn read(text: &str, goal: &str) -> Result<Fifteen, String> {
    Fifteen::read(text.as_bytes(), &Settings::new().with("goal", goal))
        .map_err(|error| error.to_string())
}

#[test]
fn obeys_the_laws() {
    for (goal, steps) in [("blank-last", 0), ("blank-last", 7), ("blank-first", 12)] {
        let settings = Settings::new().with("goal", goal).with("steps", steps);
        conformance::check::<Fifteen>(
            &settings,
            &conformance::generate::<Fifteen>(&settings, 3).unwrap(),
        )
        .unwrap();
    }
}

#[test]
fn lengths_are_those_of_a_breadth_first_search() {
    let mut queue = vec![Vec::from_iter(0..16usize)];
    let mut distances = HashMap::from([(queue[0].clone(), 0)]);
    for done in 0..60_000 {
        let (board, distance) = (queue[done].clone(), distances[&queue[done]]);
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        for to in (0..16usize)
            .filter(|to| (to / 4).abs_diff(blank / 4) + (to % 4).abs_diff(blank % 4) == 1)
        {
            let mut next = board.clone();
            next.swap(blank, to);
            distances.entry(next.clone()).or_insert_with(|| {
                queue.push(next);
                distance + 1
            });
        }
    }
    for board in queue.iter().step_by(997) {
        let fifteen =
            read(&board.iter().map(|tile| format!("{tile} ")).collect::<String>(), "blank-first")
                .unwrap();
        for engine in [Engine::Iddfs, Engine::Tt, Engine::Astar] {
            let outcome = Search::new(engine).solve(&fifteen).unwrap();
            assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(distances[board])));
        }
    }
}

#[test]
fn parity_settles_an_unreachable_goal_at_once_and_names_the_other() {
    let fifteen = read("1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "blank-last").unwrap();
    for &engine in Engine::ALL {
        let outcome = Search::new(engine).solve(&fifteen).unwrap();
        assert_eq!((outcome.status, outcome.stats.nodes), (Status::Infeasible, 1));
        assert!(outcome.refutation.unwrap().ends_with("--set goal=blank-first"));
    }
}

#[test]
fn bad_tiles_and_bad_steps_are_named() {
    assert_eq!(
        read("1 2 3\n2", "blank-last").unwrap_err(),
        "line 2, column 1: the tile 2 is repeated"
    );
    assert_eq!(
        read("16", "blank-last").unwrap_err(),
        "line 1, column 1: tile 1 of 16 must be from 0 to 15, not 16"
    );
    let fifteen = read("1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15", "blank-last").unwrap();
    let check = |text: &str| {
        fifteen
            .check(&fifteen.read_answer(text.as_bytes()).unwrap().unwrap())
            .map_err(|why| why.to_string())
    };
    assert_eq!(check("Answer:\nr R\n"), Ok(2));
    assert_eq!(check("RD").unwrap_err(), "move 2: `D` takes the blank off the board");
    assert_eq!(check("R").unwrap_err(), "the tiles do not end in the goal's order");
}

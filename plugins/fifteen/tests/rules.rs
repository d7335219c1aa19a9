//! The rules, the laws and the lengths of answers.

use std::collections::HashSet;

use gridseek::tables::Tables;
use gridseek::{Engine, Puzzle, Search, Settings, Status, conformance};
use gridseek_fifteen::Fifteen;

fn read(text: &str, goal: &str) -> Result<Fifteen, String> {
    Fifteen::read(text.as_bytes(), &Settings::new().with("goal", goal))
        .map_err(|error| error.to_string())
}

#[test]
fn obeys_the_laws() {
    for (goal, rows, tables) in [("blank-last", 3, "small"), ("blank-first", 4, "none")] {
        let settings = Settings::new().with("goal", goal).with("rows", rows).with("tables", tables);
        let mut instances = Vec::new();
        for steps in [0, 7, 16] {
            let settings = settings.clone().with("steps", steps);
            instances.extend(conformance::generate::<Fifteen>(&settings, 1).unwrap());
        }
        let checked = conformance::check::<Fifteen>(&settings, &instances).unwrap();
        if tables == "small" {
            assert!(checked.has_reached(conformance::Law::Tables));
            assert_eq!(checked.gaps(), [""; 0]);
        }
    }
}

/// The first so many boards that a breadth-first search reaches from `goal`, with their distances.
fn nearest(goal: &[usize], columns: usize, count: usize) -> Vec<(String, i64)> {
    let mut queue = vec![(goal.to_vec(), 0)];
    let mut seen = HashSet::from([goal.to_vec()]);
    for done in 0..count {
        let (board, distance) = queue[done].clone();
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        let apart = |to: usize| {
            (to / columns).abs_diff(blank / columns) + (to % columns).abs_diff(blank % columns)
        };
        for to in (0..board.len()).filter(|&to| apart(to) == 1) {
            let mut next = board.clone();
            next.swap(blank, to);
            queue.extend(seen.insert(next.clone()).then_some((next, distance + 1)));
        }
    }
    let text = |board: &[usize]| board.iter().map(|tile| format!("{tile} ")).collect();
    queue[..count].iter().map(|(board, distance)| (text(board), *distance)).collect()
}

fn assert_lengths(boards: &[(String, i64)], every: usize, settings: &Settings, engine: Engine) {
    let search = Search::new(engine).tables(&Tables::new());
    for (board, distance) in boards.iter().step_by(every) {
        let outcome = search.solve(&Fifteen::read(board.as_bytes(), settings).unwrap()).unwrap();
        assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(*distance)), "{board}");
    }
}

#[test]
fn lengths_are_those_of_a_breadth_first_search() {
    let boards = nearest(&Vec::from_iter(0..16), 4, 60_000);
    for engine in [Engine::Iddfs, Engine::Tt, Engine::Astar] {
        assert_lengths(&boards, 997, &Settings::new().with("goal", "blank-first"), engine);
    }
}

#[test]
#[ignore = "a long sweep"]
fn tables_keep_the_lengths_of_all_3_x_3_boards() {
    let boards = nearest(&[1, 2, 3, 4, 5, 6, 7, 8, 0], 3, 181_440);
    assert_lengths(&boards, 1, &Settings::new(), Engine::Auto);
}

fn assert_lengths_with_tables(goal: &str, columns: usize, tiles: &[usize]) {
    let settings = Settings::new().with("goal", goal).with("columns", columns);
    let boards = nearest(tiles, columns, 20_000);
    assert_lengths(&boards, 97, &settings.with("tables", "small"), Engine::Auto);
}

#[test]
fn tables_keep_the_lengths_of_other_shapes_and_goals() {
    assert_lengths_with_tables("spiral", 3, &[1, 2, 3, 8, 0, 4, 7, 6, 5]);
    assert_lengths_with_tables("blank-last", 2, &[1, 2, 3, 4, 5, 6, 7, 0]);
    assert_lengths_with_tables("blank-first", 4, &Vec::from_iter(0..12));
}

#[test]
#[ignore = "builds large tables"]
fn tables_keep_the_lengths_of_5_x_5_boards() {
    assert_lengths_with_tables("blank-first", 5, &Vec::from_iter(0..25));
}

#[test]
fn skipping_duplicates_saves_nodes_and_keeps_the_answer() {
    let settings = Settings::new().with("rows", 3).with("columns", 4).with("tables", "small");
    let search = Search::new(Engine::Iddfs).tables(&Tables::new());
    let mut with = 0;
    let mut without = 0;
    for text in conformance::generate::<Fifteen>(&settings.clone().with("steps", 999), 20).unwrap()
    {
        let board = Fifteen::read(text.as_bytes(), &settings).unwrap();
        let [pruned, whole] = [search.clone(), search.clone().without("duplicate")]
            .map(|search| search.solve(&board).unwrap());
        assert_eq!(pruned.moves, whole.moves);
        with += pruned.stats.nodes;
        without += whole.stats.nodes;
    }
    assert!(with < without * 9 / 10, "{with} {without}");
}

#[test]
fn parity_settles_an_unreachable_goal_at_once_and_names_the_other() {
    let fifteen = read("1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "blank-last").unwrap();
    for &engine in Engine::ALL.iter().filter(|&&engine| engine != Engine::Anneal) {
        let outcome = Search::new(engine).solve(&fifteen).unwrap();
        assert_eq!((outcome.status, outcome.stats.nodes), (Status::Infeasible, 1));
        assert!(outcome.refutation.unwrap().ends_with("--set goal=blank-first"));
    }
}

#[test]
fn bad_tiles_and_bad_steps_are_named() {
    assert_eq!(
        read("1 2 3\n2", "blank-last").unwrap_err(),
        "line 2, column 1: too few values: row 2 has 1, and the first has 3"
    );
    assert_eq!(
        read("17 1 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 15", "blank-last").unwrap_err(),
        "line 1, column 1: tile 1 of 16 must be from 0 to 15, not 17"
    );
    // The first two rows alone would be a board.
    assert_eq!(
        read("1 2 3\n4 0 5\n7 7 6", "blank-last").unwrap_err(),
        "line 3, column 3: the tile 7 is repeated"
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

#[test]
#[ignore = "a long sweep"]
fn large_shuffled_boards_get_an_answer() {
    for (rows, columns, goal) in
        [(7, 7, "blank-last"), (4, 12, "blank-first"), (7, 7, "spiral"), (10, 10, "blank-last")]
    {
        let settings =
            Settings::new().with("rows", rows).with("columns", columns).with("goal", goal);
        let board =
            Fifteen::generate(&mut gridseek::Rng::new(1), &settings.with("steps", 99_999)).unwrap();
        let outcome = Search::new(Engine::Auto).any().nodes(20_000_000).solve(&board).unwrap();
        assert_eq!(outcome.status, Status::Feasible, "{rows} x {columns} {goal}");
    }
}

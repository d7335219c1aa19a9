//! The rules and the laws.

use gridseek::{Choice, Engine, Puzzle, Rng, Search, Settings, Status, conformance};
use gridseek_samegame::SameGame;

fn read(text: &str) -> Result<SameGame, String> {
    SameGame::read(text.as_bytes(), &Settings::new()).map_err(|error| error.to_string())
}

fn sized(rows: usize, columns: usize, colours: usize) -> Settings {
    Settings::new().with("rows", rows).with("columns", columns).with("colours", colours)
}

fn check_the_laws(count: u64) {
    let small = [sized(4, 4, 3), sized(1, 12, 2), sized(12, 1, 2), sized(2, 9, 2), sized(3, 3, 1)];
    for settings in small.into_iter().chain([sized(1, 17, 3), sized(17, 1, 3), sized(2, 17, 8)]) {
        let instances = conformance::generate::<SameGame>(&settings, count).unwrap();
        assert_eq!(conformance::check::<SameGame>(&settings, &instances).unwrap().gaps(), [""; 0]);
    }
}

#[test]
fn obeys_the_laws() {
    check_the_laws(1);
}

#[test]
#[ignore = "a long sweep"]
fn obeys_the_laws_on_many_boards() {
    check_the_laws(10);
}

#[test]
fn columns_close_up_and_an_empty_board_earns_the_bonus() {
    let game = read("121\n121\n322\n").unwrap();
    let check = |text: &str| {
        game.check(&game.read_answer(text.as_bytes()).unwrap().unwrap())
            .map_err(|why| why.to_string())
    };
    assert_eq!(check(""), Ok(0));
    // Four 2s go; the right column falls and closes up, so that the four 1s join.
    assert_eq!(check("1 0\n1 0"), Ok(4 + 4));
    assert_eq!(check("1 0\n2 0").unwrap_err(), "move 2: (2, 0) is empty");
    assert_eq!(check("0 0").unwrap_err(), "move 1: (0, 0) has no neighbour of its colour");
    assert_eq!(check("0 3").unwrap_err(), "move 1: (0, 3) is off the board");

    let outcome = Search::new(Engine::Tt).solve(&read("1 2 1\n1 2 1\n").unwrap()).unwrap();
    assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(4 + 1000)));
}

#[test]
fn a_ragged_board_is_refused() {
    assert_eq!(
        read("1 2 3\n1 2 3\n1 2\n").unwrap_err(),
        "line 3, column 3: too few values: row 3 has 2 cells, and the first has 3"
    );
    assert_eq!(
        read("1 2\n1 1000\n").unwrap_err(),
        "line 2, column 3: a colour must be from 0 to 999, not 1000"
    );
    assert!(read("1\n+22\n").unwrap_err().ends_with("would read as several cells"));
    assert_eq!(
        read(&"1\n".repeat(1025)).unwrap_err(),
        "line 1025, column 1: a board may have at most 1024 rows, of at most 1024 cells"
    );
}

#[test]
#[ignore = "a long sweep"]
fn the_guided_beam_clears_a_standard_size_board_and_beats_playouts() {
    let game = SameGame::generate(&mut Rng::new(0), &Settings::new()).unwrap();
    let score = |engine| Search::new(engine).nodes(1_000_000).solve(&game).unwrap().score.unwrap();
    assert!(score(Engine::Auto) > score(Engine::Restart).max(1500));
}

fn window() -> Search<Choice<SameGame>> {
    Search::new(Choice::new(&SameGame::engines().into(), "window", &Settings::new()).unwrap())
}

/// `solve` replays each answer by the plain rules.
#[test]
fn windows_mostly_reach_the_best_score_of_small_boards() {
    let mut reached = 0;
    for (rows, columns) in [(4, 4), (1, 17), (17, 1), (3, 5), (1, 1)] {
        for seed in 0..10 {
            let game = SameGame::generate(&mut Rng::new(seed), &sized(rows, columns, 2)).unwrap();
            let best = Search::new(Engine::Tt).solve(&game).unwrap().score;
            let found = window().nodes(20_000).solve(&game).unwrap().score;
            assert!(found.is_some() && found <= best, "{game}");
            reached += usize::from(found == best);
        }
    }
    assert!(reached >= 35, "{reached} of 50");
}

#[test]
fn auto_beats_its_lead_on_a_large_board() {
    let game = SameGame::generate(&mut Rng::new(0), &sized(50, 50, 5)).unwrap();
    let score = |engine| Search::new(engine).nodes(1_000_000).solve(&game).unwrap().score.unwrap();
    let alone = score(Engine::Nmcs);
    let together = score(Engine::Auto);
    assert!(together > alone * 11 / 10, "{together} against {alone}");
}

#[test]
fn a_full_board_of_one_colour_goes_in_one_move() {
    for side in [16, 17] {
        let game = SameGame::generate(&mut Rng::new(0), &sized(side, side, 1)).unwrap();
        let outcome = Search::new(Engine::Beam).solve(&game).unwrap();
        let points = (side * side - 2).pow(2) as i64 + 1000;
        assert_eq!((outcome.status, outcome.score), (Status::Optimal, Some(points)));
    }
}

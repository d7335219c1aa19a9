//! Reading, checking and generating.

use gridseek::{Engine, Puzzle, Rng, Search, Settings, Status};
use gridseek_mayan::Mayan;

fn read(text: &str) -> Result<Mayan, String> {
    Mayan::read(text.as_bytes(), &Settings::new()).map_err(|error| error.to_string())
}

fn solve(text: &str) -> Option<String> {
    let mayan = read(text).unwrap();
    Search::new(Engine::Auto)
        .solve(&mayan)
        .unwrap()
        .moves
        .map(|moves| mayan.answer(&moves).to_string())
}

#[test]
fn a_swap_of_equal_colours_spends_a_move() {
    assert_eq!(solve("2\n70 0\n70 0\n0\n70 0\n0\n").unwrap(), "0 0 1\n3 0 -1\n");
}

#[test]
fn sixty_four_moves_can_be_asked_for() {
    assert_eq!(solve("64\n1 0\n1 0\n0\n1 0\n0\n").unwrap(), "0 0 1\n".repeat(63) + "3 0 -1\n");
}

#[test]
fn an_empty_board_has_no_move() {
    assert_eq!(solve("1\n0\n0\n0\n0\n0\n"), None);
}

#[test]
fn a_malformed_instance_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        ("0\n0\n0\n0\n0\n0", "line 1, column 1: the number of moves must be from 1 to 64, not 0"),
        ("1\n0\n1 2 1 2 1 2 1 2 0\n0\n0\n0", "line 3, column 15: column 2 has more than 7 blocks"),
        (
            "1\n1 2 3 4 5 6 0\n7 8 9 10 11 0\n0\n0\n0",
            "line 3, column 10: more than 10 different colours",
        ),
        (
            "1\n0\n2 5 0\n3 5 0\n2 5 0\n0",
            "line 3, column 3: colour 5 forms a run of three before any move",
        ),
        ("1\n1 0\n0\n0\n0", "line 5, column 1: too few values"),
        ("1\n1 0\n0\n0\n0\n0\n0", "line 7, column 1: too many values"),
        (
            "1\n-2 0\n0\n0\n0\n0",
            "line 2, column 1: a colour or the closing 0 of column 1 of 5 must be from 0",
        ),
        (
            "3 1 0\n2 0\n0\n1 0\n2 0",
            "line 1, column 1: too few values: expected the number of moves",
        ),
    ] {
        let complaint = read(text).unwrap_err();
        assert!(complaint.starts_with(expected), "{complaint}");
    }
    assert_eq!(read("2 1 0 2\n0 0 1 0 2 0"), read("2\n1 0\n2 0\n0\n1 0\n2 0"));
}

#[test]
fn the_checker_names_the_move_and_the_rule() {
    let mayan = read("2\n1 0\n1 0\n0\n1 0\n0\n").unwrap();
    for (answer, expected) in [
        ("5 0 1\n0 0 1", "move 1: (5, 0) is off the board"),
        ("0 0 1\n2 0 1", "move 2: there is no block at (2, 0)"),
        ("0 0 2\n0 0 1", "move 1: the direction must be 1 or -1, not 2"),
        ("0 0 -1\n0 0 1", "move 1: the block at (0, 0) would leave the board"),
        ("3 0 -1", "the instance asks for exactly 2 moves, not 1"),
        ("0 0 1\n0 0 1\n3 0 -1", "move 3: the instance allows only 2 moves"),
        ("0 0 1\n0 0 1", "the board is not empty at the end; blocks left: 3"),
    ] {
        let answer = mayan.read_answer(answer.as_bytes()).unwrap().unwrap();
        assert_eq!(mayan.check(&answer).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_board_generated_as_solvable_is_so_and_has_the_blocks_asked_for() {
    for (seed, (moves, blocks, colours)) in
        (0..).zip([(1, 3, 1), (1, 9, 3), (3, 12, 2), (4, 22, 5), (5, 33, 9), (5, 35, 10)])
    {
        let settings =
            Settings::new().with("moves", moves).with("blocks", blocks).with("colours", colours);
        let text = Mayan::generate(&mut Rng::new(seed), &settings).unwrap().to_string();
        assert_eq!(text.split_whitespace().count(), 1 + blocks + 5);
        assert_eq!(
            Search::new(Engine::Auto).solve(&read(&text).unwrap()).unwrap().status,
            Status::Optimal
        );
    }
}

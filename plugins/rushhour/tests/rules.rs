//! The rules, the forms of a board, and the laws.

use gridseek::{Engine, Puzzle, Search, Settings, Status, conformance};
use gridseek_rushhour::RushHour;

/// `C` must make way for `B`, which stands before `A`.
const JAM: &str = "oooBoo oooBoo AAoBoo oooooo oooooo oooCCo";
const WALLED: &str = "oooooo oooooo AAooxo oooooo oooooo BBoooo";

fn read(text: &str) -> Result<RushHour, String> {
    RushHour::read(text.as_bytes(), &Settings::new()).map_err(|error| error.to_string())
}

#[test]
fn obeys_the_laws() {
    let mut instances =
        conformance::generate::<RushHour>(&Settings::new().with("vehicles", 5), 6).unwrap();
    instances.extend([JAM, WALLED].map(String::from));
    assert_eq!(
        conformance::check::<RushHour>(&Settings::new(), &instances).unwrap().gaps(),
        [""; 0]
    );
}

#[test]
fn a_slide_of_any_length_is_one_move() {
    let solve = |text| Search::new(Engine::Auto).solve(&read(text).unwrap()).unwrap();
    assert_eq!((solve(JAM).status, solve(JAM).score), (Status::Optimal, Some(3)));
    assert_eq!(solve(WALLED).status, Status::Infeasible);
}

#[test]
fn a_board_may_be_one_word_or_six_rows_or_a_row_of_the_database() {
    let word = JAM.replace(' ', "");
    for text in [format!("03 {word} 44"), JAM.replace(' ', "\r\n").replace('o', ".")] {
        assert_eq!(read(&text), read(&word));
    }
    assert!(read(&word.replace("CC", "Co")).unwrap_err().contains("C is no straight vehicle"));
    assert!(read(&word.replace('A', "o")).unwrap_err().contains("there must be a red car"));
}

#[test]
fn a_board_is_no_smaller_than_four_rows() {
    for text in ["AA\n..", "...\nAA.\n..."] {
        assert!(read(text).unwrap_err().contains("at least 4 x 4"), "{text}");
    }
    let smallest = read("....\nAA..\n....\n....").unwrap();
    assert_eq!(read(&smallest.to_string()), Ok(smallest));
}

#[test]
fn a_broken_rule_is_named_with_its_move() {
    let jam = read(JAM).unwrap();
    let check = |text: &str| {
        jam.check(&jam.read_answer(text.as_bytes()).unwrap().unwrap())
            .map_err(|why| why.to_string())
    };
    assert_eq!(check("C+1 B+3 A+4"), Ok(3));
    assert_eq!(check("B+3").unwrap_err(), "move 1: B is blocked");
    assert_eq!(check("C+1 D+1").unwrap_err(), "move 2: there is no vehicle D");
    assert_eq!(check("C+1 B+3 A+3").unwrap_err(), "A does not end at the right edge");
}

#[test]
fn an_r_at_the_exit_does_not_outrank_an_a_in_silence() {
    let board = ["AA....", "......", "RR...B", ".....B", "......", "......"].join("\n");
    assert!(read(&board).unwrap_err().contains("may be A or R"));
}

#[test]
fn the_standard_board_may_be_wrapped_at_four_cells() {
    let word = JAM.replace(' ', "");
    let lines = Vec::from_iter((0..9).map(|line| &word[4 * line..][..4]));
    assert_eq!(read(&lines.join("\n")), read(&word));
}

#[test]
fn explore_proves_that_there_is_no_answer_once_it_has_met_every_state() {
    let jam = read(&format!("{0}AA..BB{0}......", ".".repeat(12))).unwrap();
    assert_eq!(
        Search::new(Engine::Explore).nodes(9999).solve(&jam).unwrap().status,
        Status::Infeasible
    );
}

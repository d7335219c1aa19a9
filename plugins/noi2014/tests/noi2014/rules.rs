//! Reading and checking.

use gridseek::{Puzzle, Settings};
use gridseek_noi2014::Noi2014;

fn read(text: &str) -> Result<Noi2014, String> {
    Noi2014::read(text.as_bytes(), &Settings::new()).map_err(|error| error.to_string())
}

fn check(instance: &str, answer: &str) -> Result<i64, String> {
    let game = read(instance).unwrap();
    game.check(&game.read_answer(answer.as_bytes()).unwrap().unwrap())
        .map_err(|why| why.to_string())
}

const BOARD: &str = "2 3 2 2 3 2 1 0\n1 3 1\n0 4 4\n";

#[test]
fn points_follow_the_rules() {
    assert_eq!(check(BOARD, "0"), Ok(0));
    // 13 is prime, 44 a palindrome, 131 both and 34 neither.
    assert_eq!(check(BOARD, "1\n2 1 1 1 2"), Ok(4 + 1));
    assert_eq!(check(BOARD, "1\n2 2 2 2 3"), Ok(1 + 2));
    assert_eq!(check(BOARD, "1\n3 1 1 1 2 1 3"), Ok(9 + 3));
    assert_eq!(check(BOARD, "2\n2 1 2 2 2\n3 1 1 1 2 1 3"), Ok(12));
    // After 44, the 3 and the 1 fall into the bottom row.
    assert_eq!(check(BOARD, "2\n2 2 2 2 3\n2 2 2 2 3"), Ok(3 + 5));
}

#[test]
fn halving_counts_the_digits_left() {
    assert_eq!(check("1 5 1 2 3 3 3 1\n1 3 1 8 8", "1\n3 1 1 1 2 1 3"), Ok((27 + 27) / 4));
    assert_eq!(check(&format!("1 70 1 2 3 3 3 1\n{}", "1".repeat(70)), "1\n2 1 1 1 2"), Ok(0));
}

#[test]
fn a_prime_beyond_64_bits_scores() {
    // 2^89 - 1.
    let path: String = (1..=27).map(|column| format!(" 1 {column}")).collect();
    assert_eq!(
        check("1 27 1 2 30 1 0 0\n618970019642690137449562111", &format!("1\n27{path}")),
        Ok(28)
    );
    assert_eq!(
        check("1 27 1 2 30 1 0 0\n618970019642690137449562113", &format!("1\n27{path}")),
        Ok(0)
    );
}

#[test]
fn each_broken_rule_is_named_with_its_move() {
    for (answer, expected) in [
        ("1\n1 1 1", "move 1: its length 1 is below l_min = 2"),
        ("1\n4 1 1 1 2 1 3 2 3", "move 1: its length 4 is above l_max = 3"),
        ("1\n2 1 1 0 1", "move 1: the cell (0, 1) is off the board"),
        ("1\n2 1 3 1 4", "move 1: the cell (1, 4) is off the board"),
        ("2\n2 2 2 2 3\n2 1 1 1 2", "move 2: the cell (1, 2) is blank"),
        ("1\n3 1 1 1 2 1 1", "move 1: the cell (1, 1) is repeated"),
        ("1\n2 1 1 2 2", "move 1: the cells (1, 1) and (2, 2) are not neighbours"),
        ("1\n2 2 1 1 1", "move 1: it starts on a 0, at (2, 1)"),
        ("3\n2 1 2 2 2\n2 1 2 2 2\n2 1 2 2 2", "move 3: the instance allows only K = 2 moves"),
    ] {
        assert_eq!(check(BOARD, answer).unwrap_err(), expected);
    }
}

#[test]
fn a_test_number_above_the_instance_is_passed_over() {
    for text in [
        "7\n2 3 2 2 3 2 1 0\n131\n044",
        "2\n3 2 2 3 2 1 0\n1 3 1 0 4 4",
        "2\n3\n2\n2\n3\n2\n1\n0\n1 3 1\n0 4 4",
    ] {
        assert_eq!(read(text).unwrap().to_string(), BOARD);
    }
}

#[test]
fn a_malformed_instance_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        ("1 2 1 3 2 1 1 0\n1 1", "line 1, column 9: l_min (3) is greater than l_max (2)"),
        ("1 2 1 2 2 1 1 2\n1 1", "line 1, column 15: F must be from 0 to 1, not 2"),
        (
            "1000000000 1 1 2 2 1 1 0",
            "line 1, column 1: the number of rows must be from 1 to 33554432",
        ),
        ("6000 6000 1 2 2 1 1 0", "line 1, column 6: a board may have at most 33554432 cells"),
        ("1 2 1 2 2 63 0 0\n1 1", "line 1, column 16: the score could overflow"),
        ("1000 1000 999999 2 1000 6 0 0", "line 1, column 29: the score could overflow"),
    ] {
        let complaint = read(text).unwrap_err();
        assert!(complaint.starts_with(expected), "{complaint}");
    }
}

#[test]
fn only_the_cells_really_there_count_toward_overflow() {
    assert_eq!(
        check("1 2 1000000000000 2 1000000000000 60 60 0\n1 1", "1\n2 1 1 1 2"),
        Ok(1 << 61)
    );
}

//! `auto` on generated boards of each kind, within a fixed number of nodes.

use gridseek::{Engine, Puzzle, Rng, Search, Settings, Status};
use gridseek_noi2014::Noi2014;

fn solve(settings: &str, nodes: u64) -> (Status, i64) {
    let pairs = settings.split(' ').map(|pair| pair.split_once('=').unwrap());
    let settings = pairs.fold(Settings::new(), |all, (key, value)| all.with(key, value));
    let game = Noi2014::generate(&mut Rng::new(1), &settings).unwrap();
    let outcome = Search::new(Engine::Auto).nodes(nodes).solve(&game).unwrap();
    (outcome.status, outcome.score.unwrap())
}

#[test]
fn a_run_stops_at_the_bound() {
    for (settings, best) in [
        ("kind=primes rows=40 columns=60 k=100", 100 * (18 * 18 + 1)),
        ("kind=primes rows=30 columns=30 k=4 l_max=60", 4 * (60 * 60 + 1)),
        ("rows=12 columns=12 k=20 l_max=18 c1=2 c2=0 f=1", 8 * (18 * 18 + 1)),
        ("kind=palindromes digits=347 l_max=601", 602),
        ("kind=snake rows=201 columns=3", 603 * 603 + 1),
        ("kind=snake rows=4 columns=50 digits=1234", 200 * 200 + 1),
        ("kind=chequerboard rows=31 columns=41 digits=70 flaws=0", 31 * 41 + 1),
        ("kind=chequerboard rows=30 columns=40 digits=8 flaws=0", 1201),
        ("kind=mirror rows=40 columns=30 axis=top-bottom flaws=0", 1200 * 1200 + 1),
        ("kind=mirror rows=1 columns=99 flaws=0", 99 * 99 + 1),
        ("digits=0 rows=300 columns=300", 0),
        ("c1=0 c2=0", 0),
    ] {
        assert_eq!(solve(settings, 20_000_000), (Status::Optimal, best), "{settings}");
    }
}

#[test]
fn a_path_through_a_flawed_pattern_loses_few_cells() {
    // A flaw costs itself, and by parity or symmetry up to three more cells.
    let (status, score) = solve("kind=chequerboard rows=77 columns=120 flaws=40", 500_000);
    assert!(status == Status::Feasible && score >= 77 * 120 - 2 * 40, "{score}");
    for (axis, width, unused) in
        [("left-right", 60, 0), ("top-bottom", 60, 0), ("left-right", 61, 70)]
    {
        let (_, score) =
            solve(&format!("kind=mirror rows=70 columns={width} flaws=10 axis={axis}"), 500_000);
        assert!(score.isqrt() >= 70 * width - unused - 4 * 10, "{axis} {width}: {score}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn short_paths_clear_the_board_under_halving() {
    // Moves of four cells would give 125; one cell left would halve that.
    assert!(solve("kind=short", 5_000_000).1 > 160);
    assert!(solve("rows=30 columns=40 k=999", 20_000_000).1 > 1200 * 5 / 4);
}

#[test]
#[ignore = "a long sweep"]
fn no_column_of_a_wide_board_is_left_standing() {
    // Games earn under 2 points a cell, so one cell left would bring that under 1.
    for (rows, columns) in [(20, 20), (19, 21), (18, 22), (16, 25), (10, 30), (6, 40), (8, 60)] {
        let (_, score) = solve(&format!("rows={rows} columns={columns} k=400"), 10_000_000);
        assert!(score > rows * columns * 5 / 4, "{rows} x {columns}: {score}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn a_long_strip_is_cleared() {
    // Peeling earns 9 points for 8 cells.
    assert!(solve("rows=8 columns=300 k=2400", 30_000_000).1 > 2400);
}

#[test]
fn a_board_of_few_digits_gets_a_whole_game_at_once() {
    assert!(solve("rows=100 columns=100 k=10000 l_max=30 f=0 digits=123", 3_000_000).1 > 16_000);
}

#[test]
fn palindromic_primes_beat_the_longest_primes() {
    // Primes alone give at most 12 * 65 + 17.
    assert!(solve("c1=2 c2=2 f=0", 3_000_000).1 > 950);
}

#[test]
fn a_single_row_gets_its_best_set_of_stretches() {
    // The optima, from dynamic programming over the whole row.
    for (settings, best) in [("c1=2 c2=1", 3034), ("c1=1 c2=1", 617), ("l_max=18 c1=2 c2=0", 7148)]
    {
        let (_, score) = solve(&format!("rows=1 columns=500 k=500 f=0 {settings}"), 1_000_000);
        assert_eq!(score, best, "{settings}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn boards_between_the_kinds_get_a_sensible_answer() {
    for (settings, least) in [
        ("rows=20 columns=20 k=10 l_max=40 c1=2 c2=2 f=0", 8 * 40 * 40),
        ("rows=30 columns=30 k=5 c1=2 c2=2 f=0", 5 * 90),
        ("rows=10 columns=10 k=15 f=1", 110),
        ("rows=100 columns=100 k=10 l_max=100 f=0", 10 * 101),
        ("rows=1 columns=100000 k=10 l_max=50 f=0", 10 * 51),
        ("rows=20 columns=20 k=10 l_max=100 f=1", 400),
        ("rows=40 columns=40 k=800 l_max=18 c1=2 c2=2 f=1", 1600 * 17),
    ] {
        let (_, score) = solve(settings, 10_000_000);
        assert!(score >= least, "{settings}: {score}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn palindromes_are_played_where_they_outearn_the_longest_prime() {
    for (settings, least) in [
        // A prime of 12 digits earns 13 and a palindrome 145.
        ("k=20 l_max=12 c1=1 c2=2", 20 * 145),
        // Primes alone give at most 20 * 145, and 20 * 13.
        ("k=20 l_max=12 c1=2 c2=2", 4000),
        ("k=20 l_max=12 c1=1 c2=1", 360),
        ("k=20 l_max=900 c1=1 c2=2", 20 * 22 * 22),
        ("k=30 l_max=10000 c1=0 c2=2 rows=150 columns=150", 30 * 30 * 30),
    ] {
        let (_, score) = solve(&format!("rows=30 columns=30 f=0 {settings}"), 5_000_000);
        assert!(score >= least, "{settings}: {score}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn a_large_board_is_cleared_where_palindromes_earn_the_most() {
    // Moves of three cells would give 3,000 and 8,400; one cell left would halve any score.
    for (settings, least) in [("l_max=12 c2=2", 6000), ("l_max=8 c2=3", 30_000)] {
        let (_, score) = solve(&format!("rows=30 columns=30 k=500 {settings}"), 10_000_000);
        assert!(score >= least, "{settings}: {score}");
    }
}

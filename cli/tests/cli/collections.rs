//! Files of many instances, and the forms in which people keep boards.

use serde_json::json;

use crate::harness::{Folder, finish, record, records};

const BOARDS: &str =
    "# Near\n1 2 3\n4 5 6\n7 0 8\n\n# Never\n1 2 3\n4 5 6\n8 7 0\n\n1 2 3\n4 0 6\n7 5 8\n";
const HARD: &str = "24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0\n";

#[test]
fn answers_come_in_order_with_their_index_and_title() {
    let folder = Folder::with(&[("in", BOARDS)]);
    assert_eq!(folder.ok("solve fifteen in in --index 1,3"), "R\nDR\nR\nDR\n");
    let runs = records(&folder.ok("solve fifteen in --json --threads 3"));
    let fields =
        Vec::from_iter(runs.iter().map(|run| json!([run["index"], run["title"], run["answer"]])));
    assert_eq!(json!(fields), json!([[1, "Near", "R\n"], [2, "Never", "-1\n"], [3, null, "DR\n"]]));
    assert!(folder.refused("solve fifteen in --index 4").contains("3 instances"));
}

#[test]
fn threads_change_neither_order_nor_proved_results() {
    let folder = Folder::with(&[]);
    let boards = (0..30).map(|seed| folder.ok(&format!("generate rushhour --seed {seed}")));
    folder.write("in", String::from_iter(boards).repeat(20));
    let solve = |threads| {
        let runs = records(&folder.ok(&format!("solve rushhour in --json --threads {threads}")));
        Vec::from_iter(runs.iter().map(|run| json!([run["index"], run["status"], run["score"]])))
    };
    assert_eq!((solve(1).len(), solve(1)), (600, solve(4)));
}

#[test]
fn a_missing_answer_keeps_its_place_and_check_takes_what_solve_printed() {
    let folder =
        Folder::with(&[("in", &format!("{HARD}\n{BOARDS}")), ("games", "112\n112\n\nrgg\nrbb\n")]);
    let solved = folder.run("solve fifteen in -e iddfs --nodes 99");
    assert_eq!((solved.code, solved.out.as_str()), (3, "?\nR\n-1\nDR\n"));
    let checked = finish(folder.command("check fifteen in -"), &solved.out);
    let verdicts = Vec::from_iter(checked.out.lines().map(|line| &line[..11]));
    assert_eq!(
        (checked.code, verdicts),
        (3, vec!["1: undecide", "2: accepted", "3: accepted", "4: accepted"])
    );
    assert_eq!(finish(folder.command("check fifteen in -"), "?\nL\n-1\nDR\n").code, 1);

    let checked =
        finish(folder.command("check samegame games -"), &folder.ok("solve samegame games"));
    assert_eq!(checked.out, "1: accepted: score 1004\n2: accepted: score 1000\n");
}

#[test]
fn a_bad_instance_is_named_with_its_line_and_index() {
    let ran = Folder::with(&[("in", &format!("{BOARDS}\n1 2 3\n4 5 6\n7 7 0\n"))])
        .run("solve fifteen in -q");
    assert_eq!((ran.code, ran.out.as_str()), (2, "R\n-1\nDR\n?\n"));
    assert!(ran.err.contains("instance 4") && ran.err.contains("line 17"), "{ran:?}");
}

#[test]
fn a_known_score_that_refutes_a_proof_is_reported() {
    let folder = Folder::with(&[("in", BOARDS), ("true", "1\n-\n2\n"), ("false", "1\n-\n1\n")]);
    folder.ok("compare fifteen in --engines iddfs --best true");
    let ran = folder.run("compare fifteen in --engines iddfs --best false");
    assert!(ran.code == 1 && ran.err.contains("proves 2 optimal"), "{ran:?}");
}

#[test]
fn a_comparison_can_vary_the_puzzles_settings() {
    let folder = Folder::with(&[("in", BOARDS)]);
    let runs = records(
        &folder.ok("compare fifteen in --index 3 --engines tt:tables=none,tt:tables=small --json"),
    );
    assert_eq!(
        [&runs[0]["settings"], &runs[1]["settings"]],
        [&json!({"tables": "none"}), &json!({"tables": "small"})]
    );
    assert!(runs[0]["prepare_seconds"] == 0.0 && runs[1]["prepare_seconds"].as_f64() > Some(0.0));
}

#[test]
fn a_sliding_board_reads_the_same_in_each_form() {
    let folder = Folder::with(&[]);
    for form in [
        "3\n1 2 3\n4 0 6\n7 5 8",
        "17 1 2 3 4 0 6 7 5 8",
        "[[1, 2, 3], [4, 0, 6], [7, 5, 8]]",
        "1 2 3/4 _ 6/7 5 8",
        "1 2 3\r\n4 9 6\r\n7 5 8\r\n",
        "+---+---+---+\n| 1 | 2 | 3 |\n| 4 | x | 6 |\n| 7 | 5 | 8 |\n+---+---+---+",
    ] {
        assert_eq!(finish(folder.command("solve fifteen"), form).out, "DR\n", "{form}");
    }
}

#[test]
fn no_cell_of_a_samegame_board_is_dropped_or_shifted_in_silence() {
    let folder = Folder::with(&[("row", "1 1 1 2 2\n")]);
    let solve = |text| finish(folder.command("solve samegame --json"), text);
    for form in ["aab\naab\naab\naab", "12 12 7\n12 12 7\n12 12 7\n12 12 7"] {
        assert_eq!(record(&solve(form).out)["score"], 1040, "{form}");
    }
    assert!(solve("2 3 2\n1 1 2\n1 1 2").err.contains("warning"));
    for ambiguous in ["1,,2\n1,,2", "board=112\n112\n112"] {
        assert_eq!(solve(ambiguous).code, 2, "{ambiguous}");
    }
    assert_eq!(finish(folder.command("check samegame row -"), "Answer:3 0\n0 0\n").code, 2);
}

#[test]
fn generated_collections_read_back_at_the_smallest_sizes() {
    let folder = Folder::with(&[]);
    for (puzzle, size) in [
        ("rushhour", "side=4"),
        ("samegame", "rows=1"),
        ("fifteen", "rows=2"),
        ("sudoku", "size=4"),
        ("nurikabe", "rows=2"),
    ] {
        folder.generate("in", &format!("{puzzle} --set {size} --count 5"));
        assert_eq!(records(&folder.ok(&format!("solve {puzzle} in --json"))).len(), 5, "{puzzle}");
    }
}

#[test]
fn a_slip_in_a_small_puzzle_costs_no_other() {
    let folder = Folder::with(&[]);
    for (puzzle, good, bad) in [
        ("sudoku", "1.3..4.22.4..3.1\n", "1.3..4.22.4..3.\n"),
        ("slitherlink", "2 3\n3 2 -\n- 1 -\n\n", "2 3\n3 2\n- 1 -\n\n"),
    ] {
        let ran = finish(
            folder.command(&format!("solve {puzzle} --json")),
            &[good, bad, good, good].concat(),
        );
        assert!(records(&ran.out).iter().map(|run| &run["index"]).eq(&[1, 3, 4]), "{ran:?}");
    }
}

#[test]
fn sliding_boards_may_be_numbered_from_anywhere() {
    let boards =
        String::from_iter((11..14).map(|number| format!("{number}\n1 2 3\n4 0 6\n7 5 8\n\n")));
    assert_eq!(Folder::with(&[("in", &boards)]).ok("solve fifteen in"), "DR\n".repeat(3));
}

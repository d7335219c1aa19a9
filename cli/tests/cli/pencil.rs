//! What a setter asks of a pencil puzzle.

use serde_json::json;

use crate::harness::{Folder, MAYAN, finish, record, records};

/// One answer; two, which differ in four cells; and none.
const ONE: &str = "1.3..4.22.4..3.1\n";
const TWO: &str = ".2.4.4.221434321\n";
const NONE: &str = "12....3.......4.\n";

#[test]
fn unique_tells_one_answer_from_none_and_from_several() {
    let folder = Folder::with(&[("one", ONE), ("two", TWO), ("none", NONE), ("mayan", MAYAN)]);
    for (file, code, answers, grade) in
        [("one", 0, 1, json!("easy")), ("two", 1, 2, json!(null)), ("none", 1, 0, json!(null))]
    {
        let ran = folder.run(&format!("solve sudoku {file} --unique --json"));
        let run = record(&ran.out);
        assert_eq!(
            (ran.code, &run["answers"], &run["grade"]),
            (code, &json!(answers), &grade),
            "{file}"
        );
    }
    assert_eq!(folder.ok("solve sudoku one --unique"), "1234341221434321\n");
    assert!(folder.run("solve sudoku two --unique").err.contains("r1c1, r1c3, r2c1, r2c3"));
    assert_eq!(folder.run("solve sudoku one two --unique").code, 1);
    assert_eq!(folder.run("solve mayan mayan --unique").code, 1);

    folder.write("blank", ".".repeat(81));
    let ran = folder.run("solve sudoku blank --unique --nodes 1 --json");
    assert_eq!((ran.code, &record(&ran.out)["answers"]), (3, &json!(null)));
}

#[test]
fn forced_prints_what_all_answers_share() {
    assert_eq!(Folder::with(&[("two", TWO)]).ok("solve sudoku two --forced"), "?2?4?4?221434321\n");
}

#[test]
fn each_step_has_its_rule_and_its_cells() {
    let text = Folder::with(&[("one", ONE)]).ok("show sudoku one --steps");
    let steps = Vec::from_iter(text.lines().filter(|line| line.starts_with("Step")));
    assert_eq!(steps.len(), ONE.matches('.').count(), "{text}");
    assert!(
        steps.iter().all(|step| step.contains(", since ") && step.contains("(see r")),
        "{text}"
    );
    assert!(text.contains("\nSolved\n"));
}

fn generates(puzzle: &str, size: &str, grade: &str) {
    let folder = Folder::with(&[]);
    folder.generate(
        "in",
        &format!("{puzzle} --set {size} --set grade={grade} --count 2 --time none"),
    );
    let runs = records(&folder.ok(&format!("solve {puzzle} in --unique --json")));
    assert!(runs.len() == 2 && runs[0]["instance_hash"] != runs[1]["instance_hash"], "{puzzle}");
    assert!(runs.iter().all(|run| run["grade"] == grade), "{puzzle} {grade}");
    let answers = folder.ok(&format!("solve {puzzle} in"));
    for command in [format!("check {puzzle} in -"), format!("show {puzzle} in - --index 2")] {
        assert_eq!(finish(folder.command(&command), &answers).code, 0, "{command}");
    }
}

#[test]
fn generated_puzzles_have_one_answer() {
    generates("sudoku", "size=6", "easy");
    for puzzle in ["nonogram", "slitherlink", "nurikabe", "kakuro"] {
        generates(puzzle, "rows=5", "easy");
    }
}

#[test]
#[ignore = "a long sweep"]
fn generated_puzzles_have_the_grade_that_is_asked_for() {
    for grade in ["medium", "hard"] {
        generates("sudoku", "size=9", grade);
        generates("slitherlink", "rows=9", grade);
    }
    for puzzle in ["nonogram", "nurikabe", "kakuro"] {
        generates(puzzle, "rows=8", "medium");
    }
}

#[test]
fn a_generator_stops_at_its_time_limit() {
    let ran = Folder::with(&[]).run("generate sudoku --set size=4 --set grade=hard --time 50ms");
    assert!(ran.code == 3 && ran.out.is_empty() && ran.err.contains("more --time"), "{ran:?}");
}

#[test]
fn an_address_reads_as_its_grid() {
    let folder = Folder::with(&[]);
    let hash = |puzzle, text| {
        record(&finish(folder.command(&format!("solve {puzzle} --json")), text).out)["instance_hash"].clone()
    };
    for (puzzle, address, grid) in [
        ("slitherlink", "https://puzz.link/p?slither/3/2/3c1g", "2 3\n3 2 -\n- 1 -"),
        ("nurikabe", "http://pzv.jp/p.html?nurikabe/4/2/2j-11h", "2 4\n2 - - -\n- 17 - -"),
        ("sudoku", "https://puzz.link/p?sudoku/4/4/1g3h4g22g4h3g1", ONE),
    ] {
        assert_eq!(hash(puzzle, address), hash(puzzle, grid), "{address}");
    }
}

#[test]
fn the_checkers_name_a_broken_rule() {
    for (puzzle, instance, answer, fault) in [
        ("sudoku", TWO, "1214343221434321", "repeats a symbol of its row"),
        ("nonogram", "width 2\nheight 1\nrows\n1\ncolumns\n1\n0\n", "x x", "row 1"),
        ("slitherlink", "1 3\n- - -", "x - x", "more than one loop"),
        ("nurikabe", "1 3\n- 1 -", "x - x", "a second sea"),
        ("kakuro", "2 3\n- 1, 3,\n,4 0 0", "- - -\n- 3 1", "a sum that its run does not meet"),
    ] {
        let ran = Folder::with(&[("in", instance), ("out", answer)])
            .run(&format!("check {puzzle} in out"));
        assert!(ran.code == 1 && ran.out.contains(fault), "{puzzle}: {ran:?}");
    }
}

#[test]
fn learn_is_no_engine_of_a_game() {
    let folder = Folder::with(&[("a", MAYAN)]);
    assert!(folder.refused("solve mayan a -e learn").contains("unknown engine `learn`"));
    assert_eq!(folder.run("compare mayan a").err, "");
}

#[test]
fn a_model_that_outgrows_the_memory_limit_stops() {
    let folder = Folder::with(&[(
        "in",
        &format!("300 300\n{}", format!("{}\n", "- ".repeat(300)).repeat(300)),
    )]);
    let run = record(&folder.run("solve slitherlink in --memory 1M --json").out);
    assert!(run["stop"] == "memory" && run["status"] == "unknown", "{run}");
}

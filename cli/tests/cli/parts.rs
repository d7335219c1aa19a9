//! `--part` and `merge`.

use serde_json::{Value, json};

use crate::harness::{Folder, MAYAN, record};

fn parts(folder: &Folder, search: &str, count: usize) -> Vec<String> {
    let part = |number: usize| {
        folder
            .run(&format!(
                "solve {search} --part {number}/{count} --threads {} --json",
                1 + number % 2
            ))
            .out
    };
    (1..=count).map(part).collect()
}

fn merge(folder: &Folder, parts: &[String], options: &str) -> crate::harness::Ran {
    folder.write("parts", parts.concat());
    folder.run(&format!("merge parts {options}"))
}

#[test]
fn the_parts_add_up_to_the_whole_under_every_goal() {
    let folder = Folder::with(&[("sudoku", "12..............\n")]);
    folder.generate("mayan", "mayan --set moves=4 --set blocks=15");
    folder.generate("none", "mayan --set moves=4 --set blocks=21 --set solvable=false");
    folder.generate("fifteen", "fifteen --set steps=22");
    folder.generate("samegame", "samegame --set rows=4 --set columns=5 --set colours=3");
    folder.generate("rushhour", "rushhour --set vehicles=5");
    folder.generate("sokoban", "sokoban --set rows=6 --set columns=6 --set boxes=2");
    for puzzle in ["nonogram", "slitherlink", "nurikabe", "kakuro"] {
        folder.generate(puzzle, &format!("{puzzle} --set rows=4"));
    }
    for (search, fields) in [
        ("rushhour rushhour", ["status", "score"]),
        ("sokoban sokoban", ["status", "score"]),
        ("nonogram nonogram", ["status", "answer"]),
        ("slitherlink slitherlink", ["status", "answer"]),
        ("nurikabe nurikabe", ["status", "answer"]),
        ("kakuro kakuro --count", ["complete", "count"]),
        ("mayan mayan", ["status", "answer"]),
        ("mayan mayan --set goal=shortest -e iddfs", ["status", "answer"]),
        ("mayan none -e dfs", ["status", "answer"]),
        ("mayan mayan --count", ["complete", "count"]),
        ("sudoku sudoku --count", ["complete", "count"]),
        ("sudoku sudoku", ["status", "score"]),
        ("fifteen fifteen", ["status", "score"]),
        ("samegame samegame -e tt", ["status", "score"]),
    ] {
        let result = |run: Value| fields.map(|field| run[field].clone());
        let whole = result(record(&folder.ok(&format!("solve {search} --json"))));
        assert_eq!(
            result(record(&merge(&folder, &parts(&folder, search, 5), "--json").out)),
            whole,
            "{search}"
        );
    }
}

#[test]
fn a_missing_part_proves_nothing_and_is_named() {
    let folder = Folder::with(&[]);
    folder.generate("in", "mayan --set moves=4 --set blocks=21 --set solvable=false");
    let mut parts = parts(&folder, "mayan in", 4);
    parts.remove(1);
    parts[2] = folder.run("solve mayan in --part 4/4 --nodes 1 --json").out;
    let ran = merge(&folder, &parts, "");
    assert!(ran.code == 3 && ran.out.is_empty() && ran.err.contains("end: 2 4"), "{ran:?}");
}

#[test]
fn parts_of_different_searches_and_false_answers_are_refused() {
    let folder = Folder::with(&[("in", MAYAN)]);
    let parts = parts(&folder, "mayan in", 2);
    for (fields, cause) in [
        (json!({"instance_hash": "0"}), "different instances"),
        (json!({"problem": {"goal": "shortest"}}), "different settings"),
        (json!({"start": 3}), "different starts"),
        (json!({"version": "9"}), "different versions"),
        (json!({"build": {"profile": "release", "program": "0"}}), "different builds"),
        (json!({"answer": "0 0 1\n", "score": 2}), "fails its replay"),
    ] {
        let mut other = record(&parts[1]);
        other.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let ran = merge(&folder, &[parts[0].clone(), format!("{other}\n")], "");
        assert!(ran.code == 2 && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_merged_record_names_the_limit_that_stopped_a_part() {
    let folder = Folder::with(&[]);
    folder.generate("in", "fifteen --set steps=99");
    let parts = parts(&folder, "fifteen in --nodes 99", 2);
    assert_eq!(record(&merge(&folder, &parts, "--json").out)["stop"], "nodes");
}

#[test]
fn an_answer_to_one_of_a_collection_goes_to_its_place_or_nowhere() {
    let folder = Folder::with(&[("in", "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 0 7 8 6\n")]);
    assert!(folder.refused("solve fifteen in --part 1/2").contains("--index"));
    let parts = parts(&folder, "fifteen in --index 2", 2);
    merge(&folder, &parts, "-o answers");
    assert_eq!(folder.read("answers"), "?\nD\n");
    std::fs::remove_file(folder.path("in")).unwrap();
    let ran = merge(&folder, &parts, "-o other");
    assert!(ran.code == 2 && !folder.path("other").exists(), "{ran:?}");
}

/// A board of so many cells has no key. Each part runs in a process of its own, where any text that holds
/// an address differs.
#[test]
fn states_without_a_key_belong_to_just_one_part() {
    let folder = Folder::with(&[]);
    for seed in 0..4 {
        let size = "--set rows=70 --set columns=70 --set digits=0000000000000000000468123";
        let rules = "--set k=1 --set l_min=2 --set l_max=3 --set c1=2 --set c2=1 --set f=0";
        folder.generate("in", &format!("noi2014 --seed {seed} {size} {rules}"));
        let whole = record(&folder.ok("solve noi2014 in -e dfs --json"));
        let joined = record(&merge(&folder, &parts(&folder, "noi2014 in", 3), "--json").out);
        assert_eq!((&joined["status"], &joined["score"]), (&json!("optimal"), &whole["score"]));
    }
}

#[test]
fn parts_prove_nothing_unless_they_saw_one_top_of_the_tree() {
    let folder = Folder::with(&[]);
    folder.generate("in", "mayan --set moves=4 --set blocks=21 --set solvable=false");
    let parts = parts(&folder, "mayan in", 2);
    for (top, code, cause) in [(json!("0"), 2, "different ways"), (Value::Null, 3, "end: 2")] {
        let mut other = record(&parts[1]);
        other["part"]["top"] = top;
        let ran = merge(&folder, &[parts[0].clone(), format!("{other}\n")], "");
        assert!(ran.code == code && ran.err.contains(cause), "{ran:?}");
    }
}

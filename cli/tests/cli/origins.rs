//! What cannot be replayed is believed only with its origin.

use std::io::Write;
use std::process::Stdio;

use gridseek::Rng;
use serde_json::json;

use crate::compare::{line, report, run};
use crate::harness::{Folder, MAYAN, MAYAN_ANSWER, NO_ANSWER, checkout, records};
use crate::output::wait_until;

/// Sliding boards, each with its only shortest answer.
const BOARDS: [(&str, &str); 7] = [
    ("1 2 3 4 5 6 7 0 8\n", "R"),
    ("1 2 3 4 5 6 8 7 0\n", "-1"),
    ("1 2 3 4 0 6 7 5 8\n", "DR"),
    ("2 1 3 4 5 6 7 8 0\n", "-1"),
    ("1 2 3 4 5 6 7 8 0\n", "(empty)"),
    ("1 2 3 4 5 0 7 8 6\n", "D"),
    ("1 2 3 5 4 6 7 8 0\n", "-1"),
];

/// Between runs the collection grows and is shuffled, and boards without an answer are edited or dropped.
#[test]
fn an_answer_stays_with_its_instance_through_edits_and_other_settings() {
    for seed in 0..6 {
        let folder = Folder::with(&[]);
        let mut rng = Rng::new(seed);
        let mut boards = vec![0, 1, 4];
        let mut answered = Vec::new();
        for _ in 0..12 {
            folder.write("in", String::from_iter(boards.iter().map(|&it| BOARDS[it].0)));
            let index = rng.below(boards.len());
            let resume = ["", "--resume"][rng.below(2)];
            folder.ok(&format!("solve fifteen in -o out --index {} {resume}", index + 1));
            answered.push(boards[index]);
            let held = folder.read("out");
            let expected =
                |board: &usize| if answered.contains(board) { BOARDS[*board].1 } else { "?" };
            assert_eq!(Vec::from_iter(held.lines()), Vec::from_iter(boards.iter().map(expected)));

            folder.refused("solve fifteen in -o out --set goal=spiral");
            assert_eq!(folder.read("out"), held);

            let unused = (0..BOARDS.len()).find(|board| !boards.contains(board));
            let unsolvable = boards.iter().position(|&board| BOARDS[board].1 == "-1");
            match (rng.below(3), unused, unsolvable) {
                (0, Some(new), _) => boards.insert(rng.below(boards.len() + 1), new),
                (1, Some(new), Some(place)) => {
                    let old = std::mem::replace(&mut boards[place], new);
                    answered.retain(|&board| board != old);
                }
                _ => rng.shuffle(&mut boards),
            }
        }
    }
}

#[test]
fn a_claim_of_no_answer_follows_its_file() {
    let folder = Folder::with(&[("no", NO_ANSWER), ("yes", MAYAN)]);
    folder.run("solve mayan no yes --index 1 --nodes 2 -o out");
    assert_eq!(folder.read("out"), "# no\n-1\n# yes\n?\n");
    folder.ok("solve mayan yes no -o out --resume");
    assert_eq!(folder.read("out"), format!("# yes\n{MAYAN_ANSWER}# no\n-1\n"));
}

#[test]
fn a_claim_of_unknown_origin_is_searched_again() {
    let folder = Folder::with(&[("in", &[BOARDS[0].0, BOARDS[1].0].concat()), ("out", "-1\n-1\n")]);
    assert_eq!(records(&folder.ok("solve fifteen in -o out --resume --json")).len(), 2);
    assert_eq!(folder.read("out"), "R\n-1\n");
    assert_eq!(folder.ok("solve fifteen in -o out --resume --json"), "");
}

#[test]
fn another_metric_leaves_an_optimum_alone() {
    let folder = Folder::with(&[("in", "######\n#@$ .#\n######\n")]);
    folder.ok("solve sokoban in -o out");
    assert!(folder.refused("solve sokoban in -o out --set metric=moves").contains("--start"));
    assert_eq!(folder.read("out"), "RR\n");
}

#[test]
fn files_of_earlier_releases_open_whole() {
    let stored = checkout().join("cli/tests/stored");
    let text = |name: &str| std::fs::read_to_string(stored.join(name)).unwrap();
    for (puzzle, count) in [("fifteen", 4), ("samegame", 3)] {
        let [boards, answers] = ["in", "ans"].map(|ending| text(&format!("{puzzle}.{ending}")));
        let folder = Folder::with(&[("boards.in", &boards), ("out", &answers)]);
        let before = folder.ok(&format!("check {puzzle} boards.in out"));
        assert_eq!(before.matches("accepted").count(), count);
        folder.run(&format!("solve {puzzle} boards.in -o out --nodes 1"));
        assert_eq!(folder.ok(&format!("check {puzzle} boards.in out")), before);
    }
}

#[test]
fn it_reads_its_own_file_whatever_the_collection_is_called() {
    let name = "book #2 (draft).non";
    let folder = Folder::with(&[]);
    folder.generate(name, "nonogram --set rows=3 --count 2");
    for index in ["2", "1", "1-2"] {
        let mut command = folder.command(&format!("solve nonogram -o out --index {index}"));
        assert!(command.arg(name).output().unwrap().status.success());
    }
    assert_eq!(folder.read("out").matches(name).count(), 2);
    assert!(!folder.read("out").contains('?'));
}

#[test]
fn an_empty_answer_gets_its_file() {
    let folder = Folder::with(&[("in", "12\n21\n")]);
    folder.ok("solve samegame in -o out");
    assert_eq!(folder.read("out"), "");
    assert_eq!(folder.ok("solve samegame in -o out --resume --json"), "");
}

#[test]
fn a_run_goes_on_saving_after_another_has_added_a_place() {
    let [first, second, third] = [0, 2, 5].map(|board| BOARDS[board].0);
    let folder = Folder::with(&[("in", &[first, second, third].concat())]);
    let mut command = folder.command("solve fifteen -o out -q --threads 1");
    let mut slow = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut input = slow.stdin.take().unwrap();
    input.write_all(format!("{first}\n{second}\n{second}\n").as_bytes()).unwrap();
    wait_until(|| folder.path("out").exists());
    folder.ok("solve fifteen in -o out --index 3");
    input.write_all(BOARDS[1].0.as_bytes()).unwrap();
    drop(input);
    assert!(slow.wait().unwrap().success());
    for answer in ["R", "DR", "D", "-1"] {
        assert!(folder.read("out").lines().any(|line| line == answer), "{}", folder.read("out"));
    }
}

#[test]
fn a_write_waits_for_the_lock_on_the_origins() {
    let folder = Folder::with(&[("in", &[BOARDS[0].0, BOARDS[2].0].concat())]);
    folder.ok("solve fifteen in -o out --index 1");
    let lock = std::fs::File::options().write(true).open(folder.path("out.origins")).unwrap();
    lock.lock().unwrap();
    let mut waiting = folder.command("solve fifteen in -o out --index 2 -q").spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(folder.read("out"), "R\n?\n");
    drop(lock);
    assert!(waiting.wait().unwrap().success());
    assert_eq!(folder.read("out"), "R\nDR\n");
}

#[test]
fn the_runs_of_another_build_are_made_again() {
    let folder = Folder::with(&[("in", MAYAN)]);
    let mut old = records(&folder.ok("compare mayan in --engines dfs --json")).remove(0);
    let nodes = old["nodes"].take();
    old["nodes"] = json!(45_000);
    old["build"]["program"] = json!("0");
    folder.write("runs", format!("{old}\n"));
    let new = records(&folder.ok("compare mayan in --engines dfs --records runs --json"));
    assert_eq!(new[0]["nodes"], nodes);
    assert_eq!(records(&folder.read("runs")).len(), 2);
}

#[test]
fn known_scores_find_their_instances_in_any_order_of_the_records() {
    let files = [("c", BOARDS[2].0), ("a", BOARDS[0].0), ("b", BOARDS[4].0), ("best", "2\n1\n0\n")];
    let folder = Folder::with(&files);
    folder.ok("compare fifteen c a b --engines iddfs --jobs 2 --records runs");
    let runs = folder.read("runs");
    let mut lines = Vec::from_iter(runs.split_inclusive('\n'));
    for seed in 0..6 {
        Rng::new(seed).shuffle(&mut lines);
        folder.write("shuffled", lines.concat());
        let table = folder.ok("report shuffled --best best");
        assert_eq!(line(&table, "iddfs")[4..7], ["3", "0", "0"], "{table}");
    }
}

/// On a busy machine, tables take far more of the clock than of the processor.
#[test]
fn effort_under_a_limit_on_the_processor_holds_no_clock_time() {
    let timed = |engine, cpu: f64, waited: f64| {
        run(json!({
            "engine": engine, "status": "optimal", "stop": "finished", "score": 9, "bound": 9,
            "limits": {"seconds": null, "cpu_seconds": 5.0, "nodes": null, "memory": 1},
            "seconds": 2.0, "cpu_seconds": cpu + 0.1, "prepare_seconds": waited, "prepare_cpu_seconds": 0.1,
        }))
    };
    let ran = report(&[timed("dfs", 0.054, 0.9), timed("tt", 0.02, 0.1)]);
    let ranking = ran.out.split("best first").nth(1).unwrap();
    assert!(ranking.find("tt") < ranking.find("dfs"), "{}", ran.out);
    assert!(ran.out.contains("54.0ms") && ran.out.contains("20.0ms"), "{}", ran.out);
}

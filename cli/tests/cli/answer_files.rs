//! One answer file, kept over many runs: no instance's answer ever gets worse.
#![cfg(unix)]

use std::time::Duration;

use gridseek::Rng;

use crate::harness::{Folder, finish, record, records};
use crate::output::{signal, start};

const NEAR: &str = "1 2 3\n4 5 6\n7 0 8\n\n";
const NEVER: &str = "1 2 3\n4 5 6\n8 7 0\n\n";
const MIDDLE: &str = "1 2 3\n4 0 6\n7 5 8\n\n";

/// What the file holds for each instance, higher being better.
fn merits(folder: &Folder, puzzle: &str) -> Vec<Option<i64>> {
    let verdicts = records(&folder.run(&format!("check {puzzle} in out --json")).out);
    assert!(verdicts.iter().all(|it| it["verdict"] != "rejected"), "{}", folder.read("out"));
    let sign = if puzzle == "samegame" { 1 } else { -1 };
    verdicts.iter().map(|it| it["score"].as_i64().map(|score| sign * score)).collect()
}

fn follow_random_steps(puzzle: &str, generator: &str, seed: u64, steps: usize) {
    let folder = Folder::with(&[("out", "")]);
    let mut rng = Rng::new(seed);
    let mut count = 3;
    let mut comments = 0;
    let mut before = Vec::new();
    for _ in 0..steps {
        folder.generate("in", &format!("{puzzle} {generator} --count {count}"));
        let held = folder.read("out");
        let [first, second] = [(); 2].map(|()| {
            let from = 1 + rng.below(count);
            let to = from + rng.below(count + 1 - from);
            let nodes = 1 << rng.below(15);
            let more = ["", "--resume", "--any", "-e beam"][rng.below(4)];
            start(
                &folder,
                &format!("solve {puzzle} in -o out -q --index {from}-{to} --nodes {nodes} {more}"),
            )
        });
        std::thread::sleep(Duration::from_millis(rng.below(30) as u64));
        signal(&first, ["KILL", "HUP", "INT", "CONT"][rng.below(4)]);
        for output in [first, second].map(|child| child.wait_with_output().unwrap()) {
            assert_ne!(output.status.code(), Some(2), "{output:?}");
        }
        // A file that no run has written has no place yet for a new instance.
        let now = if folder.read("out") == held { before.clone() } else { merits(&folder, puzzle) };
        assert!(
            now.len() >= before.len() && now.iter().zip(&before).all(|(now, before)| now >= before)
        );
        assert_eq!(folder.read("out").matches("# a note of mine").count(), comments);
        before = now;
        match rng.below(3) {
            0 => count += 1,
            1 => {
                comments += 1;
                folder.write("out", format!("# a note of mine\n{}", folder.read("out")));
            }
            _ => {}
        }
    }
    assert!(before.iter().any(Option::is_some));
}

#[test]
fn runs_ranges_edits_and_kills_never_make_an_answer_worse() {
    follow_random_steps("fifteen", "--set steps=30", 0, 8);
    follow_random_steps("samegame", "--set rows=6 --set columns=6", 0, 8);
}

#[test]
#[ignore = "a long sweep"]
fn nor_do_many_more() {
    for seed in 1..8 {
        follow_random_steps("fifteen", "--set steps=50", seed, 25);
        follow_random_steps("samegame", "--set rows=8 --set columns=8", seed, 25);
    }
}

#[test]
fn each_instance_has_its_place_and_a_proof_stays() {
    let folder = Folder::with(&[("in", &[NEAR, NEVER, MIDDLE].concat())]);
    for (options, held) in
        [("--index 3", "?\n?\nDR\n"), ("--index 2", "?\n-1\nDR\n"), ("--nodes 1", "?\n-1\nDR\n")]
    {
        folder.run(&format!("solve fifteen in -o out -e iddfs {options}"));
        assert_eq!(folder.read("out"), held, "{options}");
    }
    assert_eq!(records(&folder.ok("solve fifteen in -o out --resume --json")).len(), 1);
    assert_eq!(folder.read("out"), "R\n-1\nDR\n");
}

#[test]
fn answers_that_fit_no_instance_are_refused_and_left_alone() {
    for held in ["DR\nR\n", "R\nDR\nR\n"] {
        let folder = Folder::with(&[("in", &[NEAR, MIDDLE].concat()), ("out", held)]);
        folder.refused("solve fifteen in -o out");
        assert_eq!(folder.read("out"), held);
    }
}

#[test]
fn a_start_is_never_made_worse_and_is_optimal_if_nothing_beats_it() {
    let folder =
        Folder::with(&[("in", MIDDLE), ("long", "LRDR\n"), ("best", "DR\n"), ("wrong", "L\n")]);
    for (options, status, answer) in [
        ("long --nodes 1 -e dfs", "feasible", "LRDR\n"),
        ("long", "optimal", "DR\n"),
        ("long -e improve", "optimal", "DR\n"),
        ("best -e bfs", "optimal", "DR\n"),
    ] {
        let run = record(&folder.ok(&format!("solve fifteen in --json --start {options}")));
        assert!(run["status"] == status && run["answer"] == answer, "{options}: {run}");
    }
    folder.refused("solve fifteen in --start wrong");
}

/// The start pushes the top box past its goal, and brings it back only after the other two are home.
#[test]
fn improve_spares_a_box_its_detour() {
    let wall = "############\n";
    let floor = "#          #\n";
    let row = "# $      . #\n";
    let level = [wall, floor, "#@$ .      #\n", floor, row, floor, row, floor, wall].concat();
    let start = "RRRRRRdlllllldRRRRRRRdllllllldRRRRRRRurruuulLLLL\n";
    let folder = Folder::with(&[("in", &level), ("start", start)]);
    assert_eq!(folder.ok("check sokoban in start"), "accepted: score 24\n");
    let run = record(&folder.ok("solve sokoban in --start start -e improve --nodes 500 --json"));
    assert_eq!(run["score"], 16, "{run}");
}

#[test]
fn any_stops_at_the_first_answer() {
    let folder = Folder::with(&[]);
    folder.generate("in", "fifteen --set rows=5 --set columns=5 --set steps=999");
    let run = record(&folder.ok("solve fifteen in --any --threads 1 --json"));
    assert!(
        run["status"] == "feasible" && run["improvements"].as_array().unwrap().len() == 1,
        "{run}"
    );
}

#[test]
fn answers_of_several_lines_keep_their_titles_apart() {
    let folder = Folder::with(&[("in", "# 2\n112\n112\n\n# -1\nrgg\nrbb\n")]);
    let answers = folder.ok("solve samegame in");
    assert_eq!(finish(folder.command("check samegame in -"), &answers).out.lines().count(), 2);
}

#[test]
fn check_reads_the_comments_that_an_answer_file_keeps() {
    let folder = Folder::with(&[("in", "#####\n#@$.#\n#####\n"), ("out", "; mine\nR\n")]);
    assert_eq!(folder.ok("check sokoban in out"), "accepted: score 1\n");
}

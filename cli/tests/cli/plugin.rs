//! `new`, and the guides. The tests that build a crate are ignored by default.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Folder, checkout, finish};

const LINTS: &str = "cargo fmt --check -- --config use_small_heuristics=Max && cargo clippy -q --all-targets -- -D warnings";

/// Makes a crate in a new folder, with these arguments for `new`.
fn new_crate(arguments: &str) -> Folder {
    let folder = Folder::with(&[]);
    let mut command = folder.command(&format!("new {arguments} --source"));
    command.arg(checkout());
    assert_eq!(finish(command, "").code, 0);
    folder
}

/// Runs a line of shell in the crate, and returns all that it prints.
fn shell(folder: &Folder, name: &str, line: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(folder.path(name));
    command.env("CARGO_TARGET_DIR", env!("CARGO_TARGET_TMPDIR"));
    let binaries = Path::new(env!("CARGO_BIN_EXE_gridseek")).parent().unwrap().display();
    command.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
    command.env("XDG_CACHE_HOME", folder.path("cache"));
    let ran = finish(command, "");
    assert_eq!(ran.code, 0, "{line}\n{}", ran.out);
    ran.out
}

#[test]
fn new_refuses_what_cannot_work_and_overwrites_nothing() {
    let folder = new_crate("queens");
    folder.write("queens/src/main.rs", "mine");
    for (arguments, cause) in [
        ("queens --source https://example.com/gridseek", "exists already"),
        ("9lives --source https://example.com/gridseek", "must be a letter"),
        ("gridseek --source https://example.com/gridseek", "cannot be called"),
        ("other --source queens", "nor a checkout"),
    ] {
        assert!(folder.refused(&format!("new {arguments}")).contains(cause), "{arguments}");
    }
    assert!(folder.read("queens/src/main.rs") == "mine" && !folder.path("other").exists());

    folder.ok("new home --source me@example.com:repos/x");
    assert!(folder.read("home/Cargo.toml").contains("ssh://me@example.com/~/repos/x"));
    folder.ok("new remote --source https://example.com/a\"b");
    assert!(
        folder
            .read("remote/Cargo.toml")
            .contains(r#"gridseek = { git = "https://example.com/a\"b" }"#)
    );
}

#[test]
#[ignore = "builds a crate"]
fn a_new_crate_builds_passes_its_tests_and_solves_its_example() {
    let folder = new_crate("my-queens");
    let run =
        |line: &str| shell(&folder, "my-queens", &line.replace("RUN", "cargo run -q --release --"));
    assert!(run("cargo test -q --release").contains("1 passed"));
    assert_eq!(run(LINTS), "");
    assert_eq!(
        run("RUN solve my-queens example.in -q | RUN check my-queens example.in -"),
        "accepted: score 8\n"
    );
    assert_eq!(run("RUN solve my-queens example.in -q --count"), "92\n");
    assert_eq!(
        run("echo 4 | RUN solve my-queens -q --all"),
        ". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n"
    );
    assert_eq!(run("echo 3 | RUN solve my-queens -q"), "-1\n");
    assert_eq!(
        run(
            "printf '1\\n4\\n' | RUN solve my-queens -q > all; printf '1\\n4\\n' | RUN check my-queens - all"
        ),
        "1: accepted: score 1\n2: accepted: score 4\n"
    );
    assert!(!run("RUN solve --help").contains("mayan"));
}

#[test]
#[ignore = "builds a crate"]
fn the_plugin_guide_does_what_it_says() {
    follow("writing-a-plugin.md", &new_crate("lights"), "lights");
}

#[test]
#[ignore = "builds a crate"]
fn the_game_guide_does_what_it_says() {
    follow("writing-a-game.md", &new_crate("tiles"), "tiles");
}

#[test]
#[ignore = "builds a crate"]
fn the_engine_guide_does_what_it_says() {
    follow("writing-an-engine.md", &new_crate("queens"), "queens");
}

#[test]
#[ignore = "builds a crate"]
fn the_pencil_template_works_and_its_guide_does_what_it_says() {
    let folder = new_crate("stars --kind constraints");
    let run = |line: &str| shell(&folder, "stars", line);
    assert!(run("cargo test -q --release").contains("1 passed"));
    assert_eq!(run(LINTS), "");
    assert_eq!(
        run("cargo run -q --release -- solve stars example.in --unique -q"),
        "1 2 3\n2 3 1\n3 1 2\n"
    );
    follow("writing-a-pencil-puzzle.md", &folder, "stars");
    assert!(folder.read("stars/src/puzzle.rs").lines().count() < 100);
}

#[test]
fn the_comparison_guide_does_what_it_says() {
    follow("comparing-engines.md", &Folder::with(&[]), ".");
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_parts_does_what_it_says() {
    let folder = Folder::with(&[]);
    follow("long-runs.md", &folder, ".");
    assert!(folder.run("merge parts.jsonl").err.starts_with("optimal: score 42"));
}

/// The words of each line, without times, and without the first of two ratios, which is that of times.
fn timeless(text: &str) -> Vec<Vec<&str>> {
    let is_time = |word: &&str| word.starts_with(char::is_numeric) && word.ends_with('s');
    let lines = text.lines().map(|line| {
        let words = line.split(" nodes, ").next().unwrap().split_whitespace();
        let mut words = Vec::from_iter(words.filter(|word| !is_time(word)));
        if let [.., _, first, _, second] = words[..]
            && [first, second].iter().all(|word| word.starts_with('('))
        {
            words.drain(words.len() - 4..words.len() - 2);
        }
        words
    });
    lines.collect()
}

/// Follows a guide in the subfolder `name`. A block of code belongs to the last file that the text before it names; a
/// `diff` changes that file; a `console` block's commands must print what it shows, bar the times.
fn follow(guide: &str, folder: &Folder, name: &str) {
    let guide = fs::read_to_string(checkout().join("docs").join(guide)).unwrap();
    let parts: Vec<&str> = guide.split("```").collect();
    let mut commands = 0;
    for pair in parts.chunks_exact(2) {
        let (kind, block) = pair[1].split_once('\n').unwrap();
        let file = pair[0].rsplit('`').find(|word| word.ends_with(".rs") || word.ends_with(".in"));
        let file = || format!("{name}/{}", file.unwrap());
        match kind {
            "rust" | "text" => folder.write(&file(), block),
            "diff" => {
                for hunk in block.split("@@\n") {
                    let side = |other| {
                        hunk.lines()
                            .filter(|line| !line.starts_with(other))
                            .map(|line| format!("{}\n", line.get(1..).unwrap_or("")))
                            .collect::<String>()
                    };
                    assert!(folder.read(&file()).contains(&side('+')), "{hunk}");
                    folder.write(&file(), folder.read(&file()).replacen(&side('+'), &side('-'), 1));
                }
            }
            "console" => {
                for (line, expected) in
                    block.split("$ ").skip(1).map(|entry| entry.split_once('\n').unwrap())
                {
                    let printed = shell(folder, name, line);
                    assert!(
                        expected.is_empty() || timeless(&printed) == timeless(expected),
                        "{line}\n{printed}"
                    );
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    assert!(commands >= 3);
}

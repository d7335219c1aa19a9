//! `new`, and the guides. The tests that build a crate are ignored by default.

use std::fs;
use std::process::Command;

use crate::harness::{Folder, checkout, finish};

/// Makes the crate `name` in a new folder.
fn new_crate(name: &str) -> Folder {
    let folder = Folder::with(&[]);
    let mut command = folder.command(&format!("new {name} --source"));
    command.arg(checkout());
    assert_eq!(finish(command, "").code, 0);
    folder
}

/// Runs a line of shell in the crate, and returns all that it prints.
fn shell(folder: &Folder, name: &str, line: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(folder.path(name));
    command.env("CARGO_TARGET_DIR", env!("CARGO_TARGET_TMPDIR"));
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
    assert_eq!(
        run(
            "cargo fmt --check -- --config use_small_heuristics=Max && cargo clippy -q --all-targets -- -D warnings"
        ),
        ""
    );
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
    follow("writing-a-plugin.md", "lights");
}

#[test]
#[ignore = "builds a crate"]
fn the_engine_guide_does_what_it_says() {
    follow("writing-an-engine.md", "queens");
}

/// Follows a guide in a new crate. A block of code belongs to the last file that the text before it names; a
/// `diff` changes that file; a `console` block's commands must print what it shows, bar the times.
fn follow(guide: &str, name: &str) {
    let (folder, guide) =
        (new_crate(name), fs::read_to_string(checkout().join("docs").join(guide)).unwrap());
    let timeless = |text: &str| {
        Vec::from_iter(text.lines().map(|line| line.split(" nodes, ").next().unwrap().to_owned()))
    };
    let (parts, mut commands): (Vec<&str>, _) = (guide.split("```").collect(), 0);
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
                    let printed = shell(&folder, name, line);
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

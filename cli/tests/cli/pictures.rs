//! `show` and `tree`. The tests that need Chromium or Graphviz are ignored by default.

use std::process::Command;

use crate::harness::{Folder, MAYAN, MAYAN_ANSWER, finish};

/// The 1s vanish, and the 2s fall into a row and follow them.
const CASCADE: &str = "1\n1 0\n2 2 0\n1 2 0\n1 0\n0\n";

#[test]
fn show_reads_well_without_colour_and_has_each_stage_of_a_cascade() {
    let folder = Folder::with(&[("a", CASCADE), ("answer", "0 0 1\n")]);
    let text = folder.ok("show mayan a answer");
    let floors: Vec<_> = text
        .trim_end()
        .split("\n\n")
        .map(|picture| (picture.lines().next().unwrap(), picture.lines().last().unwrap()))
        .collect();
    assert_eq!(
        floors,
        [
            ("Start: n = 1", "0  1  2  1  1  ."),
            ("Move 1: (0, 0) goes right", "0 [1][2] 1  1  ."),
            ("Move 1: 3 blocks vanish", "0  2 [1][1][1] ."),
            ("Move 1: 2 blocks fall", "0  2  .  .  .  ."),
            ("Move 1: 3 blocks vanish", "0 [2][2][2] .  ."),
            ("After move 1: 0 blocks left. Solved", "0  .  .  .  .  ."),
        ]
    );
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let folder = Folder::with(&[("a", MAYAN)]);
    for (no_color, coloured) in [("", true), ("1", false)] {
        let mut command = folder.command("show mayan a");
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        assert_eq!(finish(command, "").out.contains('\u{1b}'), coloured);
    }
}

#[test]
fn a_replay_of_a_long_game_stays_small() {
    let folder = Folder::with(&[]);
    for generator in ["kind=primes", "kind=chequerboard --set rows=1000"] {
        folder.generate("in", &format!("noi2014 --set {generator}"));
        folder.write("out", folder.ok("solve noi2014 in --nodes 3000000"));
        folder.ok("show noi2014 in out --html page");
        assert!(
            folder.read("out").len() > 50_000 && folder.read("page").len() < 2_000_000,
            "{generator}"
        );
    }
}

#[test]
fn a_tree_has_200_nodes_by_default() {
    let folder = Folder::with(&[]);
    for puzzle in ["noi2014", "fifteen", "samegame"] {
        folder.generate("in", puzzle);
        let nodes =
            |options| folder.ok(&format!("tree {puzzle} in {options}")).matches("shape =").count();
        assert_eq!((nodes(""), nodes("--nodes 30")), (200, 30), "{puzzle}");
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_accepts_the_tree() {
    let folder = Folder::with(&[("a", MAYAN)]);
    let mut dot = Command::new("dot");
    dot.arg("-Tsvg");
    let drawn = finish(dot, &folder.ok("tree mayan a"));
    assert_eq!((drawn.code, drawn.err.as_str()), (0, ""));
    assert!(["answer: 2", "transport", "0 0 1"].iter().all(|label| drawn.out.contains(label)));
}

/// Opens a page in Chromium (or in `$CHROMIUM`), runs `script`, and returns the title that it sets.
pub fn browse(folder: &Folder, page: &str, script: &str) -> String {
    folder.write(
        "test.html",
        folder.read(page).replace("</body>", &format!("<script>{script}</script></body>")),
    );
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
            .split(' '),
    );
    browser.args("--disable-component-update --disable-sync --enable-logging=stderr --virtual-time-budget=60000 --dump-dom".split(' '));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path(page).metadata().unwrap()) == 0 {
        // Chromium will not start as root otherwise.
        browser.arg("--no-sandbox");
    }
    browser
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("test.html"));
    let ran = finish(browser, "");
    let console: Vec<&str> = ran.err.lines().filter(|line| line.contains(":CONSOLE")).collect();
    let title = ran.out.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next());
    format!("{}{}", title.unwrap_or_else(|| panic!("{ran:?}")), console.concat())
}

#[test]
#[ignore = "needs Chromium"]
fn a_replay_steps_and_plays_to_its_end_with_no_console_error() {
    let folder = Folder::with(&[("<script>a\"b", MAYAN), ("answer", MAYAN_ANSWER)]);
    folder.ok("show mayan <script>a\"b answer --html page");
    let script = r#"
        const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        const text = (id) => document.getElementById(id).textContent;
        const seen = [], start = canvas.toDataURL();
        for (let step = 0; step < 9; step++) press("ArrowRight");
        seen.push(text("counter"), text("caption"), canvas.toDataURL() !== start);
        press("ArrowLeft");
        seen.push(text("caption"));
        press("Home");
        seen.push(canvas.toDataURL() === start);
        document.getElementById("play").click();
        setTimeout(() => (document.title = [...seen, text("counter"), text("play")].join("|")), 20000);"#;
    let expected =
        "6 / 6|After move 2: 0 blocks left. Solved|true|Move 2: 3 blocks vanish|true|6 / 6|Play";
    assert_eq!(browse(&folder, "page", script), expected);

    folder.ok("compare mayan <script>a\"b --engines dfs,tt --html page");
    let script =
        "document.title = document.querySelectorAll('svg').length + ' ' + document.scripts.length";
    assert_eq!(browse(&folder, "page", script), "1 2");
    assert!(
        browse(&folder, "page", "undefined.field").contains("TypeError"),
        "errors must be seen"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn on_the_page_each_step_changes_the_board_and_leaves_it_in_its_place() {
    let script = r#"
        const boards = new Set(), tops = new Set();
        const total = Number(document.getElementById("counter").textContent.split("/")[1]);
        for (let step = 0; step < total; step++) {
            boards.add(canvas.toDataURL());
            tops.add(canvas.getBoundingClientRect().top);
            document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        }
        document.title = [total > 5, boards.size === total, tops.size].join(" ");"#;
    let folder = Folder::with(&[]);
    for puzzle in ["nonogram", "slitherlink", "nurikabe", "kakuro"] {
        folder.generate("in", &format!("{puzzle} --set rows=6"));
        folder.ok(&format!("show {puzzle} in --steps --html page"));
        assert_eq!(browse(&folder, "page", script), "true true 1", "{puzzle}");
    }
}

//! Pencil puzzles and their answers as people keep them.

use serde_json::Value;

use crate::harness::{Folder, records};
use crate::setting::PENCILS;

const SUDOKU: &str = "1.3..4.22.4..3.1";

/// The record of each instance in a text, and the exit status.
fn read(folder: &Folder, arguments: &str, text: &str) -> (Vec<Value>, i32) {
    let (puzzle, options) = arguments.split_once(' ').unwrap_or((arguments, ""));
    folder.write("in", text);
    let ran = folder.run(&format!("solve {puzzle} in --json {options}"));
    (records(&ran.out), ran.code)
}

fn hashes(folder: &Folder, arguments: &str, text: &str) -> Vec<Value> {
    let (runs, code) = read(folder, arguments, text);
    assert_eq!(code, 0, "{arguments}: {text}");
    runs.iter().map(|run| run["instance_hash"].clone()).collect()
}

#[test]
fn each_form_gives_the_same_instance() {
    let nonogram = "width 3\nheight 2\nrows\n2\n1,1\ncolumns\n2\n1\n1\n";
    let xml = "<puzzleset><puzzle><clues type='columns'><line><count>2</count></line>\
               <line><count>1</count></line><line><count>1</count></line></clues><clues type='rows'>\
               <line><count>2</count></line><line><count>1</count><count>1</count></line></clues>\
               </puzzle></puzzleset>";
    let kakuro = "3 3\n- 4, 6,\n,3 0 0\n,7 0 0\n";
    let slitherlink = "2 3\n3 2 -\n- 1 -\n";
    let folder = Folder::with(&[]);
    for (arguments, plain, form) in [
        ("sudoku", SUDOKU, "1.|3.\n.4|.2\n--|--\n2.|4.\n.3|.1\n"),
        ("sudoku", SUDOKU, "1,,3,\n,4,,2\n2,,4,\n,3,,1\n"),
        ("sudoku", SUDOKU, "[[1,0,3,0],[0,4,0,2],[2,0,4,0],[0,3,0,1]]"),
        ("sudoku", SUDOKU, r#"{"name": "Monday", "grid": "1030040220400301"}"#),
        ("sudoku", SUDOKU, "puzzle,solution\n1030040220400301,1234341221434321\n"),
        ("nonogram", nonogram, "3 2\n2\n1 1\n2\n1\n1\n"),
        ("nonogram", nonogram, "2 3\n2\n1 1\n#\n2\n1\n1\n"),
        ("nonogram", nonogram, xml),
        ("kakuro", kakuro, "X 4\\ 6\\\n\\3 . .\n\\7 . .\n"),
        ("kakuro", "4 3\n- 6, 7,\n,3 0 0\n,4 0 0\n- 0 0\n", "# 6\\ 7\\\n\\3 0 0\n\\4 0 0\n# 0 0\n"),
        ("sudoku", "..4...1..1...3..", ",,4,\n,,1,\n,1,,\n,3,,\n"),
        ("sudoku", "..4...1..1...3..", "4,,,\n,,4,\n,,1,\n,1,,\n,3,,\n"),
        ("slitherlink", slitherlink, "32.\n.1.\n"),
        ("slitherlink --set blank=4", slitherlink, "3 2 4\n4 1 4\n"),
        ("nurikabe", "2 4\n2 - - -\n- - - 1\n", "2 0 0 0\n0 0 0 1\n"),
    ] {
        assert_eq!(hashes(&folder, arguments, form), hashes(&folder, arguments, plain), "{form}");
    }
}

#[test]
fn a_sudoku_in_hexadecimal_keeps_its_zeros() {
    let symbol = |cell: usize| {
        let row = cell / 16;
        let column = cell % 16;
        let value = (4 * (row % 4) + row / 4 + column) % 16;
        if row == column { ".".into() } else { format!("{value:X}") }
    };
    let (runs, code) =
        read(&Folder::with(&[]), "sudoku --unique", &String::from_iter((0..256).map(symbol)));
    // Its difficulty is the number of its open cells.
    assert_eq!((code, runs[0]["difficulty"].as_u64()), (0, Some(16)));
}

#[test]
fn boxes_are_as_they_are_drawn() {
    let folder = Folder::with(&[]);
    let drawn = "14|25|36\n25|36|41\n36|41|52\n--+--+--\n41|52|63\n52|63|14\n63|14|2.\n";
    let line =
        String::from_iter(drawn.chars().filter(|&cell| cell == '.' || cell.is_ascii_digit()));
    let status = |arguments, text| read(&folder, arguments, text).0[0]["status"].clone();
    assert_eq!(status("sudoku", drawn), "optimal");
    assert_eq!(status("sudoku --set box=3x2", &line), "optimal");
    assert_eq!(status("sudoku", &line), "infeasible");
}

#[test]
fn an_answer_is_accepted_as_people_write_it() {
    let nurikabe = "2 3\n2 - -\n- - -\n";
    for (puzzle, instance, answer) in [
        ("nurikabe", "2 3\n2 - 1\n- - -\n", "2#1\n.##\n"),
        ("nurikabe", nurikabe, ".##\n.##\n"),
        ("sudoku", SUDOKU, "12|34\n34|12\n--+--\n21|43\n43|21\n"),
        ("kakuro", "- 4, 3,\n,3 0 0\n,4 0 0\n", "- 4, 3,\n,3 1 2\n,4 3 1\n"),
        ("slitherlink", "1 2\n3 3\n", "+-+-+\n|3 3|\n+-+-+\n"),
    ] {
        let ran = Folder::with(&[("in", instance), ("out", answer)])
            .run(&format!("check {puzzle} in out"));
        // The second has a pool, so it is read and then rejected.
        assert_eq!(ran.code, i32::from(instance == nurikabe), "{answer}: {ran:?}");
    }
}

#[test]
fn a_grid_that_lacks_a_row_leaves_the_next_alone() {
    let text = "# A\n3 3\n3 - -\n- - -\n\n# B\n1 2\n3 3\n";
    let folder = Folder::with(&[("in", text)]);
    let ran = folder.run("solve slitherlink in");
    assert!(ran.code == 2 && ran.out.contains("?\n") && ran.out.ends_with("x x\n"), "{ran:?}");
}

#[test]
fn a_slip_in_a_list_costs_just_its_own_place() {
    let long = ".".repeat(81);
    for (good, bad) in [
        (format!("Mon {SUDOKU}"), format!("Tue {}", &SUDOKU[1..])),
        (format!("Mon,{SUDOKU},1234341221434321"), "Tue,103004022040031,1234341221434321".into()),
        (format!("Mon {long}"), format!("Tue {}", &long[1..])),
    ] {
        let ran =
            Folder::with(&[("in", &format!("{good}\n{bad}\n{good}\n"))]).run("solve sudoku in");
        let are_missing = Vec::from_iter(ran.out.lines().map(|line| line == "?"));
        assert_eq!((ran.code, are_missing), (2, vec![false, true, false]), "{bad}");
        assert!(ran.err.contains("symbols are neither"), "{ran:?}");
    }
}

#[test]
fn a_grid_that_can_be_read_in_two_ways_is_refused() {
    for (text, cause) in [
        ("  12 \n31   \n   11\n 02  \n", "blanks here are spaces"),
        ("3.3\n---\n3.3\n", "these dashes"),
    ] {
        let ran = Folder::with(&[("in", text)]).run("solve slitherlink in");
        assert!(ran.code == 2 && ran.err.contains(cause) && !ran.out.contains("x x"), "{ran:?}");
    }
}

/// With a title, a name or a second instance added anywhere, each instance is read unchanged, or there is an error.
#[test]
fn no_instance_is_lost_or_changed_by_what_stands_beside_it() {
    let folder = Folder::with(&[]);
    for (puzzle, size) in PENCILS {
        let generate = |seed: u64| folder.ok(&format!("generate {puzzle} {size} --seed {seed}"));
        let link = |text: &str| {
            folder.write("one", text);
            folder.ok(&format!("show {puzzle} one --link"))
        };
        let printed = [generate(1), generate(2)];
        let expected = printed.each_ref().map(|text| hashes(&folder, puzzle, text).remove(0));
        for [first, second] in [printed.clone(), printed.each_ref().map(|text| link(text))] {
            let [first, second] = [first.trim_end(), second.trim_end()];
            for between in ["\n", "\n\n", "\nNumber two\n", "\n\nPuzzle 2:\n", "\n# 2\n"] {
                let text = format!("Book one\n{first}{between}{second}\n");
                assert_eq!(hashes(&folder, puzzle, &text), expected, "{text}");
            }
            for before in ["", "Tuesday ", "7,"] {
                for between in
                    [" ", ",", "; ", " and ", "\tFriday ", " # easy\n", "\nFriday ", " 3.5\n"]
                {
                    let text = format!("{before}{first}{between}{second}\n");
                    let (runs, code) = read(&folder, puzzle, &text);
                    let found = Vec::from_iter(
                        runs.iter().filter_map(|run| run.get("instance_hash").cloned()),
                    );
                    let are_unchanged = found.iter().all(|hash| expected.contains(hash));
                    assert!(found == expected || code == 2 && are_unchanged, "{text}");
                }
            }
        }
    }
}

//! Steps that a person can follow, and puzzles that are fit to print.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::harness::{Folder, record, records};

/// Each pencil puzzle, and settings for a small one.
pub const PENCILS: [(&str, &str); 5] = [
    ("sudoku", "--set size=9"),
    ("nonogram", "--set rows=7"),
    ("slitherlink", "--set rows=5"),
    ("nurikabe", "--set rows=5"),
    ("kakuro", "--set rows=6"),
];

const SUDOKU: &str = "1.3..4.22.4..3.1\n";

fn review(folder: &Folder, puzzle: &str, file: &str) -> Vec<Value> {
    records(&folder.run(&format!("solve {puzzle} {file} --unique --json")).out)
}

#[test]
fn each_step_leaves_a_mark_and_gives_a_reason_that_is_not_empty() {
    let folder = Folder::with(&[]);
    for (puzzle, size) in PENCILS {
        for seed in 0..3 {
            folder.generate("in", &format!("{puzzle} {size} --seed {seed}"));
            let text = folder.ok(&format!("show {puzzle} in --steps"));
            let mut before = String::new();
            for picture in text.split("\n\n").filter(|picture| picture.contains("Step ")) {
                let (caption, board) =
                    picture[picture.find("Step ").unwrap()..].split_once('\n').unwrap();
                // The brackets only point at cells.
                let board = board.replace(['[', ']', '<', '>', ' '], "");
                assert_ne!(board, before, "{puzzle} {seed}: {caption}");
                assert!(
                    caption.contains(", since ") && !caption.contains("the rules say so"),
                    "{caption}"
                );
                before = board;
            }
            assert!(!before.is_empty() && text.contains("\nSolved\n"), "{text}");
        }
    }
}

#[test]
fn a_step_names_each_clue_that_it_needs() {
    let folder =
        Folder::with(&[("in", "- - 17, 19, 10,\n- 13,6 0 0 0\n,30 0 0 0 0\n,23 0 0 0 -\n")]);
    let text = folder.ok("show kakuro in --steps");
    let first = text.lines().find(|line| line.starts_with("Step 1: r3c2 is 7")).unwrap();
    assert!(["to 13", "to 30", "to 23"].iter().all(|sum| first.contains(sum)), "{first}");
}

#[test]
fn any_seed_finds_clues_for_a_given_answer() {
    let folder = Folder::with(&[("sea", "- x x - x\nx - x - x\nx - x - x\nx x x x x\n")]);
    for seed in 0..6 {
        folder.generate("in", &format!("nurikabe --from sea --seed {seed}"));
        assert_eq!(folder.ok("solve nurikabe in --unique"), folder.read("sea"));
    }
    assert!(folder.refused("generate nurikabe --from sea --set rows=4").contains("gives the size"));
}

#[test]
fn a_trial_is_unfolded() {
    let folder = Folder::with(&[]);
    folder.generate("in", "sudoku --set grade=medium");
    let text = folder.ok("show sudoku in --steps");
    assert!(["a trial fails", "Suppose that r", "Then "].iter().all(|words| text.contains(words)));
}

#[test]
fn steps_go_on_from_a_half_solved_grid_and_name_a_wrong_entry() {
    let folder = Folder::with(&[
        ("in", SUDOKU),
        ("half", "1234341221434???"),
        ("wrong", "14??????????????"),
    ]);
    let text = folder.ok("show sudoku in --steps --from half");
    assert_eq!(text.matches("Step ").count(), 1, "{text}");
    assert!(text.contains("Step 1: r4c3 is 2"), "{text}");
    let ran = folder.run("show sudoku in --steps --from wrong");
    assert_eq!((ran.code, ran.out.as_str()), (1, "a wrong entry: in no answer r1c2 is 4\n"));
}

#[test]
fn the_record_names_the_clues_that_conflict_or_another_answer() {
    let folder = Folder::with(&[
        ("none", "1..1.4.2..4..3.."),
        ("two", ".2.4.4.221434321"),
        ("islands", "22.\n...\n.1.\n"),
        ("lines", "width 2\nheight 2\nrows\n2\n1\ncolumns\n0\n1\n"),
    ]);
    assert_eq!(review(&folder, "sudoku", "none")[0]["conflict"], json!(["r1c1", "r1c4"]));
    assert_eq!(review(&folder, "nurikabe", "islands")[0]["conflict"], json!(["r1c1", "r1c2"]));
    assert_eq!(review(&folder, "nonogram", "lines")[0]["conflict"], json!(["r1", "c1"]));
    assert!(folder.ok("show sudoku none --steps").contains("These clues conflict: r1c1, r1c4."));

    let run = &review(&folder, "sudoku", "two")[0];
    assert_ne!(run["other"], run["answer"]);
    folder.write("other", run["other"].as_str().unwrap());
    folder.ok("check sudoku two other");
}

#[test]
fn neither_grades_nor_neighbouring_seeds_share_an_answer() {
    let folder = Folder::with(&[]);
    let mut answers = HashSet::new();
    for options in ["--set grade=easy", "--set grade=medium", "--set grade=medium --seed 1"] {
        folder.generate("in", &format!("sudoku --count 4 {options}"));
        answers.extend(folder.ok("solve sudoku in").lines().map(String::from));
    }
    assert_eq!(answers.len(), 12);
}

#[test]
fn clues_are_symmetric_unless_that_is_switched_off() {
    let folder = Folder::with(&[]);
    let is_symmetric = |options: &str| {
        let line = folder.ok(&format!("generate sudoku {options}"));
        let blanks = Vec::from_iter(line.trim().chars().map(|cell| cell == '.'));
        blanks.iter().eq(blanks.iter().rev())
    };
    assert!(is_symmetric("") && !is_symmetric("--set symmetry=none"));
}

#[test]
fn a_generated_puzzle_has_the_difficulty_that_is_asked_for() {
    let folder = Folder::with(&[]);
    for range in [30..=40, 200..=400] {
        let setting = format!("--set difficulty={}..{}", range.start(), range.end());
        folder.generate("in", &format!("sudoku --count 3 --time none {setting}"));
        for run in review(&folder, "sudoku", "in") {
            assert!(range.contains(&run["difficulty"].as_u64().unwrap()), "{run}");
        }
    }
    assert!(folder.refused("generate sudoku --set difficulty=9").contains("LOW..HIGH"));
}

#[test]
fn a_nonogram_is_made_from_a_picture_unless_that_is_ambiguous() {
    let folder = Folder::with(&[("arrow", ".#.\n###\n.#.\n"), ("diagonal", "#.\n.#\n")]);
    folder.generate("in", "nonogram --from arrow");
    assert_eq!(folder.ok("solve nonogram in --unique"), "- x -\nx x x\n- x -\n");
    assert!(folder.refused("generate nonogram --from diagonal").contains("r1c1, r1c2, r2c1, r2c2"));
}

#[test]
fn a_link_reads_back_as_its_puzzle() {
    let folder = Folder::with(&[]);
    for (puzzle, size) in PENCILS {
        folder.generate("in", &format!("{puzzle} {size} --count 3"));
        folder.write("links", folder.ok(&format!("show {puzzle} in --link")));
        let hashes = |file| {
            Vec::from_iter(
                review(&folder, puzzle, file).iter().map(|run| run["instance_hash"].clone()),
            )
        };
        assert!(hashes("in").len() == 3 && hashes("in") == hashes("links"), "{puzzle}");
    }
}

#[test]
fn a_book_has_titles_grades_and_answers_and_a_title_stays_text() {
    let folder = Folder::with(&[("in", &format!("# <b>One\n{SUDOKU}# Two\n{SUDOKU}"))]);
    folder.ok("show sudoku in --book book");
    let book = folder.read("book");
    assert_eq!((book.matches("<svg").count(), book.matches("<i>easy</i>").count()), (4, 2));
    assert!(book.contains("&lt;b&gt;One") && book.find("Puzzles") < book.find("Answers"));
}

#[test]
fn an_svg_has_the_clues_and_with_an_answer_every_cell() {
    let folder = Folder::with(&[("in", SUDOKU)]);
    folder
        .write("answer", record(&folder.ok("solve sudoku in --json"))["answer"].as_str().unwrap());
    for (files, symbols) in [("in", 8), ("in answer", 16)] {
        folder.ok(&format!("show sudoku {files} --svg out"));
        assert_eq!(folder.read("out").matches("<text").count(), symbols);
    }
}

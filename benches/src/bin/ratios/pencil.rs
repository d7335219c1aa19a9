//! The rows for pencil puzzles.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gridseek::Rng;
use gridseek_benches::corpus;
use serde_json::Value;

use crate::programs::timed;
use crate::table::Table;

// Each has its rows only if it is given.
#[derive(clap::Args)]
pub struct Peers {
    /// A program that reads a Sudoku a line, and prints its answer if it has just one
    #[arg(long, value_name = "PROGRAM")]
    sudoku: Option<PathBuf>,
    /// Solo, of Simon Tatham's puzzles
    #[arg(long, value_name = "PROGRAM")]
    solo: Option<PathBuf>,
    /// The program of the crate `nonogrid`, with its feature `sat`
    #[arg(long, value_name = "PROGRAM")]
    nonogrid: Option<PathBuf>,
    /// A Python program that takes a pencil puzzle's name and a file, tests each answer for uniqueness
    /// with CP-SAT, and prints a line of JSON with the solver's `seconds` for each
    #[arg(long, value_name = "PROGRAM")]
    cpsat: Option<PathBuf>,
    /// Another build of gridseek, for the Nurikabes
    #[arg(long, value_name = "PROGRAM")]
    other_build: Option<PathBuf>,
}

/// Files of the corpus. Each name starts with its puzzle's.
const SUDOKU_SETS: [&str; 4] =
    ["sudoku-34.txt", "sudoku-17.txt", "sudoku-top95.txt", "sudoku-hardest.txt"];
const CPSAT_SETS: [&str; 3] = ["sudoku-25.txt", "slitherlink.txt", "nonogram-tournament.non"];
const SURVEY: &str = "nonogram-survey.non";
/// Those of `nurikabe.txt` that are decided in seconds.
const NURIKABES: &str = "1-38,40";

pub fn rows(table: &Table, gridseek: &Path, peers: &Peers) -> Result<()> {
    let folder = tempfile::tempdir()?;
    if let Some(peer) = &peers.sudoku {
        for set in SUDOKU_SETS {
            let file = folder.path().join(set);
            fs::write(&file, permuted(&fs::read_to_string(logic(set)?)?))?;
            let (answers, _) = timed(&mut Command::new(peer), &file)?;
            let ours = || {
                let (output, cost) = timed(&mut unique(gridseek, set), &file)?;
                ensure!(output == answers, "the answers to {set} differ");
                Ok(cost)
            };
            let theirs = || Ok(timed(&mut Command::new(peer), &file)?.1);
            table.row(&format!("`{set}`, unique"), "the crate `sudoku`", "ms", &ours, &theirs)?;
        }
    }
    if let Some(solo) = &peers.solo {
        let nothing = Path::new("/dev/null");
        let cost = |program: &Path, arguments: &[&str]| {
            Ok(timed(Command::new(program).args(arguments), nothing)?.1)
        };
        let ours = || cost(gridseek, &["generate", "sudoku", "--count", "100"]);
        let theirs = || cost(solo, &["--generate", "100", "3x3db"]);
        table.row("Generating 100 Sudokus", "Simon Tatham's Solo", "ms", &ours, &theirs)?;
    }
    if let Some(nonogrid) = &peers.nonogrid {
        let file = logic(SURVEY)?;
        let puzzles = as_toml(&fs::read_to_string(&file)?);
        let ours = || Ok(timed(&mut unique(gridseek, SURVEY), &file)?.1);
        let solve = |puzzle: &String| {
            let file = folder.path().join("nonogram.toml");
            fs::write(&file, puzzle)?;
            Ok(timed(Command::new(nonogrid).args(["--max-solutions", "2"]), &file)?.1)
        };
        let theirs = || puzzles.iter().map(solve).sum();
        table.row(&format!("`{SURVEY}`, unique"), "the crate `nonogrid`", "ms", &ours, &theirs)?;
    }
    if let Some(program) = &peers.cpsat {
        for set in CPSAT_SETS {
            let file = logic(set)?;
            let ours = || Ok(timed(&mut unique(gridseek, set), &file)?.1);
            let theirs = || cpsat(program, set);
            table.row(&format!("`{set}`, unique"), "CP-SAT", "ms", &ours, &theirs)?;
        }
    }
    if let Some(other) = &peers.other_build {
        let file = logic("nurikabe.txt")?;
        let cost =
            |program| Ok(timed(unique(program, "nurikabe").args(["--index", NURIKABES]), &file)?.1);
        table.row(
            "`nurikabe.txt`, unique",
            "the other build",
            "ms",
            &|| cost(gridseek),
            &|| cost(other),
        )?;
    }
    Ok(())
}

fn logic(set: &str) -> Result<PathBuf> {
    corpus(&format!("logic/{set}"))
}

fn puzzle_of(set: &str) -> &str {
    set.split(['-', '.']).next().unwrap_or(set)
}

fn unique(gridseek: &Path, set: &str) -> Command {
    let mut command = Command::new(gridseek);
    command.args(["solve", puzzle_of(set), "--unique", "--threads", "1"]);
    command
}

/// The milliseconds of the solver alone.
fn cpsat(program: &Path, set: &str) -> Result<f64> {
    let file = logic(set)?;
    let (output, _) =
        timed(Command::new("python3").arg(program).arg(puzzle_of(set)).arg(&file), &file)?;
    let seconds =
        |line| serde_json::from_str::<Value>(line)?["seconds"].as_f64().context("no seconds");
    Ok(1e3 * output.lines().map(seconds).sum::<Result<f64>>()?)
}

/// Each Sudoku of a line, with its digits, rows and columns in another order that keeps the boxes.
fn permuted(sudokus: &str) -> String {
    let rng = &mut Rng::new(2026);
    let mut text = String::new();
    for cells in sudokus.lines().map(str::as_bytes) {
        let rows = lines_in_bands(rng);
        let columns = lines_in_bands(rng);
        let mut digits = *b"123456789";
        rng.shuffle(&mut digits);
        for row in rows {
            for &column in &columns {
                text.push(match cells[9 * row + column] {
                    digit @ b'1'..=b'9' => digits[usize::from(digit - b'1')].into(),
                    _ => '.',
                });
            }
        }
        text.push('\n');
    }
    text
}

fn lines_in_bands(rng: &mut Rng) -> Vec<usize> {
    let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
    rng.shuffle(&mut bands);
    for band in &mut bands {
        rng.shuffle(band);
    }
    bands.concat()
}

/// Each nonogram of a `.non` file, as `nonogrid` reads it.
fn as_toml(bundle: &str) -> Vec<String> {
    let clues = |text: &str, key: &str| {
        let below = text.lines().skip_while(|&line| line != key).skip(1);
        let lines = below.take_while(|line| line.starts_with(|first: char| first.is_ascii_digit()));
        format!("{key} = '''\n{}\n'''\n", Vec::from_iter(lines).join("\n").replace(',', " "))
    };
    let puzzles = bundle.split("\nwidth ").skip(1);
    puzzles
        .map(|text| format!("[clues]\n{}{}", clues(text, "rows"), clues(text, "columns")))
        .collect()
}

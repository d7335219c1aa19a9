//! Runs `auto` on the corpus's scored puzzles, and prints the results beside the best public ones.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use gridseek::{Engine, Puzzle, Score, Search};
use gridseek_benches::{all_cores, instances, read};
use gridseek_noi2014::Noi2014;
use gridseek_samegame::SameGame;

/// Prints the scoreboard. GRIDSEEK_CORPUS must name the corpus.
#[derive(Parser)]
struct Arguments {
    /// One puzzle; by default both
    puzzle: Option<Choice>,
    /// The seconds for each instance [default: 10 for noi2014, 2 for samegame]
    #[arg(long)]
    seconds: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Choice {
    Noi2014,
    Samegame,
}

/// The best public results on the official tests. A look-alike's is for the test that it imitates.
const NOI2014: [(&str, Score); 10] = [
    ("01-assumed", 339),
    ("02", 146),
    ("03-alike", 162_500),
    ("04-alike", 162_500),
    ("05", 800),
    ("06-alike", 1001),
    ("07-alike", 1001),
    ("08-alike", 99_494),
    ("09-alike", 270_799_962),
    ("10", 8_982_010),
];

/// The sum of the records on the twenty standard boards.
const SAMEGAME_RECORDS: Score = 87_858;

fn main() -> Result<()> {
    let Arguments { puzzle, seconds } = Arguments::parse();
    if puzzle != Some(Choice::Samegame) {
        table::<Noi2014>(seconds.unwrap_or(10), &NOI2014)?;
        println!();
    }
    if puzzle != Some(Choice::Noi2014) {
        let total = table::<SameGame>(seconds.unwrap_or(2), &[])?;
        println!("| total | {total} | | | {SAMEGAME_RECORDS} | | |");
    }
    Ok(())
}

/// Prints a row for each instance, and returns the sum of the scores.
fn table<P: Puzzle>(seconds: u64, public: &[(&str, Score)]) -> Result<Score> {
    println!("{}: {seconds} s an instance, {} threads\n", P::NAME, all_cores());
    println!(
        "| File | Score | Status | Bound | Best public | Time to best | Time |\n|---|--:|---|--:|--:|--:|--:|"
    );
    let search = Search::new(Engine::Auto).threads(all_cores()).time(Duration::from_secs(seconds));
    let row = |path: &Path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let outcome = search.solve(&read::<P>(path)?)?;
        let text = |score: Option<Score>| score.map_or(String::new(), |score| score.to_string());
        let public = text(public.iter().find(|entry| entry.0 == name).map(|entry| entry.1));
        let mark = if name.ends_with("-alike") { " (look-alike)" } else { "" };
        let to_best =
            outcome.stats.improvements.last().map_or(0.0, |best| best.elapsed.as_secs_f64());
        let score = text(outcome.score);
        let bound = text(outcome.bound);
        let time = outcome.stats.elapsed.as_secs_f64();
        println!(
            "| {name}{mark} | {score} | {} | {bound} | {public} | {to_best:.2} s | {time:.2} s |",
            outcome.status
        );
        Ok(outcome.score.unwrap_or(0))
    };
    instances(P::NAME)?.iter().map(|path| row(path)).sum()
}

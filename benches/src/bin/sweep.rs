//! noi2014 on random instances of every size, shape and rule: `auto` against a greedy solver, and
//! against itself under looser rules.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gridseek::{Engine, Puzzle, Rng, Score, Search, Settings};
use gridseek_benches::all_cores;
use gridseek_noi2014::Noi2014;

/// Prints each instance on which `auto` falls behind, and a count.
#[derive(Parser)]
struct Arguments {
    /// A solver that takes the longest path to try, reads standard input, and prints its score to
    /// standard error. Without it, each instance is run again with a larger l_max, and a larger K
    #[arg(long)]
    greedy: Option<PathBuf>,
    /// A scorer that takes an instance's file and an answer's, to confirm each answer
    #[arg(long)]
    scorer: Option<PathBuf>,
    #[arg(long, default_value_t = 200)]
    instances: u64,
    /// The first instance's seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("in");
    let answer = folder.path().join("answer");
    let search = Search::new(Engine::Auto).threads(arguments.threads.unwrap_or_else(all_cores));
    let search = search.time(Duration::from_secs_f64(arguments.seconds));
    let solve = |settings: &Settings, seed| -> Result<Score> {
        let game = Noi2014::generate(&mut Rng::new(seed), settings)?;
        let outcome = search.solve(&game)?;
        let (moves, score) = outcome.moves.zip(outcome.score).context("no answer")?;
        fs::write(&file, game.to_string())?;
        if let Some(scorer) = &arguments.scorer {
            fs::write(&answer, game.answer(&moves).to_string())?;
            let printed = Command::new("python3").args([scorer, &file, &answer]).output()?.stdout;
            ensure!(
                String::from_utf8(printed)?.trim() == score.to_string(),
                "the scorer disagrees"
            );
        }
        Ok(score)
    };
    let mut losses = 0;
    for seed in (arguments.seed..).take(arguments.instances as usize) {
        let settings = draw(&mut Rng::new(!seed));
        let ours = solve(&settings, seed)?;
        let mut complaints = Vec::new();
        if let Some(greedy) = &arguments.greedy {
            for longest in ["2", "8"] {
                let run = Command::new(greedy).arg(longest).stdin(File::open(&file)?).output()?;
                let theirs: Score = String::from_utf8(run.stderr)?.trim().parse()?;
                complaints
                    .extend((theirs > ours).then(|| format!("greedy {longest} has {theirs}")));
            }
        } else {
            for key in ["l_max", "k"] {
                let larger = 3 * settings.number(key, 0..=u64::MAX)?.unwrap_or(0);
                let looser = solve(&settings.clone().with(key, larger), seed)?;
                complaints.extend(
                    (looser < ours - ours / 50).then(|| format!("{key}={larger} has {looser}")),
                );
            }
        }
        if !complaints.is_empty() {
            losses += 1;
            let settings: String =
                settings.iter().map(|(key, it)| format!(" --set {key}={it}")).collect();
            println!("--seed {seed}{settings}: {ours}, but {}", complaints.join(" and "));
        }
    }
    println!("behind on {losses} of {}", arguments.instances);
    Ok(())
}

fn draw(rng: &mut Rng) -> Settings {
    let mut pick = |choices: &[usize]| choices[rng.below(choices.len())];
    let sides = [1, 2, 3, 5, 8, 12, 20, 30, 50, 70, 100, 150, 200, 300];
    let rows = pick(&sides);
    let columns = pick(&sides[3..]);
    let turns = (rows * columns / pick(&[1, 1, 3, 6, 12, 40, 300])).max(1);
    let shortest = pick(&[1, 2, 2, 2, 3, 4, 6]);
    let longest = pick(&[2, 3, 5, 8, 8, 12, 18, 30, 100]).max(shortest);
    let exponents =
        [(1, 1), (1, 1), (2, 2), (0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1), (3, 1)];
    let (c1, c2) = exponents[pick(&Vec::from_iter(0..exponents.len()))];
    let f = pick(&[0, 0, 0, 1]);
    let digits = [
        "0123456789",
        "0123456789",
        "123456789",
        "12",
        "123",
        "137",
        "01",
        "2468",
        "1379",
        "05689",
    ];
    let numbers = [
        ("rows", rows),
        ("columns", columns),
        ("k", turns),
        ("l_min", shortest),
        ("l_max", longest),
        ("c1", c1),
        ("c2", c2),
        ("f", f),
    ];
    let settings = Settings::new().with("digits", digits[rng.below(digits.len())]);
    numbers.into_iter().fold(settings, |all, (key, value)| all.with(key, value))
}

//! Measures gridseek side by side with other solvers, and with itself on more threads.

mod pencil;
mod programs;
mod table;

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gridseek::{Engine, Puzzle, Rng, Search, Settings};
use gridseek_benches::{corpus, hand_written, instances, peer, read, rush_hour};
use gridseek_fifteen::Fifteen;
use gridseek_mayan::Mayan;
use gridseek_samegame::SameGame;

use programs::{build_gridseek, compile, timed};
use table::Table;

/// Prints a table of speed ratios. GRIDSEEK_CORPUS must name the corpus.
#[derive(Parser)]
struct Arguments {
    /// The C++ source of a Mayan solver that reads standard input; it is built with `g++ -O2`
    mayan: PathBuf,
    /// The same for the fifteen puzzle: given the argument `555`, it builds three tables of five
    /// tiles, and solves a board for each line
    fifteen: PathBuf,
    #[command(flatten)]
    peers: pencil::Peers,
    #[command(flatten)]
    table: Table,
}

/// Instances of Korf's set with 15 to 63 million nodes.
const KORF: [usize; 3] = [2, 4, 8];

fn main() -> Result<()> {
    let Arguments { mayan, fifteen: with_tables, peers, table } = Arguments::parse();
    let gridseek = build_gridseek()?;
    let baseline = compile(&mayan, "baseline-mayan")?;
    let with_tables = compile(&with_tables, "baseline-fifteen")?;
    table.head();

    let ours = |set: &str| processes(&gridseek, &["solve", "mayan", "--threads", "1"], set, true);
    let theirs = |set: &str| processes(&baseline, &[], set, false);
    for set in ["official", "dense"] {
        let work = format!("mayan `{set}`, whole processes");
        table.row(&work, "the C++ solver", "ms", &|| ours(set), &|| theirs(set))?;
    }

    let folder = tempfile::tempdir()?;
    let cache = folder.path().join("cache");
    let none = Path::new("none");
    let korfs = korf(1..=100)?.into_iter().map(|board| board.0).collect();
    for (name, boards) in [("Korf's 100", korfs), ("100 random fifteen boards", random_boards()?)] {
        let file = folder.path().join("boards");
        let against = "the C++ solver with tables";
        fs::write(&file, String::from_iter(boards.into_iter().map(|board| line(board) + "\n")))?;
        let lengths = OnceCell::new();
        let agree = |found: Vec<String>, cost: f64| {
            ensure!(*lengths.get_or_init(|| found.clone()) == found, "the lengths differ");
            Ok(cost)
        };
        let ours = |tables: &str, cache: &Path| {
            let mut command = Command::new(&gridseek);
            command.args(["solve", "fifteen", "--threads", "1", "--set", "goal=blank-first"]);
            let (output, cost) =
                timed(command.args(["--set", tables, "--cache"]).arg(cache), &file)?;
            agree(output.lines().map(|steps| steps.len().to_string()).collect(), cost)
        };
        let theirs = || {
            let (output, cost) = timed(Command::new(&with_tables).arg("555"), &file)?;
            agree(output.lines().map(String::from).collect(), cost)
        };
        table.row(
            &format!("{name}, `--cache none`"),
            against,
            "ms",
            &|| ours("tables=auto", none),
            &theirs,
        )?;
        let large = || {
            if !cache.exists() {
                ours("tables=large", &cache)?;
            }
            ours("tables=large", &cache)
        };
        table.row(&format!("{name}, `tables=large`, cached"), against, "ms", &large, &theirs)?;
    }

    pencil::rows(&table, &gridseek, &peers)?;

    let file = corpus("rushhour/rush_18k.txt")?;
    let arguments = ["solve", "rushhour", "--threads", "1"];
    let ours = || Ok(timed(Command::new(&gridseek).args(arguments), &file)?.1);
    table.row("Rush Hour, 18,068 boards", "a hand-written search", "ms", &ours, &|| {
        rush_hour(&file)
    })?;

    let boards = korf(KORF)?;
    let per_node = |solve: &dyn Fn([u8; 16]) -> Result<(i32, u64)>, same_nodes: bool| {
        let start = Instant::now();
        let mut total = 0;
        for &(tiles, length, nodes) in &boards {
            let found = solve(tiles)?;
            ensure!(
                found.0 == length && (found.1 == nodes || !same_nodes),
                "a solver disagrees with Korf's table"
            );
            total += found.1;
        }
        Ok(start.elapsed().as_secs_f64() * 1e9 / total as f64)
    };
    let ida_star = |tiles| {
        let outcome = Search::new(Engine::Iddfs).solve(&fifteen(tiles)?)?;
        Ok((outcome.score.context("no answer")? as i32, outcome.stats.nodes))
    };
    let work = "IDA* on Korf's 2, 4 and 8, time a node";
    let ours = &|| per_node(&ida_star, true);
    table.row(work, "`pathfinding`", "ns", ours, &|| {
        per_node(&|tiles| peer::solve(tiles).context("no answer"), false)
    })?;
    table.row(work, "a hand-written loop", "ns", ours, &|| {
        per_node(&|tiles| Ok(hand_written::solve(tiles)), true)
    })?;

    let scaling = |work: &str, unit: &str, cost: &dyn Fn(usize) -> Result<f64>| {
        table.row(&format!("{work}, two threads"), "one thread", unit, &|| cost(2), &|| cost(1))
    };
    let deep = read::<Mayan>(&corpus("mayan/deep/15.in")?)?;
    let eighth = fifteen(boards[2].0)?;
    let millis = |elapsed: Duration| elapsed.as_secs_f64() * 1e3;
    let auto = |threads| Search::new(Engine::Auto).threads(threads);
    scaling("mayan `deep/15`", "ms", &|threads| {
        Ok(millis(auto(threads).solve(&deep)?.stats.elapsed))
    })?;
    scaling("Korf's 8", "ms", &|threads| Ok(millis(auto(threads).solve(&eighth)?.stats.elapsed)))?;
    let board = read::<SameGame>(&corpus("samegame/01.in")?)?;
    for engine in [Engine::Beam, Engine::Nmcs] {
        scaling(&format!("`{engine}` on samegame, time a node"), "ns", &|threads| {
            let stats = Search::new(engine)
                .threads(threads)
                .time(Duration::from_secs(1))
                .solve(&board)?
                .stats;
            Ok(1e6 * millis(stats.elapsed) / stats.nodes as f64)
        })?;
    }
    Ok(())
}

/// The milliseconds for one process on each Mayan board of a set.
fn processes(program: &Path, arguments: &[&str], set: &str, must_be_right: bool) -> Result<f64> {
    let run = |board: &Path| timed(Command::new(program).args(arguments), board);
    // The other side has just had the caches.
    run(&corpus("mayan/official/01.in")?)?;
    let cost = |board: &PathBuf| {
        let (output, cost) = run(board)?;
        let is_right = output == fs::read_to_string(board.with_extension("ans"))?;
        ensure!(is_right || !must_be_right, "a wrong answer to {}", board.display());
        Ok(cost)
    };
    instances(&format!("mayan/{set}"))?.iter().map(cost).sum()
}

/// The milliseconds of the hand-written search, on lines that give a length and then a board.
fn rush_hour(file: &Path) -> Result<f64> {
    let start = Instant::now();
    let mut solver = rush_hour::Solver::default();
    for line in fs::read_to_string(file)?.lines() {
        let mut words = line.split_whitespace();
        let (length, board) = words.next().zip(words.next()).context("a line has no board")?;
        ensure!(solver.solve(board.as_bytes()) == Some(length.parse()?), "a wrong length");
    }
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// The tiles, the length and the node count of these instances of Korf's set.
fn korf(numbers: impl IntoIterator<Item = usize>) -> Result<Vec<([u8; 16], i32, u64)>> {
    let table = fs::read_to_string(corpus("fifteen/korf100.tsv")?)?;
    let row = |number: usize| {
        let line = table.lines().nth(number).context("Korf's table is too short")?;
        let numbers = line.split_whitespace().map(str::parse).collect::<Result<Vec<u64>, _>>()?;
        ensure!(numbers.len() == 19, "a row of Korf's table is malformed");
        Ok((std::array::from_fn(|cell| numbers[1 + cell] as u8), numbers[17] as i32, numbers[18]))
    };
    numbers.into_iter().map(row).collect()
}

/// A hundred shuffled boards that have an answer.
fn random_boards() -> Result<Vec<[u8; 16]>> {
    let mut rng = Rng::new(2026);
    let mut boards = Vec::new();
    while boards.len() < 100 {
        let mut tiles = std::array::from_fn(|cell| cell as u8);
        rng.shuffle(&mut tiles);
        let outcome = Search::new(Engine::Iddfs).nodes(1).solve(&fifteen(tiles)?)?;
        boards.extend(outcome.refutation.is_none().then_some(tiles));
    }
    Ok(boards)
}

fn line(tiles: [u8; 16]) -> String {
    tiles.map(|tile| tile.to_string()).join(" ")
}

fn fifteen(tiles: [u8; 16]) -> Result<Fifteen> {
    let settings = Settings::new().with("goal", "blank-first").with("tables", "none");
    Ok(Fifteen::read(line(tiles).as_bytes(), &settings)?)
}

//! The commands and their arguments.

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::exit::{Result, print};
use crate::options::{SearchOptions, SetOptions};

/// Solve, check and compare grid puzzles with the search engine of your choice.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  gridseek list
  gridseek solve mayan board.in
  gridseek compare noi2014 game.in --seeds 3 --html page.html

Exit status: 0 an answer or a proved -1; 1 rejected, or proved results disagree; 2 bad usage or input; 3 a limit came first; 130 Ctrl-C."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// A short solve is mostly start-up, so only the command that is called gets built.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List the puzzles with their pruners and settings, and the engines
    #[command(after_help = "Examples:\n  gridseek list\n  gridseek list --json")]
    List {
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },

    /// Solve an instance, and print the answer in the puzzle's own format
    #[command(after_help = "\
Examples:
  gridseek solve mayan board.in
  gridseek solve mayan board.in --count
  gridseek solve noi2014 game.in --time 2m -o game.ans
  gridseek solve fifteen -e astar --set goal=blank-first < tiles.in")]
    Solve(Solve),

    /// Give a judge's verdict on an answer
    #[command(after_help = "\
Examples:
  gridseek check noi2014 game.in game.ans
  ./my-solver < board.in | gridseek check mayan board.in -")]
    Check(Check),

    /// Run engines on instances under the same limits, and tabulate the results
    #[command(after_help = "\
Examples:
  gridseek compare mayan *.in --engines dfs,iddfs,tt,restart
  gridseek compare mayan board.in --ablate
  gridseek compare samegame board.in --engines beam:width=10,beam:width=1000 --seeds 3 --time 2
  gridseek compare noi2014 game.in --json --html page.html > runs.jsonl")]
    Compare(Compare),

    /// Merge files of records into compare's table and page
    #[command(
        after_help = "Examples:\n  gridseek report runs/*.jsonl --html page.html\n  gridseek report runs.jsonl --csv > runs.csv"
    )]
    Report(Report),

    /// Draw an instance, and each move of an answer
    #[command(
        after_help = "Examples:\n  gridseek show mayan board.in\n  gridseek show mayan board.in board.ans --html replay.html"
    )]
    Show(Show),

    /// Print the searched graph as Graphviz DOT
    #[command(
        after_help = "Examples:\n  gridseek tree mayan board.in | dot -Tsvg > tree.svg\n  gridseek tree fifteen tiles.in -e astar --nodes 500"
    )]
    Tree(Tree),

    /// Print a random instance
    #[command(after_help = "\
Examples:
  gridseek generate mayan --seed 7 --set moves=4 --set blocks=18
  gridseek generate noi2014 --set kind=mirror --set flaws=30")]
    Generate(Generate),

    /// Write a plugin crate that builds, solves N-Queens and passes its tests
    #[command(after_help = "\
Examples:
  gridseek new lights --source path/to/gridseek
  cd lights && cargo run --release -- solve lights example.in")]
    New {
        /// The folder to create; the binary and the puzzle take its name
        dir: PathBuf,
        /// A checkout of gridseek, or the URL of its git repository
        #[arg(long, value_name = "PATH_OR_GIT_URL")]
        source: String,
    },

    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(gridseek completions bash)\n  gridseek completions fish > ~/.config/fish/completions/gridseek.fish"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Solve {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instance; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Put the answer in this file, replaced atomically as it improves
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["all", "count"])]
    pub output: Option<PathBuf>,
    /// Print the run's record instead of the answer
    #[arg(long, conflicts_with = "all")]
    pub json: bool,
    /// Print every answer, with a blank line between them
    #[arg(long, conflicts_with = "count")]
    pub all: bool,
    /// With --all, stop after this many answers
    #[arg(long, value_name = "N", requires = "all", value_parser = clap::value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
    /// Print the number of answers
    #[arg(long)]
    pub count: bool,
    /// Print no summary and no progress bar
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub search: SearchOptions,
}

#[derive(Args)]
pub struct Check {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instance
    pub instance: PathBuf,
    /// The answer; - is standard input
    pub answer: PathBuf,
    /// Do not search for whether the answer is the first in order
    #[arg(long)]
    pub valid_only: bool,
    /// Print the verdict as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Show no progress bar
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub search: SearchOptions,
}

#[derive(Args)]
pub struct Compare {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instances
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Engines, each with any settings, as in dfs,beam:width=10:restarts=0 [default: all seven; auto
    /// with --ablate]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "engine")]
    pub engines: Vec<String>,
    /// Run each engine with this many seeds, upward from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub seeds: u32,
    /// Run with all pruners, with none, with each off and with each alone
    #[arg(long)]
    pub ablate: bool,
    /// Print each run's record as it ends, instead of the table
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    #[command(flatten)]
    pub output: TableOutput,
    /// Show no progress bar
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub search: SearchOptions,
}

#[derive(Args)]
pub struct TableOutput {
    /// Print a row of CSV for each run, instead of the table
    #[arg(long)]
    pub csv: bool,
    /// Also write a page with the table and charts, which works offline
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct Report {
    /// Files written by `solve --json` or `compare --json`; - is standard input
    #[arg(required = true)]
    pub records: Vec<PathBuf>,
    #[command(flatten)]
    pub output: TableOutput,
}

#[derive(Args)]
pub struct Show {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instance
    pub instance: PathBuf,
    /// An answer to replay
    pub answer: Option<PathBuf>,
    /// Write a replay page instead
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub set: SetOptions,
}

#[derive(Args)]
pub struct Tree {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instance
    pub file: PathBuf,
    /// Print no summary
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub search: SearchOptions,
}

#[derive(Args)]
pub struct Generate {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The same seed gives the same instance
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub set: SetOptions,
}

/// The command line's description, under the name by which the program was called.
pub fn describe() -> clap::Command {
    let called = std::env::args_os().next().map(PathBuf::from);
    let name = called.as_ref().and_then(|path| path.file_stem()?.to_str());
    Arguments::command().name(name.unwrap_or("gridseek").to_owned())
}

/// The command, or `None` once help or the version is printed.
pub fn parse() -> Result<Option<Command>> {
    match describe().try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => Ok(Some(arguments.command)),
        Err(help) if !help.use_stderr() => print(help).map(|()| None),
        Err(error) => error.exit(),
    }
}

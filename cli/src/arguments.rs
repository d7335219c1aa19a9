//! The commands and their arguments. In the examples, the program's name and its first puzzle take
//! the places of two words in capitals.

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use gridseek::Part;

use crate::Registry;
use crate::exit::{Result, print};
use crate::options::{SearchOptions, SetOptions};
use crate::source::Selection;
use crate::units::{TimeLimit, parse_time};

/// Solve, check and compare grid puzzles with the search engine of your choice.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  PROGRAM list
  PROGRAM solve EXAMPLE board.in
  PROGRAM compare EXAMPLE board.in --seeds 3 --html page.html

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
    #[command(after_help = "Examples:\n  PROGRAM list\n  PROGRAM list --json")]
    List {
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },

    /// Solve instances, and print each answer in the puzzle's own format
    #[command(after_help = "\
Examples:
  PROGRAM solve EXAMPLE board.in
  PROGRAM solve EXAMPLE board.in --unique
  PROGRAM solve EXAMPLE board.in --time 2m -o board.ans
  PROGRAM solve PUZZLE many.in --index 3,7-9 --json
  PROGRAM solve PUZZLE many.in --time 10 -o many.ans --resume
  PROGRAM solve EXAMPLE -e astar --set astar.weight=2 < board.in")]
    Solve(Solve),

    /// Join the records of the parts of one search, and print what solve would have
    #[command(after_help = "\
Examples:
  for k in 1 2 3 4; do PROGRAM solve EXAMPLE board.in --part $k/4 --json; done > parts.jsonl
  PROGRAM merge parts.jsonl")]
    Merge(Merge),

    /// Give a judge's verdict on an answer
    #[command(after_help = "\
Examples:
  PROGRAM check EXAMPLE board.in board.ans
  ./my-solver < board.in | PROGRAM check EXAMPLE board.in -")]
    Check(Check),

    /// Run engines on instances under the same limits, and tabulate the results
    #[command(after_help = "\
Examples:
  PROGRAM compare EXAMPLE *.in --engines dfs,iddfs,tt,restart
  PROGRAM compare EXAMPLE board.in --ablate
  PROGRAM compare EXAMPLE *.in --engines 'tt,astar:weight=1|2' --baseline tt --cpu-time 2 --jobs 4
  PROGRAM compare EXAMPLE board.in --engines beam:width=10,beam:width=1000 --seeds 3 --time 2
  PROGRAM compare EXAMPLE board.in --json --html page.html > runs.jsonl")]
    Compare(Compare),

    /// Merge files of records into compare's table and page
    #[command(
        after_help = "Examples:\n  PROGRAM report runs/*.jsonl --html page.html\n  PROGRAM report runs.jsonl --csv > runs.csv"
    )]
    Report(Report),

    /// Draw an instance, and each move of an answer
    #[command(
        after_help = "Examples:\n  PROGRAM show EXAMPLE board.in\n  PROGRAM show EXAMPLE board.in board.ans --html replay.html\n  PROGRAM show PUZZLE puzzles.txt --book book.html"
    )]
    Show(Show),

    /// Print the searched graph as Graphviz DOT
    #[command(
        after_help = "Examples:\n  PROGRAM tree EXAMPLE board.in | dot -Tsvg > tree.svg\n  PROGRAM tree EXAMPLE board.in -e astar --nodes 500"
    )]
    Tree(Tree),

    /// Print random instances; a pencil puzzle has just one answer
    #[command(after_help = "\
Examples:
  PROGRAM generate EXAMPLE --seed 7 > board.in
  PROGRAM generate PUZZLE --set grade=hard --count 10 --time 2m > book.txt")]
    Generate(Generate),

    /// Write a plugin crate that builds, solves an example and passes its tests
    #[command(after_help = "\
Examples:
  PROGRAM new lights --source path/to/gridseek
  cd lights && cargo run --release -- solve lights example.in")]
    New {
        /// The folder to create; the binary and the puzzle take its name
        dir: PathBuf,
        /// A checkout of gridseek, or the URL of its git repository
        #[arg(long, value_name = "PATH_OR_GIT_URL")]
        source: String,
        /// What the crate starts as
        #[arg(long, value_enum, default_value = "search")]
        kind: Template,
    },

    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(PROGRAM completions bash)\n  PROGRAM completions fish > ~/.config/fish/completions/PROGRAM.fish"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Template {
    /// A state with moves: N-Queens
    Search,
    /// A pencil puzzle whose rules are constraints: Latin squares
    Constraints,
}

#[derive(Args)]
pub struct Solve {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instances; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub selection: Selection,
    /// Keep the answers in this file as they improve; what it holds gives way only to better ones
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["all", "count"])]
    pub output: Option<PathBuf>,
    /// Leave alone the instances that have an answer in that file
    #[arg(long, requires = "output")]
    pub resume: bool,
    /// Answers to beat, laid out as solve prints them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "count"])]
    pub start: Option<PathBuf>,
    /// Stop at each instance's first answer
    #[arg(long, conflicts_with_all = ["all", "count", "part"])]
    pub any: bool,
    /// Search only part K of N; merge joins the parts' records
    #[arg(long, value_name = "K/N", conflicts_with_all = ["all", "limit"])]
    pub part: Option<Part>,
    /// Say whether the answer is the only one; the status is 1 if there is none, or several
    #[arg(long, conflicts_with_all = ["all", "count", "part", "any", "start", "resume"])]
    pub unique: bool,
    /// Print what all answers of a pencil puzzle share, with ? in the other cells
    #[arg(long, conflicts_with_all = ["all", "count", "part", "any", "start", "output", "unique"])]
    pub forced: bool,
    /// Print the run's record instead of the answer
    #[arg(long, conflicts_with = "all")]
    pub json: bool,
    /// Print every answer, with a blank line between them
    #[arg(long, conflicts_with = "count")]
    pub all: bool,
    /// With --all or --count, stop after this many answers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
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
pub struct Merge {
    /// Files written by `solve --part K/N --json`; - is standard input
    #[arg(required = true)]
    pub records: Vec<PathBuf>,
    /// Put the answer in this file, unless it holds a better one
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print the record of the whole search instead of the answer
    #[arg(long)]
    pub json: bool,
    /// Print no summary
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct Check {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instance, or a collection
    pub instance: PathBuf,
    /// The answer, or those that solve printed; - is standard input
    pub answer: PathBuf,
    #[command(flatten)]
    pub selection: Selection,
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
    #[command(flatten)]
    pub selection: Selection,
    /// Engines, each with any settings of its own or the puzzle's, as in dfs,beam:width=10:restarts=0.
    /// Values parted by | are each tried
    /// [default: all that apply, but auto; auto with --ablate]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "engine")]
    pub engines: Vec<String>,
    /// Run each engine with this many seeds, upward from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub seeds: u32,
    /// Run with all pruners, with none, with each off and with each alone
    #[arg(long)]
    pub ablate: bool,
    /// Stop each run at its first answer
    #[arg(long)]
    pub any: bool,
    /// Make this many runs side by side; each has its own --threads and --memory
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: u16,
    /// Add each run's record to this file, and skip the runs that it holds already
    #[arg(long, value_name = "FILE")]
    pub records: Option<PathBuf>,
    /// Print each run's record as it ends, instead of the table
    #[arg(long, conflicts_with_all = ["csv", "table"])]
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
    /// The best known scores, a line for each instance (- if unknown), to measure gaps against
    #[arg(long, value_name = "FILE")]
    pub best: Option<PathBuf>,
    /// Measure each other engine against this one, and test whether the difference is real
    #[arg(long, value_name = "ENGINE")]
    pub baseline: Option<String>,
    /// Print only the summary, for a paper or a page
    #[arg(long, value_name = "FORMAT", value_enum, conflicts_with = "csv")]
    pub table: Option<Markup>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Markup {
    Markdown,
    Latex,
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
    #[command(flatten)]
    pub selection: Selection,
    /// Show a pencil puzzle's deductions one at a time, each with its reason
    #[arg(long, conflicts_with = "answer")]
    pub steps: bool,
    /// Start the steps at this half-solved grid, with ? for an open cell
    #[arg(long, value_name = "FILE", requires = "steps")]
    pub from: Option<PathBuf>,
    /// Write a replay page instead
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Write the instance as a picture instead; with an answer, the final board
    #[arg(long, value_name = "OUT", conflicts_with_all = ["steps", "html"])]
    pub svg: Option<PathBuf>,
    /// Write a page to print instead: the instances with their titles and grades, and then their answers
    #[arg(long, value_name = "OUT", conflicts_with_all = ["steps", "html", "svg"])]
    pub book: Option<PathBuf>,
    /// Print a puzz.link address for each instance instead
    #[arg(long, conflicts_with_all = ["answer", "steps", "html", "svg", "book"])]
    pub link: bool,
    #[command(flatten)]
    pub set: SetOptions,
}

#[derive(Args)]
pub struct Tree {
    /// The puzzle (see `list`)
    pub puzzle: String,
    /// The instance
    pub file: PathBuf,
    #[command(flatten)]
    pub selection: Selection,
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
    /// Print so many instances, as a collection
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub count: u32,
    /// Make a pencil puzzle with this solved grid, such as a nonogram of your picture
    #[arg(long, value_name = "ANSWER")]
    pub from: Option<PathBuf>,
    /// The time for each instance: 10, 2.5s, 500ms, 2m or none
    #[arg(long, value_name = "T", default_value = "60", value_parser = parse_time)]
    pub time: TimeLimit,
    /// Show no progress bar
    #[arg(short, long)]
    pub quiet: bool,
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
pub fn parse(registry: &Registry) -> Result<Option<Command>> {
    match describe().try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => Ok(Some(arguments.command)),
        Err(help) if !help.use_stderr() => {
            let puzzle = registry.kinds.first().map_or("PUZZLE", |kind| kind.name);
            let help = help.to_string().replace("PROGRAM", describe().get_name());
            print(help.replace("EXAMPLE", puzzle)).map(|()| None)
        }
        Err(error) => error.exit(),
    }
}

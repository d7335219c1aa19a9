//! The whole gridseek command line, for any [`Puzzle`](gridseek::Puzzle): `solve`, `check`,
//! `compare`, `report`, `show`, `tree`, `generate` and more.
//!
//! This is a complete `main`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     gridseek_cli::run(gridseek_cli::Registry::new().with::<gridseek_mayan::Mayan>())
//! }
//! ```
//!
//! `gridseek new` writes a crate of that shape. Depend on this crate with
//! `default-features = false` to leave out the built-in puzzles.

mod answers;
mod arguments;
mod batch;
mod commands;
mod destination;
mod exit;
mod files;
mod instance;
mod item;
mod job;
mod log;
mod memory;
mod options;
mod pictures;
mod pipe;
mod progress;
mod record;
mod registry;
mod setup;
mod signals;
mod solution;
mod source;
mod summary;
mod units;

use std::process::ExitCode;

use arguments::Command;
use exit::{Exit, Failure};
pub use registry::{Puzzles, Registry};

/// Runs the command in the process's arguments on the registered puzzles, and returns its exit status.
pub fn run(registry: Registry) -> ExitCode {
    memory::tune_allocator();
    signals::survive_large_writes();
    let result = match arguments::parse(&registry) {
        Ok(Some(command)) => dispatch(&registry, command),
        Ok(None) => Ok(Exit::Done),
        Err(failure) => Err(failure),
    };
    let status = exit::conclude(result);
    signals::die_at_terminal();
    status
}

fn dispatch(registry: &Registry, command: Command) -> exit::Result {
    use commands::*;
    match command {
        Command::List { json } => list::run(registry, json),
        Command::Solve(options) if options.all || options.count => {
            enumerate::run(registry.find(&options.puzzle)?, &options)
        }
        Command::Solve(options) if options.limit.is_some() => Err(Failure::new(
            "--limit needs --all or --count; to limit a search, see --time and --nodes",
        )),
        Command::Solve(options) => solve::run(registry.find(&options.puzzle)?, &options),
        Command::Merge(options) => merge::run(registry, &options),
        Command::Check(options) => check::run(registry.find(&options.puzzle)?, &options),
        Command::Compare(options) => compare::run(registry.find(&options.puzzle)?, options),
        Command::Report(options) => report::run(registry, &options),
        Command::Show(options) => show::run(registry.find(&options.puzzle)?, &options),
        Command::Tree(options) => tree::run(registry.find(&options.puzzle)?, options),
        Command::Generate(options) => generate::run(registry.find(&options.puzzle)?, &options),
        Command::New { dir, source, kind } => new::run(&dir, &source, kind),
        Command::Completions { shell } => completions::run(registry, shell),
    }
}

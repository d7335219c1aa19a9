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
mod comparison;
mod destination;
mod drawing;
mod exit;
mod files;
mod instance;
mod item;
mod job;
mod memory;
mod options;
mod pages;
mod pipe;
mod progress;
mod record;
mod registry;
mod setup;
mod signals;
mod solver;
mod source;
mod summary;
mod units;

use std::process::ExitCode;

pub use registry::{Puzzles, Registry};

/// Runs the command in the process's arguments on the registered puzzles, and returns its exit status.
pub fn run(registry: Registry) -> ExitCode {
    memory::tune_allocator();
    signals::survive_large_writes();
    let run = |command: Option<_>| {
        command.map_or(Ok(exit::Exit::Done), |command| commands::run(&registry, command))
    };
    let status = exit::conclude(arguments::parse(&registry).and_then(run));
    signals::die_at_terminal();
    status
}

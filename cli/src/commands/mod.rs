//! The commands, one a file.

mod check;
mod compare;
mod completions;
mod enumerate;
mod generate;
mod list;
mod merge;
mod new;
mod report;
mod show;
mod solve;
mod solve_many;
mod tree;

use crate::Registry;
use crate::arguments::Command;
use crate::exit::{Failure, Result};

pub fn run(registry: &Registry, command: Command) -> Result {
    match command {
        Command::List { json } => list::run(registry, json),
        Command::Solve(solve) if solve.all || solve.count => {
            enumerate::run(registry.find(&solve.puzzle)?, &solve)
        }
        Command::Solve(solve) if solve.limit.is_some() => Err(Failure::new(
            "--limit needs --all or --count; to limit a search, see --time and --nodes",
        )),
        Command::Solve(solve) => solve::run(registry.find(&solve.puzzle)?, &solve),
        Command::Merge(merge) => merge::run(registry, &merge),
        Command::Check(check) => check::run(registry.find(&check.puzzle)?, &check),
        Command::Compare(compare) => compare::run(registry.find(&compare.puzzle)?, compare),
        Command::Report(report) => report::run(registry, &report),
        Command::Show(show) => show::run(registry.find(&show.puzzle)?, &show),
        Command::Tree(tree) => tree::run(registry.find(&tree.puzzle)?, tree),
        Command::Generate(generate) => generate::run(registry.find(&generate.puzzle)?, &generate),
        Command::New { dir, source, kind } => new::run(&dir, &source, kind),
        Command::Completions { shell } => completions::run(registry, shell),
    }
}

//! The commands, one a file.

mod check;
mod compare;
mod completions;
mod enumerate;
mod list;
mod merge;
mod new;
mod report;
mod show;
mod solve;
mod solve_many;
mod tree;

use gridseek::Rng;

use crate::Registry;
use crate::arguments::{Command, Generate};
use crate::exit::{Exit, Failure, Result, print};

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
        Command::Generate(Generate { puzzle, seed, set }) => {
            let kind = registry.find(&puzzle)?;
            let settings = set.settings([kind.settings, kind.generator_settings])?;
            print((kind.generate)(&mut Rng::new(seed), &settings)?.text()).map(|()| Exit::Done)
        }
        Command::New { dir, source } => new::run(&dir, &source),
        Command::Completions { shell } => completions::run(registry, shell),
    }
}

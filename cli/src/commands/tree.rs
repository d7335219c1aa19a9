use gridseek::Stop;

use crate::arguments::Tree;
use crate::exit::{Exit, Result, print, say};
use crate::registry::Kind;
use crate::summary::summary;

const DEFAULT_SIZE: u64 = 200;

pub fn run(kind: &Kind, mut tree: Tree) -> Result {
    let setup = tree.search.setup(kind)?;
    let item = tree.selection.one(kind, &tree.file, &setup.of_puzzle)?;
    let instance = item.instance()?;
    setup.warn_of_idle_settings(kind, instance);
    // Here the nodes are those of the graph, which a plugin's inner steps do not add to.
    let size = tree.search.nodes.take().unwrap_or(DEFAULT_SIZE).try_into().unwrap_or(usize::MAX);
    let job = tree.search.job(kind, setup, Some(instance))?;
    let (outcome, dot) =
        (job.setup.solver.tree)(instance, job.search(), &job.setup.of_engine, size)?;
    print(dot)?;
    if !tree.quiet {
        say(summary(&outcome, instance.goal()));
    }
    Ok(if outcome.stop == Stop::Interrupt { Exit::Interrupted } else { Exit::Done })
}

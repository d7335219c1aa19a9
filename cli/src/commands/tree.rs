use gridseek::Stop;

use crate::arguments::Tree;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::registry::Kind;
use crate::summary::summary;

const DEFAULT_SIZE: u64 = 200;

pub fn run(kind: &Kind, mut tree: Tree) -> Result {
    if tree.search.threads.is_some_and(|threads| threads > 1) {
        return Err(Failure::new("tree draws a search on one thread, so --threads cannot apply"));
    }
    let setup = tree.search.setup(kind)?;
    let item = tree.selection.one(kind, &tree.file, &setup.of_puzzle)?;
    let instance = item.instance()?;
    // Here the nodes are those of the graph, which a plugin's inner steps do not add to.
    let size = tree.search.nodes.take().unwrap_or(DEFAULT_SIZE).try_into().unwrap_or(usize::MAX);
    let job = tree.search.job(setup, Some(instance))?;
    let (outcome, dot) = instance.tree(&job, size)?;
    print(dot)?;
    if !tree.quiet {
        say(summary(&outcome, instance.goal()));
    }
    Ok(if outcome.stop == Stop::Interrupt { Exit::Interrupted } else { Exit::Done })
}

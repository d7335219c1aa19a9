use gridseek::Stop;

use super::solve::summary;
use crate::arguments::Tree;
use crate::exit::{Exit, Result, print, say};
use crate::options::catch_signals;
use crate::registry::Kind;

const DEFAULT_SIZE: u64 = 200;

pub fn run(kind: &Kind, mut tree: Tree) -> Result {
    let engine = tree.search.engine();
    let settings = tree.search.settings(kind, &[engine])?;
    let instance = &*kind.read(&tree.file, &settings)?;
    // Here the nodes are those of the graph, which a plugin's inner steps do not add to.
    let size = tree.search.nodes.take().unwrap_or(DEFAULT_SIZE);
    let search = tree.search.job(instance, engine, &settings, false).search(&catch_signals()?)?;
    let (outcome, dot) = instance.tree(&search, size.try_into().unwrap_or(usize::MAX))?;
    print(dot)?;
    if !tree.quiet {
        say(summary(&outcome));
    }
    Ok(if outcome.stop == Stop::Interrupt { Exit::Interrupted } else { Exit::Done })
}

use super::depth_first::open_with_a_game;
use super::graph::Graph;
use crate::engine::{Line, Merit, Model, SearchEngine, Table, Team};
use crate::error::Error;
use crate::settings::Settings;

/// The most states that one thread expands between checkpoints.
const BATCH: usize = 1024;

/// Breadth-first search.
///
/// It expands the positions in the order of their distance from the root, each once, unless a
/// longer line reaches one with a better score. It keeps the key of each, but whole states only for
/// two layers, and stops when they fill the memory limit. Threads share each large layer. When no
/// state is left that could beat its answer, that score is proved, though not its place in the order.
#[derive(Debug, Clone, Default)]
pub struct Bfs;

impl SearchEngine for Bfs {
    const NAME: &str = "bfs";
    const ABOUT: &str = "Breadth first, within the memory limit";

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Bfs)
    }

    fn search<M: Model>(&self, team: &mut Team<M>) {
        open_with_a_game(team.leader());
        let table = Table::lossless(team);
        let (mut graph, root) = Graph::new(team, table);
        let batch_size = graph.batch_size(team, &root, BATCH);
        let (mut layer, mut next) = (vec![root], Vec::new());
        'search: while !layer.is_empty() {
            let (layer_bytes, mut bound) = (size_of_val(&layer[..]), Merit::MIN);
            for batch in layer.chunks_mut(batch_size) {
                graph.expand(
                    team,
                    batch,
                    |_, _| {},
                    |open, _, ()| {
                        bound = bound.max(open.bound);
                        next.try_reserve(1).map(|()| next.push(open)).is_ok()
                    },
                );
                graph.claim_memory(team.leader(), layer_bytes + size_of_val(&next[..]));
                if !team.checkpoint(Line::new) {
                    break 'search;
                }
            }
            layer.clear();
            std::mem::swap(&mut layer, &mut next);
            if !layer.is_empty() {
                team.leader().rule_out_above(bound);
            }
        }
        team.exhausted();
        graph.dispose((layer, next));
    }
}

//! On a large grid `connected` keeps track of its walls. That must give what it gives on any graph.

use gridseek::grid::Grid;
use gridseek::{Engine, Rng, Search};
use gridseek_constraints::{Lit, Model};

const SIDE: usize = 10;

/// The answers in which the `given` cells are as they say, and those that hold hang together.
fn count(given: &Grid<Option<bool>>, as_graph: bool) -> u64 {
    let problem = Model::problem(|model| {
        let cells = model.booleans(SIDE, SIDE);
        if as_graph {
            let mut edges = Vec::new();
            for (from, pos) in cells.positions().enumerate() {
                for next in cells.neighbours(pos).filter(|&next| next > pos) {
                    edges.push((from, next.row * SIDE + next.column, Lit::TRUE));
                }
            }
            model.connected_graph(cells.cells(), &edges);
        } else {
            model.connected(&cells);
        }
        for pos in cells.positions() {
            if let Some(holds) = given[pos] {
                model.fix(cells[pos].is(holds));
            }
        }
        cells.map(|&cell| cell.into())
    });
    Search::new(Engine::Dfs).count(&problem).unwrap().count
}

#[test]
fn a_grid_and_its_graph_have_the_same_answers() {
    let mut with_answers = 0;
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let given = Grid::from_fn(SIDE, SIDE, |_| match rng.below(10) {
            0 => None,
            draw => Some(draw > 2),
        });
        let expected = count(&given, true);
        assert_eq!(count(&given, false), expected, "seed {seed}");
        with_answers += usize::from(expected > 0);
    }
    assert!((10..60).contains(&with_answers), "{with_answers}");
}

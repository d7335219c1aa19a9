//! The tools for a fast state, against plain ways to do the same.

use gridseek::Rng;
use gridseek::grid::{CellSet, Grid, Matching, Pos, Symmetry};

/// Random floor, with walls all round.
fn floor(rng: &mut Rng) -> Grid<bool> {
    let rows = 3 + rng.below(20);
    let columns = 3 + rng.below(140);
    Grid::from_fn(rows, columns, |at| {
        let is_inside = at.row % (rows - 1) > 0 && at.column % (columns - 1) > 0;
        at == Pos::new(1, 1) || is_inside && rng.below(4) > 0
    })
}

#[test]
fn a_flood_reaches_the_cells_that_a_walk_does() {
    for seed in 0..300 {
        let floor = floor(&mut Rng::new(seed));
        let start = Pos::new(1, 1);
        let number = |at: Pos| at.row * floor.columns() + at.column;
        let set =
            CellSet::of(floor.cells().len(), floor.positions().filter(|&at| floor[at]).map(number));
        let distances = floor.distances(start, |to, _| floor[to]);
        let reached = Vec::from_iter(floor.positions().filter(|&at| distances[at].is_some()));
        let flood = set.flood(number(start), floor.columns());
        assert!(flood.iter().eq(reached.iter().copied().map(number)), "seed {seed}");
        for offset in [1, -1, floor.columns() as isize, -(floor.columns() as isize)] {
            assert!(
                set.shifted(offset).iter().eq(set.iter().map(|it| it.wrapping_add_signed(offset)))
            );
        }

        let end = *reached.last().unwrap();
        let walk = floor.shortest_walk(start, end, |at| floor[at]).unwrap();
        let step = |at, &way| floor.towards(at, way).filter(|&to| floor[to]);
        assert_eq!(
            (walk.iter().try_fold(start, step), Some(walk.len() as u32)),
            (Some(end), distances[end])
        );
    }
}

#[test]
fn a_matching_costs_the_least_of_all_permutations() {
    fn least(costs: &[Vec<u16>], taken: u32) -> u32 {
        let Some((row, rest)) = costs.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| u32::from(row[column]) + least(rest, taken | 1 << column)).min().unwrap()
    }
    let mut rng = Rng::new(1);
    let mut matching = Matching::default();
    for size in (0..8).cycle().take(400) {
        let mut row = || Vec::from_iter((0..size).map(|_| rng.below(30) as u16));
        let mut costs = Vec::from_iter((0..size).map(|_| row()));
        assert_eq!(matching.least_cost(size, |row| &costs[row]), least(&costs, 0), "{costs:?}");
        let changed = Vec::from_iter((0..size).step_by(3));
        for &at in changed.iter() {
            costs[at] = row();
        }
        assert_eq!(matching.update(&changed, |row| &costs[row]), least(&costs, 0), "{costs:?}");
    }
}

#[test]
fn a_square_has_eight_symmetries_and_an_oblong_four() {
    let count = |grid: Grid<u8>| Symmetry::ALL.iter().filter(|it| it.preserves(&grid)).count();
    assert_eq!(count(Grid::new(2, 2, vec![0; 4])), 8);
    assert_eq!(count(Grid::new(2, 3, vec![0; 6])), 4);
    assert_eq!(count(Grid::new(2, 2, vec![1, 0, 0, 0])), 2);
}

//! Each constraint against a plain check, by the kit; and the kit against faulty propagators.

use gridseek::Workspace;
use gridseek::grid::{Direction, Grid, Pos};
use gridseek_constraints::{Conflict, Deductions, Int, Lit, Model, Propagator, kit};

fn on_booleans(
    (rows, columns): (usize, usize),
    state: impl Fn(&mut Model, &Grid<Lit>),
    holds: impl Fn(&Grid<u8>) -> bool,
) -> Result<(), String> {
    let rules = |model: &mut Model| {
        let cells = model.booleans(rows, columns);
        state(model, &cells);
        cells.map(|&cell| Int::from(cell))
    };
    kit::check(rules, holds)
}

/// The groups of cells that hold.
pub fn groups(cells: &Grid<u8>) -> Vec<Vec<Pos>> {
    let first = |pos: Pos| {
        Some(cells.group(pos)).filter(|it| cells[pos] == 1 && it.iter().min() == Some(&pos))
    };
    cells.positions().filter_map(first).collect()
}

pub fn runs(cells: impl Iterator<Item = u8>) -> Vec<usize> {
    Vec::from_iter(cells)
        .split(|&cell| cell == 0)
        .map(<[_]>::len)
        .filter(|&length| length > 0)
        .collect()
}

#[test]
fn counts() {
    for (length, least, most) in [(4, 2, 2), (5, 1, 3), (7, 0, 1), (8, 3, 5), (7, 7, 9), (3, 4, 4)]
    {
        let holds = |cells: &Grid<u8>| {
            let count = cells.row(0).skip(1).map(usize::from).sum();
            cells.cells()[0] == 0 || (least..=most).contains(&count)
        };
        let state = |model: &mut Model, cells: &Grid<Lit>| {
            model.count_if(cells.cells()[0], cells.row(0).skip(1), least..=most);
        };
        on_booleans((1, length + 1), state, holds).unwrap();
    }
}

#[test]
fn sums_and_different_values() {
    for total in [3, 6, 9, 12] {
        let sum = |cells: &Grid<u8>| cells.row(0).map(usize::from).sum::<usize>();
        let differ =
            |cells: &Grid<u8>| (0..3).all(|at| cells.cells()[at] != cells.cells()[(at + 1) % 3]);
        let rules = |must_differ: bool| {
            move |model: &mut Model| {
                let cells = model.integers(1, 3, 1..=5);
                if must_differ {
                    model.different_sum(cells.row(0), total)
                } else {
                    model.sum(cells.row(0), total..=total + 1)
                }
                cells
            }
        };
        kit::check(rules(false), |cells| (total..=total + 1).contains(&sum(cells))).unwrap();
        kit::check(rules(true), |cells| sum(cells) == total && differ(cells)).unwrap();
    }
}

#[test]
fn runs_along_a_line() {
    for lengths in [&[][..], &[3], &[1, 2, 1], &[4, 4], &[5, 4]] {
        on_booleans(
            (1, 9),
            |model, cells| model.runs(cells.row(0), lengths),
            |cells| runs(cells.row(0)) == lengths,
        )
        .unwrap();
    }
}

#[test]
fn connected_cells() {
    on_booleans((3, 4), |model, cells| model.connected(cells), |cells| groups(cells).len() <= 1)
        .unwrap();
}

#[test]
fn a_connected_graph() {
    // Four nodes on a ring. Two of its edges are always there, and the others are the last two cells.
    let ring = [(0, 1, None), (1, 2, Some(4)), (2, 3, None), (3, 0, Some(5))];
    let state = |model: &mut Model, cells: &Grid<Lit>| {
        let lits = cells.cells();
        let edges =
            ring.map(|(one, other, cell)| (one, other, cell.map_or(Lit::TRUE, |at| lits[at])));
        model.connected_graph(&lits[..4], &edges);
    };
    let holds = |cells: &Grid<u8>| {
        let has = |cell: usize| cells.cells()[cell] == 1;
        let mut joins = 0;
        for (one, other, cell) in ring {
            if has(one) && has(other) {
                joins += usize::from(cell.is_none_or(has));
            } else if cell.is_some_and(has) {
                return false;
            }
        }
        joins + 1 >= (0..4).filter(|&node| has(node)).count()
    };
    on_booleans((1, 6), state, holds).unwrap();
}

#[test]
fn a_division_into_regions() {
    // Equal neighbours are joined, so the sizes alone say what the regions are.
    let rules = |model: &mut Model| {
        let sizes = model.integers(2, 3, 1..=5);
        let joins = model.division(&sizes);
        for pos in sizes.positions() {
            for way in Direction::ALL {
                let Some(next) = sizes.towards(pos, way) else { continue };
                for size in 1..=5 {
                    model.clause([
                        !sizes[pos].is(size),
                        !sizes[next].is(size),
                        joins.towards(pos, way),
                    ]);
                }
            }
        }
        sizes
    };
    let holds = |sizes: &Grid<u8>| {
        sizes.positions().all(|pos| sizes.group(pos).len() == usize::from(sizes[pos]))
    };
    kit::check(rules, holds).unwrap();
}

#[test]
fn regions_of_given_sizes() {
    for sizes in [[Some(3), Some(2)], [Some(1), None]] {
        let seeds = [(Pos::new(0, 0), sizes[0]), (Pos::new(1, 3), sizes[1])];
        let holds = |cells: &Grid<u8>| {
            let fits = |(seed, size): (Pos, Option<usize>), other: Pos| {
                let group = cells.group(seed);
                cells[seed] == 1
                    && !group.contains(&other)
                    && size.is_none_or(|size| size == group.len())
            };
            groups(cells).len() == 2 && fits(seeds[0], seeds[1].0) && fits(seeds[1], seeds[0].0)
        };
        on_booleans((3, 4), |model, cells| model.regions(cells, &seeds), holds).unwrap();
    }
}

#[test]
fn a_single_loop() {
    // Two rows of five points have 13 edges. A loop is a stretch of the cells between them.
    let rules = |model: &mut Model| {
        let edges = model.edges(2, 5);
        model.single_loop(&edges);
        let rails = (0..8).map(|at| edges.towards(Pos::new(at / 4, at % 4), Direction::Right));
        let rungs = (0..5).map(|at| edges.towards(Pos::new(0, at), Direction::Down));
        Grid::new(1, 13, rails.chain(rungs).map(Int::from).collect())
    };
    let holds = |edges: &Grid<u8>| {
        let top = &edges.cells()[..4];
        let bottom = &edges.cells()[4..8];
        let rungs = &edges.cells()[8..];
        let inside = |cell: usize| top.get(cell).copied().unwrap_or(0);
        let are_ends = (0..5).all(|at| rungs[at] == inside(at) ^ inside(at.wrapping_sub(1)));
        top == bottom && runs(top.iter().copied()).len() == 1 && are_ends
    };
    kit::check(rules, holds).unwrap();
}

#[test]
fn paths_that_never_close() {
    let rules = |model: &mut Model| {
        let edges = model.edges(2, 4);
        model.paths(&edges);
        let rails = (0..6).map(|at| edges.towards(Pos::new(at / 3, at % 3), Direction::Right));
        let rungs = (0..4).map(|at| edges.towards(Pos::new(0, at), Direction::Down));
        Grid::new(1, 10, rails.chain(rungs).map(Int::from).collect())
    };
    let holds = |edges: &Grid<u8>| {
        let top = &edges.cells()[..3];
        let bottom = &edges.cells()[3..6];
        let rungs = &edges.cells()[6..];
        let branches =
            |at: usize| [top, bottom].iter().any(|rail| rail[at - 1] & rail[at] & rungs[at] == 1);
        let closes = |a: usize, b: usize| {
            rungs[a] & rungs[b] == 1 && (a..b).all(|at| top[at] & bottom[at] == 1)
        };
        !(1..3).any(branches) && (0..4).all(|b| (0..b).all(|a| !closes(a, b)))
    };
    kit::check(rules, holds).unwrap();
}

/// An even number of the literals hold. It names only so many `reasons`, and acts only if `is_awake`.
struct Even {
    lits: Vec<Lit>,
    reasons: usize,
    is_awake: bool,
}

impl Propagator for Even {
    fn watched(&self) -> Vec<Lit> {
        self.lits.iter().flat_map(|lit| lit.both()).collect()
    }

    fn propagate(&self, now: &mut Deductions, _: &mut Workspace) -> Result<(), Conflict> {
        let known = Vec::from_iter(self.watched().into_iter().filter(|&lit| now.is_true(lit)));
        let is_odd = self.lits.iter().filter(|&&lit| now.is_true(lit)).count() % 2 == 1;
        let reasons = known.into_iter().take(self.reasons);
        match Vec::from_iter(self.lits.iter().filter(|&&lit| now.is_open(lit)))[..] {
            [] if is_odd && self.is_awake => now.fix(Lit::FALSE, reasons),
            [last] if self.is_awake => now.fix(last.is(is_odd), reasons),
            _ => Ok(()),
        }
    }
}

#[test]
fn the_kit_passes_a_sound_propagator_and_names_the_fault_of_others() {
    let check = |reasons, is_awake| {
        let state = |model: &mut Model, cells: &Grid<Lit>| {
            model.add(Even { lits: cells.cells().into(), reasons, is_awake })
        };
        on_booleans((1, 5), state, |cells| cells.row(0).sum::<u8>() % 2 == 0)
    };
    assert_eq!(check(5, true), Ok(()));
    assert!(check(3, true).unwrap_err().contains("do not suffice"));
    assert!(check(5, false).unwrap_err().contains("wrongly accepts"));
}

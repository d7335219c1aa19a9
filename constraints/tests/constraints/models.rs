//! Random small models against brute force: counts, uniqueness and forced cells, under every engine.

use std::fmt;

use gridseek::Engine::{Astar, Auto, Bfs, Dfs, Iddfs, Tt};
use gridseek::grid::{Grid, Pos, Reader};
use gridseek::{Engine, Error, Inquiry, Puzzle, Rng, Search, Status, Violation};
use gridseek_constraints::{Int, Learn, Logic, Model, Pencil};

use crate::reasons::{groups, runs};

const ROWS: usize = 3;
const COLUMNS: usize = 4;

#[derive(Debug, Clone)]
enum Rule {
    Count(Vec<Pos>, usize, usize),
    /// If either of the first two cells holds, the third does not. It has a variable outside the answer.
    Unless([Pos; 3]),
    Runs(usize, Vec<usize>),
    Connected,
}

#[derive(Debug, Clone)]
struct Rules(Vec<Rule>);

impl Rules {
    fn draw(rng: &mut Rng) -> Self {
        let pos = |rng: &mut Rng| Pos::new(rng.below(ROWS), rng.below(COLUMNS));
        let rules = (0..3 + rng.below(8)).map(|_| match rng.below(6) {
            0 => Rule::Connected,
            1 => Rule::Unless([(); 3].map(|()| pos(rng))),
            2 | 3 => Rule::Runs(rng.below(ROWS), runs((0..COLUMNS).map(|_| rng.below(2) as u8))),
            _ => {
                let least = rng.below(4);
                Rule::Count(
                    (0..3 + rng.below(6)).map(|_| pos(rng)).collect(),
                    least,
                    least + rng.below(2),
                )
            }
        });
        Rules(rules.collect())
    }
}

impl Pencil for Rules {
    const NAME: &'static str = "random";

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        Err(reader.error("these are only drawn"))
    }

    fn size(&self) -> (usize, usize) {
        (ROWS, COLUMNS)
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let cells = model.booleans(ROWS, COLUMNS);
        // A free variable outside the answer must not double the count.
        model.boolean();
        for rule in &self.0 {
            match rule {
                Rule::Count(places, least, most) => {
                    model.count(places.iter().map(|&pos| cells[pos]), *least..=*most)
                }
                Rule::Unless([a, b, c]) => {
                    let either = model.any([cells[*a], cells[*b]]);
                    model.implies(either, !cells[*c]);
                }
                Rule::Runs(row, lengths) => model.runs(cells.row(*row), lengths),
                Rule::Connected => model.connected(&cells),
            }
        }
        cells.map(|&cell| cell.into())
    }

    fn check(&self, cells: &Grid<u8>) -> Result<(), Violation> {
        let holds = |rule: &Rule| match rule {
            Rule::Count(places, least, most) => {
                (*least..=*most).contains(&places.iter().filter(|&&pos| cells[pos] == 1).count())
            }
            Rule::Unless([a, b, c]) => (cells[*a] | cells[*b]) & cells[*c] == 0,
            Rule::Runs(row, lengths) => runs(cells.row(*row)) == *lengths,
            Rule::Connected => groups(cells).len() <= 1,
        };
        self.0.iter().all(holds).then_some(()).ok_or(Violation::new("a rule is broken"))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

fn agree_with_brute_force(seeds: std::ops::Range<u64>) {
    let filling = |bits: usize| {
        Grid::from_fn(ROWS, COLUMNS, |pos| (bits >> (pos.row * COLUMNS + pos.column) & 1) as u8)
    };
    let fillings = Vec::from_iter((0..1 << (ROWS * COLUMNS)).map(filling));
    let mut seen = [0; 3];
    for seed in seeds {
        let puzzle = Logic(Rules::draw(&mut Rng::new(seed)));
        let answers = Vec::from_iter(fillings.iter().filter(|cells| puzzle.0.check(cells).is_ok()));
        let expected = if answers.is_empty() { Status::Infeasible } else { Status::Optimal };
        seen[answers.len().min(2)] += 1;

        assert_eq!(Search::new(Learn).solve(&puzzle).unwrap().status, expected, "{puzzle}");
        for &engine in Engine::ALL.iter().filter(|&&engine| engine != Engine::Anneal) {
            let status = Search::new(engine).nodes(5000).solve(&puzzle).unwrap().status;
            let may_not_know = ![Auto, Dfs, Iddfs, Tt, Astar, Bfs].contains(&engine);
            assert!(
                status == expected || may_not_know && status == Status::Unknown,
                "{engine} {puzzle}"
            );
        }
        for engine in [Auto, Dfs, Tt] {
            let census = Search::new(engine).threads(2).count(&puzzle.problem()).unwrap();
            assert_eq!(census.count, answers.len() as u64, "{engine} {puzzle}");
        }
        let examine = |inquiry| Search::new(Auto).examine(&puzzle, inquiry).unwrap().1;
        assert_eq!(examine(Inquiry::Unique).count(), Some(answers.len().min(2)), "{puzzle}");
        let forced = answers.first().map(|first| {
            let shared =
                |pos| answers.iter().all(|other| other[pos] == first[pos]).then_some(first[pos]);
            Rules::NOTATION.write(&Grid::from_fn(ROWS, COLUMNS, shared))
        });
        assert_eq!(examine(Inquiry::Forced).forced, forced, "{puzzle}");
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}

#[test]
fn random_models() {
    agree_with_brute_force(0..100);
}

#[test]
#[ignore = "a long sweep"]
fn many_random_models() {
    agree_with_brute_force(100..4000);
}

//! The fast path for small models against brute force, and against the same model as clauses.

use std::fmt;

use gridseek::grid::{Grid, Reader};
use gridseek::{Engine, Error, Inquiry, Rng, Search, Violation};
use gridseek_constraints::text::Notation;
use gridseek_constraints::{Int, Logic, Model, Pencil};

/// A Latin square with clues, whose main diagonal may have to differ too.
#[derive(Debug, Clone)]
struct Latin {
    clues: Grid<Option<u8>>,
    has_diagonal: bool,
    /// A Boolean variable keeps the model off the fast path.
    has_boolean: bool,
}

impl Latin {
    fn draw(rng: &mut Rng) -> Self {
        let side = 4 + rng.below(3);
        let mut rows = Vec::from_iter(0..side);
        rng.shuffle(&mut rows);
        let clues = Grid::from_fn(side, side, |pos| match rng.below(100) {
            0 => Some(1),
            1..45 => Some(1 + ((rows[pos.row] + pos.column) % side) as u8),
            _ => None,
        });
        Latin { clues, has_diagonal: rng.below(4) == 0, has_boolean: false }
    }

    /// The lists of cells that must differ.
    fn units(&self) -> Vec<Vec<usize>> {
        let side = self.clues.rows();
        let line =
            |start: usize, step: usize| Vec::from_iter((0..side).map(|at| start + at * step));
        let mut units = Vec::new();
        for place in 0..side {
            units.extend([line(place * side, 1), line(place, side)]);
        }
        if self.has_diagonal {
            units.push(line(0, side + 1));
        }
        units
    }

    /// Whether the last of the first `cells` keeps its clue, and differs from those before it.
    fn last_fits(&self, cells: &[u8], units: &[Vec<usize>]) -> bool {
        let last = cells.len() - 1;
        let mut peers = units.iter().filter(|unit| unit.contains(&last)).flatten();
        let is_repeated = peers.any(|&peer| peer < last && cells[peer] == cells[last]);
        !is_repeated && self.clues.cells()[last].is_none_or(|clue| clue == cells[last])
    }

    /// The answers that start with these `cells`, up to two.
    fn brute_force(&self, cells: &mut Vec<u8>, units: &[Vec<usize>]) -> usize {
        if cells.len() == self.clues.cells().len() {
            return 1;
        }
        let mut count = 0;
        for value in 1..=self.clues.rows() as u8 {
            cells.push(value);
            if count < 2 && self.last_fits(cells, units) {
                count += self.brute_force(cells, units);
            }
            cells.pop();
        }
        count.min(2)
    }
}

impl Pencil for Latin {
    const NAME: &'static str = "latin";
    const NOTATION: Notation = Notation::Numbers;

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        Err(reader.error("these are only drawn"))
    }

    fn size(&self) -> (usize, usize) {
        (self.clues.rows(), self.clues.columns())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        if self.has_boolean {
            let spare = model.boolean();
            model.fix(spare);
        }
        let cells = self.clues.map(|clue| match *clue {
            Some(clue) => Int::constant(clue),
            None => model.integer(1..=self.clues.rows() as u8),
        });
        for unit in self.units() {
            model.all_different(unit.into_iter().map(|cell| cells.cells()[cell]));
        }
        cells
    }

    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation> {
        let units = self.units();
        let cells = answer.cells();
        let fits = (1..=cells.len()).all(|length| self.last_fits(&cells[..length], &units));
        if fits { Ok(()) } else { Err(Violation::new("a rule is broken")) }
    }
}

impl fmt::Display for Latin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

#[test]
fn the_fast_path_gives_the_same_verdicts_and_grades() {
    let findings = |puzzle: &Latin, inquiry| {
        Search::new(Engine::Auto).examine(&Logic(puzzle.clone()), inquiry).unwrap().1
    };
    let mut seen = [0; 3];
    for seed in 0..250 {
        let small = Latin::draw(&mut Rng::new(seed));
        let clauses = Latin { has_boolean: true, ..small.clone() };
        let expected = small.brute_force(&mut Vec::new(), &small.units());
        seen[expected] += 1;

        let [fast, slow] = [&small, &clauses].map(|puzzle| findings(puzzle, Inquiry::Unique));
        assert_eq!([fast.count(), slow.count()], [Some(expected); 2], "{small}");
        assert_eq!(fast.grade, slow.grade, "{small}");
        let [fast, slow] = [&small, &clauses].map(|puzzle| findings(puzzle, Inquiry::Forced));
        assert_eq!(fast.forced, slow.forced, "{small}");
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

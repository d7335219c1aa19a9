//! Two puzzles that are not built in, as a plugin would state them: Fillomino and Numberlink.

use std::fmt;

use gridseek::grid::{Direction, Grid, Pos, Reader};
use gridseek::{Engine, Error, Inquiry, Instances, Search, Settings, Violation};
use gridseek_constraints::text::{self, Notation};
use gridseek_constraints::{Int, Logic, Model, Pencil};

type Clues = Grid<Option<u8>>;

fn read_clues(reader: &mut Reader) -> Result<Clues, Error> {
    text::read_grid(reader, 0)?.clues(|word| word.number("a clue", 1..=99))
}

fn largest(clues: &Clues) -> u8 {
    clues.cells().iter().flatten().copied().max().unwrap_or(1)
}

/// Each two neighbouring cells, with the way from the first to the second.
fn neighbours(clues: &Clues) -> Vec<(Pos, Direction, Pos)> {
    let mut pairs = Vec::new();
    for pos in clues.positions() {
        for way in [Direction::Right, Direction::Down] {
            pairs.extend(clues.towards(pos, way).map(|next| (pos, way, next)));
        }
    }
    pairs
}

/// Each cell holds the size of its group of equal numbers.
#[derive(Clone)]
struct Fillomino(Clues);

impl Fillomino {
    /// A region without a clue lies within one group of empty cells.
    fn largest_size(&self, pos: Pos) -> u8 {
        let room = self.0.group(pos).len().min(u8::MAX.into());
        largest(&self.0).max(room as u8)
    }
}

impl Pencil for Fillomino {
    const NAME: &'static str = "fillomino";
    const NOTATION: Notation = Notation::Numbers;

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        read_clues(reader).map(Fillomino)
    }

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.columns())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let (rows, columns) = self.size();
        let sizes = Grid::from_fn(rows, columns, |pos| match self.0[pos] {
            Some(clue) => Int::constant(clue),
            None => model.integer(1..=self.largest_size(pos)),
        });
        let joins = model.division(&sizes);
        for (pos, way, next) in neighbours(&self.0) {
            for size in sizes[pos].values() {
                model.clause([
                    !sizes[pos].is(size),
                    !sizes[next].is(size),
                    joins.towards(pos, way),
                ]);
            }
        }
        sizes
    }

    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation> {
        for pos in answer.positions() {
            let keeps_clue = self.0[pos].is_none_or(|clue| clue == answer[pos]);
            if !keeps_clue || answer.group(pos).len() != usize::from(answer[pos]) {
                return Err(Violation::new(format!("{pos} has the wrong number")));
            }
        }
        Ok(())
    }
}

/// Paths that neither cross nor branch join each two equal numbers, and use every cell.
#[derive(Clone)]
struct Numberlink(Clues);

impl Numberlink {
    /// The cells on the path that leaves `start`, by the lattice of an answer.
    fn path(&self, start: Pos, answer: &Grid<u8>) -> Vec<Pos> {
        let mut path = vec![start];
        let mut done = 0;
        while let Some(&pos) = path.get(done) {
            for next in self.links(pos, answer) {
                if !path.contains(&next) {
                    path.push(next);
                }
            }
            done += 1;
        }
        path
    }

    fn links(&self, pos: Pos, answer: &Grid<u8>) -> Vec<Pos> {
        let edge = |next: Pos| Pos::new(pos.row + next.row, pos.column + next.column);
        self.0.neighbours(pos).filter(|&next| answer[edge(next)] == 1).collect()
    }
}

impl Pencil for Numberlink {
    const NAME: &'static str = "numberlink";

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        read_clues(reader).map(Numberlink)
    }

    fn size(&self) -> (usize, usize) {
        (2 * self.0.rows() - 1, 2 * self.0.columns() - 1)
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let rows = self.0.rows();
        let columns = self.0.columns();
        let edges = model.edges(rows, columns);
        model.paths(&edges);
        let numbers = self.0.map(|clue| match *clue {
            Some(clue) => Int::constant(clue),
            None => model.integer(1..=largest(&self.0)),
        });
        for pos in self.0.positions() {
            let degree = if self.0[pos].is_some() { 1 } else { 2 };
            model.count(edges.at(pos), degree..=degree);
        }

        for (pos, way, next) in neighbours(&self.0) {
            let edge = edges.towards(pos, way);
            for number in 1..=largest(&self.0) {
                let [here, there] = [pos, next].map(|cell| numbers[cell].is(number));
                model.clause([!edge, !here, there]);
                model.clause([!edge, here, !there]);
            }
        }
        edges.lattice().map(|&edge| edge.into())
    }

    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation> {
        for pos in self.0.positions() {
            let degree = if self.0[pos].is_some() { 1 } else { 2 };
            let path = self.path(pos, answer);
            let ends = Vec::from_iter(path.iter().filter_map(|&cell| self.0[cell]));
            let joins_a_pair = matches!(ends[..], [one, other] if one == other);
            if self.links(pos, answer).len() != degree || !joins_a_pair {
                return Err(Violation::new(format!("{pos} is on no path between a pair")));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Fillomino {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        text::write_grid(f, &self.0)
    }
}

impl fmt::Display for Numberlink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        text::write_grid(f, &self.0)
    }
}

/// For each puzzle of a `text`, its number of answers up to 2; `None` if the `search` does not decide it.
fn verdicts<P: Pencil>(text: &str, search: &Search) -> Vec<Option<usize>> {
    let mut verdicts = Vec::new();
    for entry in Instances::<Logic<P>>::new(text.as_bytes(), &Settings::new()) {
        let puzzle = entry.unwrap().puzzle.unwrap();
        let findings = search.examine(&puzzle, Inquiry::Unique).unwrap().1;
        verdicts.push(findings.count());
    }
    verdicts
}

#[test]
fn fillomino_has_regions_without_a_clue() {
    // In the first, the middle is a region of two cells with no clue.
    let puzzles = "1 4\n1 - - 1\n\n2 2\n2 -\n- 2\n\n2 2\n3 -\n- -\n";
    let found = verdicts::<Fillomino>(puzzles, &Search::new(Engine::Auto));
    assert_eq!(found, [Some(1), Some(0), Some(2)]);
}

#[test]
fn numberlinks_paths_cannot_cross() {
    let puzzles = "2 3\n1 - 1\n2 - 2\n\n2 2\n1 2\n2 1\n\n3 3\n1 - -\n- - -\n- - 1\n";
    let found = verdicts::<Numberlink>(puzzles, &Search::new(Engine::Auto));
    assert_eq!(found, [Some(1), Some(0), Some(2)]);
}

mod corpus {
    use super::*;

    fn read(name: &str) -> String {
        let corpus =
            std::env::var("GRIDSEEK_CORPUS").expect("GRIDSEEK_CORPUS must name the corpus");
        std::fs::read_to_string(format!("{corpus}/logic/{name}")).unwrap()
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn the_fourteen_smallest_published_fillominos_are_unique() {
        let text = read("fillomino.txt");
        let smallest = Vec::from_iter(text.split("\n\n").take(14)).join("\n\n");
        assert_eq!(verdicts::<Fillomino>(&smallest, &Search::new(Engine::Auto)), [Some(1); 14]);
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn eight_published_numberlinks_are_decided_and_unique() {
        let search = Search::new(Engine::Auto).nodes(100_000);
        let found = verdicts::<Numberlink>(&read("numberlink.txt"), &search);
        let decided = Vec::from_iter(found.into_iter().flatten());
        assert!(decided.len() >= 8 && decided.iter().all(|&count| count == 1), "{decided:?}");
    }
}

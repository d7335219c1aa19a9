mod format;

use std::fmt;

use gridseek::grid::{Direction, Grid, Picture, Pos, Reader, Tile};
use gridseek::{Error, Rng, Setting, Settings, Violation};
use gridseek_constraints::text::{self, Notation};
use gridseek_constraints::{Int, Model, Pencil};

const WAYS: [Direction; 2] = [Direction::Down, Direction::Right];
/// The longest run in a generated puzzle.
const LONGEST: usize = 5;

/// Each run of cells holds different digits from 1 to 9, with the given sum.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kakuro(Grid<Cell>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cell {
    Digit,
    /// With any sums of the runs below it and to its right.
    Block([Option<u8>; 2]),
}

/// The cells of a run, and its sum with the block that gives it.
type Run = (Vec<Pos>, Option<(Pos, u8)>);

impl Kakuro {
    /// The digits' cells that follow `start` this `way`.
    fn run(&self, start: Pos, way: Direction) -> Vec<Pos> {
        self.0.ray(start, way).take_while(|&pos| self.0[pos] == Cell::Digit).collect()
    }

    fn runs(&self) -> impl Iterator<Item = Run> {
        let starts = self.0.positions().flat_map(|pos| [(pos, 0), (pos, 1)]);
        starts.filter_map(|(pos, index)| self.run_from(pos, index))
    }

    /// The run that begins at `pos`, or after it if that is a block, in the way of this `index`.
    fn run_from(&self, pos: Pos, index: usize) -> Option<Run> {
        let way = WAYS[index];
        let is_at_edge = self.0.towards(pos, way.opposite()).is_none();
        let (run, sum) = match self.0[pos] {
            Cell::Block(sums) => (self.run(pos, way), sums[index].map(|sum| (pos, sum))),
            Cell::Digit if is_at_edge => ([vec![pos], self.run(pos, way)].concat(), None),
            Cell::Digit => return None,
        };
        if run.is_empty() { None } else { Some((run, sum)) }
    }
}

fn sums_text(sums: [Option<u8>; 2], mark: &str) -> String {
    sums.map(|sum| sum.map_or(String::new(), |sum| sum.to_string())).join(mark)
}

impl Pencil for Kakuro {
    const NAME: &'static str = "kakuro";
    const ABOUT: &'static str = "Kakuro: runs of different digits with given sums";
    const NOTATION: Notation = Notation::Numbers;
    const SETTINGS: &'static [Setting] = &[];

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        format::read(reader)
    }

    fn address(&self) -> Option<String> {
        format::address(self)
    }

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.columns())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let digits = self
            .0
            .map(|&cell| if cell == Cell::Digit { model.integer(1..=9) } else { Int::constant(0) });
        for (run, sum) in self.runs() {
            let cells = run.iter().map(|&pos| digits[pos]);
            let first = run[0];
            let last = run[run.len() - 1];
            if let Some((clue, sum)) = sum {
                model.clue(
                    clue,
                    format_args!("{first} to {last} hold different digits that add up to {sum}"),
                );
                model.different_sum(cells, sum.into());
            } else {
                model.rule(format_args!("{first} to {last} hold different digits"));
                model.all_different(cells);
            }
        }
        digits
    }

    fn check(&self, digits: &Grid<u8>) -> Result<(), Violation> {
        for pos in digits.positions() {
            let fail = |fault: &str| Err(Violation::new(format!("{pos} {fault}")));
            let after = |down: isize, right: isize| {
                let cells =
                    (1_isize..).map_while(move |far| digits.step(pos, far * down, far * right));
                cells.map(|next| digits[next]).take_while(|&digit| digit > 0)
            };
            match self.0[pos] {
                Cell::Digit if !(1..=9).contains(&digits[pos]) => {
                    return fail("must hold a digit from 1 to 9");
                }
                Cell::Digit if after(1, 0).chain(after(0, 1)).any(|other| other == digits[pos]) => {
                    return fail("has a digit that its run repeats");
                }
                Cell::Block(_) if digits[pos] > 0 => return fail("must hold no digit"),
                Cell::Block(sums) => {
                    let found =
                        [after(1, 0), after(0, 1)].map(|run| run.map(usize::from).sum::<usize>());
                    if sums
                        .iter()
                        .zip(found)
                        .any(|(sum, found)| sum.is_some_and(|sum| found != usize::from(sum)))
                    {
                        return fail("has a sum that its run does not meet");
                    }
                }
                Cell::Digit => {}
            }
        }
        Ok(())
    }

    fn picture(&self, digits: &Grid<Option<u8>>) -> Picture {
        let tile = |pos: Pos| match self.0[pos] {
            Cell::Digit => Tile::paper(digits[pos].map_or(".".into(), |digit| digit.to_string())),
            Cell::Block([None, None]) => Tile::wall(),
            Cell::Block(sums) => Tile::split(sums_text(sums, "\\")),
        };
        Picture::of_tiles(&Grid::from_fn(digits.rows(), digits.columns(), tile))
            .with_regions(|_| Some(()))
    }

    /// Blocks along the top and the left, and others at random wherever they leave no run of one cell.
    fn blank(settings: &Settings, rng: &mut Rng) -> Result<Self, Error> {
        let (rows, columns) = text::size(settings)?;
        let cell =
            |pos: Pos| if pos.row * pos.column == 0 { Cell::Block([None; 2]) } else { Cell::Digit };
        let mut puzzle = Kakuro(Grid::from_fn(rows, columns, cell));
        let is_symmetric = text::is_symmetric(settings, true)?;
        let mut places = Vec::from_iter(puzzle.0.positions());
        rng.shuffle(&mut places);
        // A full square of digits has many answers, so even a small board needs blocks.
        let usual = 2 + rng.below(LONGEST - 1).max(rng.below(LONGEST - 1));
        for longest in [usual, usual, 9] {
            for &pos in &places {
                let [up, left, right, down] = Direction::ALL.map(|way| puzzle.run(pos, way).len());
                let leaves_none_alone = ![up, left, right, down].contains(&1) || longest == 9;
                if (up + down).max(left + right) >= longest && leaves_none_alone {
                    puzzle.0[pos] = Cell::Block([None; 2]);
                    if is_symmetric && pos.row.min(pos.column) > 0 {
                        puzzle.0[Pos::new(rows - pos.row, columns - pos.column)] =
                            Cell::Block([None; 2]);
                    }
                }
            }
        }
        Ok(puzzle)
    }

    fn blank_for(digits: &Grid<u8>, _: &Settings, _: &mut Rng) -> Result<Self, Error> {
        Ok(Kakuro(
            digits.map(|&digit| if digit > 0 { Cell::Digit } else { Cell::Block([None; 2]) }),
        ))
    }

    fn with_clues(&self, digits: &Grid<u8>, _: &mut Rng) -> Self {
        let sums = |pos| {
            WAYS.map(|way| {
                Some(
                    self.run(pos, way)
                        .iter()
                        .fold(0, |sum: u8, &pos| sum.saturating_add(digits[pos])),
                )
                .filter(|&sum| sum > 0)
            })
        };
        Kakuro(Grid::from_fn(digits.rows(), digits.columns(), |pos| {
            if self.0[pos] == Cell::Digit { Cell::Digit } else { Cell::Block(sums(pos)) }
        }))
    }
}

impl fmt::Display for Kakuro {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = |&cell: &Cell| match cell {
            Cell::Digit => Some("0".into()),
            Cell::Block([None, None]) => None,
            Cell::Block(sums) => Some(sums_text(sums, ",")),
        };
        text::write_grid(f, &self.0.map(text))
    }
}

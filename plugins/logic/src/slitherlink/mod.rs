mod drawn;

use std::fmt;

use gridseek::grid::{Direction, Grid, Picture, Pos, Reader, Tile};
use gridseek::{Error, Rng, Settings, Violation};
use gridseek_constraints::text::{self, Address};
use gridseek_constraints::{Int, Lit, Model, Pencil};

/// One loop along the cells' edges. A clue counts its cell's edges on the loop. An answer marks the
/// cells inside.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slitherlink(Grid<Option<u8>>);

/// The sides of a cell that part the inside from the outside.
fn edges_round(inside: &Grid<u8>, pos: Pos) -> u8 {
    let beyond = Direction::ALL.map(|way| inside.towards(pos, way).map_or(0, |next| inside[next]));
    beyond.into_iter().map(|other| u8::from(other != inside[pos])).sum()
}

/// A clue of 4 is the whole loop, so it can have no other clue above 1 beside it.
fn has_four_for_blank(clues: &Grid<Option<u8>>) -> bool {
    let cells = clues.cells();
    let high = cells.iter().filter(|&&clue| clue > Some(1)).count();
    cells.contains(&Some(4)) && !cells.contains(&None) && high > 1
}

impl Pencil for Slitherlink {
    const NAME: &'static str = "slitherlink";
    const ABOUT: &'static str = "Slitherlink: one loop, with so many edges round each clue";
    const MARKS: [&'static str; 2] = ["outside the loop", "inside the loop"];
    const IS_SYMMETRIC: bool = true;

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        if let Some(address) = Address::read(reader, &["slither", "slitherlink"])? {
            let clues = address.small_numbers()?.map(|clue| clue.flatten().map(|clue| clue as u8));
            if has_four_for_blank(&clues) {
                return Err(address.error("a 4 is a whole loop, and other clues here need another"));
            }
            return Ok(Slitherlink(clues));
        }
        let grid = text::read_grid(reader, 0)?;
        let clues = grid.clues(|word| word.number("a clue", 0..=4))?;
        if has_four_for_blank(&clues) {
            let cause = "this grid has no blanks, and its 4s cannot be clues; if they stand for none, add --set blank=4";
            return Err(grid.words.cells()[0].error(cause));
        }
        Ok(Slitherlink(clues))
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Option<Grid<u8>>, Error> {
        drawn::read(reader, self.size())
    }

    fn address(&self) -> Option<String> {
        let clues = self.0.map(|clue| clue.map(|clue| Some(clue.into())));
        Some(Address::write("slither", self.size(), &Address::body_of(clues.cells())?))
    }

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.columns())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let (rows, columns) = self.size();
        let inside = model.booleans(rows, columns);
        let edges = model.edges(rows + 1, columns + 1);
        model.rule("the line is one loop, which neither ends nor branches");
        model.single_loop(&edges);
        for pos in self.0.positions() {
            model.rule("the loop parts its inside from its outside");
            for (way, edge) in Direction::ALL.into_iter().zip(edges.sides(pos)) {
                match inside.towards(pos, way) {
                    Some(next) if next < pos => {}
                    next => model.differ_if(
                        edge,
                        inside[pos],
                        next.map_or(Lit::FALSE, |next| inside[next]),
                    ),
                }
            }
            if let Some(clue) = self.0[pos].map(usize::from) {
                model.clue(
                    pos,
                    format_args!("the clue at {pos} has {clue} of its edges on the loop"),
                );
                model.count(edges.sides(pos), clue..=clue);
            }
        }
        inside.map(|&cell| cell.into())
    }

    /// The boundary is one loop just if the inside hangs together, and so does the outside.
    fn check(&self, inside: &Grid<u8>) -> Result<(), Violation> {
        if let Some(pos) = inside
            .positions()
            .find(|&pos| self.0[pos].is_some_and(|clue| clue != edges_round(inside, pos)))
        {
            return Err(Violation::new(format!(
                "the clue at {pos} has {} edges on the loop",
                edges_round(inside, pos)
            )));
        }
        let framed = Grid::from_fn(inside.rows() + 2, inside.columns() + 2, |pos| {
            inside.step(pos, -1, -1).is_some_and(|pos| inside[pos] == 1)
        });
        let first = framed
            .positions()
            .find(|&pos| framed[pos])
            .ok_or(Violation::new("there is no loop"))?;
        if framed.group(first).len() + framed.group(Pos::new(0, 0)).len() < framed.cells().len() {
            return Err(Violation::new("there is more than one loop, or the loop touches itself"));
        }
        Ok(())
    }

    fn picture(&self, inside: &Grid<Option<u8>>) -> Picture {
        let label = |pos: Pos| self.0[pos].map_or(" ".into(), |clue| clue.to_string());
        let is_complete = inside.cells().iter().all(Option::is_some);
        let tile = |pos: Pos| match inside[pos] {
            Some(1) => Tile::new(label(pos), 2),
            Some(_) if !is_complete => Tile::new(label(pos), 0),
            _ => Tile::paper(label(pos)),
        };
        let picture =
            Picture::of_tiles(&Grid::from_fn(inside.rows(), inside.columns(), tile)).with_dots();
        picture.with_regions(|pos| (is_complete && inside[pos] == Some(1)).then_some(()))
    }

    fn blank(settings: &Settings, _: &mut Rng) -> Result<Self, Error> {
        text::size(settings)
            .map(|(rows, columns)| Slitherlink(Grid::from_fn(rows, columns, |_| None)))
    }

    fn with_clues(&self, inside: &Grid<u8>, _: &mut Rng) -> Self {
        Slitherlink(Grid::from_fn(inside.rows(), inside.columns(), |pos| {
            Some(edges_round(inside, pos))
        }))
    }

    fn optional_clues(&mut self) -> Option<&mut Grid<Option<u8>>> {
        Some(&mut self.0)
    }
}

impl fmt::Display for Slitherlink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        text::write_grid(f, &self.0)
    }
}

use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};
use gridseek::{Error, Rng, Settings, Violation};
use gridseek_constraints::text::{self, Address, Clue};
use gridseek_constraints::{Int, Model, Pencil};

/// Each clue lies in an island of that many cells, and each island has one clue. The sea is connected,
/// and has no 2 x 2 block. An answer marks the sea.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Nurikabe(Grid<Option<Clue>>);

fn label(clue: Clue) -> String {
    clue.map_or("?".into(), |size| size.to_string())
}

impl Pencil for Nurikabe {
    const NAME: &'static str = "nurikabe";
    const ABOUT: &'static str =
        "Nurikabe: islands of given sizes in a connected sea with no 2 x 2 block";
    const MARKS: [&'static str; 2] = ["land", "sea"];

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Nurikabe(match Address::read(reader, &["nurikabe"])? {
            Some(address) if address.numbers()?.cells().contains(&Some(Some(0))) => {
                return Err(address.error("an island's size cannot be 0"));
            }
            Some(address) => address.numbers()?,
            None => text::read_grid(reader, 0)?.clues(|word| {
                (word.text != "?")
                    .then(|| word.number("an island's size", 1..=1_000_000))
                    .transpose()
            })?,
        }))
    }

    fn address(&self) -> Option<String> {
        Some(Address::write("nurikabe", self.size(), &Address::body_of(self.0.cells())?))
    }

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.columns())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let sea = model.booleans(self.0.rows(), self.0.columns());
        let clues = Vec::from_iter(self.0.positions().filter_map(|pos| Some((pos, self.0[pos]?))));
        model.regions(&sea.map(|&cell| !cell), &clues);
        model.rule("the sea has no 2 x 2 block");
        for block in sea.blocks(2, 2) {
            model.count(block, 0..=3);
        }
        model.rule("the sea is connected");
        model.connected(&sea);
        sea.map(|&cell| cell.into())
    }

    fn check(&self, sea: &Grid<u8>) -> Result<(), Violation> {
        let mut is_seen = sea.map(|_| false);
        let mut seas = 0;
        for pos in sea.positions() {
            let fail = |fault: &str| Err(Violation::new(format!("{fault} at {pos}")));
            let is_wet =
                |down, right| sea.step(pos, down, right).is_some_and(|near| sea[near] == 1);
            if is_wet(0, 0) && is_wet(0, 1) && is_wet(1, 0) && is_wet(1, 1) {
                return fail("the sea has a 2 x 2 block");
            } else if is_wet(0, 0) && self.0[pos].is_some() {
                return fail("the sea covers the clue");
            } else if is_seen[pos] {
                continue;
            }
            let group = sea.group(pos);
            for &pos in group.iter() {
                is_seen[pos] = true;
            }
            seas += sea[pos];
            match Vec::from_iter(group.iter().filter_map(|&pos| self.0[pos]))[..] {
                _ if seas > 1 => return fail("a second sea lies"),
                _ if sea[pos] == 1 => {}
                [clue] if clue.is_none_or(|size| size == group.len()) => {}
                [_] => return fail("an island of the wrong size lies"),
                _ => return fail("an island without just one clue lies"),
            }
        }
        Ok(())
    }

    fn picture(&self, sea: &Grid<Option<u8>>) -> Picture {
        let tile = |pos: Pos| match (self.0[pos], sea[pos]) {
            (Some(clue), _) => Tile::paper(label(clue)),
            (None, Some(1)) => Tile::wall(),
            (None, cell) => Tile::paper(if cell.is_some() { " " } else { "." }),
        };
        Picture::of_tiles(&Grid::from_fn(sea.rows(), sea.columns(), tile))
            .with_regions(|_| Some(()))
    }

    /// Islands of unknown size, so many that each stays small. No two touch, even at a corner.
    fn blank(settings: &Settings, rng: &mut Rng) -> Result<Self, Error> {
        let (rows, columns) = text::size(settings)?;
        let is_symmetric = text::is_symmetric(settings, false)?;
        let mut clues = Grid::from_fn(rows, columns, |_| None);
        let mut places = Vec::from_iter(clues.positions());
        rng.shuffle(&mut places);
        for &pos in &places[..places.len().div_ceil(if is_symmetric { 6 } else { 3 })] {
            let opposite = if is_symmetric {
                Pos::new(rows - 1 - pos.row, columns - 1 - pos.column)
            } else {
                pos
            };
            let mut around = (0..9).filter_map(|near| clues.step(pos, near / 3 - 1, near % 3 - 1));
            if around.all(|near| clues[near].is_none() && (near != opposite || near == pos)) {
                clues[pos] = Some(None);
                clues[opposite] = Some(None);
            }
        }
        Ok(Nurikabe(clues))
    }

    /// A clue in a random cell of each island.
    fn blank_for(sea: &Grid<u8>, _: &Settings, rng: &mut Rng) -> Result<Self, Error> {
        let mut clues = sea.map(|_| None);
        let mut is_seen = sea.map(|&cell| cell == 1);
        for pos in sea.positions() {
            if !is_seen[pos] {
                let island = sea.group(pos);
                clues[island[rng.below(island.len())]] = Some(None);
                for cell in island {
                    is_seen[cell] = true;
                }
            }
        }
        Ok(Nurikabe(clues))
    }

    fn with_clues(&self, sea: &Grid<u8>, _: &mut Rng) -> Self {
        Nurikabe(Grid::from_fn(sea.rows(), sea.columns(), |pos| {
            self.0[pos].map(|_| Some(sea.group(pos).len()))
        }))
    }
}

impl fmt::Display for Nurikabe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        text::write_grid(f, &self.0.map(|clue| clue.map(label)))
    }
}

use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};
use gridseek::{Error, Problem, Puzzle, Score, Settings, Violation};

use crate::search::{self, AllOut, Lights};

/// The numbers of rows and columns, then a 0 or a 1 for each light.
pub struct Instance(Grid<u8>);

/// A line `row column` for each press, counted from 0.
#[derive(PartialEq)]
pub struct Presses(Vec<Pos>);

fn press(board: &mut Grid<u8>, pos: Pos) {
    for light in board.neighbours(pos).chain([pos]) {
        board[light] ^= 1;
    }
}

impl Puzzle for Instance {
    const NAME: &'static str = env!("CARGO_PKG_NAME");

    type State = Lights;
    type Objective = search::AllOut;
    type Pruners = (search::InOrder,);
    type Answer = Presses;

    fn parse(reader: &mut Reader, _: &Settings) -> Result<Self, Error> {
        let (rows, columns) =
            (reader.number("the rows", 1..=8)?, reader.number("the columns", 1..=8)?);
        let lights = (0..rows * columns).map(|_| reader.number("a light", 0..=1));
        Ok(Instance(Grid::new(rows, columns, lights.collect::<Result<_, _>>()?)))
    }

    fn problem(&self) -> Problem<Lights, AllOut, Self::Pruners> {
        let board = &self.0;
        let bit = |pos: Pos| 1 << (pos.row * board.columns() + pos.column);
        let flips =
            board.positions().map(|pos| board.neighbours(pos).chain([pos]).map(bit).sum::<u64>());
        let on = board.positions().filter(|&pos| board[pos] == 1).map(bit).sum();
        Problem::new(flips.collect(), Lights(on), AllOut, (search::InOrder,))
    }

    fn answer(&self, cells: &[usize]) -> Presses {
        Presses(
            cells
                .iter()
                .map(|cell| Pos::new(cell / self.0.columns(), cell % self.0.columns()))
                .collect(),
        )
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Presses, Error> {
        let mut presses = Vec::new();
        while !reader.at_end()? {
            presses.push(Pos::new(
                reader.number("a row", 0..=99)?,
                reader.number("a column", 0..=99)?,
            ));
        }
        Ok(Presses(presses))
    }

    fn check(&self, Presses(presses): &Presses) -> Result<Score, Violation> {
        let mut board = self.0.clone();
        for (index, &pos) in presses.iter().enumerate() {
            board.get(pos).ok_or(Violation::at(index, "it is off the board"))?;
            press(&mut board, pos);
        }
        if board.cells().contains(&1) {
            Err(Violation::new("a light is still on"))
        } else {
            Ok(presses.len() as Score)
        }
    }

    /// Optional. It gives you `show` and the replay page.
    fn draw(&self, answer: Option<&Presses>, show: &mut dyn FnMut(Picture)) {
        let picture =
            |board: &Grid<u8>| Picture::new(board, |&light| Some(Tile::new(light, 4 * light)));
        let mut board = self.0.clone();
        show(picture(&board).caption("Start"));
        for &pos in answer.iter().flat_map(|presses| &presses.0) {
            press(&mut board, pos);
            show(picture(&board).highlight([pos]).caption("After a press"));
        }
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}\n{}", self.0.rows(), self.0.columns(), self.0)
    }
}

impl fmt::Display for Presses {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|pos| writeln!(f, "{} {}", pos.row, pos.column))
    }
}

#[test]
fn obeys_the_laws() {
    let instances = [
        "1 2  1 0",
        "2 2  1 0 0 1",
        "2 3  1 1 1 0 1 0",
        "3 3  0 1 0 1 1 1 0 1 0",
        "3 3  1 1 0 1 0 1 0 1 1",
    ];
    gridseek::conformance::check::<Instance>(&Settings::new(), &instances).unwrap();
}

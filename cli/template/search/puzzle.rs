//! N-Queens as text: reading, printing, checking, drawing and generating.

use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};
use gridseek::{Collection, Error, Problem, Puzzle, Rng, Score, Setting, Settings, Violation};

use crate::search::{AllPlaced, Board, MAX_SIZE};

/// An instance is one number: the size of the board.
pub struct Instance {
    size: usize,
}

impl Puzzle for Instance {
    const NAME: &'static str = env!("CARGO_PKG_NAME");
    const ABOUT: &'static str = "N-Queens: place n queens so that none attacks another";
    const GENERATOR_SETTINGS: &'static [Setting] =
        &[Setting::new("size", "the board's side (default: 1 to 8, at random)")];
    /// A file may hold many instances, and `parse` is called for each.
    const COLLECTION: Collection = Collection::LongAnswers;

    type State = Board;
    type Objective = AllPlaced;
    type Pruners = ();
    /// The final board: `Q` for a queen and `.` for an empty square.
    type Answer = Grid<char>;

    fn parse(reader: &mut Reader, _: &Settings) -> Result<Self, Error> {
        Ok(Instance { size: reader.number("the size of the board", 1..=MAX_SIZE)? })
    }

    fn problem(&self) -> Problem<Board, AllPlaced> {
        Problem::new((), Board::new(self.size), AllPlaced, ())
    }

    fn answer(&self, queens: &[Pos]) -> Grid<char> {
        Grid::from_fn(self.size, self.size, |pos| if queens.contains(&pos) { 'Q' } else { '.' })
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Grid<char>, Error> {
        let count = self.size * self.size;
        let mut squares = Vec::new();
        while squares.len() < count {
            let word = reader.word("a square, Q or .")?;
            squares.extend(word.text.chars());
            if word.text.contains(|square| square != 'Q' && square != '.') || squares.len() > count
            {
                return Err(word.error(format_args!("expected {count} squares, each Q or .")));
            }
        }
        Ok(Grid::new(self.size, self.size, squares))
    }

    /// The plain rules. The score is the number of queens, as the search counts its moves.
    fn check(&self, board: &Grid<char>) -> Result<Score, Violation> {
        let queens: Vec<Pos> = board.positions().filter(|&pos| board[pos] == 'Q').collect();
        for (index, a) in queens.iter().enumerate() {
            for b in &queens[..index] {
                let rows = a.row.abs_diff(b.row);
                let columns = a.column.abs_diff(b.column);
                if rows == 0 || columns == 0 || rows == columns {
                    let reason = format!(
                        "the queens in rows {} and {} attack each other",
                        b.row + 1,
                        a.row + 1
                    );
                    return Err(Violation::new(reason));
                }
            }
        }
        if queens.len() != self.size {
            return Err(Violation::new(format!(
                "it has {} queens, not {}",
                queens.len(),
                self.size
            )));
        }
        Ok(self.size as Score)
    }

    fn draw(&self, answer: Option<&Grid<char>>, show: &mut dyn FnMut(Picture)) {
        let tile = |&square: &char| Some(Tile::new(square, u8::from(square == 'Q')));
        show(Picture::new(&self.answer(&[]), tile).caption("The empty board"));
        if let Some(board) = answer {
            show(Picture::new(board, tile).caption("The answer"));
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        Ok(Instance { size: settings.number("size", 1..=MAX_SIZE)?.unwrap_or(1 + rng.below(8)) })
    }

    fn label(&self, queen: &Pos) -> String {
        format!("{},{}", queen.row + 1, queen.column + 1)
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.size)
    }
}

#[cfg(test)]
mod tests {
    use gridseek::{Settings, conformance};

    #[test]
    fn obeys_the_laws() {
        let instances = ["1", "2", "3", "4", "5", "6", "7"];
        conformance::check::<super::Instance>(&Settings::new(), &instances).unwrap();
    }
}

//! Rush Hour: slide vehicles along their lanes until `A` reaches the right edge, in the fewest moves.

mod search;

use std::fmt;

use gridseek::grid::{Direction, Grid, Picture, Pos, Reader, Tile};
use gridseek::{Collection, Error, Problem, Puzzle, Rng, Score, Setting, Settings, Violation};

use search::{Escape, Jam, SameVehicle, Slide};

const SIDE: usize = 6;
const EMPTY: char = 'o';
const WALL: char = 'x';

/// An instance: the board, with a letter for each vehicle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RushHour(Grid<char>);

/// An answer: each move's vehicle, and how far it goes right or down.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(Vec<(char, i8)>);

fn cells_of(board: &Grid<char>, letter: char) -> Vec<Pos> {
    board.positions().filter(|&pos| board[pos] == letter).collect()
}

/// The way in which a vehicle lies, if it is straight and has two cells or more.
fn lie(board: &Grid<char>, cells: &[Pos]) -> Option<Direction> {
    let runs = |&way: &Direction| {
        cells.windows(2).all(|pair| board.towards(pair[0], way) == Some(pair[1]))
    };
    [Direction::Right, Direction::Down].into_iter().find(runs).filter(|_| cells.len() > 1)
}

/// Plays a move by the plain rules.
fn slide(board: &mut Grid<char>, (letter, by): (char, i8)) -> Result<(), String> {
    let way =
        lie(board, &cells_of(board, letter)).ok_or(format!("there is no vehicle {letter}"))?;
    for _ in 0..by.unsigned_abs() {
        let cells = cells_of(board, letter);
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let (rear, front, way) =
            if by > 0 { (first, last, way) } else { (last, first, way.opposite()) };
        let to = board.towards(front, way).filter(|&to| board[to] == EMPTY);
        board.swap(rear, to.ok_or(format!("{letter} is blocked"))?);
    }
    Ok(())
}

impl Puzzle for RushHour {
    const NAME: &'static str = "rushhour";
    const ABOUT: &'static str = "Rush Hour: take the car A to the right edge in the fewest moves";
    const GENERATOR_SETTINGS: &'static [Setting] =
        &[Setting::new("vehicles", "how many to try to place, 1 to 18 (default 11)")];
    const COLLECTION: Collection = Collection::OneLineAnswers;

    type State = Jam;
    type Objective = Escape;
    type Pruners = (SameVehicle,);
    type Answer = Answer;

    /// In Fogleman's database a number stands before each board, and another after it.
    fn parse(reader: &mut Reader, _: &Settings) -> Result<Self, Error> {
        reader.skip_headings()?;
        let mut cells = Vec::new();
        while cells.len() < SIDE * SIDE {
            let word = reader.word(format_args!("cell {} of 36", cells.len() + 1))?;
            for cell in word
                .text
                .chars()
                .filter(|_| !word.is_number() || !cells.is_empty())
                .collect::<Vec<_>>()
            {
                if !matches!(cell, 'A'..='Z' | EMPTY | WALL | '.') || cells.len() == SIDE * SIDE {
                    return Err(word.error(format_args!(
                        "expected 36 cells, each o . x or a capital; found `{cell}`"
                    )));
                }
                cells.push(if cell == '.' { EMPTY } else { cell });
            }
        }
        if !reader.ends_line()? {
            reader.number("the end of the line, or a number", 0..=u64::MAX)?;
        }
        let board = Grid::new(SIDE, SIDE, cells);
        let lie = |letter| lie(&board, &cells_of(&board, letter));
        if let Some(letter) =
            ('A'..='Z').find(|&it| board.cells().contains(&it) && lie(it).is_none())
        {
            return Err(
                reader.error(format_args!("{letter} is no straight vehicle of two cells or more"))
            );
        } else if lie('A') != Some(Direction::Right) {
            return Err(reader.error("there must be a vehicle A, and it must lie across"));
        }
        Ok(RushHour(board))
    }

    fn problem(&self) -> Problem<Jam, Escape, Self::Pruners> {
        let (lanes, jam) = Jam::new(&self.0);
        Problem::new(lanes, jam, Escape, (SameVehicle,))
    }

    fn answer(&self, slides: &[Slide]) -> Answer {
        let vehicles = Jam::new(&self.0).0.vehicles;
        Answer(
            slides.iter().map(|&(number, by)| (vehicles[usize::from(number)].letter, by)).collect(),
        )
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        let mut moves = Vec::new();
        while !reader.at_end()? && moves.len() < 1 << 20 {
            let word = reader.word("a move")?;
            let (letter, by) = word.text.split_at_checked(1).unwrap_or_default();
            let mv = letter
                .parse()
                .ok()
                .filter(char::is_ascii_uppercase)
                .zip(by.parse().ok().filter(|&by| by != 0));
            moves.push(mv.ok_or_else(|| {
                word.error(format_args!("expected a move such as B+2, found `{}`", word.excerpt()))
            })?);
        }
        Ok(Answer(moves))
    }

    fn check(&self, Answer(moves): &Answer) -> Result<Score, Violation> {
        let mut board = self.0.clone();
        for (index, &mv) in moves.iter().enumerate() {
            slide(&mut board, mv).map_err(|reason| Violation::at(index, reason))?;
        }
        let is_out = cells_of(&board, 'A').iter().any(|pos| pos.column == SIDE - 1);
        is_out
            .then_some(moves.len() as Score)
            .ok_or(Violation::new("A does not end at the right edge"))
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        let tile = |&cell: &char| match cell {
            EMPTY => None,
            WALL => Some(Tile::wall()),
            _ => Some(Tile::new(cell, if cell == 'A' { 6 } else { 1 + cell as u8 % 5 }).joined()),
        };
        let mut board = self.0.clone();
        show(Picture::new(&board, tile).caption("Start"));
        for (number, &(letter, by)) in (1..).zip(answer.iter().flat_map(|answer| &answer.0)) {
            _ = slide(&mut board, (letter, by));
            let picture = Picture::new(&board, tile).highlight(cells_of(&board, letter));
            show(picture.caption(format!("After move {number}: {letter}{by:+}")));
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        let mut board =
            Grid::from_fn(SIDE, SIDE, |at| if at.row == 2 && at.column < 2 { 'A' } else { EMPTY });
        for letter in ('B'..='Z').take(settings.number("vehicles", 1..=18)?.unwrap_or(11) - 1) {
            let place = (0..100).find_map(|_| {
                let (start, down) =
                    (Pos::new(rng.below(SIDE), rng.below(SIDE)), rng.below(2) as isize);
                let cells = (0..2 + rng.below(4) as isize / 3)
                    .map(|at| board.step(start, at * down, at * (1 - down)));
                let is_free = |cells: &Vec<Pos>| cells.iter().all(|&pos| board[pos] == EMPTY);
                cells.collect::<Option<_>>().filter(is_free).filter(|_| down == 1 || start.row != 2)
            });
            place.into_iter().flatten().for_each(|pos| board[pos] = letter);
        }
        Ok(RushHour(board))
    }

    fn label(&self, &slide: &Slide) -> String {
        self.answer(&[slide]).to_string().trim_end().into()
    }
}

impl fmt::Display for RushHour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", String::from_iter(self.0.cells()))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let moves: Vec<String> =
            self.0.iter().map(|(letter, by)| format!("{letter}{by:+}")).collect();
        writeln!(f, "{}", moves.join(" "))
    }
}

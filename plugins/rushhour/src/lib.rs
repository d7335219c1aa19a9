//! Rush Hour: slide vehicles along their lanes until the red car reaches the right edge, in the fewest
//! moves.

mod compact;
mod forms;
mod plain;
mod search;

use std::fmt;

use gridseek::engine::Model;
use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};
use gridseek::{Collection, Engines, Error, Goal, Problem, Puzzle, Rng, Score, Staged, State};
use gridseek::{Setting, Settings, Violation};

use plain::{EMPTY, WALL, cells_of, slide};
use search::{Escape, Lot, Places, SameVehicle, Slide};

const MIN_SIDE: usize = 4;
const MAX_SIDE: usize = 12;

/// An instance: the board, with a letter for each vehicle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RushHour {
    board: Grid<char>,
    /// The red car's, and then the others in order.
    letters: Vec<char>,
}

/// An answer: each move's vehicle, and how far it goes right or down.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(Vec<(char, i8)>);

impl RushHour {
    fn new(board: Grid<char>, red: char) -> Self {
        let mut letters = board.cells().to_vec();
        letters.retain(|cell| ![EMPTY, WALL].contains(cell));
        letters.sort_unstable_by_key(|&letter| (letter != red, letter));
        letters.dedup();
        RushHour { board, letters }
    }
}

impl Puzzle for RushHour {
    const NAME: &'static str = "rushhour";
    const ABOUT: &'static str = "Rush Hour: take the red car to the right edge in the fewest moves";
    const SETTINGS: &'static [Setting] =
        &[Setting::new("red", "the red car's letter (default: A, X, R or r, by its row)")];
    const GENERATOR_SETTINGS: &'static [Setting] = &[
        Setting::new("vehicles", "how many to try to place, 1 to 18 (default 11)"),
        Setting::new("side", "4 to 12 (default 6)"),
    ];
    const COLLECTION: Collection = Collection::OneLineAnswers;

    type State = Places;
    type Objective = Escape;
    type Pruners = (SameVehicle,);
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        forms::read_board(reader, settings).map(|(board, red)| RushHour::new(board, red))
    }

    fn problem(&self) -> Problem<Places, Escape, Self::Pruners> {
        let (lot, places) = Lot::new(&self.board, &self.letters);
        Problem::new(lot, places, Escape, (SameVehicle,))
    }

    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    fn engines() -> Engines<Self> {
        Engines::built_in()
    }

    fn compact(&self) -> Option<Staged<'_, impl Model<State: State<Move = Slide>> + use<>>> {
        if self.board.rows() != compact::SIDE {
            return None;
        }
        let (lanes, jam) = compact::Jam::new(Lot::new(&self.board, &self.letters));
        Some(Staged::plain(Problem::new(lanes, jam, Escape, (SameVehicle,))))
    }

    fn answer(&self, slides: &[Slide]) -> Answer {
        Answer(slides.iter().map(|&(number, by)| (self.letters[usize::from(number)], by)).collect())
    }

    fn moves(&self, Answer(moves): &Answer) -> Option<Vec<Slide>> {
        let number = |letter| self.letters.iter().position(|&known| known == letter);
        moves.iter().map(|&(letter, by)| Some((number(letter)? as u8, by))).collect()
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        let mut moves = Vec::new();
        while !reader.at_end()? && moves.len() < 1 << 20 {
            let word = reader.word("a move")?;
            let (letter, by) = word.text.split_at_checked(1).unwrap_or_default();
            let mv = letter
                .parse()
                .ok()
                .filter(char::is_ascii_alphabetic)
                .zip(by.parse().ok().filter(|&by| by != 0));
            moves.push(mv.ok_or_else(|| {
                word.error(format_args!("expected a move such as B+2, found `{}`", word.excerpt()))
            })?);
        }
        Ok(Answer(moves))
    }

    fn check(&self, Answer(moves): &Answer) -> Result<Score, Violation> {
        let mut board = self.board.clone();
        for (index, &mv) in moves.iter().enumerate() {
            slide(&mut board, mv).map_err(|reason| Violation::at(index, reason))?;
        }
        let red = self.letters[0];
        let is_out = cells_of(&board, red).iter().any(|pos| pos.column + 1 == board.columns());
        is_out
            .then_some(moves.len() as Score)
            .ok_or(Violation::new(format!("{red} does not end at the right edge")))
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        let tile = |&cell: &char| match cell {
            EMPTY => None,
            WALL => Some(Tile::wall()),
            _ => Some(
                Tile::new(cell, if cell == self.letters[0] { 6 } else { 1 + cell as u8 % 5 })
                    .joined(),
            ),
        };
        let mut board = self.board.clone();
        // The rim is open at the exit, and an arrow stands beyond it.
        let side = board.columns();
        let exit =
            Pos::new(cells_of(&board, self.letters[0]).first().map_or(0, |pos| pos.row), side);
        let picture = |board: &Grid<char>| {
            let wider = Grid::from_fn(side, side + 1, |pos| *board.get(pos).unwrap_or(&EMPTY));
            let mut picture =
                Picture::new(&wider, tile).with_regions(|pos| board.get(pos).map(|_| ()));
            picture.borders.retain(|&border| border != [exit, Pos::new(exit.row + 1, side)]);
            picture.set(exit, Tile::margin("→"));
            for row in (0..side).filter(|&row| row != exit.row) {
                picture.set(Pos::new(row, side), Tile::margin(""));
            }
            picture
        };
        let red = self.letters[0];
        show(picture(&board).caption(format!("Start: {red} must reach the exit on the right")));
        for (number, &(letter, by)) in (1..).zip(answer.iter().flat_map(|answer| &answer.0)) {
            _ = slide(&mut board, (letter, by));
            let picture = picture(&board).highlight(cells_of(&board, letter));
            show(picture.caption(format!("After move {number}: {letter}{by:+}")));
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        let side = settings.number("side", MIN_SIDE..=MAX_SIDE)?.unwrap_or(6);
        let exit = (side - 1) / 2;
        let mut board =
            Grid::from_fn(
                side,
                side,
                |at| if at.row == exit && at.column < 2 { 'A' } else { EMPTY },
            );
        for letter in ('B'..='Z').take(settings.number("vehicles", 1..=18)?.unwrap_or(11) - 1) {
            let place = (0..100).find_map(|_| {
                let start = Pos::new(rng.below(side), rng.below(side));
                let down = rng.below(2) as isize;
                let cells = (0..2 + rng.below(4) as isize / 3)
                    .map(|at| board.step(start, at * down, at * (1 - down)));
                let is_free = |cells: &Vec<Pos>| cells.iter().all(|&pos| board[pos] == EMPTY);
                let blocks_exit = down == 0 && start.row == exit;
                if blocks_exit { None } else { cells.collect::<Option<_>>().filter(is_free) }
            });
            for pos in place.into_iter().flatten() {
                board[pos] = letter;
            }
        }
        Ok(RushHour::new(board, 'A'))
    }

    fn label(&self, &slide: &Slide) -> String {
        self.answer(&[slide]).to_string().trim_end().into()
    }
}

impl fmt::Display for RushHour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", String::from_iter(self.board.cells()))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let moves: Vec<String> =
            self.0.iter().map(|(letter, by)| format!("{letter}{by:+}")).collect();
        writeln!(f, "{}", moves.join(" "))
    }
}

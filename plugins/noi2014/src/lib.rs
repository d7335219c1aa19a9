//! The elimination game of NOI 2014: remove paths of digits that spell primes or palindromes, for
//! the most points.

mod board;
mod bound;
mod finders;
mod format;
mod generate;
mod paths;
mod plain;
mod prime;
mod rules;
mod state;
mod strategy;

use std::fmt;
use std::sync::Arc;

use gridseek::Violation;
use gridseek::grid::{Grid, Picture, Reader, Tile};
use gridseek::{
    Engine, Engines, Error, Goal, Problem, ProblemOf, Puzzle, Rng, Score, Setting, Settings,
};

use board::Board;
use format::{Answer, Coordinates};
use paths::{Path, Scoring};
use plain::{Game, Turn};
use prime::KnownPrimes;
pub use prime::is_prime;
use rules::Rules;
use state::{Backwards, LeftFirst, PoorerPath};
use strategy::{Finders, Points, Strategy};

/// An instance: the first line and the digits.
#[derive(Debug, Clone)]
pub struct Noi2014 {
    rules: Rules,
    digits: Grid<u8>,
    known_primes: Arc<KnownPrimes>,
    finders: Finders,
}

impl Noi2014 {
    fn new((rules, digits): (Rules, Grid<u8>), settings: &Settings) -> Result<Self, Error> {
        let finders = Finders::without(settings.text("without"))?;
        Ok(Noi2014 { rules, digits, known_primes: Arc::default(), finders })
    }

    fn game(&self) -> Game<'_> {
        Game::new(self.rules, &self.digits, &self.known_primes)
    }

    fn coordinates(&self, path: &Path) -> Vec<Coordinates> {
        let stride = self.digits.rows() as u32 + 1;
        path.cells
            .iter()
            .map(|cell| [(stride - 1 - cell % stride) as i32, (cell / stride) as i32])
            .collect()
    }
}

impl Puzzle for Noi2014 {
    const NAME: &'static str = "noi2014";
    const ABOUT: &'static str =
        "NOI 2014: remove prime and palindrome paths of digits for the most points";
    const SETTINGS: &'static [Setting] = &[Setting::new(
        "without",
        "finders to switch off, joined by +: every-path, row, peeling, pattern, grown, long-primes, short-palindromes, short-primes",
    )
    .by_default("none")
    .of_method()];
    const GENERATOR_SETTINGS: &'static [Setting] = generate::SETTINGS;

    type State = Board;
    type Objective = Points;
    type Pruners = (Backwards, PoorerPath, LeftFirst);
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        Noi2014::new(format::read_instance(reader)?, settings)
    }

    fn problem(&self) -> ProblemOf<Self> {
        let mut board = Board::new(&self.digits);
        let scoring = Scoring::new(self.rules, &board, self.known_primes.clone());
        let strategy = Strategy::new(scoring, &mut board, self.finders);
        let engine = if board.left <= 16 {
            Engine::Tt
        } else if board.left.saturating_mul(strategy.scoring.expected_moves()) > 1 << 32 {
            // A beam copies the board for each move, and would not reach the end of the game.
            Engine::Dfs
        } else {
            Engine::Beam
        };
        let points = Points::new(&strategy, &board);
        Problem::new(strategy, board, points, (Backwards, PoorerPath, LeftFirst)).recommend(engine)
    }

    fn engines() -> Engines<Self> {
        Engines::built_in()
    }

    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    fn answer(&self, paths: &[Path]) -> Answer {
        Answer(paths.iter().map(|path| self.coordinates(path)).collect())
    }

    /// A move that scores nothing is left out.
    fn moves(&self, Answer(paths): &Answer) -> Option<Vec<Path>> {
        let board = Board::new(&self.digits);
        let mut game = self.game();
        let mut moves = Vec::new();
        for path in paths {
            let turn = game.judge(path).ok()?;
            let cells =
                turn.cells.iter().map(|at| board.cell(at.column, board.rows() - 1 - at.row));
            moves.extend((turn.points > 0).then(|| Path::new(cells.collect(), turn.points)));
            game.play(&turn);
        }
        Some(moves)
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        format::read_answer(reader)
    }

    fn check(&self, Answer(paths): &Answer) -> Result<Score, Violation> {
        let mut game = self.game();
        for (index, path) in paths.iter().enumerate() {
            let turn = game.judge(path).map_err(|reason| Violation::at(index, reason))?;
            game.play(&turn);
        }
        Ok(game.score())
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        // The picture's own cells fall along with the game's, so that each new picture is a mere copy.
        let mut picture = Picture::new(&self.digits, |&digit| Some(Tile::new(digit, digit)));
        let mut game = self.game();
        show(picture.clone().caption("Start"));
        for (number, path) in (1..).zip(answer.map_or(&[][..], |answer| &answer.0)) {
            let Ok(turn) = game.judge(path) else { return };
            show(
                picture
                    .clone()
                    .highlight(turn.cells.iter().copied())
                    .caption(format!("Move {number}: {}", describe(&turn))),
            );
            game.play(&turn);
            picture.cells.remove(if turn.points > 0 { &turn.cells } else { &[] });
            let points = game.points;
            let left = game.cells_left;
            let score = game.score();
            let why = if score < points { ", since each digit left halves the points" } else { "" };
            show(picture.clone().caption(format!(
                "After move {number}: {points} points, {left} digits left, score {score}{why}"
            )));
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        Noi2014::new(generate::generate(rng, settings)?, settings)
    }

    fn label(&self, path: &Path) -> String {
        let cells = self.coordinates(path);
        let [x, y] = cells[0];
        let [to_x, to_y] = cells[cells.len() - 1];
        format!("({x},{y})-({to_x},{to_y}) l={} +{}", cells.len(), path.points)
    }
}

impl fmt::Display for Noi2014 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Rules { turns, shortest, longest, prime_exponent, palindrome_exponent, halving } =
            self.rules;
        let rows = self.digits.rows();
        let columns = self.digits.columns();
        let halving = u8::from(halving);
        writeln!(
            f,
            "{rows} {columns} {turns} {shortest} {longest} {prime_exponent} {palindrome_exponent} {halving}"
        )?;
        self.digits.fmt(f)
    }
}

fn describe(turn: &Turn) -> String {
    /// The digits that are shown at each end of a long number.
    const END: usize = 12;
    let text = |digits: &[u8]| String::from_iter(digits.iter().map(u8::to_string));
    let number = match turn.digits.len() {
        ..=40 => text(&turn.digits),
        length => format!(
            "{}...{} ({length} digits)",
            text(&turn.digits[..END]),
            text(&turn.digits[length - END..])
        ),
    };
    let kind = match (turn.prime, turn.palindrome) {
        (true, true) => ", a palindromic prime",
        (true, false) => ", a prime",
        (false, true) => ", a palindrome",
        (false, false) => "",
    };
    format!("{number}{kind}, for {} points", turn.points)
}

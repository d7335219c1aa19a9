//! The elimination game of NOI 2014: remove paths of digits that spell primes or palindromes, for
//! the most points.

mod board;
mod bound;
mod clearance;
mod finders;
mod format;
mod generate;
mod listing;
mod objective;
mod plain;
mod plan;
mod prime;
mod rules;
mod shape;

use std::sync::Arc;

use gridseek::grid::{Grid, Picture, Reader, Tile};
use gridseek::{Engine, Error, Problem, Puzzle, Rng, Score, Setting, Settings, Tuning, Violation};

use board::{Board, Path};
use format::{Answer, Coordinates};
use objective::Points;
use plain::{Game, Turn};
use plan::Plan;
use prime::KnownPrimes;
pub use prime::is_prime;
use rules::Rules;

const MAX_CELLS: usize = 1 << 25;

/// An instance: the first line and the digits.
#[derive(Debug, Clone)]
pub struct Noi2014 {
    rules: Rules,
    digits: Grid<u8>,
    known_primes: Arc<KnownPrimes>,
}

impl Noi2014 {
    fn new((rules, digits): (Rules, Grid<u8>)) -> Self {
        Noi2014 { rules, digits, known_primes: Arc::default() }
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
    const GENERATOR_SETTINGS: &'static [Setting] = generate::SETTINGS;

    type State = Board;
    type Objective = Points;
    type Pruners = ();
    type Answer = Answer;

    fn parse(reader: &mut Reader, _: &Settings) -> Result<Self, Error> {
        format::read_instance(reader).map(Noi2014::new)
    }

    fn problem(&self) -> Problem<Board, Points> {
        let mut board = Board::new(&self.digits);
        let plan = Plan::new(self.rules, &board, self.known_primes.clone());
        if plan.caution > 0.0 {
            board.keep_tallies();
        }
        let long_paths = plan.has_long_paths(&board);
        let engine = if board.left <= 16 {
            Engine::Tt
        } else if board.left.saturating_mul(plan.expected_moves()) > 1 << 32 {
            // A beam copies the board for each move, and would not reach the end of the game.
            Engine::Dfs
        } else {
            Engine::Beam
        };
        // Here a wider beam gains more than a restart does.
        let tuning = Tuning::new().restarts(1);
        Problem::new(plan, board, Points { long_paths }, ()).recommend(engine).tuned(tuning)
    }

    fn answer(&self, paths: &[Path]) -> Answer {
        Answer(paths.iter().map(|path| self.coordinates(path)).collect())
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        format::read_answer(reader)
    }

    fn check(&self, Answer(paths): &Answer) -> Result<Score, Violation> {
        let mut game = Game::new(self);
        for (index, path) in paths.iter().enumerate() {
            let turn = game.judge(path).map_err(|reason| Violation::at(index, reason))?;
            game.play(&turn);
        }
        Ok(game.score())
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        let picture = |game: &Game| {
            Picture::new(&game.board, |cell| cell.map(|digit| Tile::new(digit, digit)))
        };
        let mut game = Game::new(self);
        show(picture(&game).caption("Start"));
        for (number, path) in (1..).zip(answer.map_or(&[][..], |answer| &answer.0)) {
            let Ok(turn) = game.judge(path) else { return };
            show(
                picture(&game)
                    .highlight(turn.cells.iter().copied())
                    .caption(format!("Move {number}: {}", describe(&turn))),
            );
            game.play(&turn);
            let (points, left, score) = (game.points, game.cells_left, game.score());
            show(picture(&game).caption(format!(
                "After move {number}: {points} points, {left} digits left, score {score}"
            )));
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        generate::generate(rng, settings).map(Noi2014::new)
    }

    fn label(&self, path: &Path) -> String {
        let cells = self.coordinates(path);
        let ([x, y], [to_x, to_y]) = (cells[0], cells[cells.len() - 1]);
        format!("({x},{y})-({to_x},{to_y}) l={} +{}", cells.len(), path.points)
    }
}

fn describe(turn: &Turn) -> String {
    let number = match turn.digits.len() {
        ..=40 => turn.digits.iter().map(u8::to_string).collect(),
        length => format!("a number of {length} digits"),
    };
    let kind = match (turn.prime, turn.palindrome) {
        (true, true) => ", a palindromic prime",
        (true, false) => ", a prime",
        (false, true) => ", a palindrome",
        (false, false) => "",
    };
    format!("{number}{kind}, for {} points", turn.points)
}

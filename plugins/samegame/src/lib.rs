//! SameGame: remove groups of one colour for `(k - 2)^2` points each, and 1,000 for an empty board.

mod board;
mod cell;
mod forms;
mod large;
mod objective;
mod pick;
mod plain;
mod small;
mod window;

use std::fmt;

use gridseek::grid::{Grid, Picture, Reader, Tile};
use gridseek::{Collection, Engine, Engines, Error, Goal, Problem, Puzzle, Rng, Score};
use gridseek::{Setting, Settings, Violation};

use board::{Board, Cells};
use cell::Cell;
use objective::Points;
use pick::Pick;
use plain::{Click, Game};

const CLEARING_BONUS: Score = 1000;
const MAX_SIDE: usize = 1024;
const MAX_COLOURS: usize = 32;

/// An instance: the colours, top row first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SameGame(Grid<Cell>);

/// An answer: one line `x y` for each move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(Vec<Click>);

impl From<Pick> for Click {
    fn from(Pick { x, y }: Pick) -> Click {
        Click { x: x.into(), y: y.into() }
    }
}

impl Puzzle for SameGame {
    const NAME: &'static str = "samegame";
    const ABOUT: &'static str = "Remove groups of one colour for the most points";
    const SETTINGS: &'static [Setting] = &[
        Setting::new("columns", "the width, of a board on one line or a new one (default 15)"),
        Setting::new("form", "rows, sized, square or words, where several fit"),
    ];
    const GENERATOR_SETTINGS: &'static [Setting] = &[
        Setting::new("rows", "the height (default 15)"),
        Setting::new("colours", "1 to 10 (default 5)"),
    ];
    const COLLECTION: Collection = Collection::LongAnswers;

    type State = Board;
    type Objective = Points;
    type Pruners = ();
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        Ok(SameGame(forms::read_board(reader, settings)?.0))
    }

    fn problem(&self) -> Problem<Board, Points> {
        let (shape, board) = Board::new(&self.0);
        // On a large board a beam would not reach the end of a game; playouts do.
        let is_guided = !matches!(&board.cells, Cells::Large(bytes) if !bytes.is_guided());
        let points = Points { is_small: matches!(board.cells, Cells::Small(_)) };
        let engine = if is_guided { Engine::Beam } else { Engine::Nmcs };
        Problem::new(shape, board, points, ()).recommend(engine)
    }

    fn engines() -> Engines<Self> {
        Engines::built_in().with_entry(window::Window)
    }

    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    fn answer(&self, picks: &[Pick]) -> Answer {
        Answer(picks.iter().map(|&pick| pick.into()).collect())
    }

    fn moves(&self, Answer(clicks): &Answer) -> Option<Vec<Pick>> {
        let pick =
            |click: &Click| Some(Pick { x: click.x.try_into().ok()?, y: click.y.try_into().ok()? });
        clicks.iter().map(pick).collect()
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        let mut clicks = Vec::new();
        while !reader.at_end()? {
            let number = clicks.len() + 1;
            let mut read = |name| {
                reader.number(format_args!("`{name}` of move {number}"), i64::MIN..=i64::MAX)
            };
            clicks.push(Click { x: read("x")?, y: read("y")? });
            if number > MAX_SIDE * MAX_SIDE {
                return Err(reader.error("too many values: more moves than any board has cells"));
            }
        }
        Ok(Answer(clicks))
    }

    fn check(&self, Answer(clicks): &Answer) -> Result<Score, Violation> {
        let mut game = Game::new(self.0.map(|&cell| (cell != Cell::Blank).then_some(cell)));
        for (index, &click) in clicks.iter().enumerate() {
            game.remove(&game.group(click).map_err(|reason| Violation::at(index, reason))?);
        }
        Ok(game.score())
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        let start = Picture::new(&self.0, |cell| Some(Tile::new(cell, cell.hue()?)));
        // The game is played on the picture's own cells, so that each new picture is a mere copy.
        let picture = |game: &Game<u16>| start.with_cells(game.board().clone());
        let mut game = Game::new(start.cells.clone());
        show(picture(&game).caption("Start"));
        for (number, &click) in (1..).zip(answer.map_or(&[][..], |answer| &answer.0)) {
            let Ok(group) = game.group(click) else { return };
            let caption =
                format!("Move {number}: ({}, {}) removes {} cells", click.x, click.y, group.len());
            show(picture(&game).highlight(group.iter().copied()).caption(caption));
            game.remove(&group);
            show(picture(&game).caption(format!("After move {number}: score {}", game.score())));
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        let rows = settings.number("rows", 1..=MAX_SIDE)?.unwrap_or(15);
        let columns = settings.number("columns", 1..=MAX_SIDE)?.unwrap_or(15);
        let colours = settings.number("colours", 1..=10)?.unwrap_or(5);
        Ok(SameGame(Grid::from_fn(rows, columns, |_| Cell::Number(rng.below(colours) as u16))))
    }

    fn label(&self, &pick: &Pick) -> String {
        Click::from(pick).to_string()
    }
}

impl fmt::Display for SameGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        forms::Board(self.0.clone()).fmt(f)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|click| writeln!(f, "{click}"))
    }
}

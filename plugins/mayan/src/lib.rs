//! The Mayan puzzle of NOIP 2011: clear a 5 x 7 board of falling blocks in exactly `n` moves, and
//! give the first such answer in order.
//!
//! ```
//! use gridseek::{Engines, Engine, Puzzle, Search, Settings};
//! use gridseek_mayan::Mayan;
//!
//! let mayan = Mayan::read("1\n4 0\n4 0\n0\n4 0\n0\n".as_bytes(), &Settings::new())?;
//! let moves = Search::new(Engine::Auto).solve(&mayan)?.moves.unwrap();
//! assert_eq!(mayan.answer(&moves).to_string(), "3 0 -1\n");
//! # Ok::<(), gridseek::Error>(())
//! ```

mod board;
mod format;
mod generate;
mod objective;
mod plain;
mod pruners;
mod transport;

use gridseek::Engines;
use gridseek::grid::{Axes, Picture, Reader, Tile};
use gridseek::{Engine, Error, Problem, Puzzle, Rng, Score};
use gridseek::{Setting, Settings, Violation};

use board::{Board, Slide};
use format::Answer;
use plain::{Blocks, Push};
use pruners::{ColourCount, LeftSwap, Transport};

const COLUMNS: usize = 5;
const ROWS: usize = 7;
const MAX_COLOURS: usize = 10;
const MAX_MOVES: u32 = 64;

/// An instance: a board, the number of moves, and whether fewer will do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mayan {
    moves: u32,
    blocks: Blocks,
    shortest: bool,
}

impl Mayan {
    fn new((moves, blocks): (u32, Blocks), settings: &Settings) -> Result<Self, Error> {
        let shortest = settings.choice("goal", &[("exact", false), ("shortest", true)])?;
        Ok(Mayan { moves, blocks, shortest })
    }
}

impl Puzzle for Mayan {
    const NAME: &'static str = "mayan";
    const ABOUT: &'static str =
        "NOIP 2011: clear a 5 x 7 board in exactly n moves; the first answer in order";
    const SETTINGS: &'static [Setting] =
        &[Setting::new("goal", "exact (the default): n moves; shortest: the fewest, at most n")
            .by_default("exact")];
    const GENERATOR_SETTINGS: &'static [Setting] = generate::SETTINGS;

    type State = Board;
    type Objective = objective::Cleared;
    type Pruners = (LeftSwap, ColourCount, Transport);
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        Mayan::new(format::read_instance(reader)?, settings)
    }

    fn problem(&self) -> Problem<Board, Self::Objective, Self::Pruners> {
        let colours = plain::colours(&self.blocks);
        let number = |colour| colours.partition_point(|&known| known <= colour) as u8;
        let board = Board::new(|x, y| self.blocks[plain::place(x, y)].map_or(0, number));
        let objective = objective::Cleared { moves: self.moves, shortest: self.shortest };
        Problem::new((), board, objective, (LeftSwap, ColourCount, Transport)).recommend(Engine::Tt)
    }

    fn engines() -> Engines<Self> {
        Engines::built_in()
    }

    fn answer(&self, slides: &[Slide]) -> Answer {
        Answer(slides.iter().map(|&slide| slide.into()).collect())
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        format::read_answer(reader, self.shortest)
    }

    fn check(&self, Answer(pushes): &Answer) -> Result<Score, Violation> {
        let mut blocks = self.blocks.clone();
        let allowed = self.moves as usize;
        for (index, push) in pushes.iter().enumerate() {
            if index == allowed {
                return Err(Violation::at(
                    index,
                    format!("the instance allows only {allowed} moves"),
                ));
            }
            let cells = push.cells(&blocks).map_err(|reason| Violation::at(index, reason))?;
            plain::play(&mut blocks, cells, |_, _, _| {});
        }
        match (pushes.len(), plain::count(&blocks)) {
            (made, _) if made < allowed && !self.shortest => Err(Violation::new(format!(
                "the instance asks for exactly {allowed} moves, not {made}"
            ))),
            (made, 0) => Ok(made as Score),
            (_, left) => Err(Violation::new(format!(
                "the board is not empty at the end; blocks left: {left}"
            ))),
        }
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        let colours = plain::colours(&self.blocks);
        let tile =
            |colour| Tile::new(colour, colours.partition_point(|&known| known < colour) as u8);
        let axes = Axes::new(
            (0..ROWS).rev().map(|y| y.to_string()).collect(),
            (0..COLUMNS).map(|x| x.to_string()).collect(),
        );
        let picture =
            |blocks: &Blocks| Picture::new(blocks, |block| block.map(tile)).with_axes(axes.clone());
        let mut blocks = self.blocks.clone();
        show(picture(&blocks).caption(format!("Start: n = {}", self.moves)));
        for (number, push) in (1..).zip(answer.map_or(&[][..], |answer| &answer.0)) {
            let Ok(cells) = push.cells(&blocks) else { return };
            let way = if push.g == 1 { "right" } else { "left" };
            let caption = format!("Move {number}: ({}, {}) goes {way}", push.x, push.y);
            show(picture(&blocks).highlight(cells).caption(caption));
            plain::play(&mut blocks, cells, |blocks, event, cells| {
                let caption = match (event, cells.len()) {
                    (plain::Event::Fall, 1) => format!("Move {number}: 1 block falls"),
                    (plain::Event::Fall, count) => format!("Move {number}: {count} blocks fall"),
                    (plain::Event::Vanish, count) => {
                        format!("Move {number}: {count} blocks vanish")
                    }
                };
                show(picture(blocks).highlight(cells.iter().copied()).caption(caption));
            });
            show(
                picture(&blocks)
                    .caption(format!("After move {number}: {} blocks left", plain::count(&blocks))),
            );
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        Mayan::new(generate::generate(rng, settings)?, settings)
    }

    fn label(&self, &slide: &Slide) -> String {
        Push::from(slide).to_string()
    }
}

impl From<Slide> for Push {
    fn from(slide: Slide) -> Push {
        let cell = i64::from(slide.from());
        Push { x: cell / 8, y: cell % 8, g: if slide.is_left() { -1 } else { 1 } }
    }
}

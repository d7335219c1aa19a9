//! Sokoban: push every box onto a goal, in the fewest pushes or the fewest steps.

mod answer;
mod corrals;
mod format;
mod generate;
mod level;
mod objective;
mod pairs;
mod plain;
mod pruners;
mod state;

use std::fmt;

use gridseek::grid::{Picture, Reader, Tile};
use gridseek::tables::{Stage, Workshop};
use gridseek::{Collection, Error, Goal, Problem, ProblemOf, Puzzle, Rng, Score};
use gridseek::{Setting, Settings, Violation};

pub use answer::Answer;
use level::Level;
use objective::Stowed;
use pairs::Pairs;
use plain::{Game, Ground};
use pruners::{Corral, DeadPair, DeadSquare, Frozen};
use state::{Position, Push};

/// An instance: a level, and what is counted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sokoban {
    start: Game,
    counts_steps: bool,
    uses_pairs: bool,
}

impl Sokoban {
    fn new(start: Game, settings: &Settings) -> Result<Self, Error> {
        let counts_steps = settings.choice("metric", &[("pushes", false), ("moves", true)])?;
        let uses_pairs = settings.choice("tables", &[("auto", true), ("none", false)])?;
        Ok(Sokoban { start, counts_steps, uses_pairs })
    }
}

impl Puzzle for Sokoban {
    const NAME: &'static str = "sokoban";
    const ABOUT: &'static str =
        "Sokoban: push every box onto a goal, in the fewest pushes or moves";
    const SETTINGS: &'static [Setting] = &[
        Setting::new("metric", "pushes (the default), or moves: all steps").by_default("pushes"),
        Setting::new("tables", "auto (the default): a table of two boxes, once it pays; none")
            .by_default("auto")
            .of_method(),
    ];
    const GENERATOR_SETTINGS: &'static [Setting] = generate::SETTINGS;
    const COLLECTION: Collection = Collection::OneLineAnswers;

    type State = Position;
    type Objective = Stowed;
    type Pruners = (DeadSquare, Corral, Frozen, DeadPair);
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        Sokoban::new(format::read_level(reader)?, settings)
    }

    fn problem(&self) -> ProblemOf<Self> {
        let level = Level::new(&self.start, self.counts_steps);
        let root = Position::new(&level, &self.start);
        Problem::new(level, root, Stowed, (DeadSquare, Corral, Frozen, DeadPair(None)))
    }

    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    fn stages(&self) -> Vec<Stage> {
        Pairs::cost(&self.start)
            .filter(|_| self.uses_pairs)
            .map(Stage::costing)
            .into_iter()
            .collect()
    }

    fn prepare(&self, _: usize, workshop: &mut Workshop) -> Result<ProblemOf<Self>, Error> {
        let mut problem = self.problem();
        problem.pruners.3 = DeadPair(Some(Pairs::new(&problem.rules, workshop)?));
        Ok(problem)
    }

    /// Walks the shortest way to each push.
    fn answer(&self, pushes: &[Push]) -> Answer {
        let (mut game, mut steps) = (self.start.clone(), Vec::new());
        for push in pushes {
            let behind = game.ground.towards(game.place(push.cell.into()), push.way.opposite());
            let walk = behind
                .and_then(|to| game.ground.shortest_walk(game.player, to, |at| game.is_free(at)));
            for way in walk.into_iter().flatten().chain([push.way]) {
                steps.push((way, game.step(way) == Ok(true)));
            }
        }
        Answer(steps)
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        answer::read_answer(reader)
    }

    fn check(&self, answer: &Answer) -> Result<Score, Violation> {
        let pushes = self.start.clone().play(answer)?;
        Ok(if self.counts_steps { answer.0.len() } else { pushes } as Score)
    }

    /// A picture for each push.
    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        let tile = |&(ground, symbol): &(Ground, char)| {
            let tile = match symbol {
                '#' => Tile::wall(),
                '$' | '*' => Tile::new('$', if ground == Ground::Goal { 3 } else { 1 }),
                '@' | '+' => Tile::new('@', 2),
                _ => Tile::new(' ', 0),
            };
            Some(tile.on_target(ground == Ground::Goal))
        };
        let picture = |game: &Game| Picture::new(&game.symbols(), tile);
        let (mut game, mut pushes) = (self.start.clone(), 0);
        show(picture(&game).caption("Start"));
        for (number, &(way, _)) in (1..).zip(answer.iter().flat_map(|answer| &answer.0)) {
            if game.step(way) == Ok(true) {
                pushes += 1;
                let pushed = game.ground.towards(game.player, way);
                show(
                    picture(&game)
                        .highlight(pushed)
                        .caption(format!("After push {pushes}, move {number}")),
                );
            }
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        Sokoban::new(generate::generate(rng, settings)?, settings)
    }

    fn label(&self, push: &Push) -> String {
        let at = self.start.place(push.cell.into());
        format!("{},{} {}", at.row + 1, at.column + 1, push.way.letter())
    }
}

impl fmt::Display for Sokoban {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let symbols = self.start.symbols().map(|&(_, symbol)| symbol);
        let mut rows = symbols.cells().chunks(symbols.columns());
        rows.try_for_each(|row| writeln!(f, "{}", String::from_iter(row).trim_end()))
    }
}

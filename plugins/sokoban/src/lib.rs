//! Sokoban: push every box onto a goal, in the fewest pushes or the fewest steps.

mod advice;
mod answer;
mod corrals;
mod fence;
mod format;
mod frozen;
mod generate;
mod groups;
mod level;
mod look;
mod objective;
mod plain;
mod plan;
mod position;
mod pruners;
mod state;
mod travel;

use std::fmt;
use std::sync::Arc;

use gridseek::grid::{Direction, Picture, Reader, Tile};
use gridseek::tables::{Stage, Workshop};
use gridseek::{Collection, Engines, Error, Goal, Problem, ProblemOf, Puzzle, Rng, Score};
use gridseek::{Setting, Settings, Violation};

pub use answer::Answer;
use groups::Groups;
use level::Level;
use objective::Stowed;
use plain::{Game, Ground};
use position::{Position, Push};
use pruners::{Corral, DeadGroup, DeadSquare, Frozen};

/// An instance: a level, and what is counted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sokoban {
    start: Game,
    counts_steps: bool,
    uses_groups: bool,
}

impl Sokoban {
    fn new(start: Game, settings: &Settings) -> Result<Self, Error> {
        let counts_steps = settings.choice("metric", &[("pushes", false), ("moves", true)])?;
        let uses_groups = settings.choice("tables", &[("auto", true), ("none", false)])?;
        Ok(Sokoban { start, counts_steps, uses_groups })
    }

    fn level(&self) -> Level {
        Level::new(&self.start, self.counts_steps)
    }

    /// The problem in both directions, each of which `equip` may give its tables. Backward, the steps
    /// of the first walk would be unknown, so there only pushes can count.
    fn problem_with(
        &self,
        mut equip: impl FnMut(&mut ProblemOf<Self>) -> Result<(), Error>,
    ) -> Result<ProblemOf<Self>, Error> {
        let mut one_way = |level: Level| {
            let pruners = (DeadSquare, Corral, Frozen, DeadGroup(None), DeadGroup(None));
            let root = Position::start(&level);
            let mut problem = Problem::new(Arc::new(level), root, Stowed::default(), pruners);
            equip(&mut problem).map(|()| problem)
        };
        let forward = one_way(self.level())?;
        if self.counts_steps {
            return Ok(forward);
        }
        let backward = one_way(forward.rules.backward())?;
        Ok(forward.with_backward(backward, |_, _, pulls| {
            pulls
                .iter()
                .rev()
                .map(|pull| Push::new(pull.to.into(), pull.from.into(), pull.to.into(), 1))
                .collect()
        }))
    }

    fn direction(&self, push: &Push) -> Direction {
        let columns = self.start.ground.columns();
        let leads_there = |way: &Direction| {
            usize::from(push.from).wrapping_add_signed(way.offset(columns)) == push.to.into()
        };
        Direction::ALL.into_iter().find(leads_there).expect("an answer has no long moves")
    }
}

impl Puzzle for Sokoban {
    const NAME: &'static str = "sokoban";
    const ABOUT: &'static str =
        "Sokoban: push every box onto a goal, in the fewest pushes or moves";
    const SETTINGS: &'static [Setting] = &[
        Setting::new("metric", "pushes (the default), or moves: all steps").by_default("pushes"),
        Setting::new(
            "tables",
            "auto (the default): tables of two boxes and of three, once they pay; none",
        )
        .by_default("auto")
        .of_method(),
    ];
    const GENERATOR_SETTINGS: &'static [Setting] = generate::SETTINGS;
    const COLLECTION: Collection = Collection::OneLineAnswers;

    type State = Position;
    type Objective = Stowed;
    type Pruners = (DeadSquare, Corral, Frozen, DeadGroup<2>, DeadGroup<3>);
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        Sokoban::new(format::read_level(reader)?, settings)
    }

    fn problem(&self) -> ProblemOf<Self> {
        self.problem_with(|_| Ok(())).expect("nothing is prepared")
    }

    fn engines() -> Engines<Self> {
        Engines::built_in()
    }

    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    /// The distances for the matching, at once; then the dead pairs; then the dead triples.
    fn stages(&self) -> Vec<Stage> {
        let level = self.level();
        let mut costs = vec![0];
        if self.uses_groups {
            costs.extend(Groups::<2>::cost(&level));
            costs.extend(Groups::<3>::cost(&level));
        }
        costs.into_iter().map(Stage::costing).collect()
    }

    fn prepare(&self, stage: usize, workshop: &mut Workshop) -> Result<ProblemOf<Self>, Error> {
        self.problem_with(|Problem { rules: level, objective, pruners, .. }| {
            *objective = Stowed::with_distances(level, workshop)?;
            pruners.3.0 = if stage >= 1 { Groups::new(level, workshop)? } else { None };
            pruners.4.0 = if stage >= 2 { Groups::new(level, workshop)? } else { None };
            Ok(())
        })
    }

    /// Walks the shortest way to each push.
    fn answer(&self, pushes: &[Push]) -> Answer {
        let mut game = self.start.clone();
        let mut steps = Vec::new();
        for push in pushes {
            let way = self.direction(push);
            let behind = game.ground.towards(game.place(push.from.into()), way.opposite());
            let walk = behind
                .and_then(|to| game.ground.shortest_walk(game.player, to, |at| game.is_free(at)));
            for way in walk.into_iter().flatten().chain([way]) {
                steps.push((way, game.step(way) == Ok(true)));
            }
        }
        Answer(steps)
    }

    fn moves(&self, Answer(steps): &Answer) -> Option<Vec<Push>> {
        let level = self.level();
        let mut pushes = Vec::new();
        let mut position = Position::start(&level);
        let mut player = level.player;
        for &(way, _) in steps {
            player = level.step(player, way);
            if position.boxes.contains(player) {
                let is_it = |push: &Push| {
                    [push.from, push.to].map(usize::from) == [player, level.step(player, way)]
                };
                pushes.push(
                    position.pushes(&level, &position.region(&level)).into_iter().find(is_it)?,
                );
                position.play(&level, pushes.last()?);
            }
        }
        Some(pushes)
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        answer::read_answer(reader)
    }

    fn saved_answers(text: &str) -> Option<Vec<Option<String>>> {
        format::saved_answers(text)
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
        let mut game = self.start.clone();
        let mut pushes = 0;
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
        let [from, to] = [push.from, push.to].map(|cell| self.start.place(cell.into()));
        format!("{},{} to {},{}", from.row + 1, from.column + 1, to.row + 1, to.column + 1)
    }
}

impl fmt::Display for Sokoban {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let symbols = self.start.symbols().map(|&(_, symbol)| symbol);
        let rows = symbols.cells().chunks(symbols.columns());
        // Any other row lies outside the walls, and would read as the end of the level.
        let mut rows = rows.filter(|row| row.contains(&'#') || row.contains(&'*'));
        rows.try_for_each(|row| writeln!(f, "{}", String::from_iter(row).trim_end()))
    }
}

//! Sliding puzzles of up to 16 x 16 cells, such as the fifteen puzzle: put the tiles in order in the
//! fewest steps.

mod answer;
mod duplicates;
mod forms;
mod large;
mod layout;
mod lookups;
mod order;
mod pattern;
mod plain;
mod tiles;

use std::fmt;

use gridseek::engine::Model;
use gridseek::grid::{Direction, Grid, Picture, Pos, Reader, Tile};
use gridseek::tables::Stage;
use gridseek::{
    Collection, Engine, Error, Goal, Objective, Problem, ProblemOf, Puzzle, Rng, Score,
};
use gridseek::{Engines, Pruners, Setting, Settings, Staged, State, Violation};

pub use answer::Answer;
use lookups::{Lookups, Size};
use pattern::Frame;
use plain::{GOALS, Order, find};
use tiles::{Duplicate, NoUndo, Sorted, Step, Tiles};

const MAX_SIDE: usize = 16;
const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
/// Up to this size a board has a faster state, and distance tables.
const SMALL_CELLS: usize = 25;

/// An instance: the board, 0 being the blank, and the goal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fifteen {
    board: Grid<u8>,
    goal: Grid<u8>,
    /// The sizes of table to go through, and whether the search must earn them.
    tables: (&'static [Size], bool),
}

impl Fifteen {
    fn new(board: Grid<u8>, settings: &Settings) -> Result<Self, Error> {
        use Size::*;
        let choices: [(&str, (&[Size], bool)); 5] = [
            ("auto", (&[Small, Medium, Large], true)),
            ("none", (&[], false)),
            ("small", (&[Small], false)),
            ("medium", (&[Medium], false)),
            ("large", (&[Large], false)),
        ];
        let goal = settings.choice::<Order>("goal", &GOALS)?.board(board.rows(), board.columns());
        Ok(Fifteen { board, goal, tables: settings.choice("tables", &choices)? })
    }

    fn frame(&self) -> Frame {
        let columns = self.goal.columns();
        let home = find(&self.goal, 0);
        Frame { rows: self.goal.rows(), columns, blank: home.row * columns + home.column }
    }

    /// The tiles in a table of each stage.
    fn pattern_sizes(&self) -> Vec<usize> {
        let cells = self.goal.cells().len();
        let mut sizes: Vec<usize> = self.tables.0.iter().map(|size| size.tiles(cells)).collect();
        sizes.retain(|_| cells <= SMALL_CELLS);
        sizes.dedup();
        sizes
    }

    fn table_stages(&self) -> Vec<Stage> {
        let frame = self.frame();
        let must_earn = self.tables.1;
        let stage = |tiles| {
            let nodes = if must_earn { Lookups::cost(frame, tiles) } else { 0 };
            Stage::costing(nodes).shared_as(format!("fifteen {frame} by {tiles}"))
        };
        self.pattern_sizes().into_iter().map(stage).collect()
    }

    /// The home of the tile in each cell.
    fn homes(&self) -> impl Iterator<Item = u8> {
        let mut homes = [0; MAX_CELLS];
        for (home, &tile) in (0..=u8::MAX).zip(self.goal.cells()) {
            homes[usize::from(tile)] = home;
        }
        self.board.cells().iter().map(move |&tile| homes[usize::from(tile)])
    }

    /// The problem on either state, refuted if parity says so.
    fn problem_on<S: State>(
        &self,
        (rules, root): (S::Rules, S),
    ) -> Problem<S, Sorted, (NoUndo, Duplicate)>
    where
        Sorted: Objective<S>,
        (NoUndo, Duplicate): Pruners<S>,
    {
        let problem =
            Problem::new(rules, root, Sorted, (NoUndo, Duplicate)).recommend(Engine::Iddfs);
        if plain::can_reach(&self.board, &self.goal) {
            return problem;
        }
        let board = |order: Order| order.board(self.board.rows(), self.board.columns());
        let other = GOALS.iter().find(|(_, order)| plain::can_reach(&self.board, &board(*order)));
        let hint =
            other.map(|(name, _)| format!("; another can be reached, with --set goal={name}"));
        problem.refuted(format!("parity rules this goal out{}", hint.unwrap_or_default()))
    }
}

impl Puzzle for Fifteen {
    const NAME: &'static str = "fifteen";
    const ABOUT: &'static str = "Sliding puzzles of up to 16 x 16 cells, in the fewest steps";
    const SETTINGS: &'static [Setting] = &[
        Setting::new("goal", "blank-last (the default): 1 2 ... 15 0; blank-first; spiral")
            .by_default("blank-last"),
        Setting::new("columns", "the width, where the rows do not show it"),
        Setting::new(
            "form",
            "rows, square, sized, numbered, annotated, packed or counted, where several fit",
        ),
        Setting::new("tables", "none, small, medium or large; auto (the default) grows them")
            .by_default("auto")
            .of_method(),
    ];
    const GENERATOR_SETTINGS: &'static [Setting] = &[
        Setting::new("rows", "the height (default: the width, or 4)"),
        Setting::new("steps", "the length of a random walk from the goal (default 60)"),
    ];
    const COLLECTION: Collection = Collection::OneLineAnswers;

    type State = large::Board;
    type Objective = Sorted;
    type Pruners = (NoUndo, Duplicate);
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        Fifteen::new(forms::read_board(reader, settings)?, settings)
    }

    fn problem(&self) -> ProblemOf<Self> {
        self.problem_on(large::Board::new(self.frame(), self.homes().collect()))
    }

    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    fn engines() -> Engines<Self> {
        Engines::built_in()
    }

    fn compact(&self) -> Option<Staged<'_, impl Model<State: State<Move = Step>> + use<>>> {
        if self.board.cells().len() > SMALL_CELLS {
            return None;
        }
        let problem = |lookups| self.problem_on(Tiles::new(self.frame(), self.homes(), lookups));
        Some(Staged::new(problem(None), self.table_stages(), move |stage, workshop| {
            let lookups = Lookups::new(self.frame(), self.pattern_sizes()[stage], workshop)?;
            Ok(problem(Some(lookups)))
        }))
    }

    fn answer(&self, steps: &[Step]) -> Answer {
        steps.iter().map(|step| step.direction()).collect()
    }

    fn moves(&self, answer: &Answer) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        let step = |board: &Grid<u8>, [from, to]: [Pos; 2], _| {
            let way = Direction::ALL.into_iter().find(|&way| board.towards(from, way) == Some(to));
            steps.extend(way.map(|way| Step::new(way, to.row * board.columns() + to.column)));
        };
        plain::play(&self.board, answer, step).ok().map(|_| steps)
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        Answer::read(reader)
    }

    fn check(&self, answer: &Answer) -> Result<Score, Violation> {
        let check = |answer: &Answer| {
            let end = plain::play(&self.board, answer, |_, _, _| {})?;
            let unsorted = || Violation::new("the tiles do not end in the goal's order");
            (end == self.goal).then_some(answer.0.len() as Score).ok_or_else(unsorted)
        };
        check(answer).map_err(|mut violation| {
            if check(&answer.mirrored()).is_ok() {
                violation.reason +=
                    "; these letters fit the tiles' directions, and must be the blank's";
            }
            violation
        })
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        // A tile has the colour of its home row.
        let tile =
            |&tile: &u8| (tile != 0).then(|| Tile::new(tile, find(&self.goal, tile).row as u8));
        show(Picture::new(&self.board, tile).caption("Start"));
        let mut numbers = 1..;
        _ = plain::play(
            &self.board,
            answer.unwrap_or(&Answer(Vec::new())),
            |board, cells, slide| {
                let caption = format!("After move {}: {slide}", numbers.next().unwrap_or(0));
                show(Picture::new(board, tile).highlight(cells).caption(caption));
            },
        );
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        let [rows, columns] =
            ["rows", "columns"].map(|key| settings.number(key, 2..=MAX_CELLS / 2));
        let rows = rows?;
        let columns = columns?;
        let rows = rows.or(columns).unwrap_or(4);
        let columns = columns.unwrap_or(rows);
        if rows * columns > MAX_CELLS {
            return Err(Error::Usage(format!("a board may have at most {MAX_CELLS} cells")));
        }
        let mut board = settings.choice::<Order>("goal", &GOALS)?.board(rows, columns);
        let mut previous = None;
        for _ in 0..settings.number("steps", 0..=1_000_000)?.unwrap_or(60) {
            let from = find(&board, 0);
            let onward: Vec<Pos> =
                board.neighbours(from).filter(|&to| Some(to) != previous).collect();
            board.swap(from, onward[rng.below(onward.len())]);
            previous = Some(from);
        }
        Fifteen::new(board, settings)
    }

    fn label(&self, step: &Step) -> String {
        step.direction().letter().into()
    }
}

impl fmt::Display for Fifteen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        forms::Board(self.board.clone(), None).fmt(f)
    }
}

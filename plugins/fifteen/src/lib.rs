//! The fifteen puzzle: slide the tiles of a 4 x 4 board into order in the fewest steps.

mod tiles;

use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, Tile};
use gridseek::{Engine, Error, Problem, Puzzle, Rng, Score, Setting, Settings, Violation};

use tiles::{NoUndo, Sorted, Step, Tiles};

/// The blank's steps: their letters, and their rows down and columns right.
const LETTERS: &str = "ULRD";
const DIRECTIONS: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

/// An instance: the board, 0 being the blank, and the goal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fifteen {
    board: Grid<u8>,
    goal: Grid<u8>,
}

/// An answer: the blank's steps, as the letters `U L R D`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(String);

fn goal(settings: &Settings) -> Result<Grid<u8>, Error> {
    let first = settings.choice("goal", &[("blank-last", 1), ("blank-first", 0)])?;
    Ok(Grid::new(4, 4, (first..first + 16).map(|tile| tile % 16).collect()))
}

fn find(board: &Grid<u8>, tile: u8) -> Pos {
    board.positions().find(|&pos| board[pos] == tile).expect("every board has every tile")
}

/// Steps the blank by the plain rules. Returns its two cells, or `None` if it would leave the board.
fn slide(board: &mut Grid<u8>, letter: char) -> Option<[Pos; 2]> {
    let (down, right) = DIRECTIONS[LETTERS.find(letter)?];
    let (from, to) = (find(board, 0), board.step(find(board, 0), down, right)?);
    board.swap(from, to);
    Some([from, to])
}

/// No step changes the parity of the tiles' inversions plus the blank's row.
fn parity(board: &Grid<u8>) -> usize {
    let tiles: Vec<u8> = board.cells().iter().copied().filter(|&tile| tile != 0).collect();
    let inversions =
        (0..15).flat_map(|i| (0..i).map(move |j| (j, i))).filter(|&(j, i)| tiles[j] > tiles[i]);
    (inversions.count() + find(board, 0).row) % 2
}

impl Puzzle for Fifteen {
    const NAME: &'static str = "fifteen";
    const ABOUT: &'static str = "The 4 x 4 sliding puzzle, in the fewest steps";
    const SETTINGS: &'static [Setting] =
        &[Setting::new("goal", "blank-last (the default): 1 2 ... 15 0; blank-first: 0 1 ... 15")];
    const GENERATOR_SETTINGS: &'static [Setting] =
        &[Setting::new("steps", "the length of a random walk from the goal (default 60)")];

    type State = Tiles;
    type Objective = Sorted;
    type Pruners = (NoUndo,);
    type Answer = Answer;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        let mut tiles = Vec::new();
        for number in 1..=16 {
            let tile = reader.number(format_args!("tile {number} of 16"), 0..=15)?;
            if tiles.contains(&tile) {
                return Err(reader.error(format_args!("the tile {tile} is repeated")));
            }
            tiles.push(tile);
        }
        Ok(Fifteen { board: Grid::new(4, 4, tiles), goal: goal(settings)? })
    }

    fn problem(&self) -> Problem<Tiles, Sorted, (NoUndo,)> {
        let (tables, tiles) = Tiles::new(&self.board, &self.goal);
        let problem = Problem::new(tables, tiles, Sorted, (NoUndo,)).recommend(Engine::Iddfs);
        if parity(&self.board) == parity(&self.goal) {
            return problem;
        }
        let other = if self.goal.cells()[0] == 0 { "blank-last" } else { "blank-first" };
        problem.refuted(format!(
            "parity rules this goal out; the other can be reached, with --set goal={other}"
        ))
    }

    fn answer(&self, steps: &[Step]) -> Answer {
        Answer(steps.iter().map(|step| self.label(step)).collect())
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Answer, Error> {
        const MOST: usize = 1 << 25;
        let mut letters = String::new();
        while !reader.at_end()? {
            let word = reader.word("the steps")?;
            if let Some(stray) = word.text.chars().find(|&letter| !"ULRDulrd".contains(letter)) {
                return Err(word
                    .error(format_args!("expected one of the letters U L R D, found `{stray}`")));
            } else if letters.len() + word.text.len() > MOST {
                return Err(word.error(format_args!("too many values: over {MOST} steps")));
            }
            letters += &word.text.to_ascii_uppercase();
        }
        Ok(Answer(letters))
    }

    fn check(&self, Answer(letters): &Answer) -> Result<Score, Violation> {
        let mut board = self.board.clone();
        for (index, letter) in letters.chars().enumerate() {
            let off = || Violation::at(index, format!("`{letter}` takes the blank off the board"));
            slide(&mut board, letter).ok_or_else(off)?;
        }
        let reached = board == self.goal;
        reached
            .then_some(letters.len() as Score)
            .ok_or(Violation::new("the tiles do not end in the goal's order"))
    }

    fn draw(&self, answer: Option<&Answer>, show: &mut dyn FnMut(Picture)) {
        // A tile has the colour of its home row.
        let tile =
            |&tile: &u8| (tile != 0).then(|| Tile::new(tile, (tile - self.goal.cells()[0]) / 4));
        let mut board = self.board.clone();
        show(Picture::new(&board, tile).caption("Start"));
        for (number, letter) in (1..).zip(answer.map_or("", |answer| &answer.0).chars()) {
            let Some(cells) = slide(&mut board, letter) else { return };
            show(
                Picture::new(&board, tile)
                    .highlight(cells)
                    .caption(format!("After move {number}: {letter}")),
            );
        }
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        let goal = goal(settings)?;
        let (mut board, mut previous) = (goal.clone(), None);
        for _ in 0..settings.number("steps", 0..=1_000_000)?.unwrap_or(60) {
            let from = find(&board, 0);
            let onward: Vec<Pos> =
                board.neighbours(from).filter(|&to| Some(to) != previous).collect();
            board.swap(from, onward[rng.below(onward.len())]);
            previous = Some(from);
        }
        Ok(Fifteen { board, goal })
    }

    fn label(&self, step: &Step) -> String {
        LETTERS[step.direction()..][..1].into()
    }
}

impl fmt::Display for Fifteen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.board.fmt(f)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.0)
    }
}

//! The search on up to 25 cells: the tiles with a bound on their distance from the goal, the objective and the pruners.
//!
//! Here a tile, and the blank, goes by the number of its home cell.

use gridseek::grid::Direction;
use gridseek::tables::{Estimate, Heuristic, History};
use gridseek::{Context, Goal, Move, Next, Objective, Pruner, Repeats, Score, State};
use gridseek::{Verdict, Weights};

use crate::lookups::{Lookups, MAX_PARTS};
use crate::pattern::Frame;

/// The blank's step, in a byte. From the top bit: a 1, the direction (two bits, so that opposite ones add
/// up to 3), and the cell that it goes to. It is kept as a word, which compiles to less code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step(u32);

impl Move for Step {}

impl Step {
    /// Only a board of up to 25 cells reads the `cell`.
    #[inline]
    pub(crate) fn new(direction: Direction, cell: usize) -> Self {
        Step((0x80 | (direction as usize) << 5 | cell & 31) as u32)
    }

    #[inline]
    pub(crate) fn direction(self) -> Direction {
        Direction::ALL[self.0 as usize >> 5 & 3]
    }

    #[inline]
    fn cell(self) -> usize {
        self.0 as usize & 31
    }

    #[inline]
    fn undoes(self, previous: Step) -> bool {
        (previous.0 ^ self.0) >> 5 == 3
    }
}

/// A bit for each direction.
const ALL_WAYS: usize = 15;

/// What the goal and the board's shape fix.
pub struct Rules {
    /// The steps from each cell, a byte each, in each set of directions.
    steps: [[u32; 16]; 32],
    /// The steps after each step, without the one back.
    onward: [u32; 256],
    /// How a step changes the Manhattan distance of a tile, at `32 * step + tile`. There is room for
    /// any two bytes, which spares the search a test.
    changes: [i8; 33 * 256],
    lookups: Option<Lookups>,
    /// The bits that a tile takes in a key.
    key_bits: u32,
}

/// The board, with the blank's cell and the least steps to the goal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tiles {
    cells: [u8; 32],
    blank: u32,
    /// By the tables if there are any, and else the sum of the tiles' distances from home.
    distance: Score,
    estimate: Estimate<MAX_PARTS>,
    history: History,
}

impl Tiles {
    pub(crate) fn new(
        frame: Frame,
        tiles: impl Iterator<Item = u8>,
        lookups: Option<Lookups>,
    ) -> (Rules, Tiles) {
        let Frame { rows, columns, .. } = frame;
        let mut cells = [0; 32];
        for (cell, tile) in cells.iter_mut().zip(tiles) {
            *cell = tile;
        }
        let [row, column] = [usize::div_euclid, usize::rem_euclid]
            .map(|part| std::array::from_fn::<_, 32, _>(|cell| part(cell, columns) as i8));
        let apart = |a: usize, b: usize| (row[a] - row[b]).abs() + (column[a] - column[b]).abs();
        let mut steps = [[0; 16]; 32];
        let mut changes = [0; 33 * 256];
        for (blank, steps) in steps.iter_mut().enumerate().take(rows * columns) {
            for direction in Direction::ALL.into_iter().rev() {
                let to = blank.wrapping_add_signed(direction.offset(columns));
                if to < rows * columns && apart(blank, to) == 1 {
                    let step = Step::new(direction, to).0 as usize;
                    for ways in (0..16).filter(|ways| ways >> direction as usize & 1 == 1) {
                        steps[ways] = steps[ways] << 8 | step as u32;
                    }
                    for tile in 0..rows * columns {
                        changes[32 * step + tile] = apart(tile, blank) - apart(tile, to);
                    }
                }
            }
        }
        let onward = std::array::from_fn(|step| {
            let goes_on = |&next: &u8| next != 0 && !Step(next.into()).undoes(Step(step as u32));
            let next = steps[step & 31][ALL_WAYS].to_be_bytes().into_iter().filter(goes_on);
            next.fold(0, |steps, next| steps << 8 | u32::from(next))
        });
        let placed = || cells[..frame.cells()].iter().map(|&tile| usize::from(tile)).enumerate();
        let blank = placed().take_while(|&(_, tile)| tile != frame.blank).count() as u32;
        let manhattan = placed().filter(|&(_, tile)| tile != frame.blank);
        let manhattan = manhattan.map(|(cell, tile)| Score::from(apart(cell, tile))).sum();
        let estimate = lookups.as_ref().map(|lookups| lookups.estimate(&cells[..frame.cells()]));
        let distance = estimate.map_or(manhattan, |estimate| estimate.bound().into());
        let estimate = estimate.unwrap_or_else(|| Heuristic::new().estimate([0; MAX_PARTS]));
        let history = lookups.as_ref().map(|it| it.automaton.start(blank as usize));
        let key_bits = if frame.cells() > 16 { 5 } else { 4 };
        (
            Rules { steps, onward, changes, lookups, key_bits },
            Tiles { cells, blank, distance, estimate, history: history.unwrap_or_default() },
        )
    }

    #[inline(always)]
    fn manhattan_after(&self, rules: &Rules, step: Step) -> Score {
        let tile = usize::from(self.cells[step.cell()]);
        self.distance + Score::from(rules.changes[32 * (step.0 as usize & 255) + tile])
    }

    #[inline(always)]
    fn move_blank(&mut self, to: usize) {
        self.cells.swap(self.blank as usize & 31, to & 31);
        self.blank = to as u32;
    }

    #[inline(always)]
    fn look_up_after(&self, lookups: &Lookups, step: Step) -> Score {
        let tile = self.cells[step.cell()];
        let way = step.direction().opposite();
        lookups
            .bound_after(&self.estimate, lookups.changes(&self.cells, tile, way, self.blank as u8))
            .into()
    }

    /// For the tile in the cell `from`, which goes this `way`.
    #[inline(always)]
    fn update_estimate(&mut self, lookups: &Lookups, from: usize, way: Direction) -> Score {
        let changes = lookups.changes(&self.cells, self.cells[from & 31], way, self.blank as u8);
        lookups.update(&mut self.estimate, changes);
        self.estimate.bound().into()
    }
}

impl State for Tiles {
    type Rules = Rules;
    type Scratch = ();
    type Move = Step;
    /// The untried steps, a byte each.
    type Cursor = u32;
    /// The blank's cell, and the distance; with tables, which give that anew, the history.
    type Undo = (u32, u32);
    type Key = [u64; 2];

    /// Without going straight back, the shortest way round takes twelve steps.
    const REPEATS: Repeats = Repeats::Rarely;

    #[inline(always)]
    fn switch(rules: &Rules) -> bool {
        rules.lookups.is_some()
    }

    #[inline]
    fn cursor(&self, rules: &Rules) -> u32 {
        rules.steps[self.blank as usize & 31][ALL_WAYS]
    }

    #[inline]
    fn next(&self, _: &Rules, untried: &mut u32, _: &mut Context<()>) -> Next<Step> {
        let step = *untried & 0xff;
        *untried >>= 8;
        if step == 0 { Next::Done } else { Next::Move(Step(step)) }
    }

    #[inline(always)]
    fn apply(&mut self, rules: &Rules, &step: &Step) -> (u32, u32) {
        let blank = self.blank;
        let mut kept = self.distance as u32;
        self.distance = match &rules.lookups {
            None => self.manhattan_after(rules, step),
            Some(lookups) => {
                kept = self.history.0;
                self.history = lookups.automaton.after(self.history, step.direction() as usize);
                self.update_estimate(lookups, step.cell(), step.direction().opposite())
            }
        };
        self.move_blank(step.cell());
        (blank, kept)
    }

    #[inline(always)]
    fn undo(&mut self, rules: &Rules, step: &Step, (blank, kept): (u32, u32)) {
        self.distance = match &rules.lookups {
            None => kept.into(),
            Some(lookups) => {
                self.history = History(kept);
                self.update_estimate(lookups, blank as usize, step.direction())
            }
        };
        self.move_blank(blank as usize);
    }

    #[inline]
    fn key(&self, rules: &Rules) -> Option<[u64; 2]> {
        let word = |at: usize| u64::from_le_bytes(self.cells.as_chunks().0[at]);
        if rules.key_bits == 4 {
            return Some([word(0) | word(1) << 4, 0]);
        }
        // The last of 25 cells holds the tile that is left. The third word goes into the others' spare bits.
        const LOW: u64 = 0x0707_0707_0707_0707;
        Some([word(0) | (word(2) & LOW) << 5, word(1) | (word(2) >> 3 & LOW) << 5])
    }
}

/// The fewest steps to the goal.
pub struct Sorted;

impl Objective<Tiles> for Sorted {
    #[inline]
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    #[inline]
    fn is_answer(&self, _: &Rules, tiles: &Tiles) -> bool {
        tiles.distance == 0
    }

    #[inline]
    fn bound(&self, _: &Rules, tiles: &Tiles, moves: u32) -> Option<Score> {
        Some(Score::from(moves) + tiles.distance)
    }

    #[inline(always)]
    fn bound_after(&self, rules: &Rules, tiles: &Tiles, &step: &Step, moves: u32) -> Option<Score> {
        let distance = match &rules.lookups {
            None => tiles.manhattan_after(rules, step),
            Some(lookups) => tiles.look_up_after(lookups, step),
        };
        Some(Score::from(moves) + 1 + distance)
    }

    fn guide(&self, _: &Rules, tiles: &Tiles, _: u32, _: &Weights) -> f64 {
        -tiles.distance as f64
    }
}

/// Skips the step that takes back the last one: no shortest answer has it.
pub struct NoUndo;

impl Pruner<Tiles> for NoUndo {
    const NAME: &'static str = "no-undo";
    const DROPS_ANSWERS: bool = true;
    const NARROWS_ALL: bool = true;

    #[inline]
    fn undoes(&self, _: &Rules, previous: &Step, step: &Step) -> bool {
        step.undoes(*previous)
    }

    #[inline(always)]
    fn narrow(
        &self,
        rules: &Rules,
        _: &Tiles,
        untried: &mut u32,
        previous: Option<&Step>,
        _: u32,
    ) -> u32 {
        let Some(previous) = previous else { return 0 };
        *untried = rules.onward[previous.0 as usize & 255];
        1
    }
}

/// Where there are tables, skips a step that ends a sequence which does the same as an earlier or a
/// shorter one.
pub struct Duplicate;

impl Pruner<Tiles> for Duplicate {
    const NAME: &'static str = "duplicate";
    const DROPS_ANSWERS: bool = true;
    const NARROWS_ALL: bool = true;

    #[inline]
    fn before(&self, rules: &Rules, tiles: &Tiles, step: &gridseek::Step<Step>) -> Verdict {
        let lookups = step.previous.and(rules.lookups.as_ref());
        let ways = lookups.map_or(u32::MAX, |it| it.automaton.allowed(tiles.history));
        Verdict::cut_if(ways >> step.mv.direction() as u32 & 1 == 0)
    }

    #[inline(always)]
    fn narrow(
        &self,
        rules: &Rules,
        tiles: &Tiles,
        untried: &mut u32,
        previous: Option<&Step>,
        _: u32,
    ) -> u32 {
        let Some(lookups) = previous.and(rules.lookups.as_ref()) else { return 0 };
        let ways = lookups.automaton.allowed(tiles.history) as usize & ALL_WAYS;
        let before = std::mem::replace(untried, rules.steps[tiles.blank as usize & 31][ways]);
        (untried.leading_zeros() - before.leading_zeros()) / 8
    }
}

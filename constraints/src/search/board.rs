//! A model as a state, so that every engine runs on it.
//!
//! A move gives a value to a cell with the fewest left. The last move of a line settles the variables
//! that only help, all at once. So each answer is reached by one line, however many ways they have.

use std::sync::{Arc, OnceLock};

use gridseek::grid::{Grid, Pos};
use gridseek::{
    Bound, Claim, Context, Goal, Meter, Move, Next, Objective, Problem, Repeats, State, Weights,
    Workspace,
};

use super::{Learner, Verdict};
use crate::model::{Built, Model, Rules, Stated};
use crate::plain::Small;
use crate::store::{Halt, Int, Store};

/// A move on a [`Board`].
#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    /// This cell has this value.
    Value(Pos, u8),
    /// This is the whole answer.
    Answer(Arc<Grid<u8>>),
}

impl Move for Mark {
    fn heap_bytes(&self) -> usize {
        if let Mark::Answer(cells) = self { cells.cells().len() } else { 0 }
    }
}

/// A model, with some cells decided.
#[derive(Clone)]
pub struct Board {
    /// `None` if a limit came while the model was being made; and in a small one, until a move is played.
    store: Option<Store>,
    small: Option<Arc<Unbuilt>>,
    stage: Stage,
    _claim: Arc<Option<Claim>>,
}

/// A small model, whose clauses are made when an engine first needs them.
struct Unbuilt {
    small: Small,
    store: OnceLock<Option<Store>>,
}

/// How far a [`Board`] has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Open,
    Broken,
    Solved,
}

impl Model<'_> {
    /// The model that `rules` states, as engines take it. `rules` returns the cells of the answer.
    pub fn problem(rules: impl Fn(&mut Model) -> Grid<Int>) -> Problem<Board, Filled> {
        Board::problem(None, &rules)
    }
}

impl Board {
    pub(crate) fn problem(mut meter: Option<&mut Meter>, rules: Rules) -> Problem<Board, Filled> {
        let mut board = Board { store: None, small: None, stage: Stage::Open, _claim: None.into() };
        match Model::state(meter.as_deref_mut(), rules) {
            Some(Stated::Small(Some(small))) => {
                board.small = Some(Unbuilt { small, store: OnceLock::new() }.into())
            }
            Some(Stated::Small(None)) => board.stage = Stage::Broken,
            Some(Stated::Built(mut built)) => {
                match built.propagate(meter) {
                    Ok(()) => board.store = Some(built.store),
                    Err(Halt::Conflict) => board.stage = Stage::Broken,
                    Err(Halt::Limit) => {}
                }
                board._claim = built.claim.into();
            }
            None => {}
        }
        Problem::new((), board, Filled, ())
    }

    pub(super) fn small(&self) -> Option<&Small> {
        Some(&self.small.as_ref()?.small)
    }

    pub(super) fn store(&self) -> Option<&Store> {
        if let Some(store) = &self.store {
            return Some(store);
        }
        let unbuilt = self.small.as_ref()?;
        unbuilt.store.get_or_init(|| Some(Built::of(&unbuilt.small, None).ok()?.store)).as_ref()
    }
}

/// What is left of a move list.
pub enum Cursor {
    /// The values of a cell, from this one on.
    Values(Pos, usize),
    Answer,
    End,
}

impl State for Board {
    type Rules = ();
    type Scratch = ();
    type Move = Mark;
    type Cursor = Cursor;
    type Undo = Stage;
    type Key = ();

    const REPEATS: Repeats = Repeats::Never;

    fn cursor(&self, _: &()) -> Cursor {
        let (Some(Store { network, values, .. }), Stage::Open) = (self.store(), self.stage) else {
            return Cursor::End;
        };
        let mut fewest = usize::MAX;
        let mut cursor = Cursor::Answer;
        for pos in network.cells.positions() {
            let left = network.cells[pos].literals().filter(|&lit| values.is_open(lit)).count();
            if (1..fewest).contains(&left) {
                fewest = left;
                cursor = Cursor::Values(pos, 0);
            }
            if fewest <= 2 {
                break;
            }
        }
        cursor
    }

    fn next(
        &self,
        _: &(),
        cursor: &mut Cursor,
        Context { meter, .. }: &mut Context<()>,
    ) -> Next<Mark> {
        let Some(store) = self.store() else {
            return if self.stage == Stage::Broken { Next::Done } else { Next::Partial };
        };
        meter.scanned(store.network.cells.cells().len());
        match std::mem::replace(cursor, Cursor::End) {
            Cursor::Values(pos, least) => {
                let cell = store.network.cells[pos];
                let is_next = |&value: &u8| {
                    usize::from(value) >= least && store.values.is_open(cell.is(value))
                };
                let Some(value) = cell.values().find(is_next) else { return Next::Done };
                *cursor = Cursor::Values(pos, usize::from(value) + 1);
                Next::Move(Mark::Value(pos, value))
            }
            Cursor::Answer if store.values.is_complete() => {
                Next::Move(Mark::Answer(store.cells().map(|it| it.unwrap_or(0)).into()))
            }
            Cursor::Answer => {
                match Learner::new(store.rooted(), None, meter).solve(&[], u64::MAX, meter) {
                    Verdict::Answer(cells) => Next::Move(Mark::Answer(cells.into())),
                    Verdict::Refuted => Next::Done,
                    Verdict::Undecided => Next::Partial,
                }
            }
            Cursor::End => Next::Done,
        }
    }

    fn apply(&mut self, _: &(), mark: &Mark) -> Stage {
        if self.store.is_none() && matches!(mark, Mark::Value(..)) {
            self.store = self.store().cloned();
        }
        let stage = match (mark, &mut self.store) {
            (&Mark::Value(pos, value), Some(store)) => store
                .choose(store.network.cells[pos].is(value), None)
                .map_or(Stage::Broken, |()| Stage::Open),
            _ => Stage::Solved,
        };
        std::mem::replace(&mut self.stage, stage)
    }

    fn undo(&mut self, _: &(), mark: &Mark, stage: Stage) {
        if let (Mark::Value(..), Some(store)) = (mark, &mut self.store) {
            store.go_back(store.values.level - 1);
        }
        self.stage = stage;
    }

    fn code(&self, _: &(), mark: &Mark) -> u64 {
        if let Mark::Value(pos, value) = mark { gridseek::hash::of(&(pos, value)) } else { 0 }
    }

    fn heap_bytes(&self, _: &()) -> usize {
        self.store.as_ref().map_or(0, Store::bytes)
    }
}

/// The objective of a [`Board`]: any answer that meets the rules.
pub struct Filled;

impl Objective<Board> for Filled {
    fn goal(&self) -> Goal {
        Goal::Any
    }

    fn is_answer(&self, _: &(), board: &Board) -> bool {
        board.stage == Stage::Solved
    }

    fn estimate(&self, _: &(), board: &Board, _: u32, _: &mut Workspace) -> Bound {
        if board.stage == Stage::Broken { Bound::DeadEnd } else { Bound::Unknown }
    }

    /// The variables that have a value.
    fn guide(&self, _: &(), board: &Board, _: u32, _: &Weights) -> f64 {
        board.store().map_or(0.0, |store| store.values.trail.len() as f64)
    }
}

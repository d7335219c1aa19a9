//! Probing and backtracking on a plain model.

use std::ops::ControlFlow;

use gridseek::grid::Grid;
use gridseek::{Meter, Rng};

use super::Plain;
use super::position::{Position, Shape};
use super::set::Set;
use crate::store::Halt;

/// Why a search has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Exhausted,
    /// By the visitor, or by a limit.
    Stopped,
    OverBudget,
}

pub(crate) type Visit<'v> = &'v mut dyn FnMut(Grid<u8>) -> ControlFlow<()>;

/// A plain model with the consequences of its rules drawn.
pub(crate) struct Small {
    pub plain: Plain,
    board: Box<dyn Board>,
}

impl Small {
    /// `None` if the rules contradict each other.
    pub fn new(plain: Plain) -> Option<Self> {
        let (low, values) = plain.span();
        let board = match (plain.statements.ints.len(), values) {
            (..=64, ..=9) => Sets::<1, 9>::boxed(&plain, low),
            (..=128, ..=12) => Sets::<2, 12>::boxed(&plain, low),
            _ => Sets::<4, 16>::boxed(&plain, low),
        };
        Some(Small { plain, board: board? })
    }

    /// The values that are still open, over all its integers.
    pub fn open_values(&self) -> usize {
        self.board.open_values()
    }

    pub fn cells(&self) -> Grid<Option<u8>> {
        self.board.cells(&self.plain)
    }

    /// Does what [`probe`](crate::search::probe) does.
    pub fn probe(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        self.board.probe(meter)
    }

    /// Hands `visit` each answer, within a `budget` of guesses. With random numbers it guesses by those.
    pub fn search(
        &self,
        budget: u64,
        rng: Option<&mut Rng>,
        meter: &mut Meter,
        visit: Visit,
    ) -> End {
        self.board.search(&mut Search { plain: &self.plain, budget, rng, meter, visit })
    }
}

struct Search<'s, 'r> {
    plain: &'s Plain,
    budget: u64,
    rng: Option<&'r mut Rng>,
    meter: &'s mut Meter,
    visit: Visit<'s>,
}

/// A position, whatever the size of its sets.
trait Board: Send + Sync {
    fn open_values(&self) -> usize;
    fn cells(&self, plain: &Plain) -> Grid<Option<u8>>;
    fn probe(&mut self, meter: &mut Meter) -> Result<(), Halt>;
    fn search(&self, search: &mut Search) -> End;
}

struct Sets<const WORDS: usize, const VALUES: usize> {
    shape: Shape<WORDS>,
    root: Position<WORDS, VALUES>,
}

impl<const WORDS: usize, const VALUES: usize> Sets<WORDS, VALUES> {
    fn boxed(plain: &Plain, low: u8) -> Option<Box<dyn Board>> {
        let (shape, mut root) = Position::<WORDS, VALUES>::of(plain, low).ok()?;
        root.propagate(&shape).ok()?;
        Some(Box::new(Sets { shape, root }))
    }

    /// The cells of the answer; those that are open have some value that is left to them.
    fn answer(&self, position: &Position<WORDS, VALUES>, plain: &Plain) -> Grid<u8> {
        let mut values = [0; super::MOST_INTS];
        for (value, may_have) in (self.shape.low..=u8::MAX).zip(position.may_have) {
            for place in may_have.members() {
                values[place] = value;
            }
        }
        plain.cells.map(|&cell| {
            if cell.is_constant() {
                *cell.values().start()
            } else {
                values[usize::from(cell.place)]
            }
        })
    }

    /// Of the integers with the fewest values, the one that rules out the most.
    fn best_to_guess(&self, position: &Position<WORDS, VALUES>) -> Option<usize> {
        let [_, _, three, four] = position.with_at_least();
        let open = position.open;
        let fewest = [open & !three, open & !four, open].into_iter().find(|set| !set.is_empty())?;
        let reach = |&place: &usize| {
            let peers = self.shape.peers[place] & open;
            position
                .values_of(place)
                .map(|value| (position.may_have[value] & peers).len())
                .sum::<u32>()
        };
        fewest.members().max_by_key(reach)
    }

    fn search_from(&self, position: &Position<WORDS, VALUES>, search: &mut Search) -> End {
        let Some(place) = self.best_to_guess(position) else {
            let flow = (search.visit)(self.answer(position, search.plain));
            return if flow.is_break() { End::Stopped } else { End::Exhausted };
        };
        let mut values = [0; VALUES];
        let mut count = 0;
        for value in position.values_of(place) {
            values[count] = value;
            count += 1;
        }
        if let Some(rng) = &mut search.rng {
            rng.shuffle(&mut values[..count]);
        }
        for &value in &values[..count] {
            if search.budget == 0 {
                return End::OverBudget;
            } else if !search.meter.work(1) {
                return End::Stopped;
            }
            search.budget -= 1;
            let mut next = *position;
            next.assign(&self.shape, place, value);
            if next.propagate(&self.shape).is_ok() {
                let end = self.search_from(&next, search);
                if end != End::Exhausted {
                    return end;
                }
            }
        }
        End::Exhausted
    }

    /// A value that fails, of an integer that has just two.
    fn failing_trial(&self, meter: &mut Meter) -> Result<Option<(usize, usize)>, Halt> {
        let [_, _, three] = self.root.with_at_least();
        // What follows from a harmless trial is harmless too.
        let mut harmless = [Set::<WORDS>::EMPTY; VALUES];
        for place in (self.root.open & !three).members() {
            for value in self.root.values_of(place) {
                if harmless[value].contains(place) {
                    continue;
                } else if !meter.work(1) {
                    return Err(Halt::Limit);
                }
                let mut trial = self.root;
                trial.assign(&self.shape, place, value);
                if trial.propagate(&self.shape).is_err() {
                    return Ok(Some((place, value)));
                }
                for (harmless, may_have) in harmless.iter_mut().zip(trial.may_have) {
                    *harmless = *harmless | may_have & !trial.open;
                }
            }
        }
        Ok(None)
    }
}

impl<const WORDS: usize, const VALUES: usize> Board for Sets<WORDS, VALUES> {
    fn open_values(&self) -> usize {
        self.root.may_have.iter().map(|&set| (set & self.root.open).len() as usize).sum()
    }

    fn cells(&self, plain: &Plain) -> Grid<Option<u8>> {
        let values = self.answer(&self.root, plain);
        Grid::from_fn(values.rows(), values.columns(), |pos| {
            let cell = plain.cells[pos];
            let is_open = !cell.is_constant() && self.root.open.contains(cell.place.into());
            if is_open { None } else { Some(values[pos]) }
        })
    }

    fn probe(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        while let Some((place, value)) = self.failing_trial(meter)? {
            self.root.rule_out(place, value);
            self.root.propagate(&self.shape)?;
        }
        Ok(())
    }

    fn search(&self, search: &mut Search) -> End {
        self.search_from(&self.root, search)
    }
}

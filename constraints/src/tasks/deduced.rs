//! A model with all that follows from its rules without a search, on whichever path it takes.

use std::ops::ControlFlow;

use gridseek::grid::Grid;
use gridseek::{Grade, Meter, Rng};

use crate::model::{Built, Model, Rules, Stated};
use crate::plain::{End, Small};
use crate::search::{GUESSES, Learner, Verdict, probe};
use crate::store::{Halt, Int};

pub(super) struct Deduced {
    form: Form,
    /// That of the last method that it took; `Hard` if cells are left open.
    pub grade: Grade,
}

enum Form {
    Small(Small),
    Built(Box<Built>),
}

pub(super) fn open_cells(cells: &Grid<Int>) -> usize {
    let is_open = |cell: &&Int| cell.literals().any(|lit| lit.variable() > 0);
    cells.cells().iter().filter(is_open).count()
}

impl Deduced {
    /// Deduces by the methods up to those of this grade.
    pub fn new(rules: Rules, most: Grade, meter: &mut Meter) -> Result<Self, Halt> {
        let form = match Model::state(Some(meter), rules).ok_or(Halt::Limit)? {
            Stated::Small(small) => Form::Small(small.ok_or(Halt::Conflict)?),
            Stated::Built(mut built) => {
                built.propagate(Some(meter))?;
                Form::Built(built)
            }
        };
        let mut deduced = Deduced { form, grade: Grade::Easy };
        if deduced.open_values() == 0 {
            return Ok(deduced);
        }
        if most > Grade::Easy {
            match &mut deduced.form {
                Form::Small(small) => small.probe(meter)?,
                Form::Built(built) => probe(&mut built.store, meter)?,
            }
        }
        deduced.grade = if deduced.open_values() == 0 { Grade::Medium } else { Grade::Hard };
        Ok(deduced)
    }

    /// The values that are still open, over all cells of the answer.
    pub fn open_values(&self) -> usize {
        match &self.form {
            Form::Small(small) => small.open_values(),
            Form::Built(built) => {
                let literals =
                    built.store.network.cells.cells().iter().flat_map(|cell| cell.literals());
                literals.filter(|&lit| built.store.values.is_open(lit)).count()
            }
        }
    }

    /// The cells that were open before any deduction.
    pub fn open_at_first(&self) -> usize {
        match &self.form {
            Form::Small(small) => open_cells(&small.plain.cells),
            Form::Built(built) => open_cells(&built.store.network.cells),
        }
    }

    pub fn cells(&self) -> Grid<Option<u8>> {
        match &self.form {
            Form::Small(small) => small.cells(),
            Form::Built(built) => built.store.cells(),
        }
    }

    /// Searches on the fast path, if the model takes that.
    pub fn search_small(
        &self,
        budget: u64,
        rng: Option<&mut Rng>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(Grid<u8>) -> ControlFlow<()>,
    ) -> End {
        match &self.form {
            Form::Small(small) => small.search(budget, rng, meter, visit),
            Form::Built(_) => End::OverBudget,
        }
    }

    /// Up to `most` answers by the fast path, and whether those are all. `None` if that cannot tell.
    pub fn answers(
        &self,
        most: usize,
        rng: Option<&mut Rng>,
        meter: &mut Meter,
    ) -> Option<(Vec<Grid<u8>>, bool)> {
        let mut answers = Vec::new();
        let end = self.search_small(GUESSES, rng, meter, &mut |answer| {
            answers.push(answer);
            if answers.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if end == End::OverBudget { None } else { Some((answers, end == End::Exhausted)) }
    }

    /// `None` at a limit.
    pub fn into_learner(self, rng: Option<&mut Rng>, meter: &mut Meter) -> Option<Learner> {
        let built = match self.form {
            Form::Small(small) => Built::of(&small, Some(meter)).ok()?,
            Form::Built(built) => *built,
        };
        Some(Learner::new(built.store, rng, meter).holding(built.claim))
    }

    /// Looks for an answer other than this one, and near it first, for at most so many `conflicts`.
    pub fn another(self, answer: &Grid<u8>, conflicts: u64, meter: &mut Meter) -> Verdict {
        if let Some((answers, is_all)) = self.answers(2, None, meter) {
            return match answers.into_iter().find(|other| other != answer) {
                Some(other) => Verdict::Answer(other),
                None if is_all => Verdict::Refuted,
                None => Verdict::Undecided,
            };
        }
        let Some(mut learner) = self.into_learner(None, meter) else { return Verdict::Undecided };
        let network = learner.store.network.clone();
        for pos in answer.positions() {
            learner.prefer(network.cells[pos].is(answer[pos]));
        }
        learner.exclude(&answer.map(|&value| Some(value)));
        learner.solve(&[], conflicts, meter)
    }
}

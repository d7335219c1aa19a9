//! Making a puzzle that has one answer.
//!
//! It draws an answer of a blank instance, and takes all the clues that follow from that. While those
//! leave cells open, it changes the answer there. Then it leaves out each clue that is not needed.
//! Each test states the rules anew, so nothing that was learned from a clue outlives it.

use gridseek::grid::{Grid, Pos};
use gridseek::{Error, Grade, Meter, Rng, Settings};

use super::{Rules, deduce, open_values};
use crate::pencil::Pencil;
use crate::search::{Learner, Verdict};

/// The conflicts after which a search is given up: for a first answer, and for any other purpose.
const FIRST_CONFLICTS: u64 = 5000;
const CONFLICTS: u64 = 300;
/// The most rows and columns that one change to an answer frees.
const WINDOW: usize = 4;
/// For each cell, the changes in a row that may leave no fewer values open, before it starts afresh.
const PATIENCE: usize = 10;

pub(crate) fn generate<P: Pencil>(
    settings: &Settings,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<P, Error> {
    let grades = [
        ("any", None),
        ("easy", Some(Grade::Easy)),
        ("medium", Some(Grade::Medium)),
        ("hard", Some(Grade::Hard)),
    ];
    let grade = settings.choice("grade", &grades)?;
    while meter.work(1) {
        let blank = P::blank(settings, rng)?;
        if let Some(puzzle) =
            (Setter { most: grade.unwrap_or(Grade::Hard), rng, meter }).attempt(&blank, grade)
        {
            return Ok(puzzle);
        }
    }
    Err(Error::Stopped)
}

struct Setter<'s> {
    /// The hardest method that a solver may need.
    most: Grade,
    rng: &'s mut Rng,
    meter: &'s mut Meter,
}

/// How far an instance is from having one answer.
struct Doubt {
    open_values: usize,
    cells: Vec<Pos>,
}

impl Setter<'_> {
    fn attempt<P: Pencil>(&mut self, blank: &P, grade: Option<Grade>) -> Option<P> {
        let (mut learner, mut answer) = self.draw_answer(&|model| blank.rules(model))?;
        let mut puzzle = blank.with_clues(&answer, self.rng);
        let (mut doubt, mut idle) = (self.doubt(&|model| puzzle.rules(model), &answer)?, 0);
        while doubt.open_values > 0 {
            (idle < PATIENCE * answer.cells().len() && self.meter.work(1)).then_some(())?;
            let centre = doubt.cells[self.rng.below(doubt.cells.len())];
            let changed = self.change(&mut learner, &answer, centre);
            let rival = blank.with_clues(&changed, self.rng);
            idle += 1;
            if let Some(less) = self
                .doubt(&|model| rival.rules(model), &changed)
                .filter(|it| it.open_values <= doubt.open_values)
            {
                idle *= usize::from(less.open_values == doubt.open_values);
                (puzzle, answer, doubt) = (rival, changed, less);
            }
        }

        let mut clues =
            Vec::from_iter(puzzle.optional_clues().into_iter().flat_map(|clues| clues.positions()));
        self.rng.shuffle(&mut clues);
        // At first most clues can go, so several are tried at once.
        let (mut rest, mut count) = (&clues[..], 1);
        while !rest.is_empty() {
            let (mut rival, tried) = (puzzle.clone(), count.min(rest.len()));
            let clues = rival.optional_clues()?;
            rest[..tried].iter().for_each(|&pos| clues[pos] = None);
            let is_sound = self.is_only(&|model| rival.rules(model), &answer);
            rest = if is_sound || tried == 1 { &rest[tried..] } else { rest };
            (puzzle, count) =
                if is_sound { (rival, count + 1) } else { (puzzle, (count / 4).max(1)) };
            self.meter.work(1).then_some(())?;
        }
        let found = deduce(&|model| puzzle.rules(model), Grade::Hard, self.meter).ok()?.1;
        (grade.is_none_or(|grade| grade == found) && puzzle.check(&answer).is_ok())
            .then_some(puzzle)
    }

    /// A first answer tends to be a plain one, so it is changed all over.
    fn draw_answer(&mut self, rules: Rules) -> Option<(Learner, Grid<u8>)> {
        let store = deduce(rules, Grade::Easy, self.meter).ok()?.0.store;
        let mut learner = Learner::new(store, Some(self.rng), self.meter);
        let Verdict::Answer(mut answer) = learner.solve(&[], FIRST_CONFLICTS, self.meter) else {
            return None;
        };
        let mut centres = Vec::from_iter(answer.positions().chain(answer.positions()));
        self.rng.shuffle(&mut centres);
        for centre in centres {
            answer = self.change(&mut learner, &answer, centre);
            self.meter.work(1).then_some(())?;
        }
        Some((learner, answer))
    }

    /// An answer that differs from this one only near `centre`, if at all.
    fn change(&mut self, learner: &mut Learner, answer: &Grid<u8>, centre: Pos) -> Grid<u8> {
        let mut span = |middle: usize| {
            let length = 1 + self.rng.below(WINDOW);
            let start = middle.saturating_sub(self.rng.below(length));
            start..start + length
        };
        let (rows, columns, network) =
            (span(centre.row), span(centre.column), learner.store.network.clone());
        let (free, kept): (Vec<Pos>, _) = answer
            .positions()
            .partition(|pos| rows.contains(&pos.row) && columns.contains(&pos.column));
        let kept = Vec::from_iter(kept.into_iter().map(|pos| network.cells[pos].is(answer[pos])));
        let mut wishes =
            Vec::from_iter(free.into_iter().flat_map(|pos| network.cells[pos].literals()));
        self.rng.shuffle(&mut wishes);
        match learner.solve_wishing(&kept, &wishes, CONFLICTS, self.meter) {
            Verdict::Answer(changed) => changed,
            _ => answer.clone(),
        }
    }

    /// What the methods allowed leave open; `None` at a limit.
    fn doubt(&mut self, rules: Rules, answer: &Grid<u8>) -> Option<Doubt> {
        let store = deduce(rules, self.most, self.meter).ok()?.0.store;
        let (known, open_values) = (store.cells(), open_values(&store));
        let mut cells = Vec::from_iter(known.positions().filter(|&pos| known[pos].is_none()));
        if self.most == Grade::Hard && open_values > 0 {
            match self.another(Learner::new(store, None, self.meter), answer) {
                Verdict::Refuted => return Some(Doubt { open_values: 0, cells }),
                Verdict::Answer(other) => cells.retain(|&pos| other[pos] != answer[pos]),
                Verdict::Undecided => {}
            }
        }
        Some(Doubt { open_values, cells })
    }

    /// Whether the methods allowed show that there is no other answer.
    fn is_only(&mut self, rules: Rules, answer: &Grid<u8>) -> bool {
        let method = if self.most == Grade::Hard { Grade::Easy } else { self.most };
        deduce(rules, method, self.meter).is_ok_and(|(built, grade): (_, Grade)| {
            grade <= method
                || self.most == Grade::Hard
                    && self.another(Learner::new(built.store, None, self.meter), answer)
                        == Verdict::Refuted
        })
    }

    /// Looks for another answer, near this one first.
    fn another(&mut self, mut learner: Learner, answer: &Grid<u8>) -> Verdict {
        let network = learner.store.network.clone();
        answer.positions().for_each(|pos| learner.prefer(network.cells[pos].is(answer[pos])));
        learner.exclude(&answer.map(|&value| Some(value)));
        learner.solve(&[], CONFLICTS, self.meter)
    }
}

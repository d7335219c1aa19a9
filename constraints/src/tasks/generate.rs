//! Making a puzzle that has one answer.
//!
//! It draws an answer of a blank instance, and takes all the clues that follow from that. While those
//! leave cells open, it changes the answer there. Then it leaves out each clue that is not needed.
//! While the puzzle is too easy, it tries others like it, and keeps those that take more probes.
//! Each test states the rules anew, so nothing that was learned from a clue outlives it.

use gridseek::grid::{Grid, Pos};
use gridseek::{Error, Grade, Meter, Rng, Settings};

use super::deduced::Deduced;
use crate::model::Rules;
use crate::pencil::Pencil;
use crate::search::{Learner, Verdict};

/// The conflicts after which a search is given up: for a first answer, and for any other purpose.
const FIRST_CONFLICTS: u64 = 5000;
const CONFLICTS: u64 = 300;
/// The most rows and columns that one change to an answer frees.
const WINDOW: usize = 4;
/// The cells that get their clues back, for others to be left out instead.
const RESTORED: usize = 6;
/// For each cell, the changes in a row that may gain nothing, before it starts afresh.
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
            (Setter { most: grade.unwrap_or(Grade::Hard), rng, meter, learner: None })
                .attempt(&blank, grade)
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
    /// On the blank instance, once an answer has had to change.
    learner: Option<Learner>,
}

#[derive(Clone)]
struct Draft<P> {
    puzzle: P,
    answer: Grid<u8>,
}

/// How far an instance is from having one answer.
struct Doubt {
    open_values: usize,
    cells: Vec<Pos>,
}

impl Setter<'_> {
    fn attempt<P: Pencil>(&mut self, blank: &P, grade: Option<Grade>) -> Option<P> {
        let answer = self.draw_answer(&|model| blank.rules(model))?;
        let mut draft = self.make_unique(blank, answer)?;
        self.thin_out(&mut draft)?;
        let mut hardness = self.hardness(&draft.puzzle)?;
        let mut idle = 0;
        while grade.is_some_and(|grade| hardness.0 < grade) {
            self.goes_on(&mut idle, &draft)?;
            let Some(rival) = self.vary(blank, &draft) else { continue };
            let its = self.hardness(&rival.puzzle)?;
            idle *= usize::from(its <= hardness);
            (draft, hardness) = if its >= hardness { (rival, its) } else { (draft, hardness) };
        }
        draft.puzzle.check(&draft.answer).is_ok().then_some(draft.puzzle)
    }

    /// Counts one more change that may have gained nothing.
    fn goes_on<P>(&mut self, idle: &mut usize, draft: &Draft<P>) -> Option<()> {
        *idle += 1;
        (*idle < PATIENCE * draft.answer.cells().len() && self.meter.work(1)).then_some(())
    }

    fn draft<P: Pencil>(&mut self, blank: &P, answer: Grid<u8>) -> Draft<P> {
        Draft { puzzle: blank.with_clues(&answer, self.rng), answer }
    }

    /// Changes the answer where its clues leave cells open, until they leave none.
    fn make_unique<P: Pencil>(&mut self, blank: &P, answer: Grid<u8>) -> Option<Draft<P>> {
        let mut draft = self.draft(blank, answer);
        let mut doubt = self.doubt(&|model| draft.puzzle.rules(model), &draft.answer)?;
        let mut idle = 0;
        while doubt.open_values > 0 {
            self.goes_on(&mut idle, &draft)?;
            let centre = doubt.cells[self.rng.below(doubt.cells.len())];
            let changed = self.change(&|model| blank.rules(model), &draft.answer, centre);
            let rival = self.draft(blank, changed);
            let its = self.doubt(&|model| rival.puzzle.rules(model), &rival.answer);
            if let Some(its) = its.filter(|its| its.open_values <= doubt.open_values) {
                idle *= usize::from(its.open_values == doubt.open_values);
                draft = rival;
                doubt = its;
            }
        }
        Some(draft)
    }

    /// Leaves out each clue that is not needed, in a random order.
    fn thin_out<P: Pencil>(&mut self, Draft { puzzle, answer }: &mut Draft<P>) -> Option<()> {
        let Some(clues) = puzzle.optional_clues() else { return Some(()) };
        let mut places = Vec::from_iter(clues.positions().filter(|&pos| clues[pos].is_some()));
        self.rng.shuffle(&mut places);
        // At first most clues can go, so several are tried at once.
        let mut rest = &places[..];
        let mut count = 1;
        while !rest.is_empty() {
            let mut rival = puzzle.clone();
            let tried = count.min(rest.len());
            let clues = rival.optional_clues()?;
            for &pos in rest[..tried].iter() {
                clues[pos] = None;
            }
            if self.is_only(&|model| rival.rules(model), answer) {
                *puzzle = rival;
                rest = &rest[tried..];
                count += 1;
            } else {
                rest = &rest[usize::from(tried == 1)..];
                count = (count / 4).max(1);
            }
            if !self.meter.work(1) {
                return None;
            }
        }
        Some(())
    }

    /// A puzzle much like this one, if that has one answer too: with other clues left out, or else with
    /// a change to the answer.
    fn vary<P: Pencil>(&mut self, blank: &P, draft: &Draft<P>) -> Option<Draft<P>> {
        let rows = draft.answer.rows();
        let columns = draft.answer.columns();
        let places =
            [(); RESTORED].map(|()| Pos::new(self.rng.below(rows), self.rng.below(columns)));
        let mut rival = draft.clone();
        let mut full = self.draft(blank, draft.answer.clone());
        if let Some((clues, all)) = rival.puzzle.optional_clues().zip(full.puzzle.optional_clues())
        {
            for pos in places.into_iter().filter(|&pos| all.get(pos).is_some()) {
                clues[pos] = all[pos];
            }
            self.thin_out(&mut rival)?;
        } else {
            let changed = self.change(&|model| blank.rules(model), &draft.answer, places[0]);
            rival = self.draft(blank, changed);
        }
        self.is_only(&|model| rival.puzzle.rules(model), &rival.answer).then_some(rival)
    }

    /// Its grade, and the probes that it takes.
    fn hardness(&mut self, puzzle: &impl Pencil) -> Option<(Grade, u64)> {
        let before = self.meter.nodes();
        let grade = Deduced::new(&|model| puzzle.rules(model), Grade::Hard, self.meter).ok()?.grade;
        Some((grade, self.meter.nodes() - before))
    }

    /// A learner's first answer tends to be a regular one, so it is changed all over.
    fn draw_answer(&mut self, rules: Rules) -> Option<Grid<u8>> {
        let deduced = Deduced::new(rules, Grade::Easy, self.meter).ok()?;
        if let Some((mut answers, _)) = deduced.answers(1, Some(self.rng), self.meter) {
            return answers.pop();
        }
        let learner = self.learner.insert(deduced.into_learner(Some(self.rng), self.meter)?);
        let Verdict::Answer(mut answer) = learner.solve(&[], FIRST_CONFLICTS, self.meter) else {
            return None;
        };
        let mut centres = Vec::from_iter(answer.positions().chain(answer.positions()));
        self.rng.shuffle(&mut centres);
        for centre in centres {
            answer = self.change(rules, &answer, centre);
            if !self.meter.work(1) {
                return None;
            }
        }
        Some(answer)
    }

    /// An answer to the `blank` instance that differs from this one only near `centre`, if at all.
    fn change(&mut self, blank: Rules, answer: &Grid<u8>, centre: Pos) -> Grid<u8> {
        if self.learner.is_none()
            && let Ok(deduced) = Deduced::new(blank, Grade::Easy, self.meter)
        {
            self.learner = deduced.into_learner(Some(self.rng), self.meter);
        }
        let Some(learner) = &mut self.learner else { return answer.clone() };
        let mut span = |middle: usize| {
            let length = 1 + self.rng.below(WINDOW);
            let start = middle.saturating_sub(self.rng.below(length));
            start..start + length
        };
        let rows = span(centre.row);
        let columns = span(centre.column);
        let network = learner.store.network.clone();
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
        let deduced = Deduced::new(rules, self.most, self.meter).ok()?;
        let known = deduced.cells();
        let open_values = deduced.open_values();
        let mut cells = Vec::from_iter(known.positions().filter(|&pos| known[pos].is_none()));
        if self.most == Grade::Hard && open_values > 0 {
            match deduced.another(answer, CONFLICTS, self.meter) {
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
        let Ok(deduced) = Deduced::new(rules, method, self.meter) else { return false };
        if deduced.grade <= method {
            return true;
        }
        self.most == Grade::Hard
            && deduced.another(answer, CONFLICTS, self.meter) == Verdict::Refuted
    }
}

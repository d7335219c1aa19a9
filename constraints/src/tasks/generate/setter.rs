//! The steps from a solved grid to a puzzle of the grade and difficulty that were ordered.

use gridseek::grid::{Grid, Pos};
use gridseek::{Grade, Meter, Rng};

use super::order::Order;
use crate::model::Rules;
use crate::pencil::Pencil;
use crate::search::{Learner, Verdict};
use crate::tasks::deduced::Deduced;
use crate::tasks::difficulty;

/// The conflicts after which a search is given up: for a first answer, and for any other purpose.
const FIRST_CONFLICTS: u64 = 5000;
const CONFLICTS: u64 = 300;
/// The most rows and columns that one change to an answer frees.
const WINDOW: usize = 4;
/// The orbits that get their clues back, for others to be left out instead.
const RESTORED: usize = 4;
/// For each cell, the changes in a row that may gain nothing, before it starts afresh.
const PATIENCE: usize = 10;

/// An easy puzzle gets back one in so many of the clues that it could do without.
const SPARE_SHARE: usize = 5;

pub(super) struct Setter<'s> {
    order: &'s Order,
    /// Whether it may change the answer.
    may_change: bool,
    rng: &'s mut Rng,
    pub meter: &'s mut Meter,
    /// On the blank instance, once an answer has had to change.
    learner: Option<Learner>,
}

/// How far a puzzle is from what was ordered.
#[derive(Clone, Copy)]
struct Distance {
    /// The grades that it lies below, and how far its difficulty lies outside the range.
    grades: u8,
    difficulty: u64,
    is_too_hard: bool,
    /// The probes that it takes. More of them lead toward the next grade.
    probes: u64,
}

impl Distance {
    /// Lower is nearer.
    fn rank(self) -> (u8, u64, u64) {
        (self.grades, self.difficulty, if self.grades > 0 { u64::MAX - self.probes } else { 0 })
    }
}

#[derive(Clone)]
pub(super) struct Draft<P> {
    pub puzzle: P,
    answer: Grid<u8>,
}

/// How far an instance is from having one answer.
struct Doubt {
    open_values: usize,
    cells: Vec<Pos>,
}

impl<'s> Setter<'s> {
    pub fn new(order: &'s Order, may_change: bool, rng: &'s mut Rng, meter: &'s mut Meter) -> Self {
        Setter { order, may_change, rng, meter, learner: None }
    }

    /// Takes a unique puzzle with all its clues to the grade and the difficulty that were ordered.
    pub fn finish<P: Pencil>(&mut self, blank: &P, mut draft: Draft<P>) -> Option<P> {
        let spared = self.thin_out(&mut draft)?;
        if self.order.grade == Some(Grade::Easy) {
            self.restore(blank, &mut draft, spared.div_ceil(SPARE_SHARE));
        }
        let mut distance = self.distance(&draft.puzzle)?;
        let mut idle = 0;
        while distance.grades > 0 || distance.difficulty > 0 {
            self.goes_on(&mut idle, &draft)?;
            let Some(rival) = self.vary(blank, &draft, distance.is_too_hard) else { continue };
            let its = self.distance(&rival.puzzle)?;
            if its.rank() < distance.rank() {
                idle = 0;
            }
            if its.rank() <= distance.rank() {
                draft = rival;
                distance = its;
            }
        }
        draft.puzzle.check(&draft.answer).is_ok().then_some(draft.puzzle)
    }

    /// Counts one more change that may have gained nothing.
    fn goes_on<P>(&mut self, idle: &mut usize, draft: &Draft<P>) -> Option<()> {
        *idle += 1;
        (*idle < PATIENCE * draft.answer.cells().len() && self.meter.work(1)).then_some(())
    }

    pub fn draft<P: Pencil>(&mut self, blank: &P, answer: Grid<u8>) -> Draft<P> {
        Draft { puzzle: blank.with_clues(&answer, self.rng), answer }
    }

    /// Changes the answer where its clues leave cells open, until they leave none.
    pub fn make_unique<P: Pencil>(&mut self, blank: &P, answer: Grid<u8>) -> Option<Draft<P>> {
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
                if its.open_values < doubt.open_values {
                    idle = 0;
                }
                draft = rival;
                doubt = its;
            }
        }
        Some(draft)
    }

    /// The orbits whose cells have clues, or else lack some, in a random order.
    fn orbits(&mut self, clues: &Grid<Option<u8>>, have_clues: bool) -> Vec<[Pos; 2]> {
        let all =
            clues.positions().map(|pos| self.order.orbit(pos, (clues.rows(), clues.columns())));
        let is_wanted = |[one, other]: &[Pos; 2]| {
            one <= other && (clues[*one].is_some() || clues[*other].is_some()) == have_clues
        };
        let mut orbits = Vec::from_iter(all.filter(is_wanted));
        self.rng.shuffle(&mut orbits);
        orbits
    }

    /// Puts the clues of so many orbits back. Returns whether there are optional clues.
    fn restore<P: Pencil>(&mut self, blank: &P, draft: &mut Draft<P>, count: usize) -> bool {
        let Some(clues) = draft.puzzle.optional_clues() else { return false };
        let mut full = blank.with_clues(&draft.answer, self.rng);
        let Some(all) = full.optional_clues() else { return false };
        for pos in self.orbits(clues, false).into_iter().take(count).flatten() {
            clues[pos] = all[pos];
        }
        true
    }

    /// Leaves out each orbit of clues that is not needed. Returns how many.
    fn thin_out<P: Pencil>(&mut self, Draft { puzzle, answer }: &mut Draft<P>) -> Option<usize> {
        let Some(clues) = puzzle.optional_clues() else { return Some(0) };
        let places = self.orbits(clues, true);
        let mut spared = 0;
        // At first most clues can go, so several are tried at once.
        let mut rest = &places[..];
        let mut count = 1;
        while !rest.is_empty() {
            let mut rival = puzzle.clone();
            let tried = count.min(rest.len());
            let clues = rival.optional_clues()?;
            for &pos in rest[..tried].as_flattened() {
                clues[pos] = None;
            }
            if self.is_only(&|model| rival.rules(model), answer) {
                *puzzle = rival;
                spared += tried;
                rest = &rest[tried..];
                count += 1;
            } else {
                if tried == 1 {
                    rest = &rest[1..];
                }
                count = (count / 4).max(1);
            }
            if !self.meter.work(1) {
                return None;
            }
        }
        Some(spared)
    }

    /// A puzzle much like this one, if that has one answer too: with a clue more if it `is_too_hard`, with
    /// other clues left out, or else with a change to the answer.
    fn vary<P: Pencil>(
        &mut self,
        blank: &P,
        draft: &Draft<P>,
        is_too_hard: bool,
    ) -> Option<Draft<P>> {
        let mut rival = draft.clone();
        if self.restore(blank, &mut rival, if is_too_hard { 1 } else { RESTORED }) {
            if !is_too_hard {
                self.thin_out(&mut rival)?;
            }
        } else if self.may_change {
            let centre = Pos::new(
                self.rng.below(draft.answer.rows()),
                self.rng.below(draft.answer.columns()),
            );
            let changed = self.change(&|model| blank.rules(model), &draft.answer, centre);
            rival = self.draft(blank, changed);
        } else {
            return None;
        }
        self.is_only(&|model| rival.puzzle.rules(model), &rival.answer).then_some(rival)
    }

    fn distance(&mut self, puzzle: &impl Pencil) -> Option<Distance> {
        let rules: Rules = &|model| puzzle.rules(model);
        let before = self.meter.nodes();
        let grade = Deduced::new(rules, Grade::Hard, self.meter).ok()?.grade;
        let probes = self.meter.nodes() - before;
        let grades =
            self.order.grade.map_or(0, |wanted| (wanted as u8).saturating_sub(grade as u8));
        let mut distance = Distance { grades, difficulty: 0, is_too_hard: false, probes };
        if grades == 0
            && let Some(range) = &self.order.difficulty
        {
            let difficulty = difficulty(rules, grade, self.meter)?;
            distance.difficulty =
                difficulty.abs_diff(difficulty.clamp(*range.start(), *range.end()));
            distance.is_too_hard = difficulty > *range.end();
        }
        Some(distance)
    }

    /// A learner's first answer tends to be a regular one, so it is changed all over.
    pub fn draw_answer(&mut self, rules: Rules) -> Option<Grid<u8>> {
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
        let deduced = Deduced::new(rules, self.order.most(), self.meter).ok()?;
        let known = deduced.cells();
        let open_values = deduced.open_values();
        let mut cells = Vec::from_iter(known.positions().filter(|&pos| known[pos].is_none()));
        if self.order.most() == Grade::Hard && open_values > 0 {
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
        let method = if self.order.most() == Grade::Hard { Grade::Easy } else { self.order.most() };
        let Ok(deduced) = Deduced::new(rules, method, self.meter) else { return false };
        if deduced.grade <= method {
            return true;
        }
        self.order.most() == Grade::Hard
            && deduced.another(answer, CONFLICTS, self.meter) == Verdict::Refuted
    }
}

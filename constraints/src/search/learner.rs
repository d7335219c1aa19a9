//! Conflict-driven clause learning (Marques-Silva and Sakallah, 1996), with restarts.

use gridseek::grid::Grid;
use gridseek::{Claim, Meter, Rng};

use super::activity::Activity;
use super::analysis::Analysis;
use crate::store::{Halt, Lit, Reason, Store};

/// The conflicts before the first restart. Later runs follow Luby's schedule.
const RESTART_UNIT: u64 = 100;
/// The learned clauses that are kept at first, and how many more after each clear-out.
const FIRST_ROOM: usize = 2000;
const MORE_ROOM: usize = 300;
/// About what a learner holds for a variable, beside its store.
const VARIABLE_BYTES: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Verdict {
    Answer(Grid<u8>),
    /// There is none, at least under the assumptions.
    Refuted,
    /// A limit came, or the conflicts allowed are used up.
    Undecided,
}

pub(crate) struct Learner {
    pub store: Store,
    activity: Activity,
    analysis: Analysis,
    /// For each variable, the literal that held last. A choice takes that again.
    phases: Vec<Lit>,
    /// Knuth's pair for Luby's schedule, and the conflicts until the next restart.
    luby: (u64, u64),
    until_restart: u64,
    /// The assumptions of the last search. Those that the next one shares need not be made again.
    assumed: Vec<Lit>,
    room: usize,
    is_refuted: bool,
    /// The bytes of the store before anything was learned, and the claim for what it has grown by.
    first_bytes: usize,
    claim: Option<Claim>,
    _model: Option<Claim>,
    is_short_of_memory: bool,
}

impl Learner {
    /// A learner on a store at its root, with all consequences drawn. With random numbers it makes its
    /// first choices by those.
    pub fn new(mut store: Store, mut rng: Option<&mut Rng>, meter: &Meter) -> Self {
        store.tidy(usize::MAX);
        let variables = store.values.variables();
        let mut phases = Vec::from_iter((0..variables).map(|it| !Lit::of(it)));
        let mut scores = vec![0.0; variables];
        // The cells of the answer come first, and to give one a value says more than to rule one out.
        for lit in store.network.cells.cells().iter().flat_map(|cell| cell.literals()) {
            scores[lit.variable()] = rng.as_mut().map_or(0.5, |rng| rng.unit() as f32);
            if rng.as_mut().is_none_or(|rng| lit == Lit::of(lit.variable()) && rng.below(2) == 0) {
                phases[lit.variable()] = lit;
            }
        }
        let mut activity = Activity::new(scores);
        for it in (0..variables).filter(|&it| store.values.is_open(Lit::of(it))) {
            activity.insert(it);
        }
        Learner {
            first_bytes: store.bytes(),
            _model: None,
            is_short_of_memory: false,
            store,
            activity,
            analysis: Analysis::new(variables),
            phases,
            luby: (1, 1),
            until_restart: RESTART_UNIT,
            assumed: Vec::new(),
            room: FIRST_ROOM,
            is_refuted: false,
            claim: meter.claim(0),
        }
    }

    /// The same learner, which keeps the `claim` for its model as long as it lives.
    pub fn holding(self, claim: Option<Claim>) -> Self {
        Learner { _model: claim, ..self }
    }

    /// A copy of its store at the root, with what it has learned.
    pub fn root(&mut self) -> Store {
        self.go_back(0);
        self.store.clone()
    }

    /// The memory of another learner on that, which holds its clauses twice while it tidies them.
    pub fn bytes_of_a_copy(&self) -> usize {
        2 * self.store.bytes() + VARIABLE_BYTES * self.store.values.variables()
    }

    /// Makes choices take this literal, until the search has reason to do otherwise.
    pub fn prefer(&mut self, lit: Lit) {
        self.phases[lit.variable()] = lit;
    }

    /// From now on, only answers count that differ from `answer` in one of the cells that it gives.
    pub fn exclude(&mut self, answer: &Grid<Option<u8>>) {
        self.go_back(0);
        let Store { network, values, clauses, .. } = &mut self.store;
        let cells = network.cells.cells().iter().zip(answer.cells());
        let mut clause =
            Vec::from_iter(cells.filter_map(|(cell, value)| Some(!cell.is((*value)?))));
        clause.retain(|&lit| !values.is_true(!lit));
        clause.sort_unstable();
        clause.dedup();
        match clause[..] {
            _ if clause.iter().any(|&lit| values.is_true(lit)) => {}
            [] => self.is_refuted = true,
            [lit] => _ = values.assign(lit, Reason::Choice),
            _ => _ = clauses.learn(&clause, None),
        }
    }

    /// Looks for an answer in which the `assumptions` hold, for at most so many `conflicts`.
    pub fn solve(&mut self, assumptions: &[Lit], conflicts: u64, meter: &mut Meter) -> Verdict {
        self.solve_wishing(assumptions, &[], conflicts, meter)
    }

    /// The same, and after the assumptions it chooses each of `wishes` that is still open.
    pub fn solve_wishing(
        &mut self,
        assumptions: &[Lit],
        wishes: &[Lit],
        mut conflicts: u64,
        meter: &mut Meter,
    ) -> Verdict {
        let shared =
            self.assumed.iter().zip(assumptions).take_while(|(old, new)| old == new).count();
        self.go_back(shared as u32);
        self.assumed.clear();
        self.assumed.extend_from_slice(assumptions);
        let mut result = self.store.propagate(Some(meter));
        while !self.is_refuted {
            result = match result {
                Err(Halt::Conflict) => {
                    conflicts = conflicts.saturating_sub(1);
                    self.learn(meter)
                }
                _ if result.is_err() || conflicts == 0 || !meter.work(1) => {
                    return Verdict::Undecided;
                }
                _ if self.until_restart == 0 => {
                    self.restart(meter);
                    Ok(())
                }
                _ => match assumptions
                    .get(self.store.values.level as usize)
                    .copied()
                    .or_else(|| self.next_choice(wishes))
                {
                    Some(lit) if self.store.values.is_true(!lit) => break,
                    Some(lit) => self.store.choose(lit, Some(meter)),
                    None => {
                        return Verdict::Answer(self.store.cells().map(|value| value.unwrap_or(0)));
                    }
                },
            };
        }
        Verdict::Refuted
    }

    /// Adds to the `assumptions` under which an `answer` was just found, until they settle all its cells.
    pub(super) fn assume_rest(&mut self, answer: &Grid<u8>, assumptions: &mut Vec<Lit>) {
        self.go_back(assumptions.len() as u32);
        let network = self.store.network.clone();
        for (cell, &value) in network.cells.cells().iter().zip(answer.cells()) {
            let lit = cell.is(value);
            if self.store.values.is_open(lit) {
                assumptions.push(lit);
                self.store.choose(lit, None).expect("an answer breaks no rule");
            }
        }
        self.assumed.clone_from(assumptions);
    }

    fn next_choice(&mut self, wishes: &[Lit]) -> Option<Lit> {
        let values = &self.store.values;
        let candidates = std::iter::from_fn(|| self.activity.pop());
        let mut lits =
            wishes.iter().copied().chain(candidates.map(|variable| self.phases[variable]));
        if values.is_complete() { None } else { lits.find(|&lit| values.is_open(lit)) }
    }

    /// Learns from a conflict, goes back to where the new clause tells something, and draws that.
    fn learn(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let Some((level, glue)) = self.analysis.learn(&mut self.store, &mut self.activity) else {
            self.is_refuted = true;
            return Ok(());
        };
        self.go_back(level);
        self.activity.decay();
        self.until_restart = self.until_restart.saturating_sub(1);
        let clause = &self.analysis.clause;
        let store = &mut self.store;
        let reason = if clause.len() > 1 {
            Reason::Clause(store.clauses.learn(clause, Some(glue)))
        } else {
            Reason::Choice
        };
        store.values.assign(clause[0], reason)?;
        if !self.claim_growth() {
            self.is_short_of_memory = true;
            self.until_restart = 0;
        }
        self.store.propagate(Some(meter))
    }

    /// Returns whether the memory limit allows for what the store has grown by. Clearing out holds the
    /// clauses twice.
    fn claim_growth(&mut self) -> bool {
        let bytes = 2 * self.store.bytes().saturating_sub(self.first_bytes);
        self.claim.as_mut().is_none_or(|claim| claim.cover(bytes))
    }

    fn restart(&mut self, meter: &mut Meter) {
        self.go_back(0);
        let (count, length) = self.luby;
        self.luby = if count & count.wrapping_neg() == length {
            (count + 1, 1)
        } else {
            (count, 2 * length)
        };
        self.until_restart = RESTART_UNIT * self.luby.1;
        let learned = self.store.clauses.learned;
        if std::mem::take(&mut self.is_short_of_memory) {
            self.store.tidy(learned / 2);
            if learned <= 1 && !self.claim_growth() {
                meter.require(usize::MAX);
            }
        } else if learned > self.room {
            self.store.tidy(learned / 2);
            self.room += MORE_ROOM;
        }
    }

    #[inline]
    fn go_back(&mut self, level: u32) {
        for &lit in self.store.since(level) {
            self.phases[lit.variable()] = lit;
            self.activity.insert(lit.variable());
        }
        self.store.go_back(level);
    }
}

//! Stating rules: variables, clauses and propagators. The other constraints are built from those.

use std::fmt::Display;
use std::ops::RangeInclusive;

use gridseek::grid::Grid;
use gridseek::{Claim, Meter};

use crate::plain::{MOST_INTS, Plain, Small, Statements};
use crate::rule::{Focus, ONE_VALUE, Place, Rulebook};
use crate::store::{
    Clauses, Entry, Halt, Int, Lists, Lit, Network, PROPAGATOR, Propagator, Reason, Slots, Store,
    Values,
};

/// About what a search holds for a variable, and for a literal in a constraint.
const VARIABLE_BYTES: usize = 128;
const LITERAL_BYTES: usize = 32;

/// States the rules of one instance, and returns the cells of its answer.
pub(crate) type Rules<'r> = &'r dyn Fn(&mut Model) -> Grid<Int>;

/// The rules of one instance, while they are being stated.
pub struct Model<'m> {
    variables: usize,
    /// The literals that hold outright, each with its rule.
    facts: Vec<(Lit, u32)>,
    clauses: Clauses,
    groups: Vec<Lit>,
    propagators: Vec<Entry>,
    wakes: Vec<(Lit, u32)>,
    slots: Vec<u32>,
    pub(crate) edges: Vec<Grid<[Lit; 2]>>,
    /// Only if the rules are to be put into words.
    book: Option<Rulebook<'m>>,
    limits: Option<(&'m mut Meter, Claim)>,
    bytes: usize,
    /// Whether a limit has come. From then on nothing is added.
    pub(crate) has_stopped: bool,
    sorted: Vec<Lit>,
    /// What is only written down, as long as the model may turn out to be plain.
    pub(crate) deferred: Option<Statements>,
}

/// A model as it has been stated.
pub(crate) enum Stated {
    /// `None` if its rules contradict each other.
    Small(Option<Small>),
    Built(Box<Built>),
}

/// A model that is complete, with no consequence drawn yet.
pub(crate) struct Built {
    pub store: Store,
    /// Whether two of its facts clash.
    pub is_refuted: bool,
    pub claim: Option<Claim>,
}

impl Built {
    /// The clauses of a small model, with their consequences drawn.
    pub fn of(small: &Small, mut meter: Option<&mut Meter>) -> Result<Self, Halt> {
        let mut built = Model::build(meter.as_deref_mut(), None, &|model| small.plain.rules(model))
            .ok_or(Halt::Limit)?;
        built.propagate(meter)?;
        Ok(built)
    }

    pub fn propagate(&mut self, meter: Option<&mut Meter>) -> Result<(), Halt> {
        if self.is_refuted { Err(Halt::Conflict) } else { self.store.propagate(meter) }
    }
}

impl<'m> Model<'m> {
    /// The model that `rules` states, for the fast path if it fits that. `None` if a limit of the `meter`
    /// comes first.
    pub(crate) fn state(meter: Option<&'m mut Meter>, rules: Rules) -> Option<Stated> {
        let mut model = Model { deferred: Some(Statements::with_room()), ..Model::new(meter) };
        let mut cells = rules(&mut model);
        if let Some(statements) = model.deferred.take() {
            let facts = model.facts.iter().map(|fact| fact.0).collect();
            let plain = Plain { statements, facts, cells };
            if plain.is_small() {
                return Some(Stated::Small(Small::new(plain)));
            }
            cells = plain.cells;
            model.deferred = Some(plain.statements);
            model.stop_deferring();
        }
        Some(Stated::Built(model.finish(cells)?.into()))
    }

    /// The same as clauses and propagators. With a `focus` it keeps its rules in words.
    pub(crate) fn build(
        meter: Option<&'m mut Meter>,
        focus: Option<Focus<'m>>,
        rules: Rules,
    ) -> Option<Built> {
        let mut model = Model { book: focus.map(Rulebook::new), ..Model::new(meter) };
        let cells = rules(&mut model);
        model.finish(cells)
    }

    fn new(meter: Option<&'m mut Meter>) -> Self {
        Model {
            variables: 1,
            facts: Vec::new(),
            clauses: Clauses::default(),
            groups: Vec::new(),
            propagators: Vec::new(),
            wakes: Vec::new(),
            slots: Vec::new(),
            edges: Vec::new(),
            book: None,
            limits: meter.and_then(|meter| meter.claim(0).map(|claim| (meter, claim))),
            bytes: 0,
            has_stopped: false,
            sorted: Vec::new(),
            deferred: None,
        }
    }

    /// Turns what is only written down into clauses.
    #[inline]
    pub(crate) fn stop_deferring(&mut self) {
        if let Some(statements) = self.deferred.take() {
            self.spell_out(&statements);
        }
    }

    fn spell_out(&mut self, statements: &Statements) {
        for &int in &statements.ints {
            self.one_value(int);
        }
        for unit in statements.units() {
            self.all_different(unit.iter().copied());
        }
    }

    fn finish(mut self, cells: Grid<Int>) -> Option<Built> {
        if !self.spend(0, VARIABLE_BYTES * self.variables) {
            return None;
        }
        let Model {
            variables,
            facts,
            mut clauses,
            groups,
            propagators,
            wakes,
            slots,
            edges,
            book,
            limits,
            ..
        } = self;
        let mut values = Values::new(variables);
        let is_refuted =
            facts.iter().any(|&(lit, rule)| values.assign(lit, Reason::Given(rule)).is_err());
        clauses.watch_all(2 * variables);
        let wakes = Lists::new(2 * variables, &wakes, 0);
        let rules = book.map_or(Vec::new(), |book| book.rules);
        let network = Network { cells, edges, groups, propagators, wakes, rules };
        let claim = limits.map(|limits| limits.1);
        Some(Built { store: Store::new(network, values, clauses, slots), is_refuted, claim })
    }

    /// Reports a constraint on so many `literals`, and more `bytes`. Returns whether to go on.
    #[inline]
    pub(crate) fn spend(&mut self, literals: usize, bytes: usize) -> bool {
        self.bytes += LITERAL_BYTES * literals + bytes;
        if !self.has_stopped
            && let Some((meter, claim)) = &mut self.limits
        {
            let fits = claim.cover(self.bytes) || meter.require(self.bytes).is_some();
            self.has_stopped = !meter.scanned(8 * literals) || !fits;
        }
        !self.has_stopped
    }

    /// Says in words what the constraints after this one stand for. `show --steps` quotes it.
    pub fn rule(&mut self, words: impl Display) {
        if let Some(book) = &mut self.book {
            book.turn_to(words.to_string(), None);
        }
    }

    /// The same, for a rule that stems from one clue: that in a cell, or that of a [row or column](Place).
    pub fn clue(&mut self, place: impl Into<Place>, words: impl Display) {
        if let Some(book) = &mut self.book {
            book.turn_to(words.to_string(), Some(place.into()));
        }
    }

    /// States a part of a constraint under rules of its own, and then goes on with the current one.
    pub(crate) fn aside(&mut self, state: impl FnOnce(&mut Self)) {
        let current = self.current_rule();
        state(self);
        self.return_to(current);
    }

    fn return_to(&mut self, rule: u32) {
        if let Some(book) = &mut self.book {
            book.current = rule;
        }
    }

    /// States a part of the current rule that holds even without its clue.
    pub(crate) fn despite_dropped_clue(&mut self, state: impl FnOnce(&mut Self)) {
        let clue = self.book.as_ref().and_then(|book| book.rules[book.current as usize].clue);
        self.aside(|model| {
            if clue.is_some_and(|clue| model.drops(clue)) {
                model.return_to(ONE_VALUE);
            }
            state(model);
        });
    }

    /// Whether this model is to do without a clue.
    pub(crate) fn drops(&self, clue: Place) -> bool {
        self.book.as_ref().is_some_and(|book| book.drops(clue))
    }

    fn current_rule(&self) -> u32 {
        self.book.as_ref().map_or(0, |book| book.current)
    }

    /// A new Boolean variable.
    pub fn boolean(&mut self) -> Lit {
        self.stop_deferring();
        self.variables += 1;
        Lit::of(self.variables - 1)
    }

    /// A grid of them.
    pub fn booleans(&mut self, rows: usize, columns: usize) -> Grid<Lit> {
        Grid::from_fn(rows, columns, |_| self.boolean())
    }

    /// A new integer that has one of these `values`.
    pub fn integer(&mut self, values: RangeInclusive<u8>) -> Int {
        // A given number needs a variable only so that the steps can name it as a reason.
        if values.len() == 1 && self.book.is_none() {
            return Int::constant(*values.start());
        }
        let mut int = Int::new(Lit::of(self.variables), values.clone());
        self.variables += values.len();
        if let Some(Statements { ints, .. }) = &mut self.deferred
            && ints.len() < MOST_INTS
            && !values.is_empty()
        {
            int.place = ints.len() as u8;
            ints.push(int);
        } else {
            self.stop_deferring();
            self.one_value(int);
        }
        int
    }

    fn one_value(&mut self, int: Int) {
        self.aside(|model| {
            model.return_to(ONE_VALUE);
            model.clause(int.literals());
            model.group(int.literals());
        });
    }

    /// A grid of them.
    pub fn integers(
        &mut self,
        rows: usize,
        columns: usize,
        values: RangeInclusive<u8>,
    ) -> Grid<Int> {
        Grid::from_fn(rows, columns, |_| self.integer(values.clone()))
    }

    /// `lit` holds.
    pub fn fix(&mut self, lit: Lit) {
        if self.book.as_mut().is_none_or(|book| book.admits(&[lit])) {
            self.facts.push((lit, self.current_rule()));
        }
    }

    /// At least one of `lits` holds.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        if self.has_stopped {
            return;
        }
        self.stop_deferring();
        self.sorted.clear();
        self.sorted.extend(lits.into_iter().filter(|&lit| lit != Lit::FALSE));
        self.add_clause();
    }

    fn add_clause(&mut self) {
        self.sorted.sort_unstable();
        self.sorted.dedup();
        let always_holds = self.sorted.first() == Some(&Lit::TRUE)
            || self.sorted.windows(2).any(|pair| pair[0] == !pair[1]);
        if always_holds {
            return;
        }
        match self.sorted[..] {
            [] => self.fix(Lit::FALSE),
            [lit] => self.fix(lit),
            _ => {
                let is_kept = self.book.as_mut().is_none_or(|book| book.admits(&self.sorted));
                if is_kept && self.spend(self.sorted.len(), 0) {
                    self.clauses.add(&self.sorted, self.current_rule());
                }
            }
        }
    }

    /// At most one of `lits` holds. They must be different variables.
    pub(crate) fn group(&mut self, lits: impl IntoIterator<Item = Lit>) {
        if self.has_stopped {
            return;
        }
        self.stop_deferring();
        let start = self.groups.len();
        self.groups.extend([Lit(self.current_rule()), Lit(0)].into_iter().chain(lits));
        if self.book.as_mut().is_some_and(|book| !book.admits(&self.groups[start + 2..])) {
            return self.groups.truncate(start);
        }
        self.wakes.extend(self.groups[start + 2..].iter().map(|&lit| (lit, start as u32)));
        self.groups[start + 1] = Lit((self.groups.len() - start - 2) as u32);
        self.spend(self.groups.len() - start, 0);
    }

    /// Adds a constraint of your own.
    pub fn add(&mut self, propagator: impl Propagator) {
        self.add_boxed(Box::new(propagator));
    }

    fn add_boxed(&mut self, propagator: Box<dyn Propagator>) {
        self.stop_deferring();
        let mut watched = propagator.watched();
        let size = watched.len();
        let is_kept = self.book.as_mut().is_none_or(|book| book.admits(&watched));
        if !is_kept || !self.spend(size, 0) {
            return;
        }
        watched.sort_unstable();
        watched.dedup();
        // With a variable in two places, its deductions in one are news in the other.
        let is_idempotent = propagator.is_idempotent() && watched.len() == size;
        let number = PROPAGATOR | self.propagators.len() as u32;
        let is_slow = propagator.is_slow();
        self.wakes.extend(watched.into_iter().map(|lit| (lit, number)));
        let rule = self.current_rule();
        let seen = self.slots([0]);
        self.propagators.push(Entry { propagator, rule, seen, size, is_slow, is_idempotent });
    }

    /// Slots in which a propagator keeps numbers, at first these.
    pub fn slots(&mut self, numbers: impl IntoIterator<Item = u32>) -> Slots {
        let first = self.slots.len();
        self.slots.extend(numbers);
        Slots(first)
    }
}

//! The deductions one at a time, in words.

use std::collections::{BTreeSet, HashMap, HashSet};

use gridseek::grid::{Grid, Picture, Pos};
use gridseek::{Meter, Violation};

use super::examine::shared_cells;
use crate::model::{Model, Rules};
use crate::search::{Learner, probes};
use crate::store::{Lit, Network, Reason, Store};

/// Reasons that show in no cell are traced back through so many others.
const MOST_TRACED: usize = 200;

type Draw<'d> = &'d dyn Fn(&Grid<Option<u8>>) -> Picture;
type Check<'c> = &'c dyn Fn(&Grid<u8>) -> Result<(), Violation>;

/// What a literal shows.
#[derive(Clone, Copy)]
enum Fact {
    Value(Pos, u8),
    /// The edge between two points, and whether it is drawn.
    Edge([Pos; 2], bool),
}

struct Narrator<'n> {
    store: Store,
    facts: HashMap<Lit, Vec<Fact>>,
    describe: &'n dyn Fn(u8) -> String,
    /// Whether the points of the edges are the corners of the cells.
    has_corners: bool,
    /// How many cells of the answer a cell of the board is from the next: 2 in a lattice of edges, else 1.
    scale: usize,
    /// What is shown so far, from so much of the trail.
    cells: Grid<Option<u8>>,
    borders: Vec<[Pos; 2]>,
    told: usize,
    steps: usize,
    draw: Draw<'n>,
    show: &'n mut dyn FnMut(Picture),
}

pub(crate) fn steps(
    rules: Rules,
    describe: &dyn Fn(u8) -> String,
    (draw, check): (Draw, Check),
    show: &mut dyn FnMut(Picture),
) {
    let Some(built) = Model::build(None, true, rules) else { return };
    let network = built.store.network.clone();
    let corners = (network.cells.rows() + 1, network.cells.columns() + 1);
    let has_corners = network.edges.iter().all(|edges| (edges.rows(), edges.columns()) == corners);
    let is_lattice = |edges: &Grid<_>| (2 * edges.rows(), 2 * edges.columns()) == corners;
    let scale = 1 + usize::from(network.edges.iter().any(is_lattice));
    let facts = facts_by_literal(&network);
    let cells = network.cells.map(|cell| {
        cell.values().find(|&value| cell.values().len() == 1 || cell.is(value) == Lit::TRUE)
    });
    let mut narrator = Narrator {
        store: built.store,
        facts,
        describe,
        has_corners,
        scale,
        cells,
        borders: Vec::new(),
        told: 0,
        steps: 0,
        draw,
        show,
    };
    let ending = if built.is_refuted {
        Err("The clues contradict each other".into())
    } else {
        narrator.deduce()
    };
    let is_full = narrator.cells.cells().iter().all(Option::is_some);
    let verdict = is_full.then(|| check(&narrator.cells.map(|cell| cell.unwrap_or(0))));
    let words = match (ending, verdict) {
        (Err(fault), _) => format!("There is no answer. {fault}"),
        (_, Some(Err(fault))) => {
            format!("The checker rejects this, which is a bug in the plugin: {fault}")
        }
        (Ok(words), _) => words,
    };
    narrator.tell(&words, []);
}

/// What each literal shows. One integer may stand in several cells.
fn facts_by_literal(network: &Network) -> HashMap<Lit, Vec<Fact>> {
    let mut facts = HashMap::<Lit, Vec<Fact>>::new();
    for pos in network.cells.positions() {
        for value in network.cells[pos].values() {
            facts.entry(network.cells[pos].is(value)).or_default().push(Fact::Value(pos, value));
        }
    }
    for edges in &network.edges {
        for at in edges.positions() {
            let ends = [Pos::new(at.row, at.column + 1), Pos::new(at.row + 1, at.column)];
            for (edge, to) in edges[at].into_iter().zip(ends) {
                for is_drawn in [true, false] {
                    let fact = Fact::Edge([at, to], is_drawn);
                    facts.entry(edge.is(is_drawn)).or_insert_with(|| vec![fact]);
                }
            }
        }
    }
    facts.retain(|lit, _| lit.variable() > 0);
    facts
}

impl Narrator<'_> {
    /// Tells every step, by the simplest method that gives one. Returns the last words.
    fn deduce(&mut self) -> Result<String, String> {
        let mut shared = None;
        loop {
            self.propagate()?;
            if self.cells.cells().iter().all(Option::is_some) && self.store.values.is_complete() {
                return Ok("Solved".into());
            } else if self.probe() {
                continue;
            }
            let meter = &mut Meter::unlimited();
            let (answers, shared) = shared.get_or_insert_with(|| {
                shared_cells(&mut Learner::new(self.store.clone(), None, meter), usize::MAX, meter)
            });
            let (Some(shared), [_, ..]) = (shared, &answers[..]) else {
                return Err("A search shows that".into());
            };
            let is_new = |&pos: &Pos| self.cells[pos].is_none();
            let Some((pos, value)) =
                shared.positions().filter(is_new).find_map(|pos| Some((pos, shared[pos]?)))
            else {
                return Ok(if answers.len() == 1 {
                    "Solved"
                } else {
                    "The other cells differ between answers"
                }
                .into());
            };
            self.settle(
                self.store.network.cells[pos].is(value),
                "a search finds no answer otherwise",
                [],
            );
        }
    }

    fn propagate(&mut self) -> Result<(), String> {
        let result = self.store.propagate(None);
        while let Some(&lit) = self.store.values.trail.get(self.told) {
            self.told += 1;
            if !self.facts.contains_key(&lit) {
                continue;
            }
            let Some(rule) = self.store.rule(self.store.values.origin(lit).reason) else {
                continue;
            };
            let mut reasons = Vec::new();
            self.store.explain(lit, &mut reasons);
            let (words, clue) = self.store.network.rules[rule].clone();
            let grounds =
                self.grounds(reasons).into_iter().chain(clue.map(|pos| self.in_answer(pos)));
            self.step(lit, &words, grounds);
        }
        result.map_err(|_| format!("This rule cannot be met: {}", self.broken_rule().0))
    }

    fn broken_rule(&self) -> (String, Option<Pos>) {
        self.store.network.rules[self.store.rule(self.store.values.clash.1).unwrap_or(0)].clone()
    }

    /// Tells the probe that fails the soonest, if any does.
    fn probe(&mut self) -> bool {
        let failures = probes(&self.store).into_iter().filter_map(|lit| {
            let result = self.store.choose(lit, None);
            let length = self.store.since(0).len();
            self.store.go_back(0);
            result.is_err().then_some((length, lit))
        });
        let Some((_, lit)) = failures.min() else { return false };
        let mut reasons = Vec::new();
        _ = self.store.choose(lit, None);
        self.store.explain_conflict(&mut reasons);
        let (rule, clue) = self.broken_rule();
        let grounds = self.grounds(reasons);
        self.store.go_back(0);
        let words = format!("otherwise, step by step, this rule could not be met: {rule}");
        self.settle(!lit, &words, grounds.into_iter().chain(clue.map(|pos| self.in_answer(pos))));
        true
    }

    fn settle(&mut self, lit: Lit, words: &str, grounds: impl IntoIterator<Item = Pos>) {
        _ = self.store.values.assign(lit, Reason::Choice);
        self.step(lit, words, grounds);
    }

    /// The cells that some reasons rest on.
    fn grounds(&mut self, mut reasons: Vec<Lit>) -> BTreeSet<Pos> {
        let mut grounds = BTreeSet::new();
        let mut seen = HashSet::new();
        let mut done = 0;
        while done < reasons.len() && seen.len() < MOST_TRACED {
            let lit = reasons[done];
            done += 1;
            let is_settled = self.store.values.origin(lit).level == 0;
            if is_settled && let Some(facts) = self.facts.get(&lit) {
                grounds.extend(facts.iter().map(|&fact| self.place(fact)));
            } else if seen.insert(lit) {
                self.store.explain(lit, &mut reasons);
            }
        }
        grounds
    }

    fn in_answer(&self, on_board: Pos) -> Pos {
        Pos::new(on_board.row * self.scale, on_board.column * self.scale)
    }

    fn on_board(&self, in_answer: Pos) -> Pos {
        Pos::new(in_answer.row / self.scale, in_answer.column / self.scale)
    }

    /// The cell at which a fact is shown.
    fn place(&self, fact: Fact) -> Pos {
        let (Fact::Value(pos, _) | Fact::Edge([pos, _], _)) = fact;
        Pos::new(pos.row.min(self.cells.rows() - 1), pos.column.min(self.cells.columns() - 1))
    }

    fn step(&mut self, lit: Lit, words: &str, grounds: impl IntoIterator<Item = Pos>) {
        let holds = self.facts.contains_key(&lit);
        let grounds = Vec::from_iter(grounds);
        for fact in self.facts.get(&lit.is(holds)).cloned().unwrap_or_default() {
            self.tell_fact(fact, holds, words, &grounds);
        }
    }

    fn tell_fact(&mut self, fact: Fact, holds: bool, words: &str, grounds: &[Pos]) {
        let place = self.place(fact);
        let statement = match fact {
            Fact::Value(pos, _) if self.cells[pos].is_some() => return,
            Fact::Value(pos, value) if self.scale > 1 && pos.row % 2 != pos.column % 2 => {
                self.cells[pos] = Some(value);
                let [from, to] =
                    [pos, Pos::new(pos.row + 1, pos.column + 1)].map(|it| self.on_board(it));
                format!(
                    "the edge from {from} to {to} is {}drawn",
                    if value == 1 { "" } else { "not " }
                )
            }
            Fact::Value(pos, value) => {
                self.cells[pos] = holds.then_some(value);
                format!(
                    "{} is {}{}",
                    self.on_board(pos),
                    if holds { "" } else { "not " },
                    (self.describe)(value)
                )
            }
            Fact::Edge([from, to], is_drawn) => {
                self.borders.extend((is_drawn && self.has_corners).then_some([from, to]));
                let side = [["left of", "right of"], ["above", "below"]]
                    [usize::from(from.row == to.row)][usize::from(from != place)];
                let edge = if self.has_corners {
                    format!("{side} {place}")
                } else {
                    format!("from {from} to {to}")
                };
                format!("the edge {edge} is {}", if is_drawn { "drawn" } else { "not drawn" })
            }
        };
        let grounds = BTreeSet::from_iter(grounds.iter().copied().filter(|&pos| pos != place));
        let named = BTreeSet::from_iter(grounds.iter().map(|&pos| self.on_board(pos)));
        let named = Vec::from_iter(named.iter().map(Pos::to_string));
        let basis =
            if named.is_empty() { String::new() } else { format!(" (see {})", named.join(", ")) };
        self.steps += 1;
        self.tell(
            &format!("Step {}: {statement}, since {words}{basis}", self.steps),
            [place].into_iter().chain(grounds),
        );
    }

    fn tell(&mut self, caption: &str, cells: impl IntoIterator<Item = Pos>) {
        let picture = (self.draw)(&self.cells);
        let top = picture.cells.rows().saturating_sub(self.cells.rows());
        let left = picture.cells.columns().saturating_sub(self.cells.columns());
        let shift = |pos: Pos| Pos::new(pos.row + top, pos.column + left);
        let is_board = picture.cells.rows() < self.cells.rows();
        let cells = Vec::from_iter(
            cells.into_iter().map(|pos| if is_board { self.on_board(pos) } else { pos }),
        );
        let borders = self.borders.iter().map(|border| border.map(shift));
        (self.show)(
            picture.with_borders(borders).highlight(cells.into_iter().map(shift)).caption(caption),
        );
    }
}

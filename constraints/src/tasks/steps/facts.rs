//! What a literal shows on the board, and how that is put into words.

use std::collections::HashMap;

use gridseek::grid::{Grid, Pos};

use crate::store::{Lit, Network};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    /// A cell of the answer has this value.
    Value(Pos, u8),
    /// The edge between two points, and whether it is drawn.
    Edge([Pos; 2], bool),
}

/// How the answer and its edges lie on the board.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// The answer's cells are the board's, and any edges join them.
    Cells,
    /// The same, but the edges run between the cells' corners.
    Corners,
    /// The answer has a cell of the board at every other place, and the edges between those.
    Lattice,
}

pub(super) struct Facts {
    pub layout: Layout,
    /// The size of the answer.
    pub size: (usize, usize),
    /// One integer may stand in several cells.
    by_literal: HashMap<Lit, Vec<Fact>>,
}

impl Facts {
    pub fn of(network: &Network) -> Self {
        let size = (network.cells.rows(), network.cells.columns());
        let has = |factor: usize| {
            let fits = |edges: &Grid<_>| {
                (factor * edges.rows(), factor * edges.columns()) == (size.0 + 1, size.1 + 1)
            };
            network.edges.iter().any(fits)
        };
        let layout = if has(2) {
            Layout::Lattice
        } else if has(1) {
            Layout::Corners
        } else {
            Layout::Cells
        };
        let mut by_literal = HashMap::<Lit, Vec<Fact>>::new();
        for pos in network.cells.positions() {
            for value in network.cells[pos].values() {
                by_literal
                    .entry(network.cells[pos].is(value))
                    .or_default()
                    .push(Fact::Value(pos, value));
            }
        }
        for edges in &network.edges {
            for at in edges.positions() {
                let ends = [Pos::new(at.row, at.column + 1), Pos::new(at.row + 1, at.column)];
                for (edge, to) in edges[at].into_iter().zip(ends) {
                    for is_drawn in [true, false] {
                        by_literal
                            .entry(edge.is(is_drawn))
                            .or_insert_with(|| vec![Fact::Edge([at, to], is_drawn)]);
                    }
                }
            }
        }
        by_literal.retain(|lit, _| lit.variable() > 0);
        Facts { layout, size, by_literal }
    }

    pub fn shown_by(&self, lit: Lit) -> &[Fact] {
        self.by_literal.get(&lit).map_or(&[], Vec::as_slice)
    }

    /// Whether a person would mark it. Who draws lines between corners leaves the cells alone.
    pub fn is_marked(&self, lit: Lit) -> bool {
        match self.shown_by(lit).first() {
            Some(Fact::Value(..)) => self.layout != Layout::Corners,
            fact => fact.is_some(),
        }
    }

    /// The two cells of the board that a fact in a lattice joins or parts.
    pub fn link(&self, fact: Fact) -> Option<[Pos; 2]> {
        match (self.layout, fact) {
            (Layout::Lattice, Fact::Value(pos, _)) if pos.row % 2 != pos.column % 2 => {
                Some([self.on_board(pos), self.on_board(Pos::new(pos.row + 1, pos.column + 1))])
            }
            (Layout::Cells, Fact::Edge(ends, _)) => Some(ends),
            _ => None,
        }
    }

    pub fn on_board(&self, in_answer: Pos) -> Pos {
        match self.layout {
            Layout::Lattice => Pos::new(in_answer.row / 2, in_answer.column / 2),
            _ => in_answer,
        }
    }

    /// The cells of the board at which a fact is shown.
    pub fn cells(&self, fact: Fact) -> Vec<Pos> {
        let (Fact::Value(pos, _) | Fact::Edge([pos, _], _)) = fact;
        let within = Pos::new(pos.row.min(self.size.0 - 1), pos.column.min(self.size.1 - 1));
        self.link(fact).map_or(vec![self.on_board(within)], Vec::from)
    }

    /// What a fact is about, and what it says of that. `describe` names a value.
    pub fn words(&self, fact: Fact, describe: &dyn Fn(u8) -> String) -> (String, String) {
        let drawn = |is_drawn: bool| if is_drawn { "drawn".into() } else { "not drawn".into() };
        let cell = self.cells(fact)[0];
        match (fact, self.link(fact)) {
            (Fact::Value(_, value), Some([from, to])) => {
                (format!("the edge from {from} to {to}"), drawn(value == 1))
            }
            (Fact::Edge(_, is_drawn), Some([from, to])) => {
                (format!("the edge from {from} to {to}"), drawn(is_drawn))
            }
            (Fact::Value(_, value), None) => (cell.to_string(), describe(value)),
            (Fact::Edge([from, to], is_drawn), None) => {
                let sides =
                    if from.row == to.row { ["above", "below"] } else { ["left of", "right of"] };
                (format!("the edge {} {cell}", sides[usize::from(from != cell)]), drawn(is_drawn))
            }
        }
    }
}

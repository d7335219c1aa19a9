//! The members of the portfolio, and the shares with which they start.

use super::Auto;
use crate::engine::{Merit, Model, SearchEngine, Team};
use crate::engines::ranking::has_guide;
use crate::engines::{Astar, Beam};
use crate::model::{Bound, Engine, Goal, Length, Objective, State, Way, Workspace};

/// What decides which members suit a problem.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub goal: Goal,
    pub lead: Engine,
    pub has_guide: bool,
    has_bound: bool,
    /// The bound that the root has without any search.
    pub first_ceiling: Merit,
    has_hints: bool,
    has_key: bool,
    has_backward: bool,
    /// Whether every line ends.
    is_finite: bool,
    /// Whether the search began with an answer that has moves.
    pub has_start: bool,
}

impl Facts {
    pub fn of<M: Model>(team: &mut Team<M>, lead: Engine) -> Self {
        let model = team.model();
        let (rules, root) = (model.rules(), &model.problem().root);
        let estimate = model.objective().estimate(rules, root, 0, &mut Workspace::new());
        Facts {
            first_ceiling: if let Bound::Score(bound) = estimate {
                model.goal().merit(bound)
            } else {
                0
            },
            goal: model.goal(),
            lead,
            has_guide: has_guide(model),
            has_bound: estimate != Bound::Unknown,
            has_hints: team.leader().has_hints(),
            has_key: root.key(rules).is_some(),
            has_backward: team.has_backward(),
            is_finite: !model.can_cycle() || model.length() != Length::Unlimited,
            has_start: team.has_start() && !team.leader().best_line().is_empty(),
        }
    }

    fn is_cost(&self) -> bool {
        self.goal == Goal::LeastCost
    }

    fn is_points(&self) -> bool {
        self.goal == Goal::MostPoints
    }

    /// Whether something tells a state near an answer from one far away.
    pub fn has_direction(&self) -> bool {
        self.has_guide || self.has_bound && self.is_cost()
    }

    fn has_estimates(&self) -> bool {
        self.is_cost() && self.has_bound && self.has_key
    }
}

pub(super) struct Row {
    pub engine: Engine,
    /// For `astar`.
    weight: f64,
    pub way: Way,
    /// Its share while there is no answer, and then. Only the ratios between rows count.
    pub shares: [f64; 2],
    /// Whether it is there for a proof, and so is of use however good the answer is.
    pub proves: bool,
    suits: fn(&Facts) -> bool,
}

const fn row(engine: Engine, shares: [f64; 2], suits: fn(&Facts) -> bool) -> Row {
    Row { engine, weight: 1.0, way: Way::Forward, shares, proves: false, suits }
}

const fn astar(weight: f64, way: Way, shares: [f64; 2]) -> Row {
    Row { weight, way, ..row(Engine::Astar, shares, Facts::has_estimates) }
}

const fn proving(row: Row) -> Row {
    Row { proves: true, ..row }
}

const GREEDY: f64 = f64::INFINITY;

#[rustfmt::skip]
static TABLE: [Row; 20] = [
    // Any answer, or least cost. With hints, `explore` is far ahead of the others.
    row(Engine::Beam, [0.5, 2.0], |it| !it.is_points() && it.has_direction() && it.has_hints),
    row(Engine::Beam, [12.0, 12.0], |it| !it.is_points() && it.has_direction() && !it.has_hints),
    row(Engine::Explore, [12.0, 0.0], |it| !it.is_points() && it.has_key),
    row(Engine::Restart, [12.0, 0.0], |it| it.goal == Goal::Any && it.is_finite),
    row(Engine::Improve, [0.0, 6.0], |it| it.is_cost() && it.has_key && !it.has_start),
    row(Engine::Improve, [0.0, 24.0], |it| it.is_cost() && it.has_key && it.has_start),
    Row { suits: |it| it.has_estimates() && it.has_hints, ..astar(GREEDY, Way::Forward, [0.25, 0.0]) },
    Row { suits: |it| it.has_estimates() && !it.has_hints, ..astar(GREEDY, Way::Forward, [24.0, 0.0]) },
    astar(GREEDY, Way::Backward, [3.0, 0.0]),
    astar(2.0, Way::Forward, [0.0, 1.0]),
    astar(2.0, Way::Backward, [0.0, 1.0]),
    proving(Row { suits: |it| it.has_key && !it.is_points(), ..astar(1.0, Way::Backward, [0.75, 4.0]) }),
    proving(row(Engine::Tt, [0.25, 1.0], |it| it.has_estimates() && it.lead == Engine::Astar)),
    proving(row(Engine::Dfs, [24.0, 12.0], |it| it.is_cost() && !it.has_key && it.is_finite)),
    // Most points.
    row(Engine::Nmcs, [1.0, 1.0], Facts::is_points),
    row(Engine::Nrpa, [1.0, 1.0], |it| it.is_points() && it.has_guide),
    row(Engine::Nrpa, [4.0, 4.0], |it| it.is_points() && !it.has_guide),
    row(Engine::Improve, [0.0, 2.0], |it| it.is_points() && !it.has_start),
    row(Engine::Improve, [0.0, 8.0], |it| it.is_points() && it.has_start),
    proving(row(Engine::Tt, [1.0, 1.0], Facts::is_points)),
];

/// The rows that suit a problem.
pub(super) fn rows(facts: Facts) -> impl Iterator<Item = &'static Row> {
    TABLE.iter().filter(move |row| match row.way {
        Way::Forward => (row.suits)(&facts) && (row.engine != facts.lead || row.weight > 1.0),
        Way::Backward => (row.suits)(&facts) && facts.has_backward,
    })
}

impl Row {
    pub fn is_greedy(&self) -> bool {
        self.weight == GREEDY
    }

    /// About how many of the lead's nodes cost as much as one of its own. A depth-first search with a
    /// bound stays within the processor's cache, and an engine that keeps every state does not.
    /// On many `threads` a turn also keeps most of them waiting.
    pub fn cost(&self, facts: &Facts, threads: usize) -> f64 {
        let is_cheap = |engine| matches!(engine, Engine::Dfs | Engine::Iddfs);
        let pairs = threads.div_ceil(2) as f64;
        match self.engine {
            own if is_cheap(own) || !is_cheap(facts.lead) || !facts.has_bound => 1.0,
            Engine::Beam => 16.0 * pairs,
            _ => 96.0 * pairs,
        }
    }

    pub fn search<M: Model>(&self, engines: &Auto, team: &mut Team<M>) {
        let search = &mut |team: &mut Team<M>| match self.engine {
            Engine::Astar => Astar::weighted(self.weight).search(team),
            Engine::Beam => Beam::without_restarts().search(team),
            other => engines.run(other, team),
        };
        if self.way == Way::Backward { team.backward(search) } else { search(team) }
    }
}

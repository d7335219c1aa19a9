//! How an engine says what it suits, so that it can lead `auto` or join it.

use crate::model::{Bound, Context, Goal, Length, Meter, Model, Objective, State, Survey};
use crate::model::{Move, Next, Way, Workspace};
use crate::rng::Rng;

/// What decides which engines suit a problem.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Facts {
    /// Which answer is better.
    pub goal: Goal,
    /// Whether the root has a key.
    pub has_key: bool,
    /// Whether the root has a bound.
    pub has_bound: bool,
    /// Whether the plugin has a guide.
    pub has_guide: bool,
    /// Whether the plugin describes its states for `explore`.
    pub has_survey: bool,
    /// Whether it is a game of points whose moves tell their [places](Move::places).
    pub has_places: bool,
    /// Whether a line can return to a state with nothing gained.
    pub can_cycle: bool,
    /// Whether every line ends.
    pub is_finite: bool,
    /// Whether the score is the number of moves.
    pub counts_moves: bool,
    /// Whether the user gave an answer to start from, and its moves are known.
    pub has_start: bool,
}

impl Facts {
    /// Those of a problem, with no answer to start from.
    pub fn of<M: Model>(model: &M) -> Self {
        let rules = model.rules();
        let root = &model.problem().root;
        let objective = model.objective();
        // Only the plugin's yes or no is wanted, so it gets no time for the survey itself.
        let mut context = Context::new(Rng::new(0), Meter::stopped());
        let has_places = model.goal() == Goal::MostPoints
            && match root.next(rules, &mut root.cursor(rules), &mut context) {
                Next::Move(first) => first.places().is_some(),
                _ => false,
            };
        Facts {
            has_places,
            goal: model.goal(),
            has_key: root.key(rules).is_some(),
            has_bound: objective.estimate(rules, root, 0, &mut Workspace::new()) != Bound::Unknown,
            has_guide: model.has_guide(),
            has_survey: root.survey(rules, &mut context, &mut Survey::new(0, 0)),
            can_cycle: model.can_cycle(),
            is_finite: !model.can_cycle() || model.length() != Length::Unlimited,
            counts_moves: objective.score(rules, root, 1) == objective.score(rules, root, 0) + 1,
            has_start: false,
        }
    }

    /// Whether something tells a state near an answer from one far away.
    pub fn has_direction(&self) -> bool {
        self.has_guide || self.has_bound && self.goal == Goal::LeastCost
    }
}

/// How well an engine would lead `auto`. The best leads, and of equals the last in the list. An engine
/// that the plugin [recommends](crate::Problem::recommend) comes before all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// It would not.
    Never,
    /// It carries on if a better lead fills the memory.
    Fallback,
    /// It suits the goal.
    Fair,
    /// It suits this problem.
    Good,
    /// It is so far ahead here that no other engine should run.
    Alone,
}

/// A search that takes turns beside `auto`'s lead.
///
/// Its shares are its nodes for each of the lead's. `auto` scales them by what the member gains.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    pub(crate) seeking: f64,
    pub(crate) improving: f64,
    pub(crate) proves: bool,
    pub(crate) goes_first: bool,
    pub(crate) way: Way,
    pub(crate) settings: &'static [(&'static str, &'static str)],
}

impl Member {
    /// A member with one share while `seeking` a first answer, and another while `improving` on it.
    pub const fn new(seeking: f64, improving: f64) -> Self {
        let way = Way::Forward;
        Member { seeking, improving, proves: false, goes_first: false, way, settings: &[] }
    }

    /// Says that it is there for a proof, and so is of use however good the answer is.
    pub const fn proving(self) -> Self {
        Member { proves: true, ..self }
    }

    /// Gives it a turn before the lead has one, for an early answer.
    pub const fn first(self) -> Self {
        Member { goes_first: true, ..self }
    }

    /// Sets it to the backward problem. It is left out where there is none.
    pub const fn backward(self) -> Self {
        Member { way: Way::Backward, ..self }
    }

    /// Gives it these keys and values, in place of the user's.
    pub const fn with(self, settings: &'static [(&'static str, &'static str)]) -> Self {
        Member { settings, ..self }
    }
}

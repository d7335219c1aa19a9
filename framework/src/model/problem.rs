use super::{Goal, Length, Objective, Pruners, Repeats, State};
use crate::{Engine, Tuning};

/// What an engine takes: rules, a root, an objective and pruners.
#[non_exhaustive]
pub struct Problem<S: State, O, P = ()> {
    /// What all states share.
    pub rules: S::Rules,
    /// The state before any move.
    pub root: S,
    /// What counts as an answer.
    pub objective: O,
    /// A tuple of pruners.
    pub pruners: P,
    pub(crate) advice: Advice,
}

/// What the plugin knows about an instance before any search.
#[derive(Clone, Default)]
pub(crate) struct Advice {
    pub engine: Engine,
    pub tuning: Tuning,
    pub refutation: Option<String>,
}

impl<S: State, O: Objective<S>, P: Pruners<S>> Problem<S, O, P> {
    /// Bundles the parts.
    pub fn new(rules: S::Rules, root: S, objective: O, pruners: P) -> Self {
        Problem { rules, root, objective, pruners, advice: Advice::default() }
    }

    /// Names the engine that [`Engine::Auto`] stands for.
    pub fn recommend(mut self, engine: Engine) -> Self {
        self.advice.engine = engine;
        self
    }

    /// Gives the engines defaults that suit this problem. A search's own tuning overrides them.
    pub fn tuned(mut self, tuning: Tuning) -> Self {
        self.advice.tuning = tuning;
        self
    }

    /// Declares that no answer exists, as a parity argument may show. Every engine then reports
    /// `infeasible` at once, with this reason.
    pub fn refuted(mut self, reason: impl Into<String>) -> Self {
        self.advice.refutation = Some(reason.into());
        self
    }

    /// The engine that runs when `engine` is asked for. It is never `Auto`.
    pub fn resolve(&self, engine: Engine) -> Engine {
        match (engine, self.advice.engine, self.objective.goal()) {
            (Engine::Auto, Engine::Auto, Goal::MostPoints) => Engine::Beam,
            (Engine::Auto, Engine::Auto, Goal::Any | Goal::First) if !self.can_cycle() => {
                Engine::Dfs
            }
            (Engine::Auto, Engine::Auto, _) => Engine::Tt,
            (Engine::Auto, recommended, _) => recommended,
            (chosen, ..) => chosen,
        }
    }
}

/// Why a move or a state was not searched further.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    Pruner(usize),
    Bound,
}

pub(crate) type MoveOf<M> = <<M as Model>::State as State>::Move;

/// A problem as the engines see it: one type parameter in place of three.
pub(crate) trait Model: Sync {
    type State: State;
    type Objective: Objective<Self::State>;
    type Pruners: Pruners<Self::State>;

    fn problem(&self) -> &Problem<Self::State, Self::Objective, Self::Pruners>;

    /// Hears of each cut: of `mv` from `state`, or else of `state`. Only a recording listens.
    #[inline(always)]
    fn note_cut(&self, _state: &Self::State, _mv: Option<&MoveOf<Self>>, _reason: Reason) {}

    #[inline(always)]
    fn rules(&self) -> &<Self::State as State>::Rules {
        &self.problem().rules
    }

    #[inline(always)]
    fn objective(&self) -> &Self::Objective {
        &self.problem().objective
    }

    #[inline(always)]
    fn goal(&self) -> Goal {
        self.objective().goal()
    }

    #[inline(always)]
    fn length(&self) -> Length {
        self.objective().length(self.rules())
    }

    /// Whether a line can return to a state with nothing gained. At an exact length it cannot:
    /// the detour uses up moves, and an answer may need that.
    #[inline(always)]
    fn can_cycle(&self) -> bool {
        Self::State::REPEATS != Repeats::Never && !matches!(self.length(), Length::Exactly(_))
    }
}

impl<S: State, O: Objective<S>, P: Pruners<S>> Model for Problem<S, O, P> {
    type State = S;
    type Objective = O;
    type Pruners = P;

    #[inline(always)]
    fn problem(&self) -> &Self {
        self
    }
}

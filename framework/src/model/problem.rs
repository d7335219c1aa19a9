use super::{Bound, Engine, Goal, Length, Objective, Pruners, Repeats, State, Tuning, Workspace};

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

    /// Names the engine that leads [`Engine::Auto`].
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

    /// The engine that runs, or leads the portfolio, when `engine` is asked for. It is never `Auto`.
    pub fn resolve(&self, engine: Engine) -> Engine {
        let is_named = |engine: &Engine| !matches!(engine, Engine::Auto | Engine::Custom);
        [engine, self.advice.engine].into_iter().find(is_named).unwrap_or_else(|| {
            match self.objective.goal() {
                Goal::MostPoints => Engine::Beam,
                Goal::Any | Goal::First if !self.can_cycle() => Engine::Dfs,
                Goal::LeastCost => self.least_cost_engine(),
                _ => Engine::Tt,
            }
        })
    }

    fn least_cost_engine(&self) -> Engine {
        let Problem { rules, root, objective, .. } = self;
        let counts_moves = objective.score(rules, root, 1) == objective.score(rules, root, 0) + 1;
        match objective.estimate(rules, root, 0, &mut Workspace::new()) {
            _ if root.key(rules).is_none() => Engine::Iddfs,
            Bound::Unknown if counts_moves => Engine::Bfs,
            _ => Engine::Astar,
        }
    }
}

/// The state type of a [`Model`].
pub type StateOf<M> = <M as Model>::State;

/// The move type of a [`Model`].
pub type MoveOf<M> = <StateOf<M> as State>::Move;

/// A [`Problem`] as engines see it: one type parameter in place of three.
pub trait Model: Sync + sealed::Sealed {
    /// The position.
    type State: State;
    /// What counts as an answer.
    type Objective: Objective<Self::State>;
    /// The tuple of pruners.
    type Pruners: Pruners<Self::State>;

    /// The problem itself.
    fn problem(&self) -> &Problem<Self::State, Self::Objective, Self::Pruners>;

    /// What all states share.
    #[inline(always)]
    fn rules(&self) -> &<Self::State as State>::Rules {
        &self.problem().rules
    }

    /// What counts as an answer.
    #[inline(always)]
    fn objective(&self) -> &Self::Objective {
        &self.problem().objective
    }

    /// Which answer is better.
    #[inline(always)]
    fn goal(&self) -> Goal {
        self.objective().goal()
    }

    /// How many moves an answer may have.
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

mod sealed {
    pub trait Sealed {}
}

impl<S: State, O, P> sealed::Sealed for Problem<S, O, P> {}

impl<S: State, O: Objective<S>, P: Pruners<S>> Model for Problem<S, O, P> {
    type State = S;
    type Objective = O;
    type Pruners = P;

    #[inline(always)]
    fn problem(&self) -> &Self {
        self
    }
}

use super::{Goal, Length, Objective, Pruners, Repeats, State, Weights};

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
    pub(crate) recommended: Option<&'static str>,
    pub(crate) refutation: Option<String>,
    backward: Option<(Box<Self>, Unwind<S>)>,
}

/// Turns an answer of a backward problem into one of the problem with these rules and this root.
pub type Unwind<S> = fn(&<S as State>::Rules, &S, &[<S as State>::Move]) -> Vec<<S as State>::Move>;

/// The direction of a search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// From the root to an answer.
    Forward,
    /// On the problem's [backward](Problem::with_backward) one.
    Backward,
}

impl<S: State, O: Objective<S>, P: Pruners<S>> Problem<S, O, P> {
    /// Bundles the parts.
    pub fn new(rules: S::Rules, root: S, objective: O, pruners: P) -> Self {
        let recommended = None;
        Problem { rules, root, objective, pruners, recommended, refutation: None, backward: None }
    }

    /// Names the engine that leads `auto`: an [`Engine`](crate::Engine), or the `NAME` of any other
    /// in the puzzle's list.
    pub fn recommend(mut self, engine: impl Into<&'static str>) -> Self {
        self.recommended = Some(engine.into());
        self
    }

    /// Declares that no answer exists, as a parity argument may show. Every engine then reports
    /// `infeasible` at once, with this reason.
    pub fn refuted(mut self, reason: impl Into<String>) -> Self {
        self.refutation = Some(reason.into());
        self
    }

    /// Gives the same task seen from its end, such as pulling boxes off their goals. It must have the
    /// same best score. `unwind` turns each of its answers into one of this problem that scores the same.
    pub fn with_backward(mut self, backward: Self, unwind: Unwind<S>) -> Self {
        self.backward = Some((Box::new(backward), unwind));
        self
    }
}

/// The state type of a [`Model`].
pub type StateOf<M> = <M as Model>::State;

/// The move type of a [`Model`].
pub type MoveOf<M> = <StateOf<M> as State>::Move;

/// The key type of a [`Model`].
pub(crate) type KeyOf<M> = <StateOf<M> as State>::Key;

/// A [`Problem`] as engines see it: one type parameter in place of three.
pub trait Model: Sync {
    /// The position.
    type State: State;
    /// What counts as an answer.
    type Objective: Objective<Self::State>;
    /// The tuple of pruners.
    type Pruners: Pruners<Self::State>;

    /// The problem itself.
    fn problem(&self) -> &Problem<Self::State, Self::Objective, Self::Pruners>;

    /// The [backward](Problem::with_backward) problem, and the way from its answers to this one's.
    fn backward(&self) -> Option<(&Self, Unwind<Self::State>)>;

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
        Self::State::repeats(self.rules()) != Repeats::Never && !self.length().is_exact()
    }

    /// Whether the plugin has written a [guide](Objective::guide).
    fn has_guide(&self) -> bool {
        let root = &self.problem().root;
        !self.objective().guide(self.rules(), root, 0, &Weights::default()).is_nan()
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

    fn backward(&self) -> Option<(&Self, Unwind<S>)> {
        // It does not keep the order of the move lists.
        if self.goal().is_ordered() {
            return None;
        }
        let (backward, unwind) = self.backward.as_ref()?;
        Some((backward, *unwind))
    }
}

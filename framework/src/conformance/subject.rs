use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Checked, Failure, Law};
use crate::model::{Bound, Budget, Context, Goal, Limits, Meter, Model, MoveOf, Next, Objective};
use crate::model::{Score, State, Workspace};
use crate::rng::Rng;
use crate::text::{Puzzle, PuzzleMove};

/// The nodes that listing a state's moves may take, and the most moves that are listed.
const MAX_NODES: u64 = 2_000_000;
const MAX_MOVES: usize = 300;

/// The side of a puzzle that is text and plain rules.
pub(super) trait Plain<Move> {
    fn text(&self) -> String;

    fn label(&self, mv: &Move) -> String;

    /// Checks that the checker gives a line the verdict `score`, and that its text reads back.
    fn check_line(&self, line: &[Move], score: Option<Score>) -> Result<(), (Law, String)>;
}

/// One problem of one instance under test.
pub(super) struct Subject<'s, M: Model> {
    pub puzzle: &'s dyn Plain<MoveOf<M>>,
    pub problem: &'s M,
    pub checked: &'s RefCell<Checked>,
}

impl<M: Model> Subject<'_, M> {
    pub fn fail(&self, law: Law, line: &[MoveOf<M>], detail: impl Into<String>) -> Failure {
        let moves = line.iter().map(|mv| self.puzzle.label(mv)).collect();
        Failure { law, detail: detail.into(), instance: self.puzzle.text(), moves }
    }

    /// Notes that a law has been put to a test that it could have failed.
    pub fn reach(&self, law: Law) {
        self.checked.borrow_mut().reach(law);
    }

    pub fn context(&self, seed: u64) -> Context<<M::State as State>::Scratch> {
        let limits = Limits { nodes: Some(MAX_NODES), ..Limits::default() };
        Context::new(Rng::new(seed), Meter::new(&Budget::of(limits)))
    }

    /// A state's first moves, and whether they are all.
    pub fn moves(&self, state: &M::State) -> (Vec<MoveOf<M>>, bool) {
        let rules = self.problem.rules();
        let mut context = self.context(0);
        let mut cursor = state.cursor(rules);
        let mut moves = Vec::new();
        loop {
            match state.next(rules, &mut cursor, &mut context) {
                Next::Move(mv) if moves.len() < MAX_MOVES => moves.push(mv),
                end => return (moves, end == Next::Done),
            }
        }
    }

    pub fn after(&self, state: &M::State, mv: &MoveOf<M>) -> M::State {
        let mut child = state.clone();
        child.apply(self.problem.rules(), mv);
        child
    }

    /// The score of a state, if it is an answer.
    pub fn answer(&self, state: &M::State, depth: usize) -> Option<Score> {
        let rules = self.problem.rules();
        let objective = self.problem.objective();
        let is_long_enough = depth as u32 >= self.problem.length().fewest();
        if is_long_enough && objective.is_answer(rules, state) {
            Some(objective.score(rules, state, depth as u32))
        } else {
            None
        }
    }

    /// What the objective knows of the best answer at or after a state.
    pub fn estimate(&self, state: &M::State, depth: u32) -> Bound {
        self.problem.objective().estimate(self.problem.rules(), state, depth, &mut Workspace::new())
    }

    /// Whether play may go on from a state.
    pub fn is_open(&self, state: &M::State, depth: usize) -> bool {
        let has_moves_left = (depth as u32) < self.problem.length().most();
        let ends_here =
            self.problem.goal() != Goal::MostPoints && self.answer(state, depth).is_some();
        has_moves_left && !ends_here
    }

    /// See [`Plain::check_line`].
    pub fn check_line(&self, line: &[MoveOf<M>], score: Option<Score>) -> Result<(), Failure> {
        if score.is_some() {
            self.reach(Law::Checker);
            self.reach(Law::Text);
        }
        self.puzzle.check_line(line, score).map_err(|(law, detail)| self.fail(law, line, detail))
    }
}

/// A puzzle with its goal, which may be slow to find.
pub(super) struct WithGoal<'p, P>(pub &'p P, pub Goal);

impl<P: Puzzle> Plain<PuzzleMove<P>> for WithGoal<'_, P> {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn label(&self, mv: &PuzzleMove<P>) -> String {
        self.0.label(mv)
    }

    fn check_line(
        &self,
        line: &[PuzzleMove<P>],
        score: Option<Score>,
    ) -> Result<(), (Law, String)> {
        let WithGoal(puzzle, goal) = *self;
        let judged = catch_unwind(AssertUnwindSafe(|| {
            let answer = puzzle.answer(line);
            (puzzle.check(&answer), answer)
        }));
        let (verdict, answer) = match judged {
            Ok(judged) => judged,
            // No search asks what such a line amounts to.
            Err(_) if score.is_none() => return Ok(()),
            Err(_) => return Err((Law::Checker, "`answer` or `check` panics".into())),
        };
        let merit = |score| goal.merit(score);
        if verdict.clone().ok().map(merit) != score.map(merit) {
            let fast = match score {
                Some(score) => format!("an answer that scores {score}"),
                None => "no answer".into(),
            };
            let plain = match verdict {
                Ok(score) => format!("scores it {score}"),
                Err(why) => format!("rejects it: {why}"),
            };
            return Err((Law::Checker, format!("the state is {fast}; the checker {plain}")));
        }
        if score.is_none() {
            return Ok(());
        }
        let text = answer.to_string();
        match puzzle.read_answer(text.as_bytes()) {
            Ok(Some(again)) if again == answer => Ok(()),
            Ok(_) => Err((Law::Text, format!("the answer {text:?} reads back as another"))),
            Err(error) => Err((Law::Text, format!("the answer {text:?} does not parse: {error}"))),
        }
    }
}

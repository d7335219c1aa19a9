use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Failure, Law};
use crate::model::{Bound, Budget, Cancel, Context, Goal, Limits, Meter, Next, Objective, Problem};
use crate::model::{Score, State, Workspace};
use crate::rng::Rng;
use crate::tables::{Tables, Workshop};
use crate::text::{Puzzle, PuzzleMove};

type Scratch<P> = <<P as Puzzle>::State as State>::Scratch;

/// One instance under test.
pub(super) struct Subject<P: Puzzle> {
    pub puzzle: P,
    pub problem: Problem<P::State, P::Objective, P::Pruners>,
}

impl<P: Puzzle> Subject<P> {
    pub fn fail(&self, law: Law, line: &[PuzzleMove<P>], detail: impl Into<String>) -> Failure {
        let moves = line.iter().map(|mv| self.puzzle.label(mv)).collect();
        Failure { law, detail: detail.into(), instance: self.puzzle.to_string(), moves }
    }

    /// Takes the problem with the tables of `stage` in place of the last one.
    pub fn prepare(&mut self, stage: usize, tables: &Tables) -> Result<(), Failure> {
        let mut workshop = Workshop::new(tables, &Budget::new(Limits::default(), Cancel::new()), 2);
        workshop.is_checking = true;
        let prepared = self.puzzle.prepare(stage, &mut workshop);
        self.problem = prepared.map_err(|error| self.fail(Law::Tables, &[], error.to_string()))?;
        Ok(())
    }

    pub fn context(&self, seed: u64) -> Context<Scratch<P>> {
        let limits = Limits { nodes: Some(2_000_000), ..Limits::default() };
        Context::new(Rng::new(seed), Meter::new(Budget::new(limits, Cancel::new())))
    }

    /// A state's first moves, and whether they are all.
    pub fn moves(&self, state: &P::State) -> (Vec<PuzzleMove<P>>, bool) {
        const MOST: usize = 300;
        let (rules, mut context) = (&self.problem.rules, self.context(0));
        let (mut cursor, mut moves) = (state.cursor(rules), Vec::new());
        loop {
            match state.next(rules, &mut cursor, &mut context) {
                Next::Move(mv) if moves.len() < MOST => moves.push(mv),
                end => return (moves, end == Next::Done),
            }
        }
    }

    pub fn after(&self, state: &P::State, mv: &PuzzleMove<P>) -> P::State {
        let mut child = state.clone();
        child.apply(&self.problem.rules, mv);
        child
    }

    /// The score of a state, if it is an answer.
    pub fn answer(&self, state: &P::State, depth: usize) -> Option<Score> {
        let Problem { rules, objective, .. } = &self.problem;
        let is_answer =
            depth as u32 >= objective.length(rules).fewest() && objective.is_answer(rules, state);
        is_answer.then(|| objective.score(rules, state, depth as u32))
    }

    /// What the objective knows of the best answer at or after a state.
    pub fn estimate(&self, state: &P::State, depth: u32) -> Bound {
        let Problem { rules, objective, .. } = &self.problem;
        objective.estimate(rules, state, depth, &mut Workspace::new())
    }

    /// Whether play may go on from a state.
    pub fn is_open(&self, state: &P::State, depth: usize) -> bool {
        let Problem { rules, objective, .. } = &self.problem;
        (depth as u32) < objective.length(rules).most()
            && (objective.goal() == Goal::MostPoints || self.answer(state, depth).is_none())
    }

    /// Checks that the checker gives a line the verdict `score`, and that its text reads back.
    pub fn check_line(&self, line: &[PuzzleMove<P>], score: Option<Score>) -> Result<(), Failure> {
        let judged = catch_unwind(AssertUnwindSafe(|| {
            let answer = self.puzzle.answer(line);
            (self.puzzle.check(&answer), answer)
        }));
        let (verdict, answer) = match judged {
            Ok(judged) => judged,
            // No search asks what such a line amounts to.
            Err(_) if score.is_none() => return Ok(()),
            Err(_) => return Err(self.fail(Law::Checker, line, "`answer` or `check` panics")),
        };
        let merit = |score| self.problem.objective.goal().merit(score);
        if verdict.clone().ok().map(merit) != score.map(merit) {
            let fast =
                score.map_or("no answer".into(), |score| format!("an answer that scores {score}"));
            let plain = verdict.map_or_else(
                |why| format!("rejects it: {why}"),
                |score| format!("scores it {score}"),
            );
            return Err(self.fail(
                Law::Checker,
                line,
                format!("the state is {fast}; the checker {plain}"),
            ));
        }
        let text = answer.to_string();
        match self.puzzle.read_answer(text.as_bytes()) {
            Ok(Some(again)) if again == answer => Ok(()),
            _ if score.is_none() => Ok(()),
            Ok(_) => Err(self.fail(
                Law::Text,
                line,
                format!("the answer {text:?} reads back as another"),
            )),
            Err(error) => Err(self.fail(
                Law::Text,
                line,
                format!("the answer {text:?} does not parse: {error}"),
            )),
        }
    }
}

//! An engine compiled for a puzzle, with both their types erased.

use std::collections::BTreeMap;
use std::sync::Arc;

use gridseek::engine::{self, SearchEngine};
use gridseek::{Engine, Error, Improvement, Move, Outcome, Puzzle, PuzzleMove, Search};
use gridseek::{Findings, Inquiry, Score, Setting, Settings, Status, replay};

use crate::instance::{Instance, NO_ANSWER};

/// Replays and prints an answer, when and where the holder chooses.
pub type LazyAnswer = Box<dyn FnOnce(&dyn Instance) -> Result<String, Error> + Send>;

pub type Observer<'o> = Option<&'o (dyn Fn(&Improvement, LazyAnswer) + Sync)>;

/// A search's outcome, and what `solve` prints for it: a replayed answer, or a proved `-1`.
pub struct Solution {
    pub outcome: Outcome<()>,
    pub answer: Option<String>,
    /// The score of the answer that it started from.
    pub start: Option<Score>,
    /// The answer's moves, counted by the part of the plugin that came up with them.
    pub origins: BTreeMap<&'static str, u64>,
    /// With `--unique` or `--forced`.
    pub findings: Option<Findings<String>>,
}

impl Solution {
    pub fn of_inquiry(
        inquiry: Inquiry,
        (outcome, findings): (Outcome<()>, Findings<String>),
    ) -> Self {
        let answer = match inquiry {
            _ if outcome.status == Status::Infeasible => Some(NO_ANSWER.into()),
            Inquiry::Forced => findings.forced.clone(),
            _ => findings.answers.first().cloned(),
        };
        Solution {
            outcome,
            answer,
            start: None,
            origins: BTreeMap::new(),
            findings: Some(findings),
        }
    }
}

/// It is given the text of an answer to start from.
type Solve =
    fn(&dyn Instance, Search, &Settings, Option<&str>, Observer) -> Result<Solution, Error>;
type Tree = fn(&dyn Instance, Search, &Settings, usize) -> Result<(Outcome<()>, String), Error>;

#[derive(Clone, Copy)]
pub struct Solver {
    pub name: &'static str,
    pub about: &'static str,
    pub settings: &'static [Setting],
    pub is_anytime: bool,
    pub check_settings: fn(&Settings) -> Result<(), Error>,
    pub solve: Solve,
    /// Gives the searched graph, of at most so many nodes, as DOT.
    pub tree: Tree,
}

impl Solver {
    pub fn new<P: Puzzle, E: SearchEngine>() -> Self {
        Solver {
            name: E::NAME,
            about: E::ABOUT,
            settings: E::SETTINGS,
            is_anytime: E::ANYTIME,
            check_settings: |settings| E::new(settings).map(drop),
            solve: |instance, search, settings, start, observer| {
                let (puzzle, search) = (instance.puzzle(), search.with_engine(E::new(settings)?));
                solve::<P>(
                    puzzle,
                    &|start, watch| search.search_puzzle(puzzle, start, watch),
                    start,
                    observer,
                )
            },
            tree: |instance, search, settings, size| {
                let (puzzle, search) = (instance.puzzle(), search.with_engine(E::new(settings)?));
                let (outcome, graph) = search.record(&P::problem(puzzle), size)?;
                Ok((outcome.map_moves(drop), graph.to_dot(|mv| puzzle.label(mv))))
            },
        }
    }

    pub fn is_auto(&self) -> bool {
        self.name == Engine::Auto.name()
    }
}

/// A search that is ready to start, with any answer to beat and any observer.
type Ready<'s, A, M> =
    &'s dyn Fn(Option<&A>, Option<engine::Observer<M>>) -> Result<Outcome<M>, Error>;

fn solve<P: Puzzle>(
    puzzle: &P,
    search: Ready<P::Answer, PuzzleMove<P>>,
    start: Option<&str>,
    observer: Observer,
) -> Result<Solution, Error> {
    let watch = observer.map(|observer| {
        move |improvement: &Improvement, moves: &Arc<[PuzzleMove<P>]>| {
            let (moves, score) = (moves.clone(), improvement.score);
            let print =
                move |it: &dyn Instance| Ok(replay::<P>(it.puzzle(), &moves, score)?.to_string());
            observer(improvement, Box::new(print));
        }
    });
    let start = start.map(|text| puzzle.read_answer(text.as_bytes())).transpose()?.flatten();
    let mut outcome = search(start.as_ref(), watch.as_ref().map(|it| it as _))?;
    let start_score = start.as_ref().and_then(|start| puzzle.check(start).ok());
    let answer = match (&outcome.moves, outcome.score) {
        (Some(moves), Some(score)) => Some(replay(puzzle, moves, score)?),
        (None, Some(_)) => start,
        _ => None,
    };
    if let Some(answer) = answer.as_ref().filter(|_| !puzzle.goal().is_scored()) {
        outcome.score = puzzle.check(answer).ok();
    }
    let none = || (outcome.status == Status::Infeasible).then(|| NO_ANSWER.into());
    let (answer, mut origins) = (answer.map(|it| it.to_string()).or_else(none), BTreeMap::new());
    for origin in outcome.moves.iter().flatten().filter_map(Move::origin) {
        *origins.entry(origin).or_default() += 1;
    }
    Ok(Solution {
        outcome: outcome.map_moves(drop),
        answer,
        start: start_score,
        origins,
        findings: None,
    })
}

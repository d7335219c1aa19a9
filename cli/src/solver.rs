//! An engine compiled for a puzzle, with both their types erased.

use std::collections::BTreeMap;
use std::sync::Arc;

use gridseek::engine::{self, SearchEngine};
use gridseek::{Engine, Error, Improvement, Move, Outcome, Puzzle, PuzzleMove, Search};
use gridseek::{Setting, Settings, Status, replay};

use crate::instance::{Instance, NO_ANSWER};

/// Replays and prints an answer, when and where the holder chooses.
pub type LazyAnswer<'a> = Box<dyn FnOnce() -> Result<String, Error> + Send + 'a>;

pub type Observer<'o, 'a> = Option<&'o (dyn Fn(&Improvement, LazyAnswer<'a>) + Sync)>;

/// A search's outcome, and what `solve` prints for it: a replayed answer, or a proved `-1`.
pub struct Solution {
    pub outcome: Outcome<()>,
    pub answer: Option<String>,
    /// The answer's moves, counted by the part of the plugin that came up with them.
    pub origins: BTreeMap<&'static str, u64>,
}

type Solve =
    for<'a> fn(&'a dyn Instance, Search, &Settings, Observer<'_, 'a>) -> Result<Solution, Error>;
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
            solve: |instance, search, settings, observer| {
                let (puzzle, search) = (instance.puzzle(), search.with_engine(E::new(settings)?));
                solve::<P>(puzzle, &|watch| search.search_puzzle(puzzle, watch), observer)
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

/// A search that is ready to start, with any observer.
type Ready<'s, M> = &'s dyn Fn(Option<engine::Observer<M>>) -> Result<Outcome<M>, Error>;

fn solve<'a, P: Puzzle>(
    puzzle: &'a P,
    search: Ready<PuzzleMove<P>>,
    observer: Observer<'_, 'a>,
) -> Result<Solution, Error> {
    let watch = observer.map(|observer| {
        move |improvement: &Improvement, moves: &Arc<[PuzzleMove<P>]>| {
            let (moves, score) = (moves.clone(), improvement.score);
            observer(improvement, Box::new(move || Ok(replay(puzzle, &moves, score)?.to_string())));
        }
    });
    let outcome = search(watch.as_ref().map(|it| it as _))?;
    let answer = match (&outcome.moves, outcome.score) {
        (Some(moves), Some(score)) => Some(replay(puzzle, moves, score)?.to_string()),
        _ => (outcome.status == Status::Infeasible).then(|| NO_ANSWER.into()),
    };
    let mut origins = BTreeMap::new();
    for origin in outcome.moves.iter().flatten().filter_map(Move::origin) {
        *origins.entry(origin).or_default() += 1;
    }
    Ok(Solution { outcome: outcome.map_moves(drop), answer, origins })
}

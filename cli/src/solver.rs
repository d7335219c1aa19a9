//! An engine compiled for a puzzle, with both their types erased.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use gridseek::engine::SearchEngine;
use gridseek::{Engine, Error, Improvement, Method, Move, Outcome, Puzzle, PuzzleMove, Search};
use gridseek::{Setting, Settings, Status, Tuning, replay};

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
    /// `Custom` unless it is built in.
    pub engine: Engine,
    pub is_anytime: bool,
    pub check_settings: fn(&Settings) -> Result<(), Error>,
    pub solve: Solve,
    /// Gives the searched graph, of at most so many nodes, as DOT.
    pub tree: Tree,
}

impl Solver {
    pub fn built_in<P: Puzzle>(engine: Engine) -> Self {
        Solver {
            name: engine.name(),
            about: engine.about(),
            settings: Tuning::settings(engine),
            engine,
            is_anytime: engine.is_anytime(),
            check_settings: |settings| Tuning::from_settings(settings).map(drop),
            solve: solve::<P, BuiltIn>,
            tree: tree::<P, BuiltIn>,
        }
    }

    pub fn custom<P: Puzzle, E: SearchEngine>() -> Self {
        Solver {
            name: E::NAME,
            about: E::ABOUT,
            settings: E::SETTINGS,
            engine: Engine::Custom,
            is_anytime: E::ANYTIME,
            check_settings: |settings| E::new(settings).map(drop),
            solve: solve::<P, Custom<E>>,
            tree: tree::<P, Custom<E>>,
        }
    }
}

/// Fits a search with an engine's settings.
trait Fit {
    fn fit(search: Search, settings: &Settings) -> Result<Search<impl Method>, Error>;
}

struct BuiltIn;

impl Fit for BuiltIn {
    fn fit(search: Search, settings: &Settings) -> Result<Search<impl Method>, Error> {
        Ok(search.tuning(Tuning::from_settings(settings)?))
    }
}

struct Custom<E>(PhantomData<E>);

impl<E: SearchEngine> Fit for Custom<E> {
    fn fit(search: Search, settings: &Settings) -> Result<Search<impl Method>, Error> {
        Ok(search.with_engine(E::new(settings)?))
    }
}

fn solve<'a, P: Puzzle, F: Fit>(
    instance: &'a dyn Instance,
    search: Search,
    settings: &Settings,
    observer: Observer<'_, 'a>,
) -> Result<Solution, Error> {
    let puzzle = instance.puzzle::<P>();
    let watch = observer.map(|observer| {
        move |improvement: &Improvement, moves: &Arc<[PuzzleMove<P>]>| {
            let (moves, score) = (moves.clone(), improvement.score);
            observer(improvement, Box::new(move || Ok(replay(puzzle, &moves, score)?.to_string())));
        }
    });
    let outcome =
        F::fit(search, settings)?.search_puzzle(puzzle, watch.as_ref().map(|it| it as _))?;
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

fn tree<P: Puzzle, F: Fit>(
    instance: &dyn Instance,
    search: Search,
    settings: &Settings,
    size: usize,
) -> Result<(Outcome<()>, String), Error> {
    let puzzle = instance.puzzle::<P>();
    let (outcome, graph) = F::fit(search, settings)?.record(puzzle.problem(), size)?;
    Ok((outcome.map_moves(drop), graph.to_dot(|mv| puzzle.label(mv))))
}

//! Tests an engine against a plain list of all lines, written from the definitions alone.

use std::ops::Range;

use super::maze::{Edge, Maze};
use super::{Failure, Law};
use crate::error::Error;
use crate::model::{Engine, Goal, Length, Repeats, Score};
use crate::rng::Rng;
use crate::search::{Method, Outcome, Search, Status};

/// What an engine achieved in [`check_engine`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The problems that it did not decline.
    pub tried: u64,
    /// Those on which it had an answer.
    pub answered: u64,
    /// Those on which it proved its result.
    pub proved: u64,
}

/// Runs `engine` on a small random problem for each of `seeds`, and holds every answer, bound and
/// proof against brute force. A few thousand seeds take about a second.
///
/// The problems draw their goal, length, costs (free ones, and ones that do not add up), cycles,
/// folded keys, bounds and threads at random. It also fails if the engine answers none.
pub fn check_engine(engine: impl Method, seeds: Range<u64>) -> Result<Tally, Failure> {
    let (mut search, mut tally) =
        (Search::new(Engine::Auto).with_engine(engine).eager(), Tally::default());
    let fail = |detail, instance, moves| Failure { law: Law::Claims, detail, instance, moves };
    for seed in seeds {
        let rng = &mut Rng::new(seed);
        let (maze, threads) = (Maze::draw(rng), [1, 1, 2, 3][rng.below(4)]);
        // Some runs are stopped early, which is when a bound matters.
        let nodes = if rng.below(4) == 0 { 1 + rng.below(40) as u64 } else { 3000 };
        search = search.threads(threads).seed(seed).nodes(nodes);
        let outcome = match maze.repeats {
            Repeats::Never => search.run(&maze.problem::<0>()),
            Repeats::Rarely => search.run(&maze.problem::<1>()),
            Repeats::Often => search.run(&maze.problem::<2>()),
        };
        let instance = || format!("{maze}seed: {seed}, threads: {threads}, nodes: {nodes}");
        let outcome = match outcome {
            Err(Error::Declined { .. }) => continue,
            other => other.map_err(|error| fail(error.to_string(), instance(), Vec::new()))?,
        };
        if let Some(detail) = fault(&maze, &outcome) {
            let moves = outcome.moves.iter().flatten().map(|edge| format!("{edge:?}")).collect();
            return Err(fail(detail, instance(), moves));
        }
        tally.tried += 1;
        tally.answered += u64::from(outcome.moves.is_some_and(|moves| !moves.is_empty()));
        tally.proved += u64::from(outcome.status.is_proved());
    }
    let detail = "it answered no problem that takes a move";
    (tally.answered > 0).then_some(tally).ok_or_else(|| fail(detail.into(), "".into(), Vec::new()))
}

/// What is false in `outcome`, if anything.
fn fault(maze: &Maze, outcome: &Outcome<Edge>) -> Option<String> {
    let Outcome { status, moves, bound, .. } = outcome;
    let merit = |line: &[Edge]| maze.goal.merit(score(maze, line));
    let all = answers(maze);
    let best = all.iter().min_by_key(|line| -merit(line));
    let scored = |line: &[Edge]| format!("{line:?}, which scores {}", score(maze, line));
    Some(match (moves, best) {
        (Some(line), _) if !is_answer(maze, line) => "these moves are no answer".into(),
        (Some(line), _) if outcome.score != Some(score(maze, line)) => {
            format!("it gives {:?} as the score of {}", outcome.score, scored(line))
        }
        (None, Some(best)) if status.is_proved() => {
            format!("it claims that there is no answer, but there is {}", scored(best))
        }
        (Some(line), Some(best)) if *status == Status::Optimal && merit(line) < merit(best) => {
            format!("it claims that these moves are best, but there is {}", scored(best))
        }
        (Some(line), Some(best))
            if status.is_proved() && maze.goal.is_ordered() && line != best =>
        {
            format!("it claims that these moves are first, but before them comes {}", scored(best))
        }
        _ if bound.is_some() && !maze.goal.is_scored() => "it bounds a score that is moot".into(),
        (_, Some(best)) if bound.is_some_and(|bound| maze.goal.merit(bound) < merit(best)) => {
            format!("it claims the bound {bound:?}, but there is {}", scored(best))
        }
        _ => return None,
    })
}

fn score(maze: &Maze, line: &[Edge]) -> Score {
    line.iter().fold(0, |score, edge| maze.add(score, edge.2.into()))
}

fn room(line: &[Edge]) -> usize {
    line.last().map_or(0, |edge| edge.1.into())
}

/// Whether play may end after `line`.
fn ends(maze: &Maze, line: &[Edge]) -> bool {
    let allowed = maze.length.fewest()..=maze.length.most();
    maze.is_end[room(line)] && allowed.contains(&(line.len() as u32))
}

/// Whether `line` is a walk that ends in an answer; except for most points, in its first.
fn is_answer(maze: &Maze, line: &[Edge]) -> bool {
    let goes_on = |moves: usize| {
        let before = &line[..moves];
        maze.exits[room(before)].contains(&line[moves])
            && (maze.goal == Goal::MostPoints || !ends(maze, before))
    };
    (0..line.len()).all(goes_on) && ends(maze, line)
}

/// Every answer but the detours, in order. Where points are won, a detour may be the best.
fn answers(maze: &Maze) -> Vec<Vec<Edge>> {
    let knows_detours = maze.has_keys
        && maze.goal != Goal::MostPoints
        && !matches!(maze.length, Length::Exactly(_));
    let (mut lines, mut answers) = (vec![Vec::new()], Vec::new());
    while let Some(line) = lines.pop() {
        if (line.len() as u32) < maze.length.most() {
            let is_visited = |to: u8| to == 0 || line.iter().any(|edge: &Edge| edge.1 == to);
            let exits = maze.exits[room(&line)].iter().rev();
            let exits = exits.filter(|edge| !(knows_detours && is_visited(edge.1)));
            lines.extend(exits.map(|&edge| [&line[..], &[edge]].concat()));
        }
        if is_answer(maze, &line) {
            answers.push(line);
        }
    }
    answers
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::engine::{Line, Model, SearchEngine, Team};
    use crate::engines::Astar;
    use crate::settings::Settings;

    /// `GRIDSEEK_SEEDS` sets how many, for a longer run.
    fn seeds() -> Range<u64> {
        0..std::env::var("GRIDSEEK_SEEDS").map_or(3000, |count| count.parse().unwrap())
    }

    #[test]
    fn every_claim_of_every_engine_is_true() {
        for &engine in Engine::ALL {
            let tally =
                check_engine(engine, seeds()).unwrap_or_else(|why| panic!("{engine}: {why}"));
            let is_exact = [Engine::Dfs, Engine::Iddfs, Engine::Tt].contains(&engine);
            assert!(
                tally.proved * 10 > tally.tried * if is_exact { 9 } else { 4 },
                "{engine}: {tally:?}"
            );
        }
    }

    #[test]
    fn so_is_every_claim_of_weighted_astar() {
        for weight in ["1.5", "inf"] {
            let astar = Astar::new(&Settings::new().with("weight", weight)).unwrap();
            check_engine(astar, seeds()).unwrap();
        }
    }

    #[test]
    fn the_answers_that_are_counted_and_listed_are_those_without_detours() {
        for seed in seeds() {
            let maze = Maze::draw(&mut Rng::new(seed));
            if maze.goal.is_scored() || maze.partial_at.is_some() {
                continue;
            }
            let (expected, mut listed) = (answers(&maze), Vec::new());
            let search = Search::new(Engine::Dfs).eager().threads(2);
            let listing = search.for_each_answer(&maze.problem::<2>(), |line| {
                listed.push(line.to_vec());
                ControlFlow::Continue(())
            });
            assert!(listing.unwrap().complete && listed == expected, "{maze}");
            let merged = match maze.repeats {
                Repeats::Never => Search::new(Engine::Tt).count(&maze.problem::<0>()),
                _ => Search::new(Engine::Tt).count(&maze.problem::<2>()),
            };
            for census in [merged.unwrap(), search.count(&maze.problem::<2>()).unwrap()] {
                assert_eq!(
                    (census.count, census.complete),
                    (expected.len() as u64, true),
                    "{maze}"
                );
            }
        }
    }

    /// Follows the first move everywhere, and claims to have seen it all.
    struct Boaster;

    impl SearchEngine for Boaster {
        const NAME: &str = "boaster";

        fn new(_: &Settings) -> Result<Self, Error> {
            Ok(Boaster)
        }

        fn search<M: Model>(&self, team: &mut Team<M>) {
            let worker = team.leader();
            let (mut node, mut line) = (worker.root(), Line::new());
            while let mut cursor = worker.cursor(&node)
                && let Some(mv) = worker.next(&node, &mut cursor)
                && worker.running()
                && worker.admits(&node, line.last(), &mv)
            {
                worker.play(&mut node, &mv);
                line = line.then(mv);
                let finding = worker.assess(&node, line.last());
                finding.answer.inspect(|&score| worker.offer(score, || line.clone()));
                if !finding.open {
                    break;
                }
            }
            team.exhausted();
        }
    }

    #[test]
    fn an_engine_that_claims_a_proof_it_does_not_have_is_caught() {
        let failure = check_engine(Boaster, 0..100).unwrap_err();
        assert!(failure.law == Law::Claims && failure.detail.starts_with("it claims"), "{failure}");
    }
}

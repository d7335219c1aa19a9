//! Tests an engine against a plain list of all lines.

use std::ops::Range;

use super::maze::Edge;
use super::walker::{Far, Knowing, NoReturn, Plugin};
use super::{Failure, Law};
use crate::engine::Status;
use crate::error::Error;
use crate::model::{Engine, Model, Pruner, Stop, Way};
use crate::rng::Rng;
use crate::search::{Launch, Method, Options, Outcome, Search};
use crate::tables::{Stage, Workshop};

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
    /// Those whose answer came from another engine's turn.
    pub helped: u64,
    /// Those on which it went on with distance tables.
    pub with_tables: u64,
    /// Those on which it ran out of memory.
    pub out_of_memory: u64,
}

/// Runs `engine` on a small random problem for each of `seeds`, and holds every answer, bound and
/// proof against brute force. A few thousand seeds take about a second.
///
/// The problems draw at random their goal, length, costs and cycles, and which optional methods of
/// the traits they have. The runs draw their threads, limits, pruners, direction, stages of tables
/// and an answer to start from. It also fails if the engine answers none.
pub fn check_engine(engine: impl Method, seeds: Range<u64>) -> Result<Tally, Failure> {
    let mut tally = Tally::default();
    let fail = |detail, instance, moves| Failure { law: Law::Proofs, detail, instance, moves };
    for seed in seeds {
        let rng = &mut Rng::new(seed);
        let (plugin, mut options) = (Plugin::draw(rng), draw_options(rng));
        if plugin.problem().backward().is_some() && rng.below(3) == 0 {
            options.way = Some(Way::Backward);
        }
        let stages =
            Vec::from_iter((rng.below(4) == 0).then(|| Stage::costing(rng.below(30) as u64)));
        let instance = || format!("seed {seed}: {plugin:?}\n{options:?}\nstages: {stages:?}");
        let prepare = |_, _: &mut Workshop| Ok(plugin.with_tables().problem());
        let start = plugin.maze.answers().pop().filter(|_| rng.below(4) == 0);
        let moves = start.clone().filter(|_| rng.below(2) == 0);
        let launch = Launch::new(
            (&engine, &options),
            start.as_ref().map(|it| (plugin.maze.score(it), moves)),
            None,
        );
        let mut outcome = match launch.in_stages(plugin.problem(), stages.clone(), &prepare) {
            Err(Error::Declined { .. }) => continue,
            other => other.map_err(|error| fail(error.to_string(), instance(), Vec::new()))?,
        };
        outcome.moves = outcome.moves.or(start);
        if let Some(detail) = fault(&plugin, &outcome) {
            let moves = outcome.moves.iter().flatten().map(|edge| format!("{edge:?}")).collect();
            return Err(fail(detail, instance(), moves));
        }
        tally.tried += 1;
        tally.answered += u64::from(outcome.moves.is_some_and(|moves| !moves.is_empty()));
        tally.proved += u64::from(outcome.status.is_proved());
        tally.helped +=
            u64::from(!["start", engine.on(&plugin.problem()).name].contains(&outcome.engine));
        tally.with_tables += u64::from(!outcome.stats.preparation.is_zero());
        tally.out_of_memory += u64::from(outcome.stop == Stop::Memory);
    }
    let detail = "it answered no problem that takes a move";
    (tally.answered > 0).then_some(tally).ok_or_else(|| fail(detail.into(), "".into(), Vec::new()))
}

fn draw_options(rng: &mut Rng) -> Options {
    // Some runs are stopped early, which is when a bound matters.
    let nodes = if rng.below(4) == 0 { 1 + rng.below(40) as u64 } else { 3000 };
    let memory = if rng.below(6) == 0 { rng.below(6000) >> rng.below(4).pow(2) } else { 1 << 30 };
    let search = Search::new(Engine::Auto).nodes(nodes).memory(memory);
    let search = search.threads([1, 1, 2, 3][rng.below(4)]).seed(rng.bits());
    let off = [Far::NAME, NoReturn::NAME, Knowing::NAME].into_iter().filter(|_| rng.below(3) > 0);
    Options { is_test: true, ..off.fold(search, Search::without).options }
}

/// What is false in `outcome`, if anything.
fn fault(Plugin { maze, best, .. }: &Plugin, outcome: &Outcome<Edge>) -> Option<String> {
    let Outcome { status, moves, bound, .. } = outcome;
    let merit = |line: &[Edge]| maze.goal.merit(maze.score(line));
    let scored = |line: &[Edge]| format!("{line:?}, which scores {}", maze.score(line));
    Some(match (moves, best) {
        (Some(line), _) if !maze.is_answer(line) => "these moves are no answer".into(),
        (Some(line), _) if outcome.score != Some(maze.score(line)) => {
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

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::super::walker::Part::PartialList;
    use super::*;
    use crate::engine::{Line, Part, SearchEngine, Team};
    use crate::engines::{Astar, Iddfs};
    use crate::settings::Settings;

    /// `GRIDSEEK_SEEDS` sets how many, for a longer run.
    fn seeds() -> Range<u64> {
        0..std::env::var("GRIDSEEK_SEEDS").map_or(600, |count| count.parse().unwrap())
    }

    #[test]
    fn every_claim_of_every_engine_is_true() {
        for &engine in Engine::ALL {
            let tally =
                check_engine(engine, seeds()).unwrap_or_else(|why| panic!("{engine}: {why}"));
            let is_exact = [Engine::Dfs, Engine::Iddfs, Engine::Tt].contains(&engine);
            assert!(
                tally.proved * 10 > tally.tried * if is_exact { 8 } else { 3 },
                "{engine}: {tally:?}"
            );
            assert!(tally.with_tables > 0 && tally.out_of_memory > 0, "{engine}: {tally:?}");
            assert_eq!(tally.helped > 0, engine == Engine::Auto, "{engine}: {tally:?}");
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
            let plugin = Plugin::draw(&mut Rng::new(seed));
            if plugin.maze.goal.is_scored() || plugin.has(PartialList) {
                continue;
            }
            let (problem, expected, mut listed) =
                (plugin.problem(), plugin.maze.answers(), Vec::new());
            let search = Search::new(Engine::Dfs).threads(2).with(|it| it.is_test = true);
            let listing = search.for_each_answer(&problem, |line| {
                listed.push(line.to_vec());
                ControlFlow::Continue(())
            });
            assert!(listing.unwrap().complete && listed == expected, "{plugin:?}");
            let of_part = |number| {
                search.clone().part(Part::new(number, 3).unwrap()).count(&problem).unwrap()
            };
            assert_eq!(
                (1..=3).map(|number| of_part(number).count).sum::<u64>(),
                expected.len() as u64,
                "{plugin:?}"
            );
            for engine in [Engine::Dfs, Engine::Tt, Engine::Auto] {
                let census = search.clone().with_engine(engine).count(&problem).unwrap();
                assert_eq!(
                    (census.count, census.complete),
                    (expected.len() as u64, true),
                    "{plugin:?}"
                );
            }
        }
    }

    #[test]
    fn the_parts_of_a_search_hold_its_best_answer_and_claim_nothing() {
        for (seed, engine) in
            seeds().zip([Engine::Dfs, Engine::Iddfs, Engine::Tt, Engine::Auto].iter().cycle())
        {
            let plugin @ Plugin { maze, best, .. } = &Plugin::draw(&mut Rng::new(seed));
            let search = Search { engine: *engine, options: draw_options(&mut Rng::new(seed)) };
            let search = search.limits(Default::default());
            let of_part = |number| {
                search
                    .clone()
                    .threads(number)
                    .part(Part::new(number as u32, 3).unwrap())
                    .run(&plugin.problem())
            };
            let parts = [1, 2, 3].map(|number| of_part(number).unwrap());
            assert!(parts.iter().all(|it| !it.status.is_proved() && it.bound.is_none()));
            let is_finished = parts.iter().all(|it| it.part.as_ref().unwrap().is_finished);
            assert!(is_finished || plugin.has(PartialList), "{plugin:?}");
            let merit = |line: &Vec<Edge>| maze.goal.merit(maze.score(line));
            let answers = parts.into_iter().filter_map(|it| Some((it.moves?, it.part?.order)));
            let found =
                answers.min_by_key(|(line, order)| (-merit(line), order.clone())).map(|it| it.0);
            let is_right = if maze.goal.is_ordered() {
                found == *best
            } else {
                found.as_ref().map(merit) == best.as_ref().map(merit)
            };
            assert!(is_right || !is_finished, "{engine}: {found:?} {plugin:?}");
        }
    }

    /// `iddfs`, with a short turn of `astar` at every checkpoint. So the bound rises in the middle of
    /// a pass, which `auto`'s shares seldom bring about on so small a problem.
    struct Overtaken;

    impl SearchEngine for Overtaken {
        const NAME: &str = "overtaken";

        fn new(_: &Settings) -> Result<Self, Error> {
            Ok(Overtaken)
        }

        fn search<M: Model>(&self, team: &mut Team<M>) {
            team.at_checkpoints(0, |team, nodes, _| {
                let turn = team.leader().scaled(1);
                team.turn(Astar::NAME, turn, &mut |team| Astar::weighted(1.0).search(team));
                nodes + 1
            });
            Iddfs.search(team);
        }
    }

    #[test]
    fn a_bound_that_overtakes_a_pass_is_no_proof() {
        assert!(check_engine(Overtaken, seeds()).unwrap().helped > 0);
    }

    /// Searches so many of the proposed moves of each state, and says that it has seen them all.
    struct Proposer(usize);

    impl SearchEngine for Proposer {
        const NAME: &str = "proposer";

        fn new(_: &Settings) -> Result<Self, Error> {
            Ok(Proposer(usize::MAX))
        }

        fn declines<M: Model>(&self, problem: &M) -> Option<String> {
            problem.can_cycle().then(|| "a line could go in circles".into())
        }

        fn search<M: Model>(&self, team: &mut Team<M>) {
            let worker = team.leader();
            let mut stack = vec![(worker.root(), Line::new())];
            while let Some((node, line)) = stack.pop().filter(|_| worker.running()) {
                let mut moves = Vec::new();
                worker.propose(&node, 1, &mut moves);
                moves.retain(|mv| worker.admits(&node, line.last(), mv));
                for mv in moves.into_iter().take(self.0) {
                    let mut child = worker.copy(&node);
                    worker.play(&mut child, &mv);
                    let (finding, line) = (worker.assess(&child, Some(&mv)), line.then(mv));
                    finding.answer.inspect(|&score| worker.offer(score, || line.clone()));
                    stack.extend(finding.open.then_some((child, line)));
                }
            }
            team.exhausted();
        }
    }

    #[test]
    fn a_search_of_partial_proposals_proves_nothing() {
        assert!(check_engine(Proposer(usize::MAX), seeds()).unwrap().proved > 0);
    }

    #[test]
    fn an_engine_that_claims_a_proof_it_does_not_have_is_caught() {
        let failure = check_engine(Proposer(1), 0..500).unwrap_err();
        assert!(failure.law == Law::Proofs && failure.detail.starts_with("it claims"), "{failure}");
    }
}

//! Tests an engine against a plain list of all lines.

use std::ops::Range;

use super::maze::Edge;
use super::walker::{Far, Knowing, NoReturn, Plugin, WalkerProblem};
use super::{Failure, Law};
use crate::driver::{Lineup, Options, Selection};
use crate::engine::{EngineEntry, Schedule, SearchEngine, Status};
use crate::error::Error;
use crate::model::{Engine, Model, Pruner, Stop, Way};
use crate::rng::Rng;
use crate::search::{Listed, Outcome, Request, Search, Staged, Start, execute};
use crate::tables::Stage;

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
    /// Those whose answer came from an engine other than the lead.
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
pub fn check_engine(engine: impl SearchEngine, seeds: Range<u64>) -> Result<Tally, Failure> {
    let entry: &dyn EngineEntry<WalkerProblem> = &engine;
    check_among(&[entry], &Selection::of(entry.profile().name), seeds)
}

/// The same for an engine of this list, or for `auto` over it.
fn check_among(
    engines: &[&dyn EngineEntry<WalkerProblem>],
    selection: &Selection,
    seeds: Range<u64>,
) -> Result<Tally, Failure> {
    let mut tally = Tally::default();
    let fail = |detail, instance, moves| Failure { law: Law::Proofs, detail, instance, moves };
    for seed in seeds {
        let rng = &mut Rng::new(seed);
        let plugin = Plugin::draw(rng);
        let mut options = draw_options(rng);
        if plugin.problem().backward().is_some() && rng.below(3) == 0 {
            options.way = Some(Way::Backward);
        }
        let mut stages = Vec::new();
        if rng.below(4) == 0 {
            stages.push(Stage::costing(rng.below(30) as u64));
        }
        let instance = || format!("seed {seed}: {plugin:?}\n{options:?}\nstages: {stages:?}");
        let staged = Staged::new(plugin.problem(), stages.clone(), |_, _| {
            Ok(plugin.with_tables().problem())
        });
        let start = if rng.below(4) == 0 { plugin.maze.answers().pop() } else { None };
        let mut request = Request::new(&options, selection);
        if let Some(line) = &start {
            let moves = if rng.below(2) == 0 { Some(line.clone()) } else { None };
            request.start = Some(Start { score: plugin.maze.score(line), moves });
        }
        let mut outcome = match execute(&staged.problem, Some(&staged), engines, request) {
            Ok(outcome) => outcome,
            Err(Error::Declined { .. }) => continue,
            Err(error) => return Err(fail(error.to_string(), instance(), Vec::new())),
        };
        outcome.moves = outcome.moves.or(start);
        if let Some(detail) = fault(&plugin, &outcome) {
            let moves = outcome.moves.iter().flatten().map(|edge| format!("{edge:?}")).collect();
            return Err(fail(detail, instance(), moves));
        }
        let lineup = Lineup::new(&Listed::new(&staged.problem, engines), selection, &options);
        let lead = lineup.map_or("", |lineup| lineup.lead().profile.name);
        tally.tried += 1;
        tally.answered += u64::from(outcome.moves.is_some_and(|moves| !moves.is_empty()));
        tally.proved += u64::from(outcome.status.is_proved());
        tally.helped += u64::from(!["start", lead].contains(&outcome.engine));
        tally.with_tables += u64::from(!outcome.stats.preparation.is_zero());
        tally.out_of_memory += u64::from(outcome.stop == Stop::Memory);
    }
    if tally.answered == 0 {
        let detail = "it answered no problem that takes a move";
        return Err(fail(detail.into(), String::new(), Vec::new()));
    }
    Ok(tally)
}

fn draw_options(rng: &mut Rng) -> Options {
    // Some runs are stopped early, which is when a bound matters.
    let nodes = if rng.below(4) == 0 { 1 + rng.below(40) as u64 } else { 3000 };
    let memory = if rng.below(6) == 0 { rng.below(6000) >> rng.below(4).pow(2) } else { 1 << 30 };
    let mut search = Search::new(Engine::Auto).nodes(nodes).memory(memory);
    search = search.threads([1, 1, 2, 3][rng.below(4)]).seed(rng.bits());
    for pruner in [Far::NAME, NoReturn::NAME, Knowing::NAME] {
        if rng.below(3) > 0 {
            search = search.without(pruner);
        }
    }
    Options { schedule: Schedule::short(rng), ..search.options }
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
    use crate::driver::AUTO;
    use crate::engine::{Advance, Facts, Lead, Line, Member, MoveOf, Node, Part, Progress};
    use crate::engine::{Started, Worker};
    use crate::engines::{Astar, Iddfs};
    use crate::search::Method;
    use crate::settings::Settings;

    /// `GRIDSEEK_SEEDS` sets how many, for a longer run.
    fn seeds() -> Range<u64> {
        0..std::env::var("GRIDSEEK_SEEDS").map_or(600, |count| count.parse().unwrap())
    }

    #[test]
    fn every_claim_of_every_engine_is_true() {
        for &engine in Engine::ALL {
            let tally =
                check_among(&Engine::Auto.entries(), &Selection::of(engine.name()), seeds());
            let tally = tally.unwrap_or_else(|why| panic!("{engine}: {why}"));
            let is_exact = [Engine::Dfs, Engine::Iddfs, Engine::Tt].contains(&engine);
            assert!(
                tally.proved * 10 > tally.tried * if is_exact { 8 } else { 2 },
                "{engine}: {tally:?}"
            );
            assert!(tally.with_tables > 0 && tally.out_of_memory > 0, "{engine}: {tally:?}");
            assert_eq!(tally.helped > 0, engine == Engine::Auto, "{engine}: {tally:?}");
        }
    }

    #[test]
    fn so_is_every_claim_under_other_settings() {
        for (engine, key, value) in [
            ("astar", "astar.weight", "1.5"),
            ("astar", "astar.weight", "inf"),
            ("restart", "restart.unit", "2"),
            ("beam", "beam.width", "2"),
        ] {
            let selection = Selection { engine, settings: Settings::new().with(key, value) };
            check_among(&Engine::Auto.entries(), &selection, seeds()).unwrap();
        }
    }

    #[test]
    fn the_answers_that_are_counted_and_listed_are_those_without_detours() {
        for seed in seeds() {
            let plugin = Plugin::draw(&mut Rng::new(seed));
            if plugin.maze.goal.is_scored() || plugin.has(PartialList) {
                continue;
            }
            let problem = plugin.problem();
            let expected = plugin.maze.answers();
            let mut listed = Vec::new();
            let schedule = Schedule::short(&mut Rng::new(seed));
            let search = Search::new(Engine::Dfs).threads(2).with(|it| it.schedule = schedule);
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
            let top = |part: &Outcome<Edge>| part.part.as_ref().unwrap().top;
            assert!(!is_finished || parts.iter().all(|it| top(it) == top(&parts[0])), "{plugin:?}");
            let merit = |line: &Vec<Edge>| maze.goal.merit(maze.score(line));
            let answers = parts.into_iter().filter_map(|it| Some((it.moves?, it.part?.order)));
            // An answer has no order if a later lead, whose pruners see more, has shown that it is not the first.
            let found = answers
                .min_by_key(|(line, order)| (-merit(line), order.is_none(), order.clone()))
                .map(|it| it.0);
            let is_right = if maze.goal.is_ordered() {
                found == *best
            } else {
                found.as_ref().map(merit) == best.as_ref().map(merit)
            };
            assert!(is_right || !is_finished, "{engine}: {found:?} {plugin:?}");
        }
    }

    /// An outside engine that searches as the built-in `E` does, and leads `auto` or else joins it with
    /// a share as large as the lead's.
    struct Outside<E, const LEADS: bool>(E);

    impl<E: SearchEngine, const LEADS: bool> SearchEngine for Outside<E, LEADS> {
        const NAME: &str = E::NAME;

        fn new(settings: &Settings) -> Result<Self, Error> {
            E::new(settings).map(Outside)
        }

        fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
            SearchEngine::start(&self.0, worker)
        }

        fn leads(_: &Facts) -> Lead {
            if LEADS { Lead::Good } else { Lead::Never }
        }

        fn joins(_: &Facts, _: &str) -> Vec<Member> {
            vec![Member::new(1.0, 1.0).proving().first()]
        }
    }

    /// With `astar` always beside `iddfs`, the bound rises in the middle of a pass.
    #[test]
    fn a_bound_that_overtakes_a_pass_is_no_proof() {
        let lead = Outside::<Iddfs, true>::new(&Settings::new()).unwrap();
        let member = Outside::<Astar, false>::new(&Settings::new()).unwrap();
        assert!(check_among(&[&lead, &member], &Selection::of(AUTO), seeds()).unwrap().helped > 0);
    }

    /// Searches so many of the proposed moves of each state, and says that it has seen them all.
    struct Proposer(usize);

    struct Proposing<M: Model> {
        most: usize,
        stack: Vec<Open<M>>,
    }

    type Open<M> = (Node<<M as Model>::State>, Line<MoveOf<M>>);

    impl SearchEngine for Proposer {
        const NAME: &str = "proposer";

        fn new(_: &Settings) -> Result<Self, Error> {
            Ok(Proposer(usize::MAX))
        }

        fn declines<M: Model>(&self, problem: &M) -> Option<String> {
            problem.can_cycle().then(|| "a line could go in circles".into())
        }

        fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
            Box::new(Proposing::<M> { most: self.0, stack: vec![(worker.root(), Line::new())] })
        }
    }

    impl<M: Model> Advance<M> for Proposing<M> {
        fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
            let Some((node, line)) = self.stack.pop() else {
                worker.exhausted();
                return Progress::Finished;
            };
            let mut moves = Vec::new();
            worker.propose(&node, 1, &mut moves);
            moves.retain(|mv| worker.admits(&node, line.last(), mv));
            for mv in moves.into_iter().take(self.most) {
                let mut child = worker.copy(&node);
                worker.play(&mut child, &mv);
                let finding = worker.assess(&child, Some(&mv));
                let line = line.then(mv);
                if let Some(score) = finding.answer {
                    worker.offer(score, || line.clone());
                }
                if finding.open {
                    self.stack.push((child, line));
                }
            }
            Progress::Paused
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

//! The laws that the engines test: they agree with brute force and each other, whatever the pruners.

use std::ops::ControlFlow;

use super::tree::Truth;
use super::{Failure, Law, Subject, bounds};
use crate::driver::{AUTO, Options, Selection};
use crate::engine::{EngineEntry, Profile, Schedule, Status, Threads};
use crate::error::Error;
use crate::model::{Engine, Goal, Limits, Model, Move, MoveOf, Pruners, Score, State, Way};
use crate::rng::Rng;
use crate::search::{Outcome, Request, Tally, counters, execute};

const MAX_NODES: u64 = 100_000;
/// An engine that never finishes is only a witness against others' proofs.
const WITNESS_NODES: u64 = 10_000;
const MANY_THREADS: usize = 3;
/// Here threads trade work every few nodes, and each trade takes time in step with the line's length.
const SHARED_NODES: u64 = 2_000;

/// One search of the subject.
struct Trial {
    engine: &'static str,
    options: Options,
    /// The law that it tests, and the words for it.
    law: Law,
    name: String,
}

/// No pruner, each alone, and all together.
fn pruner_choices(names: &[&'static str]) -> Vec<Vec<&'static str>> {
    let mut choices = vec![Vec::new()];
    choices.extend(names.iter().map(|&name| vec![name]));
    if names.len() > 1 {
        choices.push(names.to_vec());
    }
    choices
}

fn options_with(on: &[&str], names: &[&str], nodes: u64) -> Options {
    let off = names.iter().filter(|name| !on.contains(name));
    Options {
        threads: 1,
        limits: Limits { nodes: Some(nodes), ..Limits::default() },
        disabled: off.map(|name| name.to_string()).collect(),
        schedule: Schedule::short(&mut Rng::new(on.len() as u64)),
        ..Options::default()
    }
}

fn describe(on: &[&str]) -> String {
    if on.is_empty() { "no pruner".into() } else { on.join(", ") }
}

/// The searches to make with the pruners that are `on`.
fn trials(engines: &[Profile], on: &[&str], names: &[&str], has_backward: bool) -> Vec<Trial> {
    let with = describe(on);
    let law = if on.is_empty() { Law::Engines } else { Law::Pruners };
    let trial = |engine, nodes| {
        let options = options_with(on, names, nodes);
        Trial { engine, options, law, name: format!("{engine} with {with}") }
    };
    let mut trials = Vec::new();
    for engine in engines {
        let can_prove = !engine.is_anytime
            || [Engine::Restart.name(), Engine::Beam.name()].contains(&engine.name);
        if can_prove {
            trials.push(trial(engine.name, MAX_NODES));
        } else if on.is_empty() {
            trials.push(trial(engine.name, WITNESS_NODES));
        }
    }
    if on.len() == names.len() {
        let sharing = engines.iter().filter(|it| it.threads == Threads::Shared && !it.is_anytime);
        for engine in [AUTO].into_iter().chain(sharing.map(|it| it.name)) {
            let mut trial = trial(engine, SHARED_NODES);
            trial.options.threads = MANY_THREADS;
            trial.name = format!("{engine} on {MANY_THREADS} threads with {with}");
            trials.push(trial);
        }
    }
    if has_backward {
        let mut trial = trial(AUTO, MAX_NODES);
        trial.options.way = Some(Way::Backward);
        trial.law = Law::Backward;
        trial.name = format!("{AUTO} backward with {with}");
        trials.push(trial);
    }
    trials
}

pub(super) fn check<M: Model>(
    subject: &Subject<M>,
    engines: &[&dyn EngineEntry<M>],
    truth: Truth<MoveOf<M>>,
) -> Result<(), Failure> {
    let names = M::Pruners::NAMES;
    let profiles = Vec::from_iter(engines.iter().map(|engine| engine.profile()));
    let has_backward = subject.problem.backward().is_some();
    let by = "brute force".into();
    let mut results = vec![Known { by, best: truth.best, proved: truth.complete, bound: None }];
    for on in pruner_choices(names) {
        for Trial { engine, options, law, name } in trials(&profiles, &on, names, has_backward) {
            let selection = Selection::of(engine);
            let request = Request::new(&options, &selection);
            let Outcome { status, moves, score, bound, stats, .. } =
                match execute(subject.problem, None, engines, request) {
                    Ok(outcome) => outcome,
                    Err(Error::Declined { .. }) => continue,
                    Err(error) => return Err(subject.fail(law, &[], error.to_string())),
                };
            subject.checked.borrow_mut().note_cuts(&stats.pruned);
            if status.is_proved() {
                subject.reach(if law == Law::Backward { law } else { Law::Engines });
            }
            let result =
                Known { by: name, bound, best: score.zip(moves), proved: status.is_proved() };
            if let Some((score, moves)) = &result.best {
                subject.checked.borrow_mut().has_answer = true;
                subject.check_line(moves, Some(*score))?;
                bounds::check_along(subject, moves, *score)?;
            }
            for other in &results {
                let goal = subject.problem.goal();
                if let Some((line, detail)) =
                    result.refuted_by(other, goal).or(other.refuted_by(&result, goal))
                {
                    return Err(subject.fail(law, line, detail));
                }
            }
            if status != Status::Unknown || bound.is_some() {
                results.push(result);
            }
        }
    }
    check_counts(subject)
}

/// The number of answers, if the engine can count them with these pruners.
fn count<M: Model>(subject: &Subject<M>, engine: Engine, on: &[&str]) -> Option<u64> {
    let options = options_with(on, M::Pruners::NAMES, MAX_NODES);
    let selection = Selection::of(engine.name());
    let tally = Tally::new(None, &|_| ControlFlow::Continue(()));
    let request = Request { sink: Some(&tally), ..Request::new(&options, &selection) };
    let census = tally.census(execute(subject.problem, None, &counters(), request).ok()?);
    census.complete.then_some(census.count)
}

fn check_counts<M: Model>(subject: &Subject<M>) -> Result<(), Failure> {
    let Some(all) = count(subject, Engine::Dfs, &[]) else { return Ok(()) };
    for on in &pruner_choices(M::Pruners::NAMES)[1..] {
        if let Some(kept) = count(subject, Engine::Dfs, on)
            && kept != all
        {
            let with = describe(on);
            let detail =
                format!("{with} leaves {kept} of {all} answers, yet DROPS_ANSWERS is false");
            return Err(subject.fail(Law::Pruners, &[], detail));
        }
    }
    let model = subject.problem;
    let merges = !model.can_cycle() && model.problem().root.counting_key(model.rules()).is_some();
    if merges && let Some(merged) = count(subject, Engine::Tt, M::Pruners::NAMES) {
        subject.reach(Law::CountingKeys);
        if merged != all {
            let detail = format!("there are {all} answers, but merging states counts {merged}");
            return Err(subject.fail(Law::CountingKeys, &[], detail));
        }
    }
    Ok(())
}

/// What one search found.
struct Known<M> {
    by: String,
    best: Option<(Score, Vec<M>)>,
    bound: Option<Score>,
    proved: bool,
}

impl<M: Move> Known<M> {
    /// The rival's moves and a sentence, if they contradict what this one has proved.
    fn refuted_by<'r>(&self, rival: &'r Self, goal: Goal) -> Option<(&'r [M], String)> {
        let (rivals_score, line) = rival.best.as_ref()?;
        let is_beaten = |score: Score| goal.merit(score) < goal.merit(*rivals_score);
        let claim = match (&self.best, self.bound) {
            (_, Some(bound)) if !self.proved && is_beaten(bound) => {
                format!("that no answer can beat {bound}")
            }
            _ if !self.proved => return None,
            (None, _) => "that there is no answer".into(),
            (Some((score, _)), _) if is_beaten(*score) => format!("that {score} is the best score"),
            (Some((_, first)), _) if goal.is_ordered() && rival.proved && first != line => {
                format!("that {first:?} is the first answer")
            }
            (Some(_), _) => return None,
        };
        let Known { by: prover, .. } = self;
        let finder = &rival.by;
        let detail = format!(
            "{prover} proves {claim}, but {finder} finds these moves, which score {rivals_score}"
        );
        Some((line, detail))
    }
}

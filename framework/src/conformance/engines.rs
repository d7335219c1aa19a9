//! The laws that the engines test: they agree with brute force and each other, whatever the pruners.

use super::tree::Truth;
use super::{Failure, Law, Subject, bounds};
use crate::engine::Status;
use crate::model::{Engine, Model, Move, Pruners, Score, Way};
use crate::search::{Outcome, Search};
use crate::text::{Puzzle, PuzzleMove};

const MAX_NODES: u64 = 100_000;

fn nodes(engine: Engine) -> u64 {
    let is_witness = matches!(engine, Engine::Nmcs | Engine::Explore | Engine::Improve);
    if is_witness { MAX_NODES / 10 } else { MAX_NODES }
}

/// The engines that also run on several threads.
const SHARING: [Engine; 3] = [Engine::Auto, Engine::Tt, Engine::Astar];

/// What an instance gave the laws to work on.
#[derive(Default)]
pub(super) struct Evidence {
    pub has_proof: bool,
    pub has_answer: bool,
}

pub(super) fn check<P: Puzzle>(
    subject: &Subject<P>,
    truth: &Truth<PuzzleMove<P>>,
    evidence: &mut Evidence,
) -> Result<(), Failure> {
    let names = <P::Pruners as Pruners<P::State>>::NAMES;
    // No pruner, each alone, and all together.
    let alone = names.iter().map(std::slice::from_ref);
    let choices = [&names[..0]].into_iter().chain(alone).chain((names.len() > 1).then_some(names));
    let mut results = vec![Known {
        by: "brute force".into(),
        best: truth.best.clone(),
        proved: truth.complete,
        bound: None,
    }];
    let mut plain_count = None;
    for on in choices {
        let law = if on.is_empty() { Law::Engines } else { Law::Pruners };
        let search = |engine| {
            let off = names.iter().filter(|name| !on.contains(name));
            off.fold(Search::new(engine).nodes(nodes(engine)), |search, name| search.without(name))
        };
        let with = if on.is_empty() { "no pruner".into() } else { on.join(", ") };
        // The engines that prove little and never finish run once, as witnesses.
        let is_left_out = |engine| match engine {
            Engine::Auto | Engine::Nrpa => true,
            Engine::Nmcs | Engine::Explore | Engine::Improve => !on.is_empty(),
            _ => false,
        };
        let alone = Engine::ALL.iter().filter(|&&engine| !is_left_out(engine)).map(|&it| (it, 1));
        let shared = SHARING.iter().filter(|_| on.len() == names.len()).map(|&it| (it, 3));
        let forward = alone.chain(shared).map(|(engine, threads)| (engine, threads, None));
        let backward = subject.problem.backward().map(|_| (Engine::Tt, 1, Some(Way::Backward)));
        for (engine, threads, way) in forward.chain(backward) {
            let law = way.map_or(law, |_| Law::Backward);
            let search =
                search(engine).threads(threads).with(|it| (it.is_test, it.way) = (true, way));
            // A puzzle may launch its searches on another state, which must agree with this one.
            let outcome = match threads {
                1 => search.run(&subject.problem),
                _ => search.search_puzzle(&subject.puzzle, None, None),
            };
            let Outcome { status, moves, score, bound, .. } =
                outcome.map_err(|error| subject.fail(law, &[], error.to_string()))?;
            if let Some((moves, score)) = moves.as_ref().zip(score) {
                subject.check_line(moves, Some(score))?;
                bounds::check_along(subject, moves, score)?;
            }
            let result = Known {
                by: match threads {
                    _ if way.is_some() => format!("{engine} backward with {with}"),
                    1 => format!("{engine} with {with}"),
                    _ => format!("{engine} on {threads} threads with {with}"),
                },
                bound,
                best: score.zip(moves),
                proved: status.is_proved(),
            };
            for (claim, rival) in
                results.iter().flat_map(|other| [(&result, other), (other, &result)])
            {
                claim
                    .withstands(subject, rival)
                    .map_err(|(line, detail)| subject.fail(law, &line, detail))?;
            }
            if status != Status::Unknown || bound.is_some() {
                results.push(result);
            }
        }

        let census =
            search(Engine::Dfs).count(&subject.problem).ok().filter(|census| census.complete);
        match (plain_count, census.map(|census| census.count)) {
            (_, count) if on.is_empty() => plain_count = count,
            (Some(all), Some(kept)) if all != kept => {
                let detail =
                    format!("{with} leaves {kept} of {all} answers, yet DROPS_ANSWERS is false");
                return Err(subject.fail(law, &[], detail));
            }
            _ => {}
        }
    }
    let merged = Search::new(Engine::Tt).nodes(MAX_NODES).count(&subject.problem).ok();
    if let Some((all, merged)) =
        plain_count.zip(merged).filter(|(all, it)| it.complete && it.count != *all)
    {
        let detail = format!("there are {all} answers, but merging states counts {}", merged.count);
        return Err(subject.fail(Law::CountingKeys, &[], detail));
    }
    evidence.has_proof |= results[1..].iter().any(|result| result.proved);
    evidence.has_answer |= results.iter().any(|result| result.best.is_some());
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
    /// Fails, with the rival's moves, if they contradict what this one has proved.
    fn withstands<P: Puzzle>(
        &self,
        subject: &Subject<P>,
        rival: &Self,
    ) -> Result<(), (Vec<M>, String)> {
        let goal = subject.problem.goal();
        let Some((rivals_score, line)) = &rival.best else {
            return Ok(());
        };
        let claim = match &self.best {
            _ if !self.proved => match self.bound {
                Some(bound) if goal.merit(bound) < goal.merit(*rivals_score) => {
                    format!("that no answer can beat {bound}")
                }
                _ => return Ok(()),
            },
            None => "that there is no answer".into(),
            Some((score, _)) if goal.merit(*score) < goal.merit(*rivals_score) => {
                format!("that {score} is the best score")
            }
            Some((_, first)) if goal.is_ordered() && rival.proved && first != line => {
                format!("that {first:?} is the first answer")
            }
            Some(_) => return Ok(()),
        };
        Err((
            line.clone(),
            format!(
                "{} proves {claim}, but {} finds these moves, which score {rivals_score}",
                self.by, rival.by
            ),
        ))
    }
}

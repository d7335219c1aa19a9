//! What a setter needs: examining an instance, and generating one within limits.

use std::ops::ControlFlow;

use cpu_time::ThreadTime;

use super::{Findings, Inquiry, Puzzle};
use crate::engine::{Improvement, Status};
use crate::error::Error;
use crate::model::{Engine, Meter, Stop};
use crate::rng::Rng;
use crate::search::{Outcome, Search, Stats};
use crate::settings::Settings;

impl Search {
    /// Answers an `inquiry` on one thread, and checks each answer that it finds. Under `Auto` the puzzle
    /// may [do so itself](Puzzle::examine); otherwise the answers are listed, depth first.
    pub fn examine<P: Puzzle>(
        &self,
        puzzle: &P,
        inquiry: Inquiry,
    ) -> Result<(Outcome<()>, Findings<String>), Error> {
        let (budget, started) = (self.options.budget(), ThreadTime::now());
        let mut meter = Meter::new(budget.clone());
        let is_own = self.engine == Engine::Auto || inquiry == Inquiry::Forced;
        let (engine, findings, stop, mut stats) =
            match is_own.then(|| puzzle.examine(inquiry, &mut meter)).flatten() {
                Some(findings) => {
                    meter.report();
                    let (nodes, elapsed, peak_memory) =
                        (budget.nodes() + 1, budget.elapsed(), budget.memory.peak());
                    let stats = Stats {
                        nodes,
                        elapsed,
                        peak_memory,
                        processor_time: started.elapsed(),
                        ..Stats::default()
                    };
                    ("learn", findings, budget.stop().unwrap_or(Stop::Finished), stats)
                }
                None if inquiry == Inquiry::Forced => {
                    return Err(Error::Usage(format!(
                        "--forced needs an answer made of cells, which {} has not",
                        P::NAME
                    )));
                }
                None => self
                    .list_two(puzzle)
                    .map(|(findings, stop, stats)| (Engine::Dfs.name(), findings, stop, stats))?,
            };
        let scores =
            findings.answers.iter().map(|answer| puzzle.check(answer).map_err(Error::Replay));
        let score = scores.collect::<Result<Vec<_>, _>>()?.first().copied();
        stats.improvements.extend(score.map(|score| Improvement {
            elapsed: stats.elapsed,
            nodes: stats.nodes,
            score,
        }));
        let status = match score {
            Some(_) => Status::Optimal,
            None if findings.is_complete => Status::Infeasible,
            None => Status::Unknown,
        };
        let (moves, bound, refutation, part) = (None, None, None, None);
        let outcome =
            Outcome { engine, status, stop, moves, score, bound, refutation, part, stats };
        Ok((outcome, findings.map(|answer| answer.to_string())))
    }

    /// Lines of play that amount to the same answer count once.
    fn list_two<P: Puzzle>(&self, puzzle: &P) -> Result<(Findings<P::Answer>, Stop, Stats), Error> {
        let mut lines = Vec::<Vec<_>>::new();
        let census = self.for_each_answer(&puzzle.problem(), |moves| {
            if lines.first().is_none_or(|first| puzzle.answer(first) != puzzle.answer(moves)) {
                lines.push(moves.into());
            }
            if lines.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let answers = Vec::from_iter(lines.iter().map(|moves| puzzle.answer(moves)));
        let difference = answers.get(1).map(|second| {
            let [a, b] = [&answers[0], second].map(ToString::to_string);
            let line = a.lines().zip(b.lines()).take_while(|(a, b)| a == b).count();
            let [a, b] = [&a, &b].map(|text| text.lines().nth(line).unwrap_or_default());
            format!("line {}: `{a}` and `{b}`", line + 1)
        });
        let findings =
            Findings { answers, is_complete: census.complete, difference, ..Findings::default() };
        Ok((findings, census.stop, census.stats))
    }

    /// Makes a random instance within this search's limits, or fails with [`Error::Stopped`].
    pub fn generate<P: Puzzle>(&self, rng: &mut Rng, settings: &Settings) -> Result<P, Error> {
        P::generate_within(rng, settings, &mut Meter::new(self.options.budget()))
    }
}

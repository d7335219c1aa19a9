//! What a setter needs: examining an instance, and generating one within limits.

use std::ops::ControlFlow;

use super::{Choice, Findings, Inquiry, Puzzle, Reader};
use crate::driver::{AUTO, Selection};
use crate::engine::{Improvement, Status};
use crate::error::Error;
use crate::model::{Engine, Meter, Score, Stop};
use crate::rng::Rng;
use crate::search::{Outcome, Search, Stats};
use crate::settings::Settings;

/// What an examination has found, and what that took.
struct Examination<Answer> {
    engine: &'static str,
    findings: Findings<Answer>,
    stop: Stop,
    stats: Stats,
}

impl<E: Clone> Search<E> {
    /// Answers an `inquiry` on one thread, and checks each answer that it finds. The puzzle may
    /// [do so itself](Puzzle::examine), unless `dfs` is asked for; that lists the answers.
    pub fn examine<P: Puzzle>(
        &self,
        puzzle: &P,
        inquiry: Inquiry,
    ) -> Result<(Outcome<()>, Findings<String>), Error>
    where
        E: Into<Choice<P>>,
    {
        let choice: Choice<P> = self.engine.clone().into();
        let examination = match examiner(&choice.selection, P::EXAMINER, inquiry, P::NAME)? {
            Some(engine) => {
                let budget = self.options.budget();
                let mut meter = Meter::new(&budget);
                meter.count_node();
                let mut findings = puzzle.examine(inquiry, &mut meter);
                meter.pass_on();
                let stop = budget.stop().unwrap_or(Stop::Finished);
                let stats = Stats::of(&budget);
                // A review has what is left of the limits, and is no part of the search's cost.
                if inquiry == Inquiry::Review && stop == Stop::Finished {
                    puzzle.review(&mut findings, &mut meter);
                }
                Examination { engine, findings, stop, stats }
            }
            None => self.list_two(puzzle)?,
        };
        let mut first_score = None;
        for answer in &examination.findings.answers {
            first_score.get_or_insert(puzzle.check(answer).map_err(Error::Replay)?);
        }
        let Examination { engine, findings, stop, stats } = examination;
        let outcome = outcome(engine, first_score, findings.is_complete, stop, stats);
        Ok((outcome, findings.map(|answer| answer.to_string())))
    }

    /// Lines of play that amount to the same answer count once.
    fn list_two<P: Puzzle>(&self, puzzle: &P) -> Result<Examination<P::Answer>, Error>
    where
        E: Into<Choice<P>>,
    {
        let mut lines = Vec::<Vec<_>>::new();
        let census = self.list_answers(puzzle, &mut |moves| {
            if lines.first().is_none_or(|first| puzzle.answer(first) != puzzle.answer(moves)) {
                lines.push(moves.into());
            }
            if lines.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let mut findings = Findings { is_complete: census.complete, ..Findings::default() };
        for moves in &lines {
            findings.answers.push(puzzle.answer(moves));
        }
        if let [first, second] = &findings.answers[..] {
            findings.difference = Some(difference(&first.to_string(), &second.to_string()));
        }
        let engine = Engine::Dfs.name();
        Ok(Examination { engine, findings, stop: census.stop, stats: census.stats })
    }

    /// Makes a random instance within this search's limits, or fails with [`Error::Stopped`].
    pub fn generate<P: Puzzle>(&self, rng: &mut Rng, settings: &Settings) -> Result<P, Error> {
        P::generate_within(rng, settings, &mut Meter::new(&self.options.budget()))
    }

    /// The same for an instance with the `answer` in this text.
    pub fn generate_from<P: Puzzle>(
        &self,
        answer: &str,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Result<P, Error> {
        let meter = &mut Meter::new(&self.options.budget());
        P::generate_from(&mut Reader::new(answer.as_bytes()), rng, settings, meter)
    }
}

/// The puzzle's `own` engine if that is to answer the inquiry, and `None` if listing is.
fn examiner(
    selection: &Selection,
    own: Option<&'static str>,
    inquiry: Inquiry,
    puzzle: &str,
) -> Result<Option<&'static str>, Error> {
    let engine = selection.engine;
    if let Some((key, _)) = selection.settings.iter().next() {
        return Err(Error::Usage(format!(
            "{key} would have no effect on a question about all answers"
        )));
    }
    match own {
        Some(own) if engine == AUTO || engine == own => Ok(Some(own)),
        Some(own) if inquiry == Inquiry::Forced => {
            let reason = format!("it cannot tell what all answers share; auto and {own} can");
            Err(Error::Declined { engine, reason })
        }
        None if inquiry == Inquiry::Forced => Err(Error::Usage(format!(
            "--forced needs an answer made of cells, which {puzzle} has not"
        ))),
        _ => Ok(None),
    }
}

/// The first line in which two answers differ.
fn difference(first: &str, second: &str) -> String {
    let line = first.lines().zip(second.lines()).take_while(|(a, b)| a == b).count();
    let [first, second] = [first, second].map(|text| text.lines().nth(line).unwrap_or_default());
    format!("line {}: `{first}` and `{second}`", line + 1)
}

pub(super) fn outcome(
    engine: &'static str,
    score: Option<Score>,
    is_complete: bool,
    stop: Stop,
    mut stats: Stats,
) -> Outcome<()> {
    let mut status = if is_complete { Status::Infeasible } else { Status::Unknown };
    if let Some(score) = score {
        status = Status::Optimal;
        stats.improvements.push(Improvement { elapsed: stats.elapsed, nodes: stats.nodes, score });
    }
    Outcome {
        engine,
        prover: None,
        status,
        stop,
        moves: None,
        score,
        bound: None,
        refutation: None,
        part: None,
        stats,
    }
}

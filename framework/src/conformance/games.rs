//! The laws that seeded games can test: undo, sampling, repeats, the checker and the answer's text.

use super::{Failure, Law, Subject};
use crate::model::{Objective, Problem, Repeats, State, Weights};
use crate::text::{Puzzle, PuzzleMove};

const GAMES: u64 = 12;

pub(super) fn check<P: Puzzle>(subject: &Subject<P>) -> Result<(), Failure> {
    // Short games first, so that a failure comes with few moves.
    (0..GAMES).try_for_each(|seed| play(subject, seed, 1 + (seed * seed) as usize / 2))
}

fn play<P: Puzzle>(subject: &Subject<P>, seed: u64, most_moves: usize) -> Result<(), Failure> {
    let rules = &subject.problem.rules;
    let (mut state, mut context) = (subject.problem.root.clone(), subject.context(seed));
    let (mut line, mut keys) = (Vec::new(), Vec::new());
    loop {
        subject.check_line(&line, subject.answer(&state, line.len()))?;
        if let Some(key) = state.key(rules).filter(|_| P::State::repeats(rules) == Repeats::Never) {
            if keys.contains(&key) {
                return Err(subject.fail(
                    Law::Repeats,
                    &line,
                    "this line returns to a key that it had before",
                ));
            }
            keys.push(key);
        }
        if line.len() == most_moves || !subject.is_open(&state, line.len()) {
            return Ok(());
        }

        let (listed, complete) = subject.moves(&state);
        let mut offered = Vec::new();
        state.propose(rules, &mut context, &mut offered);
        context.rng.shuffle(&mut offered);
        offered.truncate(4);
        offered.extend(state.sample(rules, &mut context));
        for mv in offered.iter().filter(|mv| !listed.contains(mv)) {
            check_unlisted(
                subject,
                &state,
                &[&line[..], std::slice::from_ref(mv)].concat(),
                &listed,
                complete,
            )?;
        }

        let choices = if seed.is_multiple_of(2) || offered.is_empty() { &listed } else { &offered };
        let Some(mv) = choices.get(context.rng.below(choices.len().max(1))) else { return Ok(()) };
        let before = view(subject, &state, line.len());
        let undo = state.apply(rules, mv);
        state.undo(rules, mv, undo);
        line.push(mv.clone());
        if view(subject, &state, line.len() - 1) != before {
            let detail = "after the last move is played and undone, the key, moves, score, bound or guide differ";
            return Err(subject.fail(Law::Undo, &line, detail));
        }
        state.apply(rules, mv);
    }
}

/// The last move of `line` is not in the list. It is legal if it leads where a listed one does, or
/// if the checker accepts it.
fn check_unlisted<P: Puzzle>(
    subject: &Subject<P>,
    state: &P::State,
    line: &[PuzzleMove<P>],
    listed: &[PuzzleMove<P>],
    complete: bool,
) -> Result<(), Failure> {
    let key = |mv| subject.after(state, mv).key(&subject.problem.rules);
    let mv = &line[line.len() - 1];
    let is_legal = match subject.answer(&subject.after(state, mv), line.len()) {
        Some(score) => subject.check_line(line, Some(score)).is_ok(),
        None => !complete || key(mv).is_some() && listed.iter().any(|other| key(other) == key(mv)),
    };
    let detail = "the last move is not listed, and the checker does not vouch for it";
    is_legal.then_some(()).ok_or_else(|| subject.fail(Law::Sampling, line, detail))
}

/// All that an engine can learn of a state.
fn view<P: Puzzle>(
    subject: &Subject<P>,
    state: &P::State,
    depth: usize,
) -> impl PartialEq + use<P> {
    let (Problem { rules, objective, .. }, depth) = (&subject.problem, depth as u32);
    (
        state.key(rules),
        subject.moves(state),
        objective.is_answer(rules, state),
        objective.score(rules, state, depth),
        objective.earned(rules, state, depth),
        subject.estimate(state, depth),
        objective.guide(rules, state, depth, &Weights::default()).to_bits(),
    )
}

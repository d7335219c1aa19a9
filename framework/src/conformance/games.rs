//! The laws that seeded games can test: undo, sampling, repeats, the checker and the answer's text.

use super::{Failure, Law, Subject};
use crate::model::{Model, MoveOf, Objective, Problem, Repeats, State, Weights};

const GAMES: u64 = 12;

pub(super) fn check<M: Model>(subject: &Subject<M>) -> Result<(), Failure> {
    // Short games first, so that a failure comes with few moves.
    (0..GAMES).try_for_each(|seed| play(subject, seed, 1 + (seed * seed) as usize / 2))
}

fn play<M: Model>(subject: &Subject<M>, seed: u64, most_moves: usize) -> Result<(), Failure> {
    let rules = subject.problem.rules();
    let mut state = subject.problem.problem().root.clone();
    let mut context = subject.context(seed);
    let mut line = Vec::new();
    let mut keys = Vec::new();
    loop {
        subject.check_line(&line, subject.answer(&state, line.len()))?;
        if M::State::repeats(rules) == Repeats::Never
            && let Some(key) = state.key(rules)
        {
            subject.reach(Law::Repeats);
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
        if !offered.is_empty() {
            subject.reach(Law::Sampling);
        }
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
        subject.reach(Law::Undo);
        if view(subject, &state, line.len() - 1) != before {
            let detail = "after the last move is played and undone, the key, moves, score, bound or guide differ";
            return Err(subject.fail(Law::Undo, &line, detail));
        }
        state.apply(rules, mv);
    }
}

/// The last move of `line` is not in the list. It is legal if it leads where a listed one does, or
/// if the checker accepts it.
fn check_unlisted<M: Model>(
    subject: &Subject<M>,
    state: &M::State,
    line: &[MoveOf<M>],
    listed: &[MoveOf<M>],
    complete: bool,
) -> Result<(), Failure> {
    let key = |mv| subject.after(state, mv).key(subject.problem.rules());
    let mv = &line[line.len() - 1];
    let is_legal = match subject.answer(&subject.after(state, mv), line.len()) {
        Some(score) => subject.check_line(line, Some(score)).is_ok(),
        None => !complete || key(mv).is_some() && listed.iter().any(|other| key(other) == key(mv)),
    };
    let detail = "the last move is not listed, and the checker does not vouch for it";
    if is_legal { Ok(()) } else { Err(subject.fail(Law::Sampling, line, detail)) }
}

/// All that an engine can learn of a state.
fn view<M: Model>(subject: &Subject<M>, state: &M::State, depth: usize) -> impl PartialEq + use<M> {
    let Problem { rules, objective, .. } = subject.problem.problem();
    let depth = depth as u32;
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

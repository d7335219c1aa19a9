//! Move pruning that is derived from the rules (Taylor and Korf, 1993).

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::hash::Fast;

/// A row of moves: a situation, and then each move with the situation that it leads to.
type Sequence = Vec<u16>;

/// Knows the short sequences of moves that do the same as a shorter one, or as one of equal length
/// that comes earlier in the order of the moves. The first of the shortest answers has none of them.
///
/// A state keeps a [`History`], outside its key. A [pruner](crate::Pruner) that
/// [drops answers](crate::Pruner::DROPS_ANSWERS) skips the moves that are not
/// [allowed](Automaton::allowed). It may do so only when it is given the
/// [previous](crate::Step::previous) move, since engines that merge states forget their histories.
///
/// ```
/// use gridseek::tables::Automaton;
///
/// // Three switches. There is one situation, since each switch can always be pressed.
/// let press = |lit: &u8, switch: usize| Some((lit ^ 1 << switch, 0));
/// let automaton = Automaton::derive(&[0], 3, press, 100);
/// let history = automaton.after(automaton.start(0), 1);
/// assert_eq!(automaton.allowed(history), 0b100);
/// ```
#[derive(Debug, Clone)]
pub struct Automaton {
    /// For each history, the allowed moves and then the history after each move.
    rows: Vec<u32>,
    row_length: usize,
}

/// What an [`Automaton`] remembers of the last moves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct History(pub u32);

impl Automaton {
    /// Finds the needless sequences by trying all, up to the length that reaches about so many
    /// `positions`. The `moves` are numbered from 0, are at most 32, and must all cost the same.
    ///
    /// A *situation* is what decides which moves are legal, such as the place of a sliding puzzle's
    /// blank. `samples` has a position in each, whose pieces all differ: two sequences that agree there
    /// must agree on every position in that situation. `play` returns the position after a legal move,
    /// and the number of its situation.
    pub fn derive<P: Clone + Eq + Hash>(
        samples: &[P],
        moves: usize,
        play: impl Fn(&P, usize) -> Option<(P, usize)>,
        positions: usize,
    ) -> Self {
        assert!(moves <= 32 && samples.len() <= 1 << 16, "too many moves or situations");
        let needless = needless_sequences(samples, moves, &play, positions);
        let onward = |sample| Vec::from_iter((0..moves).map(|mv| Some(play(sample, mv)?.1)));
        Automaton::avoiding(&needless, &Vec::from_iter(samples.iter().map(onward)))
    }

    /// The history before any move.
    pub fn start(&self, situation: usize) -> History {
        History((situation * self.row_length) as u32)
    }

    /// The history after a legal move, allowed or not.
    #[inline(always)]
    pub fn after(&self, history: History, mv: usize) -> History {
        History(self.rows[history.0 as usize + 1 + mv])
    }

    /// A bit for each legal move that completes no needless sequence.
    #[inline(always)]
    pub fn allowed(&self, history: History) -> u32 {
        self.rows[history.0 as usize]
    }

    /// A history is the longest ending of the moves so far with which a `needless` sequence begins.
    /// `onward` has, for each situation, where each legal move leads.
    fn avoiding(needless: &[Sequence], onward: &[Vec<Option<usize>>]) -> Self {
        let starts = Vec::from_iter((0..onward.len()).map(|situation| [situation as u16]));
        let beginnings =
            needless.iter().flat_map(|it| (3..it.len()).step_by(2).map(|length| &it[..length]));
        let mut histories = Vec::from_iter(starts.iter().map(|it| &it[..]).chain(beginnings));
        histories.sort_unstable_by_key(|&history| (history.len(), history));
        histories.dedup();

        let row_length = 1 + onward.first().map_or(0, Vec::len);
        let places: HashMap<&[u16], u32, Fast> =
            histories.iter().copied().zip((0..).step_by(row_length)).collect();
        let needless: HashSet<&[u16], Fast> = needless.iter().map(Vec::as_slice).collect();
        let mut rows = vec![0; histories.len() * row_length];
        for (history, row) in histories.iter().zip(rows.chunks_mut(row_length)) {
            let situation = usize::from(history[history.len() - 1]);
            for (mv, &to) in onward[situation].iter().enumerate() {
                let Some(longer) = to.map(|to| then(history, mv, to)) else { continue };
                row[0] |= u32::from(!endings(&longer).any(|it| needless.contains(it))) << mv;
                row[1 + mv] = *endings(&longer).find_map(|it| places.get(it)).unwrap_or(&0);
            }
        }
        Automaton { rows, row_length }
    }
}

/// Searches breadth first from each sample. A sequence is needless if it reaches a position a second
/// time. Those that end in a shorter needless one are left out.
fn needless_sequences<P: Clone + Eq + Hash>(
    samples: &[P],
    moves: usize,
    play: impl Fn(&P, usize) -> Option<(P, usize)>,
    positions: usize,
) -> Vec<Sequence> {
    let mut layer = Vec::from_iter(samples.iter().cloned().zip((0..=u16::MAX).map(|it| vec![it])));
    let mut seen: HashSet<(P, u16), Fast> = samples.iter().cloned().zip(0..=u16::MAX).collect();
    let mut needless = HashSet::<Sequence, Fast>::default();
    while !layer.is_empty() && seen.len() + layer.len() < positions {
        for (position, sequence) in std::mem::take(&mut layer) {
            for (mv, (next, to)) in (0..moves).filter_map(|mv| Some((mv, play(&position, mv)?))) {
                let longer = then(&sequence, mv, to);
                if seen.insert((next.clone(), longer[0])) {
                    layer.push((next, longer));
                } else if !endings(&longer).any(|ending| needless.contains(ending)) {
                    needless.insert(longer);
                }
            }
        }
    }
    needless.into_iter().collect()
}

fn then(sequence: &[u16], mv: usize, situation: usize) -> Sequence {
    [sequence, &[mv as u16, situation as u16]].concat()
}

/// The longest first.
fn endings(sequence: &[u16]) -> impl Iterator<Item = &[u16]> {
    (0..sequence.len()).step_by(2).map(|start| &sequence[start..])
}

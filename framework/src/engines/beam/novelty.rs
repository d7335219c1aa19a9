//! Choosing among candidates that name their [parts](crate::Objective::parts). It works on the
//! numbers alone, so it is compiled only once.

use std::ops::Range;

use crate::engine::ranking::sort_key;
use crate::hash;
use crate::model::Meter;

/// A part counts as seen if another one has set its bit. This many bits for each keep that rare.
const BITS: usize = 8;
/// The most candidates to sort without a look at the limits.
const BATCH: usize = 1 << 14;

/// A candidate's guide, and where its parts are.
pub(super) type Entrant = (f64, Range<u32>);

/// Whether each of the `entrants` is among the `width` to keep: first the best that are *novel*, with
/// a part that no better one has, and then the best of the rest. If the novel ones fill the width,
/// it also returns the guide to beat.
pub(super) fn select(
    entrants: &[Entrant],
    parts: &[u32],
    width: usize,
    meter: &mut Meter,
) -> (Vec<bool>, Option<f64>) {
    let mut seen = vec![0u64; (BITS * parts.len()).div_ceil(64).next_power_of_two()];
    let mut is_kept = vec![false; entrants.len()];
    let mut room = width;
    let mut rest = Vec::new();
    let mut order = Vec::from_iter((0..).zip(entrants).map(|(place, it)| sort_key(it.0, place)));
    let mut batches = vec![&mut order[..]];
    while let Some(batch) = batches.pop()
        && meter.scanned(32 * batch.len())
    {
        if batch.len() > BATCH {
            batch.select_nth_unstable(batch.len() / 2);
            let (better, worse) = batch.split_at_mut(batch.len() / 2);
            batches.extend([worse, better]);
            continue;
        }
        batch.sort_unstable();
        for place in batch.iter().map(|&key| key as u32 as usize) {
            let (guide, Range { start, end }) = entrants[place];
            if start < end && !mark(&mut seen, &parts[start as usize..end as usize]) {
                rest.push(place);
                continue;
            }
            is_kept[place] = true;
            room -= 1;
            if room == 0 {
                return (is_kept, Some(guide));
            }
        }
    }
    for place in rest.into_iter().take(room) {
        is_kept[place] = true;
    }
    (is_kept, None)
}

/// Sets the bits of `parts`, and returns whether one was clear.
#[inline]
fn mark(seen: &mut [u64], parts: &[u32]) -> bool {
    let mut news = 0;
    for &part in parts {
        let bit = hash::of(&part) as usize;
        let word = &mut seen[(bit / 64) & (seen.len() - 1)];
        news |= !*word & 1 << (bit % 64);
        *word |= 1 << (bit % 64);
    }
    news != 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Context;

    fn kept(entrants: &[(f64, [u32; 2])], width: usize) -> (Vec<usize>, Option<f64>) {
        let parts = Vec::from_iter(entrants.iter().flat_map(|it| it.1).chain([0; 4096]));
        let entrants = Vec::from_iter((0..).zip(entrants).map(|(n, it)| (it.0, 2 * n..2 * n + 2)));
        let (is_kept, bar) =
            select(&entrants, &parts, width, &mut Context::<()>::detached(0).meter);
        ((0..is_kept.len()).filter(|&place| is_kept[place]).collect(), bar)
    }

    #[test]
    fn a_new_part_counts_for_more_than_a_new_combination() {
        let entrants =
            [(-7.5, [5, 2]), (9.0, [1, 2]), (-1.0, [3, 2]), (8.0, [3, 4]), (2.0, [1, 4])];
        assert_eq!(kept(&entrants, 2), (vec![1, 3], Some(8.0)));
        assert_eq!(kept(&entrants, 3), (vec![0, 1, 3], Some(-7.5)));
        assert_eq!(kept(&entrants, 4), (vec![0, 1, 3, 4], None));
    }

    #[test]
    fn many_batches_are_taken_in_order() {
        let count = 5 * BATCH;
        let entrants = Vec::from_iter((0..count).map(|n| (f64::from(n as u32), [1, 2])));
        assert_eq!(kept(&entrants, 3 * BATCH).0, Vec::from_iter(2 * BATCH..count));
    }
}

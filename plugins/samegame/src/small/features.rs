//! What the network sees of a board: counts of cells in telling patterns.
//!
//! High scores come from *saving* one colour for a last large group, a *second* one for another,
//! and clearing the *others* away from between them.

use fearless_simd::prelude::*;

use super::cells::{Cells, columns, count, grounded, moved_left, moved_right};
use super::planes::{Loaded, Planes};

pub const FEATURES: usize = 54;
pub type Features = [u32; FEATURES];

/// The colour to save, and the second. They are the commonest now, but the `favourite` is saved
/// as long as it has five eighths as many cells as any other.
#[inline(always)]
fn roles(counts: &[u32], favourite: u8) -> [u8; 2] {
    let mut best = 0;
    let mut next = 0;
    for (colour, &count) in (0..).zip(counts) {
        let rank =
            (count * if colour == u32::from(favourite) { 8 } else { 5 }) << 4 | (15 - colour);
        next = next.max(best.min(rank));
        best = best.max(rank);
    }
    [15 - (best & 15) as u8, 15 - (next & 15) as u8]
}

/// The cells at or below the highest of each column.
#[inline(always)]
fn shadow<S: Simd>(mut cells: Cells<S>) -> Cells<S> {
    for rows in [1, 2, 4, 8] {
        cells |= cells >> rows;
    }
    cells
}

/// The cells that are beside one of `cells`.
#[inline(always)]
fn beside<S: Simd>(cells: Cells<S>) -> Cells<S> {
    moved_left(cells) | moved_right(cells)
}

/// The cells with their colour `rows` lower in a neighbouring column, and those with it so much higher.
#[inline(always)]
fn slanting<S: Simd>(board: Loaded<S>, rows: u32) -> [Cells<S>; 2] {
    let right = board.moved_left();
    let rising = board.like(right.moved_down(rows));
    let sinking = right.like(board.moved_down(rows));
    [(sinking | moved_right(rising)) << rows, rising | moved_right(sinking)]
}

/// The cells that would meet their colour in their column if up to three `removable` cells went.
#[inline(always)]
fn bridged<S: Simd>(board: Loaded<S>, removable: Cells<S>) -> Cells<S> {
    let mut between = board.filled();
    let mut ends = Cells::splat(removable.token(), 0);
    for rows in [2, 3, 4] {
        between &= removable >> (rows - 1);
        let lower = between & board.like(board.moved_down(rows));
        ends |= lower | lower << rows;
    }
    ends
}

/// `counts` holds the cells of each colour.
#[inline(always)]
pub fn features<S: Simd>(simd: S, planes: &Planes, counts: &[u32], favourite: u8) -> Features {
    let board = planes.load(simd);
    let filled = board.filled();
    let pairs = board.pairs();
    let roles = roles(counts, favourite);
    let saved = board.of_colour(roles[0]) & filled;
    let second = board.of_colour(roles[1]) & filled;
    let others = filled & !saved;
    let lonely = filled & !pairs.cells();

    // A pair in one column is *solid*: no fall parts it. The rest is *loose*, unless it is bridged.
    let solid = others & (pairs.up | pairs.up << 1);
    let bridged = bridged(board, others & !lonely);
    let loose = others & !solid & !bridged;
    let strays = loose & lonely;
    let fragile = loose & !lonely;
    let by_solid = pairs.right & moved_left(solid) | moved_right(pairs.right & solid);
    let [one_down, one_up] = slanting(board, 1);
    let [two_down, two_up] = slanting(board, 2);
    let down = one_down | two_down;
    let up = one_up | two_up;
    let parted = board.like(board.moved_down(2)) & !pairs.up;
    let parted = parted | parted << 2;
    let remote = strays & !(one_down | one_up | parted);
    let squares = pairs.up & pairs.right & pairs.right >> 1;

    let fixed = grounded(saved | lonely);
    let buried = shadow(saved) & others;
    let rim = filled & !(moved_left(filled) & moved_right(filled));

    let sets = [
        // The outline.
        filled,
        filled ^ moved_left(filled),
        buried,
        // The saved colour.
        saved & pairs.up,
        saved & pairs.right,
        saved & squares,
        saved & lonely,
        saved & bridged,
        saved & parted,
        saved & one_down,
        saved & rim,
        saved & 0xf,
        grounded(saved),
        // The second.
        second & pairs.up,
        second & pairs.right,
        second & loose,
        // The others in groups, or nearly so.
        others & pairs.up,
        others & pairs.right,
        others & squares,
        others & one_down,
        others & bridged & !solid,
        solid & bridged,
        solid & 0x3,
        // Pairs that a fall may part.
        fragile,
        fragile & by_solid,
        fragile & 0xf,
        fragile & buried,
        // Cells that have yet to find a partner.
        strays,
        strays & 0xf,
        strays & 0xff00,
        strays & rim,
        strays & buried,
        strays & fixed,
        strays & parted,
        strays & down & !fixed,
        strays & down & up,
        strays & saved << 1 & saved >> 1,
        strays & beside(saved),
        strays & (strays & !parted) << 1,
        remote,
        remote & !(down | up),
    ];
    let mut features = [0; FEATURES];
    for (feature, cells) in features.iter_mut().zip(sets) {
        *feature = count(cells);
    }

    features[sets.len()..].copy_from_slice(&totals(
        board,
        counts,
        [saved, second],
        others & !lonely,
    ));
    features
}

/// The features that count colours and columns.
#[inline(always)]
fn totals<S: Simd>(
    board: Loaded<S>,
    counts: &[u32],
    [saved, second]: [Cells<S>; 2],
    removable: Cells<S>,
) -> [u32; 13] {
    let mut spread = 0;
    let mut stretches = 0;
    let mut squares = 0;
    let mut fewer_than = [0; 3];
    for (colour, &count) in (0..).zip(counts) {
        let held = columns(board.of_colour(colour));
        spread += held.count_ones();
        stretches += (held & !(held << 1)).count_ones();
        squares += count * count;
        for (tally, limit) in fewer_than.iter_mut().zip([1, 2, 4]) {
            *tally += u32::from(count < limit);
        }
    }
    let [most, next] = [count(saved), count(second)];
    let [gone, hopeless, rare] = fewer_than;
    let width = columns(board.filled()).count_ones();
    [
        spread,
        stretches,
        squares,
        counts.len() as u32 - gone,
        u32::from(hopeless > gone),
        rare - hopeless,
        most,
        most * most,
        next,
        next * next,
        width,
        width - columns(removable).count_ones(),
        width - columns(saved).count_ones(),
    ]
}

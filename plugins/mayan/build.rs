//! Builds the table of the `transport` pruner, so that no run spends its start-up on it.
//!
//! For each way in which one colour can be spread over the five columns, and for each tariff (see
//! `transport.rs`), the table holds the least toll on the way to a spread that can vanish.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::{env, fs, io};

/// The toll for a step to the right across each of the four boundaries; a step to the left costs
/// the rest of 2. These cut the most, and the last one counts plain steps.
const TARIFFS: [[u8; 4]; 16] = [
    [2, 0, 0, 0],
    [2, 0, 1, 0],
    [2, 0, 2, 0],
    [2, 1, 0, 0],
    [2, 1, 1, 0],
    [2, 1, 2, 0],
    [2, 2, 0, 0],
    [2, 2, 1, 0],
    [2, 2, 2, 0],
    [2, 1, 1, 1],
    [2, 2, 1, 1],
    [2, 1, 0, 1],
    [1, 1, 1, 0],
    [1, 1, 0, 0],
    [1, 2, 1, 0],
    [1, 1, 1, 1],
];
/// A colour with more blocks is charged nothing: it can nearly always vanish where it lies.
const MAX_BLOCKS: usize = 15;
/// The steps of one or two blocks, which nothing can help. `transport.rs` reads it so.
const NEVER: u8 = 127;

/// A spread has four bits a column here, since over a game more than seven blocks can gather in one.
fn count(spread: usize, column: usize) -> usize {
    spread >> (4 * column) & 15
}

fn blocks(spread: usize) -> usize {
    count(spread, 0) + count(spread, 1) + count(spread, 2) + count(spread, 3) + count(spread, 4)
}

/// How many blocks of each column can lie in horizontal runs. No spread needs one run thrice.
fn rows() -> BTreeSet<usize> {
    let runs = [0x00111, 0x01110, 0x11100, 0x01111, 0x11110, 0x11111];
    runs.into_iter().fold(BTreeSet::from([0]), |sums, run| {
        sums.into_iter().flat_map(|sum| [sum, sum + run, sum + 2 * run]).collect()
    })
}

/// Whether one of the `rows` takes all blocks, but for those of columns that can hold a vertical run.
fn can_vanish(spread: usize, rows: &BTreeSet<usize>) -> bool {
    let short: usize = (0..5).filter(|&at| count(spread, at) < 3).map(|at| 15 << (4 * at)).sum();
    let fits = |row| (0..5).all(|column| count(row, column) <= count(spread, column));
    rows.iter().any(|&row| (row ^ spread) & short == 0 && fits(row))
}

/// The least toll from every spread, found backwards from the `goals`.
fn least_tolls(tariff: [u8; 4], goals: &[usize]) -> Vec<u8> {
    let mut tolls = vec![NEVER; 1 << 20];
    for &goal in goals.iter() {
        tolls[goal] = 0;
    }
    let mut queue = VecDeque::from(goals.to_vec());
    while let Some(spread) = queue.pop_front() {
        for (left, right_toll) in tariff.into_iter().enumerate() {
            for (from, to, toll) in [(left, left + 1, right_toll), (left + 1, left, 2 - right_toll)]
            {
                if count(spread, to) > 0 {
                    let before = spread - (1 << (4 * to)) + (1 << (4 * from));
                    if tolls[spread] + toll < tolls[before] {
                        tolls[before] = tolls[spread] + toll;
                        queue.push_back(before);
                    }
                }
            }
        }
    }
    tolls
}

fn main() -> io::Result<()> {
    let spreads = (0..1 << 20).filter(|&spread| blocks(spread) <= MAX_BLOCKS);
    let rows = rows();
    let goals: Vec<usize> = spreads.filter(|&spread| can_vanish(spread, &rows)).collect();
    let tolls = TARIFFS.map(|tariff| least_tolls(tariff, &goals));
    let entry = |index: usize| -> [u8; 16] {
        let spread = (0..5).map(|column| (index >> (3 * column) & 7) << (4 * column)).sum();
        match blocks(spread) {
            1 | 2 => std::array::from_fn(|tariff| if tariff == 15 { NEVER } else { 0 }),
            ..=MAX_BLOCKS => std::array::from_fn(|tariff| tolls[tariff][spread]),
            _ => [0; 16],
        }
    };
    let table: Vec<u8> = (0..1 << 15).flat_map(entry).collect();
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("tolls"), table)
}

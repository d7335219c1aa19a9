//! The exact engines against a brute force that shares nothing with the plugin.

use std::collections::HashMap;

use gridseek::{Engine, Puzzle, Search, Settings, Status, conformance};
use gridseek_noi2014::Noi2014;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The columns, each from the bottom up.
type Columns = Vec<Vec<u64>>;

#[derive(Debug)]
struct Rules {
    lengths: std::ops::RangeInclusive<usize>,
    exponents: [u32; 2],
    halving: bool,
}

fn paths(
    columns: &Columns,
    path: &mut Vec<(usize, usize)>,
    longest: usize,
    all: &mut Vec<Vec<(usize, usize)>>,
) {
    for cell in (0..columns.len()).flat_map(|x| (0..columns[x].len()).map(move |y| (x, y))) {
        let adjacent =
            path.last().is_none_or(|last| last.0.abs_diff(cell.0) + last.1.abs_diff(cell.1) == 1);
        if adjacent && !path.contains(&cell) && path.len() < longest {
            path.push(cell);
            all.push(path.clone());
            paths(columns, path, longest, all);
            path.pop();
        }
    }
}

/// For each number of cells left, the most points on the way there.
fn endings(
    rules: &Rules,
    columns: &Columns,
    turns: u32,
    known: &mut HashMap<(Columns, u32), HashMap<usize, i64>>,
) -> HashMap<usize, i64> {
    if let Some(endings) = known.get(&(columns.clone(), turns)) {
        return endings.clone();
    }
    let mut best = HashMap::from([(columns.iter().map(Vec::len).sum(), 0)]);
    let mut all = Vec::new();
    paths(columns, &mut Vec::new(), if turns > 0 { *rules.lengths.end() } else { 0 }, &mut all);
    for mut path in all.into_iter().filter(|path| rules.lengths.contains(&path.len())) {
        let digits: Vec<u64> = path.iter().map(|&(x, y)| columns[x][y]).collect();
        let number = digits.iter().fold(0, |number, digit| 10 * number + digit);
        let prime = number > 1 && (2..=number.isqrt()).all(|divisor| number % divisor != 0);
        let bonus = |earned, exponent| if earned { (path.len() as i64).pow(exponent) } else { 1 };
        let points = bonus(prime, rules.exponents[0])
            + bonus(digits.iter().eq(digits.iter().rev()), rules.exponents[1]);
        if digits[0] != 0 && points > 2 {
            let mut next = columns.clone();
            path.sort();
            for &(x, y) in path.iter().rev() {
                _ = next[x].remove(y);
            }
            for (left, more) in endings(rules, &next, turns - 1, known) {
                let best = best.entry(left).or_default();
                *best = (points + more).max(*best);
            }
        }
    }
    known.insert((columns.clone(), turns), best.clone());
    best
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(2014), failure_persistence: None, ..ProptestConfig::default() })]

    /// Up to nine cells the finders list every move; above that the lazy list follows them.
    #[test]
    #[ignore = "a long sweep"]
    fn exact_engines_prove_the_best_score(
        (n, m) in prop::sample::select(&[(1, 1), (1, 6), (6, 1), (2, 3), (3, 3), (2, 5), (5, 2), (1, 11), (3, 4)][..]),
        digits in prop::collection::vec(prop::sample::select(&[0, 1, 1, 1, 2, 3, 3, 4, 7, 9][..]), 12),
        (shortest, spread, turns) in (0..5usize, 0..6usize, 0..7u32),
        (exponents, halving) in ([0..4u32, 0..4u32], any::<bool>()),
    ) {
        let rules = Rules { lengths: shortest..=shortest + spread, exponents, halving };
        let columns = (0..m).map(|x| (0..n).rev().map(|row| digits[row * m + x]).collect()).collect();
        let endings = endings(&rules, &columns, turns, &mut HashMap::new());
        let best = endings.into_iter().map(|(left, points)| if rules.halving { points >> left } else { points }).max();

        let [c1, c2] = exponents;
        let cells: String = digits[..n * m].iter().map(|digit| format!("{digit} ")).collect();
        let text = format!("{n} {m} {turns} {shortest} {} {c1} {c2} {}\n{cells}", shortest + spread, u8::from(halving));
        let game = Noi2014::read(text.as_bytes(), &Settings::new()).unwrap();
        for engine in [Engine::Dfs, Engine::Iddfs, Engine::Tt, Engine::Astar, Engine::Restart] {
            let outcome = Search::new(engine).solve(&game).unwrap();
            prop_assert_eq!((outcome.status, outcome.score), (Status::Optimal, best), "{} on {}", engine, text);
        }
        for engine in [Engine::Beam, Engine::Nmcs] {
            let outcome = Search::new(engine).nodes(20_000).solve(&game).unwrap();
            prop_assert!(outcome.score <= best && best <= outcome.bound, "{} on {}", engine, text);
            prop_assert!(outcome.status == Status::Feasible || outcome.score == best, "{} on {}", engine, text);
        }
    }
}

#[test]
fn obeys_the_laws() {
    let mut instances = Vec::new();
    for (rows, columns, turns, c1, c2, f) in
        [(2, 3, 9, 1, 1, 1), (3, 3, 2, 2, 2, 0), (2, 5, 3, 0, 2, 1), (1, 12, 9, 2, 1, 0)]
    {
        let size = Settings::new()
            .with("rows", rows)
            .with("columns", columns)
            .with("l_max", 5)
            .with("digits", "0112337");
        let settings = size.with("k", turns).with("c1", c1).with("c2", c2).with("f", f);
        instances.extend(conformance::generate::<Noi2014>(&settings, 4).unwrap());
    }
    assert_eq!(
        conformance::check::<Noi2014>(&Settings::new(), &instances).unwrap().gaps(),
        [""; 0]
    );
}

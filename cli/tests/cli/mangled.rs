//! Every parser and checker on mangled text: an error with a place, or a result, and never a panic.

use gridseek::{Error, Puzzle, Rng, Search, Settings, engines};
use gridseek_constraints::{Logic, Pencil};
use gridseek_logic::{Kakuro, Nonogram, Nurikabe, Slitherlink, Sudoku};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const SPLINTERS: [&[u8]; 24] = [
    b"",
    b" ",
    b"\n",
    b"\r",
    b"0",
    b"1",
    b"7",
    b"-",
    b"-1",
    b"64",
    b"x",
    b"#",
    b":",
    b"```",
    b"\0",
    b"\x1a",
    b"\xff\xfe",
    b"\xe3\x80",
    b"2147483648",
    b"-2147483648",
    b"4294967296",
    b"9223372036854775807",
    b"-9223372036854775808",
    b"18446744073709551615",
];

/// Where to cut, how many bytes, and what to put there.
type Edit = (Index, usize, &'static [u8]);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..4usize, prop::sample::select(&SPLINTERS[..])), 0..4)
}

fn mangle(text: String, edits: &[Edit]) -> Vec<u8> {
    edits.iter().fold(text.into_bytes(), |mut bytes, (at, length, splinter)| {
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..(start + length).min(bytes.len()), splinter.iter().copied());
        bytes
    })
}

fn survives<P: Puzzle>(settings: &Settings, seed: u64, of_instance: &[Edit], of_answer: &[Edit]) {
    let search = Search::new(engines::Dfs).nodes(2000);
    let has_a_place =
        |error| assert!(matches!(error, Error::Input { line: 1.., column: 1.., .. }), "{error}");
    let original = P::generate(&mut Rng::new(seed), settings).unwrap();
    match P::read(&mangle(original.to_string(), of_instance)[..], settings) {
        Ok(puzzle) => {
            assert_eq!(
                P::read(puzzle.to_string().as_bytes(), settings).unwrap().to_string(),
                puzzle.to_string()
            );
            search.solve(&puzzle).unwrap();
        }
        Err(error) => has_a_place(error),
    }
    let moves = search.solve(&original).unwrap().moves.unwrap_or_default();
    match original.read_answer(&mangle(original.answer(&moves).to_string(), of_answer)[..]) {
        Ok(answer) => original
            .draw(answer.filter(|answer| original.check(answer).is_ok()).as_ref(), &mut drop),
        Err(error) => has_a_place(error),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mayan(seed in 0..20u64, instance in edits(), answer in edits()) {
        survives::<gridseek_mayan::Mayan>(&Settings::new().with("blocks", 7), seed, &instance, &answer);
    }

    #[test]
    fn noi2014(seed in 0..20u64, instance in edits(), answer in edits()) {
        let settings = Settings::new().with("rows", 3).with("columns", 4).with("f", 0);
        survives::<gridseek_noi2014::Noi2014>(&settings, seed, &instance, &answer);
    }

    #[test]
    fn fifteen(seed in 0..20u64, instance in edits(), answer in edits()) {
        survives::<gridseek_fifteen::Fifteen>(&Settings::new().with("steps", 9), seed, &instance, &answer);
    }

    #[test]
    fn samegame(seed in 0..20u64, instance in edits(), answer in edits()) {
        let settings = Settings::new().with("rows", 4).with("columns", 4).with("colours", 3);
        survives::<gridseek_samegame::SameGame>(&settings, seed, &instance, &answer);
    }

    #[test]
    fn rushhour(seed in 0..20u64, instance in edits(), answer in edits()) {
        survives::<gridseek_rushhour::RushHour>(&Settings::new().with("vehicles", 6), seed, &instance, &answer);
    }

    #[test]
    fn sokoban(seed in 0..20u64, instance in edits(), answer in edits()) {
        let settings = Settings::new().with("rows", 6).with("columns", 6).with("boxes", 2);
        survives::<gridseek_sokoban::Sokoban>(&settings, seed, &instance, &answer);
    }
}

fn pencil_survives<P: Pencil>(seed: u64, of_instance: &[Edit], of_answer: &[Edit]) {
    let settings = Settings::new().with("size", 4).with("rows", 3);
    survives::<Logic<P>>(&settings, seed, of_instance, of_answer);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pencil_puzzles(seed in 0..20u64, instance in edits(), answer in edits()) {
        pencil_survives::<Sudoku>(seed, &instance, &answer);
        pencil_survives::<Nonogram>(seed, &instance, &answer);
        pencil_survives::<Slitherlink>(seed, &instance, &answer);
        pencil_survives::<Nurikabe>(seed, &instance, &answer);
        pencil_survives::<Kakuro>(seed, &instance, &answer);
    }
}

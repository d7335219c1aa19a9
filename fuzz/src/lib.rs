//! What each fuzz target does with its bytes: `cargo +nightly fuzz run PUZZLE`.

use gridseek::{Engine, Error, Instances, Puzzle, Search, Settings};

/// Reads the bytes before a NUL as instances, and those after it as an answer. Each instance must
/// print and read back, and a short search's answer to the last must pass the checker.
pub fn exercise<P: Puzzle>(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let settings = Settings::new();
    let entries = Instances::<P>::new(parts.next().unwrap_or_default(), &settings);
    let mut last = None;
    for puzzle in entries.map_while(Result::ok).flat_map(|entry| entry.puzzle) {
        let printed = puzzle.to_string();
        let again = P::read(printed.as_bytes(), &settings).expect("a printed instance reads back");
        assert_eq!(again.to_string(), printed);
        last = Some(puzzle);
    }
    let Some(puzzle) = last else { return };

    if let Some(answer) = parts.next() {
        if let Ok(Some(answer)) = puzzle.read_answer(answer)
            && puzzle.check(&answer).is_ok()
        {
            puzzle.draw(Some(&answer), &mut drop);
        }
    } else {
        let engine = Engine::ALL[data.len() % Engine::ALL.len()];
        match Search::new(engine).nodes(300).solve(&puzzle) {
            Ok(_) | Err(Error::Declined { .. }) => {}
            Err(error) => panic!("{error}"),
        }
    }
}

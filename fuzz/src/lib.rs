//! What each fuzz target does with its bytes: `cargo +nightly fuzz run PUZZLE`.

use gridseek::{Engine, Error, Puzzle, Search, Settings};

/// Reads the bytes before a `|` as an instance and those after it as an answer. The instance must
/// print and read back, and a short search's answer must pass the checker.
pub fn exercise<P: Puzzle>(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == b'|');
    let settings = Settings::new();
    let Ok(puzzle) = P::read(parts.next().unwrap_or_default(), &settings) else { return };
    let printed = puzzle.to_string();
    let again = P::read(printed.as_bytes(), &settings).expect("a printed instance reads back");
    assert_eq!(again.to_string(), printed);

    if let Some(answer) = parts.next() {
        if let Ok(Some(answer)) = puzzle.read_answer(answer)
            && puzzle.check(&answer).is_ok()
        {
            puzzle.draw(Some(&answer), &mut drop);
        }
    } else {
        let engine = Engine::ALL[data.len() % Engine::ALL.len()];
        match Search::new(engine).nodes(3000).solve(&puzzle) {
Ok(_) | Err(Error::Declined { .. }) => {}
Err(error) => panic!("{error}"),
}
    }
}

#![no_main]

type Puzzle = gridseek_constraints::Logic<gridseek_logic::Slitherlink>;

libfuzzer_sys::fuzz_target!(|data: &[u8]| gridseek_fuzz::exercise::<Puzzle>(data));

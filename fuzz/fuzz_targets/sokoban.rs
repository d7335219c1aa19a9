#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| gridseek_fuzz::exercise::<gridseek_sokoban::Sokoban>(
    data
));

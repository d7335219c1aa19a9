//! What a release has fixed for good: a seed's instance, and the hash by which records know it.

use crate::harness::{Folder, record};

/// A generator's arguments, and XXH3-64 of what release 0.1.0 printed for them.
const GENERATED: &[(&str, &str)] = &[
    ("mayan", "ac3c91e9b3148d89"),
    ("mayan --seed 7 --set moves=5 --set blocks=24 --set colours=6", "f178fb5c7e44526a"),
    ("mayan --seed 2 --set solvable=false", "abf5081260d4e184"),
    ("noi2014", "85b2edc5ec9d3f4f"),
    ("noi2014 --seed 1 --set kind=primes", "39e07697f6972e29"),
    ("noi2014 --seed 2 --set kind=palindromes", "6393951e2b8305ec"),
    ("noi2014 --seed 3 --set kind=chequerboard", "f56a43fd0613bf42"),
    ("noi2014 --seed 4 --set kind=mirror --set axis=top-bottom", "6ed992ee1ccf2ec9"),
    ("noi2014 --seed 5 --set kind=snake", "4ffabbf6acf86f5d"),
    ("fifteen", "347e2c7719a624b4"),
    ("fifteen --seed 9 --set steps=200 --set goal=blank-first", "fba90c944f942b12"),
    ("samegame", "94761402a0edcc9c"),
    ("samegame --seed 3 --set rows=4 --set columns=9 --set colours=10", "e8e8cac8c98f40b7"),
];

#[test]
fn generators_and_instance_hashes_are_as_released() {
    let folder = Folder::with(&[]);
    for &(arguments, hash) in GENERATED {
        folder.generate("in", arguments);
        let printed = xxhash_rust::xxh3::xxh3_64(folder.read("in").as_bytes());
        assert_eq!(format!("{printed:016x}"), hash, "{arguments}");
        let puzzle = arguments.split(' ').next().unwrap();
        let run = record(&folder.run(&format!("solve {puzzle} in --nodes 1 --json")).out);
        assert_eq!(run["instance_hash"], hash, "{arguments}");
    }
}

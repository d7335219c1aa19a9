//! Records know an instance by its hash, so that must stay as it was released.

use crate::harness::{Folder, checkout, finish, records};

/// What release 0.1.0 recorded for the first instance in each example.
const HASHES: [(&str, &str); 6] = [
    ("mayan", "c3222a0b69a57a0c"),
    ("noi2014", "dded774a89092b53"),
    ("fifteen", "b6ef3a6aa90b2b39"),
    ("samegame", "d7d4b01a372b87f0"),
    ("rushhour", "1bbfc17e395c9f8c"),
    ("sokoban", "ab40c450522066a6"),
];

#[test]
fn instance_hashes_are_as_released() {
    let folder = Folder::with(&[]);
    for (puzzle, hash) in HASHES {
        let mut command = folder.command(&format!("solve {puzzle} --nodes 1 --json"));
        command.arg(checkout().join(format!("examples/{puzzle}.in")));
        assert_eq!(records(&finish(command, "").out)[0]["instance_hash"], hash, "{puzzle}");
    }
}

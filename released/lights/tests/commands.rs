//! What its binary printed when it was released.

use std::process::Command;

fn run(arguments: &str) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lights"));
    let output = command.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success());
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn it_solves_with_the_same_nodes() {
    let [answer, summary] = run("solve lights example.in -e iddfs --threads 1");
    assert_eq!(answer, "0 0\n0 4\n2 2\n4 0\n4 4\n");
    assert!(summary.starts_with("optimal: score 5 (iddfs, 290 nodes"), "{summary}");
    assert!(run("solve lights example.in")[1].starts_with("optimal: score 5"));
}

//! What its binary printed when it was released.

use std::process::Command;

fn run(arguments: &str) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    let output = command.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success());
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn it_solves_and_counts() {
    assert_eq!(run("solve queens example.in --threads 1")[0].matches('Q').count(), 8);
    assert_eq!(run("solve queens example.in --count")[0], "92\n");
    assert_eq!(run("generate queens --set size=5")[0], "5\n");
}

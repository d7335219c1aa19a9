//! What the system does to a run: signals, limits on memory, and a cache folder.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::harness::{Folder, finish, record};
use crate::output::{signal, start, wait_until};

#[test]
fn a_repeated_signal_ends_a_blocked_write() {
    let folder = Folder::with(&[("many", "40\n1 0\n1 0\n0\n1 0\n0\n")]);
    let child = start(&folder, "solve mayan many --all");
    let state = || fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    let written = || fs::read_to_string(format!("/proc/{}/io", child.id())).unwrap_or_default();
    wait_until(|| !written().contains("wchar: 0") && state().contains(") S "));
    wait_until(|| {
        signal(&child, "TERM");
        state().contains(") Z ")
    });
    assert!(!child.wait_with_output().unwrap().status.success());
}

/// Runs the binary from a line of shell, in which it is `$0`.
fn shell(folder: &Folder, line: &str) -> crate::harness::Ran {
    let mut command = Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_gridseek")]).current_dir(folder.path(""));
    finish(command, "")
}

#[test]
fn a_limit_on_the_process_stops_the_search_and_keeps_its_answer() {
    let folder = Folder::with(&[]);
    folder.generate("in", "samegame");
    let ran = shell(
        &folder,
        "ulimit -v 131072; $0 solve samegame in -e astar --time none --threads 2 --json",
    );
    let run = record(&ran.out);
    assert!(ran.code == 0 && run["stop"] == "memory" && run["answer"].is_string(), "{ran:?}");
}

#[test]
#[ignore = "a long sweep"]
fn the_process_holds_little_more_than_the_memory_limit() {
    let folder = Folder::with(&[]);
    folder.generate("in", "samegame");
    // The record is longer than the pipe, so the process waits there with its peak behind it.
    folder.write("in", format!("# {}\n{}", "a".repeat(200_000), folder.read("in")));
    for engine in ["astar", "bfs", "tt", "beam --set width=50000"] {
        let arguments = format!(
            "solve samegame in --json --memory 24M --nodes 1500000 --threads 2 -e {engine}"
        );
        let mut child = start(&folder, &arguments);
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        let megabytes = peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10;
        assert!(megabytes < 24 + 20, "{engine}: {megabytes} MB");
        assert!(child.wait_with_output().unwrap().status.success());
    }
}

#[test]
fn an_endless_input_that_holds_no_board_is_refused_or_reported_as_it_comes() {
    let folder = Folder::with(&[]);
    for puzzle in ["rushhour", "fifteen", "samegame", "sokoban"] {
        assert_eq!(
            shell(&folder, &format!("yes 1 | timeout 60 $0 solve {puzzle}")).code,
            2,
            "{puzzle}"
        );
    }
    let ran = shell(&folder, "yes 1 1 2 3 4 5 6 7 8 | timeout 60 $0 solve fifteen | head -1");
    assert_eq!(ran.out, "?\n");
}

//! What the system does to a run: signals, limits on memory, and a cache folder.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use gridseek::Engine;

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

/// The most megabytes that `solve` holds on an instance with this text, which may have a title.
fn peak_megabytes(text: &str, mark: char, arguments: &str) -> u64 {
    // The record is longer than the pipe, so the process waits there with its peak behind it.
    let folder = Folder::with(&[("in", &format!("{mark} {}\n{text}", "a".repeat(200_000)))]);
    let mut child = start(&folder, &format!("solve {arguments} in --json --threads 2"));
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let code = child.wait_with_output().unwrap().status.code();
    assert!(matches!(code, Some(0 | 3)), "{arguments}");
    peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
}

#[test]
#[ignore = "a long sweep"]
fn the_process_holds_little_more_than_the_memory_limit() {
    let board = Folder::with(&[]).ok("generate samegame");
    for engine in ["astar", "bfs", "tt", "beam --set width=50000"] {
        let arguments = format!("samegame --memory 24M --nodes 1500000 -e {engine}");
        let megabytes = peak_megabytes(&board, '#', &arguments);
        assert!(megabytes < 24 + 20, "{engine}: {megabytes} MB");
    }
}

/// An open room with so many rows and columns of boxes, each one push from its goal.
fn room_of_boxes(side: usize) -> String {
    let wall = "#".repeat(3 * side + 3) + "\n";
    let aisle = format!("#{}#\n", " ".repeat(3 * side + 1));
    let row = format!("# {}#\n{aisle}", "$. ".repeat(side));
    [wall.clone(), aisle.replacen(' ', "@", 1), row.repeat(side), wall].concat()
}

#[test]
#[ignore = "a long sweep"]
fn so_does_every_engine_where_states_are_very_wide() {
    for side in [20, 64] {
        for engine in Engine::ALL.iter().filter(|&&engine| engine != Engine::Anneal) {
            let arguments = format!("sokoban --memory 32M --time 1 -e {engine}");
            let megabytes = peak_megabytes(&room_of_boxes(side), ';', &arguments);
            assert!(megabytes < 32 + 24, "{engine} on {side} x {side} boxes: {megabytes} MB");
        }
    }
}

#[test]
#[ignore = "a long sweep"]
fn and_so_does_learn_on_a_huge_grid() {
    let empty = format!("400 400\n{}", format!("{}\n", "- ".repeat(400)).repeat(400));
    let megabytes = peak_megabytes(&empty, '#', "slitherlink --memory 256M --time 4");
    assert!(megabytes < 256 + 40, "{megabytes} MB");
}

#[test]
#[ignore = "a long sweep"]
fn hundreds_of_boxes_beside_their_goals_get_an_answer() {
    let folder = Folder::with(&[("in", &room_of_boxes(20))]);
    let run = record(&folder.ok("solve sokoban in --any --nodes 2000000 --threads 1 --json"));
    assert_eq!(run["score"], 400);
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

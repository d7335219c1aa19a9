//! `-o`, signals, full disks and closed pipes: nothing is lost.
#![cfg(unix)]

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::harness::{Folder, MAYAN, MAYAN_ANSWER, records};

pub fn start(folder: &Folder, arguments: &str) -> Child {
    // The tests may have inherited an order to ignore these. A child inherits no handler.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
    }
    folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

pub fn wait_until(condition: impl Fn() -> bool) {
    let met = (0..6000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        condition()
    });
    assert!(met);
}

#[test]
fn the_file_holds_a_valid_answer_however_the_run_ends() {
    for (name, code) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let folder = Folder::with(&[]);
        folder.generate("in", "samegame");
        let child = start(&folder, "solve samegame in --time none -o out --json");
        wait_until(|| folder.path("out").exists());
        signal(&child, name);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), code);
        assert!(!folder.ok("check samegame in out").ends_with(" 0\n"));
        for run in records(&String::from_utf8(output.stdout).unwrap()) {
            assert!(run["stop"] == "interrupt" && run["answer"] == folder.read("out"));
        }
    }
}

#[test]
fn an_interrupted_comparison_keeps_the_runs_that_ended() {
    let folder = Folder::with(&[("easy", "1 1\n")]);
    folder.generate("hard", "samegame");
    let mut child =
        start(&folder, "compare samegame easy hard --engines dfs --time none --json --html page");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), output.stdout.split_inclusive(|&byte| byte == b'\n').count()),
        (Some(130), 1)
    );
    assert!(folder.read("page").contains("easy"));
}

#[test]
fn a_better_answer_in_the_file_is_left_alone() {
    let folder = Folder::with(&[("a", MAYAN), ("kept", "notes"), ("first", MAYAN_ANSWER)]);
    folder.generate("in", "samegame");
    assert_eq!(folder.ok("solve samegame in --nodes 200000 -o out"), "");
    let good = folder.read("out");
    assert!(
        folder
            .run("solve samegame in --nodes 50 -e dfs -o out -q")
            .err
            .contains("out keeps what it held")
    );
    assert_eq!(folder.read("out"), good);

    assert!(
        folder.refused("solve mayan a -o kept").contains("kept") && folder.read("kept") == "notes"
    );
    // An answer that is not proved first does not replace one that may be.
    folder.ok("solve mayan a -e restart --seed 3 -o first");
    assert_eq!(folder.read("first"), MAYAN_ANSWER);
}

#[test]
fn a_worse_run_that_ends_later_leaves_the_better_answer() {
    let folder = Folder::with(&[]);
    folder.generate("in", "samegame");
    let worse = start(&folder, "solve samegame in -e bfs --time none --threads 1 -o out");
    wait_until(|| folder.path("out").exists());
    signal(&worse, "STOP");
    folder.write("out", folder.ok("solve samegame in --nodes 200000"));
    let better = folder.read("out");
    signal(&worse, "CONT");
    signal(&worse, "INT");
    let message = String::from_utf8(worse.wait_with_output().unwrap().stderr).unwrap();
    assert!(folder.read("out") == better && message.contains("keeps what it held"), "{message}");
}

#[test]
fn a_bad_destination_fails_before_the_search() {
    let folder = Folder::with(&[]);
    folder.generate("in", "samegame");
    let instance = folder.read("in");
    std::os::unix::fs::symlink("in", folder.path("link")).unwrap();
    std::os::unix::fs::symlink("loop", folder.path("loop")).unwrap();
    fs::hard_link(folder.path("in"), folder.path("twin")).unwrap();
    for output in [
        "in",
        "./in",
        "link",
        "twin",
        "missing/out",
        ".",
        "new/",
        "new/.",
        "loop",
        &"n".repeat(300),
    ] {
        assert!(
            folder
                .refused(&format!("solve samegame in --time none -o {output}"))
                .contains("cannot write here")
        );
    }
    assert!(folder.refused("show samegame in --html in").contains("this command's input"));
    assert_eq!(folder.read("in"), instance);
}

#[test]
fn a_link_is_written_through() {
    let folder = Folder::with(&[("a", MAYAN)]);
    std::os::unix::fs::symlink("target", folder.path("link")).unwrap();
    folder.ok("solve mayan a -o link");
    assert!(folder.path("link").is_symlink() && folder.read("target") == MAYAN_ANSWER);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_the_answer_is_not_lost() {
    let folder = Folder::with(&[("a", MAYAN)]);
    let ran = folder.run("solve mayan a -o /dev/full");
    assert_eq!((ran.code, ran.out.as_str()), (2, MAYAN_ANSWER));
    for arguments in
        ["solve mayan a", "solve mayan a --all", "list", "show mayan a", "compare mayan a"]
    {
        let output = folder
            .command(arguments)
            .stdout(fs::File::create("/dev/full").unwrap())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn a_log_that_is_standard_output_is_added_to() {
    let folder = Folder::with(&[("a", MAYAN), ("log", "earlier\n")]);
    let log = fs::OpenOptions::new().append(true).open(folder.path("log")).unwrap();
    assert!(
        folder.command("solve mayan a -q -o /dev/stdout").stdout(log).status().unwrap().success()
    );
    assert_eq!(folder.read("log"), format!("earlier\n{MAYAN_ANSWER}"));
}

#[test]
fn standard_output_is_written_as_the_stream_that_it_is() {
    let folder = Folder::with(&[("a", MAYAN)]);
    let log = fs::File::create(folder.path("log")).unwrap();
    let command = || folder.command("solve mayan a -o /dev/stdout");
    command().stdout(log.try_clone().unwrap()).stderr(log).status().unwrap();
    assert!(folder.read("log").starts_with(MAYAN_ANSWER) && folder.read("log").contains("nodes"));

    let (mut ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
    let socket = std::os::fd::OwnedFd::from(theirs);
    let mut text = String::new();
    assert!(command().stdout(socket).stderr(Stdio::null()).status().unwrap().success());
    ours.read_to_string(&mut text).unwrap();
    assert_eq!(text, MAYAN_ANSWER);
}

#[test]
fn a_closed_pipe_does_not_turn_a_rejection_into_success() {
    let folder = Folder::with(&[("a", MAYAN), ("wrong", "0 0 1\n")]);
    for arguments in ["check mayan a wrong", "check mayan a wrong --json"] {
        let writer = std::io::pipe().unwrap().1;
        assert_eq!(folder.command(arguments).stdout(writer).status().unwrap().code(), Some(1));
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::with(&[("many", "40\n1 0\n1 0\n0\n1 0\n0\n")]);
    folder.generate("big", "samegame --set rows=500 --set columns=500");
    for arguments in [
        "solve mayan many --all",
        "generate noi2014 --set rows=999 --set columns=999",
        "show samegame big",
    ] {
        let mut child = start(&folder, arguments);
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{arguments}");
    }
}

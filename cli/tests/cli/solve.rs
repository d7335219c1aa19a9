//! `solve`, `check`, `list` and `generate`, as scripts rely on them.

use crate::harness::{Folder, MAYAN, MAYAN_ANSWER, NO_ANSWER, finish, record};
use serde_json::json;

pub const ENGINES: [&str; 13] = [
    "auto", "dfs", "iddfs", "restart", "tt", "beam", "astar", "nmcs", "bfs", "explore", "improve",
    "nrpa", "anneal",
];
const HARD_MAYAN: &str = "mayan --set moves=9 --set blocks=35 --set colours=6 --set solvable=false";

#[test]
fn the_answer_stands_alone_on_standard_output() {
    let folder = Folder::with(&[("a", MAYAN), ("none", NO_ANSWER)]);
    let ran = folder.run("solve mayan a");
    assert_eq!((ran.code, ran.out.as_str(), ran.err.lines().count()), (0, MAYAN_ANSWER, 1));
    for arguments in ["solve mayan -q", "solve mayan - -q"] {
        let ran = finish(folder.command(arguments), MAYAN);
        assert_eq!((ran.out.as_str(), ran.err.as_str()), (MAYAN_ANSWER, ""));
    }
    assert_eq!(folder.ok("solve mayan none"), "-1\n");
    assert_eq!(folder.ok("solve mayan a --set goal=shortest"), "3 0 -1\n");
    assert!(
        folder
            .run("solve mayan a -e restart")
            .err
            .contains("warning: this answer is valid but not proved")
    );
}

#[test]
fn the_record_has_its_documented_fields() {
    let folder = Folder::with(&[("a", MAYAN), ("b", &MAYAN.replace('\n', " \r\n"))]);
    let run =
        record(&folder.ok(
            "solve mayan a --json -e dfs --threads 1 --seed 4 --memory 1M --no-prune transport",
        ));
    let expected = json!({
        "format": 1, "version": env!("CARGO_PKG_VERSION"), "puzzle": "mayan", "instance": "a", "engine": "dfs",
        "seed": 4, "threads": 1, "settings": {}, "disabled": ["transport"],
        "limits": {"seconds": null, "nodes": null, "memory": 1 << 20},
        "status": "optimal", "stop": "finished", "score": 2, "bound": null, "answer": MAYAN_ANSWER,
        // The root, the first move, and then every move up to the last but `1 0 -1`, which both states lose.
        "nodes": 6, "pruned": {"left-swap": 2, "colour-count": 0},
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&run[field], value, "{field}");
    }
    assert!(
        run["seconds"].is_f64()
            && run["peak_memory"].is_u64()
            && run["improvements"][0]["score"] == 2
    );
    assert_eq!(run["instance_hash"], record(&folder.ok("solve mayan b --json"))["instance_hash"]);
}

#[test]
fn the_default_time_limit_goes_with_open_ended_searches() {
    let folder = Folder::with(&[("a", MAYAN), ("g", "1 3 9 2 3 1 1 0\n1 3 1")]);
    for (arguments, seconds) in [
        ("solve mayan a", json!(null)),
        ("solve mayan a -e beam", json!(10.0)),
        ("solve noi2014 g", json!(10.0)),
        ("solve noi2014 g --nodes 999", json!(null)),
        ("solve noi2014 g --time none", json!(null)),
        ("solve noi2014 g --nodes 999 --time 2m", json!(120.0)),
        ("compare mayan a -e dfs", json!(10.0)),
    ] {
        assert_eq!(
            record(&folder.ok(&format!("{arguments} --json")))["limits"]["seconds"],
            seconds,
            "{arguments}"
        );
    }
}

#[test]
#[ignore = "a long sweep"]
fn every_engine_on_every_puzzle_gives_a_valid_answer_or_an_honest_unknown() {
    let folder = Folder::with(&[]);
    for generator in [
        "mayan",
        HARD_MAYAN,
        "noi2014",
        "noi2014 --set kind=mirror",
        "fifteen --set steps=12",
        "fifteen --set steps=999",
        "samegame",
        "rushhour",
        "sokoban",
        "sudoku",
        "slitherlink --set rows=7",
    ] {
        let puzzle = generator.split(' ').next().unwrap();
        folder.generate("in", generator);
        for (engine, threads) in ENGINES.into_iter().flat_map(|engine| [(engine, 1), (engine, 3)]) {
            let ran = folder.run(&format!("solve {puzzle} in -e {engine} --threads {threads} --nodes 100000 --memory 4M --json"));
            let is_game = ["noi2014", "samegame"].contains(&puzzle);
            if engine == if is_game { "explore" } else { "anneal" } {
                assert!(ran.code == 2 && ran.err.contains("points"), "{ran:?}");
                continue;
            }
            let run = record(&ran.out);
            let case = format!("{generator} {engine} {ran:?}");
            assert!(
                run["nodes"].as_u64() < Some(130_000)
                    && run["peak_memory"].as_u64() <= Some(4 << 20),
                "{case}"
            );
            if let Some(answer) = run["answer"].as_str() {
                folder.write("out", answer);
                assert!(
                    folder
                        .ok(&format!("check {puzzle} in out --valid-only"))
                        .ends_with(&format!(" {}\n", run["score"])),
                    "{case}"
                );
            } else {
                assert!(
                    ran.code == 3 && run["status"] == "unknown" && run["stop"] != "finished",
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn threads_change_no_byte_of_a_mayan_answer() {
    let folder = Folder::with(&[]);
    for (seed, goal) in [(1, "exact"), (2, "exact"), (3, "shortest")] {
        folder.generate(
            "in",
            &format!("mayan --seed {seed} --set moves=5 --set blocks=24 --set colours=6"),
        );
        let solve = |engine, threads| {
            folder.ok(&format!("solve mayan in --set goal={goal} -e {engine} --threads {threads}"))
        };
        let expected = solve("dfs", 1);
        for (engine, threads) in ["dfs", "iddfs", "tt"]
            .into_iter()
            .flat_map(|engine| [2, 8, 8].map(|threads| (engine, threads)))
        {
            assert_eq!(solve(engine, threads), expected, "{engine} on {threads} threads");
        }
    }
}

#[test]
fn a_limit_before_any_answer_prints_nothing() {
    let folder = Folder::with(&[("minus", "-1\n")]);
    folder.generate("in", HARD_MAYAN);
    for arguments in [
        "solve mayan in --time 10ms",
        "solve mayan in --count --nodes 50",
        "check mayan in minus --nodes 50",
    ] {
        let ran = folder.run(arguments);
        assert_eq!((ran.code, ran.out.as_str()), (3, ""), "{arguments}");
    }
}

#[test]
fn a_memory_limit_that_lacks_its_unit_earns_a_warning() {
    let folder = Folder::with(&[("in", MAYAN)]);
    let warning = "--memory is 128 bytes; for megabytes, write 128M";
    for command in ["solve", "compare", "tree"] {
        assert!(folder.run(&format!("{command} mayan in --memory 128")).err.contains(warning));
    }
    assert_eq!(folder.run("solve mayan in -q --memory 128M").err, "");
}

#[test]
fn answers_are_listed_and_counted() {
    let folder = Folder::with(&[
        ("a", "1\n1 0\n2 2 0\n1 2 0\n1 0\n0\n"),
        ("b", MAYAN),
        ("none", NO_ANSWER),
        ("f", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"),
    ]);
    // A swap can be made from either side.
    assert_eq!(folder.ok("solve mayan a --all"), "0 0 1\n\n1 0 -1\n");
    assert_eq!(folder.ok("solve mayan a --count"), "2\n");
    assert_eq!(folder.ok("solve mayan b --all --limit 1"), MAYAN_ANSWER);
    assert_eq!(folder.ok("solve mayan none --count"), "0\n");
    assert_eq!(folder.ok("solve mayan a --count --limit 1"), "1\n");
    assert!(folder.refused("solve mayan a --json --limit 1").contains("--all"));
    assert!(folder.refused("solve fifteen f --count").contains("a goal that is met or not"));
}

#[test]
fn check_gives_a_judges_verdict() {
    let answers = [
        ("first", MAYAN_ANSWER),
        ("later", "1 0 -1\n3 0 -1\n"),
        ("bad", "0 0 1\n2 0 1\n"),
        ("minus", "Output\n-1\r\n"),
        ("junk", "0 0 1\n3 zero -1\n"),
    ];
    let folder = Folder::with(&[&answers[..], &[("a", MAYAN), ("none", NO_ANSWER)]].concat());
    for (arguments, code, out) in [
        ("a first", 0, "accepted: score 2\n".into()),
        ("a later --valid-only", 0, "accepted: score 2\n".into()),
        (
            "a later",
            1,
            format!("rejected: it is valid, but not the first answer in order:\n{MAYAN_ANSWER}"),
        ),
        ("a first -e restart", 3, String::new()),
        ("a bad", 1, "rejected: move 2: there is no block at (2, 0)\n".into()),
        ("a minus", 1, format!("rejected: it says -1, but there is an answer:\n{MAYAN_ANSWER}")),
        ("none minus", 0, "accepted: there is no answer, so it is -1\n".into()),
        (
            "a first --set goal=shortest",
            1,
            "rejected: it is valid and scores 2, but 1 is possible:\n3 0 -1\n".into(),
        ),
    ] {
        let ran = folder.run(&format!("check mayan {arguments}"));
        assert_eq!((ran.code, ran.out), (code, out), "{arguments}");
    }
    assert!(
        folder
            .refused("check mayan a junk")
            .starts_with("error: junk: line 2, column 3: expected `y` of move 2")
    );
    let verdict = record(&folder.run("check mayan a bad --json").out);
    assert_eq!((&verdict["verdict"], &verdict["move"]), (&json!("rejected"), &json!(2)));
}

#[test]
fn bad_usage_and_input_name_their_cause() {
    let folder = Folder::with(&[
        ("a", MAYAN),
        ("empty", ""),
        ("binary", "\u{7f}ELF\0"),
        ("short", "2\n1 0\n"),
    ]);
    for (arguments, cause) in [
        ("solve maya a", "choose from: mayan, noi2014, fifteen, samegame"),
        ("solve mayan a -e bfz", "choose from: auto, dfs, iddfs, restart, tt, beam, astar, nmcs"),
        ("solve mayan a --no-prune swap", "choose from: left-swap, colour-count, transport"),
        (
            "solve mayan a -e beam --set wide=3",
            "choose from: beam.kin, beam.restarts, beam.width, goal",
        ),
        ("solve mayan a --set goal=best", "choose from: exact, shortest"),
        ("solve mayan a --set width=0", "must be a number from 1 to"),
        ("generate samegame --set size=3", "choose from: colours, columns, form, rows"),
        ("generate mayan --set blocks=2", "a solvable board has at least 3 blocks"),
        ("solve mayan a --time soon", "expected a time"),
        ("solve mayan a --time 18446744073709551615s1000ms", "expected a time"),
        ("solve mayan a --threads 0", "--threads"),
        ("solve mayan missing", "error: missing: "),
        ("solve mayan .", "error: .: this is a folder"),
        ("solve mayan empty", "error: empty: line 1, column 1: there is no data"),
        ("solve mayan binary", "error: binary: line 1, column 1: this is not text"),
        ("solve mayan short", "error: short: line 2, column 3: too few values"),
    ] {
        let message = folder.refused(arguments);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn list_names_puzzles_pruners_and_engines() {
    let list = record(&Folder::with(&[]).ok("list --json"));
    assert_eq!(list["puzzles"][0]["name"], "mayan");
    assert_eq!(list["puzzles"][0]["pruners"], json!(["left-swap", "colour-count", "transport"]));
    let engines = list["engines"].as_array().unwrap().iter().map(|engine| &engine["name"]);
    assert!(engines.eq(ENGINES.iter().chain(&["window", "learn"])));
    assert_eq!(list["settings_of_any_engine"][0]["name"], "direction");
    assert!(Folder::with(&[]).ok("list").contains("--set direction"));
}

#[test]
fn every_command_has_examples_and_completions() {
    let folder = Folder::with(&[]);
    let script = folder.ok("completions bash");
    for command in [
        "list",
        "solve",
        "merge",
        "check",
        "compare",
        "report",
        "show",
        "tree",
        "generate",
        "new",
        "completions",
    ] {
        assert!(
            folder.ok(&format!("{command} --help")).contains("Examples:\n")
                && script.contains(command),
            "{command}"
        );
    }
    assert!(script.contains("samegame") && script.contains("nmcs") && script.contains("left-swap"));
}

#[test]
fn an_answer_may_have_a_title_but_no_stray_output() {
    let folder = Folder::with(&[("a", MAYAN), ("none", NO_ANSWER)]);
    for (instance, answer) in [("a", MAYAN_ANSWER), ("none", "-1\n")] {
        for (line, code) in
            [("Sample Output 1", 0), ("Moves:", 0), ("debug n=2", 2), ("Segmentation fault", 2)]
        {
            folder.write("answer", format!("{line}\n{answer}"));
            assert_eq!(folder.run(&format!("check mayan {instance} answer")).code, code, "{line}");
        }
    }
}

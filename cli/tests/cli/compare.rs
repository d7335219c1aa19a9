//! `compare` and `report`.

use crate::harness::{Folder, MAYAN, NO_ANSWER, finish, record, records};
use serde_json::{Value, json};

/// The words of the first line that starts with `start`.
pub fn line<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    let line = text.lines().find(|line| line.trim_start().starts_with(start));
    line.unwrap_or_else(|| panic!("no {start} in\n{text}")).split_whitespace().collect()
}

/// A record of a run on one noi2014 instance, with some fields replaced.
pub fn run(fields: Value) -> String {
    let mut run = record(include_str!("../stored/format-1.jsonl").lines().next().unwrap());
    run.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    format!("{run}\n")
}

pub fn report(runs: &[String]) -> crate::harness::Ran {
    let folder = Folder::with(&[]);
    finish(folder.command("report -"), &runs.concat())
}

#[test]
fn auto_and_each_engine_that_suits_run_on_every_instance_with_every_seed() {
    let folder = Folder::with(&[("a", MAYAN), ("b", NO_ANSWER)]);
    let runs = records(&folder.ok("compare mayan a b --seeds 2 --seed 5 --json"));
    // `auto`, `dfs`, `iddfs`, `restart`, `tt`, `beam`, `astar`, `bfs` and `explore`.
    assert_eq!(runs.len(), 2 * 9 * 2);
    assert!(runs[0]["auto"] == true && runs.iter().all(|run| run["engine"] != "nrpa"));
    assert!(!folder.ok("compare mayan a").contains("score"));
    assert!(
        runs.iter().all(|run| run["threads"] == 1) && runs[0]["seed"] == 5 && runs[1]["seed"] == 6
    );

    let runs = records(&folder.ok("compare mayan a --engines beam:width=10,beam:width=99:restarts=0,dfs --set restarts=2 --json"));
    let settings: Vec<&Value> = runs.iter().map(|run| &run["settings"]).collect();
    assert_eq!(
        settings,
        [
            &json!({"width": "10", "restarts": "2"}),
            &json!({"width": "99", "restarts": "0"}),
            &json!({})
        ]
    );
    assert!(
        folder.refused("compare mayan a --engines dfs:width=3").contains("unknown setting `width`")
    );
    assert!(folder.refused("compare mayan a missing --json").contains("missing"));
}

#[test]
fn ten_instances_fit_a_terminal() {
    let folder = Folder::with(&[]);
    let names: Vec<String> =
        (0..10).map(|seed| format!("board-with-a-long-name-{seed}.in")).collect();
    for (seed, name) in names.iter().enumerate() {
        folder.generate(name, &format!("mayan --seed {seed}"));
    }
    let table =
        folder.ok(&format!("compare mayan {} --engines dfs,iddfs,tt,restart", names.join(" ")));
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    assert_eq!(
        line(table.split("By engine").nth(1).unwrap(), "tt")[..6],
        ["tt", "10", "10", "10", "10", "0"]
    );
}

#[test]
fn ablation_tries_all_none_each_off_and_each_alone() {
    let folder = Folder::with(&[]);
    folder.generate("a", "mayan --set blocks=15");
    let lines = folder.ok("compare mayan a --ablate -e dfs --json");
    let runs = records(&lines);
    assert!(
        runs.iter()
            .map(|run| run["disabled"].as_array().unwrap().len())
            .eq([0, 3, 1, 1, 1, 2, 2, 2])
    );
    let nodes = |index: usize| runs[index]["nodes"].as_f64().unwrap();
    let table = report(&[lines]).out;
    let savings = table.split("What each pruner saves").nth(1).unwrap();
    let left_swap = savings
        .lines()
        .find(|line| line.contains("left-swap"))
        .unwrap()
        .split_whitespace()
        .collect::<Vec<_>>();
    assert_eq!(
        [left_swap[2], left_swap[4]],
        [nodes(2) / nodes(0), nodes(1) / nodes(5)].map(|ratio| format!("{ratio:.2}x"))
    );
}

#[test]
fn in_a_game_the_score_ranks_before_a_proof() {
    let on = |hash: &str, engine: &str, status: &str, score: i64| {
        run(json!({"instance_hash": hash, "engine": engine, "status": status, "score": score}))
    };
    let runs = [
        on("a", "bfs", "optimal", 100),
        on("a", "beam", "feasible", 100),
        on("b", "bfs", "feasible", 30),
        on("b", "beam", "feasible", 100),
    ];
    let table = report(&runs).out;
    let mut ranking = table.lines().skip_while(|line| !line.starts_with("By engine")).skip(2);
    assert!(ranking.next().unwrap().starts_with("beam"), "{table}");
}

#[test]
fn where_runs_hit_the_limit_ablation_gives_the_effect_on_the_score() {
    let with = run(json!({"score": 200, "pruned": {"backwards": 5}, "disabled": []}));
    let without = run(json!({"score": 150, "pruned": {}, "disabled": ["backwards"]}));
    let table = report(&[with, without]).out;
    let savings = table.split("What each pruner saves").nth(1).unwrap();
    assert_eq!(line(savings, "beam"), ["beam", "backwards", "+25%", "+25%"]);
}

#[test]
fn seeds_give_a_median_and_a_range() {
    let runs = [(0, 150), (1, 200), (2, 180)]
        .map(|(seed, score)| run(json!({"seed": seed, "score": score})));
    let table = report(&runs).out;
    assert_eq!(line(&table, "game.in")[..5], ["game.in", "beam", "feasible*", "180", "10%"]);
    assert_eq!(
        (&line(&table, "min")[1..3], &line(&table, "max")[1..3]),
        (&["150", "0"][..], &["200", "25%"][..])
    );
}

#[test]
fn a_run_that_hit_a_limit_is_marked_and_ranked_after_one_that_finished() {
    let quick = run(json!({"engine": "astar", "stop": "memory", "seconds": 0.1}));
    let slow =
        run(json!({"engine": "tt", "stop": "finished", "status": "optimal", "seconds": 9.0}));
    let table = report(&[quick, slow]).out;
    let summary: Vec<&str> =
        table.lines().skip_while(|line| !line.starts_with("By engine")).skip(2).collect();
    assert!(
        summary[0].starts_with("tt")
            && summary[1].starts_with("astar")
            && summary[1].ends_with(">100ms"),
        "{table}"
    );
    assert!(table.contains("* stopped by a limit (memory)"));
}

#[test]
fn report_groups_by_hash_and_keeps_settings_and_limits_apart() {
    let limits = json!({"seconds": 2.0, "nodes": null, "memory": 536870912});
    let table = report(&[
        run(json!({})),
        run(json!({"instance": "elsewhere/copy.in", "seed": 1})),
        run(json!({"limits": limits})),
        run(json!({"settings": {"width": 5}})),
        run(json!({"instance_hash": "0123456789abcdef"})),
    ]);
    let summary = table.out.split("By engine").nth(1).unwrap();
    let runs = ["beam time=10s", "beam time=2s", "beam:width=5 time=10s"]
        .map(|name| line(summary, name)[2]);
    assert_eq!(runs, ["2", "1", "1"]);
    assert!(summary.contains("Only the 1 of 2 instances on which all ran count."));
    assert!(table.out.contains("game.in #012345") && !table.out.contains("copy.in"));
}

#[test]
fn results_that_cannot_both_be_true_exit_1() {
    let proved = |engine: &str, score: i64| {
        run(json!({"engine": engine, "status": "optimal", "stop": "finished", "score": score}))
    };
    let ordered =
        |answer: &str| run(json!({"goal": "first", "status": "optimal", "answer": answer}));
    for (runs, complaint) in [
        (
            [proved("dfs", 170), proved("tt", 171)],
            "dfs (seed 0) proves 170 optimal, but tt (seed 0) has an answer that scores 171",
        ),
        ([proved("dfs", 170), run(json!({}))], "dfs (seed 0) proves 170 optimal, but beam"),
        (
            [run(json!({"status": "infeasible", "score": null})), run(json!({}))],
            "proves that there is no answer",
        ),
        ([run(json!({"score": 1, "bound": 2})), run(json!({}))], "gives the bound 2"),
        ([ordered("0 0 1\n"), ordered("1 0 1\n")], "proves another"),
    ] {
        let ran = report(&runs);
        assert!(
            ran.code == 1 && ran.err.lines().count() == 1 && ran.err.contains(complaint),
            "{ran:?}"
        );
    }
    // Under least cost a higher score refutes nothing, even in a record that names no goal.
    let fifteen = |status: &str, score: i64| {
        run(
            json!({"puzzle": "fifteen", "goal": null, "status": status, "score": score, "bound": 40}),
        )
    };
    assert_eq!(report(&[fifteen("optimal", 40), fifteen("feasible", 52)]).code, 0);
    assert_eq!(report(&[fifteen("optimal", 40), fifteen("feasible", 38)]).code, 1);
}

#[test]
fn only_a_last_line_may_be_cut_off() {
    let whole = run(json!({}));
    let cut = run(json!({}))[..99].to_owned();
    let ran = report(&[whole.clone(), cut.clone()]);
    assert!(
        ran.code == 0
            && ran.err.contains("line 2: the last record is cut off")
            && ran.out.contains("1 run "),
        "{ran:?}"
    );
    for (runs, complaint) in [
        ([cut + "\n", whole.clone()], "line 1: this record is cut off"),
        ([whole.clone(), "engine,score\n".into()], "line 2: expected a record"),
        ([whole.clone(), "{\"format\":1}\n".into()], "line 2: not a record: missing field"),
        ([whole, run(json!({"format": 2}))], "line 2: this record has format 2"),
    ] {
        let ran = report(&runs);
        assert!(ran.code == 2 && ran.err.contains(complaint), "{ran:?}");
    }
}

#[test]
fn a_last_record_that_is_cut_off_anywhere_earns_a_warning() {
    let whole = run(json!({"instance": "é", "seconds": 1.5e-7, "bound": null}));
    let folder = Folder::with(&[]);
    let names = Vec::from_iter((1..whole.len() - 1).map(|length| length.to_string()));
    for (length, name) in (1..).zip(&names) {
        let first = run(json!({"seed": length}));
        folder.write(name, [first.as_bytes(), &whole.as_bytes()[..length]].concat());
    }
    let ran = folder.run(&format!("report {}", names.join(" ")));
    assert_eq!((ran.code, ran.err.matches("is cut off").count()), (0, names.len()), "{}", ran.err);
}

#[test]
fn a_setting_at_its_default_is_no_setting() {
    let folder = Folder::with(&[("a", MAYAN)]);
    let runs = ["", "--set goal=exact --seed 1"]
        .map(|it| folder.ok(&format!("solve mayan a --json {it}")));
    assert!(!report(&runs).out.contains("goal"));
    assert!(folder.ok("compare mayan a -e dfs --time 1.14").contains("1.14s"));
}

#[test]
fn a_record_that_is_read_twice_counts_once() {
    let first = run(json!({}));
    let second = run(json!({"seconds": 9.5}));
    let folder =
        Folder::with(&[("a", &first), ("b", &second), ("all", &(first.clone() + &second))]);
    assert_eq!(folder.run("report a b").err, "");
    let ran = folder.run("report a b all");
    assert_eq!(ran.err, "warning: all: records that repeat an earlier one, and are skipped: 2\n");
    assert!(ran.code == 0 && ran.out.contains("2 runs "), "{ran:?}");
}

#[test]
fn stored_records_of_format_1_open_whole() {
    let folder = Folder::with(&[("runs", include_str!("../stored/format-1.jsonl"))]);
    let csv = folder.ok("report runs --csv");
    assert_eq!(
        Vec::from_iter(csv.lines().skip(1)),
        [
            "noi2014,game.in,5c1f00aa93d2be47,beam,false,,,0,1,10,,536870912,feasible,time,180,200,0,5000000,500000,2.5,10,1048576,,,,0",
            "mayan,board.in,b7a0c3e19f6d2845,tt,true,goal=exact,transport,3,2,,9000,1048576,infeasible,finished,,,,800,1600,,0.5,4096,,,,0",
        ]
    );
}

#[test]
fn names_stay_text_in_the_page_and_the_spreadsheet() {
    let names = ["<script>x", "=1+1", "a\"b,c", "-é", "1,000", "50%", "1-2"];
    let runs = names.map(|name| {
        run(json!({"instance": name, "instance_hash": name, "engine": name, "pruned": {name: 5}}))
    });
    let folder = Folder::with(&[("runs", &runs.concat())]);
    let text = folder.ok("report runs --csv --html page");
    let mut rows = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    assert_eq!(
        Vec::from_iter(rows.records().map(|row| row.unwrap()[1].to_owned())),
        ["<script>x", "'=1+1", "a\"b,c", "'-é", "'1,000", "'50%", "'1-2"]
    );
    let page = folder.read("page");
    assert!(
        !page.contains("<script>x") && page.contains("&lt;script&gt;x") && !page.contains("src=")
    );
    assert!(page.contains("<svg"));
}

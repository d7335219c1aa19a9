//! `--baseline`, sweeps, `--table` and the page, on records that are made up.

use gridseek::Rng;
use serde_json::{Value, json};

use crate::compare::{line, report, run};
use crate::harness::{Folder, MAYAN, NO_ANSWER, records};
use crate::pictures::browse;

/// A run on instance `number` that proves a score of 9 in so many nodes, unless `more` says otherwise.
fn proof(engine: &str, number: usize, nodes: u64, more: Value) -> String {
    let mut fields = json!({
        "engine": engine, "index": number + 1, "instance_hash": format!("{number:016x}"), "score": 9, "bound": 9,
        "status": "optimal", "stop": "finished", "nodes": nodes, "seconds": nodes as f64 / 1000.0,
        "improvements": [{"seconds": nodes as f64 / 2000.0, "nodes": nodes / 2, "score": 9}],
    });
    fields.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    run(fields)
}

fn unanswered() -> Value {
    json!({"status": "unknown", "stop": "time", "score": null, "bound": null, "improvements": []})
}

fn report_with(runs: &[String], options: &str) -> String {
    Folder::with(&[("runs", &runs.concat())]).ok(&format!("report runs {options}"))
}

#[test]
fn a_baseline_gives_wins_ratios_and_a_corrected_p() {
    let runs = Vec::from_iter((0..10).flat_map(|number| {
        let limited = if number < 2 { unanswered() } else { Value::Null };
        [("dfs", 400, Value::Null), ("tt", 100, Value::Null), ("bfs", 400, limited)]
            .map(|(engine, nodes, more)| proof(engine, number, nodes, more))
    }));
    let text = report_with(&runs, "--baseline dfs");
    let table = text.split("Against dfs").nth(1).unwrap();
    // Ten wins of ten have a p of 2 / 1024, which is doubled for two engines.
    assert_eq!(
        line(table, "tt")[..8],
        ["tt", "10", "0", "0", "0.004", "10", "0.25", "(0.25-0.25)"]
    );
    assert_eq!(line(table, "bfs")[..7], ["bfs", "0", "8", "2", "0.500", "8", "1.00"]);
    assert!(table.contains("tt is better than dfs.\nbfs is not shown to differ from dfs."));
    // With --jobs, runs are recorded in any order.
    let reversed = report_with(&Vec::from_iter(runs.into_iter().rev()), "--baseline dfs");
    assert_eq!(reversed.split("Against dfs").nth(1), Some(table));
}

#[test]
fn an_unknown_baseline_is_refused_before_any_run() {
    let folder = Folder::with(&[("a", MAYAN)]);
    let message = folder.refused("compare mayan a --engines dfs,tt --baseline bfs --records runs");
    assert!(message.contains("choose from: dfs, tt") && !folder.path("runs").exists());
    let text =
        folder.ok("compare mayan a --engines dfs,beam:beam.width=9 --baseline beam --nodes 999");
    assert!(text.contains("Against beam:width=9"));
}

#[test]
#[ignore = "a long sweep"]
fn an_engine_differs_from_itself_in_one_trial_of_twenty_at_most() {
    let mut rng = Rng::new(1);
    let mut trial = || {
        let mut run = |engine, number: usize| {
            let nodes = (1 + number as u64) * (50 + rng.below(400) as u64);
            proof(
                engine,
                number,
                nodes.min(9000),
                if nodes > 9000 { unanswered() } else { Value::Null },
            )
        };
        let runs =
            Vec::from_iter((0..60).flat_map(|number| ["one", "other"].map(|it| run(it, number))));
        !report_with(&runs, "--baseline one").contains("not shown to differ")
    };
    let called_different = (0..1000).filter(|_| trial()).count();
    assert!((15..=55).contains(&called_different), "{called_different}");
}

#[test]
fn the_best_of_a_sweep_is_chosen_on_one_half_and_reported_on_the_other() {
    // The narrow beam is far ahead on the even instances, and behind on the odd ones.
    let runs = Vec::from_iter((0..6).flat_map(|number| {
        [(1, [10, 300][number % 2]), (2, 200)].map(|(width, nodes)| {
            proof("beam", number, nodes, json!({"settings": {"width": width}}))
        })
    }));
    let text = report(&runs).out;
    let best = line(text.split("each sweep").nth(1).unwrap(), "beam");
    assert_eq!(best, ["beam:width=1", "3", "3", "2", "of", "2", "3", "3", "0", "900", "900ms"]);
}

#[test]
fn a_tie_in_a_sweep_goes_the_same_way_in_any_order_of_the_runs() {
    for widths in [[1, 2], [2, 1]] {
        let runs = Vec::from_iter((0..2).flat_map(|number| {
            widths.map(|width| proof("beam", number, 9, json!({"settings": {"width": width}})))
        }));
        let text = report(&runs).out;
        assert_eq!(line(text.split("each sweep").nth(1).unwrap(), "beam")[0], "beam:width=1");
    }
}

#[test]
fn a_sweep_runs_each_combination_and_records_are_not_made_twice() {
    let folder = Folder::with(&[("a", MAYAN), ("b", NO_ANSWER)]);
    let command =
        "compare mayan a b --engines beam:width=1|9:kin=2|3 --nodes 999 --jobs 2 --records runs";
    folder.ok(command);
    let first = folder.read("runs");
    assert!(folder.ok(&format!("{command} --seeds 2")).contains("16 runs"));
    assert!(folder.read("runs").starts_with(&first));
    assert_eq!([&first, &folder.read("runs")].map(|text| records(text).len()), [8, 16]);
}

#[test]
fn a_run_with_no_answer_counts_in_the_mean_gap() {
    let runs = [proof("dfs", 0, 9, Value::Null), proof("dfs", 1, 9, unanswered())];
    let runs = [&runs[..], &[0, 1].map(|number| proof("tt", number, 9, Value::Null))].concat();
    assert_eq!(line(report(&runs).out.split("By engine").nth(1).unwrap(), "dfs")[6], "50%");
}

#[test]
fn known_scores_follow_the_order_in_which_files_are_named() {
    let folder = Folder::with(&[
        ("z", "1 2 3\n4 5 6\n7 0 8\n"),
        ("a", "1 2 3\n4 0 6\n7 5 8\n"),
        ("best", "1\n2\n"),
    ]);
    folder.ok("compare fifteen z a --engines iddfs --best best --records runs");
    folder.ok("report runs --best best");
}

#[test]
fn report_says_when_it_mixes_machines_or_builds() {
    let folder = Folder::with(&[("a", MAYAN)]);
    let [one, mut other] = [0, 1]
        .map(|seed| records(&folder.ok(&format!("solve mayan a --json --seed {seed}"))).remove(0));
    let warnings = |other: &Value| report(&[format!("{one}\n{other}\n")]).err;
    assert_eq!(warnings(&other), "");
    other["machine"]["cores"] = json!(999);
    assert!(warnings(&other).contains("2 machines") && !warnings(&other).contains("builds"));
    other["build"]["program"] = json!("0123");
    assert!(warnings(&other).contains("2 builds"));
}

#[test]
fn names_stay_text_in_markdown_and_latex() {
    let runs = [proof(r"[a]_|<b>\input{c}$%&#", 0, 9, Value::Null)];
    assert!(
        report_with(&runs, "--table markdown").contains(r"| \[a\]\_\|\<b\>\\input{c}\$%\&\# | 1 |")
    );
    let row =
        r"{[}a{]}\_\textbar{}\textless{}b\textgreater{}\textbackslash{}input\{c\}\$\%\&\# & 1 &";
    assert!(report_with(&runs, "--table latex").contains(row));
}

#[test]
fn under_a_node_limit_the_page_plots_nodes() {
    let folder = Folder::with(&[("a", MAYAN)]);
    folder.generate("b", "mayan");
    for (limit, axis) in [("--nodes 99999", "nodes"), ("--cpu-time 9", "processor time")] {
        folder.ok(&format!("compare mayan a b --engines dfs,tt {limit} --html page"));
        assert!(folder.read("page").contains(&format!("{axis} (log scale)")), "{axis}");
    }
}

#[test]
fn the_headline_calls_engines_level_only_if_they_mostly_tie() {
    for (slow_runs, headline) in [(2, "Level in first place: tt, dfs"), (9, "Ranked first: tt")] {
        let mut runs = String::new();
        for number in 0..30 {
            let nodes = if number < slow_runs { 400 } else { 100 };
            runs += &proof("tt", number, 100, Value::Null);
            runs += &proof("dfs", number, nodes, Value::Null);
        }
        let folder = Folder::with(&[("runs", &runs)]);
        folder.ok("report runs --html page");
        let page = folder.read("page");
        assert!(page.contains(headline) && page.contains(&format!("wins {slow_runs}, ties")));
    }
}

#[test]
fn a_page_has_no_chart_of_one_dot() {
    let folder = Folder::with(&[("a", MAYAN)]);
    folder.ok("compare mayan a --engines dfs,tt --html page");
    assert!(!folder.read("page").contains("time (log scale)"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_of_ten_thousand_instances_is_small_and_its_charts_can_be_saved() {
    let mut rng = Rng::new(2);
    let runs =
        (0..10_000).flat_map(|number| ["dfs", "tt", "bfs", "astar"].map(|engine| (engine, number)));
    let runs = runs.map(|(engine, number)| {
        proof(engine, number, 1.05_f64.powi(rng.below(350) as i32) as u64, Value::Null)
    });
    let folder = Folder::with(&[("runs", &String::from_iter(runs))]);
    folder.ok("report runs --baseline tt --html page");
    assert!(folder.read("page").len() < 5_000_000);
    let script = r#"
        const seen = [document.querySelectorAll("details[open]").length];
        HTMLAnchorElement.prototype.click = function () {
            const text = decodeURIComponent(this.href.split(",")[1]);
            const chart = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
            seen.push(this.download, chart.namespaceURI, chart.textContent.includes("instances answered"));
        };
        document.querySelector("button").click();
        document.querySelector("summary").click();
        document.title = [...seen, document.querySelectorAll("details[open] table").length].join(" ");"#;
    assert_eq!(browse(&folder, "page", script), "0 answers.svg http://www.w3.org/2000/svg true 1");
}

#[test]
fn many_jobs_can_add_to_one_file_of_records() {
    let folder = Folder::with(&[("a", MAYAN)]);
    folder.ok("compare mayan a --engines dfs --seeds 500 --jobs 8 --records runs");
    assert_eq!(records(&folder.read("runs")).len(), 500);
}

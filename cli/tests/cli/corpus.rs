//! Published and independently solved instances. `GRIDSEEK_CORPUS` names their folder, beside which
//! `tools/` holds an independent scorer. The limits are in nodes, so no result depends on the machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::harness::{Folder, finish, records};
use crate::solve::ENGINES;
use serde_json::Value;

fn corpus() -> PathBuf {
    fs::canonicalize(
        std::env::var("GRIDSEEK_CORPUS").expect("GRIDSEEK_CORPUS must name the corpus"),
    )
    .unwrap()
}

fn instances(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(corpus().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect();
    assert!(!files.is_empty());
    files.sort();
    files
}

fn solve(puzzle: &str, file: &Path, options: &str) -> Value {
    solve_all(puzzle, file, options).remove(0)
}

/// The records of a collection.
fn solve_all(puzzle: &str, file: &Path, options: &str) -> Vec<Value> {
    let folder = Folder::with(&[]);
    let mut command = folder.command(&format!("solve {puzzle} --json {options}"));
    command.arg(file);
    records(&finish(command, "").out)
}

fn expected_answer(file: &Path) -> String {
    fs::read_to_string(file.with_extension("ans")).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn every_mayan_board_gives_its_answer_on_any_number_of_threads() {
    for file in ["official", "pitfalls", "dense", "deep"]
        .into_iter()
        .flat_map(|set| instances(&format!("mayan/{set}")))
    {
        for threads in [1, 2, 8] {
            assert_eq!(
                solve("mayan", &file, &format!("--threads {threads}"))["answer"],
                expected_answer(&file),
                "{file:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_exact_engine_gives_the_mayan_answer_with_each_pruner_off() {
    for file in [instances("mayan/official"), instances("mayan/pitfalls")].concat() {
        for engine in ["dfs", "iddfs", "tt"] {
            for off in
                ["", "--no-prune left-swap", "--no-prune colour-count", "--no-prune transport"]
            {
                assert_eq!(
                    solve("mayan", &file, &format!("-e {engine} {off}"))["answer"],
                    expected_answer(&file),
                    "{file:?} {engine} {off}"
                );
            }
        }
        let status = if expected_answer(&file) == "-1\n" { "infeasible" } else { "feasible" };
        assert_eq!(solve("mayan", &file, "-e restart --time none")["status"], status, "{file:?}");
    }
    assert_eq!(solve("mayan", &corpus().join("mayan/pitfalls/sample.in"), "--count")["count"], 8);
}

#[test]
#[ignore = "needs the corpus"]
fn check_gives_the_published_noi2014_scores() {
    let folder = Folder::with(&[]);
    let scores = [
        ("sample1", 15),
        ("sample2", 2),
        ("01-assumed", 339),
        ("02", 124),
        ("05", 800),
        ("10", 8_982_010),
        ("02-beam", 183),
        ("05-beam", 1081),
    ];
    for (name, score) in scores {
        let mut command = folder.command("check noi2014");
        command.arg(corpus().join(format!("noi2014/{}.in", name.trim_end_matches("-beam"))));
        command.arg(corpus().join(format!("noi2014/answers/{name}.ans")));
        assert_eq!(finish(command, "").out, format!("accepted: score {score}\n"));
    }
}

#[test]
#[ignore = "needs the corpus and Python"]
fn an_independent_scorer_agrees_with_every_engine_on_noi2014() {
    let folder = Folder::with(&[]);
    for file in instances("noi2014") {
        for engine in ENGINES.into_iter().filter(|&engine| engine != "explore") {
            let run = solve("noi2014", &file, &format!("-e {engine} --time 500ms"));
            folder.write("answer", run["answer"].as_str().unwrap());
            let mut scorer = Command::new("python3");
            scorer
                .arg(corpus().join("../tools/noi2014_score.py"))
                .arg(&file)
                .arg(folder.path("answer"));
            assert_eq!(
                finish(scorer, "").out.trim(),
                run["score"].to_string(),
                "{file:?} {engine}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn noi2014_reaches_the_known_scores() {
    let solve = |name: &str, options: &str| {
        solve("noi2014", &corpus().join(format!("noi2014/{name}.in")), options)
    };
    for engine in ["dfs", "iddfs", "tt"] {
        for (name, best) in [("sample1", 16), ("sample2", 4)] {
            let run = solve(name, &format!("-e {engine}"));
            assert!(run["status"] == "optimal" && run["score"] == best, "{name} {engine}");
        }
    }
    for (name, best) in [
        ("03-alike", 162_500),
        ("04-alike", 162_500),
        ("06-alike", 1001),
        ("07-alike", 1001),
        ("10", 8_982_010),
    ] {
        let run = solve(name, "--nodes 20000000 --threads 1");
        assert!(run["status"] == "optimal" && run["score"] == best, "{name}");
    }
    for (name, least, millions) in [
        ("01-assumed", 339, 20),
        ("02", 180, 100),
        ("05", 1050, 100),
        ("08-alike", 99_600, 20),
        ("09-alike", 270_800_000, 20),
    ] {
        let run = solve(name, &format!("--nodes {millions}000000 --threads 1"));
        assert!(
            run["status"] == "feasible" && run["score"].as_i64() >= Some(least),
            "{name}: {}",
            run["score"]
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn ida_star_visits_exactly_korfs_nodes() {
    let folder = Folder::with(&[]);
    let table = fs::read_to_string(corpus().join("fifteen/korf100.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row[3].parse::<u64>().unwrap() < 10_000_000).collect();
    assert_eq!(rows.len(), 25);
    for row in rows {
        folder.write("in", row[1]);
        let solve = |options| {
            solve(
                "fifteen",
                &folder.path("in"),
                &format!("--set goal=blank-first --set tables=none {options}"),
            )
        };
        assert_eq!(solve("-e iddfs --threads 1")["nodes"].to_string(), row[3]);
        for options in ["-e iddfs --threads 1", "-e iddfs --threads 8", "-e tt", "-e astar"] {
            let run = solve(options);
            assert_eq!(
                (run["score"].to_string().as_str(), run["status"].as_str()),
                (row[2], Some("optimal")),
                "{} {options}",
                row[0]
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn samegame_totals_68_000_on_the_standard_boards() {
    let score = |file: PathBuf| {
        solve("samegame", &file, "--nodes 4000000 --threads 1")["score"].as_i64().unwrap()
    };
    let total: i64 = instances("samegame").into_iter().map(score).sum();
    assert!(total >= 68_000, "{total}");
}

#[test]
#[ignore = "needs the corpus"]
fn korfs_hundred_are_proved_as_one_file() {
    let folder = Folder::with(&[]);
    let table = fs::read_to_string(corpus().join("fifteen/korf100.tsv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))));
    folder
        .write("in", String::from_iter(rows.iter().map(|row| format!("{} {}\n", row[0], row[1]))));
    let runs = solve_all("fifteen", &folder.path("in"), "--set goal=blank-first");
    assert!(runs.iter().all(|run| run["status"] == "optimal"));
    assert!(runs.iter().map(|run| run["score"].to_string()).eq(rows.iter().map(|row| row[2])));
}

#[test]
#[ignore = "needs the corpus"]
fn every_rush_hour_length_is_proved() {
    let file = corpus().join("rushhour/rush_18k.txt");
    let runs = solve_all("rushhour", &file, "");
    let text = fs::read_to_string(&file).unwrap();
    let lengths = text.lines().map(|line| line.split(' ').next().unwrap().parse().ok());
    assert!(runs.iter().all(|run| run["status"] == "optimal"));
    assert!(runs.iter().map(|run| run["score"].as_u64()).eq(lengths));
}

#[test]
#[ignore = "needs the corpus"]
fn every_proved_microban_length_is_the_known_one() {
    let table = fs::read_to_string(corpus().join("sokoban/microban.tsv")).unwrap();
    let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split('\t'))));
    for metric in ["pushes", "moves"] {
        let column = rows[0].iter().position(|name| name.contains(metric)).unwrap();
        let options = format!("--set metric={metric} --nodes 1000000");
        let runs = solve_all("sokoban", &corpus().join("sokoban/microban.xsb"), &options);
        let proved =
            Vec::from_iter(runs.iter().zip(&rows[1..]).filter(|it| it.0["status"] == "optimal"));
        assert!(proved.len() >= 140, "{metric}: {}", proved.len());
        for (run, row) in proved {
            let known = row[column].parse::<u64>().ok();
            assert!(known.is_none() || run["score"].as_u64() == known, "{metric} {}", row[0]);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn published_pencil_puzzles_get_their_published_answers() {
    let folder = Folder::with(&[]);
    let file = |name: &str| corpus().join("logic").join(name);
    let sets = ["sudoku-16", "slitherlink", "kakuro", "nurikabe"];
    for (set, least) in sets.into_iter().zip([124, 40, 39, 38]) {
        let puzzle = set.split('-').next().unwrap();
        let runs = solve_all(puzzle, &file(&format!("{set}.txt")), "--unique --nodes 3000000");
        let unique = Vec::from_iter(runs.iter().filter(|run| run["answers"] == 1));
        assert!(unique.len() >= least, "{set}: {}", unique.len());
        // The published answers pass the checker, so where there is only one, they are ours.
        let mut check = folder.command(&format!("check {puzzle}"));
        check.args(["txt", "ans"].map(|extension| file(&format!("{set}.{extension}"))));
        assert_eq!(finish(check, "").out.matches("accepted").count(), runs.len(), "{set}");
    }
    for (puzzle, name) in [
        ("sudoku", "sudoku-top95.txt"),
        ("sudoku", "sudoku.url"),
        ("slitherlink", "slitherlink.url"),
        ("nonogram", "nonogram-survey.non"),
    ] {
        assert!(
            solve_all(puzzle, &file(name), "--unique").iter().all(|run| run["answers"] == 1),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn explore_answers_most_xsokoban_levels() {
    let options = "-e explore --any --nodes 200000 --threads 1";
    let runs = solve_all("sokoban", &corpus().join("sokoban/xsokoban.xsb"), options);
    let answered = runs.iter().filter(|run| run["answer"].is_string()).count();
    assert!(answered >= 55, "{answered}");
}

//! The rules, the forms of a level, the laws and the lengths of answers.

use std::collections::{BTreeSet, HashSet, VecDeque};

use gridseek::{Engine, Instances, Puzzle, Search, Settings, conformance};
use gridseek_sokoban::Sokoban;

const HALL: &str = "######\n#@$ .#\n######\n";
const CORNERED: &str = "#####\n#$ .#\n# @ #\n#####\n";
const MIRRORED: &str = "#######\n#.$ $.#\n#  @  #\n#######\n";

fn read(text: &str, settings: &Settings) -> Result<Sokoban, String> {
    Sokoban::read(text.as_bytes(), settings).map_err(|error| error.to_string())
}

fn levels(side: usize, boxes: usize, count: u64) -> Vec<String> {
    let settings = Settings::new().with("rows", side).with("columns", side).with("boxes", boxes);
    conformance::generate::<Sokoban>(&settings, count).unwrap()
}

/// The least cost by a breadth-first search of single steps, where a step may be free.
fn least_cost(level: &str, counts_steps: bool) -> Option<i64> {
    let cells = |of: &str| {
        let rows = (0..).zip(level.lines());
        let all = rows.flat_map(|(row, line)| (100 * row..).zip(line.chars()));
        BTreeSet::<i32>::from_iter(all.filter(|cell| of.contains(cell.1)).map(|cell| cell.0))
    };
    let walls = cells("#");
    let goals = cells(".*+");
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(*cells("@+").first()?, cells("$*"), 0)]);
    while let Some((player, boxes, cost)) = queue.pop_front() {
        if boxes == goals {
            return Some(cost);
        } else if !seen.insert((player, boxes.clone())) {
            continue;
        }
        for step in [-100, -1, 1, 100].into_iter().filter(|step| !walls.contains(&(player + step)))
        {
            let to = player + step;
            let mut boxes = boxes.clone();
            match boxes.remove(&to) {
                true if walls.contains(&(to + step)) || !boxes.insert(to + step) => {}
                false if !counts_steps => queue.push_front((to, boxes, cost)),
                _ => queue.push_back((to, boxes, cost + 1)),
            }
        }
    }
    None
}

/// Returns what the kit has not reached under the metric of pushes.
fn check_the_laws(instances: &[impl AsRef<str>]) -> Vec<String> {
    let check = |metric| {
        conformance::check::<Sokoban>(&Settings::new().with("metric", metric), instances).unwrap()
    };
    check("moves");
    check("pushes").gaps()
}

#[test]
fn obeys_the_laws() {
    check_the_laws(&[CORNERED, "######\n#@$ .#\n######\n"]);
}

#[test]
#[ignore = "a long sweep"]
fn obeys_the_laws_on_larger_levels() {
    // The table of triples is made only for four boxes or more.
    let crowded = "######\n#  $+#\n#. $*#\n# $  #\n# .  #\n######\n";
    let drawn = [HALL, MIRRORED, crowded].map(String::from).to_vec();
    let gaps = check_the_laws(&[drawn, levels(5, 2, 5), levels(6, 3, 3)].concat());
    assert_eq!(gaps, [""; 0]);
}

#[test]
fn explore_fills_the_goals_by_its_plan() {
    for level in levels(12, 8, 3) {
        let level = read(&level, &Settings::new()).unwrap();
        let outcome = Search::new(Engine::Explore).nodes(20_000).solve(&level).unwrap();
        assert!(outcome.score.is_some(), "{level}");
    }
}

#[test]
fn lengths_are_those_of_a_search_of_single_steps() {
    // With its boxes and goals exchanged, a level often has no answer.
    let exchange = |symbol| match symbol {
        '$' => '.',
        '.' => '$',
        other => other,
    };
    let mut levels = [levels(7, 3, 40), levels(6, 5, 40)].concat();
    let exchanged =
        levels.iter().filter(|it| !it.contains('+')).map(|it| it.chars().map(exchange).collect());
    levels.extend(Vec::<String>::from_iter(exchanged));
    for (level, metric) in levels.iter().flat_map(|level| [(level, "pushes"), (level, "moves")]) {
        let sokoban = read(level, &Settings::new().with("metric", metric)).unwrap();
        let outcome = Search::new(Engine::Auto).solve(&sokoban).unwrap();
        let expected = (least_cost(level, metric == "moves"), true);
        assert_eq!((outcome.score, outcome.status.is_proved()), expected, "{metric}\n{level}");
    }
}

#[test]
fn a_file_holds_titled_levels_and_comments() {
    let hidden = HALL.replace("\n#", "\n;#");
    let text = format!(
        "; First\n\n{HALL}\n;{hidden}\n{}Title: Second\nAuthor: none\n",
        MIRRORED.replace(' ', "-")
    );
    let entries = Instances::<Sokoban>::new(text.as_bytes(), &Settings::new()).map(Result::unwrap);
    let read = Vec::from_iter(
        entries.map(|entry| (entry.title.unwrap(), entry.puzzle.unwrap().to_string())),
    );
    assert_eq!(read, [("First".into(), HALL.to_owned()), ("Second".into(), MIRRORED.to_owned())]);
}

#[test]
fn a_malformed_level_is_refused_with_its_place() {
    for (level, complaint) in [
        ("######\n#@$$.#\n######", "line 1, column 1: this level has 2 boxes and 1 goals"),
        ("######\n#@$x.#\n######", "line 2, column 4: expected one of"),
        ("### ##\n#@$ .#\n######", "line 1, column 4: the player's part is not walled in"),
    ] {
        let message = read(level, &Settings::new()).unwrap_err();
        assert!(message.starts_with(complaint), "{message}");
    }
}

#[test]
fn an_answer_is_scored_by_the_metric() {
    let check = |metric: &str, text: &str| {
        let level = read(MIRRORED, &Settings::new().with("metric", metric)).unwrap();
        level
            .check(&level.read_answer(text.as_bytes()).unwrap().unwrap())
            .map_err(|why| why.move_number)
    };
    assert_eq!((check("pushes", "uLrR"), check("moves", "ul2r")), (Ok(2), Ok(4)));
    assert_eq!((check("pushes", "uLL"), check("pushes", "uL")), (Err(Some(3)), Err(None)));
}

#[test]
fn a_level_prints_without_the_bare_floor_that_would_end_it() {
    let level = read(&format!("# #\n-\n{HALL}"), &Settings::new()).unwrap();
    assert_eq!(level.to_string(), format!("# #\n{HALL}"));
}

//! An instance reads back as itself from each of its forms. With one value dropped, doubled or changed,
//! it is refused, or is what the text then shows.

use gridseek::{Instances, Puzzle, Rng, Settings};

type Rows = Vec<Vec<String>>;
type Form = fn(&Rows) -> String;

fn joined(rows: &Rows, within: &str, between: &str) -> String {
    Vec::from_iter(rows.iter().map(|row| row.join(within))).join(between)
}

const SPACED: Form = |rows| joined(rows, " ", "\n");
const PACKED: Form = |rows| joined(rows, "", "\r\n");
const COMMAS: Form = |rows| joined(rows, ",", "\n");
const LISTS: Form = |rows| format!("[[{}]]", joined(rows, ", ", "], ["));
const TITLED: Form = |rows| format!("Level 1:\n{}\n\n", SPACED(rows));

/// The instances in a text as they print, if none is refused or has a warning.
fn read<P: Puzzle>(text: &str) -> Option<Vec<String>> {
    let print = |entry: Result<gridseek::Entry<P>, _>| {
        Some(entry.ok().filter(|it| it.warnings.is_empty())?.puzzle.ok()?.to_string())
    };
    Instances::<P>::new(text.as_bytes(), &Settings::new()).map(print).collect()
}

/// `split` gives the values of a printed row.
fn check<P: Puzzle>(settings: &Settings, split: fn(&str) -> Vec<String>, forms: &[Form]) {
    let mut changes_read = 0;
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let printed = P::generate(rng, settings).unwrap().to_string();
        let rows = Vec::from_iter(printed.lines().map(split));
        for form in forms {
            assert_eq!(read::<P>(&form(&rows)), Some(vec![printed.clone()]), "{}", form(&rows));

            let mut edited = rows.clone();
            let row = rng.below(rows.len());
            let values = rows.concat();
            let column = rng.below(rows[row].len());
            match rng.below(3) {
                0 => drop(edited[row].remove(column)),
                1 => edited[row].insert(column, rows[row][column].clone()),
                _ => edited[row][column] = values[rng.below(values.len())].clone(),
            }
            if let Some(instances) = read::<P>(&form(&edited)) {
                let mut both =
                    [instances.concat().lines().flat_map(split).collect(), edited.concat()];
                for values in both.iter_mut() {
                    values.retain(|value| value != " ");
                }
                assert!(
                    instances.len() == 1 && both[0] == both[1],
                    "{}\n{instances:?}",
                    form(&edited)
                );
                changes_read += 1;
            }
        }
    }
    assert!(changes_read > 0);
}

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

fn letters(line: &str) -> Vec<String> {
    line.chars().map(String::from).collect()
}

#[test]
fn mayan() {
    check::<gridseek_mayan::Mayan>(
        &Settings::new(),
        words,
        &[SPACED, COMMAS, TITLED, |rows| joined(rows, " ", " ")],
    );
}

#[test]
fn noi2014() {
    let settings = Settings::new().with("rows", 3).with("columns", 5);
    check::<gridseek_noi2014::Noi2014>(&settings, words, &[SPACED, COMMAS, TITLED]);
}

#[test]
fn fifteen() {
    let forms = [
        SPACED,
        COMMAS,
        LISTS,
        TITLED,
        |rows| joined(rows, " ", "/"),
        |rows| format!("4\n{}", SPACED(rows)),
    ];
    check::<gridseek_fifteen::Fifteen>(&Settings::new(), words, &forms);
}

#[test]
fn samegame() {
    let settings = Settings::new().with("rows", 4).with("columns", 6);
    let forms = [SPACED, PACKED, COMMAS, LISTS, TITLED, |rows| format!("4 6\n{}", SPACED(rows))];
    check::<gridseek_samegame::SameGame>(&settings, words, &forms);
}

#[test]
fn rushhour() {
    let wrapped: Form = |rows| joined(&rows.concat().chunks(6).map(Vec::from).collect(), "", "\n");
    check::<gridseek_rushhour::RushHour>(
        &Settings::new(),
        letters,
        &[PACKED, wrapped, |rows| format!("12 {} 99", joined(rows, "", ""))],
    );
}

#[test]
fn sokoban() {
    let run_lengths: Form = |rows| {
        let run = |run: &[String]| {
            if run.len() > 1 { format!("{}{}", run.len(), run[0]) } else { run[0].clone() }
        };
        let rows = rows.iter().map(|row| row.chunk_by(|a, b| a == b).map(run).collect());
        joined(&rows.collect(), "", "|").replace(' ', "-")
    };
    let xml: Form = |rows| {
        let lines = joined(rows, "", "</L><L>");
        format!(
            "<SokobanLevels><LevelCollection><Level Id='a'><L>{lines}</L></Level></LevelCollection></SokobanLevels>"
        )
    };
    check::<gridseek_sokoban::Sokoban>(&Settings::new(), letters, &[PACKED, run_lengths, xml]);
}

//! `merge`: the parts of one search or count, joined. Only all parts of one split make a proof.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use gridseek::{Goal, Part, Settings, Status};
use gridseek_report::record::CountRecord;
use serde_json::Value;

use crate::answers::{AnswerFile, Book, Offer, Task};
use crate::arguments::Merge;
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::instance::NO_ANSWER;
use crate::item::Item;
use crate::record::{self, Record, instance_hash};
use crate::registry::Kind;
use crate::source::Selection;
use crate::summary::NOT_PROVED_FIRST;
use crate::{Registry, units};

/// The fields in which the parts of one split agree, each with its name in a refusal.
const SHARED: [(&str, &str); 11] = [
    ("/puzzle", "puzzles"),
    ("/instance_hash", "instances"),
    ("/version", "versions"),
    ("/build/program", "builds"),
    ("/problem", "settings"),
    ("/variant", "settings"),
    ("/disabled", "pruners"),
    ("/start", "starts"),
    ("/part/count", "numbers of parts"),
    ("/part/engine", "engines"),
    ("/goal", "kinds of search"),
];

pub fn run(registry: &Registry, merge: &Merge) -> Result {
    let mut records = Vec::new();
    for path in &merge.records {
        records.extend(record::read_values(path)?);
    }
    let count = check_one_split(&records)?;
    // A part that was run twice counts once, and finished if it ever was.
    let mut parts = BTreeMap::new();
    for record in records.iter().chain(records.iter().filter(|record| is_finished(record))) {
        if let Some(number) = record["part"]["number"].as_u64()
            && (1..=count).contains(&number)
        {
            parts.insert(number, record);
        }
    }
    if parts.is_empty() {
        return Err(Failure::new("these records hold no part"));
    }
    let is_open = |number: &u64| parts.get(number).is_none_or(|record| !is_finished(record));
    let open = Vec::from_iter((1..=count).filter(is_open).map(|number| number.to_string()));
    if records.iter().any(|record| !has_origin(record)) {
        say("some records do not say which build made them and how it split the tree");
    }
    if !open.is_empty() {
        let open = open.join(" ");
        say(format_args!(
            "nothing is proved until these parts of {count} are run to their end: {open}"
        ));
    }

    let is_whole = open.is_empty();
    if records[0].get("count").is_some() {
        let parts = parts.into_values().map(CountRecord::from_value);
        return join_counts(&parts.collect::<std::result::Result<Vec<_>, _>>()?, is_whole, merge);
    }
    let typed = |value| Ok(Record::from_value(value)?);
    let parts = parts.into_values().map(typed).collect::<Result<Vec<_>>>()?;
    let all = records.iter().map(typed).collect::<Result<Vec<_>>>()?;
    join_searches(registry, &parts, &all, is_whole, merge)
}

fn has_origin(record: &Value) -> bool {
    record["build"]["program"].is_string() && record["part"]["top"].is_string()
}

/// That a part is finished cannot be replayed, so it is believed only with its origin.
fn is_finished(record: &Value) -> bool {
    record["part"]["finished"] == true && has_origin(record)
}

/// Fails unless all `records` are parts of one split. Returns the number of its parts.
fn check_one_split(records: &[Value]) -> Result<u64> {
    let first = records.first().ok_or(Failure::new("these files hold no records"))?;
    let count =
        |record: &Value| record["part"]["count"].as_u64().filter(|&it| it <= Part::MOST.into());
    if records.iter().any(|record| count(record).is_none()) {
        return Err(Failure::new("merge takes only the records of `solve --part K/N --json`"));
    }
    for (field, name) in SHARED {
        if let Some(other) = records.iter().find(|it| it.pointer(field) != first.pointer(field)) {
            let [a, b] = [first, other].map(|it| it.pointer(field).unwrap_or(&Value::Null));
            return Err(Failure::new(format_args!(
                "these are parts of different {name}: {a} and {b}"
            )));
        }
    }
    // A part that a limit has stopped may not have seen the whole top yet.
    let finished = records.iter().filter(|record| is_finished(record));
    let tops = Vec::from_iter(finished.map(|it| (&it["part"]["depth"], &it["part"]["top"])));
    if tops.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(Failure::new(
            "these parts split the tree in different ways; run them with the same options. If they \
             were, the plugin's moves, their order or their `Debug` text differ from run to run",
        ));
    }
    Ok(count(first).unwrap_or(0))
}

/// What ended the whole: the limit that stopped a part, or for a missing part an interrupt.
fn stop<'r>(is_finished: bool, mut stops: impl Iterator<Item = &'r String>) -> String {
    let limit = stops.find(|&stop| stop != "finished").map_or("interrupt", String::as_str);
    if is_finished { "finished" } else { limit }.into()
}

fn join_counts(parts: &[CountRecord], is_whole: bool, merge: &Merge) -> Result {
    if merge.output.is_some() {
        return Err(Failure::new("-o takes an answer, and these are the parts of a count"));
    }
    let sum = parts.iter().try_fold(0_u64, |sum, part| sum.checked_add(part.count));
    let overflowed = sum.is_none() || parts.iter().any(|part| part.overflowed);
    let whole = CountRecord {
        part: None,
        count: sum.unwrap_or(u64::MAX),
        complete: is_whole && !overflowed,
        overflowed,
        stop: stop(is_whole, parts.iter().map(|part| &part.stop)),
        nodes: parts.iter().map(|part| part.nodes).fold(0, u64::saturating_add),
        seconds: parts.iter().map(|part| part.seconds).sum(),
        ..parts[0].clone()
    };
    let CountRecord { count, nodes, complete, .. } = whole;
    if merge.json {
        print(whole.to_line())?;
    } else if complete {
        print(format_args!("{count}\n"))?;
    }
    if !merge.quiet || !complete {
        let more = if complete { "" } else { " or more" };
        say(format_args!("answers: {count}{more} ({} parts, {nodes} nodes)", parts.len()));
    }
    Ok(if complete { Exit::Done } else { Exit::Undecided })
}

/// `all` the records may hold the best answer; `parts` are those that count toward the cost.
fn join_searches(
    registry: &Registry,
    parts: &[Record],
    all: &[Record],
    is_whole: bool,
    merge: &Merge,
) -> Result {
    let whole = whole_search(parts, all, is_whole);
    let text = &parts[0].part.as_ref().map_or("", |part| &part.text);
    let kind = registry.find(&whole.puzzle).ok();
    match kind.and_then(|kind| Some((kind, instances(kind, &whole, text)?))) {
        Some((kind, items)) => {
            for item in items.iter().filter(|item| item.is_selected) {
                all.iter().try_for_each(|run| replay(item, run))?;
            }
            if let Some(path) = &merge.output {
                write(kind, &items, &whole, Destination::new(path, &merge.records)?)?;
            }
        }
        None if merge.output.is_some() => {
            return Err(Failure::new("-o needs a program that can read this puzzle"));
        }
        None => {
            say("warning: this program cannot read the instance, so the answer is not replayed")
        }
    }
    if merge.json {
        print(whole.to_line())?;
    } else if let (Some(answer), None) = (&whole.answer, &merge.output) {
        print(answer)?;
    }
    if !merge.quiet {
        let found = whole.score.map_or("no answer".into(), |score| format!("score {score}"));
        let longest = parts.iter().map(|part| part.seconds).fold(0.0, f64::max);
        let [time, longest] = [whole.seconds, longest].map(units::seconds);
        let cost = format!("{} parts, {} nodes, {time}", parts.len(), whole.nodes);
        say(format_args!("{}: {found} ({cost}; the longest took {longest})", whole.verdict()));
    }
    if whole.status == Status::Feasible && whole.goal().is_ordered() {
        say(NOT_PROVED_FIRST);
    }
    Ok(if whole.status == Status::Unknown { Exit::Undecided } else { Exit::Done })
}

/// The record that a search of the whole would have had.
fn whole_search(parts: &[Record], all: &[Record], is_whole: bool) -> Record {
    let order = |run: &Record| run.part.as_ref().and_then(|part| part.order.clone());
    let rank = |run: &&Record| (Reverse(run.merit()), order(run).is_none(), order(run));
    let best = all.iter().min_by_key(rank).unwrap_or(&parts[0]);
    let goal = best.goal();
    let status = match (best.score, is_whole) {
        (Some(_), _) if goal == Goal::Any => Status::Optimal,
        (Some(_), true) if !goal.is_ordered() || order(best).is_some() => Status::Optimal,
        (Some(_), _) => Status::Feasible,
        (None, true) => Status::Infeasible,
        (None, false) => Status::Unknown,
    };
    let sum = |figure: fn(&Record) -> f64| parts.iter().map(figure).sum::<f64>();
    let mut whole = Record {
        part: None,
        status,
        stop: stop(status.is_proved(), parts.iter().map(|part| &part.stop)),
        bound: if status == Status::Optimal && goal.is_scored() { best.score } else { None },
        nodes: parts.iter().map(|part| part.nodes).fold(0, u64::saturating_add),
        seconds: sum(|part| part.seconds),
        cpu_seconds: Some(sum(|part| part.cpu_seconds.unwrap_or(0.0))),
        prepare_seconds: sum(|part| part.prepare_seconds),
        prepare_cpu_seconds: Some(sum(|part| part.prepare_cpu_seconds.unwrap_or(0.0))),
        peak_memory: parts.iter().map(|part| part.peak_memory).max().unwrap_or(0),
        ..best.clone()
    };
    if status == Status::Infeasible {
        whole.answer = Some(NO_ANSWER.into());
    }
    for (name, cuts) in &mut whole.pruned {
        *cuts = parts.iter().filter_map(|part| part.pruned.get(name)).sum();
    }
    whole
}

/// The instances of the record's file, with its own selected. Without that file, its own alone, from
/// its `text`.
fn instances(kind: &Kind, record: &Record, text: &str) -> Option<Vec<Item>> {
    let own = record.settings.iter().filter(|(key, _)| kind.setting(key).is_some());
    let settings = own.fold(Settings::new(), |all, (key, value)| all.with(key, value));
    let path = Path::new(&record.instance);
    let everything = Selection::default();
    let read = |text: Box<dyn std::io::Read + '_>, index: usize| {
        let items = everything.read(kind, &settings, path, text, true);
        let mut items = items.collect::<Result<Vec<_>>>().ok()?;
        for item in &mut items {
            item.is_selected = item.index == index;
        }
        let own = items.get(index.checked_sub(1)?)?.instance().ok()?;
        (instance_hash(own) == record.instance_hash).then_some(items)
    };
    if path.is_file()
        && let Ok(file) = std::fs::File::open(path)
        && let Some(items) = read(Box::new(file), record.index.unwrap_or(1))
    {
        return Some(items);
    }
    read(Box::new(text.as_bytes()), 1)
}

fn replay(item: &Item, run: &Record) -> Result<()> {
    let instance = item.instance()?;
    let is_true = match run.answer.as_ref().map(|text| instance.read_answer(&mut text.as_bytes())) {
        None | Some(Ok(None)) => run.score.is_none(),
        Some(Ok(Some(answer))) => answer.check().is_ok_and(|score| Some(score) == run.score),
        Some(Err(_)) => false,
    };
    if !is_true {
        let number = run.part.as_ref().map_or(0, |part| part.number);
        return Err(Failure::new(format_args!("the answer of part {number} fails its replay")));
    }
    Ok(())
}

fn write(kind: &Kind, items: &[Item], whole: &Record, destination: Destination) -> Result<()> {
    if Some(items.len()) < whole.index {
        let cause = "-o needs this collection, unchanged, to give the answer its place";
        return Err(Failure::at(&whole.instance, cause));
    }
    let task =
        Task { puzzle: kind.name.into(), settings: whole.problem.clone().unwrap_or_default() };
    let file = AnswerFile::open(Book::of(kind, items), task, destination)?;
    if let Some(number) = items.iter().position(|item| item.is_selected)
        && let Some(text) = whole.answer.clone()
    {
        file.offer(number, Offer { text, score: whole.score, status: whole.status });
    }
    file.finish(true)
}

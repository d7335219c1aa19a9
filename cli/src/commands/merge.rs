//! `merge`: the parts of one search or count, joined. Only all parts of one split make a proof.

use std::collections::BTreeMap;
use std::path::Path;

use gridseek::{Goal, Settings, Status};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::answers::{AnswerFile, Book, Offer};
use crate::arguments::Merge;
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::instance::NO_ANSWER;
use crate::item::Item;
use crate::record::{self, CountRecord, Record, instance_hash};
use crate::registry::Kind;
use crate::source::Selection;
use crate::summary::NOT_PROVED_FIRST;
use crate::{Registry, units};

/// The fields in which the parts of one split agree, each with its name in a refusal.
const SHARED: [(&str, &str); 10] = [
    ("/puzzle", "puzzles"),
    ("/instance_hash", "instances"),
    ("/version", "versions"),
    ("/problem", "settings"),
    ("/variant", "settings"),
    ("/disabled", "pruners"),
    ("/start", "starts"),
    ("/part/count", "numbers of parts"),
    ("/part/engine", "engines"),
    ("/goal", "kinds of search"),
];

pub fn run(registry: &Registry, merge: &Merge) -> Result {
    let files = merge.records.iter().map(|path| record::read::<Value>(path, |it| it));
    let records = files.collect::<Result<Vec<_>>>()?.concat();
    let first = records.first().ok_or(Failure::new("these files hold no records"))?;
    let is_part = |record: &Value| {
        record["part"]["count"].as_u64().is_some_and(|count| count <= gridseek::Part::MOST.into())
    };
    if !records.iter().all(is_part) {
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
    // A part that a limit has stopped may not have found the depth yet.
    let finished = || records.iter().filter(|record| record["part"]["finished"] == true);
    if finished().zip(finished().skip(1)).any(|(a, b)| a["part"]["depth"] != b["part"]["depth"]) {
        return Err(Failure::new(
            "these parts split the tree at different depths; run them with the same options",
        ));
    }
    // A part that was run twice counts once, and finished if it ever was.
    let by_number = records
        .iter()
        .chain(finished())
        .filter_map(|it| Some((it["part"]["number"].as_u64()?, it)));
    let (parts, count) =
        (BTreeMap::from_iter(by_number), first["part"]["count"].as_u64().unwrap_or(0));
    let is_open = |number: &u64| parts.get(number).is_none_or(|it| it["part"]["finished"] != true);
    let open = Vec::from_iter((1..=count).filter(is_open).map(|number| number.to_string()));
    if !open.is_empty() {
        say(format_args!(
            "nothing is proved until these parts of {count} are run to their end: {}",
            open.join(" ")
        ));
    }
    let parts = parts.range(1..=count).map(|it| *it.1);
    if first.get("count").is_some() {
        join_counts(typed(parts)?, open.is_empty(), merge)
    } else {
        join_searches(registry, (typed(parts)?, typed(records.iter())?), open.is_empty(), merge)
    }
}

fn typed<'v, R: DeserializeOwned>(records: impl Iterator<Item = &'v Value>) -> Result<Vec<R>> {
    let typed = records.map(R::deserialize).collect::<std::result::Result<Vec<R>, _>>();
    let typed = typed.map_err(|error| Failure::at("not a record", error))?;
    if typed.is_empty() { Err(Failure::new("these records hold no part")) } else { Ok(typed) }
}

/// What ended the whole: the limit that stopped a part, or for a missing part an interrupt.
fn stop<'r>(is_finished: bool, mut stops: impl Iterator<Item = &'r String>) -> String {
    let limit = stops.find(|&stop| stop != "finished").map_or("interrupt", String::as_str);
    if is_finished { "finished" } else { limit }.into()
}

fn join_counts(parts: Vec<CountRecord>, is_whole: bool, merge: &Merge) -> Result {
    if merge.output.is_some() {
        return Err(Failure::new("-o takes an answer, and these are the parts of a count"));
    }
    let sum = parts
        .iter()
        .try_fold(0_u64, |sum, part| sum.checked_add(part.count).filter(|_| !part.overflowed));
    let whole = CountRecord {
        part: None,
        count: sum.unwrap_or(u64::MAX),
        complete: is_whole && sum.is_some(),
        overflowed: sum.is_none(),
        stop: stop(is_whole, parts.iter().map(|part| &part.stop)),
        nodes: parts.iter().map(|part| part.nodes).fold(0, u64::saturating_add),
        seconds: parts.iter().map(|part| part.seconds).sum(),
        ..parts[0].clone()
    };
    if merge.json {
        print(whole.to_line()?)?;
    } else if whole.complete {
        print(format_args!("{}\n", whole.count))?;
    }
    if !merge.quiet || !whole.complete {
        let more = if whole.complete { "" } else { " or more" };
        say(format_args!(
            "answers: {}{more} ({} parts, {} nodes)",
            whole.count,
            parts.len(),
            whole.nodes
        ));
    }
    Ok(if whole.complete { Exit::Done } else { Exit::Undecided })
}

/// `all` the records may hold the best answer; `parts` are those that count toward the cost.
fn join_searches(
    registry: &Registry,
    (parts, all): (Vec<Record>, Vec<Record>),
    is_whole: bool,
    merge: &Merge,
) -> Result {
    let order = |run: &Record| run.part.as_ref().and_then(|part| part.order.clone());
    let best = all
        .iter()
        .min_by_key(|run| (std::cmp::Reverse(run.merit()), order(run).is_none(), order(run)));
    let best = best.unwrap_or(&parts[0]);
    let (goal, sum) =
        (best.goal(), |figure: fn(&Record) -> f64| parts.iter().map(figure).sum::<f64>());
    let status = match (best.score, is_whole) {
        (Some(_), _) if goal == Goal::Any => Status::Optimal,
        (Some(_), true) if !goal.is_ordered() || order(best).is_some() => Status::Optimal,
        (Some(_), _) => Status::Feasible,
        (None, true) => Status::Infeasible,
        (None, false) => Status::Unknown,
    };
    let mut whole = Record {
        part: None,
        status,
        stop: stop(status.is_proved(), parts.iter().map(|part| &part.stop)),
        bound: best.score.filter(|_| status == Status::Optimal && goal.is_scored()),
        answer: if status == Status::Infeasible {
            Some(NO_ANSWER.into())
        } else {
            best.answer.clone()
        },
        nodes: parts.iter().map(|part| part.nodes).fold(0, u64::saturating_add),
        seconds: sum(|part| part.seconds),
        cpu_seconds: Some(sum(|part| part.cpu_seconds.unwrap_or(0.0))),
        prepare_seconds: sum(|part| part.prepare_seconds),
        peak_memory: parts.iter().map(|part| part.peak_memory).max().unwrap_or(0),
        ..best.clone()
    };
    whole
        .pruned
        .iter_mut()
        .for_each(|(name, cuts)| *cuts = parts.iter().filter_map(|it| it.pruned.get(name)).sum());

    let known =
        registry.find(&best.puzzle).ok().and_then(|kind| Some((kind, instances(kind, best)?)));
    match &known {
        Some((_, items)) => items
            .iter()
            .filter(|it| it.is_selected)
            .try_for_each(|item| all.iter().try_for_each(|run| replay(item, run)))?,
        None if merge.output.is_some() => {
            return Err(Failure::new("-o needs a program that can read this puzzle"));
        }
        None => {
            say("warning: this program cannot read the instance, so the answer is not replayed")
        }
    }
    if let (Some(path), Some((kind, items))) = (&merge.output, &known) {
        if Some(items.len()) < best.index {
            let cause = "-o needs this collection, unchanged, to give the answer its place";
            return Err(Failure::at(&best.instance, cause));
        }
        write(kind, items, &whole, Destination::new(path, &merge.records)?)?;
    }
    match &whole.answer {
        _ if merge.json => print(whole.to_line()?)?,
        Some(answer) if merge.output.is_none() => print(answer)?,
        _ => {}
    }
    if !merge.quiet {
        let found = whole.score.map_or("no answer".into(), |score| format!("score {score}"));
        let longest = parts.iter().map(|part| part.seconds).fold(0.0, f64::max);
        let [time, longest] = [whole.seconds, longest].map(units::seconds);
        say(format_args!(
            "{}: {found} ({} parts, {} nodes, {time}; the longest took {longest})",
            whole.verdict(),
            parts.len(),
            whole.nodes
        ));
    }
    if status == Status::Feasible && goal.is_ordered() {
        say(NOT_PROVED_FIRST);
    }
    Ok(if status == Status::Unknown { Exit::Undecided } else { Exit::Done })
}

/// The instances of the record's file, with its own selected. Without that file, its own alone.
fn instances(kind: &Kind, record: &Record) -> Option<Vec<Item>> {
    let own = record.settings.iter().filter(|(key, _)| kind.setting(key).is_some());
    let settings = own.fold(Settings::new(), |all, (key, value)| all.with(key, value));
    let (path, everything) = (Path::new(&record.instance), Selection::default());
    let read = |text: Box<dyn std::io::Read + '_>, index: usize| {
        let items = everything.read((kind, &settings), (path, text), true);
        let mut items = items.collect::<Result<Vec<_>>>().ok()?;
        items.iter_mut().for_each(|item| item.is_selected = item.index == index);
        let own = items.get(index.checked_sub(1)?)?.instance().ok()?;
        (instance_hash(own) == record.instance_hash).then_some(items)
    };
    let file = path.is_file().then(|| std::fs::File::open(path).ok()).flatten();
    file.and_then(|file| read(Box::new(file), record.index?))
        .or_else(|| read(Box::new(record.part.as_ref()?.text.as_bytes()), 1))
}

fn replay(item: &Item, run: &Record) -> Result<()> {
    let answer = run
        .answer
        .as_ref()
        .map(|text| item.instance()?.read_answer(&mut text.as_bytes()).map_err(Failure::new));
    let score = answer
        .transpose()
        .ok()
        .and_then(|answer| answer.flatten().map(|it| it.check()).transpose().ok());
    let number = run.part.as_ref().map_or(0, |part| part.number);
    (score == Some(run.score))
        .then_some(())
        .ok_or(Failure::new(format_args!("the answer of part {number} fails its replay")))
}

fn write(kind: &Kind, items: &[Item], whole: &Record, destination: Destination) -> Result<()> {
    let mut book = Book::new(kind);
    items.iter().for_each(|item| book.add(item));
    let file = AnswerFile::open(book, destination)?;
    if let Some((number, text)) =
        items.iter().position(|item| item.is_selected).zip(whole.answer.clone())
    {
        file.offer(number, Offer { text, score: whole.score, status: whole.status });
    }
    file.finish(true)
}

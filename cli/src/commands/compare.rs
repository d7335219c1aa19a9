use std::io::Read;
use std::path::PathBuf;

use gridseek::{Error, Settings};
use gridseek_report::comparison;

use super::report::Presentation;
use crate::arguments::Compare;
use crate::batch::{Batch, Step, Turn};
use crate::exit::{Exit, Failure, Result, print, say};
use crate::files;
use crate::item::Item;
use crate::job::Job;
use crate::log::Log;
use crate::options::parse_assignment;
use crate::progress::Progress;
use crate::record::{self, Record};
use crate::registry::{AUTO, Kind};
use crate::setup::{self, Setup};

/// An entry of `--engines`, with some pruners off.
struct Contender {
    name: String,
    job: Job,
    /// Which reading of the files it takes: its own settings may change that.
    reading: usize,
}

pub fn run(kind: &Kind, mut compare: Compare) -> Result {
    compare.search.threads.get_or_insert(1);
    compare.search.check(kind)?;
    let setups = setups(kind, &compare)?;
    if let Some(baseline) = &mut compare.output.baseline {
        *baseline = settle_baseline(baseline, &setups)?;
    }
    let presentation =
        Presentation::new(&compare.output, &[&compare.files, compare.records.as_slice()].concat())?;
    // A bad file should be named before the first run, not after hours.
    let mut settings = Vec::from_iter(setups.iter().map(|(_, setup)| setup.of_puzzle.clone()));
    settings.sort_by(|a, b| a.iter().cmp(b.iter()));
    settings.dedup();
    let readings = read(kind, &compare, &settings)?;
    let places = Vec::from_iter(
        readings[0].iter().map(|item| (item.path.display().to_string(), item.index)),
    );
    presentation.check_count(&places)?;
    let flaw = |number: usize| readings.iter().find_map(|items| items[number].instance().err());
    let readable = Vec::from_iter((0..places.len()).filter(|&number| flaw(number).is_none()));
    let Some(&first) = readable.first() else { return flaw(0).map_or(Ok(Exit::Done), Err) };
    for failure in (0..places.len()).filter_map(flaw) {
        say(format_args!("error: {failure}"));
    }
    let log = compare.records.as_deref().map(Log::open).transpose()?;
    let contenders = contenders(kind, &compare, &setups, &settings)?;
    for Contender { job, reading, .. } in &contenders {
        // A setting that reaches no engine is named now too.
        if let Err(error @ Error::Usage(_)) = readings[*reading][first].instance()?.lead(&job.setup)
        {
            return Err(error.into());
        }
    }

    let are_named = !compare.engines.is_empty() || compare.search.engine.is_some();
    let mut pairs = Vec::new();
    for &number in &readable {
        for contender in &contenders {
            let item = &readings[contender.reading][number];
            if are_named || kind.suits(contender.job.setup.engine, item.instance()?.goal()) {
                pairs.push((contender, item));
            }
        }
    }
    let count = pairs.len() * compare.seeds as usize;
    let runs = pairs.into_iter().flat_map(|(contender, item)| {
        (0..compare.seeds).map(move |step| Ok((contender, item, step)))
    });
    let Job { cancel, tables, .. } = &contenders[0].job;
    let progress = Progress::new(Some(count), tables, compare.quiet);
    let work = |(Contender { name, job, .. }, item, step): (&Contender, &Item, u32), _: &Turn| {
        let job = Job { seed: job.seed.wrapping_add(step.into()), ..job.clone() };
        progress.begin(|| format!("{name} on {}", item.name()), job.limits.time);
        let planned = plan(kind, &compare.files, item, &job);
        let warns = are_named && step == 0;
        Step::Done(planned.and_then(|it| run_once(it, item, &job, &progress, log.as_ref(), warns)))
    };
    let mut records = Vec::new();
    let mut deliver = |runs: Vec<Result<Option<Record>>>| {
        for record in runs.into_iter().filter_map(Result::transpose) {
            let record = record?;
            if compare.json {
                progress.suspend(|| print(record.to_line()))?;
            }
            records.push(record.lightened());
        }
        Ok(())
    };
    let batch = Batch {
        threads: compare.jobs.into(),
        first_turn: None,
        is_held_up: &|| false,
        cancel,
        work: &work,
    };
    batch.run(runs, &mut deliver)?;
    drop(progress);

    if cancel.is_cancelled() {
        say(format_args!("interrupted after {} of {count} runs", records.len()));
    }
    let flawed = if readable.len() < places.len() { Exit::Flawed } else { Exit::Done };
    let exit = match &records[..] {
        [] => Exit::Undecided,
        _ => presentation.present(&records, &places, !compare.json)?,
    };
    Ok(if cancel.is_cancelled() { Exit::Interrupted } else { exit.and(flawed) })
}

/// The name in the tables of the entry that `baseline` stands for.
fn settle_baseline(baseline: &str, setups: &[(String, Setup)]) -> Result<String> {
    let names = Vec::from_iter(setups.iter().map(|entry| entry.0.clone()));
    // With --ablate, any words after the entry name its pruners.
    let (entry, rest) = baseline.split_at(baseline.find(' ').unwrap_or(baseline.len()));
    let Setup { engine, variant, .. } = &setups[comparison::choose(&names, entry)?].1;
    Ok(variant
        .iter()
        .fold(engine.to_string(), |name, (key, value)| format!("{name}:{key}={value}"))
        + rest)
}

/// The record of a run that is yet to be made, with its file's neighbours among `files`.
fn plan(kind: &Kind, files: &[PathBuf], item: &Item, job: &Job) -> Result<Record> {
    let mut planned = record::planned(kind, item, job)?;
    if let Some(place) = files.iter().position(|path| **path == *item.path) {
        let name = |path: &PathBuf| path.display().to_string();
        planned.previous_file = files[..place].last().map(name);
        planned.next_file = files.get(place + 1).map(name);
    }
    Ok(planned)
}

/// The record of a run, from the `log` or new. There is none if the engine declines, of which it may `warn`.
fn run_once(
    planned: Record,
    item: &Item,
    job: &Job,
    progress: &Progress,
    log: Option<&Log>,
    warn: bool,
) -> Result<Option<Record>> {
    if let Some(held) = log.and_then(|log| log.find(&planned)) {
        return Ok(Some(held));
    }
    let record = match progress.solve(job, item.instance()?) {
        Err(declined @ Error::Declined { .. }) => {
            if warn {
                progress.suspend(|| say(format_args!("warning: {}: {declined}", item.name())));
            }
            return Ok(None);
        }
        // A run that was cut off says nothing fair about its engine.
        _ if job.cancel.is_cancelled() => return Ok(None),
        solution => record::finished(planned, &solution?),
    };
    if let Some(log) = log {
        log.add(&record.to_line())?;
    }
    Ok(Some(record))
}

/// An entry such as `astar:weight=1|2`, once for each combination of its values.
fn sweep(entry: &str) -> Vec<String> {
    let mut parts = entry.trim().split(':');
    let engine = vec![parts.next().unwrap_or_default().to_owned()];
    parts.fold(engine, |names, part| {
        let (key, values) = part.split_at(part.find('=').map_or(0, |at| at + 1));
        names
            .iter()
            .flat_map(|name| {
                values.split('|').map(move |value| format!("{name}:{key}{}", value.trim()))
            })
            .collect()
    })
}

/// Each entry of `--engines`, with those of the common settings that concern it or the puzzle.
fn setups(kind: &Kind, compare: &Compare) -> Result<Vec<(String, Setup)>> {
    let names: Vec<&str> = match &compare.search.engine {
        _ if !compare.engines.is_empty() => compare.engines.iter().map(String::as_str).collect(),
        Some(engine) => vec![engine],
        None if compare.ablate => vec![AUTO],
        None => kind.engine_names().collect(),
    };
    let common = &compare.search.set.assignments;
    let mut setups = Vec::<(String, Setup)>::new();
    for name in names.into_iter().flat_map(sweep) {
        let fail =
            |cause: &dyn std::fmt::Display| Failure::at(format_args!("--engines {name}"), cause);
        let mut parts = name.split(':');
        let engine = kind.engine(parts.next().unwrap_or_default())?;
        let own = parts.map(|part| parse_assignment(part).map_err(|cause| fail(&cause)));
        let mut common = common.clone();
        common.retain(|(key, _)| setup::takes(kind, engine, key));
        let setup = Setup::new(kind, engine, &common, &own.collect::<Result<Vec<_>>>()?)?;
        if setups.iter().all(|(_, other)| other.engine != engine || other.variant != setup.variant)
        {
            setups.push((name, setup));
        }
    }
    let engines = Vec::from_iter(setups.iter().map(|(_, setup)| setup.engine));
    match common.iter().find(|(key, _)| !engines.iter().any(|it| setup::takes(kind, it, key))) {
        Some((key, _)) => Err(setup::unknown(kind, &engines, key).into()),
        None => Ok(setups),
    }
}

/// The instances, as read under each of `settings`.
fn read(kind: &Kind, compare: &Compare, settings: &[Settings]) -> Result<Vec<Vec<Item>>> {
    if let [only] = settings {
        return Ok(vec![
            compare.selection.of_files(kind, only, &compare.files, false).collect::<Result<_>>()?,
        ]);
    }
    let bytes = |path: &PathBuf| {
        let mut bytes = Vec::new();
        files::read(path, |text| Ok(text.take(1 << 30).read_to_end(&mut bytes)?)).map(|_| bytes)
    };
    let texts = compare.files.iter().map(bytes).collect::<Result<Vec<_>>>()?;
    let reading = |settings: &Settings| {
        let files = compare.files.iter().zip(&texts);
        let items = files.flat_map(|(path, text)| {
            compare.selection.read(kind, settings, path, Box::new(&text[..]), false)
        });
        items.collect::<Result<Vec<_>>>()
    };
    let readings = settings.iter().map(reading).collect::<Result<Vec<_>>>()?;
    let are_alike = readings.iter().all(|items| items.len() == readings[0].len());
    are_alike
        .then_some(readings)
        .ok_or(Failure::new("these settings split the files into different instances"))
}

fn contenders(
    kind: &Kind,
    compare: &Compare,
    setups: &[(String, Setup)],
    readings: &[Settings],
) -> Result<Vec<Contender>> {
    if compare.ablate && kind.pruners.is_empty() {
        say(format_args!("warning: {} has no pruners, so there is nothing to ablate", kind.name));
    }
    let mut common = compare.search.job_with(setups[0].1.clone(), true)?;
    common.tables = common.tables.impartial();
    let is_off = |name: &&str| common.disabled.iter().any(|off| off == name);
    let pruners = Vec::from_iter(kind.pruners.iter().copied().filter(|name| !is_off(name)));
    let ablations = if compare.ablate { ablations(&pruners) } else { vec![Vec::new()] };
    let pairs = setups.iter().flat_map(|setup| ablations.iter().map(move |off| (setup, off)));
    let contender = |((name, setup), off): (&(String, Setup), &Vec<&str>)| {
        let disabled = kind.pruners.iter().filter(|name| off.contains(name) || is_off(name));
        let disabled = disabled.map(|name| name.to_string()).collect();
        let reading = readings.iter().take_while(|&other| *other != setup.of_puzzle).count();
        Contender {
            name: name.clone(),
            job: Job { setup: setup.clone().into(), disabled, any: compare.any, ..common.clone() },
            reading,
        }
    };
    Ok(pairs.map(contender).collect())
}

/// The sets of pruners to switch off: none, all, each, and all but each.
fn ablations(pruners: &[&'static str]) -> Vec<Vec<&'static str>> {
    let each = pruners.iter().map(|&one| vec![one]);
    let all_but_each =
        pruners.iter().map(|one| pruners.iter().copied().filter(|other| other != one).collect());
    let mut sets = Vec::new();
    for set in [Vec::new(), pruners.to_vec()].into_iter().chain(each).chain(all_but_each) {
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
    sets
}

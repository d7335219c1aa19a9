use std::io::Read;
use std::path::PathBuf;

use gridseek::{Engine, Error, Settings};

use super::report::Presentation;
use crate::arguments::Compare;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::files;
use crate::item::Item;
use crate::options::{Job, parse_assignment};
use crate::progress::Progress;
use crate::record::{Record, instance_hash};
use crate::registry::Kind;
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
    let presentation = Presentation::new(&compare.output, &compare.files)?;
    // A bad file should end the command before the first run, not after hours.
    let mut settings: Vec<&Settings> = Vec::new();
    for (_, setup) in &setups {
        if !settings.contains(&&setup.of_puzzle) {
            settings.push(&setup.of_puzzle);
        }
    }
    let readings = read(kind, &compare, &settings)?;
    presentation.check_count(readings[0].iter().map(|item| (item.path.as_os_str(), item.index)))?;
    let contenders = contenders(kind, &compare, &setups, &settings)?;
    for Contender { job, reading, .. } in &contenders {
        job.setup.warn_of_idle_settings(kind, &*readings[*reading][0].instance);
    }

    let (cancel, instances) = (contenders[0].job.cancel.clone(), readings[0].len());
    let runs = instances * contenders.len() * compare.seeds as usize;
    let progress = Progress::new(Some(runs), &contenders[0].job.tables, compare.quiet);
    let mut records = Vec::new();
    'runs: for number in 0..instances {
        let hashes: Vec<String> =
            readings.iter().map(|items| instance_hash(&items[number])).collect();
        for Contender { name, job, reading } in &contenders {
            let item = &readings[*reading][number];
            for seed in (0..compare.seeds).map(|step| job.seed.wrapping_add(step.into())) {
                let job = Job { seed, ..job.clone() };
                progress.begin(|| format!("{name} on {}", item.name()), job.limits.time);
                let solution = match progress.solve(&job, &*item.instance) {
                    Err(declined @ Error::Declined { .. }) => {
                        progress
                            .suspend(|| say(format_args!("warning: {}: {declined}", item.name())));
                        break;
                    }
                    solution => solution?,
                };
                // A run that was cut off says nothing fair about its engine.
                if cancel.is_cancelled() {
                    break 'runs;
                }
                let record = Record::new(kind, (item, &hashes[*reading]), &job, &solution);
                if compare.json {
                    progress.suspend(|| print(record.to_line()?))?;
                }
                records.push(record.lightened());
            }
        }
    }
    drop(progress);

    if cancel.is_cancelled() {
        say(format_args!("interrupted after {} of {runs} runs", records.len()));
    }
    let places = readings[0].iter().map(|item| (item.path.display().to_string(), item.index));
    let exit = match &records[..] {
        [] => Exit::Undecided,
        _ => presentation.present(&records, places.collect(), !compare.json)?,
    };
    Ok(if cancel.is_cancelled() { Exit::Interrupted } else { exit })
}

/// Each entry of `--engines`, with those of the common settings that concern it or the puzzle.
fn setups(kind: &Kind, compare: &Compare) -> Result<Vec<(String, Setup)>> {
    let all = kind.solvers.iter().filter(|solver| !solver.is_auto());
    let names: Vec<&str> = match &compare.search.engine {
        _ if !compare.engines.is_empty() => {
            compare.engines.iter().map(|name| name.trim()).collect()
        }
        Some(engine) => vec![engine],
        None if compare.ablate => vec![Engine::Auto.name()],
        None => all.map(|solver| solver.name).collect(),
    };
    let (common, mut setups) = (&compare.search.set.assignments, Vec::<(String, Setup)>::new());
    for name in names {
        let fail =
            |cause: &dyn std::fmt::Display| Failure::at(format_args!("--engines {name}"), cause);
        let mut parts = name.split(':');
        let solver = kind.solver(parts.next().unwrap_or_default())?;
        let own = parts.map(|part| parse_assignment(part).map_err(|cause| fail(&cause)));
        let mut common = common.clone();
        common.retain(|(key, _)| setup::takes(kind, &solver, key));
        let setup = Setup::new(kind, solver, &common, &own.collect::<Result<Vec<_>>>()?)?;
        if setups
            .iter()
            .all(|(_, other)| other.solver.name != solver.name || other.variant != setup.variant)
        {
            setups.push((name.into(), setup));
        }
    }
    let solvers = Vec::from_iter(setups.iter().map(|(_, setup)| setup.solver));
    match common.iter().find(|(key, _)| !solvers.iter().any(|it| setup::takes(kind, it, key))) {
        Some((key, _)) => Err(setup::unknown(kind, &solvers, key).into()),
        None => Ok(setups),
    }
}

/// The instances, as read under each of `settings`.
fn read(kind: &Kind, compare: &Compare, settings: &[&Settings]) -> Result<Vec<Vec<Item>>> {
    if let [only] = settings {
        return Ok(vec![
            compare.selection.of_files(kind, &compare.files, only).collect::<Result<_>>()?,
        ]);
    }
    let bytes = |path: &PathBuf| {
        let mut bytes = Vec::new();
        files::read(path, |text| Ok(text.take(1 << 30).read_to_end(&mut bytes)?)).map(|_| bytes)
    };
    let texts = compare.files.iter().map(bytes).collect::<Result<Vec<_>>>()?;
    let reading = |settings: &&Settings| {
        let files = compare.files.iter().zip(&texts);
        let items = files.flat_map(|(path, text)| {
            compare.selection.read(kind, path, Box::new(&text[..]), settings)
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
    readings: &[&Settings],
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
        let reading = readings.iter().take_while(|&&other| *other != setup.of_puzzle).count();
        Contender {
            name: name.clone(),
            job: Job { setup: setup.clone(), disabled, ..common.clone() },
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

use gridseek::{Engine, Settings, Tuning};

use super::report::present;
use crate::arguments::Compare;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::files::{self, Destination};
use crate::options::{Job, catch_signals, parse_assignment};
use crate::progress::Progress;
use crate::record::{Record, Subject};
use crate::registry::Kind;

/// An entry of `--engines`.
struct Contender {
    name: String,
    engine: Engine,
    settings: Settings,
}

pub fn run(kind: &Kind, mut compare: Compare) -> Result {
    compare.search.threads.get_or_insert(1);
    let contenders = contenders(&compare)?;
    let engines: Vec<Engine> = contenders.iter().map(|contender| contender.engine).collect();
    let settings = compare.search.settings(kind, &engines)?;
    if compare.ablate && kind.pruners.is_empty() {
        say(format_args!("warning: {} has no pruners, so there is nothing to ablate", kind.name));
    }
    let is_on = |name: &&str| compare.search.disabled.iter().all(|off| off != name);
    let pruners = Vec::from_iter(kind.pruners.iter().copied().filter(is_on));
    let ablations = if compare.ablate { ablations(&pruners) } else { vec![Vec::new()] };
    let page = compare
        .output
        .html
        .as_ref()
        .map(|path| Destination::new(path, &compare.files))
        .transpose()?;
    // A bad file should end the command before the first run, not after hours.
    let instances =
        compare.files.iter().map(|path| kind.read(path, &settings)).collect::<Result<Vec<_>>>()?;

    let cancel = catch_signals()?;
    let runs = instances.len() * contenders.len() * ablations.len() * compare.seeds as usize;
    let (progress, mut records) = (Progress::new(runs, compare.quiet), Vec::new());
    'runs: for (path, instance) in compare.files.iter().zip(instances) {
        let subject = Subject::new(kind.name, path, &*instance);
        for (contender, off) in contenders
            .iter()
            .flat_map(|contender| ablations.iter().map(move |off| (contender, off)))
        {
            let first = compare.search.job(
                &*instance,
                contender.engine,
                &contender.settings_over(&settings, kind),
                true,
            );
            let is_off = |name: &&&str| {
                off.contains(name) || first.disabled.iter().any(|disabled| disabled == *name)
            };
            let disabled: Vec<String> =
                kind.pruners.iter().filter(is_off).map(|name| name.to_string()).collect();
            for seed in (0..compare.seeds).map(|step| first.seed.wrapping_add(step.into())) {
                let job = Job { seed, disabled: disabled.clone(), ..first.clone() };
                progress
                    .begin(format!("{} on {}", contender.name, files::name(path)), job.limits.time);
                let solution = instance
                    .solve(&job.search(&cancel)?, &|found, _| progress.improve(found.score))?;
                // A run that was cut off says nothing fair about its engine.
                if cancel.is_cancelled() {
                    break 'runs;
                }
                let record = Record::new(&subject, &job, &solution);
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
    let exit = if records.is_empty() {
        Exit::Done
    } else {
        present(&records, (!compare.json).then_some(&compare.output), page)?
    };
    Ok(if cancel.is_cancelled() { Exit::Interrupted } else { exit })
}

fn contenders(compare: &Compare) -> Result<Vec<Contender>> {
    let defaults = match compare.search.engine {
        None if !compare.ablate => Engine::ALL[1..].to_vec(),
        engine => vec![engine.unwrap_or_default()],
    };
    let defaults: Vec<String> = defaults.iter().map(Engine::to_string).collect();
    let mut contenders: Vec<Contender> = Vec::new();
    for name in if compare.engines.is_empty() { &defaults } else { &compare.engines } {
        let mut parts = name.trim().split(':');
        let engine: Engine = parts.next().unwrap_or_default().parse()?;
        let mut settings = Settings::new();
        for part in parts {
            let (key, value) = parse_assignment(part)
                .map_err(|cause| Failure::at(format_args!("--engines {name}"), cause))?;
            settings = settings.with(&key, value);
        }
        settings
            .allow_only(Tuning::settings(engine))
            .map_err(|error| Failure::at(engine, error))?;
        Tuning::from_settings(&settings)?;
        if contenders.iter().all(|other| (other.engine, &other.settings) != (engine, &settings)) {
            contenders.push(Contender { name: name.clone(), engine, settings });
        }
    }
    Ok(contenders)
}

impl Contender {
    /// Its own settings, on top of those `common` ones that concern it or the puzzle.
    fn settings_over(&self, common: &Settings, kind: &Kind) -> Settings {
        let known = [kind.settings, Tuning::settings(self.engine)].concat();
        let relevant =
            common.iter().filter(|(key, _)| known.iter().any(|setting| setting.name == *key));
        relevant
            .chain(self.settings.iter())
            .fold(Settings::new(), |all, (key, value)| all.with(key, value))
    }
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

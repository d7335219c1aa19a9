//! The options that the searching commands share, and what they come to for one run.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gridseek::tables::Tables;
use gridseek::{Error, Goal, Limits, Setting, Settings, most_threads};

use crate::exit::{Result, say};
use crate::instance::Instance;
use crate::job::Job;
use crate::registry::{AUTO, Kind};
use crate::setup::Setup;
use crate::units::{self, TimeLimit, parse_memory, parse_time};
use crate::{memory, signals};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A memory limit up to this was probably meant in megabytes, as judges state theirs.
const SUSPECT_BYTES: usize = 16_384;

#[derive(Args, Clone, Default)]
pub struct SetOptions {
    /// A puzzle's setting, or as ENGINE.KEY an engine's (see `list`); repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_assignment)]
    pub assignments: Vec<(String, String)>,
}

pub fn parse_assignment(text: &str) -> std::result::Result<(String, String), String> {
    let (key, value) =
        text.split_once('=').ok_or_else(|| format!("expected KEY=VALUE, not `{text}`"))?;
    Ok((key.into(), value.into()))
}

impl SetOptions {
    /// The settings, each of which must be in one of the `known` lists.
    pub fn settings<'a>(&self, known: impl IntoIterator<Item = &'a [Setting]>) -> Result<Settings> {
        let settings =
            self.assignments.iter().fold(Settings::new(), |all, (key, value)| all.with(key, value));
        let mut known = known.into_iter().collect::<Vec<_>>().concat();
        known.sort_by_key(|setting| setting.name);
        known.dedup();
        settings.allow_only(&known)?;
        Ok(settings)
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Search options")]
pub struct SearchOptions {
    /// The engine (see `list`) [default: auto]
    #[arg(short, long, value_name = "NAME")]
    pub engine: Option<String>,

    /// 10, 2.5s, 500ms, 2m or none [default: 10 s for most points, for engines that never finish, and in
    /// compare; else none]
    #[arg(long, value_name = "T", value_parser = parse_time)]
    time: Option<TimeLimit>,

    /// Stop after this much processor time, over all threads; lifts the default time limit
    #[arg(long, value_name = "T", value_parser = parse_time)]
    cpu_time: Option<TimeLimit>,

    /// Stop after about this many nodes; lifts the default time limit. In tree, the size of the graph
    /// [default there: 200]
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,

    /// For tables, beams, queues and the search stack, claimed only as needed [default: 512M, or
    /// what the system allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<usize>,

    /// Where distance tables that were slow to build are kept [default: the user's cache folder]
    #[arg(long, value_name = "DIR|none")]
    cache: Option<PathBuf>,

    /// [default: all cores; 1 in compare and tree]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,

    /// Seeds the random numbers
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Switch one pruner off; repeatable
    #[arg(long = "no-prune", value_name = "NAME")]
    pub disabled: Vec<String>,

    #[command(flatten)]
    pub set: SetOptions,
}

impl SearchOptions {
    /// Checks the pruners and the memory limit, before any input is read.
    pub fn check(&self, kind: &Kind) -> Result<()> {
        if let Some(name) = self.disabled.iter().find(|name| !kind.pruners.contains(&name.as_str()))
        {
            return Err(Error::unknown("pruner", name, kind.pruners).into());
        }
        if let Some(bytes @ 1..=SUSPECT_BYTES) = self.memory {
            say(format_args!("warning: --memory is {bytes} bytes; for megabytes, write {bytes}M"));
        }
        Ok(())
    }

    /// Checks that too, and the engine and the settings.
    pub fn setup(&self, kind: &Kind) -> Result<Setup> {
        self.check(kind)?;
        let engine = kind.engine(self.engine.as_deref().unwrap_or(AUTO))?;
        Setup::new(kind, engine, &self.set.assignments, &[])
    }

    pub fn threads(&self) -> usize {
        let all_cores = || std::thread::available_parallelism().map_or(1, usize::from);
        most_threads(self.threads.map_or_else(all_cores, usize::from))
    }

    /// The run that these options ask for, on instances like this one. From now on, signals cancel it.
    pub fn job(&self, setup: Setup, instance: Option<&dyn Instance>) -> Result<Job> {
        let mut is_open_ended = false;
        if let Some(instance) = instance
            && self.takes_default_time()
        {
            let is_led_by_anytime = || instance.lead(&setup).is_ok_and(|lead| lead.is_anytime);
            is_open_ended = instance.goal() == Goal::MostPoints || is_led_by_anytime();
        }
        self.job_with(setup, is_open_ended)
    }

    fn takes_default_time(&self) -> bool {
        self.time.is_none() && self.nodes.is_none() && self.cpu_time.is_none()
    }

    /// The same, for any instance. If it `is_timed`, it gets the default time limit.
    pub fn job_with(&self, setup: Setup, is_timed: bool) -> Result<Job> {
        let threads = self.threads();
        let mut limits = Limits::default();
        limits.time = self.time.and_then(|limit| limit.0);
        if is_timed && self.takes_default_time() {
            limits.time = Some(DEFAULT_TIME);
        }
        limits.processor_time = self.cpu_time.and_then(|limit| limit.0);
        limits.nodes = self.nodes;
        limits.memory = self.memory_for(threads, limits.memory);
        let mut disabled = self.disabled.clone();
        disabled.sort();
        disabled.dedup();
        Ok(Job {
            setup: setup.into(),
            disabled,
            limits,
            threads,
            seed: self.seed,
            tables: self.tables(),
            cancel: signals::catch()?,
            any: false,
            part: None,
            inquiry: None,
            shared: None,
        })
    }

    fn memory_for(&self, threads: usize, default: usize) -> usize {
        let wanted = self.memory.unwrap_or(default);
        let allowed = memory::allowed(threads).unwrap_or(usize::MAX);
        if allowed < wanted && self.memory.is_some() {
            let size = units::bytes(allowed as f64);
            say(format_args!("warning: the system allows less than --memory, so it is {size}"));
        }
        wanted.min(allowed)
    }

    fn tables(&self) -> Tables {
        let by_default = || Some(dirs::cache_dir()?.join("gridseek"));
        match self.cache.clone().or_else(by_default) {
            Some(folder) if folder.as_os_str() != "none" => Tables::new().cached_in(folder),
            _ => Tables::new(),
        }
    }
}

//! The options that the searching commands share, and what they come to for one run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Args;
use gridseek::{Cancel, Engine, Goal, Limits, Search, Setting, Settings, Tuning};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::{Failure, Result, say};
use crate::instance::Instance;
use crate::registry::Kind;
use crate::units::{TimeLimit, parse_memory, parse_time};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A memory limit up to this was probably meant in megabytes, as judges state theirs.
const SUSPECT_BYTES: usize = 16_384;

#[derive(Args, Clone, Default)]
pub struct SetOptions {
    /// A puzzle's or an engine's setting (see `list`); repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_assignment)]
    assignments: Vec<(String, String)>,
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

#[derive(Args, Clone)]
#[command(next_help_heading = "Search options")]
pub struct SearchOptions {
    /// auto, dfs, iddfs, restart, tt, beam, astar or nmcs [default: auto]
    #[arg(short, long, value_name = "NAME")]
    pub engine: Option<Engine>,

    /// 10, 2.5s, 500ms, 2m or none [default: 10 s for most points, for restart, beam and nmcs, and in
    /// compare; else none]
    #[arg(long, value_name = "T", value_parser = parse_time)]
    time: Option<TimeLimit>,

    /// Stop after about this many nodes; lifts the default time limit. In tree, the size of the graph
    /// [default there: 200]
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,

    /// For tables, beams, queues and the search stack, claimed only as needed
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, default_value = "512M")]
    memory: usize,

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
    /// Checks the settings, the pruners and the memory limit, before any input is read.
    pub fn settings(&self, kind: &Kind, engines: &[Engine]) -> Result<Settings> {
        if let Some(name) = self.disabled.iter().find(|name| !kind.pruners.contains(&name.as_str()))
        {
            return Err(gridseek::Error::unknown("pruner", name, kind.pruners).into());
        }
        let of_engines = engines.iter().map(|&engine| Tuning::settings(engine));
        let settings = self.set.settings(of_engines.chain([kind.settings]))?;
        Tuning::from_settings(&settings)?;
        if let bytes @ 1..=SUSPECT_BYTES = self.memory {
            say(format_args!("warning: --memory is {bytes} bytes; for megabytes, write {bytes}M"));
        }
        Ok(settings)
    }

    pub fn engine(&self) -> Engine {
        self.engine.unwrap_or_default()
    }

    /// The run that these options ask for. `always_timed` gives any run the default time limit.
    pub fn job(
        &self,
        instance: &dyn Instance,
        engine: Engine,
        settings: &Settings,
        always_timed: bool,
    ) -> Job {
        let is_open_ended =
            instance.goal() == Goal::MostPoints || instance.resolve(engine).is_anytime();
        let default_time =
            (self.nodes.is_none() && (always_timed || is_open_ended)).then_some(DEFAULT_TIME);
        let mut limits = Limits::default();
        limits.time = self.time.map_or(default_time, |limit| limit.0);
        (limits.nodes, limits.memory) = (self.nodes, self.memory);
        let all_cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let mut disabled = self.disabled.clone();
        disabled.sort();
        disabled.dedup();
        let threads = self.threads.map_or_else(all_cores, usize::from);
        Job { engine, settings: settings.clone(), disabled, limits, threads, seed: self.seed }
    }
}

/// Everything that determines one run.
#[derive(Clone)]
pub struct Job {
    pub engine: Engine,
    pub settings: Settings,
    pub disabled: Vec<String>,
    pub limits: Limits,
    pub threads: usize,
    pub seed: u64,
}

impl Job {
    pub fn search(&self, cancel: &Cancel) -> Result<Search> {
        let search = Search::new(self.engine).tuning(Tuning::from_settings(&self.settings)?);
        let search =
            search.limits(self.limits).threads(self.threads).seed(self.seed).cancel_with(cancel);
        Ok(self.disabled.iter().fold(search, |search, name| search.without(name)))
    }
}

/// From now on, Ctrl-C and SIGTERM cancel the search and not the process. Call it once the input is
/// read, so that they still end a wait for it.
pub fn catch_signals() -> Result<Cancel> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|error| Failure::at("signal handler", error))?;
    }
    Ok(flag.into())
}

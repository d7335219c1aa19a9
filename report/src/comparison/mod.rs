//! Records, grouped for comparison: by instance, and within one by contender.
//!
//! A contender is an engine with its settings, pruners, threads and limits. Its runs on one instance
//! differ only in their seed, or in when and where they were made.

mod baseline;
mod columns;
mod cross_check;
mod effort;
mod known;
mod markup;
mod savings;
mod spreadsheet;
mod standings;
mod statistics;
mod sweeps;
mod tables;
mod terminal;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use gridseek::Score;
use indexmap::{IndexMap, IndexSet};

pub use baseline::choose;
pub use effort::Effort;
pub use known::{Known, places};
pub use markup::{Markup, markup};
pub use spreadsheet::csv;
pub use tables::Table;
pub use terminal::{lay_out, text};

use crate::Texts;
use crate::record::Record;
use crate::{place, units};

pub struct Comparison<'a> {
    pub groups: Vec<Group<'a>>,
    /// The contenders' names.
    pub contenders: Vec<String>,
    /// What all the runs have in common, in a line.
    pub conditions: String,
    pub effort: Effort,
    /// What times are given in: the processor's, or the clock's.
    pub time: Effort,
    /// The contender that the others are measured against.
    pub baseline: Option<usize>,
    /// For each contender, the group and the place there of each of its rows.
    rows: Vec<Vec<(usize, usize)>>,
}

/// The runs on one instance under one set of the puzzle's settings.
pub struct Group<'a> {
    pub name: String,
    pub rows: Vec<Row<'a>>,
    /// A run with the best score, if any has an answer.
    pub best: Option<&'a Record>,
    /// The best score known from elsewhere.
    pub known: Option<Score>,
}

/// One contender's runs on one instance. There is at least one.
pub struct Row<'a> {
    pub contender: usize,
    /// The contender's name without its pruners.
    pub engine: String,
    pub runs: Vec<&'a Record>,
}

/// Sorts `items` into groups with equal keys, in the order of their first members.
fn group_by<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups
}

/// `name`, and then each of `settings` after the `separator`.
fn with_settings(name: &str, separator: char, settings: &Option<Texts>) -> String {
    let settings = settings.iter().flatten();
    settings.fold(name.into(), |name, (key, value)| format!("{name}{separator}{key}={value}"))
}

const CONDITIONS: usize = 6;

/// A run's limits and threads, each exactly, so that different ones never read the same.
fn conditions(record: &Record) -> [String; CONDITIONS] {
    let limits = record.limits;
    let memory = if limits.memory.is_multiple_of(1 << 20) {
        format!("{}M", limits.memory >> 20)
    } else {
        format!("{}B", limits.memory)
    };
    let time = |limit: Option<f64>| {
        limit.map_or("none".into(), |it| format!("{}s", (it * 1e9).round() / 1e9))
    };
    [
        format!("time={}", time(limits.seconds)),
        format!("cpu-time={}", time(limits.cpu_seconds)),
        limits.nodes.map_or("nodes=none".into(), |nodes| format!("nodes={nodes}")),
        format!("memory={memory}"),
        format!("threads={}", record.threads),
        format!("stop={}", if record.any { "first-answer" } else { "none" }),
    ]
}

fn pruners(record: &Record) -> String {
    match (&record.disabled[..], record.pruned.keys().collect::<Vec<_>>().as_slice()) {
        ([], _) => String::new(),
        ([_, _, ..], []) => " no pruners".into(),
        ([_, _, ..], [only]) => format!(" only {only}"),
        (disabled, _) => {
            let mut disabled = disabled.to_vec();
            disabled.sort();
            format!(" no {}", disabled.join(", "))
        }
    }
}

/// Whether some run was made by two builds. They are then to be compared, and not taken for one engine.
fn has_reruns_by_other_builds(records: &[Record]) -> bool {
    if records.iter().all(|record| record.build == records[0].build) {
        return false;
    }
    let mut builds = HashMap::new();
    records
        .iter()
        .any(|record| *builds.entry(record.identity()).or_insert(&record.build) != &record.build)
}

impl<'a> Comparison<'a> {
    /// There must be at least one record.
    pub fn new(records: &'a [Record]) -> Self {
        let first = conditions(&records[0]);
        let varies: [bool; CONDITIONS] =
            std::array::from_fn(|i| records.iter().any(|record| conditions(record)[i] != first[i]));
        let select = |all: [String; CONDITIONS], wanted: bool| {
            all.into_iter()
                .zip(varies)
                .filter(move |&(_, varies)| varies == wanted)
                .map(|pair| pair.0)
        };
        let has_reruns = has_reruns_by_other_builds(records);
        let engine = |record: &Record| {
            let mut name = with_settings(record.asked_engine(), ':', &record.variant);
            if let (true, Some(build)) = (has_reruns, &record.build) {
                name += &format!(" build={}", build.short_name());
            }
            // Such runs do another job than one from nothing on the whole.
            name.extend(record.start.map(|_| " from a start"));
            name.extend(record.part.as_ref().map(|it| format!(" part={}/{}", it.number, it.count)));
            [name].into_iter().chain(select(conditions(record), true)).collect::<Vec<_>>().join(" ")
        };
        let contender = |record: &Record| engine(record) + &pruners(record);
        let contenders: IndexSet<String> = records.iter().map(contender).collect();
        let instances =
            group_by(records, |&record| (&record.puzzle, &record.instance_hash, &record.problem));
        let names = names(&instances.values().map(|runs| runs[0]).collect::<Vec<_>>());
        let groups = instances.into_values().zip(names).map(|(runs, name)| {
            let answered = runs.iter().copied().filter(|run| run.score.is_some());
            let best = answered.max_by_key(|run| run.merit());
            let mut rows =
                group_by(runs, |run| contenders.get_index_of(&contender(run)).unwrap_or(0));
            rows.sort_keys();
            let row = |(contender, runs): (_, Vec<&'a Record>)| Row {
                contender,
                engine: engine(runs[0]),
                runs,
            };
            Group { name, rows: rows.into_iter().map(row).collect(), best, known: None }
        });
        let groups: Vec<Group> = groups.collect();
        let mut rows = vec![Vec::new(); contenders.len()];
        for (number, group) in groups.iter().enumerate() {
            for (place, row) in (0..).zip(&group.rows) {
                rows[row.contender].push((number, place));
            }
        }

        let puzzles =
            Vec::from_iter(IndexSet::<&str>::from_iter(records.iter().map(|it| &*it.puzzle)));
        let shared: Vec<String> =
            select(first, false).filter(|condition| !condition.ends_with("=none")).collect();
        let runs = format!("{} run{}", records.len(), if records.len() == 1 { "" } else { "s" });
        let total = units::seconds(records.iter().map(|record| record.seconds).sum());
        let conditions = format!("{}: {runs} in {total}  {}", puzzles.join(", "), shared.join(" "));
        let contenders = contenders.into_iter().collect();
        let conditions = conditions.trim_end().into();
        let effort = Effort::of(records);
        let time = Effort::time_of(records);
        Comparison { groups, contenders, conditions, effort, time, baseline: None, rows }
    }

    pub fn runs(&self) -> impl Iterator<Item = &'a Record> {
        self.groups.iter().flat_map(Group::runs)
    }

    /// A sentence if the runs come from several machines, and one if from several builds.
    pub fn mixtures(&self) -> Vec<String> {
        let mixture = |kind: &str, origin: fn(&Record) -> Option<String>| {
            let named = |run| origin(run).unwrap_or("not recorded".into());
            let all = Vec::from_iter(IndexSet::<String>::from_iter(self.runs().map(named)));
            (all.len() > 1).then(|| {
                format!(
                    "these runs mix {} {kind}, so their times may not compare: {}",
                    all.len(),
                    all.join("; ")
                )
            })
        };
        let machines = mixture("machines", |run| Some(run.machine.as_ref()?.to_string()));
        let builds =
            mixture("builds", |run| Some(format!("{} {}", run.version, run.build.as_ref()?)));
        machines.into_iter().chain(builds).collect()
    }

    /// A contender's rows, each with its group.
    pub fn rows_of(&self, contender: usize) -> impl Iterator<Item = (&Group<'a>, &Row<'a>)> {
        let rows = self.rows[contender].iter();
        rows.map(|&(group, row)| (&self.groups[group], &self.groups[group].rows[row]))
    }

    /// A contender's cuts by each pruner: the mean over seeds, summed over instances.
    pub fn cuts(&self, contender: usize) -> BTreeMap<&'a str, f64> {
        let mut cuts = BTreeMap::new();
        for (_, row) in self.rows_of(contender) {
            for (name, &count) in row.runs.iter().flat_map(|run| &run.pruned) {
                *cuts.entry(name.as_str()).or_default() += count as f64 / row.runs.len() as f64;
            }
        }
        cuts
    }
}

/// Short names that tell the instances apart: their paths without the folders that all share.
fn names(firsts: &[&Record]) -> Vec<String> {
    let path = &firsts[0].instance;
    let folders = path.rmatch_indices(['/', '\\']).map(|(end, _)| &path[..=end]);
    let shared = folders
        .into_iter()
        .find(|folder| firsts.iter().all(|record| record.instance.starts_with(folder)));
    let later = firsts.iter().filter(|record| record.index > Some(1));
    let collections: HashSet<&String> = later.map(|record| &record.instance).collect();
    let is_one_file = firsts.iter().all(|record| record.instance == *path);
    let name = |record: &&Record| {
        let short = &record.instance[shared.map_or(0, str::len)..];
        let index = if collections.contains(&record.instance) { record.index } else { None };
        let name = match index {
            Some(index) if is_one_file => place(index, &record.title),
            Some(index) => format!("{short} {}", place(index, &record.title)),
            None => short.into(),
        };
        with_settings(&name, ' ', &record.problem)
    };
    let names: Vec<String> = firsts.iter().map(name).collect();
    let mut bearers = HashMap::<&String, usize>::new();
    for name in names.iter() {
        *bearers.entry(name).or_default() += 1;
    }
    let unique = |(name, record): (&String, &&Record)| match bearers[name] {
        1 => name.clone(),
        _ => format!("{name} #{}", record.instance_hash.chars().take(6).collect::<String>()),
    };
    names.iter().zip(firsts).map(unique).collect()
}

impl<'a> Group<'a> {
    pub fn row(&self, contender: usize) -> Option<&Row<'a>> {
        self.rows
            .binary_search_by_key(&contender, |row| row.contender)
            .ok()
            .map(|at| &self.rows[at])
    }

    pub fn runs(&self) -> impl Iterator<Item = &'a Record> {
        self.rows.iter().flat_map(|row| row.runs.iter().copied())
    }

    /// The gap that a run with no answer counts as, if there is an answer: 100%, or the worst if more.
    pub fn gap_of_none(&self) -> Option<f64> {
        self.known.or(self.best.and_then(|best| best.score))?;
        Some(self.runs().filter_map(|run| self.gap(run)).fold(1.0, f64::max))
    }

    /// How far a run's score falls short of the best known, or else of the best run's, as a share of that.
    pub fn gap(&self, run: &Record) -> Option<f64> {
        let best = self.known.or_else(|| self.best?.score)?;
        Some((run.merit_of(best) - run.merit()?) as f64 / (best as f64).abs().max(1.0))
    }
}

impl Row<'_> {
    pub fn hit_limit(&self) -> bool {
        self.runs.iter().any(|run| run.hit_limit())
    }

    /// The share of its runs of which something holds.
    pub fn share(&self, holds: impl Fn(&Record) -> bool) -> f64 {
        self.runs.iter().filter(|run| holds(run)).count() as f64 / self.runs.len() as f64
    }

    /// The median, the least and the greatest of a figure, over the runs that have it.
    pub fn spread(&self, figure: impl Fn(&Record) -> Option<f64>) -> Option<[f64; 3]> {
        let mut values: Vec<f64> = self.runs.iter().filter_map(|run| figure(run)).collect();
        values.sort_by(f64::total_cmp);
        let last = values.len().checked_sub(1)?;
        Some([values[last / 2].midpoint(values[last.div_ceil(2)]), values[0], values[last]])
    }

    pub fn median(&self, figure: impl Fn(&Record) -> f64) -> f64 {
        self.spread(|run| Some(figure(run))).map_or(0.0, |[median, ..]| median)
    }
}

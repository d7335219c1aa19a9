//! Records, grouped for comparison: by instance, and within one by contender.
//!
//! A contender is an engine with its settings, pruners, threads and limits. Its runs on one instance
//! differ only in their seed, or in when and where they were made.

mod cross_check;
mod spreadsheet;
mod tables;
mod terminal;

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use gridseek::{Engine, Tuning};

pub use spreadsheet::csv;
pub use tables::Table;
pub use terminal::text;

use crate::record::Record;
use crate::units;

pub struct Comparison<'a> {
    pub groups: Vec<Group<'a>>,
    /// The contenders' names.
    pub contenders: Vec<String>,
    /// What all the runs have in common, in a line.
    pub conditions: String,
}

/// The runs on one instance under one set of the puzzle's settings.
pub struct Group<'a> {
    pub name: String,
    pub rows: Vec<Row<'a>>,
    /// A run with the best score, if any has an answer.
    pub best: Option<&'a Record>,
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
) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}

/// A record's settings for its engine, or else those for its puzzle, each as `key=value`.
fn settings(record: &Record, of_engine: bool) -> Vec<String> {
    let engine = if record.auto { Ok(Engine::Auto) } else { record.engine.parse() };
    let is_engines = |key: &str| {
        engine
            .as_ref()
            .is_ok_and(|&engine| Tuning::settings(engine).iter().any(|known| known.name == key))
    };
    let chosen = record.settings.iter().filter(|(key, _)| is_engines(key) == of_engine);
    chosen.map(|(key, value)| format!("{key}={value}")).collect()
}

/// A run's limits and threads, each exactly, so that different ones never read the same.
fn conditions(record: &Record) -> [String; 4] {
    let limits = record.limits;
    let memory = if limits.memory.is_multiple_of(1 << 20) {
        format!("{}M", limits.memory >> 20)
    } else {
        format!("{}B", limits.memory)
    };
    [
        limits.seconds.map_or("time=none".into(), |seconds| format!("time={seconds}s")),
        limits.nodes.map_or("nodes=none".into(), |nodes| format!("nodes={nodes}")),
        format!("memory={memory}"),
        format!("threads={}", record.threads),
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

impl<'a> Comparison<'a> {
    /// There must be at least one record.
    pub fn new(records: &'a [Record]) -> Self {
        let first = conditions(&records[0]);
        let varies: [bool; 4] =
            std::array::from_fn(|i| records.iter().any(|record| conditions(record)[i] != first[i]));
        let select = |all: [String; 4], wanted: bool| {
            all.into_iter()
                .zip(varies)
                .filter(move |&(_, varies)| varies == wanted)
                .map(|pair| pair.0)
        };
        let engine = |record: &Record| {
            let name = if record.auto { "auto" } else { &record.engine };
            let name = [vec![name.to_owned()], settings(record, true)].concat().join(":");
            [name].into_iter().chain(select(conditions(record), true)).collect::<Vec<_>>().join(" ")
        };
        let contender = |record: &Record| engine(record) + &pruners(record);
        let contenders: Vec<String> = group_by(records, |record| contender(record))
            .iter()
            .map(|runs| contender(runs[0]))
            .collect();
        let row = |runs: Vec<&'a Record>| {
            let name = contender(runs[0]);
            Row {
                contender: contenders.iter().take_while(|&other| *other != name).count(),
                engine: engine(runs[0]),
                runs,
            }
        };

        let instances = group_by(records, |record| {
            (record.puzzle.clone(), record.instance_hash.clone(), settings(record, false))
        });
        let names = names(&instances.iter().map(|runs| runs[0]).collect::<Vec<_>>());
        let groups = instances.into_iter().zip(names).map(|(runs, name)| {
            let best = runs
                .iter()
                .copied()
                .filter(|run| run.score.is_some())
                .max_by_key(|run| run.merit());
            let mut rows: Vec<Row> =
                group_by(runs, |run| contender(run)).into_iter().map(row).collect();
            rows.sort_by_key(|row| row.contender);
            Group { name, rows, best }
        });
        let groups = groups.collect();

        let puzzles: Vec<&str> = group_by(records, |record| &record.puzzle)
            .iter()
            .map(|runs| runs[0].puzzle.as_str())
            .collect();
        let shared: Vec<String> =
            select(first, false).filter(|condition| !condition.ends_with("=none")).collect();
        let runs = format!("{} run{}", records.len(), if records.len() == 1 { "" } else { "s" });
        let total = units::seconds(records.iter().map(|record| record.seconds).sum());
        let conditions = format!("{}: {runs} in {total}  {}", puzzles.join(", "), shared.join(" "));
        Comparison { groups, contenders, conditions: conditions.trim_end().into() }
    }

    /// A contender's rows, each with its group.
    pub fn rows_of(&self, contender: usize) -> impl Iterator<Item = (&Group<'a>, &Row<'a>)> {
        let rows =
            self.groups.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row)));
        rows.filter(move |(_, row)| row.contender == contender)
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
    let name = |record: &&Record| {
        let short = record.instance[shared.map_or(0, str::len)..].to_owned();
        [vec![short], settings(record, false)].concat().join(" ")
    };
    let names: Vec<String> = firsts.iter().map(name).collect();
    let unique = |(name, record): (&String, &&Record)| match names
        .iter()
        .filter(|&other| other == name)
        .count()
    {
        1 => name.clone(),
        _ => format!("{name} #{}", record.instance_hash.chars().take(6).collect::<String>()),
    };
    names.iter().zip(firsts).map(unique).collect()
}

impl Group<'_> {
    /// How far a run's score falls short of the best, as a share of the best.
    pub fn gap(&self, run: &Record) -> Option<f64> {
        let best = self.best?;
        Some((best.merit()? - run.merit()?) as f64 / (best.score? as f64).abs().max(1.0))
    }
}

impl Row<'_> {
    pub fn hit_limit(&self) -> bool {
        self.runs.iter().any(|run| run.hit_limit())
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

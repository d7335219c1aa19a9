use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use gridseek::{Engine, Rng, Search, Settings};
use gridseek_report::comparison::{self, Comparison, Known};
use gridseek_report::pages;
use gridseek_report::record::goal_name;

use crate::arguments::{Markup, Report, TableOutput};
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, despite_closed_pipe, print, say};
use crate::record::{self, Record};
use crate::setup::{Setup, Texts};
use crate::{Registry, files};

pub fn run(registry: &Registry, report: &Report) -> Result {
    let presentation = Presentation::new(&report.output, &report.records)?;
    let mut records = Vec::new();
    let mut seen = HashSet::new();
    for path in &report.records {
        let mut repeats = 0;
        for record in record::read_runs(path)? {
            if seen.insert(record.to_line()) {
                records.push(record);
            } else {
                repeats += 1;
            }
        }
        if repeats > 0 {
            say(format_args!(
                "warning: {}: records that repeat an earlier one, and are skipped: {repeats}",
                files::name(path)
            ));
        }
    }
    if records.is_empty() {
        return Err(Failure::new("these files hold no records"));
    }
    let mut goals = HashMap::new();
    for record in &mut records {
        if record.problem.is_none() {
            let (problem, variant) = sorted_settings(registry, record);
            record.problem = Some(problem);
            record.variant = Some(variant);
        }
        if record.goal.is_none() {
            let goal = goals.entry((record.puzzle.clone(), record.problem.clone()));
            record.goal.clone_from(goal.or_insert_with(|| usual_goal(registry, record)));
        }
    }
    presentation.present(&records, &comparison::places(&records), true)
}

/// The `problem` and the `variant` of a record that has only its `settings`.
fn sorted_settings(registry: &Registry, record: &Record) -> (Texts, Texts) {
    let engine = record.asked_engine();
    let given = record.settings.clone();
    let setup = registry.find(&record.puzzle).and_then(|kind| {
        Setup::new(kind, kind.engine(engine)?, &Vec::from_iter(given.clone()), &[])
    });
    setup.map(|setup| (setup.problem, setup.variant)).unwrap_or_else(|_| {
        let profile = registry.engines().find(|profile| profile.name == engine);
        let keys = profile.map_or(&[][..], |profile| profile.settings);
        given.into_iter().partition(|(key, _)| keys.iter().all(|setting| setting.name != key))
    })
}

/// The goal of a record that does not name one: that of any instance of its puzzle and settings.
fn usual_goal(registry: &Registry, record: &Record) -> Option<String> {
    let kind = registry.find(&record.puzzle).ok()?;
    let settings = record.problem.iter().flatten();
    let settings = settings.fold(Settings::new(), |all, (key, value)| all.with(key, value));
    let search = Search::new(Engine::Auto);
    let instance = kind.maker.generate(&search, None, &mut Rng::new(0), &settings).ok()?;
    goal_name(instance.goal())
}

/// What becomes of the records, settled before there are any.
pub struct Presentation<'o> {
    output: &'o TableOutput,
    page: Option<Destination>,
    known: Option<Known>,
}

impl<'o> Presentation<'o> {
    pub fn new(output: &'o TableOutput, inputs: &[PathBuf]) -> Result<Self> {
        let page = output
            .html
            .as_ref()
            .map(|path| Destination::new(path, inputs.iter().chain(&output.best)));
        let known = match &output.best {
            Some(path) => Some(files::read(path, |text| Known::read(files::name(path), text))?),
            None => None,
        };
        Ok(Presentation { output, page: page.transpose()?, known })
    }

    /// Fails if the known scores do not fit the instances at these places: a file, and an index.
    pub fn check_count(&self, places: &[(String, usize)]) -> Result<()> {
        if let Some(known) = &self.known {
            known.at(places)?;
        }
        Ok(())
    }

    /// Writes the page, prints the table if there is to be one, and cross-checks the records.
    pub fn present(
        &self,
        records: &[Record],
        places: &[(String, usize)],
        has_table: bool,
    ) -> Result {
        let mut comparison = Comparison::new(records);
        if let Some(known) = &self.known {
            comparison.know(&known.at(places)?);
        }
        // After hours of runs, a baseline that made none must not cost the tables.
        let measured = self.output.baseline.as_ref().map(|name| comparison.measure_against(name));
        let written = self.page.as_ref().map(|page| page.write(&pages::comparison(&comparison)?));
        let printed = has_table.then(|| {
            print(match self.output.table {
                Some(Markup::Markdown) => {
                    comparison::markup(&comparison, comparison::Markup::Markdown)
                }
                Some(Markup::Latex) => comparison::markup(&comparison, comparison::Markup::Latex),
                None if self.output.csv => comparison::csv(&comparison)?,
                None => comparison::text(&comparison),
            })
        });
        for mixture in comparison.mixtures().iter() {
            say(format_args!("warning: {mixture}"));
        }
        let disagreements = comparison.disagreements();
        for disagreement in &disagreements {
            say(format_args!("results disagree: {disagreement}"));
        }
        measured.transpose()?;
        written.transpose()?;
        printed.map(despite_closed_pipe).transpose()?;
        Ok(if disagreements.is_empty() { Exit::Done } else { Exit::Refuted })
    }
}

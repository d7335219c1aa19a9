//! Which engines take part in a search.

use std::cmp::Reverse;

use super::{AUTO, Assignment, Options, Outline, Problem, Selection};
use crate::engine::{Lead, Member, Profile};
use crate::error::Error;
use crate::model::Way;
use crate::settings::Settings;

pub(crate) struct Lineup {
    /// The lead, and after it those that can take over from it.
    pub(super) leads: Vec<Assignment>,
    /// Whether the lead was asked for, by the user or the plugin, and so does not give way.
    pub(super) is_asked_for: bool,
    pub(super) members: Vec<(Assignment, Member)>,
    pub(super) has_start: bool,
}

impl Lineup {
    pub fn new(
        problem: &dyn Problem,
        selection: &Selection,
        options: &Options,
    ) -> Result<Self, Error> {
        let way = options.way.unwrap_or(Way::Forward);
        if way == Way::Backward && !problem.has_backward() {
            let cause = "this puzzle has no backward problem under these settings";
            return Err(Error::Usage(cause.into()));
        }
        if way == Way::Backward && options.part.is_some() {
            return Err(Error::Usage("a search in parts cannot go backward".into()));
        }
        let assign = |(engine, profile): (usize, Profile)| {
            let settings = selection.settings.of_engine(profile.name);
            Assignment { engine, profile, settings, way }
        };
        let all = Vec::from_iter(problem.profiles().into_iter().enumerate().map(assign));
        let lineup = if selection.engine == AUTO {
            Lineup::of_auto(problem, all, options)?
        } else {
            Lineup::of_one(problem, all, selection.engine, options)?
        };
        lineup.check_settings(selection)?;
        Ok(lineup)
    }

    pub fn lead(&self) -> &Assignment {
        &self.leads[0]
    }

    fn of_one(
        problem: &dyn Problem,
        all: Vec<Assignment>,
        engine: &'static str,
        options: &Options,
    ) -> Result<Self, Error> {
        let Some(lead) = all.iter().find(|it| it.profile.name == engine) else {
            return Err(Error::unknown("engine", engine, all.iter().map(|it| it.profile.name)));
        };
        if let Some(reason) = objection(problem, lead, options) {
            return Err(Error::Declined { engine, reason });
        }
        let leads = vec![lead.clone()];
        Ok(Lineup { leads, is_asked_for: true, members: Vec::new(), has_start: false })
    }

    fn of_auto(
        problem: &dyn Problem,
        mut all: Vec<Assignment>,
        options: &Options,
    ) -> Result<Self, Error> {
        let Outline { facts, recommended } = problem.outline(options.way.unwrap_or(Way::Forward));
        all.retain(|assignment| objection(problem, assignment, options).is_none());
        let fitness = |assignment: &Assignment| (assignment.profile.leads)(&facts);
        let is_recommended = |assignment: &Assignment| Some(assignment.profile.name) == recommended;

        let mut leads = all.clone();
        leads.retain(|it| is_recommended(it) || fitness(it) > Lead::Never);
        leads.sort_by_key(|it| Reverse((is_recommended(it), fitness(it), it.engine)));
        if leads.is_empty() {
            leads.extend(all.first().cloned());
        }
        let Some(lead) = leads.first().cloned() else {
            let reason = "none of its engines can search it".into();
            return Err(Error::Declined { engine: AUTO, reason });
        };
        let is_alone = fitness(&lead) == Lead::Alone;
        if is_alone {
            leads.truncate(1);
        }

        // Only the lead could prove an answer first in order, or keep to a part.
        if is_alone || facts.goal.is_ordered() || options.part.is_some() {
            all.clear();
        }
        let may_go_backward = options.way.is_none() && problem.has_backward();
        let mut members = Vec::new();
        for engine in all {
            for member in (engine.profile.joins)(&facts, lead.profile.name) {
                let is_backward = member.way == Way::Backward;
                let is_the_lead =
                    engine.engine == lead.engine && member.settings.is_empty() && !is_backward;
                if is_the_lead || is_backward && !may_go_backward {
                    continue;
                }
                let mut assignment = engine.clone();
                assignment.settings = overridden(assignment.settings, &member);
                if is_backward {
                    assignment.way = Way::Backward;
                }
                if problem.declines(&assignment).is_none() {
                    members.push((assignment, member));
                }
            }
        }
        let is_asked_for = is_recommended(&lead);
        Ok(Lineup { leads, is_asked_for, members, has_start: facts.has_start })
    }

    /// Fails if a setting reaches no search.
    fn check_settings(&self, selection: &Selection) -> Result<(), Error> {
        let lead = self.lead().profile.name;
        for (full_key, _) in selection.settings.iter() {
            let (engine, key) = full_key.split_once('.').unwrap_or_default();
            let takes_it = |(assignment, member): &(Assignment, Member)| {
                assignment.profile.name == engine && member.settings.iter().all(|own| own.0 != key)
            };
            if engine != lead && !self.members.iter().any(takes_it) {
                return Err(Error::Usage(format!(
                    "{lead} leads here, and {full_key} would have no effect; choose the engine {engine}"
                )));
            }
        }
        Ok(())
    }
}

fn objection(problem: &dyn Problem, assignment: &Assignment, options: &Options) -> Option<String> {
    if options.part.is_some() && !assignment.profile.splits {
        return Some("it cannot search a part; dfs, iddfs and tt can".into());
    }
    problem.declines(assignment)
}

fn overridden(mut settings: Settings, member: &Member) -> Settings {
    for (key, value) in member.settings {
        settings = settings.with(key, value);
    }
    settings
}

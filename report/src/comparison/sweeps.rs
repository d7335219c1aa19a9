//! The best of each sweep. Chosen and measured on the same instances, it would look better than it is.

use super::standings::Totals;
use super::tables::Line;
use super::{Comparison, Group, Table, conditions, group_by, pruners};

impl Comparison<'_> {
    /// A sweep is one engine with several values for the same settings.
    pub(super) fn sweeps(&self) -> Option<Table> {
        let sweeps = group_by(0..self.contenders.len(), |&contender| {
            let run = self.rows_of(contender).next()?.1.runs[0];
            let keys = Vec::from_iter(run.variant.iter().flatten().map(|setting| setting.0));
            Some((run.asked_engine(), keys, conditions(run), pruners(run)))
        });
        let sweeps = sweeps.values().filter(|members| members.len() > 1);
        let lines = Vec::from_iter(sweeps.filter_map(|members| self.best_of(members)));
        (!lines.is_empty()).then(|| Table {
            title: "The best of each sweep".into(),
            header: vec![
                "engine",
                "chosen on",
                "tested on",
                "rank",
                "proved",
                "answered",
                "mean gap",
                "nodes",
                "time",
            ],
            names: 1,
            lines,
            notes: vec![
                "It is chosen on half of the instances.".into(),
                "Its rank in the sweep and its figures are from the other half.".into(),
            ],
        })
    }

    fn best_of(&self, members: &[usize]) -> Option<Line> {
        // In the order of their hashes, so that the order of the files changes nothing.
        let mut groups = self.common_to(members);
        groups.sort_by_key(|group| &group.rows[0].runs[0].instance_hash);
        let half = |first: usize| -> Vec<&Group> {
            groups.iter().copied().skip(first).step_by(2).collect()
        };
        let tuning = half(0);
        let testing = Some(half(1)).filter(|half| !half.is_empty())?;
        // A tie goes by name, so that the order in which the runs ended changes nothing either.
        let mut members = members.to_vec();
        members.sort_by_key(|&member| &self.contenders[member]);
        let best = self.ranking(&members, &tuning)[0].contender;
        let tested = self.ranking(&members, &testing);
        let place = tested.iter().position(|totals| totals.contender == best)?;
        let totals @ Totals { proved, answered, .. } = &tested[place];
        let rank = 1 + tested.iter().filter(|other| other.rank() < totals.rank()).count();

        let mut cells = vec![self.contenders[best].clone()];
        cells.extend([tuning.len(), testing.len()].map(|count| count.to_string()));
        cells.extend([
            format!("{rank} of {}", members.len()),
            proved.to_string(),
            answered.to_string(),
        ]);
        cells.extend(totals.figures());
        Some(Line { cells, is_range: false })
    }
}

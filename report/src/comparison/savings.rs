//! The table of what each pruner saves.

use std::collections::{BTreeSet, HashMap};

use super::tables::{Line, NONE};
use super::{Comparison, Effort, Row, Table, group_by};
use crate::units;

impl Comparison<'_> {
    /// What each pruner saves, if the runs include all pruners on and some off.
    pub(super) fn savings(&self) -> Option<Table> {
        let rows = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| group.rows.iter().map(move |row| (index, row)));
        let mut lines = Vec::new();
        for rows in group_by(rows, |(_, row)| (&row.engine, &row.runs[0].puzzle)).into_values() {
            let on = |row: &Row| row.runs[0].pruned.keys().cloned().collect::<BTreeSet<String>>();
            let all: BTreeSet<String> = rows.iter().flat_map(|(_, row)| on(row)).collect();
            let with = |pruners: &BTreeSet<String>| -> Vec<(usize, &Row)> {
                rows.iter().copied().filter(|(_, row)| on(row) == *pruners).collect()
            };
            if with(&all).len() == rows.len() {
                continue;
            }
            for pruner in &all {
                let alone = BTreeSet::from([pruner.clone()]);
                let last = saving(&with(&(&all - &alone)), &with(&all), self.time);
                let first = saving(&with(&BTreeSet::new()), &with(&alone), self.time);
                lines.push(Line {
                    cells: [[rows[0].1.engine.clone(), pruner.clone()], last, first].concat(),
                    is_range: false,
                });
            }
        }
        (!lines.is_empty()).then(|| Table {
            title: "What each pruner saves".into(),
            header: vec!["engine", "pruner", "nodes", "time", "nodes alone", "time alone"],
            names: 2,
            lines,
            notes: vec![
                "The cost without it over the cost with it: beside the other pruners, and alone."
                    .into(),
                "> and < mark a side that hit a limit, ? both.".into(),
            ],
        })
    }
}

/// The ratios of nodes and of time, over the instances that both sides ran on.
fn saving(without: &[(usize, &Row)], with: &[(usize, &Row)], time: Effort) -> [String; 2] {
    let partners: HashMap<usize, &Row> = with.iter().copied().collect();
    let pairs: Vec<[&Row; 2]> =
        without.iter().filter_map(|&(group, row)| Some([row, *partners.get(&group)?])).collect();
    let limited = [0, 1].map(|side| pairs.iter().any(|pair| pair[side].hit_limit()));
    [Effort::Nodes, time].map(|effort| {
        let figure = |run: &_| effort.spent(run);
        let [without, with] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair[side].median(figure)).sum::<f64>());
        match limited {
            _ if with <= 0.0 => NONE.into(),
            [true, true] => "?".into(),
            [true, false] => format!(">{}", units::ratio(without / with)),
            [false, true] => format!("<{}", units::ratio(without / with)),
            [false, false] => units::ratio(without / with),
        }
    })
}

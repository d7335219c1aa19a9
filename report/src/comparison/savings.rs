//! The table of what each pruner saves.

use std::collections::{BTreeSet, HashMap};

use super::tables::{Line, NONE, percent};
use super::{Comparison, Effort, Row, Table, group_by};
use crate::record::Record;
use crate::units;

/// Rows, each with the number of its instance.
type Rows<'r> = Vec<(usize, &'r Row<'r>)>;

/// The rows without a pruner and with it, on the instances that both ran on.
struct Pairs<'r>(Vec<[&'r Row<'r>; 2]>);

/// One pruner's effect on one engine.
struct Effect<'r> {
    engine: &'r str,
    pruner: String,
    beside_others: Pairs<'r>,
    alone: Pairs<'r>,
}

impl Comparison<'_> {
    /// What each pruner saves, if the runs include all pruners on and some off.
    pub(super) fn savings(&self) -> Option<Table> {
        let effects = self.effects();
        if effects.is_empty() {
            return None;
        }
        let all_pairs = || effects.iter().flat_map(|it| [&it.beside_others, &it.alone]);
        let shows_score = all_pairs().any(Pairs::can_differ_in_score);
        let shows_cost = !shows_score || all_pairs().any(|pairs| pairs.limited() != [true; 2]);

        let mut header = vec!["engine", "pruner"];
        let mut notes = Vec::new();
        if shows_cost {
            header.extend(["nodes", "time", "nodes alone", "time alone"]);
            notes.push(
                "The cost without it over the cost with it: beside the other pruners, and alone."
                    .into(),
            );
            notes.push("> and < mark a side that hit a limit, ? both.".into());
        }
        if shows_score {
            header.extend(["score", "score alone"]);
            notes.push(
                "How much better the score is with it: beside the other pruners, and alone.".into(),
            );
        }
        let mut lines = Vec::new();
        for Effect { engine, pruner, beside_others, alone } in effects {
            let mut cells = vec![engine.to_owned(), pruner];
            if shows_cost {
                cells.extend([Effort::Nodes, self.time].map(|effort| beside_others.saving(effort)));
                cells.extend([Effort::Nodes, self.time].map(|effort| alone.saving(effort)));
            }
            if shows_score {
                cells.extend([beside_others.gain(), alone.gain()]);
            }
            lines.push(Line { cells, is_range: false });
        }
        Some(Table { title: "What each pruner saves".into(), header, names: 2, lines, notes })
    }

    fn effects(&self) -> Vec<Effect<'_>> {
        let mut rows = Rows::new();
        for (number, group) in self.groups.iter().enumerate() {
            rows.extend(group.rows.iter().map(|row| (number, row)));
        }
        let mut effects = Vec::new();
        for rows in group_by(rows, |(_, row)| (&row.engine, &row.runs[0].puzzle)).into_values() {
            let on = |row: &Row| BTreeSet::from_iter(row.runs[0].pruned.keys().cloned());
            let all = BTreeSet::from_iter(rows.iter().flat_map(|(_, row)| on(row)));
            let with = |pruners: &BTreeSet<String>| {
                Rows::from_iter(rows.iter().copied().filter(|(_, row)| on(row) == *pruners))
            };
            if with(&all).len() == rows.len() {
                continue;
            }
            for pruner in &all {
                let alone = BTreeSet::from([pruner.clone()]);
                effects.push(Effect {
                    engine: &rows[0].1.engine,
                    pruner: pruner.clone(),
                    beside_others: Pairs::new(with(&(&all - &alone)), with(&all)),
                    alone: Pairs::new(with(&BTreeSet::new()), with(&alone)),
                });
            }
        }
        effects
    }
}

impl<'r> Pairs<'r> {
    fn new(without: Rows<'r>, with: Rows<'r>) -> Self {
        let partners = HashMap::<usize, &Row>::from_iter(with);
        let pair = |(group, row)| Some([row, *partners.get(&group)?]);
        Pairs(without.into_iter().filter_map(pair).collect())
    }

    /// For each side, whether a run hit a limit.
    fn limited(&self) -> [bool; 2] {
        [0, 1].map(|side| self.0.iter().any(|pair| pair[side].hit_limit()))
    }

    /// A pruner changes no proved result.
    fn can_differ_in_score(&self) -> bool {
        let is_open = |run: &&Record| run.goal().is_scored() && !run.status.is_proved();
        self.0.iter().flatten().any(|row| row.runs.iter().any(is_open))
    }

    /// The effort without the pruner over that with it.
    fn saving(&self, effort: Effort) -> String {
        if self.0.is_empty() {
            return NONE.into();
        }
        let spent = |row: &Row| row.median(|run| effort.spent(run));
        let [without, with] =
            [0, 1].map(|side| self.0.iter().map(|pair| spent(pair[side])).sum::<f64>());
        let ratio = units::ratio(without / with);
        match self.limited() {
            [true, true] => "?".into(),
            [true, false] => format!(">{ratio}"),
            [false, true] => format!("<{ratio}"),
            [false, false] => ratio,
        }
    }

    /// The mean gain in score, as a share of the larger one, where both sides have an answer.
    fn gain(&self) -> String {
        let merit = |row: &Row| Some(row.spread(|run| Some(run.merit()? as f64))?[0]);
        let mut gains = Vec::new();
        for [without, with] in &self.0 {
            if let (Some(without), Some(with)) = (merit(without), merit(with)) {
                gains.push((with - without) / with.abs().max(without.abs()).max(1.0));
            }
        }
        if gains.is_empty() {
            return NONE.into();
        }
        let mean = gains.iter().sum::<f64>() / gains.len() as f64;
        if mean > 0.0 { format!("+{}", percent(mean)) } else { percent(mean) }
    }
}

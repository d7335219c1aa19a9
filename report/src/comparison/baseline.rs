//! `--baseline`: each other contender against one, instance by instance.

use std::cmp::Ordering;

use gridseek::Error;

use super::statistics::{self, ALPHA};
use super::tables::{Line, NONE};
use super::{Comparison, Effort, Group, Row, Table};
use crate::Result;
use crate::record::Record;

/// One contender against the baseline.
struct Duel<'c, 'a> {
    contender: usize,
    /// Its row and the baseline's, on each instance that both ran on.
    pairs: Vec<[&'c Row<'a>; 2]>,
    wins: usize,
    losses: usize,
    p: f64,
}

impl<'a> Comparison<'a> {
    /// Makes the baseline the contender of this `name`, or the only one whose name starts so.
    pub fn measure_against(&mut self, name: &str) -> Result<()> {
        self.baseline = Some(choose(&self.contenders, name)?);
        Ok(())
    }

    /// The rows of two contenders on each instance that both ran on.
    pub fn pairs(&self, [one, other]: [usize; 2]) -> Vec<(&Group<'a>, [&Row<'a>; 2])> {
        let rows = self.rows_of(one);
        rows.filter_map(|(group, row)| Some((group, [row, group.row(other)?]))).collect()
    }

    /// The instances that one contender wins, ties and loses against another.
    pub(super) fn tally(&self, one: usize, other: usize) -> [usize; 3] {
        let verdicts =
            Vec::from_iter(self.pairs([one, other]).into_iter().map(|(_, pair)| self.judge(pair)));
        [Ordering::Greater, Ordering::Equal, Ordering::Less]
            .map(|order| verdicts.iter().filter(|&&it| it == order).count())
    }

    /// What counts as a tie.
    pub fn rule_for_ties(&self) -> &'static str {
        match self.effort {
            Effort::Nodes => "Runs that both hit a limit with the same result are a tie.",
            _ => "Times within 5% or 1 ms are a tie, and so are equal results at a limit.",
        }
    }

    /// The best first, whatever the order in which the runs ended.
    fn duels(&self, baseline: usize) -> Vec<Duel<'_, 'a>> {
        let duel = |contender: usize| {
            let pairs = Vec::from_iter(self.pairs([contender, baseline]).iter().map(|pair| pair.1));
            let [wins, _, losses] = self.tally(contender, baseline);
            Duel { contender, pairs, wins, losses, p: statistics::sign_test(wins, losses) }
        };
        let others = (0..self.contenders.len()).filter(|&other| other != baseline);
        let mut duels = Vec::from_iter(others.map(duel));
        let deficit = |duel: &Duel| duel.losses as i64 - duel.wins as i64;
        duels.sort_by_key(|duel| (deficit(duel), &self.contenders[duel.contender]));
        let corrected = statistics::holm(&Vec::from_iter(duels.iter().map(|duel| duel.p)));
        duels.into_iter().zip(corrected).map(|(duel, p)| Duel { p, ..duel }).collect()
    }

    /// `Greater` if the first row did better: in its score, its proofs, finishing, and then its effort.
    fn judge(&self, pair: [&Row; 2]) -> Ordering {
        let [ours, theirs] = pair.map(|row| {
            let merit = row.median(|run| run.merit().map_or(f64::MIN, |merit| merit as f64));
            let proofs = row.share(|run| run.status.is_proved());
            (merit, proofs, row.share(|run| !run.hit_limit()))
        });
        let [spent, theirs_spent] = pair.map(|row| row.median(|run| self.effort.spent(run)));
        // An engine that gives up early has not been quick.
        let has_result = ours.0 > f64::MIN || ours.1 > 0.0;
        let is_race = has_result && ours.2 > 0.5 && !self.effort.are_level(spent, theirs_spent);
        match ours.partial_cmp(&theirs) {
            _ if !has_result && (ours.0, ours.1) == (theirs.0, theirs.1) => Ordering::Equal,
            Some(Ordering::Equal) if is_race => theirs_spent.total_cmp(&spent),
            order => order.unwrap_or(Ordering::Equal),
        }
    }

    /// For each other contender, a sentence on whether it differs from the baseline.
    pub fn verdicts(&self) -> Vec<String> {
        let Some(baseline) = self.baseline else { return Vec::new() };
        let verdict = |Duel { contender, wins, losses, p, .. }: Duel| {
            let relation = match wins.cmp(&losses) {
                _ if p >= ALPHA => "is not shown to differ from",
                Ordering::Greater => "is better than",
                _ => "is worse than",
            };
            format!("{} {relation} {}.", self.contenders[contender], self.contenders[baseline])
        };
        self.duels(baseline).into_iter().map(verdict).collect()
    }

    pub(super) fn against_baseline(&self) -> Option<Table> {
        let baseline = self.baseline?;
        let line = |Duel { contender, pairs, wins, losses, p }: Duel| {
            let is_done = |run: &&Record| !run.hit_limit() && run.has_result();
            let are_done = |pair: &&[&Row; 2]| pair.iter().all(|row| row.runs.iter().all(is_done));
            let finished = Vec::from_iter(pairs.iter().filter(are_done));
            let ratio = |effort: Effort| {
                let spent = |row: &Row| row.median(|run| effort.spent(run));
                mean(&Vec::from_iter(finished.iter().map(|pair| spent(pair[0]) / spent(pair[1]))))
            };
            let mut cells = vec![self.contenders[contender].clone()];
            cells.extend([wins, pairs.len() - wins - losses, losses].map(|it| it.to_string()));
            cells.push(if p < 0.001 { format!("{p:.1e}") } else { format!("{p:.3}") });
            cells.extend([finished.len().to_string(), ratio(self.time), ratio(Effort::Nodes)]);
            Line { cells, is_range: false }
        };
        let method = [
            format!(
                "A win is a better score, else a proof, else less effort ({}).",
                self.effort.name()
            ),
            self.rule_for_ties().into(),
            "p is that of the sign test, corrected by Holm's method.".into(),
            "Ratios are geometric means with 95% intervals, where both finished.".into(),
        ];
        Some(Table {
            title: format!("Against {}", self.contenders[baseline]),
            header: vec![
                "engine",
                "wins",
                "ties",
                "losses",
                "p",
                "finished",
                "time ratio",
                "node ratio",
            ],
            names: 1,
            lines: self.duels(baseline).into_iter().map(line).collect(),
            notes: method.into_iter().chain(self.verdicts()).collect(),
        })
    }
}

/// The place of `name` among `names`, or of the only one that adds settings or limits to it.
pub fn choose(names: &[String], name: &str) -> Result<usize> {
    let extends =
        |other: &str| other.strip_prefix(name).is_some_and(|it| it.starts_with([':', ' ']));
    let longer = Vec::from_iter((0..names.len()).filter(|&place| extends(&names[place])));
    match (names.iter().position(|other| other == name), &longer[..]) {
        (Some(place), _) | (None, &[place]) => Ok(place),
        _ => Err(Error::unknown("baseline", name, names)),
    }
}

fn mean(ratios: &[f64]) -> String {
    // Two digits of a small ratio, and the whole of a large one.
    let print = |ratio: f64| {
        format!("{ratio:.*}", (1.0 - (ratio / 2.0).log10().floor()).clamp(0.0, 9.0) as usize)
    };
    match statistics::geometric_mean(ratios) {
        None => NONE.into(),
        Some((mean, None)) => print(mean),
        Some((mean, Some([low, high]))) => {
            format!("{} ({}-{})", print(mean), print(low), print(high))
        }
    }
}

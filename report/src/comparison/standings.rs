//! The table that ranks the contenders.

use std::cmp::Ordering;

use gridseek::Goal;

use super::statistics::{ALPHA, sign_test};
use super::tables::{Line, NONE, percent};
use super::{Comparison, Effort, Group, Table};
use crate::record::Record;
use crate::units;

impl<'a> Comparison<'a> {
    /// The instances on which all of these contenders ran.
    pub(super) fn common_to(&self, contenders: &[usize]) -> Vec<&Group<'a>> {
        let has_all = |group: &&Group| contenders.iter().all(|&it| group.row(it).is_some());
        self.groups.iter().filter(has_all).collect()
    }

    /// Their totals over these instances, best first.
    pub(super) fn ranking(&self, contenders: &[usize], groups: &[&Group]) -> Vec<Totals> {
        let mut all =
            Vec::from_iter(contenders.iter().map(|&it| Totals::new(it, groups, self.effort)));
        all.sort_by(|a, b| a.rank().partial_cmp(&b.rank()).unwrap_or(Ordering::Equal));
        all
    }

    /// Who is first and by how much, if there are instances on which several contenders ran.
    pub fn headline(&self) -> Option<String> {
        let all = Vec::from_iter(0..self.contenders.len());
        let common = self.common_to(&all);
        let ranking = self.ranking(&all, &common);
        if common.is_empty() || all.len() < 2 {
            return None;
        }
        let (first, others) = ranking.split_first()?;
        let name = |totals: &Totals| self.contenders[totals.contender].as_str();
        let is_level = |other: &&Totals| {
            let [wins, ties, losses] = self.tally(first.contender, other.contender);
            let has_same_results = other.rank()[..4] == first.rank()[..4];
            let mostly_ties = ties > wins + losses && sign_test(wins, losses) >= ALPHA;
            has_same_results && (mostly_ties || wins == losses)
        };
        let level = Vec::from_iter(others.iter().filter(is_level).map(name));
        let rival = others.iter().find(is_level).unwrap_or(&others[0]);
        let [wins, ties, losses] = self.tally(first.contender, rival.contender);
        let record = format!(
            "Against {}, {} wins {wins}, ties {ties} and loses {losses}.",
            name(rival),
            name(first)
        );
        if level.is_empty() {
            Some(format!(
                "Ranked first: {}, {}. {record}",
                name(first),
                first.margin(rival, self.effort)
            ))
        } else {
            Some(format!("Level in first place: {}, {}. {record}", name(first), level.join(", ")))
        }
    }

    pub(super) fn standings(&self) -> Table {
        let has_processor = self.runs().all(|run| run.cpu_seconds.is_some());
        let has_scores = self.runs().any(|run| run.goal().is_scored());
        let has_preparation = self.runs().any(|run| run.prepare_seconds > 0.0);
        let all = Vec::from_iter(0..self.contenders.len());
        let common = self.common_to(&all);
        let instances = self.groups.len();
        let mut notes = vec!["Totals add each instance's median.".to_owned()];
        let (title, totals) = if common.is_empty() {
            notes.push("There is no instance on which all ran, so they are not ranked.".into());
            let groups = Vec::from_iter(&self.groups);
            ("By engine", all.iter().map(|&it| Totals::new(it, &groups, self.effort)).collect())
        } else {
            let first =
                if are_games(&common) { "gap, answers, proofs" } else { "proofs, answers, gap" };
            notes.push(format!("Ranked by {first}, limits hit and then {}.", self.effort.name()));
            notes.extend((common.len() < instances).then(|| {
                format!(
                    "Only the {} of {instances} instances on which all ran count.",
                    common.len()
                )
            }));
            ("By engine, best first", self.ranking(&all, &common))
        };
        let line = |totals: &Totals| {
            let Totals { runs, proved, answered, best, limited, .. } = *totals;
            let mut cells = vec![self.contenders[totals.contender].clone()];
            cells.extend([runs, proved, answered, best, limited].map(|count| count.to_string()));
            let [gap, nodes, time] = totals.figures();
            if has_scores {
                cells.push(gap);
            }
            cells.extend([nodes, time]);
            cells.extend(has_processor.then(|| totals.at_least(units::seconds(totals.processor))));
            cells.extend(has_preparation.then(|| units::seconds(totals.preparation)));
            Line { cells, is_range: false }
        };
        let mut header = vec!["engine", "runs", "proved", "answered", "best", "limited"];
        header.extend(has_scores.then_some("mean gap"));
        header.extend(["nodes", "time"]);
        header.extend(has_processor.then_some("cpu"));
        header.extend(has_preparation.then_some("tables"));
        Table {
            title: title.into(),
            header,
            names: 1,
            lines: totals.iter().map(line).collect(),
            notes,
        }
    }
}

/// Whether all of these ask for the most points. There a score counts for more than a proof.
fn are_games(groups: &[&Group]) -> bool {
    groups.iter().all(|group| group.rows[0].runs[0].goal() == Goal::MostPoints)
}

/// One contender's results over some instances.
pub(super) struct Totals {
    pub contender: usize,
    runs: usize,
    pub proved: usize,
    /// The runs with an answer or a proved `-1`, and those of them that no other run beat.
    pub answered: usize,
    best: usize,
    limited: usize,
    gap: Option<f64>,
    nodes: f64,
    seconds: f64,
    processor: f64,
    preparation: f64,
    effort: f64,
    is_of_games: bool,
}

impl Totals {
    fn new(contender: usize, groups: &[&Group], effort: Effort) -> Self {
        let rows = || groups.iter().filter_map(|&group| Some((group, group.row(contender)?)));
        let runs = || rows().flat_map(|(group, row)| row.runs.iter().map(move |&run| (group, run)));
        let count = |is: fn(&Group, &Record) -> bool| runs().filter(|it| is(it.0, it.1)).count();
        let total = |figure: &dyn Fn(&Record) -> f64| rows().map(|it| it.1.median(figure)).sum();
        let gap = |(group, run): (&Group, &Record)| group.gap(run).or_else(|| group.gap_of_none());
        let gaps = Vec::from_iter(runs().filter_map(gap));
        Totals {
            contender,
            runs: runs().count(),
            proved: count(|_, run| run.status.is_proved()),
            answered: count(|_, run| run.has_result()),
            best: count(|group, run| {
                group.gap(run).map_or(run.status.is_proved(), |gap| gap <= 0.0)
            }),
            limited: count(|_, run| run.hit_limit()),
            gap: (!gaps.is_empty()).then(|| gaps.iter().sum::<f64>() / gaps.len() as f64),
            nodes: total(&|run| run.nodes as f64),
            seconds: total(&Record::search_seconds),
            processor: total(&|run| run.search_cpu_seconds().unwrap_or(0.0)),
            preparation: total(&|run| run.prepare_seconds),
            effort: total(&|run| effort.spent(run)),
            is_of_games: are_games(groups),
        }
    }

    /// Lower is better. A time that a limit cut short is no time to finish, so it breaks no tie.
    pub fn rank(&self) -> [f64; 5] {
        let share = |count: usize| count as f64 / self.runs as f64;
        let effort = if self.limited > 0 { f64::MAX } else { self.effort };
        let unproved = -share(self.proved);
        let unanswered = -share(self.answered);
        let gap = self.gap.unwrap_or(0.0);
        if self.is_of_games {
            [gap, unanswered, unproved, share(self.limited), effort]
        } else {
            [unproved, unanswered, gap, share(self.limited), effort]
        }
    }

    /// The first thing by which it ranks above the `next`.
    fn margin(&self, next: &Totals, effort: Effort) -> String {
        let gaps = [self.gap, next.gap].map(|gap| gap.unwrap_or(0.0));
        let are_counts_level = self.proved == next.proved && self.answered == next.answered;
        if gaps[0] < gaps[1] && (self.is_of_games || are_counts_level) {
            format!(
                "with a mean gap of {} to the next one's {}",
                percent(gaps[0]),
                percent(gaps[1])
            )
        } else if self.proved > next.proved {
            format!("with {} proofs to the next one's {}", self.proved, next.proved)
        } else if self.answered > next.answered {
            format!("with {} answers to the next one's {}", self.answered, next.answered)
        } else if self.limited != next.limited {
            format!("with {} runs at a limit to the next one's {}", self.limited, next.limited)
        } else {
            format!(
                "where the next one takes {} the {}",
                units::ratio(next.effort / self.effort),
                effort.name()
            )
        }
    }

    /// The mean gap, the nodes and the time.
    pub fn figures(&self) -> [String; 3] {
        let [nodes, time] = [units::count(self.nodes), units::seconds(self.seconds)];
        [self.gap.map_or(NONE.into(), percent), self.at_least(nodes), self.at_least(time)]
    }

    fn at_least(&self, total: String) -> String {
        if self.limited > 0 { format!(">{total}") } else { total }
    }
}

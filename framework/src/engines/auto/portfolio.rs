//! Sharing the nodes between the lead and the members.
//!
//! For each node of the lead's, a member earns credit at its rate. It takes a turn once that pays for
//! one. Its rate rises when the turn gains something, and sinks when it does not.

use super::Auto;
use super::table::{self, Facts, Row};
use crate::engine::{Line, Member, Merit, Model, MoveOf, Report, Roster, SearchEngine, Team};
use crate::engines::Nmcs;
use crate::model::{Engine, Goal, Stop};

/// The nodes of a first turn.
const FIRST_TURN: u64 = 256;
/// Up to this length a turn starts from scratch, on the lead's threads. That spares a short search
/// the cost of starting others.
const SHORT_TURN: u64 = 1 << 12;
/// From so many nodes without an answer on, the members get more than the lead.
const LONG_WAIT: f64 = (1 << 18) as f64;
/// Once there is an answer, the lead has most nodes until its proof has taken about so many.
const LONG_PROOF: f64 = (1 << 23) as f64;
/// Like `LONG_WAIT`, for members that nothing guides, beside a breadth-first lead. They seldom come first.
const BLIND_WAIT: u64 = 1 << 22;
/// Where the proved bound soon rises by more than this share, few lines stay alive. That suits greedy
/// search, which visits all of a small space, and so it gets more. Elsewhere it gets less.
const USUAL_RISE: f64 = 0.05;

/// A row of the table, at work.
struct Seat {
    row: &'static Row,
    member: Option<Member>,
    /// What its share is multiplied by.
    favour: f64,
    credit: f64,
    /// The nodes of its next turn, and what it had done at the end of its last.
    turn: u64,
    report: Report,
}

pub(super) struct Portfolio<'s, 'e> {
    facts: Facts,
    engines: Auto,
    roster: Roster<'s, 'e>,
    seats: Vec<Seat>,
    /// The lead's nodes at the last checkpoint, and the best answer after it.
    nodes: u64,
    best: Option<Merit>,
    /// The lead's own answers, each with its nodes until then.
    gains: Vec<(u64, Option<Merit>)>,
    /// For most points, when a playout next finishes the lead's best line, and the lead's nodes for
    /// each of a playout's.
    playout_due: u64,
    patience: u64,
}

impl<'s, 'e> Portfolio<'s, 'e> {
    pub fn new<M: Model>(
        team: &mut Team<M>,
        facts: Facts,
        engines: Auto,
        roster: Roster<'s, 'e>,
    ) -> Self {
        let (best, threads) = (team.leader().best(), team.threads());
        // Random searches gain from a copy for each thread.
        let copies = |row: &Row| {
            if matches!(row.engine, Engine::Nmcs | Engine::Nrpa) { threads.min(16) } else { 1 }
        };
        let rows = table::rows(facts).flat_map(|row| std::iter::repeat_n(row, copies(row)));
        let seat = |row| Seat {
            row,
            member: None,
            favour: 1.0,
            credit: 0.0,
            turn: team.leader().scaled(FIRST_TURN),
            report: Report::default(),
        };
        let playout_due = if facts.goal == Goal::MostPoints { 0 } else { u64::MAX };
        let seats = rows.map(seat).collect();
        Portfolio {
            facts,
            engines,
            roster,
            seats,
            nodes: 0,
            best,
            gains: Vec::new(),
            playout_due,
            patience: 1,
        }
    }

    /// Gives the turns that are due after so many of the lead's `nodes`. Returns when the next is.
    pub fn help<M: Model>(
        &mut self,
        team: &mut Team<'s, M>,
        nodes: u64,
        line: &Line<MoveOf<M>>,
    ) -> u64 {
        if nodes >= self.playout_due {
            self.play_out(team, nodes, line);
        }
        if team.leader().best() > self.best {
            self.gains.push((nodes, team.leader().best()));
            self.seats.iter_mut().for_each(|seat| seat.favour = seat.favour.min(1.0));
        }
        let (rates, passed) = (self.rates(team, nodes), nodes.saturating_sub(self.nodes) as f64);
        self.seats.iter_mut().zip(rates).for_each(|(seat, rate)| seat.credit += rate * passed);
        while team.leader().meter().look() && self.give_turns(team) {}

        (self.nodes, self.best) = (nodes, team.leader().best());
        let waits = self.seats.iter().zip(self.rates(team, nodes));
        let wait = waits
            .map(|(seat, rate)| (seat.turn as f64 - seat.credit) / rate)
            .fold(f64::MAX, f64::min);
        // The rates change as the search goes on, so it looks again before long.
        let wait = (wait.ceil() as u64).clamp(1, nodes.max(4 * FIRST_TURN));
        nodes.saturating_add(wait).min(self.playout_due)
    }

    /// For each seat, the nodes that it earns for one of the lead's.
    fn rates<M: Model>(&self, team: &mut Team<M>, nodes: u64) -> Vec<f64> {
        let (best, ceiling) = (team.leader().best(), team.leader().ceiling());
        let (first, threads) = (self.facts.first_ceiling as f64, team.threads());
        let tilt = ((first - ceiling as f64) / first.abs().max(1.0) / USUAL_RISE)
            .powi(2)
            .clamp(0.25, 16.0);
        let share = |seat: &Seat| {
            seat.row.shares[usize::from(best.is_some())]
                * if seat.row.is_greedy() { tilt } else { 1.0 }
        };
        let sum =
            |proves| self.seats.iter().filter(|it| it.row.proves == proves).map(share).sum::<f64>();
        let (finders, provers) = (sum(false), sum(true));
        let is_blind = !self.facts.has_direction() && self.facts.lead == Engine::Bfs;
        let blind_share = nodes as f64 / team.leader().scaled(BLIND_WAIT) as f64;
        let rates = self.seats.iter().map(|seat| {
            let of_share = match (best, seat.row.proves) {
                _ if self.facts.goal == Goal::MostPoints && self.facts.has_guide => 1.0 / 32.0,
                _ if self.facts.goal == Goal::MostPoints => 1.0 / 2.0,
                (None, _) if is_blind => blind_share.min(4.0) / (finders + provers),
                (None, _) if team.is_content_with_any() => 12.0 / (finders + provers),
                (None, _) => (0.7 + nodes as f64 / LONG_WAIT).min(4.0) / (finders + provers),
                (Some(_), true) => 1.0 / 12.0,
                (Some(_), false) if self.facts.has_start => 4.0 / finders,
                // The wider the gap between answer and bound, the further off the proof.
                (Some(best), false) => {
                    let gap =
                        ceiling.saturating_sub(best) as f64 / best.unsigned_abs().max(1) as f64;
                    let ramp =
                        (0.1 + nodes as f64 / LONG_PROOF).min(1.0) / seat.favour.max(1.0).sqrt();
                    (4.0 * gap).powi(3).clamp(1.0 / 128.0, 1.0) * ramp / finders
                }
            };
            let cost = if best.is_some() { seat.row.cost(&self.facts, threads) } else { 1.0 };
            if share(seat) == 0.0 { 0.0 } else { share(seat) * seat.favour * of_share / cost }
        });
        rates.collect()
    }

    /// Gives a turn to the seat with the most credit, and side by side to others that are due, as far
    /// as there are threads. Returns whether any was due.
    fn give_turns<M: Model>(&mut self, team: &mut Team<'s, M>) -> bool {
        let (best, ceiling) = (team.leader().best(), team.leader().ceiling());
        self.seats.retain(|seat| best.is_none() || seat.row.shares[1] > 0.0);
        let urge = |seat: &Seat| seat.credit / seat.turn as f64;
        self.seats.sort_by(|a, b| urge(b).total_cmp(&urge(a)));
        let Some(first) = self.seats.first_mut().filter(|seat| urge(seat) >= 1.0) else {
            return false;
        };

        let (row, nodes, engines) = (first.row, first.turn, &self.engines);
        let reports = if first.member.is_none() && nodes <= team.leader().scaled(SHORT_TURN) {
            let mut report =
                team.turn(row.engine.name(), nodes, &mut |team| row.search(engines, team));
            (first.report.nodes, report.end) = (0, report.end.filter(|&end| end != Stop::Nodes));
            vec![report]
        } else {
            let is_ready = |seat: &Seat| {
                seat.credit > 0.0 && (seat.member.is_some() || seat.turn > SHORT_TURN)
            };
            let count = 1 + self.seats[1..]
                .iter()
                .take(team.threads() - 1)
                .take_while(|it| is_ready(it))
                .count();
            for seat in &mut self.seats[..count] {
                let (row, engines) = (seat.row, engines.clone());
                if seat.member.is_none() {
                    let search = Box::new(move |team: &mut Team<M>| row.search(&engines, team));
                    (seat.member, seat.report.nodes) =
                        (self.roster.recruit(team, row.engine.name(), search), 0);
                }
                seat.member.iter().for_each(|member| member.start(nodes));
            }
            let refused = Report { end: Some(Stop::Memory), ..Report::default() };
            self.seats[..count]
                .iter()
                .map(|it| it.member.as_ref().map_or(refused, Member::wait))
                .collect()
        };

        let has_proved_more = team.leader().ceiling() < ceiling;
        for (seat, report) in self.seats.iter_mut().zip(reports) {
            let lead_by_then = self.gains.iter().take_while(|gain| gain.0 <= report.nodes).last();
            let is_ahead =
                report.best > lead_by_then.or(self.gains.first()).and_then(|gain| gain.1);
            let is_holder = report.best.is_some() && report.best == team.leader().best();
            seat.favour = match self.facts.goal {
                _ if report.best > best || seat.row.proves && has_proved_more => {
                    (2.0 * seat.favour.max(0.5)).min(16.0)
                }
                // It starts from the best answer, so it is always ahead.
                _ if seat.row.engine == Engine::Improve => (0.9 * seat.favour).max(1.0 / 16.0),
                Goal::MostPoints if is_holder && is_ahead => (1.5 * seat.favour).min(32.0),
                Goal::MostPoints if is_ahead && !seat.row.proves => (1.3 * seat.favour).min(8.0),
                // It has a guide to learn, so it starts behind even where it ends far ahead.
                _ if seat.row.engine == Engine::Nrpa && !self.facts.has_guide => {
                    (0.9 * seat.favour).max(1.0)
                }
                _ if best.is_none() && !seat.row.proves => seat.favour,
                _ => (0.9 * seat.favour).max(1.0 / 16.0),
            };
            seat.credit -= report.nodes.saturating_sub(seat.report.nodes).max(1) as f64;
            seat.turn =
                if seat.member.is_some() { (report.nodes / 8).max(nodes) } else { 4 * seat.turn };
            seat.report = report;
        }
        self.seats.retain(|seat| seat.report.end.is_none());
        true
    }

    /// Finishes the lead's most promising line by one playout. Each that gains nothing doubles the wait.
    fn play_out<M: Model>(&mut self, team: &mut Team<M>, nodes: u64, line: &Line<MoveOf<M>>) {
        const MOST_PATIENCE: u64 = 1 << 10;
        /// While the lead has had no best answer of its own.
        const EARLY_PATIENCE: u64 = 4;
        let before = team.leader().best();
        let cost = team.turn(Nmcs::NAME, u64::MAX, &mut |team| Nmcs::play_out(team, line)).nodes;
        let has_gained = team.leader().best() > before;
        let most = if self.gains.is_empty() { EARLY_PATIENCE } else { MOST_PATIENCE };
        // A single playout may be an unlucky one, so the second follows at once.
        self.patience = match self.playout_due {
            0 => 0,
            _ if has_gained => 2,
            _ => (2 * self.patience).clamp(2, most),
        };
        let pause = team.leader().scaled((cost + line.len() as u64).max(64));
        self.playout_due = nodes.saturating_add(1 + pause * self.patience);
    }
}

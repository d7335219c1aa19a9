//! The searches that take turns: one lead, and under `auto` its members.
//!
//! A member has a turn whenever its credit pays for one; `shares` says how it earns that. The lead has
//! the rest of the time, and the rest of the threads.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::round::{Allowance, Slot};
use super::shares::{Record, Situation};
use super::{Assignment, Lineup, Report, Searching, Task};
use crate::engine::{Common, Member, Progress, Role, Threads};
use crate::error::Error;
use crate::hash;
use crate::model::{Budget, Cancel, Meter, Pool, Stop, Turn, is_disposing};

/// A turn is this part of what the search has spent so far. So turns are few, and yet no search waits
/// for long.
const TURN_DIVISOR: u64 = 8;
/// The members together may hold this part of the memory limit.
const MEMORY_DIVISOR: usize = 2;

/// An engine at work.
struct Participant<'t> {
    assignment: Assignment,
    /// Its search, or one for each thread. They start with their first turns.
    copies: Vec<Box<dyn Searching + 't>>,
    seed: u64,
    record: Record,
    /// `None` for the lead.
    member: Option<Member>,
    /// The nodes that it earns for one of the lead's, and those that it has earned and not yet spent.
    share: f64,
    credit: f64,
    /// Its turns in the current round.
    turns: usize,
    end: Option<End>,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Stopped(Stop),
    GivesWay,
}

pub(super) struct Portfolio<'t> {
    task: &'t dyn Task,
    common: &'t Common<'t>,
    /// The lead, and then the members.
    participants: Vec<Participant<'t>>,
    /// Those that can take over the lead, the next one last.
    successors: Vec<Assignment>,
    is_lead_asked_for: bool,
    has_start: bool,
    members_memory: Arc<Pool>,
}

impl<'t> Participant<'t> {
    fn new(assignment: Assignment, member: Option<Member>, seed: u64) -> Self {
        Participant {
            assignment,
            copies: Vec::new(),
            seed,
            record: Record::NEW,
            member,
            share: 0.0,
            credit: 0.0,
            turns: 0,
            end: None,
        }
    }

    fn turn_length(&self, common: &Common) -> u64 {
        common.schedule.first_turn.max(self.record.results.nodes / TURN_DIVISOR)
    }

    /// How many turns its credit pays for.
    fn turns_earned(&self, common: &Common) -> f64 {
        self.credit / self.turn_length(common) as f64
    }
}

impl<'t> Portfolio<'t> {
    pub fn new(task: &'t dyn Task, common: &'t Common<'t>, seed: u64, lineup: Lineup) -> Self {
        let Lineup { leads: mut successors, is_asked_for, members, has_start } = lineup;
        let mut participants = vec![Participant::new(successors.remove(0), None, seed)];
        successors.reverse();
        for (number, (assignment, member)) in (1..).zip(members) {
            let mut participant =
                Participant::new(assignment, Some(member), hash::mix(seed, number));
            if member.goes_first {
                participant.credit = common.schedule.first_turn as f64;
            }
            participants.push(participant);
        }
        let memory = &common.account.budget.memory;
        let members_memory = Pool::within(Some(memory.clone()), memory.limit() / MEMORY_DIVISOR);
        let is_lead_asked_for = is_asked_for;
        Portfolio {
            task,
            common,
            participants,
            successors,
            is_lead_asked_for,
            has_start,
            members_memory,
        }
    }

    pub fn lead_name(&self) -> &'static str {
        self.participants[0].assignment.profile.name
    }

    /// The turns of the next round. [`settle`](Portfolio::settle) takes their reports.
    pub fn next_round(&mut self, allowance: Allowance) -> Result<Vec<Slot<'_, 't>>, Error> {
        let dealt = self.deal_threads(allowance.threads);
        for (number, &threads) in dealt.iter().enumerate() {
            self.start_copies(number, threads)?;
        }
        // A lead with no members need not pause, and one beside members pauses when they do.
        let has_members_in_round = dealt[1..].iter().any(|&threads| threads > 0);
        let is_lead_unbounded = self.participants.len() == 1 || has_members_in_round;
        let mut slots = Vec::new();
        for (participant, threads) in self.participants.iter_mut().zip(dealt) {
            let is_lead = participant.member.is_none();
            let mut nodes = allowance.nodes;
            if !(is_lead && is_lead_unbounded) {
                nodes = nodes.min(participant.turn_length(self.common));
            }
            for search in &mut participant.copies[..participant.turns] {
                let threads = threads / participant.turns;
                let end = if threads > 1 { Some(Cancel::new()) } else { None };
                let turn = Turn { nodes, until: allowance.until, end };
                slots.push(Slot { search: &mut **search, turn, threads, is_lead });
            }
        }
        Ok(slots)
    }

    /// The threads for each participant. The members that have earned the most turns come first, each
    /// with its part of the threads. The lead gets the rest.
    fn deal_threads(&self, threads: usize) -> Vec<usize> {
        let earned = |number: usize| self.participants[number].turns_earned(self.common);
        let mut due = Vec::from_iter((1..self.participants.len()).filter(|&it| earned(it) >= 1.0));
        due.sort_by(|&a, &b| earned(b).total_cmp(&earned(a)));
        let all_shares = 1.0 + self.participants.iter().map(|it| it.share).sum::<f64>();
        let mut dealt = vec![0; self.participants.len()];
        let mut free = threads;
        for number in due.into_iter().chain([0]) {
            let participant = &self.participants[number];
            let wanted = match participant.assignment.profile.threads {
                Threads::One => 1,
                _ if number == 0 => free,
                _ => (threads as f64 * participant.share / all_shares).round().max(1.0) as usize,
            };
            dealt[number] = wanted.min(free);
            free -= dealt[number];
        }
        dealt
    }

    /// Starts the searches that a participant needs for so many `threads`.
    fn start_copies(&mut self, number: usize, threads: usize) -> Result<(), Error> {
        let participant = &mut self.participants[number];
        let Participant { assignment, copies, seed, member, .. } = participant;
        let has_copies = assignment.profile.threads == Threads::Copies;
        participant.turns = if has_copies { threads } else { threads.min(1) };
        while copies.len() < participant.turns {
            let mut meter = Meter::new(&self.common.account.budget);
            if member.is_some() {
                meter.memory = self.members_memory.clone();
            }
            let role = Role::new(assignment.profile.name, assignment.way, member.is_none());
            let copy = copies.len() as u64;
            let seed = if copy == 0 { *seed } else { hash::mix(*seed, copy << 48) };
            copies.push(self.task.start(assignment, role, meter, seed)?);
        }
        Ok(())
    }

    /// Takes the reports of a round, and ends the search if its lead has ended and none takes over.
    pub fn settle(&mut self, reports: &[Report]) {
        let lead_nodes_before = self.participants[0].record.results.nodes;
        let mut reports = reports.iter();
        for participant in &mut self.participants {
            for report in reports.by_ref().take(participant.turns) {
                participant.record.add(&report.results);
                participant.credit -= report.results.nodes.max(1) as f64;
                let end = match (report.stop, report.progress) {
                    (Some(stop), _) => Some(End::Stopped(stop)),
                    (None, Progress::Finished) => Some(End::Stopped(Stop::Finished)),
                    (None, Progress::GivesWay) => Some(End::GivesWay),
                    (None, Progress::Paused) => None,
                };
                participant.end = participant.end.or(end);
            }
        }
        if self.common.account.budget.stop().is_some() {
            return;
        }
        self.pay_members(self.participants[0].record.results.nodes - lead_nodes_before);
        self.dismiss_members();
        self.replace_lead();
    }

    fn pay_members(&mut self, lead_nodes: u64) {
        let lead = self.participants[0].record.results;
        let situation = Situation { common: self.common, lead, has_start: self.has_start };
        for participant in &mut self.participants {
            if let Some(member) = &participant.member {
                participant.share = situation.share(member, &participant.record);
                participant.credit += participant.share * lead_nodes as f64;
            }
        }
    }

    /// Drops those that have ended, or that were there only for a first answer.
    fn dismiss_members(&mut self) {
        let has_answer = self.common.account.has_answer();
        let count = self.participants.len();
        self.participants.retain(|participant| {
            let Some(member) = &participant.member else { return true };
            participant.end.is_none() && (!has_answer || member.improving > 0.0)
        });
        if self.participants.len() < count {
            await_freeing(&self.common.account.budget);
        }
    }

    fn replace_lead(&mut self) {
        let account = &self.common.account;
        let lead = &mut self.participants[0];
        let Some(end) = lead.end.take() else { return };
        let is_replaced = match end {
            End::GivesWay => !self.is_lead_asked_for,
            End::Stopped(stop) => stop == Stop::Memory,
        };
        if is_replaced && let Some(successor) = self.successors.pop() {
            *lead = Participant::new(successor, None, lead.seed);
            self.is_lead_asked_for = false;
            account.forget_place();
            await_freeing(&account.budget);
        } else if let End::Stopped(stop) = end {
            account.budget.halt(stop);
        }
    }
}

/// Waits, within the limits, until the memory of the searches that were dropped is free.
pub(super) fn await_freeing(budget: &Budget) {
    while is_disposing() && budget.check(Instant::now()).is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

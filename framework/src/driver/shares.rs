//! The rule by which `auto` shares its nodes.
//!
//! For each node of the lead's, a member earns its share. While the lead may yet finish a short proof,
//! that is held back. Once there is an answer it is scaled by what the member gains: it shrinks as the
//! member spends nodes without bettering its own answer or bound, and grows while the member is ahead.
//! A member that looks for cheaper answers also loses its share as the gap to the bound closes.

use crate::engine::{Common, Member, Results};
use crate::model::Goal;

/// Where the first answer ends the search, the lead's proof is of little use. The members get so many
/// times their shares, from the start.
const WITHOUT_PROOF: f64 = 3.0;
/// A member that has long gained nothing keeps this part of its share, since its next gain may be near.
const LEAST_KEPT: f64 = 1.0 / 16.0;
/// The factor for a member that holds the best answer or bound, and the lead does not.
const AHEAD: f64 = 8.0;
/// With an answer this share of its cost above the bound, a proof is far off. Below it, a proof costs
/// exponentially less, so the share falls steeply: with the cube, but no further than `LEAST_KEPT` squared.
const WIDE_GAP: f64 = 0.25;

/// What a search has done so far.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub results: Results,
    /// Its nodes when it last bettered its own answer or bound.
    nodes_at_gain: u64,
}

impl Record {
    pub const NEW: Record = Record { results: Results::NONE, nodes_at_gain: 0 };

    pub fn add(&mut self, turn: &Results) {
        let is_first = self.results.nodes == 0;
        let has_gained = turn.best > self.results.best || turn.ceiling < self.results.ceiling;
        self.results.add(turn);
        if is_first || has_gained {
            self.nodes_at_gain = self.results.nodes;
        }
    }
}

/// What the shares of all members depend on.
pub(super) struct Situation<'s> {
    pub common: &'s Common<'s>,
    pub lead: Results,
    /// Whether the user gave an answer to improve on.
    pub has_start: bool,
}

impl Situation<'_> {
    /// The nodes that a member earns for one of the lead's.
    pub fn share(&self, member: &Member, record: &Record) -> f64 {
        let account = &self.common.account;
        if account.has_answer() {
            let hope = if member.proves { 1.0 } else { self.room_for_better() };
            member.improving * self.released() * hope * self.gain(member, record)
        } else if account.is_content_with_any {
            member.seeking * WITHOUT_PROOF
        } else {
            member.seeking * self.released()
        }
    }

    /// Whether the search is after a good answer, more than after a proof.
    fn wants_answers(&self) -> bool {
        self.has_start || self.common.account.goal == Goal::MostPoints
    }

    /// The part of the shares that is no longer held back for a short proof.
    fn released(&self) -> f64 {
        if self.wants_answers() {
            return 1.0;
        }
        let nodes = self.common.account.budget.nodes();
        (nodes as f64 / self.common.schedule.short_proof as f64).min(1.0)
    }

    fn gain(&self, member: &Member, record: &Record) -> f64 {
        let account = &self.common.account;
        let own = &record.results;
        // A lead that seeks a proof often has no answer until its end, so to be ahead of it says nothing.
        let has_best_answer = self.wants_answers() && own.best >= account.merit();
        let has_best_bound = member.proves && own.ceiling <= account.ceiling();
        let is_ahead = has_best_answer && own.best > self.lead.best
            || has_best_bound && own.ceiling < self.lead.ceiling;
        let kept = (record.nodes_at_gain + 1) as f64 / (own.nodes + 1) as f64;
        kept.max(LEAST_KEPT) * if is_ahead { AHEAD } else { 1.0 }
    }

    fn room_for_better(&self) -> f64 {
        if self.wants_answers() {
            return 1.0;
        }
        let account = &self.common.account;
        let best = account.merit();
        let gap = account.ceiling().saturating_sub(best) as f64 / best.unsigned_abs().max(1) as f64;
        (gap / WIDE_GAP).powi(3).clamp(LEAST_KEPT * LEAST_KEPT, 1.0)
    }
}

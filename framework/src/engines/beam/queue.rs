//! The candidates that wait for one layer of a beam.

use std::cmp::Ordering;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::novelty;
use crate::engines::ranking::cut_off;
use crate::model::Meter;

/// The size of a queue's first block.
const FIRST_BYTES: usize = 1280;
const NONE: u32 = u32::MAX;

/// Where a state is kept: its layer, and its place there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub layer: u32,
    pub index: u32,
}

/// A state that is not built until it has made the cut: a parent and a move.
pub(super) struct Candidate<Move> {
    pub guide: f64,
    /// Its fingerprint, and a hash of its family or else the fingerprint again; 0 for none.
    pub fingerprint: u64,
    pub group: u64,
    pub parent: Place,
    /// Where its parts are among the queue's.
    pub parts: Range<u32>,
    pub mv: Move,
}

pub(super) struct Queue<Move> {
    pub candidates: Vec<Candidate<Move>>,
    pub parts: Vec<u32>,
    pub width: usize,
    /// The most candidates to keep of one family.
    kin: u32,
    /// The guide that a newcomer must beat, once the queue has overflowed.
    pub bar: Option<f64>,
}

impl<Move> Queue<Move> {
    pub fn new(width: usize, kin: u32) -> Self {
        Queue { candidates: Vec::new(), parts: Vec::new(), width, kin, bar: None }
    }

    /// Takes over the candidates of another thread.
    pub fn merge(mut self, other: Self) -> Self {
        let shift = self.parts.len() as u32;
        self.parts.extend(other.parts);
        self.candidates.extend(other.candidates.into_iter().map(|candidate| Candidate {
            parts: candidate.parts.start + shift..candidate.parts.end + shift,
            ..candidate
        }));
        self
    }

    /// Adds a candidate. Returns `false` if it had to drop some.
    #[inline]
    pub fn push(&mut self, candidate: Candidate<Move>, meter: &mut Meter) -> bool {
        // A small block may come from another thread's heap, and growing it would take that heap's lock.
        if self.candidates.capacity() == 0 {
            self.candidates.reserve(FIRST_BYTES.div_ceil(size_of::<Candidate<Move>>()));
        }
        let has_room = self.candidates.try_reserve(1).is_ok();
        if has_room {
            self.candidates.push(candidate);
        }
        has_room && self.candidates.len() < 2 * self.width + 8 || {
            self.trim(meter);
            false
        }
    }

    /// Keeps the best `width` candidates: of twins only the best, and of a family only the best few.
    /// Where they name parts, novel ones come first.
    pub fn trim(&mut self, meter: &mut Meter) {
        self.thin_out(meter);
        if !self.parts.is_empty() {
            self.keep_novel(meter);
        } else if self.candidates.len() >= self.width {
            let (bar, mut ties) =
                cut_off(self.candidates.iter().map(|it| it.guide).collect(), self.width);
            self.candidates.retain(|candidate| match candidate.guide.total_cmp(&bar) {
                Ordering::Equal => ties.checked_sub(1).map(|left| ties = left).is_some(),
                order => order.is_gt(),
            });
            self.bar = Some(bar);
        }
    }

    fn keep_novel(&mut self, meter: &mut Meter) {
        let entrants =
            Vec::from_iter(self.candidates.iter().map(|it| (it.guide, it.parts.clone())));
        let (is_kept, bar) = novelty::select(&entrants, &self.parts, self.width, meter);
        let (mut is_kept, mut parts) = (is_kept.into_iter(), Vec::with_capacity(self.parts.len()));
        self.candidates.retain(|_| is_kept.next() == Some(true));
        for Candidate { parts: Range { start, end }, .. } in &mut self.candidates {
            let first = parts.len() as u32;
            parts.extend_from_slice(&self.parts[*start as usize..*end as usize]);
            (*start, *end) = (first, parts.len() as u32);
        }
        (self.parts, self.bar) = (parts, bar.or(self.bar));
    }

    fn thin_out(&mut self, meter: &mut Meter) {
        let candidates = &mut self.candidates;
        // The kept candidates of a group form a list: its newest, and for each the next older one.
        let mut newest: HashTable<u32> = HashTable::with_capacity(candidates.len());
        let mut older: Vec<u32> = Vec::with_capacity(candidates.len());
        for index in 0..candidates.len() {
            if index % 1024 == 1023 && !meter.scanned(1 << 14) {
                break;
            }
            let Candidate { guide, fingerprint, group, .. } = candidates[index];
            let (kept, group_at) = (older.len() as u32, |at: &u32| candidates[*at as usize].group);
            let next = match newest.entry(group, |at| group_at(at) == group, group_at) {
                Entry::Vacant(entry) if group != 0 => {
                    entry.insert(kept);
                    NONE
                }
                Entry::Vacant(_) => NONE,
                Entry::Occupied(mut entry) => {
                    let members = std::iter::successors(Some(*entry.get()), |&at| {
                        Some(older[at as usize]).filter(|&at| at != NONE)
                    });
                    if let Some(rival) = rival(candidates, members, fingerprint, self.kin) {
                        if guide > candidates[rival].guide {
                            candidates.swap(index, rival);
                        }
                        continue;
                    }
                    std::mem::replace(entry.get_mut(), kept)
                }
            };
            candidates.swap(index, kept as usize);
            older.push(next);
        }
        candidates.truncate(older.len());
    }
}

/// Whom a newcomer must displace among the `members` of its group: its twin, or if there are `kin`
/// of them the worst.
#[inline]
fn rival<Move>(
    candidates: &[Candidate<Move>],
    members: impl Iterator<Item = u32>,
    fingerprint: u64,
    kin: u32,
) -> Option<usize> {
    let (mut worst, mut count) = (None::<usize>, 0);
    for at in members.map(|at| at as usize) {
        if fingerprint != 0 && candidates[at].fingerprint == fingerprint {
            return Some(at);
        } else if worst.is_none_or(|worst| candidates[at].guide < candidates[worst].guide) {
            worst = Some(at);
        }
        count += 1;
    }
    worst.filter(|_| count >= kin)
}

//! Choosing the candidates for one layer of a beam. It knows no move, so it is compiled only once.

use std::cmp::Ordering;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::novelty;
use crate::engine::ranking::cut_off;
use crate::model::Meter;

/// The size of the first block of candidates. A smaller one may come from another thread's heap, and
/// growing it would take that heap's lock.
const FIRST_BYTES: usize = 1280;
const NONE: u32 = u32::MAX;

/// Where a state is kept: its layer, and its place there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub layer: u32,
    pub index: u32,
}

/// A state that is not built until it has made the cut: a parent and a move.
pub(super) struct Candidate {
    pub guide: f64,
    /// Its fingerprint, and a hash of its family or else the fingerprint again; 0 for none.
    pub fingerprint: u64,
    pub group: u64,
    pub parent: Place,
    /// Where its parts are among the queue's.
    pub parts: Range<u32>,
    /// Where its move is among the queue's.
    pub mv: u32,
}

pub(super) struct Selection {
    pub candidates: Vec<Candidate>,
    pub parts: Vec<u32>,
    pub width: usize,
    /// The most candidates to keep of one family.
    kin: u32,
    /// The guide that a newcomer must beat, once the queue has overflowed.
    pub bar: Option<f64>,
}

impl Selection {
    pub fn new(width: usize, kin: u32) -> Self {
        let candidates = Vec::with_capacity(FIRST_BYTES.div_ceil(size_of::<Candidate>()));
        Selection { candidates, parts: Vec::new(), width, kin, bar: None }
    }

    /// Takes over the candidates of another thread, whose moves will follow so many `moves` of its own.
    pub fn merge(&mut self, other: Self, moves: u32) {
        let shift = self.parts.len() as u32;
        self.parts.extend(other.parts);
        self.candidates.extend(other.candidates.into_iter().map(|candidate| Candidate {
            parts: candidate.parts.start + shift..candidate.parts.end + shift,
            mv: candidate.mv + moves,
            ..candidate
        }));
    }

    /// Whether it is time to [`trim`](Selection::trim).
    #[inline]
    pub fn is_full(&self) -> bool {
        self.candidates.len() >= 2 * self.width + 8
    }

    /// The most promising candidate.
    pub fn best(&self) -> Option<&Candidate> {
        self.candidates.iter().max_by(|a, b| a.guide.total_cmp(&b.guide))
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
                Ordering::Equal if ties > 0 => {
                    ties -= 1;
                    true
                }
                order => order.is_gt(),
            });
            self.bar = Some(bar);
        }
    }

    fn keep_novel(&mut self, meter: &mut Meter) {
        let entrants =
            Vec::from_iter(self.candidates.iter().map(|it| (it.guide, it.parts.clone())));
        let (is_kept, bar) = novelty::select(&entrants, &self.parts, self.width, meter);
        let mut is_kept = is_kept.into_iter();
        let mut parts = Vec::with_capacity(self.parts.len());
        self.candidates.retain(|_| is_kept.next() == Some(true));
        for Candidate { parts: Range { start, end }, .. } in &mut self.candidates {
            let first = parts.len() as u32;
            parts.extend_from_slice(&self.parts[*start as usize..*end as usize]);
            *start = first;
            *end = parts.len() as u32;
        }
        self.parts = parts;
        self.bar = bar.or(self.bar);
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
            let kept = older.len() as u32;
            let group_at = |at: &u32| candidates[*at as usize].group;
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
fn rival(
    candidates: &[Candidate],
    members: impl Iterator<Item = u32>,
    fingerprint: u64,
    kin: u32,
) -> Option<usize> {
    let mut worst = None::<usize>;
    let mut count = 0;
    for at in members.map(|at| at as usize) {
        if fingerprint != 0 && candidates[at].fingerprint == fingerprint {
            return Some(at);
        } else if worst.is_none_or(|worst| candidates[at].guide < candidates[worst].guide) {
            worst = Some(at);
        }
        count += 1;
    }
    if count >= kin { worst } else { None }
}

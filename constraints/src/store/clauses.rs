//! Clauses, with two watched literals each: a clause is looked at only when one of those turns false.

use super::lists::Lists;
use super::{Conflict, Lit, Reason, Store};

/// The words before a clause's literals: its length, and its tag.
const HEADER: usize = 2;
/// In a tag, marks a learned clause. The rest is then its glue, and otherwise the number of its rule.
const LEARNED: u32 = 1 << 31;

#[derive(Clone, Default)]
pub(crate) struct Clauses {
    words: Vec<Lit>,
    watches: Lists<Watch>,
    pub learned: usize,
}

#[derive(Clone, Copy, Default)]
struct Watch {
    clause: u32,
    /// Another literal of the clause. While that holds, the clause need not be read.
    blocker: u32,
}

impl Clauses {
    /// Adds a clause of two literals or more, which is not yet watched.
    pub fn add(&mut self, lits: &[Lit], tag: u32) -> u32 {
        let clause = self.words.len() as u32;
        self.words.extend([Lit(lits.len() as u32), Lit(tag)]);
        self.words.extend_from_slice(lits);
        clause
    }

    /// Adds a clause, and watches its first two literals. Its `glue` is the number of choices that its
    /// literals stem from; without one it is never forgotten.
    pub fn learn(&mut self, lits: &[Lit], glue: Option<u32>) -> u32 {
        let clause = self.add(lits, glue.map_or(0, |glue| LEARNED | glue));
        self.watches.push(lits[0], Watch { clause, blocker: lits[1].0 });
        self.watches.push(lits[1], Watch { clause, blocker: lits[0].0 });
        self.learned += usize::from(glue.is_some());
        clause
    }

    #[inline]
    pub fn literals(&self, clause: u32) -> &[Lit] {
        &self.words[clause as usize + HEADER..][..self.words[clause as usize].index()]
    }

    pub fn tag(&self, clause: u32) -> u32 {
        self.words[clause as usize + 1].0
    }

    fn all(&self) -> impl Iterator<Item = u32> {
        let next =
            |&clause: &u32| Some(clause + HEADER as u32 + self.words.get(clause as usize)?.0);
        std::iter::successors(Some(0), next)
            .take_while(|&clause| (clause as usize) < self.words.len())
    }

    /// Watches the first two literals of each clause, and no others.
    pub fn watch_all(&mut self, literals: usize) {
        let mut entries = Vec::with_capacity(self.words.len() / 2);
        for clause in self.all() {
            let a = self.literals(clause)[0];
            let b = self.literals(clause)[1];
            entries.extend(
                [(a, b), (b, a)].map(|(lit, other)| (lit, Watch { clause, blocker: other.0 })),
            );
        }
        self.watches = Lists::new(literals, &entries, 1);
    }

    pub fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<Lit>() + self.watches.bytes()
    }
}

impl Store {
    /// Draws the consequences for the clauses that watch the literal that has just turned false.
    #[inline(always)]
    pub(super) fn visit_clauses(&mut self, falsified: Lit) -> Result<(), Conflict> {
        let Clauses { words, watches, .. } = &mut self.clauses;
        let values = &mut self.values;
        let span = watches.spans[falsified.index()];
        let mut next = span.start as usize;
        let mut end = (span.start + span.length) as usize;
        let mut result = Ok(());
        while next < end {
            let Watch { clause, blocker } = watches.items[next];
            if values.is_true(Lit(blocker)) {
                next += 1;
                continue;
            }
            let length = words[clause as usize].index();
            let lits = &mut words[clause as usize + HEADER..][..length];
            let other = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
            let watch = Watch { clause, blocker: other.0 };
            if !values.is_true(other) {
                if let Some(place) = (2..length).find(|&place| !values.is_true(!lits[place])) {
                    lits[0] = other;
                    lits[1] = lits[place];
                    lits[place] = falsified;
                    watches.push(lits[1], watch);
                    end -= 1;
                    watches.items[next] = watches.items[end];
                    continue;
                }
                result = values.assign(other, Reason::Clause(clause));
                if result.is_err() {
                    break;
                }
            }
            watches.items[next] = watch;
            next += 1;
        }
        watches.spans[falsified.index()].length = end as u32 - span.start;
        result
    }

    /// At the root, once all consequences are drawn: drops the clauses that hold and the literals that
    /// are false. Of the learned clauses it keeps at most `most`: those with little glue, and the newest.
    pub fn tidy(&mut self, most: usize) {
        let old = std::mem::take(&mut self.clauses);
        let values = &self.values;
        let rank = |clause: u32| (old.tag(clause), !clause);
        let mut learned = Vec::from_iter(old.all().map(rank).filter(|rank| rank.0 >= LEARNED));
        let bar = (most < learned.len()).then(|| *learned.select_nth_unstable(most).1);
        let mut open = Vec::new();
        for clause in old.all().filter(|&clause| bar.is_none_or(|bar| rank(clause) < bar)) {
            if !old.literals(clause).iter().any(|&lit| values.is_true(lit)) {
                open.clear();
                open.extend(old.literals(clause).iter().filter(|&&lit| values.is_open(lit)));
                self.clauses.add(&open, old.tag(clause));
                self.clauses.learned += usize::from(old.tag(clause) >= LEARNED);
            }
        }
        self.clauses.watch_all(2 * values.variables());
    }
}

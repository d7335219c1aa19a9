//! Tables of where two boxes, or three, can no longer all reach goals, even with the others gone.

use gridseek::grid::{CellSet, Direction};
use gridseek::tables::{Abstraction, DistanceTable, Workshop};
use gridseek::{Error, Meter};
use smallvec::SmallVec;

use crate::level::Level;
use crate::position::Push;

const MAX_STATES: usize = 1 << 24;
/// About twelve states are filled in while a search makes one push. But a search starts anew with a
/// table, so it waits longer for one.
const STATES_A_NODE: usize = 3;

/// The ways to choose `k` of `n`.
#[inline]
fn choose(n: usize, k: usize) -> usize {
    (0..k).fold(1, |ways, taken| ways * n.saturating_sub(taken) / (taken + 1))
}

/// The sets of `K` among `cells`, in the order of their numbers.
fn sets<const K: usize>(cells: &[usize]) -> Vec<[u16; K]> {
    let mut places = std::array::from_fn::<_, K, _>(|at| at);
    let mut sets = Vec::new();
    while places[K - 1] < cells.len() {
        sets.push(places.map(|place| cells[place] as u16));
        let raised = (0..K - 1).find(|&at| places[at] + 1 < places[at + 1]).unwrap_or(K - 1);
        places[raised] += 1;
        for (at, place) in places[..raised].iter_mut().enumerate() {
            *place = at;
        }
    }
    sets
}

/// The level with `K` boxes. The player stands beside one of them, as it does after any push. States
/// are numbered by the set of boxes among the live cells, then by that box, and then by the side.
struct Few<'a, const K: usize> {
    level: &'a Level,
    /// Each cell's place among the live ones.
    places: &'a [u16],
    sets: Vec<[u16; K]>,
    /// The states of one set and one region form a ring. For each, the next one's place in its set.
    rings: Vec<u8>,
}

impl<const K: usize> Few<'_, K> {
    /// The first state of some boxes, which are in order.
    fn first_state(&self, boxes: &[usize; K]) -> usize {
        4 * K * (0..K).map(|at| choose(self.places[boxes[at]].into(), at + 1)).sum::<usize>()
    }

    /// The boxes of a state, the one beside the player, and the side.
    fn parts(&self, state: usize) -> ([usize; K], usize, Direction) {
        let boxes = self.sets[state / (4 * K)].map(usize::from);
        (boxes, boxes[state / 4 % K], Direction::ALL[state % 4])
    }

    fn free(&self, boxes: &[usize; K]) -> CellSet {
        let mut free = self.level.floor.clone();
        for &cell in boxes.iter() {
            free.remove(cell);
        }
        free
    }

    /// Fills in the rings, unless the search stops first.
    fn link_regions(&mut self, meter: &mut Meter) -> Option<()> {
        for number in 0..self.sets.len() {
            let boxes = self.sets[number].map(usize::from);
            let first = 4 * K * number;
            let mut free = self.free(&boxes);
            for state in first..first + 4 * K {
                let (_, moved, side) = self.parts(state);
                if free.contains(self.level.step(moved, side)) {
                    let region = free.flood(self.level.step(moved, side), self.level.columns);
                    free -= &region;
                    let ring = SmallVec::<[usize; 12]>::from_iter(self.states_in(boxes, region));
                    for at in 0..ring.len() {
                        self.rings[ring[at]] = (ring[(at + 1) % ring.len()] - first) as u8
                    }
                }
            }
            if !meter.scanned(self.level.cells) {
                return None;
            }
        }
        Some(())
    }

    /// The states of `boxes` in which the player stands in `region`.
    fn states_in(&self, boxes: [usize; K], region: CellSet) -> impl Iterator<Item = usize> {
        let first = self.first_state(&boxes);
        let level = self.level;
        let is_in = move |slot: &usize| {
            region.contains(level.step(boxes[slot / 4], Direction::ALL[slot % 4]))
        };
        (0..4 * K).filter(is_in).map(move |slot| first + slot)
    }
}

impl<const K: usize> Abstraction for Few<'_, K> {
    fn identity(&self) -> Option<String> {
        None
    }

    fn states(&self) -> usize {
        4 * K * self.sets.len()
    }

    fn goals(&self) -> Vec<usize> {
        let level = self.level;
        let of_set = |set: &[u16; K]| {
            let boxes = set.map(usize::from);
            let free = self.free(&set.map(usize::from));
            self.states_in(
                boxes,
                if level.is_pulling { free.flood(level.player, level.columns) } else { free },
            )
        };
        sets::<K>(&Vec::from_iter(level.goals.iter())).iter().flat_map(of_set).collect()
    }

    /// The player has walked here, or has just moved this box. Only reaching a goal matters, so all is free.
    fn predecessors(&self, state: usize, mut visit: impl FnMut(usize, bool)) {
        let level = self.level;
        let (mut boxes, moved, side) = self.parts(state);
        visit(state - state % (4 * K) + usize::from(self.rings[state]), false);
        let player = level.step(moved, side);
        let origin = if level.is_pulling { level.step(moved, side.opposite()) } else { player };
        let needed = if level.is_pulling { origin } else { level.step(player, side) };
        if level.floor.contains(needed) && !boxes.contains(&needed) {
            boxes[state / 4 % K] = origin;
            boxes.sort_unstable();
            let place = boxes.iter().take_while(|&&cell| cell != origin).count();
            visit(self.first_state(&boxes) + 4 * place + side as usize, false);
        }
    }
}

pub(crate) struct Groups<const K: usize> {
    places: Vec<u16>,
    live: usize,
    /// For a box that has just moved and the player's side of it, and for three also a second box:
    /// the cells at which one more makes the group dead.
    fatal: Vec<CellSet>,
}

impl<const K: usize> Groups<K> {
    /// What the table costs in nodes, if it is of use and not too large.
    pub fn cost(level: &Level) -> Option<u64> {
        let states = 4 * K * choose(level.live.len(), K);
        (level.start.len() > K && states <= MAX_STATES).then_some((states / STATES_A_NODE) as u64)
    }

    /// The table, unless it would have no [cost](Groups::cost).
    pub fn new(level: &Level, workshop: &mut Workshop) -> Result<Option<Self>, Error> {
        if Self::cost(level).is_none() {
            return Ok(None);
        }
        let live = Vec::from_iter(level.live.iter());
        let mut places = vec![0; level.cells];
        for (place, &cell) in (0..).zip(&live) {
            places[cell] = place;
        }
        let count = 4 * live.len().pow(K as u32 - 1);
        let of_sets = 6 * K * choose(live.len(), K) + 32 * K * choose(level.goals.len(), K);
        workshop.hold(of_sets + count * (size_of::<CellSet>() + level.floor.heap_bytes()))?;
        let mut few = Few::<K> { level, places: &places, sets: sets(&live), rings: Vec::new() };
        few.rings = vec![0; few.states()];
        few.link_regions(workshop.meter()).ok_or(Error::Stopped)?;
        let table = workshop.table(&few)?;

        let mut groups = Groups {
            places: places.clone(),
            live: live.len(),
            fatal: vec![level.nothing(); count],
        };
        for state in
            (0..few.states()).filter(|&state| table.get(state) == DistanceTable::UNREACHABLE)
        {
            if !workshop.meter().scanned(8) {
                return Err(Error::Stopped);
            }
            let (boxes, moved, side) = few.parts(state);
            let [second, last] = [1, K - 1].map(|further| boxes[(state / 4 + further) % K]);
            let entry = groups.entry(moved, side, second);
            groups.fatal[entry].insert(last);
        }
        Ok(Some(groups))
    }

    #[inline]
    fn entry(&self, moved: usize, side: Direction, second: usize) -> usize {
        let first = 4 * usize::from(self.places[moved]) + side as usize;
        if K == 2 { first } else { first * self.live + usize::from(self.places[second]) }
    }

    /// Whether `push` makes a dead group with some of `boxes`, which stand as they did before it.
    #[inline]
    pub fn is_fatal(&self, level: &Level, boxes: &CellSet, push: &Push) -> bool {
        let to = usize::from(push.to);
        let mut others = boxes.clone();
        others.remove(push.from.into());
        let is_side = |&side: &Direction| level.step(to, side) == push.player.into();
        let Some(side) = Direction::ALL.into_iter().find(is_side) else { return false };
        if !level.live.contains(to) {
            return false;
        }
        let is_dead = |second| self.fatal[self.entry(to, side, second)].meets(&others);
        if K == 2 {
            is_dead(to)
        } else {
            others.iter().any(|second| level.live.contains(second) && is_dead(second))
        }
    }
}

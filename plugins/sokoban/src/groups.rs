//! Tables of where two boxes, or three, can no longer all reach goals, even with the others gone.

use gridseek::Error;
use gridseek::grid::Direction;
use gridseek::tables::{Abstraction, DistanceTable, Workshop};

use crate::level::Level;

const MAX_STATES: usize = 1 << 25;
/// The states that are filled in while a search makes one push.
const STATES_A_NODE: usize = 16;

/// Numbers the states: by the set of `K` boxes among the live cells, and then by the player on the floor.
struct Numbering<const K: usize> {
    floor: Vec<usize>,
    /// Each cell's place among the live cells, and on the floor.
    places: Vec<(Option<u16>, u16)>,
}

/// The ways to choose `k` of `n`.
#[inline]
fn choose(n: usize, k: usize) -> usize {
    (0..k).fold(1, |ways, taken| ways * n.saturating_sub(taken) / (taken + 1))
}

/// The sets of `K` among `cells`, in the order of their numbers.
fn sets<const K: usize>(cells: &[usize]) -> Vec<[u16; K]> {
    let (mut places, mut sets) = (std::array::from_fn::<_, K, _>(|at| at), Vec::new());
    while places[K - 1] < cells.len() {
        sets.push(places.map(|place| cells[place] as u16));
        let raised = (0..K - 1).find(|&at| places[at] + 1 < places[at + 1]).unwrap_or(K - 1);
        places[raised] += 1;
        (0..raised).for_each(|at| places[at] = at);
    }
    sets
}

impl<const K: usize> Numbering<K> {
    #[inline]
    fn state(&self, mut boxes: [usize; K], player: usize) -> Option<usize> {
        boxes.sort_unstable();
        let term = |at: usize| Some(choose(self.places[boxes[at]].0?.into(), at + 1));
        Some(
            (0..K).map(term).sum::<Option<usize>>()? * self.floor.len()
                + usize::from(self.places[player].1),
        )
    }
}

struct Few<'a, const K: usize> {
    level: &'a Level,
    numbering: &'a Numbering<K>,
    sets: Vec<[u16; K]>,
}

impl<const K: usize> Abstraction for Few<'_, K> {
    fn identity(&self) -> Option<String> {
        None
    }

    fn states(&self) -> usize {
        self.sets.len() * self.numbering.floor.len()
    }

    fn goals(&self) -> Vec<usize> {
        let Few { level, numbering, .. } = self;
        let players = if level.is_pulling { &[level.player][..] } else { &numbering.floor };
        let of_set = |boxes: [usize; K]| {
            players
                .iter()
                .filter(move |at| !boxes.contains(at))
                .filter_map(move |&at| numbering.state(boxes, at))
        };
        sets::<K>(&Vec::from_iter(level.goals.iter()))
            .iter()
            .flat_map(|set| of_set(set.map(usize::from)))
            .collect()
    }

    /// The player takes a step back, and undoes a push or a pull. Only reaching a goal matters, so all is free.
    fn predecessors(&self, state: usize, mut visit: impl FnMut(usize, bool)) {
        let Few { level, numbering, sets } = self;
        let (set, place) = (state / numbering.floor.len(), state % numbering.floor.len());
        let (boxes, player) = (sets[set].map(usize::from), numbering.floor[place]);
        let is_free = |cell| level.floor.contains(cell) && !boxes.contains(&cell);
        for way in Direction::ALL {
            let back = level.step(player, way.opposite());
            if is_free(back) {
                visit(state - place + usize::from(numbering.places[back].1), false);
            }
            let (moved, origin, has_room) = match level.is_pulling {
                false => (level.step(player, way), player, is_free(back)),
                true => (back, level.step(back, way.opposite()), true),
            };
            if has_room && boxes.contains(&moved) && is_free(origin) {
                let before = numbering
                    .state(boxes.map(|cell| if cell == moved { origin } else { cell }), back);
                before.into_iter().for_each(|before| visit(before, false));
            }
        }
    }
}

pub(crate) struct Groups<const K: usize> {
    numbering: Numbering<K>,
    table: DistanceTable,
}

impl<const K: usize> Groups<K> {
    /// What the table costs in nodes, if it is of use and not too large.
    pub fn cost(level: &Level) -> Option<u64> {
        let states = choose(level.live.len(), K).saturating_mul(level.floor.len());
        (level.start.len() > K && states <= MAX_STATES).then_some((states / STATES_A_NODE) as u64)
    }

    /// The table, unless it would have no [cost](Groups::cost).
    pub fn new(level: &Level, workshop: &mut Workshop) -> Result<Option<Self>, Error> {
        if Self::cost(level).is_none() {
            return Ok(None);
        }
        let (live, floor) = (Vec::from_iter(level.live.iter()), Vec::from_iter(level.floor.iter()));
        let mut places = vec![(None, 0); level.cells];
        (0..).zip(&live).for_each(|(place, &cell)| places[cell].0 = Some(place));
        (0..).zip(&floor).for_each(|(place, &cell)| places[cell].1 = place);
        let numbering = Numbering { floor, places };
        workshop.hold(
            2 * K * choose(live.len(), K)
                + 8 * choose(level.goals.len(), K) * numbering.floor.len(),
        )?;
        let table = workshop.table(&Few { level, numbering: &numbering, sets: sets(&live) })?;
        Ok(Some(Groups { numbering, table }))
    }

    #[inline]
    pub fn is_dead(&self, boxes: [usize; K], player: usize) -> bool {
        self.numbering
            .state(boxes, player)
            .is_some_and(|at| self.table.get(at) == DistanceTable::UNREACHABLE)
    }
}

//! A distance table for two boxes and the player, with the other boxes gone.

use gridseek::Error;
use gridseek::grid::Direction;
use gridseek::tables::{Abstraction, DistanceTable, Workshop};

use crate::level::Level;
use crate::plain::Game;

const MAX_STATES: u64 = 1 << 25;
/// The states that are filled in while a search makes one push.
const STATES_A_NODE: u64 = 32;

/// Numbers the states: by the two boxes among the live cells, and then by the player on the floor.
struct Numbering {
    live: Vec<usize>,
    floor: Vec<usize>,
    /// Each cell's place in those lists.
    places: Vec<(Option<u16>, u16)>,
}

impl Numbering {
    #[inline]
    fn state(&self, boxes: [usize; 2], player: usize) -> Option<usize> {
        let (a, b) = (self.places[boxes[0]].0?, self.places[boxes[1]].0?);
        let pair = usize::from(a.min(b)) * self.live.len() + usize::from(a.max(b));
        Some(pair * self.floor.len() + usize::from(self.places[player].1))
    }
}

struct TwoBoxes<'a>(&'a Level, &'a Numbering);

impl Abstraction for TwoBoxes<'_> {
    fn identity(&self) -> Option<String> {
        None
    }

    fn states(&self) -> usize {
        self.1.live.len().pow(2) * self.1.floor.len()
    }

    fn goals(&self) -> Vec<usize> {
        let TwoBoxes(Level { goals, .. }, numbering) = self;
        let pairs = goals
            .iter()
            .flat_map(|a| goals.iter().take_while(move |&b| b < a).map(move |b| [a, b]));
        let players =
            |boxes: [usize; 2]| numbering.floor.iter().filter(move |at| !boxes.contains(at));
        pairs
            .flat_map(|boxes| players(boxes).filter_map(move |&at| numbering.state(boxes, at)))
            .collect()
    }

    /// The player steps back for free, and pays if it pulls a box along.
    fn predecessors(&self, state: usize, mut visit: impl FnMut(usize, bool)) {
        let TwoBoxes(level, numbering @ Numbering { live, floor, .. }) = self;
        let (pair, player) = (state / floor.len(), floor[state % floor.len()]);
        let boxes = [live[pair / live.len()], live[pair % live.len()]];
        for way in Direction::ALL {
            let (back, ahead) = (level.step(player, way.opposite()), level.step(player, way));
            if level.floor.contains(back) && !boxes.contains(&back) {
                let pulled = boxes.map(|cell| if cell == ahead { player } else { cell });
                for (before, is_pull) in [(boxes, false), (pulled, true)] {
                    if is_pull == (before != boxes)
                        && let Some(state) = numbering.state(before, back)
                    {
                        visit(state, is_pull);
                    }
                }
            }
        }
    }
}

pub(crate) struct Pairs {
    numbering: Numbering,
    table: DistanceTable,
}

impl Pairs {
    /// What the table costs in nodes, if it is of use and not too large.
    pub fn cost(game: &Game) -> Option<u64> {
        let count = |cells: &[bool]| cells.iter().filter(|&&is_set| is_set).count() as u64;
        let states = count(game.inside().cells()).pow(3);
        (count(game.boxes.cells()) > 2 && states <= MAX_STATES).then_some(states / STATES_A_NODE)
    }

    pub fn new(level: &Level, workshop: &mut Workshop) -> Result<Self, Error> {
        let (live, floor) = (Vec::from_iter(level.live.iter()), Vec::from_iter(level.floor.iter()));
        let mut places = vec![(None, 0); level.cells];
        (0..).zip(&live).for_each(|(place, &cell)| places[cell].0 = Some(place));
        (0..).zip(&floor).for_each(|(place, &cell)| places[cell].1 = place);
        let numbering = Numbering { live, floor, places };
        Ok(Pairs { table: workshop.table(&TwoBoxes(level, &numbering))?, numbering })
    }

    #[inline]
    pub fn is_dead(&self, boxes: [usize; 2], player: usize) -> bool {
        self.numbering
            .state(boxes, player)
            .is_some_and(|at| self.table.get(at) == DistanceTable::UNREACHABLE)
    }
}

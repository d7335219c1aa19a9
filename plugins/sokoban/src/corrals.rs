//! Corrals: floor that boxes fence off from the player.
//!
//! Take a corral that still needs work: a box of its fence is off its goal, or a goal inside it is
//! empty. Every answer pushes a box of the fence some time. Suppose that each push that could be the
//! first such one goes into the corral, and can be made now. Then it only makes room for the pushes
//! before it, so it can come first, and all other pushes can wait. (This is known as a PI-corral.)

use gridseek::grid::{CellSet, Direction};

use crate::level::Level;

/// The fence of such a corral with the fewest ways to push into it, and their number.
pub(crate) fn most_pressing(
    level: &Level,
    boxes: &CellSet,
    region: &CellSet,
) -> Option<(CellSet, usize)> {
    let mut beyond = level.free(boxes);
    beyond -= region;
    let mut untried = beyond.clone();
    let mut best = None::<(CellSet, usize)>;
    while let Some(seed) = { untried.iter().next() } {
        let nothing = CellSet::of(level.cells, []);
        let mut corral = Corral {
            level,
            boxes,
            region,
            beyond: &beyond,
            floor: nothing.clone(),
            fence: nothing,
        };
        corral.take_in(seed);
        untried -= &corral.floor;
        if let Some(ways_in) =
            corral.close().filter(|&ways| best.as_ref().is_none_or(|it| ways < it.1))
        {
            best = Some((corral.fence, ways_in));
        }
    }
    best
}

struct Corral<'a> {
    level: &'a Level,
    boxes: &'a CellSet,
    /// The free floor that the player can reach, and that which it cannot.
    region: &'a CellSet,
    beyond: &'a CellSet,
    floor: CellSet,
    fence: CellSet,
}

impl Corral<'_> {
    /// Adds a box, or a cell beyond the player's reach with all the floor and boxes that touch it.
    fn take_in(&mut self, cell: usize) {
        if self.boxes.contains(cell) {
            return self.fence.insert(cell);
        }
        self.floor |= &self.beyond.flood(cell, self.level.columns);
        self.fence |= &self.level.touching(self.boxes, &self.floor);
    }

    /// Grows until it is a corral as described above, and returns the ways into it, if it can.
    fn close(&mut self) -> Option<usize> {
        let level = self.level;
        'growing: loop {
            let mut ways_in = 0;
            for cell in self.fence.clone().iter() {
                for way in Direction::ALL {
                    let from = level.step(cell, way.opposite());
                    let to = level.step(cell, way);
                    let has_footing = level.floor.contains(from)
                        && !self.floor.contains(from)
                        && !self.fence.contains(from);
                    if !has_footing || !level.live.contains(to) || self.fence.contains(to) {
                        continue;
                    }
                    match (self.region.contains(from), self.region.contains(to)) {
                        (true, true) => return None,
                        (true, false) if self.floor.contains(to) => {
                            ways_in += 1;
                            continue;
                        }
                        (true, false) => self.take_in(to),
                        (false, _) => self.take_in(from),
                    }
                    continue 'growing;
                }
            }
            let needs_work = self.fence.iter().any(|cell| !level.goals.contains(cell))
                || level.goals.iter().any(|goal| self.floor.contains(goal));
            return needs_work.then_some(ways_in);
        }
    }
}

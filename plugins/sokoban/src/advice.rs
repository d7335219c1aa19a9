//! What `explore` is told of a position: how far it has come along a plan, and its long moves.

use std::sync::Arc;

use gridseek::grid::CellSet;
use gridseek::{Context, Meter, Survey};

use crate::fence::Fences;
use crate::frozen::Freezing;
use crate::level::Level;
use crate::look::{Look, advise};
use crate::plan::Plan;
use crate::position::{Position, Push};
use crate::travel::{Arrival, Travel};

/// On a larger floor, finding the hotspots would cost more than they save.
const MAX_HOTSPOT_FLOOR: usize = 1024;

/// One thread's plan and working space.
#[derive(Default)]
pub struct Adviser {
    plan: Option<(usize, Plan)>,
    /// For each cell, where another box would cut one here off from the goals.
    blockers: Vec<CellSet>,
    travel: Travel,
    looks: Vec<Look>,
    /// For each cell, the step of the plan that a box there would complete.
    completes: Vec<u16>,
}

/// The boxes that wait, once some step of the plan is done.
struct Waiting {
    look: Look,
    /// The cells at which a box would bar one of them, and those of them that stand elsewhere.
    hot: CellSet,
    cool: CellSet,
}

impl Adviser {
    pub(crate) fn survey(
        level: &Arc<Level>,
        position: &Position,
        context: &mut Context<Adviser>,
        survey: &mut Survey<Push>,
    ) {
        let Context { scratch: adviser, meter, workspace, .. } = context;
        if adviser.prepare(level, survey.round, meter).is_none() {
            return;
        }
        let Adviser { plan: Some((_, plan)), blockers, travel, looks, completes } = adviser else {
            return;
        };
        let waiting = |boxes: &CellSet, step: usize| {
            let waiting = boxes.without(&plan.steps[step]);
            let mut hot = level.nothing();
            for cells in waiting.iter().filter_map(|cell| blockers.get(cell)) {
                hot |= cells;
            }
            let look = Look {
                progress: step as i32,
                strays: (waiting.len() - waiting.shared_with(&plan.waiting_room[step])) as i32,
                hotspots: waiting.shared_with(&hot) as i32,
                distance: waiting.iter().map(|cell| i32::from(level.nearest[cell])).sum(),
                ..Look::default()
            };
            Waiting { look, cool: waiting.without(&hot), hot }
        };
        let boxes = &position.boxes;
        let open = level.free(&position.boxes);
        let region = position.region(level);
        // The steps that are done or lack one box, each with the cell of that.
        let near = plan
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.len() <= step.shared_with(boxes) + 1);
        let near = Vec::from_iter(
            near.map(|(number, step)| (number, step, step.without(boxes).iter().next())),
        );
        let done = near.iter().rfind(|step| step.2.is_none()).map_or(0, |step| step.0);
        let rooms = level.rooms(open.clone()).count() as i32;
        let here = Look { rooms, room: region.len() as i32, ..waiting(boxes, done).look };

        looks.clear();
        for from in level.touching(boxes, &region).iter() {
            let mut others = boxes.clone();
            let mut base = 0;
            others.remove(from);
            completes.fill(0);
            for &(number, step, missing) in &near {
                match (step.contains(from), missing) {
                    (false, None) => base = number,
                    (false, Some(cell)) => completes[cell] = number as u16,
                    (true, None) => completes[from] = number as u16,
                    (true, Some(_)) => {}
                }
            }
            let Waiting { look: rest, hot, cool } = waiting(&others, base);
            let freezing = workspace.get::<Freezing>();
            let steps =
                travel.each(level, (from, false), [&open, &region, &level.live], |arrival| {
                    let Arrival { push, room, rooms: more } = arrival;
                    let to = usize::from(push.to);
                    others.insert(to);
                    let is_crowded = level.neighbours(to).iter().any(|&next| others.contains(next));
                    if !is_crowded || !freezing.is_dead(level, &others, to) {
                        let look = match usize::from(completes[to]) {
                            step if step > base => waiting(&others, step).look,
                            _ => Look {
                                strays: rest.strays
                                    + i32::from(!plan.waiting_room[base].contains(to)),
                                hotspots: rest.hotspots
                                    + i32::from(hot.contains(to))
                                    + blockers.get(to).map_or(0, |it| it.shared_with(&cool)) as i32,
                                distance: rest.distance + i32::from(level.nearest[to]),
                                ..rest
                            },
                        };
                        let look = Look { rooms: rooms + more, room: room.into(), ..look };
                        looks.push(look);
                        survey.moves.push(look.of(push));
                    }
                    others.remove(to);
                });
            if !meter.work(steps / 48 + 1) || survey.moves.len() >= survey.most_moves {
                break;
            }
        }
        advise(here, looks, &mut survey.moves, |push| {
            let mut next = position.clone();
            next.play(level, push);
            !meter.work(2) || !workspace.get::<Fences>().is_sealed(level, &next, push.to.into())
        });
        survey.moves.retain(|advice| advice.rank > i64::MIN);
        survey.features = [here.progress, -here.rooms, -here.strays];
    }

    /// Makes the plan of this `round`, unless the search stops first.
    fn prepare(&mut self, level: &Level, round: usize, meter: &mut Meter) -> Option<()> {
        if self.plan.as_ref().is_some_and(|plan| plan.0 == round) {
            return Some(());
        }
        self.completes.resize(level.cells, 0);
        if self.blockers.is_empty() && level.floor.len() <= MAX_HOTSPOT_FLOOR {
            self.blockers = self.find_blockers(level, meter)?;
        }
        self.plan = Some((round, Plan::new(level, round, meter)?));
        Some(())
    }

    /// One goal stands for all.
    fn find_blockers(&mut self, level: &Level, meter: &mut Meter) -> Option<Vec<CellSet>> {
        let goal = (level.goals.iter().next()?, true);
        let mut blockers = vec![level.nothing(); level.cells];
        let feeding = self.travel.range(level, goal, &level.floor);
        for blocker in level.live.without(&level.goals).iter() {
            let mut open = level.floor.clone();
            open.remove(blocker);
            let cut_off = feeding.without(&self.travel.range(level, goal, &open));
            for cell in cut_off.iter().filter(|&cell| cell != blocker) {
                blockers[cell].insert(blocker);
            }
            if !meter.work(level.cells as u64 / 64) {
                return None;
            }
        }
        Some(blockers)
    }
}

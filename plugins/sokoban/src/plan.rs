//! A plan of the order in which to fill the goals.
//!
//! It is found backward, by an inner search: boxes are pulled off the goals, and vanish when they reach
//! a cell where a box starts. Read from its end, that line fills the goals without blocking any.

use std::sync::Arc;

use gridseek::engines::Explore;
use gridseek::grid::CellSet;
use gridseek::{Context, Goal, Meter, Next, Objective, Problem, Score, Search, State, Survey};

use crate::level::Level;
use crate::look::{Look, advise};
use crate::position::{ANYWHERE, Position, Push};
use crate::travel::{Arrival, Travel};

/// The nodes of the inner search, in the first rounds. They double with every fourth.
const NODES: u64 = 60_000;

pub(crate) struct Plan {
    /// The boxes that stand in their places after each step, from none to all.
    pub steps: Vec<CellSet>,
    /// For each step, the cells from which the other boxes can still follow the plan.
    pub waiting_room: Vec<CellSet>,
}

impl Plan {
    /// The plan for a `round`, unless the search stops first. Rounds differ in where boxes vanish, and
    /// in how far ahead the waiting room looks.
    pub fn new(level: &Level, round: usize, meter: &mut Meter) -> Option<Self> {
        let (has_one_basin, looks_at_last) =
            [(false, false), (true, true), (true, false), (false, true)][round % 4];
        let mut travel = Travel::default();
        let backward = level.backward();
        let loose = level.start.without(&level.goals);
        let sinks =
            if has_one_basin { largest_basin(level, &loose, &mut travel, meter)? } else { loose };
        let mut unpacking = Unpacking(Position::start(&backward));
        let task = Arc::new(Task { level: Level { counts_steps: false, ..backward }, sinks });
        let search = Search::new(Explore).nodes(NODES << (round / 4).min(4));
        let outcome = meter
            .search(&search, &Problem::new(task.clone(), unpacking.clone(), Cleared, ()))
            .ok()?;

        let mut steps = vec![level.goals.clone()];
        for pull in outcome.moves.iter().flatten() {
            unpacking.apply(&task, pull);
            steps.push(unpacking.0.boxes.clone());
        }
        steps.extend((!unpacking.0.boxes.is_empty()).then(|| level.nothing()));
        steps.reverse();
        let mut waiting_room = vec![level.nothing(); steps.len()];
        for step in (0..steps.len() - 1).rev() {
            let now = &steps[step];
            let next = &steps[step + 1];
            let mut room = waiting_room[step + 1].clone();
            if !looks_at_last || room.is_empty() && next.len() > now.len() {
                let mut staying = now.clone();
                staying &= next;
                for to in next.without(now).iter() {
                    room |= &travel.range(level, (to, true), &level.free(&staying));
                    if !meter.work(level.cells as u64 / 64) {
                        return None;
                    }
                }
            }
            waiting_room[step] = room;
        }
        meter.look().then_some(Plan { steps, waiting_room })
    }
}

/// The most `loose` boxes that can all reach each other's cells while the goals are full.
fn largest_basin(
    level: &Level,
    loose: &CellSet,
    travel: &mut Travel,
    meter: &mut Meter,
) -> Option<CellSet> {
    let open = level.free(&level.goals);
    let mut most = 0;
    let mut sinks = loose.clone();
    for cell in loose.iter() {
        let mut basin = travel.range(level, (cell, true), &open);
        basin &= &level.start;
        if basin.len() > most {
            most = basin.len();
            basin &= &travel.range(level, (cell, false), &open);
            sinks = basin;
        }
        if !meter.work(level.cells as u64 / 64) {
            return None;
        }
    }
    Some(sinks)
}

struct Task {
    /// Seen backward.
    level: Level,
    sinks: CellSet,
}

#[derive(Clone)]
struct Unpacking(Position);

impl Unpacking {
    /// Two points for each box that is gone, and one for each goal that is free.
    fn progress(&self, level: &Level) -> i32 {
        (3 * level.start.len() - 2 * self.0.boxes.len() - self.0.boxes.shared_with(&level.start))
            as i32
    }
}

impl State for Unpacking {
    type Rules = Arc<Task>;
    type Scratch = (Travel, Vec<Look>);
    type Move = Push;
    type Cursor = ();
    type Undo = Self;
    type Key = (CellSet, u16);

    fn cursor(&self, _: &Arc<Task>) {}

    /// It has only the long moves of its survey.
    fn next(&self, _: &Arc<Task>, (): &mut (), _: &mut Context<Self::Scratch>) -> Next<Push> {
        Next::Partial
    }

    fn apply(&mut self, task: &Arc<Task>, pull: &Push) -> Self {
        let before = self.clone();
        self.0.boxes.remove(pull.from.into());
        if !task.sinks.contains(pull.to.into()) {
            self.0.boxes.insert(pull.to.into());
        }
        self.0.place_player(&task.level, pull.player.into());
        before
    }

    fn undo(&mut self, _: &Arc<Task>, _: &Push, before: Self) {
        *self = before;
    }

    fn key(&self, _: &Arc<Task>) -> Option<Self::Key> {
        Some((self.0.boxes.clone(), self.0.player))
    }

    fn survey(
        &self,
        task: &Arc<Task>,
        context: &mut Context<Self::Scratch>,
        survey: &mut Survey<Push>,
    ) -> bool {
        let Task { level, sinks } = &**task;
        let (travel, looks) = &mut context.scratch;
        let open = level.free(&self.0.boxes);
        let region = self.0.region(level);
        let progress = self.progress(level);
        let rooms = level.rooms(open.clone()).count() as i32;
        let room = if self.0.player == ANYWHERE { 0 } else { region.len() as i32 };
        let here = Look { progress, rooms, room, ..Look::default() };
        looks.clear();
        for from in level.touching(&self.0.boxes, &region).iter() {
            let lifted = progress + i32::from(level.start.contains(from));
            let mut emptied = None;
            let steps =
                travel.each(level, (from, true), [&open, &region, &level.live], |arrival| {
                    let Arrival { push, room, rooms: more } = arrival;
                    let mut look =
                        Look { progress: lifted, rooms: rooms + more, room: room.into(), ..here };
                    if !sinks.contains(push.to.into()) {
                        look.progress -= i32::from(level.start.contains(push.to.into()));
                    } else if emptied.is_none() {
                        let mut open = open.clone();
                        open.insert(from);
                        look.room = open.flood(from, level.columns).len() as i32;
                        look = *emptied.insert(Look {
                            progress: lifted + 2,
                            rooms: level.rooms(open).count() as i32,
                            ..look
                        });
                    } else {
                        return;
                    }
                    look.distance = -look.room;
                    looks.push(look);
                    survey.moves.push(look.of(push));
                });
            if !context.meter.work(steps / 64 + 1) || survey.moves.len() >= survey.most_moves {
                break;
            }
        }
        advise(here, looks, &mut survey.moves, |_| true);
        survey.features = [progress, -rooms, 0];
        true
    }
}

/// The most progress. It is complete once every box that is left stands where one starts.
struct Cleared;

impl Objective<Unpacking> for Cleared {
    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    fn is_answer(&self, _: &Arc<Task>, _: &Unpacking) -> bool {
        true
    }

    fn score(&self, task: &Arc<Task>, state: &Unpacking, _: u32) -> Score {
        let level = &task.level;
        let boxes = &state.0.boxes;
        let is_home = || boxes.is_empty() || state.0.region(level).contains(level.player);
        let is_complete = boxes.without(&level.goals).is_empty() && is_home();
        if is_complete { 3 * level.start.len() as Score } else { state.progress(level).into() }
    }

    fn bound(&self, task: &Arc<Task>, _: &Unpacking, _: u32) -> Option<Score> {
        Some(3 * task.level.start.len() as Score)
    }
}

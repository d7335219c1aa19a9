//! A position as the engines see it.

use std::sync::Arc;

use gridseek::grid::CellSet;
use gridseek::{Context, Next, State, Survey};

use crate::advice::Adviser;
use crate::corrals;
use crate::level::Level;
use crate::position::{Position, Push};
use crate::travel::Travel;

/// A list of so many pushes needs no allocation.
const INLINE_PUSHES: usize = 20;

impl State for Position {
    type Rules = Arc<Level>;
    type Scratch = Adviser;
    type Move = Push;
    type Cursor = smallvec::IntoIter<[Push; INLINE_PUSHES]>;
    /// The player's cell.
    type Undo = u16;
    type Key = (CellSet, u16);

    fn cursor(&self, level: &Arc<Level>) -> Self::Cursor {
        let region = self.region(level);
        let mut pushes = self.pushes(level, &region);
        // Seeing to a corral first may lengthen the walks, so for those only a hopeless one counts.
        if !level.is_pulling
            && let Some((fence, ways_in)) = corrals::most_pressing(level, &self.boxes, &region)
            && (!level.counts_steps || ways_in == 0)
        {
            for push in pushes.iter_mut() {
                push.can_wait = !fence.contains(push.from.into());
            }
        }
        // A depth-first search then tries the pushes toward a goal first.
        let nearest = |cell: u16| level.nearest[usize::from(cell)];
        pushes.sort_by_key(|push| nearest(push.to) >= nearest(push.from));
        if pushes.len() > 2 * INLINE_PUSHES {
            // `cursor_bytes` sees no spare room.
            pushes.shrink_to_fit();
        }
        pushes.into_iter()
    }

    #[inline]
    fn next(
        &self,
        level: &Arc<Level>,
        cursor: &mut Self::Cursor,
        context: &mut Context<Adviser>,
    ) -> Next<Push> {
        context.meter.scanned(level.cells);
        cursor.next().map_or(Next::Done, Next::Move)
    }

    #[inline]
    fn cursor_bytes(cursor: &Self::Cursor) -> usize {
        if cursor.len() > INLINE_PUSHES { size_of_val(cursor.as_slice()) } else { 0 }
    }

    #[inline]
    fn apply(&mut self, level: &Arc<Level>, push: &Push) -> u16 {
        let player = self.player;
        self.play(level, push);
        player
    }

    #[inline]
    fn undo(&mut self, _: &Arc<Level>, push: &Push, player: u16) {
        self.boxes.remove(push.to.into());
        self.boxes.insert(push.from.into());
        self.player = player;
        self.cost -= u32::from(push.cost);
    }

    /// The least of its images under the level's symmetries.
    #[inline]
    fn key(&self, level: &Arc<Level>) -> Option<Self::Key> {
        let mut least = (self.boxes.clone(), self.player);
        for images in &level.symmetries {
            let boxes = CellSet::of(level.cells, self.boxes.iter().map(|cell| images[cell].into()));
            if boxes <= least.0 {
                let image = Position::new(level, boxes, images[usize::from(self.player)].into());
                least = least.min((image.boxes, image.player));
            }
        }
        Some(least)
    }

    fn exact_key(&self, _: &Arc<Level>) -> Option<Self::Key> {
        Some((self.boxes.clone(), self.player))
    }

    fn survey(
        &self,
        level: &Arc<Level>,
        context: &mut Context<Adviser>,
        survey: &mut Survey<Push>,
    ) -> bool {
        if !level.is_pulling {
            Adviser::survey(level, self, context, survey);
        }
        !level.is_pulling
    }

    fn spell(&self, level: &Arc<Level>, long: &Push) -> Vec<Push> {
        if level.is_pulling {
            return vec![*long];
        }
        let mut position = self.clone();
        let mut pushes = Vec::new();
        for to in Travel::default().way(level, self, long) {
            let from = pushes.last().map_or(long.from, |last: &Push| last.to);
            let listed = position.pushes(level, &position.region(level));
            let push =
                *listed.iter().find(|it| (it.from, it.to) == (from, to)).expect("the way is free");
            position.play(level, &push);
            pushes.push(push);
        }
        pushes
    }

    #[inline]
    fn heap_bytes(&self, _: &Arc<Level>) -> usize {
        self.boxes.heap_bytes()
    }
}

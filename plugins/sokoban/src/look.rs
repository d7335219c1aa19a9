//! How a position looks, and which moves that makes worth advising.

use gridseek::Advice;

use crate::position::Push;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Look {
    /// The steps of the plan that are done.
    pub progress: i32,
    /// The boxes that could not follow the plan from where they wait.
    pub strays: i32,
    /// The parts into which the boxes cut the floor, and the size of the player's.
    pub rooms: i32,
    pub room: i32,
    /// The waiting boxes that bar another one's way to the goals.
    pub hotspots: i32,
    /// The last tie-break: the pushes that the waiting boxes are from the goals.
    pub distance: i32,
}

impl Look {
    /// The move that leads to this look, with its rank.
    #[inline]
    pub fn of(&self, mv: Push) -> Advice<Push> {
        let digits = [
            (-self.strays, 10),
            (self.progress, 15),
            (-self.rooms, 10),
            (-self.hotspots, 10),
            (-self.distance, 16),
        ];
        let rank =
            digits.into_iter().fold(0, |rank, (digit, bits)| (rank << bits) + i64::from(digit));
        Advice { mv, is_useful: false, rank }
    }
}

/// The kinds of gain from one look to the next. The best move of each kind is advised.
const GAINS: [fn(&Look, &Look) -> bool; 7] = {
    fn keeps(now: &Look, next: &Look) -> bool {
        next.progress >= now.progress && next.rooms <= now.rooms
    }
    [
        |now, next| next.progress > now.progress && next.rooms <= now.rooms,
        |now, next| next.progress > now.progress,
        |now, next| next.rooms < now.rooms && next.progress >= now.progress,
        |now, next| next.rooms < now.rooms,
        |now, next| keeps(now, next) && next.strays < now.strays,
        |now, next| keeps(now, next) && next.hotspots < now.hotspots,
        |now, next| keeps(now, next) && next.room > now.room + 1,
    ]
};

/// Marks the advised ones among `moves`, which lead to these `looks`. Those that it finds not to be
/// `alive` get the lowest rank.
pub(crate) fn advise(
    now: Look,
    looks: &[Look],
    moves: &mut [Advice<Push>],
    mut is_alive: impl FnMut(&Push) -> bool,
) {
    for gains in GAINS {
        loop {
            let candidates = moves
                .iter_mut()
                .zip(looks)
                .filter(|(it, look)| gains(&now, look) && it.rank > i64::MIN);
            let Some((best, _)) = candidates.max_by_key(|(it, _)| it.rank) else { break };
            if best.is_useful || is_alive(&best.mv) {
                best.is_useful = true;
                break;
            }
            best.rank = i64::MIN;
        }
    }
}

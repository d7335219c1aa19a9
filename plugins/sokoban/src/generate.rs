//! Random levels. Each has an answer, since its boxes are pulled from their goals.

use gridseek::grid::{Direction, Grid, Pos};
use gridseek::{Error, Rng, Setting, Settings};

use crate::plain::{Game, Ground};

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("rows", "the height, with the walls (default 8)"),
    Setting::new("columns", "the width, likewise (default 8)"),
    Setting::new("boxes", "at most this many (default 3)"),
    Setting::new("steps", "the length of the walk that pulls them (default 300)"),
];

pub(crate) fn generate(rng: &mut Rng, settings: &Settings) -> Result<Game, Error> {
    let rows = settings.number("rows", 3..=100)?.unwrap_or(8);
    let columns = settings.number("columns", 3..=100)?.unwrap_or(8);
    let player = Pos::new(rows / 2, columns / 2);
    let ground = Grid::from_fn(rows, columns, |at| {
        let is_edge = at.row % (rows - 1) == 0 || at.column % (columns - 1) == 0;
        if is_edge || at != player && rng.below(6) == 0 { Ground::Wall } else { Ground::Floor }
    });
    let mut game = Game { boxes: ground.map(|_| false), ground, player };
    let inside = game.inside();
    let mut floor = Vec::from_iter(inside.positions().filter(|&at| inside[at] && at != player));
    rng.shuffle(&mut floor);
    for &at in floor.iter().take(settings.number("boxes", 0..=1000)?.unwrap_or(3)) {
        game.ground[at] = Ground::Goal;
        game.boxes[at] = true;
    }
    for _ in 0..settings.number("steps", 0..=1_000_000)?.unwrap_or(300) {
        let from = game.player;
        let way = Direction::ALL[rng.below(4)];
        let Some(to) = game.ground.towards(from, way).filter(|&to| game.is_free(to)) else {
            continue;
        };
        if let Some(behind) = game.ground.towards(from, way.opposite())
            && rng.below(4) > 0
        {
            game.boxes.swap(from, behind);
        }
        game.player = to;
    }
    Ok(game)
}

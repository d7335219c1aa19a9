//! The rules as they are stated, for checking and drawing.

use gridseek::Violation;
use gridseek::grid::{Direction, Grid, Pos};

use crate::answer::Answer;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ground {
    Wall,
    Floor,
    Goal,
}

/// A game in progress.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Game {
    pub ground: Grid<Ground>,
    pub boxes: Grid<bool>,
    pub player: Pos,
}

impl Game {
    /// The cell with this number, counted by rows.
    pub fn place(&self, cell: usize) -> Pos {
        Pos::new(cell / self.ground.columns(), cell % self.ground.columns())
    }

    pub fn is_free(&self, pos: Pos) -> bool {
        self.ground[pos] != Ground::Wall && !self.boxes[pos]
    }

    /// The cells that the player could reach if there were no boxes.
    pub fn inside(&self) -> Grid<bool> {
        self.ground
            .distances(self.player, |to, _| self.ground[to] != Ground::Wall)
            .map(Option::is_some)
    }

    /// Takes a step, and returns whether it was a push.
    pub fn step(&mut self, way: Direction) -> Result<bool, &'static str> {
        let to =
            self.ground.towards(self.player, way).filter(|&to| self.ground[to] != Ground::Wall);
        let to = to.ok_or("walks into a wall")?;
        let is_push = self.boxes[to];
        if is_push {
            let beyond = self.ground.towards(to, way).filter(|&beyond| self.is_free(beyond));
            self.boxes.swap(to, beyond.ok_or("pushes a box that cannot move")?);
        }
        self.player = to;
        Ok(is_push)
    }

    /// Plays an answer, and returns its pushes. One without any capital need not mark them.
    pub fn play(&mut self, Answer(steps): &Answer) -> Result<usize, Violation> {
        let marks_pushes = steps.iter().any(|&(_, is_capital)| is_capital);
        let mut pushes = 0;
        for (index, &(way, is_capital)) in steps.iter().enumerate() {
            let fail = |fault| {
                Violation::at(index, format!("`{}` {fault}", Answer::letter((way, is_capital))))
            };
            match (self.step(way).map_err(fail)?, is_capital) {
                (false, true) => return Err(fail("is a capital, but pushes no box")),
                (true, false) if marks_pushes => {
                    return Err(fail("pushes a box, but is no capital"));
                }
                (is_push, _) => pushes += usize::from(is_push),
            }
        }
        let inside = self.inside();
        match self
            .boxes
            .positions()
            .filter(|&at| inside[at] && self.boxes[at] && self.ground[at] != Ground::Goal)
            .count()
        {
            0 => Ok(pushes),
            left => Err(Violation::new(format!("boxes that do not end on a goal: {left}"))),
        }
    }

    /// Each cell's ground, and its character in a file.
    pub fn symbols(&self) -> Grid<(Ground, char)> {
        Grid::from_fn(self.ground.rows(), self.ground.columns(), |at| {
            let symbols = if at == self.player {
                "#@+"
            } else if self.boxes[at] {
                "#$*"
            } else {
                "# ."
            };
            (self.ground[at], symbols.as_bytes()[self.ground[at] as usize].into())
        })
    }
}

//! The three reasons to look no further.

use gridseek::{Pruner, Step, Verdict};

use crate::board::{Board, Slide, Untried};

/// Skips a left move onto a block: that block's right move does the same, and comes earlier.
pub struct LeftSwap;

impl Pruner<Board> for LeftSwap {
    const NAME: &'static str = "left-swap";
    const DROPS_ANSWERS: bool = true;
    const NARROWS_ALL: bool = true;

    #[inline]
    fn before(&self, _: &(), board: &Board, step: &Step<Slide>) -> Verdict {
        Verdict::cut_if(step.mv.is_left() & board.holds(step.mv.left_cell()))
    }

    #[inline]
    fn narrow(
        &self,
        _: &(),
        board: &Board,
        untried: &mut Untried,
        _: Option<&Slide>,
        _: u32,
    ) -> u32 {
        untried.drop_left_swaps(board)
    }
}

/// Cuts a board on which some colour has one or two blocks: a run takes three.
pub struct ColourCount;

impl Pruner<Board> for ColourCount {
    const NAME: &'static str = "colour-count";

    #[inline]
    fn after(&self, _: &(), board: &Board, _: u32) -> Verdict {
        Verdict::cut_if(board.spreads.has_stranded_colour())
    }
}

/// Cuts a board whose blocks have further to travel sideways than the moves left can take them.
pub struct Transport;

impl Pruner<Board> for Transport {
    const NAME: &'static str = "transport";

    #[inline(always)]
    fn before(&self, _: &(), board: &Board, step: &Step<Slide>) -> Verdict {
        let cell = step.mv.left_cell();
        Verdict::Needs(board.spreads.moves_needed_after(
            board.colours(cell),
            cell / 8,
            step.moves_left,
        ))
    }

    #[inline]
    fn narrow(
        &self,
        _: &(),
        board: &Board,
        untried: &mut Untried,
        _: Option<&Slide>,
        moves_left: u32,
    ) -> u32 {
        let colours = board.all_colours();
        let allowance = board.spreads.allowance(moves_left);
        untried.drop_if(|cell| {
            let pair = [cell, cell + 8].map(|cell| colours[cell as usize & 63].into());
            board.spreads.exceeds(allowance, pair, cell / 8)
        })
    }

    #[inline]
    fn after(&self, _: &(), board: &Board, _: u32) -> Verdict {
        Verdict::Needs(board.spreads.moves_needed())
    }
}

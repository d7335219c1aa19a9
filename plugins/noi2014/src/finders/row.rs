//! A board of one row. Nothing falls there, so a game is a set of stretches that do not overlap, and
//! dynamic programming finds the best set. Play sweeps from left to right, and looks a window ahead.

use gridseek::Score;

use super::{Finder, Request};
use crate::board::{Board, Cell};
use crate::paths::{Path, SHORT, Scoring};

/// The window's size, in longest paths.
const WINDOW: usize = 8;
/// Beyond these a sweep takes too long.
const MAX_LENGTH: usize = 32;
const MAX_COLUMNS: usize = 1 << 18;

pub(crate) const FINDER: Finder = Finder { name: "row", applies, find };

/// With few turns, the best stretches are further apart than a window.
fn applies(&Request { scoring, board, .. }: &Request) -> bool {
    board.rows() == 1
        && board.columns() <= MAX_COLUMNS
        && longest(scoring) <= MAX_LENGTH
        && scoring.turns * longest(scoring) * 3 >= scoring.cells * 2
}

/// The longest stretch that is worth a look.
fn longest(scoring: &Scoring) -> usize {
    let length_pays = scoring.favours_long_primes() || scoring.favours_long_palindromes();
    let enough = scoring.shortest.max(2 * scoring.cells / scoring.turns) + SHORT;
    if length_pays { scoring.longest } else { scoring.longest.min(enough) }
}

fn find(request: &mut Request) {
    let scoring = request.scoring;
    let board = request.board;
    let untouched = board.skyline.iter().rev().skip(1).take_while(|&&height| height > 0).count();
    request.context.meter.scanned(untouched);
    for start in
        (board.columns() - untouched..board.columns()).step_by((WINDOW - 1) * longest(scoring))
    {
        let columns = (start..board.columns()).take(WINDOW * longest(scoring));
        let window = Vec::from_iter(columns.map(|column| board.cell(column, 0)));
        let stretches = stretches(request, board, &window);
        // A turn gets the least price at which the window takes no more than its share of them.
        let share = (scoring.turns - board.moves) * window.len() / (board.columns() - start);
        let play = |price| best_play(&stretches, price, scoring.rules.halving);
        let mut low = -1;
        let mut high = stretches.iter().flatten().map(|it| it.points).max().unwrap_or(0);
        while low + 1 < high {
            let price = if low < 0 { 0 } else { Score::midpoint(low, high) };
            *(if play(price).moves <= share.max(1) { &mut high } else { &mut low }) = price;
        }
        if let Some(path) = play(high).first.or(play(low.max(0)).first) {
            return request.keep(path.clone());
        }
    }
}

/// For each cell of the window, the paths over the stretches that start there.
fn stretches(request: &mut Request, board: &Board, window: &[Cell]) -> Vec<Vec<Path>> {
    let scoring = request.scoring;
    let meter = &mut request.context.meter;
    let backwards = Vec::from_iter(window.iter().rev().copied());
    let from = |start: usize| {
        let lengths = scoring.shortest..=longest(scoring).min(window.len() - start);
        let ways = lengths
            .flat_map(|it| [&window[start..][..it], &backwards[window.len() - start - it..][..it]]);
        ways.filter_map(|cells| meter.work(1).then(|| scoring.path(board, cells, meter))?).collect()
    };
    (0..window.len()).map(from).collect()
}

/// The best play on the end of a window.
#[derive(Clone, Copy, Default)]
struct Play<'a> {
    /// The cells that it removes if those left halve the score, and its points less their price.
    value: (usize, Score),
    moves: usize,
    first: Option<&'a Path>,
}

fn best_play(stretches: &[Vec<Path>], price: Score, halving: bool) -> Play<'_> {
    let mut plays = vec![Play::default(); stretches.len() + 1];
    for (start, paths) in stretches.iter().enumerate().rev() {
        plays[start] = plays[start + 1];
        for path in paths {
            let Play { value: (removed, points), moves, .. } = plays[start + path.cells.len()];
            let removed = if halving { removed + path.cells.len() } else { 0 };
            let value = (removed, points + path.points - price);
            if value > plays[start].value {
                plays[start] = Play { value, moves: moves + 1, first: Some(path) };
            }
        }
    }
    plays[0]
}

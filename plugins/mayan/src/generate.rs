//! Random instances.

use gridseek::grid::{Grid, Pos};
use gridseek::{Error, Rng, Setting, Settings};

use crate::plain::{self, Blocks, place};
use crate::{COLUMNS, MAX_COLOURS, MAX_MOVES, ROWS};

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("moves", "the number of moves, 1 to 64 (default 3)"),
    Setting::new("blocks", "the number of blocks, 0 to 35 (default 12)"),
    Setting::new("colours", "the most colours, 1 to 10 (default 4)"),
    Setting::new(
        "solvable",
        "true (the default) plays backwards from an empty board; false deals at random",
    ),
];

/// The boards to try, and for a solvable one the ways to take back each move.
const ATTEMPTS: usize = 1000;
const TRIES: usize = 1000;

/// A board as its columns, each from the bottom up.
type Columns = [Vec<u64>; COLUMNS];

pub(crate) fn generate(rng: &mut Rng, settings: &Settings) -> Result<(u32, Blocks), Error> {
    let moves = settings.number("moves", 1..=MAX_MOVES)?.unwrap_or(3);
    let blocks = settings.number("blocks", 0..=COLUMNS * ROWS)?.unwrap_or(12);
    let colours = settings.number("colours", 1..=MAX_COLOURS)?.unwrap_or(4);
    let solvable = settings.choice("solvable", &[("true", true), ("false", false)])?;
    if solvable && blocks < 3 {
        return Err(Error::Usage(format!(
            "a solvable board has at least 3 blocks, not {blocks}; raise blocks, or set solvable=false"
        )));
    }
    let mut attempt =
        || if solvable { unplay(rng, moves, blocks, colours) } else { deal(rng, blocks, colours) };
    let board = (0..ATTEMPTS).find_map(|_| attempt()).ok_or_else(|| {
        let kind = if solvable { "solvable board" } else { "board without a run" };
        Error::Usage(format!(
            "found no {kind} with moves={moves}, blocks={blocks} and colours={colours}; try more colours, more moves or another number of blocks"
        ))
    })?;
    Ok((moves, to_blocks(&board)))
}

fn to_blocks(columns: &Columns) -> Blocks {
    Grid::from_fn(ROWS, COLUMNS, |pos| columns[pos.column].get(ROWS - 1 - pos.row).copied())
}

/// Whether no run exists. Most candidates fail here, so it avoids building a grid.
fn is_at_rest(columns: &Columns) -> bool {
    let in_a_row =
        |[a, b, c]: [&Vec<u64>; 3]| a.iter().zip(b).zip(c).any(|((a, b), c)| a == b && b == c);
    !columns.iter().any(|column| column.windows(3).any(|run| run[0] == run[1] && run[1] == run[2]))
        && !columns.windows(3).any(|three| in_a_row([&three[0], &three[1], &three[2]]))
}

/// Deals the colours evenly, three or more blocks each, so that no count alone settles the board.
fn deal(rng: &mut Rng, blocks: usize, colours: usize) -> Option<Columns> {
    let colours = colours.min(blocks / 3).max(1);
    let mut pile: Vec<u64> = (0..blocks).map(|block| (block % colours) as u64 + 1).collect();
    let mut columns = Columns::default();
    for _ in 0..50 * blocks {
        if pile.is_empty() {
            break;
        }
        let x = rng.below(COLUMNS);
        let block = rng.below(pile.len());
        columns[x].push(pile[block]);
        if columns[x].len() <= ROWS && is_at_rest(&columns) {
            pile.swap_remove(block);
        } else {
            columns[x].pop();
        }
    }
    pile.is_empty().then_some(columns)
}

/// Plays backwards from the empty board. Each step is confirmed by playing it forwards.
fn unplay(rng: &mut Rng, moves: u32, blocks: usize, colours: usize) -> Option<Columns> {
    let mut columns = Columns::default();
    for moves_left in (1..=moves as usize).rev() {
        let missing = blocks - columns.iter().map(Vec::len).sum::<usize>();
        let after = to_blocks(&columns);
        // This move's share of the missing blocks. Large ones are rarely met, so it is aimed at for a
        // while before a smaller one will do.
        let aim = rng.below(2 * missing / moves_left + 4).max(if missing > 4 * moves_left {
            missing / moves_left + 1
        } else {
            0
        });
        columns = (0..TRIES).find_map(|tried| {
            let share = if moves_left == 1 {
                missing
            } else if tried < TRIES * 3 / 4 {
                aim
            } else {
                rng.below(aim.max(3) + 1)
            };
            if share > missing || matches!(missing - share, 1 | 2) {
                return None;
            }
            let mut unsettled = columns.clone();
            insert_runs(rng, &mut unsettled, share, colours)?;
            (0..20).find_map(|_| {
                let mut before = unsettled.clone();
                let cells = unmove(rng, &mut before)?;
                if !is_at_rest(&before) {
                    return None;
                }
                let mut played = to_blocks(&before);
                plain::play(&mut played, cells, |_, _, _| {});
                (played == after).then_some(before)
            })
        })?;
    }
    Some(columns)
}

/// Pushes in runs of `blocks` blocks in all. Each goes where it splits the last, to make a cascade.
fn insert_runs(
    rng: &mut Rng,
    columns: &mut Columns,
    mut blocks: usize,
    colours: usize,
) -> Option<()> {
    let mut last: Option<(usize, usize)> = None;
    while blocks > 0 {
        let length = if blocks < 6 { blocks } else { 3 };
        let (x, y) = last.unwrap_or_else(|| (rng.below(COLUMNS), rng.below(ROWS)));
        let cells: Vec<usize> = match rng.below(3) {
            0 => vec![x; length],
            _ => {
                (x.saturating_sub(rng.below(length)).min(COLUMNS - length)..).take(length).collect()
            }
        };
        let floor = cells.iter().map(|&x| columns[x].len()).min()?;
        let y = y.min(floor);
        let colour = rng.below(colours) as u64 + 1;
        for &x in cells.iter() {
            columns[x].insert(y, colour);
        }
        if length < 3 || columns.iter().any(|column| column.len() > ROWS) {
            return None;
        }
        let is_upright = cells[0] == cells[1];
        last = Some((
            cells[rng.below(length)],
            if is_upright { y + 1 + rng.below(2) } else { rng.below(y + 1) },
        ));
        blocks -= length;
    }
    Some(())
}

/// Takes back a random move, and returns the cells that it exchanges.
fn unmove(rng: &mut Rng, columns: &mut Columns) -> Option<[Pos; 2]> {
    let left = rng.below(COLUMNS - 1);
    let (from, to) = if rng.below(2) == 0 { (left, left + 1) } else { (left + 1, left) };
    let y = rng.below(columns[from].len() + 1);
    if y < columns[from].len() && y < columns[to].len() {
        (columns[from][y], columns[to][y]) = (columns[to][y], columns[from][y]);
    } else if y + 1 >= columns[to].len() && columns[from].len() < ROWS {
        let block = columns[to].pop()?;
        columns[from].insert(y, block);
    } else {
        return None;
    }
    Some([place(from, y), place(to, y)])
}

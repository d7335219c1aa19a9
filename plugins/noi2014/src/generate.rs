//! Random instances of the kinds that the contest used.

use gridseek::grid::{Grid, Pos};
use gridseek::{Error, Rng, Setting, Settings};

use crate::format::check_overflow;
use crate::rules::{MAX_CELLS, Rules};

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new(
        "kind",
        "short (the default), primes, palindromes, chequerboard, mirror or snake; it sets the other defaults",
    ),
    Setting::new("rows", "n"),
    Setting::new("columns", "m"),
    Setting::new("k", "the most moves"),
    Setting::new("l_min", "the shortest path"),
    Setting::new("l_max", "the longest path"),
    Setting::new("c1", "the exponent for primes"),
    Setting::new("c2", "the exponent for palindromes"),
    Setting::new("f", "1 halves the score for each digit left; 0 does not"),
    Setting::new(
        "digits",
        "the digits to draw from, as in 1379; a chequerboard takes the first two",
    ),
    Setting::new("flaws", "the cells that break the pattern"),
    Setting::new("axis", "a mirror is left-right (the default) or top-bottom"),
];

#[derive(Clone, Copy)]
enum Layout {
    Random,
    Chequerboard,
    Mirror,
    /// One palindrome that winds through every cell.
    Snake,
}

/// A layout, with defaults: the size; `K`, `l_max` (0 for the whole board), `c1`, `c2` and `F`; the
/// digits; the flaws in 10,000 cells.
type Kind = (Layout, [usize; 2], [u64; 5], &'static str, usize);

const KINDS: &[(&str, Kind)] = &[
    ("short", (Layout::Random, [10, 10], [100, 8, 1, 1, 1], "0123456789", 0)),
    ("primes", (Layout::Random, [100, 100], [500, 18, 2, 0, 0], "0123456789", 0)),
    ("palindromes", (Layout::Random, [300, 300], [1, 1000, 0, 1, 0], "12", 0)),
    ("chequerboard", (Layout::Chequerboard, [200, 100], [1, 0, 0, 1, 0], "56", 20)),
    ("mirror", (Layout::Mirror, [100, 100], [5, 0, 0, 2, 0], "123456789", 10)),
    ("snake", (Layout::Snake, [3, 501], [10, 0, 0, 2, 0], "123456789", 0)),
];

pub(crate) fn generate(rng: &mut Rng, settings: &Settings) -> Result<(Rules, Grid<u8>), Error> {
    let (layout, [rows, columns], [turns, longest, c1, c2, f], digits, flaw_rate) =
        settings.choice("kind", KINDS)?;
    let rows = settings.number("rows", 1..=MAX_CELLS)?.unwrap_or(rows);
    let columns =
        settings.number("columns", 1..=MAX_CELLS / rows)?.unwrap_or(columns.min(MAX_CELLS / rows));
    let cells = rows * columns;
    let number =
        |key, default| Ok::<_, Error>(settings.number(key, 0..=u64::MAX)?.unwrap_or(default));
    let longest = number("l_max", if longest == 0 { cells as u64 } else { longest })?;
    let shortest = number("l_min", longest.min(2))?;
    if shortest > longest {
        return Err(Error::Usage(format!("l_min ({shortest}) is greater than l_max ({longest})")));
    }
    let rules = Rules {
        turns: number("k", turns)?,
        shortest,
        longest,
        prime_exponent: number("c1", c1)?,
        palindrome_exponent: number("c2", c2)?,
        halving: settings.number("f", 0..=1)?.unwrap_or(f) == 1,
    };
    check_overflow(&rules, cells).map_err(Error::Usage)?;
    let text = settings.text("digits").unwrap_or(digits);
    let digits: Option<Vec<u8>> =
        text.chars().map(|digit| Some(digit.to_digit(10)? as u8)).collect();
    let digits = digits.filter(|digits| !digits.is_empty());
    let digits = digits.ok_or_else(|| {
        Error::Usage(format!("setting `digits` must be digits, as in 1379, not `{text}`"))
    })?;
    let is_left_right = settings.choice("axis", &[("left-right", true), ("top-bottom", false)])?;

    let mut grid = Grid::from_fn(rows, columns, |Pos { row, column }| match layout {
        Layout::Chequerboard => digits[(row + column) % 2 % digits.len()],
        _ => digits[rng.below(digits.len())],
    });
    let winding = |step: usize| {
        // Along the short side, to and fro.
        let short = rows.min(columns);
        let along = step / short;
        let across =
            if (step / short).is_multiple_of(2) { step % short } else { short - 1 - step % short };
        if rows <= columns { Pos::new(across, along) } else { Pos::new(along, across) }
    };
    for (step, pos) in grid.positions().enumerate() {
        match layout {
            Layout::Mirror if is_left_right => {
                grid[pos] = grid[Pos::new(pos.row, columns - 1 - pos.column)]
            }
            Layout::Mirror => grid[pos] = grid[Pos::new(rows - 1 - pos.row, pos.column)],
            Layout::Snake => grid[winding(step)] = grid[winding(cells - 1 - step)],
            Layout::Random | Layout::Chequerboard => break,
        }
    }

    // Each cell is a flaw with the chance that leaves exactly so many in all.
    let mut flaws = settings.number("flaws", 0..=cells)?.unwrap_or(cells * flaw_rate / 10_000);
    for (passed, pos) in grid.positions().enumerate() {
        if flaws > 0 && rng.below(cells - passed) < flaws {
            let others: Vec<u8> =
                digits.iter().copied().filter(|&digit| digit != grid[pos]).collect();
            grid[pos] =
                others.get(rng.below(others.len().max(1))).copied().unwrap_or(grid[pos] % 9 + 1);
            flaws -= 1;
        }
    }
    Ok((rules, grid))
}

//! The forms in which people write a board, and which car is the red one.

use std::collections::BTreeSet;

use gridseek::grid::{Block, Direction, Form, Grid, Layout, Reader, Row, Word};
use gridseek::{Error, Settings};

use crate::plain::{EMPTY, WALL, cells_of, lie};
use crate::{MAX_SIDE, MIN_SIDE};

type Reading = Option<Result<Grid<char>, Error>>;

const FORMS: [Form<Boards, Grid<char>>; 2] = [
    Form { name: "rows", about: "a row on each line", read: rows },
    Form { name: "wrapped", about: "the cells on one line, or wrapped", read: wrapped },
];
/// The cells of the standard board.
const STANDARD: usize = 36;

struct Boards;

/// The board, and the letter of the red car.
pub(crate) fn read_board(
    reader: &mut Reader,
    settings: &Settings,
) -> Result<(Grid<char>, char), Error> {
    let given = settings.text("red").map(|text| match text.parse() {
        Ok(letter) if char::is_ascii_alphabetic(&letter) && letter != EMPTY => Ok(letter),
        _ => Err(Error::Usage(format!("setting `red` must be a vehicle's letter, not `{text}`"))),
    });
    let given = given.transpose()?;
    let block = reader.block(&Boards)?;
    let mut board = reader.choose((&Boards, &block), &FORMS, settings, "")?;
    let fail = |cause: String| block.rows[0].words[0].error(cause);
    // As the red car, `x` takes its capital: the small letter means a wall.
    let given = given.map(|red| {
        let capital = if red == WALL { 'X' } else { red };
        board = board.map(|&cell| if cell == red { capital } else { cell });
        capital
    });
    let letters =
        BTreeSet::from_iter(board.cells().iter().filter(|cell| ![EMPTY, WALL].contains(cell)));
    if let Some(letter) =
        letters.into_iter().find(|&&it| lie(&board, &cells_of(&board, it)).is_none())
    {
        return Err(fail(format!("{letter} is no straight vehicle of two cells or more")));
    }
    let red = red_car(&board, given).map_err(fail)?;
    Ok((board, red))
}

/// Databases call the red car `A`, and the game's cards `X`; some files have `R` or `r`. Where
/// several of those lie across, the one in the row of the exit is meant.
fn red_car(board: &Grid<char>, given: Option<char>) -> Result<char, String> {
    let lies_across =
        |&letter: &char| lie(board, &cells_of(board, letter)) == Some(Direction::Right);
    if let Some(red) = given {
        return Some(red)
            .filter(lies_across)
            .ok_or(format!("there is no vehicle {red} that lies across"));
    }
    let exit = (board.rows() - 1) / 2;
    let is_at_exit = |&letter: &char| cells_of(board, letter)[0].row == exit;
    let is_named_so = |letter: &char| "AXr".contains(*letter) || is_at_exit(letter);
    let mut cars = Vec::from_iter("AXRr".chars().filter(lies_across).filter(is_named_so));
    // Any vehicle may be called `R`, so that letter alone does not outrank an `A` in another row.
    let is_clear = cars.iter().any(|car| is_at_exit(car) && *car != 'R');
    if cars.len() > 1 && is_clear && (board.rows() == 6 || !cars.contains(&'X')) {
        cars.retain(is_at_exit);
    } else if cars.contains(&'X') && is_at_exit(&'X') {
        cars = vec!['X'];
    }
    let walls = cells_of(board, WALL);
    if walls.len() == 2 && lies_across(&WALL) && is_at_exit(&WALL) && !cars.iter().any(is_at_exit) {
        return Err(
            "`xx` may be two walls or the red car; name the red car with --set red=LETTER".into()
        );
    }
    match cars[..] {
        [red] => Ok(red),
        [] => {
            Err("there must be a red car, A or X, that lies across; --set red=LETTER names another"
                .into())
        }
        [a, b, ..] => Err(format!("the red car may be {a} or {b}; name it with --set red=LETTER")),
    }
}

/// A line's words without the numbers at its ends. Fogleman's database has one at each.
fn cells(line: &[Word]) -> &[Word] {
    let line = line.split_first().filter(|(first, _)| first.is_number()).map_or(line, |it| it.1);
    line.split_last().filter(|(last, _)| last.is_number()).map_or(line, |it| it.1)
}

fn width(line: &[Word]) -> usize {
    cells(line).iter().map(|word| word.text.chars().count()).sum()
}

impl Layout for Boards {
    const MOST: (usize, usize) = (2 * MAX_SIDE, MAX_SIDE * MAX_SIDE + 2);
    const LIMIT: &'static str = "a board may have at most 12 x 12 cells";

    fn could_be_data(&self, word: &str) -> bool {
        word.contains("..") || word.chars().all(|it| !it.is_lowercase() || "oxr".contains(it))
    }

    fn first_instance(&self, rows: &[Row], _: bool) -> Option<usize> {
        let labels = usize::from(width(&rows[0].words) == 0 && !rows[0].words.is_empty());
        let side = width(&rows.get(labels)?.words);
        let rest = &rows[labels + 1..];
        let is_whole = |row: &Row| width(&row.words) > 2 * MAX_SIDE || width(&row.words) == 16;
        if is_whole(&rows[labels]) || rest.first().is_some_and(is_whole) {
            return Some(labels + 1);
        }
        // Boards may stand right under each other, but one row too many starts none. Rows of up
        // to four cells may be those of a wrapped board.
        let height =
            if rest.iter().take(2).all(|row| width(&row.words) == side) { side } else { 0 };
        (side > 4 && rest.len() + 1 == 2 * height).then_some(labels + height)
    }
}

/// A square, perhaps under a number or its size.
fn rows(_: &Boards, block: &Block) -> Reading {
    let mut lines = block.parts();
    let label = (width(lines[0]) == 0).then(|| lines.remove(0));
    let side = width(lines.get(1).and(lines.first())?);
    let last = |line: &[Word]| line[line.len() - 1].clone();
    if let Some((row, line)) = (1..).zip(&lines).find(|(_, line)| width(line) != side) {
        return Some(Err(last(line).error(format_args!(
            "row {row} has {} cells, and the first has {side}",
            width(line)
        ))));
    } else if let Some([a, b]) =
        label.filter(|it| it.iter().any(|word| word.text.parse() != Ok(side)))
    {
        return Some(Err(last(lines[0]).error(format_args!(
            "the size is given as {} x {}, and this row has {side} cells",
            a.text, b.text
        ))));
    } else if lines.len() != side {
        let cause = format_args!(
            "a board must be square, and this has {} rows of {side} cells",
            lines.len()
        );
        return Some(Err(last(lines[lines.len() - 1]).error(cause)));
    }
    Some(square(&lines, side))
}

/// The cells of a square on one line. Only the standard board may be wrapped, at a fixed length.
fn wrapped(_: &Boards, block: &Block) -> Reading {
    let mut lines = Vec::from_iter(block.rows.iter().map(|row| &row.words[..]));
    if lines.len() > 1 && lines[0].len() == 1 && width(lines[0]) == 0 {
        lines.remove(0);
    }
    let widths = Vec::from_iter(lines.iter().map(|line| width(line)));
    let last = lines.last()?.last()?;
    let count = widths.iter().sum::<usize>();
    let full = &widths[..widths.len() - 1];
    let is_wrapped =
        full.iter().all(|&width| width == widths[0]) && widths[full.len()] <= widths[0];
    if lines.len() > 1 && !(is_wrapped && count == STANDARD) {
        return None;
    } else if count < STANDARD && ![16, 25].contains(&count) || count.isqrt().pow(2) != count {
        let cause = if count > MAX_SIDE * MAX_SIDE {
            Boards::LIMIT.into()
        } else {
            format!("too few values, or too many: {count} cells make no square, as 36 do")
        };
        return Some(Err(last.error(cause)));
    }
    Some(square(&lines, count.isqrt()))
}

/// The board of these lines, which have just enough cells.
fn square(lines: &[&[Word]], side: usize) -> Result<Grid<char>, Error> {
    if side > MAX_SIDE {
        return Err(lines[0][0].error(Boards::LIMIT));
    } else if side < MIN_SIDE {
        return Err(lines[0][0].error("a board must have at least 4 x 4 cells"));
    }
    let words = lines.iter().flat_map(|line| cells(line));
    let cells = words.flat_map(|word| {
        word.text.chars().map(move |cell| match cell {
            '.' | '-' | '_' => Ok(EMPTY),
            _ if cell.is_ascii_alphabetic() => Ok(cell),
            _ => Err(word.error(format_args!("expected a letter or a dot, found `{cell}`"))),
        })
    });
    Ok(Grid::new(side, side, cells.collect::<Result<_, _>>()?))
}

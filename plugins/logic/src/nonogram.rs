use std::fmt;

use gridseek::grid::{Grid, Picture, Pos, Reader, TextLine, Tile};
use gridseek::{Error, Rng, Settings, Violation};
use gridseek_constraints::text::{self, MAX_SIDE};
use gridseek_constraints::{Int, Model, Pencil};

/// The keys that may stand once in a puzzle, so that a second one begins the next.
const KEYS: [&str; 6] = ["height", "width", "rows", "columns", "title", "catalogue"];

/// Each row and column has these runs of filled cells, in order, with gaps between.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Nonogram {
    /// The runs of each row, and of each column. Only the generator's blank instance has a `None`.
    clues: [Vec<Option<Vec<usize>>>; 2],
}

/// The lengths of the runs of filled cells along a line.
fn runs(cells: impl Iterator<Item = u8>) -> Vec<usize> {
    Vec::from_iter(cells)
        .split(|&cell| cell == 0)
        .map(<[u8]>::len)
        .filter(|&length| length > 0)
        .collect()
}

/// The key with which a line starts, in lower case, and the rest of it.
fn key(line: &TextLine) -> Option<(String, &str)> {
    let text = line.text.trim().trim_start_matches('\u{feff}');
    let (key, value) =
        text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
    (!key.is_empty())
        .then(|| (key.to_lowercase(), value.trim_start_matches([':', ',', ';']).trim()))
}

/// The lines of the next puzzle in a `.non` file, without its comments.
fn read_lines(reader: &mut Reader) -> Result<Vec<TextLine>, Error> {
    let mut lines = Vec::<TextLine>::new();
    let mut title = None;
    let mut keys = Vec::new();
    let mut comment = None;
    while let Some(line) = reader.peek_line(0)?.cloned() {
        line.check_gap(lines.len())?;
        let known = key(&line).filter(|(key, _)| KEYS.contains(&&**key));
        if let Some((key, value)) = known {
            if keys.contains(&key) {
                reader.delimit(title, Some(true));
                *reader.memory.get() = comment;
                return Ok(lines);
            }
            let named = (key == "title").then(|| {
                value.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(value).into()
            });
            title =
                named.or(title).or(comment.take()).or(reader.memory.get::<Option<String>>().take());
            keys.push(key);
        }
        match line.text.trim().strip_prefix('#') {
            Some(words) => comment = Some(words.trim().to_owned()),
            None if line.text.starts_with("```") => {}
            None => lines.push(line),
        }
        reader.line()?;
    }
    reader.delimit(title, Some(false));
    Ok(lines)
}

/// The clues under the key `name`, as many as the key `side` says.
fn read_clues(
    reader: &Reader,
    lines: &[TextLine],
    side: &str,
    name: &str,
) -> Result<Vec<Option<Vec<usize>>>, Error> {
    let find = |name: &str| {
        let place = lines.iter().position(|line| key(line).is_some_and(|(key, _)| key == name));
        place.ok_or_else(|| {
            lines
                .first()
                .cloned()
                .unwrap_or_default()
                .error(1, format_args!("this puzzle has no `{name}` line"))
        })
    };
    let size = &lines[find(side)?];
    let heading = find(name)?;
    let count = match &reader.words(size)?[..] {
        [_, count] => count.number(format_args!("the {side}"), 1..=MAX_SIDE)?,
        _ => return Err(size.error(1, format_args!("expected `{side}` and a number"))),
    };
    let clue = |line: &TextLine| {
        reader.words(line)?.iter().map(|word| word.number("a run's length", 0..=MAX_SIDE)).collect()
    };
    let mut clues = lines[heading + 1..]
        .iter()
        .take_while(|line| key(line).is_none())
        .map(clue)
        .collect::<Result<Vec<Vec<_>>, _>>()?;
    // A blank line is a clue of no runs, unless the others are enough.
    if clues.iter().filter(|clue| !clue.is_empty()).count() == count {
        clues.retain(|clue| !clue.is_empty());
    }
    while clues.len() > count && clues.pop_if(|clue| clue.is_empty()).is_some() {}
    if clues.len() != count {
        return Err(lines[heading].error(
            1,
            format_args!("the {side} is {count}, and `{name}` has {} clues", clues.len()),
        ));
    }
    Ok(clues
        .into_iter()
        .map(|clue| Some(clue.into_iter().filter(|&length| length > 0).collect()))
        .collect())
}

fn clue_text(clue: &Option<Vec<usize>>, gap: &str) -> String {
    let lengths = Vec::from_iter(clue.iter().flatten().map(usize::to_string));
    if lengths.is_empty() { "0".into() } else { lengths.join(gap) }
}

impl Pencil for Nonogram {
    const NAME: &'static str = "nonogram";
    const ABOUT: &'static str = "Nonograms: fill each row and column with runs of given lengths";
    const MARKS: [&'static str; 2] = ["empty", "filled"];

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        let lines = read_lines(reader)?;
        if lines.iter().all(|line| line.text.trim().is_empty()) {
            return Err(reader.too_few("a puzzle"));
        } else if let Some(line) =
            lines.iter().find(|line| key(line).is_some_and(|(key, _)| key == "color"))
        {
            return Err(line.error(1, "this puzzle has colours; only black and white is read"));
        }
        Ok(Nonogram {
            clues: [
                read_clues(reader, &lines, "height", "rows")?,
                read_clues(reader, &lines, "width", "columns")?,
            ],
        })
    }

    fn size(&self) -> (usize, usize) {
        (self.clues[0].len(), self.clues[1].len())
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let filled = model.booleans(self.size().0, self.size().1);
        for (row, clue) in self.clues[0].iter().enumerate() {
            model.rule(format_args!("row {} has the runs {}", row + 1, clue_text(clue, " ")));
            for lengths in clue.iter() {
                model.runs(filled.row(row), lengths);
            }
        }
        for (column, clue) in self.clues[1].iter().enumerate() {
            model.rule(format_args!("column {} has the runs {}", column + 1, clue_text(clue, " ")));
            for lengths in clue.iter() {
                model.runs(filled.column(column), lengths);
            }
        }
        filled.map(|&cell| cell.into())
    }

    fn check(&self, filled: &Grid<u8>) -> Result<(), Violation> {
        let found = self.with_clues(filled, &mut Rng::new(0));
        for (name, (found, wanted)) in
            ["row", "column"].into_iter().zip(found.clues.iter().zip(&self.clues))
        {
            if let Some(line) = (0..found.len()).find(|&line| found[line] != wanted[line]) {
                return Err(Violation::new(format!(
                    "{name} {} has the runs {}",
                    line + 1,
                    clue_text(&found[line], " ")
                )));
            }
        }
        Ok(())
    }

    fn picture(&self, filled: &Grid<Option<u8>>) -> Picture {
        let numbers = self.clues.each_ref().map(|clues| {
            Vec::from_iter(
                clues
                    .iter()
                    .map(|clue| Vec::from_iter(clue_text(clue, " ").split(' ').map(String::from))),
            )
        });
        let [left, top] =
            numbers.each_ref().map(|lines| lines.iter().map(Vec::len).max().unwrap_or(0));
        let inner = |pos: Pos| (pos.row.checked_sub(top), pos.column.checked_sub(left));
        let margin = |clue: &Vec<String>, from_end: usize| {
            Tile::margin(clue.iter().rev().nth(from_end).map_or(" ", |number| number))
        };
        let tile = |pos: Pos| match inner(pos) {
            (Some(row), Some(column)) => match filled[Pos::new(row, column)] {
                Some(1) => Tile::wall(),
                cell => Tile::paper(if cell.is_some() { " " } else { "." }),
            },
            (Some(row), None) => margin(&numbers[0][row], left - 1 - pos.column),
            (None, Some(column)) => margin(&numbers[1][column], top - 1 - pos.row),
            (None, None) => Tile::margin(" "),
        };
        let picture =
            Picture::of_tiles(&Grid::from_fn(top + filled.rows(), left + filled.columns(), tile));
        picture.with_regions(|pos| Some((inner(pos).0? / 5, inner(pos).1? / 5)))
    }

    fn blank(settings: &Settings, _: &mut Rng) -> Result<Self, Error> {
        text::size(settings)
            .map(|(rows, columns)| Nonogram { clues: [vec![None; rows], vec![None; columns]] })
    }

    fn with_clues(&self, filled: &Grid<u8>, _: &mut Rng) -> Self {
        let rows = (0..filled.rows()).map(|row| Some(runs(filled.row(row))));
        let columns = (0..filled.columns()).map(|column| Some(runs(filled.column(column))));
        Nonogram { clues: [rows.collect(), columns.collect()] }
    }
}

impl fmt::Display for Nonogram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "width {}\nheight {}", self.size().1, self.size().0)?;
        for (name, clues) in ["rows", "columns"].into_iter().zip(&self.clues) {
            writeln!(f, "\n{name}")?;
            clues.iter().try_for_each(|clue| writeln!(f, "{}", clue_text(clue, ",")))?;
        }
        Ok(())
    }
}

use std::fmt;
use std::ops::ControlFlow;

use gridseek::grid::{Grid, Picture, Reader};
use gridseek::{Collection, Engines, Error, Findings, Goal, Inquiry, Meter, Problem, Puzzle};
use gridseek::{Rng, Score, Setting, Settings, Violation};

use crate::pencil::Pencil;
use crate::search::{self, Board, Filled, Learn, Mark};
use crate::tasks;
use crate::text::{self, Notation, Sheet};

/// A [`Pencil`] puzzle as a [`Puzzle`], with [`Learn`] among its engines. Register it like any other:
/// `Registry::new().with::<Logic<Mine>>()`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Logic<P>(pub P);

impl<P: Pencil> Logic<P> {
    fn blank_picture(&self) -> Picture {
        let (rows, columns) = self.0.size();
        self.0.picture(&Grid::from_fn(rows, columns, |_| None))
    }

    fn sheet(&self, cells: Grid<u8>) -> Sheet {
        Sheet { cells, notation: self.0.notation() }
    }
}

impl<P: Pencil> fmt::Display for Logic<P> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<P: Pencil> Puzzle for Logic<P> {
    const NAME: &'static str = P::NAME;
    const ABOUT: &'static str = P::ABOUT;
    const SETTINGS: &'static [Setting] = P::SETTINGS;
    const GENERATOR_SETTINGS: &'static [Setting] = P::GENERATOR_SETTINGS;
    const COLLECTION: Collection = match P::NOTATION {
        Notation::Line => Collection::OneLineAnswers,
        _ => Collection::LongAnswers,
    };
    const EXAMINER: Option<&'static str> = Some(Learn::NAME);

    type State = Board;
    type Objective = Filled;
    type Pruners = ();
    type Answer = Sheet;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        reader.memory.get::<Settings>().clone_from(settings);
        P::parse(reader).map(Logic)
    }

    fn problem(&self) -> Problem<Board, Filled> {
        Board::problem(None, &|model| self.0.rules(model))
    }

    fn goal(&self) -> Goal {
        Goal::Any
    }

    fn problem_within(&self, meter: &mut Meter) -> Problem<Board, Filled> {
        Board::problem(Some(meter), &|model| self.0.rules(model))
    }

    fn engines() -> Engines<Self> {
        Engines::of(search::all_engines())
    }

    fn answer(&self, marks: &[Mark]) -> Sheet {
        match marks.last() {
            Some(Mark::Answer(cells)) => self.sheet(Grid::clone(cells)),
            _ => self.sheet(Grid::new(0, 0, Vec::new())),
        }
    }

    fn moves(&self, answer: &Sheet) -> Option<Vec<Mark>> {
        Some(vec![Mark::Answer(answer.cells.clone().into())])
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Sheet, Error> {
        let cells = match self.0.parse_answer(reader)? {
            Some(cells) => cells,
            None => text::read_answer(reader, self.0.size(), self.0.notation(), &|| {
                self.blank_picture()
            })?,
        };
        Ok(self.sheet(cells))
    }

    /// The score is the number of cells.
    fn check(&self, Sheet { cells, .. }: &Sheet) -> Result<Score, Violation> {
        let (rows, columns) = self.0.size();
        if (cells.rows(), cells.columns()) != (rows, columns) {
            let has_rows = cells.rows();
            let has_columns = cells.columns();
            return Err(Violation::new(format!(
                "it has {has_rows} x {has_columns} cells, and the size of an answer is {rows} x {columns}"
            )));
        }
        self.0.check(cells).map(|()| (rows * columns) as Score)
    }

    fn examine(&self, inquiry: Inquiry, meter: &mut Meter) -> Findings<Sheet> {
        tasks::examine(&|model| self.0.rules(model), self.0.notation(), inquiry, meter)
    }

    fn list_answers(
        &self,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[Mark]) -> ControlFlow<()>,
    ) -> bool {
        let visit = &mut |cells: Grid<u8>| visit(&[Mark::Answer(cells.into())]);
        tasks::for_each_answer(&|model| self.0.rules(model), meter, visit)
    }

    fn draw(&self, answer: Option<&Sheet>, show: &mut dyn FnMut(Picture)) {
        show(self.blank_picture().caption("The puzzle"));
        if let Some(Sheet { cells, .. }) = answer {
            show(self.0.picture(&cells.map(|&value| Some(value))).caption("The answer"));
        }
    }

    fn review(&self, findings: &mut Findings<Sheet>, meter: &mut Meter) {
        if let Some(grade) = findings.grade {
            findings.difficulty = tasks::difficulty(&|model| self.0.rules(model), grade, meter);
        } else if findings.count() == Some(0) {
            let clues = tasks::conflict(&self.0, meter);
            findings.conflict = clues.map(|clues| clues.iter().map(ToString::to_string).collect());
        }
    }

    fn draw_steps(
        &self,
        start: Option<&mut Reader>,
        show: &mut dyn FnMut(Picture),
    ) -> Result<Option<Violation>, Error> {
        let notation = self.0.notation();
        let read =
            |reader| text::read_entries(reader, self.0.size(), notation, &|| self.blank_picture());
        let subject = tasks::Subject {
            rules: &|model| self.0.rules(model),
            describe: &|value| notation.describe(value, P::MARKS),
            draw: &|cells| self.0.picture(cells),
            check: &|cells| self.0.check(cells),
            conflict: &|| tasks::conflict(&self.0, &mut Meter::unlimited()),
        };
        Ok(tasks::steps(&subject, start.map(read).transpose()?.as_ref(), show).err())
    }

    fn address(&self) -> Option<String> {
        self.0.address()
    }

    fn generate_from(
        answer: &mut Reader,
        rng: &mut Rng,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        tasks::generate_from(text::read_solved_grid(answer, P::NOTATION)?, settings, rng, meter)
            .map(Logic)
    }

    fn generate(rng: &mut Rng, settings: &Settings) -> Result<Self, Error> {
        Self::generate_within(rng, settings, &mut Meter::unlimited())
    }

    fn generate_within(
        rng: &mut Rng,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        tasks::generate(settings, rng, meter).map(Logic)
    }

    fn label(&self, mark: &Mark) -> String {
        match *mark {
            Mark::Value(pos, value) => format!("{pos} {}", self.0.notation().symbol(value)),
            Mark::Answer(_) => "complete".into(),
        }
    }
}

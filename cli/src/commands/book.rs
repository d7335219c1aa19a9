//! `show --book`: a page to print, with several puzzles to a sheet and their answers at the back.

use gridseek::grid::Picture;
use gridseek::{Inquiry, Settings};
use gridseek_report::pages::document;
use maud::{Markup, PreEscaped, html};

use super::show::{draws_nothing, valid_answer};
use crate::arguments::Show;
use crate::destination::Destination;
use crate::exit::{Exit, Result, say};
use crate::instance::{Instance, Submission};
use crate::item::Item;
use crate::job::Job;
use crate::options::SearchOptions;
use crate::pictures::as_svg;
use crate::progress::Progress;
use crate::registry::Kind;
use crate::{answers, files};

/// For boards of up to so many cells a side, the columns and rows of puzzles on a sheet; and of answers.
const PUZZLE_GRIDS: [(usize, [usize; 2]); 3] = [(12, [2, 3]), (20, [1, 2]), (usize::MAX, [1, 1])];
const ANSWER_GRIDS: [(usize, [usize; 2]); 3] = [(12, [3, 4]), (30, [2, 3]), (usize::MAX, [1, 2])];

/// A board, under its number and some words.
struct Figure {
    number: usize,
    title: String,
    remark: String,
    picture: Picture,
}

pub(super) fn write(kind: &Kind, show: &Show, settings: &Settings, output: &Destination) -> Result {
    let (items, total) = show.selection.with_total(kind, &show.instance, settings)?;
    let given = show
        .answer
        .as_ref()
        .map(|path| answers::to_items(kind, path, &items, total))
        .transpose()?;
    let options = SearchOptions::default();
    let inquiry = kind.has_examiner.then_some(Inquiry::Unique);
    let job = Job { inquiry, ..options.job_with(options.setup(kind)?, true)? };
    let progress = Progress::new(Some(items.len()), &job.tables, false);

    let mut exit = Exit::Done;
    let mut puzzles = Vec::new();
    let mut answers = Vec::new();
    for (place, item) in items.iter().enumerate() {
        let instance = item.instance()?;
        let figure = |remark: String, picture| Figure {
            number: place + 1,
            title: item.title.clone().unwrap_or_default(),
            remark,
            picture,
        };
        let start = last_picture(|take| instance.draw(take)).ok_or_else(|| draws_nothing(kind))?;
        progress.begin(|| item.name(), job.limits.time);
        let mut review = Review::default();
        if inquiry.is_some() || given.is_none() {
            review = Review::of(instance, &job, &progress)?;
        }
        if job.cancel.is_cancelled() {
            return Ok(Exit::Interrupted);
        }
        if let (Some(pieces), Some(path)) = (&given, &show.answer) {
            review.answer = valid_answer(item, &pieces[place], path)?;
        }
        exit = exit.and(review.warn(item, &progress));
        puzzles.push(figure(review.remark.clone(), start));
        let end = review.answer.and_then(|answer| last_picture(|take| answer.draw(take)));
        answers.extend(end.map(|end| figure(String::new(), end.highlight([]))));
    }
    let body = html! {
        (sheets("Puzzles", &puzzles, &PUZZLE_GRIDS))
        (sheets("Answers", &answers, &ANSWER_GRIDS))
    };
    output.write(&document(&format!("{}: {}", kind.name, files::name(&show.instance)), body))?;
    Ok(exit)
}

fn last_picture(draw: impl FnOnce(&mut dyn FnMut(Picture))) -> Option<Picture> {
    let mut last = None;
    draw(&mut |picture| last = Some(picture));
    last
}

/// What a search says of a puzzle.
#[derive(Default)]
struct Review<'a> {
    answer: Option<Box<dyn Submission + 'a>>,
    /// Its grade, or what is wrong with it.
    remark: String,
    exit: Exit,
}

impl<'a> Review<'a> {
    fn of(instance: &'a dyn Instance, job: &Job, progress: &Progress) -> Result<Self> {
        let solution = progress.solve(job, instance)?;
        let answer = solution
            .answer
            .as_ref()
            .map(|text| instance.read_answer(&mut text.as_bytes()))
            .transpose()?;
        let count = solution.findings.as_ref().map(|findings| findings.count());
        let grade = solution.findings.as_ref().and_then(|findings| findings.grade);
        let (remark, exit) = match (&answer, count) {
            (Some(None), _) => ("no answer".into(), Exit::Refuted),
            (_, Some(Some(2))) => ("several answers".into(), Exit::Refuted),
            (None, _) | (_, Some(None)) => ("undecided".into(), Exit::Undecided),
            _ => (grade.map(|grade| grade.to_string()).unwrap_or_default(), Exit::Done),
        };
        Ok(Review { answer: answer.flatten(), remark, exit })
    }

    fn warn(&self, item: &Item, progress: &Progress) -> Exit {
        if self.exit != Exit::Done {
            progress.suspend(|| say(format_args!("warning: {}: {}", item.name(), self.remark)));
        }
        self.exit
    }
}

/// Figures that follow one another share a sheet, if they take the same of these `grids`.
fn sheets(heading: &str, figures: &[Figure], grids: &[(usize, [usize; 2])]) -> Markup {
    let grid = |figure: &Figure| {
        let side = figure.picture.cells.rows().max(figure.picture.cells.columns());
        grids.iter().find(|grid| side <= grid.0).map_or([1, 1], |grid| grid.1)
    };
    html! {
        @for alike in figures.chunk_by(|a, b| grid(a) == grid(b)) {
            @let [columns, rows] = grid(&alike[0]);
            @for sheet in alike.chunks(columns * rows) {
                section.sheet style={ "--columns:" (columns) ";--rows:" (rows) } {
                    h2 { (heading) }
                    @for figure in sheet {
                        figure {
                            figcaption { b { (figure.number) } " " span { (figure.title) } " " i { (figure.remark) } }
                            (PreEscaped(as_svg(&figure.picture)))
                        }
                    }
                }
            }
        }
    }
}

//! `solve`: reading the instances, and solving a single one. Several go on to `solve_many`.

use gridseek::{Inquiry, Status};

use super::solve_many;
use crate::answers::{AnswerFile, Book, Offer};
use crate::arguments::Solve;
use crate::destination::Destination;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::files;
use crate::item::Item;
use crate::job::Job;
use crate::progress::Progress;
use crate::record::Record;
use crate::registry::Kind;
use crate::solver::Solution;
use crate::summary::{NOT_PROVED_FIRST, summary, summary_of_findings};

/// The first readable instance sets the default limits. It is looked for only among so many.
const MOST_UNREADABLE: usize = 1000;

/// What the searches of one command share.
pub struct Solving<'a> {
    pub kind: &'a Kind,
    pub options: &'a Solve,
    pub job: Job,
    pub progress: Progress,
    /// With `-o` or `--start`, the best answers so far.
    pub answers: Option<AnswerFile<'a>>,
    starts: Book<'a>,
}

/// An instance, with its place among the answers.
pub type Numbered = (usize, Item);

pub fn run(kind: &Kind, options: &Solve) -> Result {
    let (setup, paths) = (options.search.setup(kind)?, &options.files);
    let output = options.output.as_ref().filter(|path| !files::is_stdio(path));
    let destination = output.map(|path| Destination::new(path, paths)).transpose()?;
    let is_kept =
        destination.as_ref().is_some_and(Destination::is_regular) || options.start.is_some();
    let settings = setup.of_puzzle.clone();
    let mut rest = options.selection.of_files((kind, &settings), paths, is_kept);

    // Held answers are matched against all the instances. Without any, a pipe is read as it comes.
    let is_held = options.start.is_some()
        || output.is_some_and(|it| it.metadata().is_ok_and(|it| it.len() > 0));
    let reads_all = is_kept && (is_held || paths.iter().all(|path| path.is_file()));
    let mut opening: Vec<Item> = Vec::new();
    let mut selected = 0;
    for item in rest.by_ref() {
        let item = item?;
        selected += usize::from(item.is_selected);
        let is_enough = item.is_selected && (item.instance.is_ok() || selected >= MOST_UNREADABLE);
        opening.push(item);
        if is_enough && !reads_all {
            break;
        }
    }
    let Some(first) = opening.iter().position(|item| item.is_selected) else {
        return Ok(Exit::Done);
    };
    let is_single = options.selection.is_single(&opening[first], paths);
    if is_single {
        opening[first].instance()?;
        rest.by_ref().try_for_each(|item| item.map(|item| opening.push(item)))?;
    } else if options.part.is_some() {
        return Err(Failure::new("--part is for one instance; choose it with --index"));
    }

    let book = || {
        let mut book = Book::new(kind);
        opening.iter().for_each(|item| book.add(item));
        book
    };
    let mut starts = book();
    options.start.as_ref().map(|path| starts.start_from(path)).transpose()?;
    let answers = destination.map(|it| AnswerFile::open(book(), it)).transpose()?;
    let typical =
        opening.iter().filter(|item| item.is_selected).find_map(|item| item.instance().ok());
    typical.inspect(|&instance| setup.warn_of_idle_settings(kind, instance));
    let inquiry =
        options.unique.then_some(Inquiry::Unique).or(options.forced.then_some(Inquiry::Forced));
    let job = Job {
        inquiry,
        any: options.any,
        part: options.part,
        ..options.search.job(kind, setup, typical)?
    };
    let progress = Progress::new(is_single.then_some(1), &job.tables, options.quiet);
    let solving = Solving { kind, options, job, progress, answers, starts };
    if is_single {
        return solving.solve_one((first, opening.swap_remove(first)));
    }
    let rest = rest.inspect(|item| {
        item.iter().zip(&solving.answers).for_each(|(item, it)| it.book().add(item))
    });
    let items = (0..)
        .zip(opening.into_iter().map(Ok).chain(rest))
        .map(|(number, item)| Ok((number, item?)));
    solve_many::run(
        &solving,
        items.filter(|it: &Result<Numbered>| it.as_ref().map_or(true, |it| it.1.is_selected)),
    )
}

impl Solving<'_> {
    fn held(&self, number: usize) -> Option<Offer> {
        self.answers.as_ref().map(|answers| answers.book().held(number).clone())
    }

    /// Whether `--resume` leaves this instance alone.
    pub fn is_done(&self, number: usize) -> bool {
        self.options.resume && self.held(number).is_some_and(|held| held.status != Status::Unknown)
    }

    /// Searches one instance, from the best answer in `--start`'s file or `-o`'s, and notes its answers.
    pub fn search(&self, job: &Job, (number, item): &Numbered) -> Result<Solution> {
        let instance = item.instance()?;
        // The parts of a proof must all have the same start, and the file may change between them.
        let held = self.held(*number).filter(|_| job.part.is_none());
        let given = self.options.start.as_ref().map(|_| self.starts.held(*number));
        let starts = given
            .into_iter()
            .chain(&held)
            .filter_map(|it| Some((instance.goal().merit(it.score?), it)));
        let start = starts.max_by_key(|start| start.0).map(|start| &*start.1.text);
        let watch = |found: &gridseek::Improvement, answer| {
            self.progress.improve(found.score);
            if let Some(answers) = &self.answers {
                answers.note(*number, found.score, answer);
            }
        };
        let is_watched = self.answers.is_some() || self.progress.is_shown();
        let solution = job.solve(instance, start, is_watched.then_some(&watch as _))?;
        if let (Some(answers), Some(text)) = (&self.answers, solution.answer.clone()) {
            answers.offer(
                *number,
                Offer { text, score: solution.outcome.score, status: solution.outcome.status },
            );
        }
        Ok(solution)
    }

    /// Runs `work`, and keeps `-o`'s file up to date until its end.
    pub fn keeping_answers<T>(&self, work: impl FnOnce() -> T) -> (T, Result<()>) {
        let Some(answers) = &self.answers else { return (work(), Ok(())) };
        let result = answers.keep_up_during(work);
        (result, self.progress.suspend(|| answers.finish(!self.options.json)))
    }

    /// The lines for standard error on a search, and its status.
    pub fn remarks(
        &self,
        item: &Item,
        Solution { outcome, findings, answer, .. }: &Solution,
    ) -> Result<(Vec<String>, Exit)> {
        if let Some(findings) = findings {
            let exit = match findings.count() {
                _ if answer.is_none() => Exit::Undecided,
                _ if self.options.forced => Exit::Done,
                Some(1) => Exit::Done,
                Some(_) => Exit::Refuted,
                None => Exit::Undecided,
            };
            return Ok((
                Vec::from_iter(
                    (!self.options.quiet).then(|| summary_of_findings(outcome, findings)),
                ),
                exit,
            ));
        }
        let goal = item.instance()?.goal();
        let mut lines = Vec::from_iter((!self.options.quiet).then(|| summary(outcome, goal)));
        if outcome.status == Status::Feasible && goal.is_ordered() && outcome.part.is_none() {
            lines.push(NOT_PROVED_FIRST.into());
        }
        let is_decided = outcome.status != Status::Unknown
            || outcome.part.as_ref().is_some_and(|it| it.is_finished);
        Ok((lines, if is_decided { Exit::Done } else { Exit::Undecided }))
    }

    fn solve_one(self, numbered: Numbered) -> Result {
        let ((number, item), job) = (&numbered, &self.job);
        let path = self.options.output.clone().unwrap_or_default();
        if self.is_done(*number) {
            say(format_args!("{} has an answer already", path.display()));
            return Ok(Exit::Done);
        }
        self.progress.begin(|| job.setup.solver.name.into(), job.limits.time);
        let before = self.held(*number).map(|held| held.text);
        let (solution, written) = self.keeping_answers(|| self.search(job, &numbered));
        let (solution, held) = (solution?, self.held(*number));
        let (remarks, exit) = self.remarks(item, &solution)?;
        drop(self.progress);

        let printed = match &solution.answer {
            _ if self.options.json => {
                print(Record::planned(self.kind, item, job)?.with(&solution).to_line()?)
            }
            Some(answer) if held.is_none() => print(answer),
            _ => Ok(()),
        };
        written.and(printed)?;
        if let Some(held) = held.filter(|held| {
            Some(&held.text) == before.as_ref() || Some(&held.text) != solution.answer.as_ref()
        }) {
            let reason = held.score.map_or("this run found no answer".into(), |score| {
                format!("its answer scores {score}, and this run found no better")
            });
            say(format_args!("{} keeps what it held: {reason}", path.display()));
        }
        remarks.into_iter().for_each(say);
        Ok(if job.cancel.is_cancelled() { Exit::Interrupted } else { exit })
    }
}

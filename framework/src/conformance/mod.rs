//! Tests a plugin, or with [`check_engine`] an engine, against the laws that every proof rests on.
//!
//! One call in the plugin's tests plays seeded games, and searches small instances by brute force
//! and with the engines:
//!
//! ```
//! use gridseek::{Puzzle, Settings, conformance};
//!
//! fn obeys_the_laws<MyPuzzle: Puzzle>() {
//!     let settings = Settings::new().with("size", 4);
//!     let instances = conformance::generate::<MyPuzzle>(&settings, 20).unwrap();
//!     conformance::check::<MyPuzzle>(&settings, &instances).unwrap();
//! }
//! ```
//!
//! Give it instances whose whole tree has a few thousand nodes, with an answer and without. Larger
//! ones are searched only as deep as that allows, which is a few moves where play can repeat.

mod bounds;
mod checked;
mod engines;
mod games;
mod maze;
mod oracle;
mod subject;
mod tree;
mod walker;

use std::cell::RefCell;
use std::fmt;
use std::io::Write;

pub use checked::Checked;
pub use oracle::{Tally, check_engine};
use subject::{Plain, Subject, WithGoal};

use crate::engine::EngineEntry;
use crate::error::Error;
use crate::model::{Bound, Budget, Limits, Meter, Model, MoveOf, State};
use crate::rng::Rng;
use crate::search::Staged;
use crate::settings::Settings;
use crate::tables::{Tables, Workshop};
use crate::text::{Puzzle, staged};

/// A dearer stage of tables is left out: test those on a smaller board.
const MAX_STAGE_NODES: u64 = 1 << 23;

/// A law that a plugin must obey.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Law {
    /// Instances and answers survive print and parse.
    Text,
    /// Undo restores the state.
    Undo,
    /// Sampled and proposed moves are legal.
    Sampling,
    /// The checker agrees with the fast path.
    Checker,
    /// The bound is admissible.
    Bound,
    /// States with equal keys have the same best result.
    Keys,
    /// Play that is declared never to repeat does not.
    Repeats,
    /// The exact engines agree.
    Engines,
    /// No pruner changes a proved result, nor the count of answers unless it says so.
    Pruners,
    /// States with equal exact keys have the same moves.
    ExactKeys,
    /// States with equal counting keys have the same number of answers.
    CountingKeys,
    /// The backward problem has the same best score, and its answers unwind into valid ones.
    Backward,
    /// An engine's answers, bounds and proofs are true.
    Proofs,
    /// Distance tables can be prepared, and match brute force.
    Tables,
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Law::Text => "instances and answers survive print and parse",
            Law::Undo => "undo restores the state",
            Law::Sampling => "sampled and proposed moves are legal",
            Law::Checker => "the checker agrees with the fast path",
            Law::Bound => "the bound is admissible",
            Law::Keys => "equal keys have the same best result",
            Law::Repeats => "play that is declared never to repeat does not",
            Law::Engines => "the exact engines agree",
            Law::Pruners => "no pruner changes a proved result",
            Law::ExactKeys => "equal exact keys have the same moves",
            Law::CountingKeys => "equal counting keys have the same number of answers",
            Law::Backward => "the backward problem agrees with the forward one",
            Law::Proofs => "an engine's answers, bounds and proofs are true",
            Law::Tables => "distance tables can be prepared, and match brute force",
        })
    }
}

/// A broken law, with the shortest instance and moves on which the kit saw it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The law.
    pub law: Law,
    /// What was expected, and what happened.
    pub detail: String,
    /// The instance's text.
    pub instance: String,
    /// The moves from the root, by their labels.
    pub moves: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Failure { law, detail, instance, moves } = self;
        write!(
            f,
            "broken law: {law}\n{detail}\nmoves: [{}]\ninstance:\n{instance}",
            moves.join("; ")
        )
    }
}

/// The same as `Display`, so that `unwrap` in a test reads well.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

/// The texts of `count` instances from the puzzle's generator, with seeds from 0 up.
pub fn generate<P: Puzzle>(settings: &Settings, count: u64) -> Result<Vec<String>, Error> {
    (0..count).map(|seed| Ok(P::generate(&mut Rng::new(seed), settings)?.to_string())).collect()
}

/// Checks every [`Law`] on the instances with these texts, the shortest first: on the plain problem and
/// any compact one, without distance tables and with each stage of them that is quick to build.
///
/// It also fails if no instance is small enough for the engines to prove anything, or if none
/// yields an answer. Any other [gap](Checked::gaps) it names on standard error.
pub fn check<P: Puzzle>(
    settings: &Settings,
    instances: &[impl AsRef<str>],
) -> Result<Checked, Failure> {
    let mut texts: Vec<&str> = instances.iter().map(AsRef::as_ref).collect();
    texts.sort_by_key(|text| text.len());
    let kit = Kit { checked: RefCell::default(), tables: Tables::new() };
    let engines = P::engines();
    for &text in &texts {
        let puzzle = read_twice::<P>(text, settings)?;
        let plain = WithGoal(&puzzle, puzzle.goal());
        kit.check_stages(&plain, &staged(&puzzle, &mut Meter::unlimited()), &engines.entries())?;
        if let Some(compact) = puzzle.compact() {
            kit.check_stages(&plain, &compact, &engines.compact_entries())?;
        }
    }
    kit.finish(P::NAME, texts.first().copied().unwrap_or_default())
}

/// What the checks of all instances share.
struct Kit {
    checked: RefCell<Checked>,
    tables: Tables,
}

impl Kit {
    fn check_stages<M: Model>(
        &self,
        puzzle: &dyn Plain<MoveOf<M>>,
        staged: &Staged<M>,
        engines: &[&dyn EngineEntry<M>],
    ) -> Result<(), Failure> {
        let subject = Subject { puzzle, problem: &staged.problem, checked: &self.checked };
        check_subject(&subject, engines)?;
        for (number, stage) in staged.stages.iter().enumerate() {
            self.checked.borrow_mut().expect(Law::Tables);
            if stage.nodes() > MAX_STAGE_NODES {
                break;
            }
            let mut workshop = Workshop::new(&self.tables, &Budget::of(Limits::default()), 2);
            workshop.checked_tables = Some(0);
            let prepared = (staged.prepare)(number, &mut workshop);
            let problem =
                &prepared.map_err(|why| subject.fail(Law::Tables, &[], why.to_string()))?;
            if workshop.checked_tables > Some(0) {
                subject.reach(Law::Tables);
            }
            check_subject(&Subject { problem, ..subject }, engines)?;
        }
        Ok(())
    }

    fn finish(self, puzzle: &str, instance: &str) -> Result<Checked, Failure> {
        let checked = self.checked.into_inner();
        let detail = if !checked.has_reached(Law::Engines) {
            "no instance is small enough for the engines to finish; add a smaller one"
        } else if !checked.has_answer {
            "no instance yields an answer; add one that is solved in a few moves"
        } else {
            for gap in checked.gaps() {
                // A test that passes would hide what `eprintln` prints.
                _ = writeln!(std::io::stderr(), "note: {puzzle}: {gap}");
            }
            return Ok(checked);
        };
        let instance = instance.into();
        Err(Failure { law: Law::Engines, detail: detail.into(), instance, moves: Vec::new() })
    }
}

fn check_subject<M: Model>(
    subject: &Subject<M>,
    engines: &[&dyn EngineEntry<M>],
) -> Result<(), Failure> {
    let model = subject.problem;
    let root = &model.problem().root;
    for (law, bears_on_it) in [
        (Law::Bound, matches!(subject.estimate(root, 0), Bound::Score(_))),
        (Law::Keys, root.key(model.rules()).is_some() && model.can_cycle()),
        (Law::Backward, model.backward().is_some()),
    ] {
        if bears_on_it {
            subject.checked.borrow_mut().expect(law);
        }
    }
    games::check(subject)?;
    let truth = tree::check(subject)?;
    engines::check(subject, engines, truth)
}

/// Reads an instance, and checks that its printed form reads as the same.
fn read_twice<P: Puzzle>(text: &str, settings: &Settings) -> Result<P, Failure> {
    let fail =
        |detail| Failure { law: Law::Text, detail, instance: text.into(), moves: Vec::new() };
    let puzzle = P::read(text.as_bytes(), settings)
        .map_err(|error| fail(format!("it does not parse: {error}")))?;
    let printed = puzzle.to_string();
    match P::read(printed.as_bytes(), settings).map(|again| again.to_string()) {
        Ok(again) if again == printed => Ok(puzzle),
        Ok(again) => Err(fail(format!("it prints as {printed:?}, which reads back as {again:?}"))),
        Err(error) => Err(fail(format!("it prints as {printed:?}, which does not parse: {error}"))),
    }
}

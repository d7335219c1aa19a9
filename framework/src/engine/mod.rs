//! The interface that engines are written against, the built-in ones too.
//!
//! A [`SearchEngine`] starts a search: a value that can [`Advance`] for a while and return. Each time
//! it is handed a [`Worker`], through which it plays moves on [`Node`]s, has them judged, and offers
//! answers. Limits, counts, pruners, bounds and the account of proofs are kept here, so they mean the
//! same in every engine.
//!
//! ```no_run
//! use gridseek::engine::{Advance, Line, Model, Progress, SearchEngine, Started, Threads, Worker};
//! use gridseek::{Error, Settings};
//!
//! /// Random playouts, again and again.
//! struct Playouts;
//!
//! impl SearchEngine for Playouts {
//!     const NAME: &str = "playouts";
//!     const ANYTIME: bool = true;
//!     const THREADS: Threads = Threads::Copies;
//!
//!     fn new(_: &Settings) -> Result<Self, Error> {
//!         Ok(Playouts)
//!     }
//!
//!     fn start<'a, M: Model>(&self, _: &mut Worker<'a, M>) -> Started<'a, M> {
//!         Box::new(Playouts)
//!     }
//! }
//!
//! impl<M: Model> Advance<M> for Playouts {
//!     fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
//!         let mut node = worker.root();
//!         let mut line = Line::new();
//!         while worker.running()
//!             && let Some(mv) = worker.sample(&node)
//!             && worker.admits(&node, line.last(), &mv)
//!         {
//!             worker.play(&mut node, &mv);
//!             line = line.then(mv);
//!             let finding = worker.assess(&node, line.last());
//!             if let Some(score) = finding.answer {
//!                 worker.offer(score, || line.clone());
//!             }
//!             if !finding.open {
//!                 break;
//!             }
//!         }
//!         Progress::Paused
//!     }
//! }
//!
//! gridseek::conformance::check_engine(Playouts, 0..50).unwrap();
//! ```

mod depth_first;
mod entry;
mod incumbent;
mod judge;
mod line;
mod node;
mod part;
mod precedence;
mod proof;
pub mod ranking;
mod roles;
mod run;
mod schedule;
mod shard;
mod sharing;
mod table;
mod window;
mod worker;

pub use depth_first::{DepthFirst, Discrepancies, Order, Pause};
pub(crate) use entry::FromSettings;
pub use entry::{EngineEntry, EngineList, Profile};
pub(crate) use incumbent::Offer;
pub use incumbent::{Improvement, Observer};
pub use judge::Finding;
pub(crate) use judge::best_case;
pub use line::Line;
pub use node::{Node, Undo};
pub use part::Part;
pub(crate) use part::Top;
pub(crate) use proof::{Account, Exhausted};
pub use proof::{Prover, Status};
pub use roles::{Facts, Lead, Member};
pub(crate) use run::{Common, Lines, Recorder, Run, Sink, Visited};
pub use schedule::Schedule;
pub(crate) use sharing::ThreadPool;
pub use sharing::{Threads, most_threads};
pub use table::{Handle, Seen, SharedTable, Table};
pub use window::Threshold;
pub use worker::Worker;
pub(crate) use worker::{Results, Role};

use crate::error::Error;
use crate::model::Goal;
pub use crate::model::{Merit, Model, MoveOf, StateOf, dispose};
use crate::settings::{Setting, Settings};

/// A search method, with its settings.
pub trait SearchEngine: Sized + Send + Sync + 'static {
    /// The name on the command line and in records.
    const NAME: &'static str;
    /// One line for `list`.
    const ABOUT: &'static str = "";
    /// The keys that [`new`](SearchEngine::new) reads; users write them as `NAME.KEY`.
    const SETTINGS: &'static [Setting] = &[];
    /// Whether it goes on trying until a limit stops it, so that it needs one.
    const ANYTIME: bool = false;
    /// What it does with more threads than one.
    const THREADS: Threads = Threads::One;
    /// Whether it can search one [`Part`] of a problem. It can if it goes only by [`DepthFirst`].
    const SPLITS: bool = false;

    /// The engine with these settings.
    fn new(settings: &Settings) -> Result<Self, Error>;

    /// Whether it is meant for such a goal. By default, `compare` runs those that are.
    fn suits(_goal: Goal) -> bool {
        true
    }

    /// The reason why it cannot work on `problem`, if there is one.
    fn declines<M: Model>(&self, _problem: &M) -> Option<String> {
        None
    }

    /// Sets up a search below the root, which is already judged and has moves worth trying.
    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M>;

    /// How well it would lead `auto` on such a problem.
    fn leads(_facts: &Facts) -> Lead {
        Lead::Never
    }

    /// The members with which it joins `auto` on such a problem, beside the engine named `lead`.
    fn joins(_facts: &Facts, _lead: &str) -> Vec<Member> {
        Vec::new()
    }
}

/// A search that can pause. It holds all that it needs to go on.
pub trait Advance<M: Model>: Send {
    /// Searches on, and offers each better answer. If it has left no line out, it calls
    /// [`Worker::exhausted`].
    ///
    /// It should return soon after its [turn](Worker::has_turn) is over, and at once if the worker is
    /// no longer [running](Worker::running). It may return earlier, and is then called again.
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress;
}

/// A search that an engine has started.
pub type Started<'a, M> = Box<dyn Advance<M> + 'a>;

/// Why a search has returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// It can go on.
    Paused,
    /// It can go on, but has found that its method does not pay here. If it leads `auto` and was not
    /// recommended, the next best engine takes over.
    GivesWay,
    /// It has nothing more to do.
    Finished,
}

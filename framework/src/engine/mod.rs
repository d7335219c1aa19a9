//! The interface that engines are written against, the built-in ones too.
//!
//! An engine implements [`SearchEngine`]. It is handed a [`Team`] of threads, each a [`Worker`]
//! through which it plays moves on [`Node`]s, has them judged, and offers answers. Limits, counts,
//! pruners, bounds and the account of proofs are kept here, so they mean the same in every engine.
//!
//! ```no_run
//! use gridseek::engine::{Line, Model, SearchEngine, Team};
//! use gridseek::{Error, Settings};
//!
//! /// Random playouts, again and again.
//! struct Playouts;
//!
//! impl SearchEngine for Playouts {
//!     const NAME: &str = "playouts";
//!     const ANYTIME: bool = true;
//!
//!     fn new(_: &Settings) -> Result<Self, Error> { Ok(Playouts) }
//!
//!     fn search<M: Model>(&self, team: &mut Team<M>) {
//!         team.repeat(&|worker| {
//!             let (mut node, mut line) = (worker.root(), Line::new());
//!             while let Some(mv) = worker.sample(&node) {
//!                 if !worker.running() || !worker.admits(&node, line.last(), &mv) { return }
//!                 worker.play(&mut node, &mv);
//!                 line = line.then(mv);
//!                 let finding = worker.assess(&node, line.last());
//!                 if let Some(score) = finding.answer { worker.offer(score, || line.clone()) }
//!                 if !finding.open { return }
//!             }
//!         });
//!     }
//! }
//!
//! gridseek::conformance::check_engine(Playouts, 0..50).unwrap();
//! ```

mod incumbent;
mod judge;
mod line;
mod members;
mod node;
mod part;
mod precedence;
mod proof;
mod shard;
mod table;
mod team;
mod threads;
mod turns;
mod window;
mod worker;

pub use incumbent::{Improvement, Observer};
pub use judge::Finding;
pub(crate) use judge::best_case;
pub use line::Line;
pub use members::{Member, Report, Roster};
pub(crate) use node::Recorder;
pub use node::{Node, Undo};
pub use part::{Part, Split};
pub use proof::Status;
pub(crate) use proof::{Account, Exhausted};
pub use table::{Handle, Seen, Table};
pub use team::Team;
pub(crate) use team::{Costs, Run};
pub use threads::most_threads;
pub use window::Threshold;
pub use worker::Worker;

use crate::error::Error;
pub use crate::model::{Merit, Model, MoveOf, StateOf, dispose};
use crate::settings::{Setting, Settings};

/// A search method.
pub trait SearchEngine: Sized + Send + Sync + 'static {
    /// The name on the command line and in records.
    const NAME: &'static str;
    /// One line for `list`.
    const ABOUT: &'static str = "";
    /// The keys that [`new`](SearchEngine::new) reads; users write them as `NAME.KEY`.
    const SETTINGS: &'static [Setting] = &[];
    /// Whether it goes on trying until a limit stops it, so that it needs one.
    const ANYTIME: bool = false;
    /// Whether it can search one [`Part`] of a problem; see [`Worker::split`].
    const SPLITS: bool = false;

    /// The engine with these settings.
    fn new(settings: &Settings) -> Result<Self, Error>;

    /// The name under which a run on `problem` is reported. A portfolio gives that of its lead.
    fn name<M: Model>(&self, _problem: &M) -> &'static str {
        Self::NAME
    }

    /// The reason why it cannot work on `problem`, if there is one.
    fn declines<M: Model>(&self, _problem: &M) -> Option<String> {
        None
    }

    /// Searches below the root, which is already judged and has moves worth trying.
    ///
    /// It offers each better answer, returns once a worker is no longer [running](Worker::running),
    /// and calls [`Team::exhausted`] if it has left no line out.
    fn search<M: Model>(&self, team: &mut Team<M>);
}

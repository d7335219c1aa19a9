//! State a pencil puzzle's rules, and get a solver, a test for a unique answer, the deductions in
//! words, a grade and a generator.
//!
//! A puzzle implements [`Pencil`], and states its rules in a [`Model`]. [`Logic`] turns that into a
//! [`gridseek::Puzzle`], on which every engine runs. The engine [`Learn`] leads.
//!
//! ```
//! use gridseek::{Search, Status};
//! use gridseek_constraints::{Learn, Model};
//!
//! // Four stars on 4 x 4 cells, one in each row and column, of which no two touch.
//! let problem = Model::problem(|model| {
//!     let stars = model.booleans(4, 4);
//!     for line in 0..4 {
//!         model.count(stars.row(line), 1..=1);
//!         model.count(stars.column(line), 1..=1);
//!     }
//!     stars.blocks(2, 2).for_each(|block| model.count(block, 0..=1));
//!     stars.map(|&star| star.into())
//! });
//! assert_eq!(Search::new(Learn).run(&problem)?.status, Status::Optimal);
//! assert_eq!(Search::new(gridseek::Engine::Dfs).count(&problem)?.count, 2);
//! # Ok::<(), gridseek::Error>(())
//! ```
//!
//! # The parts, from the bottom up
//!
//! - `store`: the variables, their values, and drawing the consequences of a value.
//! - `model`, `rule` and `constraints`: stating rules. A [`Propagator`] adds a constraint of your own.
//! - `plain`: the fast path for small models.
//! - `search`: the model as a state, probing, and clause learning.
//! - `text`: reading grids and addresses, and printing answers.
//! - `tasks`: uniqueness, forced cells, steps and generating.

mod constraints;
pub mod kit;
mod logic;
mod model;
mod pencil;
mod picture;
mod plain;
mod rule;
mod search;
mod store;
mod tasks;
pub mod text;

pub use constraints::Edges;
pub use logic::Logic;
pub use model::Model;
pub use pencil::Pencil;
pub use rule::Place;
pub use search::{Board, Filled, Learn, Mark};
pub use store::{Conflict, Deductions, Int, Lit, Past, Propagator, Slots};

//! The framework's tests, in one binary.

mod annealing;
mod claims;
mod conformance;
mod graph;
mod grid;
mod layers;
mod limits;
mod narrowing;
mod proofs;
mod tables;
mod toolkit;
mod toys;

// The built-in engines, compiled here as an outside crate's would be: see `layers`.
#[allow(dead_code, unused_imports, reason = "that they compile is the test")]
#[path = "../../src/engines/mod.rs"]
mod engines;
#[expect(dead_code, reason = "the engines use only a part")]
#[path = "../../src/sync.rs"]
mod sync;
use gridseek::{self as error, self as model, self as rng, self as settings, engine, hash};

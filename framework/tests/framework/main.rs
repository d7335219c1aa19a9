//! The framework's tests, in one binary.

mod conformance;
mod graph;
mod grid;
mod limits;
mod proofs;
mod toys;

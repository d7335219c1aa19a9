//! The constraints' tests, in one binary.

mod clauses;
mod lattice;
mod models;
mod reasons;

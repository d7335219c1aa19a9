//! The constraints' tests, in one binary.

mod clauses;
mod models;
mod reasons;

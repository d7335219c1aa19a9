//! The constraints' tests, in one binary.

mod clauses;
mod further;
mod grids;
mod large;
mod models;
mod plain;
mod reasons;
mod steps;

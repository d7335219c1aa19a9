//! The plugin's tests, in one binary.

mod brute_force;
mod finders;
mod rules;

//! The plugin's tests, in one binary.

mod literal;
mod rules;

//! The command line's tests, in one binary.

mod collections;
mod compare;
mod corpus;
mod harness;
mod mangled;
mod output;
mod pictures;
mod plugin;
mod solve;
mod stored;
mod system;

//! The command line's tests, in one binary.

mod answer_files;
mod collections;
mod compare;
mod corpus;
mod forms;
mod harness;
mod mangled;
#[cfg(unix)]
mod origins;
mod output;
mod parts;
mod pencil;
mod pencil_forms;
mod pictures;
mod plugin;
mod setting;
mod solve;
mod statistics;
mod stored;
mod system;

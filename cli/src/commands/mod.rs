//! The commands, one a file.

mod book;
pub mod check;
pub mod compare;
pub mod completions;
pub mod enumerate;
pub mod generate;
pub mod list;
pub mod merge;
pub mod new;
pub mod report;
pub mod show;
pub mod solve;
pub mod tree;

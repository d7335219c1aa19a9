//! How a command ends: an exit status, or a failure with a message.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

pub use gridseek_report::printable;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Done = 0,
    /// `check` rejected the answer, or proved results disagree.
    Refuted = 1,
    /// Some instance could not be read.
    Flawed = 2,
    /// A limit came before any answer, proof or verdict.
    Undecided = 3,
    Interrupted = 130,
}

#[derive(Debug)]
pub enum Failure {
    /// Bad usage or input: status 2.
    Message(String),
    /// The reader of standard output has left, which is its right.
    ClosedPipe,
}

pub type Result<T = Exit> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Failure::Message(message.to_string())
    }

    /// A failure that concerns a file.
    pub fn at(file: impl Display, cause: impl Display) -> Self {
        Failure::new(format_args!("{file}: {cause}"))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Failure::Message(message) => f.write_str(message),
            Failure::ClosedPipe => f.write_str("the pipe is closed"),
        }
    }
}

impl Exit {
    /// The status of a command that has had both outcomes.
    pub fn and(self, other: Exit) -> Exit {
        use Exit::*;
        let by_weight = [Interrupted, Flawed, Refuted, Undecided];
        by_weight.into_iter().find(|exit| [self, other].contains(exit)).unwrap_or(Done)
    }
}

impl From<gridseek::Error> for Failure {
    fn from(error: gridseek::Error) -> Self {
        Failure::new(error)
    }
}

/// Errors of other files are given their name where they arise, so this one is of standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::at("standard output", error),
        }
    }
}

/// For a command whose exit status is a verdict, which a closed pipe must not turn into success.
pub fn despite_closed_pipe(printed: Result<()>) -> Result<()> {
    if matches!(printed, Err(Failure::ClosedPipe)) { Ok(()) } else { printed }
}

pub fn conclude(result: Result) -> ExitCode {
    match result {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Message(message)) => {
            say(format_args!("error: {message}"));
            ExitCode::from(2)
        }
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{}\n", printable(&message.to_string())).as_bytes());
}

/// Writes to standard output, and reports a full disk.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    write!(out, "{text}")?;
    Ok(out.flush()?)
}

use std::fmt;

/// Why a call could not do its work.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text of an instance or an answer is malformed.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Input {
        /// The line, from 1.
        line: usize,
        /// The character in that line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The text could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A name is not among those of its kind.
    #[error("unknown {kind} `{name}`; {}", choices(known))]
    #[non_exhaustive]
    Unknown {
        /// What was asked for: an engine, a pruner, a setting.
        kind: &'static str,
        /// The name given.
        name: String,
        /// The valid names.
        known: Vec<String>,
    },
    /// The request makes no sense: a setting out of range, a count under a scored goal.
    #[error("{0}")]
    Usage(String),
    /// The plugin's checker disagrees with its fast path, which is a bug in the plugin.
    #[error("the answer found fails its replay, which is a bug in the plugin: {0}")]
    Replay(Violation),
    /// A limit came while tables were being prepared. The search deals with it.
    #[error("a limit was reached")]
    Stopped,
    /// The engine cannot work on this problem.
    #[error("{engine} declines this problem: {reason}")]
    #[non_exhaustive]
    Declined {
        /// The engine's name.
        engine: &'static str,
        /// Its reason.
        reason: String,
    },
}

impl Error {
    /// A copy of an error in reading.
    pub(crate) fn again(&self) -> Self {
        match self {
            &Error::Input { line, column, ref cause } => {
                Error::Input { line, column, cause: cause.clone() }
            }
            other => Error::Io(std::io::Error::other(other.to_string())),
        }
    }

    /// The error for a `name` that is none of `known`.
    pub fn unknown(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let known = known.into_iter().map(|name| name.to_string()).collect();
        Error::Unknown { kind, name: name.into(), known }
    }
}

fn choices(known: &[String]) -> String {
    if known.is_empty() {
        "there are none".into()
    } else {
        format!("choose from: {}", known.join(", "))
    }
}

/// The rule that an answer breaks.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The first bad move, counted from 1, if one move is to blame.
    pub move_number: Option<usize>,
    /// The rule, and how it is broken.
    pub reason: String,
}

impl Violation {
    /// A fault of the answer as a whole.
    pub fn new(reason: impl Into<String>) -> Self {
        Violation { move_number: None, reason: reason.into() }
    }

    /// A fault of the move at `index`, counted from 0.
    pub fn at(index: usize, reason: impl Into<String>) -> Self {
        Violation { move_number: Some(index + 1), reason: reason.into() }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(number) = self.move_number {
            write!(f, "move {number}: ")?;
        }
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Violation {}

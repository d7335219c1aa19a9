//! What a setter asks of an instance, and what is found.

use std::fmt;

/// A question about all answers of a goal that is met or not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inquiry {
    /// Is there just one?
    Unique,
    /// The same; and how hard is it to find, or which clues conflict?
    Review,
    /// What do they all share?
    Forced,
}

/// What it takes to solve a puzzle that has one answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// Drawing the consequences of the rules, one at a time.
    Easy,
    /// Also probing: trying one of two values, and drawing its consequences.
    Medium,
    /// A search.
    Hard,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What an [`Inquiry`] has found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings<Answer> {
    /// Up to two different answers.
    pub answers: Vec<Answer>,
    /// With fewer than two, whether it is proved that there are no others.
    pub is_complete: bool,
    /// Where the two differ, in words.
    pub difference: Option<String>,
    /// The grade, if the answer is unique and the puzzle can tell.
    pub grade: Option<Grade>,
    /// In a review, beside a grade: a number that rises with the work that a person must do.
    pub difficulty: Option<u64>,
    /// In a review, with no answer: clues that cannot all hold, and of which none can be spared.
    pub conflict: Option<Vec<String>>,
    /// If it was asked for and is proved, what all answers share, written like one.
    pub forced: Option<String>,
}

impl<Answer> Default for Findings<Answer> {
    fn default() -> Self {
        Findings {
            answers: Vec::new(),
            is_complete: false,
            difference: None,
            grade: None,
            difficulty: None,
            conflict: None,
            forced: None,
        }
    }
}

impl<Answer> Findings<Answer> {
    /// The number of answers, where 2 stands for two or more; `None` if a limit came first.
    pub fn count(&self) -> Option<usize> {
        Some(self.answers.len()).filter(|&count| self.is_complete || count > 1)
    }

    /// The same findings with each answer converted.
    pub fn map<Other>(self, convert: impl FnMut(Answer) -> Other) -> Findings<Other> {
        let Findings { answers, is_complete, difference, grade, difficulty, conflict, forced } =
            self;
        Findings {
            answers: answers.into_iter().map(convert).collect(),
            is_complete,
            difference,
            grade,
            difficulty,
            conflict,
            forced,
        }
    }
}

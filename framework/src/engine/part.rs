//! One search in parts that run apart, perhaps on other machines.
//!
//! Every part goes through the top of the tree. At one depth each state belongs to a single part, by
//! its hash, and only that part searches below it. So the parts together cover every line once.

use std::fmt;
use std::str::FromStr;

use super::Node;
use crate::hash;
use crate::model::{Model, MoveOf, State};

/// Part `number` of `count`, counted from 1. It is written `3/16`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// From 1 to `count`.
    pub number: u32,
    /// How many parts there are.
    pub count: u32,
}

impl Part {
    /// The most parts of one search.
    pub const MOST: u32 = 1 << 16;

    /// That part, if there is one.
    pub fn new(number: u32, count: u32) -> Option<Self> {
        ((1..=count).contains(&number) && count <= Part::MOST).then_some(Part { number, count })
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read =
            |(number, count): (&str, &str)| Part::new(number.parse().ok()?, count.parse().ok()?);
        let expected = || format!("expected K/N, as in 3/16, with 1 <= K <= N <= {}", Part::MOST);
        text.split_once('/').and_then(read).ok_or_else(expected)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// A part, and the depth at which the tree is dealt out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    /// The part to search.
    pub part: Part,
    /// The depth.
    pub depth: u32,
}

impl Split {
    /// Whether `node`, at that depth, belongs to this part. Without a key it goes by its `line`.
    pub fn owns<M: Model>(
        &self,
        model: &M,
        node: &Node<M::State>,
        line: impl FnOnce() -> Vec<MoveOf<M>>,
    ) -> bool {
        let of_line = || hash::of_text(format_args!("{:?}", line()));
        let hash = node.state().key(model.rules()).map_or_else(of_line, |key| hash::of(&key));
        (hash::mix(hash, 1) >> 8) % u64::from(self.part.count) + 1 == self.part.number.into()
    }
}

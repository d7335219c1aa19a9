//! The text of answers (LURD).

use std::fmt;

use gridseek::Error;
use gridseek::grid::{Direction, Reader};

/// An answer: the player's steps, each with whether it is marked as a push.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(pub(crate) Vec<(Direction, bool)>);

/// Reads letters, each with any count before it.
pub(crate) fn read_answer(reader: &mut Reader) -> Result<Answer, Error> {
    const MOST: usize = 1 << 25;
    let (mut steps, mut count) = (Vec::new(), None::<usize>);
    while !reader.at_end()? {
        let word = reader.word("the steps")?;
        for character in word.text.chars() {
            if let Some(digit) = character.to_digit(10) {
                count = Some(10 * count.unwrap_or(0) + digit as usize);
            } else {
                let stray = || {
                    word.error(format_args!(
                        "expected one of the letters l u r d, found `{character}`"
                    ))
                };
                let step = (
                    Direction::from_letter(character).ok_or_else(stray)?,
                    character.is_uppercase(),
                );
                steps.extend(std::iter::repeat_n(step, count.take().unwrap_or(1)));
            }
            if steps.len() + count.unwrap_or(0) > MOST {
                return Err(word.error(format_args!("too many values: over {MOST} steps")));
            }
        }
    }
    count.map_or(Ok(Answer(steps)), |_| Err(reader.error("expected a letter after this count")))
}

impl Answer {
    pub(crate) fn letter((way, is_capital): (Direction, bool)) -> char {
        if is_capital { way.letter() } else { way.letter().to_ascii_lowercase() }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", String::from_iter(self.0.iter().copied().map(Answer::letter)))
    }
}

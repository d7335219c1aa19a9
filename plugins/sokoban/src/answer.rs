//! The text of answers (LURD).

use std::fmt;

use gridseek::Error;
use gridseek::grid::{Direction, Reader};

/// An answer: the player's steps, each with whether it is marked as a push.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer(pub(crate) Vec<(Direction, bool)>);

/// Writes out the counts in a text: `3#` is `###`, and `2(ul)` is `ulul`. It may grow to `most` bytes.
pub(crate) fn unfold(text: &str, most: usize) -> Result<String, String> {
    // For each open bracket, where its text starts and how often it stands.
    let mut unfolded = String::new();
    let mut groups = Vec::new();
    let mut count = None::<usize>;
    for character in text.chars() {
        let (start, times) = match character {
            '0'..='9' => {
                count =
                    Some(count.unwrap_or(0).min(most) * 10 + (character as usize - '0' as usize));
                continue;
            }
            '(' => {
                groups.push((unfolded.len(), count.take().unwrap_or(1)));
                continue;
            }
            ')' => {
                let group = if count.is_none() { groups.pop() } else { None };
                group.ok_or("a bracket is closed too soon")?
            }
            _ => {
                unfolded.push(character);
                (unfolded.len() - character.len_utf8(), count.take().unwrap_or(1))
            }
        };
        if times.saturating_mul(unfolded.len() - start).saturating_add(start) > most {
            return Err(format!("too many values: over {most} when written out"));
        } else if times != 1 {
            let repeated = unfolded.split_off(start).repeat(times);
            unfolded.push_str(&repeated);
        }
    }
    let is_whole = count.is_none() && groups.is_empty();
    is_whole.then_some(unfolded).ok_or("a count or a bracket is left open".into())
}

/// Whether a line holds steps and nothing else.
pub(crate) fn is_steps(line: &str) -> bool {
    let is_step = |it: char| Direction::from_letter(it).is_some();
    line.contains(is_step)
        && line.chars().all(|it| is_step(it) || it.is_ascii_digit() || "()* ".contains(it))
}

/// Reads letters, with any counts. A `*`, which marks a place in a saved game, is passed over.
pub(crate) fn read_answer(reader: &mut Reader) -> Result<Answer, Error> {
    const MOST: usize = 1 << 25;
    let mut text = String::new();
    while !reader.at_end()? && text.len() <= MOST {
        let word = reader.word("the steps")?;
        let is_stray =
            |&it: &char| Direction::from_letter(it).is_none() && !"0123456789()*".contains(it);
        if let Some(stray) = word.text.chars().find(is_stray) {
            return Err(
                word.error(format_args!("expected one of the letters l u r d, found `{stray}`"))
            );
        }
        text.extend(word.text.split('*'));
    }
    let steps = unfold(&text, MOST).map_err(|cause| reader.error(cause))?;
    Ok(Answer(
        steps
            .chars()
            .filter_map(|it| Some((Direction::from_letter(it)?, it.is_uppercase())))
            .collect(),
    ))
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

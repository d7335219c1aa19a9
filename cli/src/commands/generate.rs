use std::collections::HashSet;

use gridseek::tables::Tables;
use gridseek::{Collection, Engine, Error, Rng, Search};

use crate::arguments::Generate;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::progress::Progress;
use crate::registry::Kind;
use crate::{answers, files};

/// After so many instances in a row that it has printed already, it takes the last one again.
const MOST_REPEATS: usize = 100;

/// The first instance has the seed itself. The others have seeds drawn from that, so that neighbouring seeds
/// share none.
pub fn run(kind: &Kind, options: &Generate) -> Result {
    let Generate { seed, count, time, .. } = *options;
    let settings = options.set.settings([kind.settings, kind.generator_settings])?;
    if count > 1 && kind.collection == Collection::No {
        return Err(Failure::new(format_args!(
            "a file of {} holds one instance, so --count must be 1",
            kind.name
        )));
    }
    let answer = options.from.as_deref().map(answers::read_text).transpose()?;
    let mut search = Search::new(Engine::Auto);
    if let Some(time) = time.0 {
        search = search.time(time);
    }
    let mut later = Rng::new(!seed);
    let mut next_seed = seed;
    let mut made = HashSet::new();
    let mut make = || {
        for repeats in 0.. {
            let rng = &mut Rng::new(std::mem::replace(&mut next_seed, later.bits()));
            let instance = kind.maker.generate(&search, answer.as_deref(), rng, &settings)?;
            if made.insert(instance.hash()) || repeats == MOST_REPEATS {
                return Ok(instance.text());
            }
        }
        Err(Error::Stopped)
    };
    let progress = Progress::new(Some(count as usize), &Tables::new(), options.quiet);
    for number in 1..=count {
        progress.begin(|| format!("generating {}", kind.name), time.0);
        let text = match (make(), &options.from) {
            (Err(Error::Stopped), _) => {
                let advice = "give it more --time, or ask for another size, grade or difficulty";
                progress.suspend(|| {
                    say(format_args!("a limit came before instance {number} was made; {advice}"))
                });
                return Ok(Exit::Undecided);
            }
            (Err(error @ Error::Input { .. }), Some(path)) => {
                return Err(files::complaint(path, None, error));
            }
            (text, _) => text?,
        };
        let gap = match text.lines().count() {
            // Without a title, boards of one row would be the rows of one board.
            1 if count > 1 && kind.collection == Collection::LongAnswers => format!("# {number}\n"),
            2.. if number > 1 => "\n".into(),
            _ => String::new(),
        };
        progress.suspend(|| print(format_args!("{gap}{text}")))?;
    }
    Ok(Exit::Done)
}

use gridseek::tables::Tables;
use gridseek::{Collection, Engine, Error, Rng, Search};

use crate::arguments::Generate;
use crate::exit::{Exit, Failure, Result, print, say};
use crate::progress::Progress;
use crate::registry::Kind;

/// Instance number `n` of several has the seed `n - 1` further on.
pub fn run(kind: &Kind, options: &Generate) -> Result {
    let Generate { seed, count, time, .. } = *options;
    let settings = options.set.settings([kind.settings, kind.generator_settings])?;
    if count > 1 && kind.collection == Collection::No {
        return Err(Failure::new(format_args!(
            "a file of {} holds one instance, so --count must be 1",
            kind.name
        )));
    }
    let mut search = Search::new(Engine::Auto);
    if let Some(time) = time.0 {
        search = search.time(time);
    }
    let progress = Progress::new(Some(count as usize), &Tables::new(), options.quiet);
    for step in 0..count {
        progress.begin(|| format!("generating {}", kind.name), time.0);
        let text = match kind.maker.generate(
            &search,
            &mut Rng::new(seed.wrapping_add(step.into())),
            &settings,
        ) {
            Err(Error::Stopped) => {
                let advice = "give it more --time, or ask for another size or grade";
                progress.suspend(|| {
                    say(format_args!(
                        "a limit came before instance {} was made; {advice}",
                        step + 1
                    ))
                });
                return Ok(Exit::Undecided);
            }
            instance => instance?.text(),
        };
        let gap = match text.lines().count() {
            // Without a title, boards of one row would be the rows of one board.
            1 if count > 1 && kind.collection == Collection::LongAnswers => {
                format!("# {}\n", step + 1)
            }
            2.. if step > 0 => "\n".into(),
            _ => String::new(),
        };
        progress.suspend(|| print(format_args!("{gap}{text}")))?;
    }
    Ok(Exit::Done)
}

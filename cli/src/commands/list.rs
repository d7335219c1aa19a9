use gridseek::{Collection, Setting};
use serde_json::{Value, json};

use crate::Registry;
use crate::exit::{Exit, Result, print};
use crate::setup::DIRECTION;

pub fn run(registry: &Registry, json: bool) -> Result {
    print(if json { format!("{}\n", as_json(registry)) } else { as_text(registry) })
        .map(|()| Exit::Done)
}

fn as_json(registry: &Registry) -> Value {
    let settings = |settings: &[Setting]| -> Value {
        settings
            .iter()
            .map(|setting| json!({ "name": setting.name, "about": setting.about }))
            .collect()
    };
    let puzzles = registry.kinds.iter().map(|kind| {
        json!({
            "name": kind.name,
            "about": kind.about,
            "pruners": kind.pruners,
            "collections": kind.collection != Collection::No,
            "engines": kind.solvers.iter().map(|solver| solver.name).collect::<Value>(),
            "settings": settings(kind.settings),
            "generator_settings": settings(kind.generator_settings),
        })
    });
    let engines = registry.solvers().map(|solver| {
        json!({ "name": solver.name, "about": solver.about, "settings": settings(solver.settings) })
    });
    json!({
        "puzzles": puzzles.collect::<Value>(),
        "engines": engines.collect::<Value>(),
        "settings_of_any_engine": settings(&[DIRECTION]),
    })
}

fn as_text(registry: &Registry) -> String {
    let settings = |prefix: &str, settings: &[Setting]| -> String {
        let line = |setting: &Setting| {
            format!("      {:<25} {}\n", format!("{prefix}{}", setting.name), setting.about)
        };
        settings.iter().map(line).collect()
    };
    let mut text = String::from("Puzzles\n");
    for kind in &registry.kinds {
        text += &format!("  {:<9} {}\n", kind.name, kind.about);
        if !kind.pruners.is_empty() {
            text += &format!("      {:<26}{}\n", "pruners", kind.pruners.join(", "));
        }
        text += &(settings("--set ", kind.settings)
            + &settings("generate --set ", kind.generator_settings));
    }
    text += "\nEngines\n";
    for solver in registry.solvers() {
        text += &format!("  {:<9} {}\n", solver.name, solver.about);
        if !solver.is_auto() {
            text += &settings(&format!("--set {}.", solver.name), solver.settings);
        }
    }
    text + "\nAny engine\n" + &settings("--set ", &[DIRECTION])
}

use gridseek::{Collection, Setting};
use serde_json::{Value, json};

use crate::Registry;
use crate::exit::{Exit, Result, print};
use crate::registry::{ABOUT_AUTO, AUTO};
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
            "engines": kind.engine_names().collect::<Value>(),
            "settings": settings(kind.settings),
            "generator_settings": settings(kind.generator_settings),
        })
    });
    let of_all = Vec::from_iter(registry.engines().flat_map(|engine| engine.settings).copied());
    let auto = json!({ "name": AUTO, "about": ABOUT_AUTO, "settings": settings(&of_all) });
    let others = registry.engines().map(|engine| {
        json!({ "name": engine.name, "about": engine.about, "settings": settings(engine.settings) })
    });
    let engines = [auto].into_iter().chain(others);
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
    text += &format!("\nEngines\n  {AUTO:<9} {ABOUT_AUTO}\n");
    for engine in registry.engines() {
        text += &format!("  {:<9} {}\n", engine.name, engine.about);
        text += &settings(&format!("--set {}.", engine.name), engine.settings);
    }
    text + "\nAny engine\n" + &settings("--set ", &[DIRECTION])
}

use gridseek::{Engine, Setting, Tuning};
use serde_json::{Value, json};

use crate::Registry;
use crate::exit::{Exit, Result, print};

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
            "settings": settings(kind.settings),
            "generator_settings": settings(kind.generator_settings),
        })
    });
    let engines = Engine::ALL.iter().map(|&engine| {
        json!({ "name": engine.name(), "about": engine.about(), "settings": settings(Tuning::settings(engine)) })
    });
    json!({ "puzzles": puzzles.collect::<Value>(), "engines": engines.collect::<Value>() })
}

fn as_text(registry: &Registry) -> String {
    let settings = |command: &str, settings: &[Setting]| -> String {
        let line = |setting: &Setting| {
            format!("      {:<26}{}\n", format!("{command}--set {}", setting.name), setting.about)
        };
        settings.iter().map(line).collect()
    };
    let mut text = String::from("Puzzles\n");
    for kind in &registry.kinds {
        text += &format!("  {:<9} {}\n", kind.name, kind.about);
        if !kind.pruners.is_empty() {
            text += &format!("      {:<26}{}\n", "pruners", kind.pruners.join(", "));
        }
        text += &(settings("", kind.settings) + &settings("generate ", kind.generator_settings));
    }
    text += "\nEngines\n";
    for &engine in Engine::ALL {
        text += &format!("  {engine:<9} {}\n", engine.about());
        if engine != Engine::Auto {
            text += &settings("", Tuning::settings(engine));
        }
    }
    text
}

//! Each part of the framework imports only from those before it.

use std::fs;
use std::path::Path;

use gridseek::conformance::check_engine;

const LAYERS: [&str; 9] =
    ["model", "tables", "engine", "driver", "engines", "search", "board", "text", "conformance"];

/// The modules that the files in `path` name in a `use crate::`, bar re-exports.
fn imports(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|it| imports(&it.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let paths = text.lines().filter_map(|line| line.strip_prefix("use crate::"));
    paths.map(|path| path.split([':', ';']).next().unwrap().into()).collect()
}

#[test]
fn no_layer_imports_from_one_above_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let imports = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        let upward = imports.iter().find(|name| LAYERS[index + 1..].contains(&name.as_str()));
        assert!(!imports.is_empty() && upward.is_none(), "{layer} imports {upward:?}");
    }
}

#[test]
fn a_built_in_engine_works_as_an_outside_one() {
    assert!(check_engine(crate::engines::Dfs, 0..100).unwrap().proved > 70);
}

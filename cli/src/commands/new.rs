use std::fs;
use std::path::Path;

use toml_writer::{ToTomlValue, TomlStringBuilder};

use crate::arguments::Template;
use crate::exit::{Exit, Failure, Result, say};

/// Names that Cargo refuses for a binary, or that the new crate's dependencies have taken.
const RESERVED: [&str; 12] = [
    "gridseek",
    "gridseek-cli",
    "gridseek_cli",
    "gridseek-constraints",
    "gridseek_constraints",
    "gridseek-report",
    "gridseek_report",
    "test",
    "build",
    "deps",
    "examples",
    "incremental",
];

/// Each file's name and text.
fn files(template: Template) -> &'static [(&'static str, &'static str)] {
    match template {
        Template::Search => &[
            ("src/main.rs", include_str!("../../template/search/main.rs")),
            ("src/puzzle.rs", include_str!("../../template/search/puzzle.rs")),
            ("src/search.rs", include_str!("../../template/search/search.rs")),
            ("example.in", "8\n"),
        ],
        Template::Constraints => &[
            ("src/main.rs", include_str!("../../template/constraints/main.rs")),
            ("src/puzzle.rs", include_str!("../../template/constraints/puzzle.rs")),
            ("example.in", "3 3\n1 - -\n- - -\n- - 2\n"),
        ],
    }
}

pub fn run(dir: &Path, source: &str, template: Template) -> Result {
    let fail = |cause: &dyn std::fmt::Display| Failure::at(dir.display(), cause);
    let absolute =
        dir.canonicalize().or_else(|_| std::path::absolute(dir)).map_err(|error| fail(&error))?;
    let name = absolute.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_plain =
        name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    if !is_plain || !name.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        return Err(fail(
            &"the folder's name becomes the crate's, so it must be a letter and then letters, digits, - or _",
        ));
    } else if RESERVED.contains(&name) {
        return Err(fail(&format_args!(
            "a crate cannot be called `{name}`; choose another folder name"
        )));
    } else if dir.exists() && !fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(fail(&"this exists already, and is not an empty folder"));
    }

    let framework = dependency(source, "framework")?;
    let cli = dependency(source, "cli")?;
    let constraints = match template {
        Template::Search => String::new(),
        Template::Constraints => {
            format!("gridseek-constraints = {{ {} }}\n", dependency(source, "constraints")?)
        }
    };
    let manifest = format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"

[dependencies]
gridseek = {{ {framework} }}
gridseek-cli = {{ {cli}, default-features = false }}
{constraints}
# An edit then rebuilds in seconds.
[profile.release]
incremental = true

# These never run in a search's loop, and build much faster so.
[profile.release.package]
clap_builder.opt-level = 0
clap_complete.opt-level = 0
gridseek-report.opt-level = 0
indicatif.opt-level = 0
plotters.opt-level = 0
rustix.opt-level = 0
statrs.opt-level = 0
sysinfo.opt-level = 0

# This crate stands alone, wherever its folder lies.
[workspace]
"#
    );
    // A checkout's lock file has the versions that gridseek is tested with.
    let lock = fs::read_to_string(Path::new(source).join("Cargo.lock")).ok();
    let generated = [
        ("Cargo.toml", Some(manifest.as_str())),
        ("Cargo.lock", lock.as_deref()),
        (".gitignore", Some("/target\n")),
    ];
    fs::create_dir_all(dir.join("src")).map_err(|error| fail(&error))?;
    for (file, text) in files(template)
        .iter()
        .copied()
        .chain(generated.into_iter().filter_map(|(file, text)| Some((file, text?))))
    {
        fs::write(dir.join(file), text)
            .map_err(|error| Failure::at(dir.join(file).display(), error))?;
    }
    say(format_args!(
        "created {}; in it, run: cargo run --release -- solve {name} example.in",
        dir.display()
    ));
    Ok(Exit::Done)
}

/// The TOML that points Cargo at one of gridseek's crates.
fn dependency(source: &str, folder: &str) -> Result<String> {
    let quoted = |text: &str| TomlStringBuilder::new(text).as_basic().to_toml_value();
    if source.contains("://") {
        return Ok(format!("git = {}", quoted(source)));
    }
    // Git's short form for SSH, which Cargo does not read.
    if let Some((host, repository)) =
        source.split_once(':').filter(|(host, _)| host.contains('@') && !host.contains('/'))
    {
        // Its path starts in the home folder, but for a hosting service's shared user.
        let is_rooted = repository.starts_with(['/', '~']) || host.starts_with("git@");
        let home = if is_rooted { "" } else { "~/" };
        let path = repository.trim_start_matches('/');
        return Ok(format!("git = {}", quoted(&format!("ssh://{host}/{home}{path}"))));
    }
    let path = dunce::canonicalize(Path::new(source).join(folder))
        .ok()
        .filter(|path| path.join("Cargo.toml").is_file());
    let path = path.as_ref().and_then(|path| path.to_str());
    let missing = || {
        Failure::at(
            source,
            format_args!(
                "not a git URL, nor a checkout of gridseek: it has no {folder}/Cargo.toml"
            ),
        )
    };
    Ok(format!("path = {}", quoted(path.ok_or_else(missing)?)))
}

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;

use crate::exit::{Exit, Result, print};
use crate::registry::AUTO;
use crate::{Registry, arguments};

pub fn run(registry: &Registry, shell: Shell) -> Result {
    let puzzles: Vec<&str> = registry.kinds.iter().map(|kind| kind.name).collect();
    let with_names = |argument: Arg| {
        let names: Vec<&str> = match argument.get_id().as_str() {
            "puzzle" => puzzles.clone(),
            "engine" | "engines" => {
                [AUTO].into_iter().chain(registry.engines().map(|engine| engine.name)).collect()
            }
            "disabled" => registry.kinds.iter().flat_map(|kind| kind.pruners).copied().collect(),
            _ => return argument,
        };
        argument.value_parser(PossibleValuesParser::new(names))
    };
    let called = arguments::describe().get_name().to_owned();
    // The generator's script for bash mixes up its own names if the program's has a hyphen.
    let plain = called.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let name = if shell == Shell::Bash { &plain } else { &called };
    let mut command = arguments::describe().name(name.clone());
    command.build();
    let mut command = command.mut_subcommands(|it| it.mut_args(with_names));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    print(String::from_utf8_lossy(&script))?;
    if shell == Shell::Bash {
        print(with_files(&command, &called, &puzzles))?;
    }
    Ok(Exit::Done)
}

/// Bash that wraps the generated function, so that file names follow the puzzle.
fn with_files(command: &Command, called: &str, puzzles: &[&str]) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let options = command.get_subcommands().flat_map(Command::get_opts);
    let flags = options.flat_map(|option| {
        let short = option.get_short().map(|short| format!("-{short}"));
        option.get_long().map(|long| format!("--{long}")).into_iter().chain(short)
    });
    let flags = Vec::from_iter(flags.collect::<std::collections::BTreeSet<_>>()).join("|");
    let openers = ["report"].iter().chain(puzzles).map(|word| quoted(word)).collect::<Vec<_>>();
    let name = command.get_name();
    let openers = openers.join("|");
    let called = quoted(called);
    format!(
        r#"
_{name}_with_files() {{
    local word current="${{COMP_WORDS[COMP_CWORD]}}" previous="${{COMP_WORDS[COMP_CWORD-1]}}"
    _{name} "${{COMP_WORDS[0]}}" "$current" "$previous"
    [[ $current == -* ]] && return
    case $previous in {flags}) return ;; esac
    for word in "${{COMP_WORDS[@]:0:COMP_CWORD}}"; do
        case $word in {openers})
            compopt -o filenames 2> /dev/null
            local IFS=$'\n'
            COMPREPLY=($(compgen -f -- "$current"))
        esac
    done
}}
complete -r {name}
complete -F _{name}_with_files -o bashdefault -o default {called}
"#
    )
}

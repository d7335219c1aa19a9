use clap::Arg;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use gridseek::Engine;

use crate::exit::{Exit, Result, print};
use crate::{Registry, arguments};

pub fn run(registry: &Registry, shell: Shell) -> Result {
    let with_names = |argument: Arg| {
        let names: Vec<&str> = match argument.get_id().as_str() {
            "puzzle" => registry.kinds.iter().map(|kind| kind.name).collect(),
            "engine" | "engines" => Engine::ALL.iter().map(|engine| engine.name()).collect(),
            "disabled" => registry.kinds.iter().flat_map(|kind| kind.pruners).copied().collect(),
            _ => return argument,
        };
        argument.value_parser(PossibleValuesParser::new(names))
    };
    let mut command = arguments::describe();
    command.build();
    let mut command = command.mut_subcommands(|command| command.mut_args(with_names));
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    print(String::from_utf8_lossy(&script)).map(|()| Exit::Done)
}

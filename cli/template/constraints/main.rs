mod puzzle;

use gridseek_cli::Registry;
use gridseek_constraints::Logic;

fn main() -> std::process::ExitCode {
    gridseek_cli::run(Registry::new().with::<Logic<puzzle::Instance>>())
}

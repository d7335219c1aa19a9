mod puzzle;

use gridseek_cli::Registry;
use gridseek_constraints::{Learn, Logic};

fn main() -> std::process::ExitCode {
    gridseek_cli::run(Registry::new().with_engine::<Learn, (Logic<puzzle::Instance>,)>())
}

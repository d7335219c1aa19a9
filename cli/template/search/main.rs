mod puzzle;
mod search;

fn main() -> std::process::ExitCode {
    gridseek_cli::run(gridseek_cli::Registry::new().with::<puzzle::Instance>())
}

//! Building programs, and timing their processes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

fn beside_this_program(name: &str) -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(name))
}

pub fn build_gridseek() -> Result<PathBuf> {
    let arguments = ["build", "--release", "--quiet", "--bin", "gridseek"];
    ensure!(Command::new(env!("CARGO")).args(arguments).status()?.success(), "a build failed");
    beside_this_program("gridseek")
}

pub fn compile(source: &Path, name: &str) -> Result<PathBuf> {
    let program = beside_this_program(name)?;
    let status = Command::new("g++").args(["-O2", "-w", "-o"]).args([&program, source]).status();
    ensure!(status.context("g++")?.success(), "{} does not build", source.display());
    Ok(program)
}

/// The processor time of all processes that this one has waited for.
fn milliseconds_of_children() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let time = usage.user_time() + usage.system_time();
    Ok(time.num_microseconds() as f64 / 1e3)
}

/// The output of a whole process that reads `input`, and its milliseconds of processor time.
pub fn timed(command: &mut Command, input: &Path) -> Result<(String, f64)> {
    let input_file = File::open(input)?;
    let before = milliseconds_of_children()?;
    let output = command.stdin(input_file).stderr(Stdio::null()).output()?;
    let cost = milliseconds_of_children()? - before;
    // That status says that some puzzle has several answers.
    let is_verdict =
        output.status.code() == Some(1) && command.get_args().any(|it| it == "--unique");
    ensure!(output.status.success() || is_verdict, "{command:?} failed on {}", input.display());
    Ok((String::from_utf8(output.stdout)?, cost))
}

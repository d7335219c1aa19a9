//! The `gridseek` binary.

use gridseek_cli::Registry;
use gridseek_constraints::Logic;
use gridseek_logic::{Kakuro, Nonogram, Nurikabe, Slitherlink, Sudoku};

fn main() -> std::process::ExitCode {
    let registry = Registry::new()
        .with::<gridseek_mayan::Mayan>()
        .with::<gridseek_noi2014::Noi2014>()
        .with::<gridseek_fifteen::Fifteen>()
        .with::<gridseek_samegame::SameGame>()
        .with::<gridseek_rushhour::RushHour>()
        .with::<gridseek_sokoban::Sokoban>()
        .with::<Logic<Sudoku>>()
        .with::<Logic<Nonogram>>()
        .with::<Logic<Slitherlink>>()
        .with::<Logic<Nurikabe>>()
        .with::<Logic<Kakuro>>();
    gridseek_cli::run(registry)
}

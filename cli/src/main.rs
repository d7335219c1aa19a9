//! The `gridseek` binary.

use gridseek_cli::Registry;
use gridseek_constraints::{Learn, Logic};
use gridseek_fifteen::Fifteen;
use gridseek_logic::{Kakuro, Nonogram, Nurikabe, Slitherlink, Sudoku};
use gridseek_mayan::Mayan;
use gridseek_noi2014::Noi2014;
use gridseek_rushhour::RushHour;
use gridseek_samegame::SameGame;
use gridseek_sokoban::Sokoban;

// Links the unwinder in, as `gcc -static-libgcc` does: loading it is a twentieth of a short run.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the block declares nothing")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    type Games = (Mayan, Noi2014, Fifteen, SameGame, RushHour, Sokoban);
    type Pencils =
        (Logic<Sudoku>, Logic<Nonogram>, Logic<Slitherlink>, Logic<Nurikabe>, Logic<Kakuro>);
    // `learn` declines the games, and so can say why.
    gridseek_cli::run(Registry::new().with_engine::<Learn, Games>().with_engine::<Learn, Pencils>())
}

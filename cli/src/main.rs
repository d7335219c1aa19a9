//! The `gridseek` binary.

fn main() -> std::process::ExitCode {
    gridseek_cli::run(
        gridseek_cli::Registry::new()
            .with::<gridseek_mayan::Mayan>()
            .with::<gridseek_noi2014::Noi2014>()
            .with::<gridseek_fifteen::Fifteen>()
            .with::<gridseek_samegame::SameGame>()
            .with::<gridseek_rushhour::RushHour>()
            .with::<gridseek_sokoban::Sokoban>(),
    )
}

//! The `gridseek` binary.

// Links the unwinder in, as `gcc -static-libgcc` does: loading it is a twentieth of a short run.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the block declares nothing")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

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

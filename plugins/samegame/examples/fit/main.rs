//! Fits the guide for small boards by self-play, from nothing, and writes `src/small/network.bin`.
//!
//! `cargo run --release -p gridseek-samegame --example fit`
//!
//! Each round plays beams on random boards. The network then learns to rank the states of each
//! game's best line above the others of their layers.

mod learner;
mod play;
#[expect(dead_code, reason = "the plugin needs more of it")]
#[path = "../../src/small/mod.rs"]
mod small;

use std::{fs, io, thread};

use gridseek::Rng;

use learner::Learner;
use play::Game;
use small::network::{Network, ROWS, UNITS};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/small/network.bin");
const ROUNDS: usize = 20;
/// Fixed, so that the result is the same on any number of cores.
const THREADS: usize = 2;
/// The games of a thread in each round, and the rounds whose lessons are kept.
const GAMES: usize = 300;
const MEMORY: usize = 10;

fn main() -> io::Result<()> {
    let mut learner = None::<Learner>;
    let mut lessons = Vec::new();
    let mut network = Network([[0.0; UNITS]; ROWS]);
    for round in 0..ROUNDS {
        let width = 8 + 4 * round;
        let games = self_play(&network, width, round);
        let mean = games.iter().map(|game| game.score as usize).sum::<usize>() / games.len();
        lessons.push(Vec::from_iter(games.into_iter().flat_map(|game| game.lessons)));
        // The first rounds play so badly that they are forgotten sooner.
        lessons.drain(..lessons.len().saturating_sub(MEMORY.min(1 + round / 2)));
        let learner = learner.get_or_insert_with(|| Learner::new(&lessons[0]));
        let pace = 1.0 - round as f32 / ROUNDS as f32;
        let loss = learner.learn(lessons.iter().flatten().collect(), pace);
        network = learner.network();
        println!("round {round}: {mean} points a board at width {width}; loss {loss:.3}");
    }
    fs::write(FILE, Vec::from_iter(network.0.iter().flatten().flat_map(|it| it.to_le_bytes())))
}

fn self_play(network: &Network, width: usize, round: usize) -> Vec<Game> {
    thread::scope(|scope| {
        let players = Vec::from_iter((0..THREADS).map(|thread| {
            let mut rng = Rng::new((round * THREADS + thread) as u64 | 1 << 32);
            let games = (0..GAMES).map(move |_| play::game(network, width, &mut rng));
            scope.spawn(|| Vec::from_iter(games))
        }));
        players.into_iter().flat_map(|player| player.join().expect("a game failed")).collect()
    })
}

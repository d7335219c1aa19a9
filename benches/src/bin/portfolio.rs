//! Sets `auto` against each single engine, on small puzzles that give it no knowledge.

use std::time::Duration;

use anyhow::Result;
use gridseek::engine::Model;
use gridseek::{Engine, Goal, Search};
use gridseek_benches::small_puzzles::{harvest, knights_tour, lights_out, morpion, peg_solitaire};

const TIME: Duration = Duration::from_secs(2);
const SEEDS: u64 = 3;

fn main() -> Result<()> {
    println!("| Puzzle | Measure | `auto` | The best two single engines |\n|---|---|--:|--:|");
    row("Peg solitaire", &peg_solitaire())?;
    row("A knight's tour", &knights_tour())?;
    row("Lights Out", &lights_out())?;
    row("Morpion Solitaire", &morpion())?;
    row("A knight's harvest", &harvest())
}

/// Each figure is the median over the seeds, on one thread.
fn row(name: &str, problem: &impl Model) -> Result<()> {
    let is_game = problem.goal() == Goal::MostPoints;
    let merit = |engine: Engine| {
        // A proof is measured in nodes, so `auto` may take longer over it than the best engine.
        let time = if engine == Engine::Auto && !is_game { 10 * TIME } else { TIME };
        let run = |seed| {
            let outcome = Search::new(engine).seed(seed).time(time).run(problem)?;
            let cost = outcome.status.is_proved().then_some(-(outcome.stats.nodes as i64));
            Ok(if is_game { outcome.score } else { cost })
        };
        let mut merits = (0..SEEDS).map(run).collect::<Result<Vec<_>>>()?;
        merits.sort_unstable();
        Ok((merits[merits.len() / 2], engine.name()))
    };
    let declining = if is_game { Engine::Explore } else { Engine::Anneal };
    let singles = Engine::ALL.iter().filter(|engine| ![Engine::Auto, declining].contains(engine));
    let mut merits = singles.map(|&engine| merit(engine)).collect::<Result<Vec<_>>>()?;
    merits.sort_unstable();
    let print = |merit: Option<i64>| merit.map_or("none".into(), |it| it.abs().to_string());
    let ours = print(merit(Engine::Auto)?.0);
    let best =
        merits.iter().rev().take(2).map(|(merit, engine)| format!("`{engine}`: {}", print(*merit)));
    let best = Vec::from_iter(best).join(", ");
    let measure = if is_game { format!("score in {TIME:?}") } else { "nodes to a proof".into() };
    println!("| {name} | {measure} | {ours} | {best} |");
    Ok(())
}

//! The inner loops, on generated instances: `cargo bench -p gridseek-benches --bench kernels`.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use gridseek::{Context, Engine, Goal, Next, Objective, Problem, Puzzle, Repeats, Rng, Search};
use gridseek::{Settings, SmallState, State};
use gridseek_fifteen::Fifteen;
use gridseek_mayan::Mayan;
use gridseek_noi2014::{Noi2014, is_prime};
use gridseek_samegame::SameGame;

fn generate<P: Puzzle>(settings: &[(&str, &str)]) -> P {
    let settings = settings.iter().fold(Settings::new(), |all, (key, value)| all.with(key, value));
    P::generate(&mut Rng::new(1), &settings).expect("the settings are valid")
}

/// Up to `most` of the root's moves.
fn root_moves<S: State, O, P>(problem: &Problem<S, O, P>, most: usize) -> Vec<S::Move> {
    let mut cursor = problem.root.cursor(&problem.rules);
    let mut context = Context::detached(0);
    let next = || match problem.root.next(&problem.rules, &mut cursor, &mut context) {
        Next::Move(mv) => Some(mv),
        _ => None,
    };
    std::iter::from_fn(next).take(most).collect()
}

fn mayan_moves(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("mayan");
    let dense =
        generate::<Mayan>(&[("blocks", "33"), ("colours", "9"), ("solvable", "false")]).problem();
    // One move clears all 15 blocks, in a cascade.
    let cascading = generate::<Mayan>(&[("blocks", "15"), ("moves", "1")]).problem();
    let clearing = Search::new(Engine::Dfs).run(&cascading).ok().and_then(|outcome| outcome.moves);
    for (name, root, moves) in [
        ("move", dense.root, root_moves(&dense, 99)),
        ("cascade", cascading.root, clearing.expect("it is solvable")),
    ] {
        group.throughput(Throughput::Elements(moves.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for mv in &moves {
                    let mut board = black_box(root);
                    board.apply(&(), mv);
                    black_box(board);
                }
            });
        });
    }
}

/// Three counters. A move costs next to nothing and most reach a known state, so `tt` spends its
/// time in the table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Counters([u16; 3]);

impl SmallState for Counters {
    type Rules = u16;
    type Move = usize;

    const REPEATS: Repeats = Repeats::Never;

    fn moves(&self, &most: &u16) -> impl IntoIterator<Item = usize> {
        (0..3).filter(move |&counter| self.0[counter] < most)
    }

    fn play(&mut self, _: &u16, &counter: &usize) {
        self.0[counter] += 1;
    }
}

struct Unreachable;

impl Objective<Counters> for Unreachable {
    fn goal(&self) -> Goal {
        Goal::Any
    }

    fn is_answer(&self, _: &u16, _: &Counters) -> bool {
        false
    }
}

fn table_probes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("table probes");
    for side in [20u64, 100] {
        let problem = Problem::new(side as u16 - 1, Counters([0; 3]), Unreachable, ());
        group.throughput(Throughput::Elements(3 * side * side * (side - 1)));
        group.bench_function(format!("{} entries", side.pow(3)), |bencher| {
            bencher.iter(|| Search::new(Engine::Tt).run(&problem))
        });
    }
}

fn primality(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("primality");
    let mut rng = Rng::new(0);
    for length in [8, 18, 100] {
        let mut number = || {
            (1..=length)
                .map(|place| if place == length { 7 } else { 1 + rng.below(9) as u8 })
                .collect()
        };
        let numbers: Vec<Vec<u8>> = (0..500).map(|_| number()).collect();
        group.throughput(Throughput::Elements(numbers.len() as u64));
        group.bench_function(format!("{length} digits"), |bencher| {
            bencher.iter(|| numbers.iter().filter(|digits| is_prime(digits)).count())
        });
    }
}

fn path_listing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("path listing");
    let problem = generate::<Noi2014>(&[]).problem();
    group.bench_function("every path", |bencher| {
        bencher.iter(|| root_moves(&problem, usize::MAX).len())
    });
    let mut context = Context::detached(0);
    group.bench_function("proposals", |bencher| {
        bencher.iter(|| problem.root.propose(&problem.rules, &mut context, &mut Vec::new()))
    });
}

fn engines<P: Puzzle>(criterion: &mut Criterion, settings: &[(&str, &str)]) {
    let mut group = criterion.benchmark_group(format!("{} nodes", P::NAME));
    let problem = generate::<P>(settings).problem();
    for &engine in &Engine::ALL[1..] {
        let run = || {
            Search::new(engine)
                .nodes(100_000)
                .run(&problem)
                .map_or(0, |outcome| outcome.stats.nodes)
        };
        group.throughput(Throughput::Elements(run()));
        group.bench_function(engine.name(), |bencher| bencher.iter(run));
    }
}

fn main() {
    let second = std::time::Duration::from_secs(1);
    let criterion = &mut Criterion::default()
        .sample_size(10)
        .warm_up_time(second / 4)
        .measurement_time(second)
        .configure_from_args();
    mayan_moves(criterion);
    table_probes(criterion);
    primality(criterion);
    path_listing(criterion);
    engines::<Mayan>(
        criterion,
        &[("moves", "8"), ("blocks", "35"), ("colours", "7"), ("solvable", "false")],
    );
    engines::<Noi2014>(criterion, &[]);
    engines::<Fifteen>(criterion, &[("steps", "999")]);
    engines::<SameGame>(criterion, &[]);
    criterion.final_summary();
}

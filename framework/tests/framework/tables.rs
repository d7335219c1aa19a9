//! Distance tables, on a puzzle of two dials: turn both down to 0, a notch a move.

use std::fmt;

use gridseek::conformance::{self, Law};
use gridseek::engines::Iddfs;
use gridseek::grid::Reader;
use gridseek::tables::{Abstraction, Automaton, Heuristic, Stage, Workshop};
use gridseek::{Engine, Error, Goal, Objective, Problem, ProblemOf, Puzzle, Score, Search};
use gridseek::{Engines, Settings, SmallState, Status, Violation};

const NOTCHES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Dials([u32; 2]);

impl SmallState for Dials {
    type Rules = Heuristic;
    type Move = usize;

    fn moves(&self, _: &Heuristic) -> impl IntoIterator<Item = usize> {
        (0..2).filter(|&dial| self.0[dial] > 0)
    }

    fn play(&mut self, _: &Heuristic, &dial: &usize) {
        self.0[dial] -= 1;
    }
}

/// With whether both tables are read at the first dial.
struct Zero(bool);

impl Objective<Dials> for Zero {
    fn goal(&self) -> Goal {
        Goal::LeastCost
    }

    fn is_answer(&self, _: &Heuristic, dials: &Dials) -> bool {
        dials.0 == [0, 0]
    }

    fn bound(
        &self,
        tables: &Heuristic,
        &Dials([first, second]): &Dials,
        moves: u32,
    ) -> Option<Score> {
        Some((moves + tables.estimate([first, if self.0 { first } else { second }]).bound()).into())
    }
}

/// One dial alone, with the kind of move that it says it pays for.
struct Dial(u128);

impl Abstraction for Dial {
    fn identity(&self) -> Option<String> {
        Some("a dial".into())
    }

    fn states(&self) -> usize {
        NOTCHES
    }

    fn goals(&self) -> Vec<usize> {
        vec![0]
    }

    fn predecessors(&self, state: usize, mut visit: impl FnMut(usize, bool)) {
        if state + 1 < NOTCHES {
            visit(state + 1, true);
        }
    }

    fn pays_for(&self) -> u128 {
        self.0
    }
}

struct Instance {
    dials: Dials,
    charges_twice: bool,
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} {}", self.dials.0[0], self.dials.0[1])
    }
}

impl Puzzle for Instance {
    const NAME: &'static str = "dials";
    type State = Dials;
    type Objective = Zero;
    type Pruners = ();
    /// The number of turns.
    type Answer = u32;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        let mut dial = || reader.number("a dial", 0..=NOTCHES as u32 - 1);
        let charges_twice = settings.choice("twice", &[("no", false), ("yes", true)])?;
        Ok(Instance { dials: Dials([dial()?, dial()?]), charges_twice })
    }

    fn problem(&self) -> ProblemOf<Self> {
        Problem::new(Heuristic::new(), self.dials, Zero(self.charges_twice), ())
    }

    fn engines() -> Engines<Self> {
        Engines::none().with::<Iddfs>()
    }

    fn stages(&self) -> Vec<Stage> {
        vec![Stage::costing(1000)]
    }

    fn prepare(&self, _: usize, workshop: &mut Workshop) -> Result<ProblemOf<Self>, Error> {
        let mut problem = self.problem();
        for kind in [1, 2] {
            problem.rules.add(&workshop.table(&Dial(kind))?, 0);
        }
        Ok(problem)
    }

    fn answer(&self, moves: &[usize]) -> u32 {
        moves.len() as u32
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<u32, Error> {
        reader.number("the turns", 0..=99)
    }

    fn check(&self, &turns: &u32) -> Result<Score, Violation> {
        let is_right = turns == self.dials.0.iter().sum::<u32>();
        is_right.then_some(turns.into()).ok_or(Violation::new("a dial is not at 0"))
    }
}

#[test]
fn a_search_moves_on_to_tables_once_it_has_cost_as_much() {
    let solve = |text: &str| {
        let instance = Instance::read(text.as_bytes(), &Settings::new()).unwrap();
        Search::new(Engine::Iddfs).nodes(100_000).solve(&instance).unwrap()
    };
    assert!(solve("1 2").stats.preparation.is_zero());
    // Without tables that add up, there would be 10^22 lines.
    let hard = solve("39 39");
    assert_eq!((hard.status, hard.score), (Status::Optimal, Some(78)));
    assert!((1000..1200).contains(&hard.stats.nodes), "{}", hard.stats.nodes);
}

#[test]
fn the_kit_catches_two_tables_that_charge_for_one_move() {
    let check =
        |twice| conformance::check::<Instance>(&Settings::new().with("twice", twice), &["2 1"]);
    check("no").unwrap();
    assert_eq!(check("yes").unwrap_err().law, Law::Bound);
}

/// A blank on a ring of five cells steps either way, or jumps two cells on.
fn ring_move(
    &(mut tiles, blank): &([u8; 5], usize),
    mv: usize,
) -> Option<(([u8; 5], usize), usize)> {
    let to = (blank + [1, 4, 2][mv]) % 5;
    tiles.swap(blank, to);
    (mv < 2 || blank % 2 == 0).then_some(((tiles, to), to))
}

#[test]
fn an_automaton_keeps_a_shortest_line_to_every_position() {
    let samples = Vec::from_iter((0..5).map(|blank| ([0, 1, 2, 3, 4], blank)));
    // The distances, and the lines that it takes to find them.
    let search = |positions| {
        let automaton = Automaton::derive(&samples, 3, ring_move, positions);
        let mut layer = vec![(([4, 2, 0, 3, 1], 3), automaton.start(3))];
        let mut lines = 0;
        let mut distances = std::collections::HashMap::new();
        for distance in 0..14 {
            for (position, history) in std::mem::take(&mut layer) {
                distances.entry(position).or_insert(distance);
                lines += 1;
                for mv in (0..3).filter(|mv| automaton.allowed(history) >> mv & 1 == 1) {
                    layer.push((ring_move(&position, mv).unwrap().0, automaton.after(history, mv)));
                }
            }
        }
        (distances, lines)
    };
    let (distances, mut most) = search(0);
    assert_eq!(distances.len(), 120);
    for positions in [60, 300, 10_000] {
        let (found, lines) = search(positions);
        assert!(found == distances && lines < most, "{positions}: {lines}");
        most = lines;
    }
    assert_eq!(most, 120);
}

//! The conformance kit catches a toy that is broken in each way, and passes the sound one.

use std::fmt;

use gridseek::conformance::{self, Failure, Law};
use gridseek::grid::Reader;
use gridseek::{Context, Coverage, Error, Goal, Next, Objective, Problem, Pruner, Puzzle, Repeats};
use gridseek::{Engine, Score, Search, Settings, State, Step, Verdict, Violation};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Bug {
    None,
    PrintsAnotherInstance,
    ReadsAnotherAnswer,
    UndoFallsShort,
    SamplesALeap,
    CheckerAddsOne,
    BoundTooHigh,
    BoundAfterTooHigh,
    KeyConfusesTwoHeights,
    MoveStandsStill,
    ProposesTooFew,
    PrunerCutsTheBest,
    PrunerNeedsTooMany,
    PrunerDropsAnswers,
    CountingKeyForgets,
    CheapestMoveTooDear,
    OnlyTheCheckerKnows,
}

/// Come down so many stairs, one to three at a time, in the fewest strides.
struct Stairs(u32, Bug);

#[derive(Clone)]
struct Height(u32);

#[derive(PartialEq)]
struct Strides(Vec<u32>);

struct Down(Bug);

impl State for Height {
    type Rules = Bug;
    type Scratch = ();
    type Move = u32;
    type Cursor = u32;
    type Undo = u32;
    type Key = u32;

    const REPEATS: Repeats = Repeats::Never;

    fn cursor(&self, &bug: &Bug) -> u32 {
        u32::from(bug != Bug::MoveStandsStill)
    }

    fn next(&self, &bug: &Bug, stride: &mut u32, _: &mut Context<()>) -> Next<u32> {
        // With no stride from 7 to 6, no one line meets both of the confused heights.
        *stride += 1 + u32::from(bug == Bug::KeyConfusesTwoHeights && (self.0, *stride) == (7, 1));
        if *stride - 1 <= self.0.min(3) { Next::Move(*stride - 1) } else { Next::Done }
    }

    fn apply(&mut self, _: &Bug, &stride: &u32) -> u32 {
        let before = self.0;
        self.0 = before.saturating_sub(stride);
        before
    }

    fn undo(&mut self, &bug: &Bug, &stride: &u32, before: u32) {
        self.0 = before - u32::from(bug == Bug::UndoFallsShort && stride == 2);
    }

    fn key(&self, &bug: &Bug) -> Option<u32> {
        Some(if bug == Bug::KeyConfusesTwoHeights && self.0 == 7 { 6 } else { self.0 })
    }

    fn counting_key(&self, &bug: &Bug) -> Option<u32> {
        Some(if bug == Bug::CountingKeyForgets { self.0 / 2 } else { self.0 })
    }

    fn propose(&self, &bug: &Bug, _: &mut Context<()>, strides: &mut Vec<u32>) -> Coverage {
        let shortest = 1 + u32::from(self.0 == 7);
        strides.extend(shortest..=self.0.min(if bug == Bug::ProposesTooFew { 2 } else { 3 }));
        Coverage::Complete
    }

    fn sample(&self, &bug: &Bug, _: &mut Context<()>) -> Option<u32> {
        Some(if bug == Bug::SamplesALeap { 4 } else { self.0.min(2) })
    }
}

impl Objective<Height> for Down {
    fn goal(&self) -> Goal {
        let counted = [Bug::PrunerDropsAnswers, Bug::CountingKeyForgets, Bug::OnlyTheCheckerKnows];
        if counted.contains(&self.0) { Goal::Any } else { Goal::LeastCost }
    }

    fn cheapest_move(&self, &bug: &Bug) -> Score {
        1 + Score::from(bug == Bug::CheapestMoveTooDear)
    }

    fn is_answer(&self, _: &Bug, height: &Height) -> bool {
        height.0 == 0
    }

    fn bound(&self, &bug: &Bug, height: &Height, moves: u32) -> Option<Score> {
        Some((moves + height.0.div_ceil(if bug == Bug::BoundTooHigh { 2 } else { 3 })).into())
    }

    fn bound_after(&self, &bug: &Bug, _: &Height, _: &u32, moves: u32) -> Option<Score> {
        (bug == Bug::BoundAfterTooHigh).then_some((moves + 2).into())
    }
}

struct Careful;

impl Pruner<Height> for Careful {
    const NAME: &'static str = "careful";

    fn before(&self, bug: &Bug, _: &Height, step: &Step<u32>) -> Verdict {
        Verdict::cut_if(
            matches!(bug, Bug::PrunerCutsTheBest | Bug::PrunerDropsAnswers) && *step.mv == 3,
        )
    }

    fn after(&self, &bug: &Bug, height: &Height, _: u32) -> Verdict {
        Verdict::Needs(if bug == Bug::PrunerNeedsTooMany && height.0 == 3 {
            9
        } else {
            height.0 / 3
        })
    }
}

const BUGS: [(&str, Bug); 17] = {
    use Bug::*;
    [
        ("none", None),
        ("print", PrintsAnotherInstance),
        ("read", ReadsAnotherAnswer),
        ("undo", UndoFallsShort),
        ("sample", SamplesALeap),
        ("checker", CheckerAddsOne),
        ("bound", BoundTooHigh),
        ("bound-after", BoundAfterTooHigh),
        ("key", KeyConfusesTwoHeights),
        ("still", MoveStandsStill),
        ("propose", ProposesTooFew),
        ("cut", PrunerCutsTheBest),
        ("needs", PrunerNeedsTooMany),
        ("drop", PrunerDropsAnswers),
        ("counting-key", CountingKeyForgets),
        ("cheapest", CheapestMoveTooDear),
        ("rule", OnlyTheCheckerKnows),
    ]
};

impl Puzzle for Stairs {
    const NAME: &'static str = "stairs";

    type State = Height;
    type Objective = Down;
    type Pruners = (Careful,);
    type Answer = Strides;

    fn parse(reader: &mut Reader, settings: &Settings) -> Result<Self, Error> {
        Ok(Stairs(reader.number("the height", 0..=1_000_000)?, settings.choice("bug", &BUGS)?))
    }

    fn problem(&self) -> Problem<Height, Down, (Careful,)> {
        Problem::new(self.1, Height(self.0), Down(self.1), (Careful,))
    }

    fn answer(&self, strides: &[u32]) -> Strides {
        Strides(strides.to_vec())
    }

    fn parse_answer(&self, reader: &mut Reader) -> Result<Strides, Error> {
        let mut strides = Vec::new();
        while !reader.at_end()? {
            strides.push(reader.number("a stride", 0..=9)?);
        }
        if self.1 == Bug::ReadsAnotherAnswer {
            strides.reverse();
        }
        Ok(Strides(strides))
    }

    fn check(&self, Strides(strides): &Strides) -> Result<Score, Violation> {
        if strides.iter().sum::<u32>() != self.0 || strides.iter().any(|&stride| stride > 3) {
            return Err(Violation::new("it does not come down the stairs"));
        }
        if self.1 == Bug::OnlyTheCheckerKnows && strides.contains(&1) {
            return Err(Violation::new("a stride is too short"));
        }
        Ok(strides.len() as Score + Score::from(self.1 == Bug::CheckerAddsOne))
    }
}

impl fmt::Display for Stairs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.0 + u32::from(self.1 == Bug::PrintsAnotherInstance))
    }
}

impl fmt::Display for Strides {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|stride| writeln!(f, "{stride}"))
    }
}

fn check(bug: &str) -> Result<conformance::Checked, Failure> {
    conformance::check::<Stairs>(&Settings::new().with("bug", bug), &["12", "0", "3", "6", "8"])
}

#[test]
fn a_sound_plugin_passes() {
    check("none").unwrap();
}

#[test]
fn each_bug_breaks_its_own_law() {
    for (bug, law) in [
        ("print", Law::Text),
        ("read", Law::Text),
        ("undo", Law::Undo),
        ("sample", Law::Sampling),
        ("checker", Law::Checker),
        ("bound", Law::Bound),
        ("bound-after", Law::Bound),
        ("key", Law::Keys),
        ("still", Law::Repeats),
        ("propose", Law::Engines),
        ("cut", Law::Pruners),
        ("needs", Law::Pruners),
        ("drop", Law::Pruners),
        ("counting-key", Law::CountingKeys),
        ("cheapest", Law::Bound),
    ] {
        assert_eq!(check(bug).map_err(|failure| failure.law), Err(law), "{bug}");
    }
}

#[test]
fn a_failure_names_the_law_a_short_instance_and_the_moves() {
    let expected = "broken law: the bound is admissible\n\
                    after 0 of these moves bound is 2, yet they end in 1\n\
                    moves: [3]\ninstance:\n3\n";
    assert_eq!(check("bound").unwrap_err().to_string(), expected);
}

#[test]
fn a_bound_is_checked_beyond_the_reach_of_brute_force() {
    let settings = Settings::new().with("bug", "bound");
    assert_eq!(conformance::check::<Stairs>(&settings, &["90"]).unwrap_err().law, Law::Bound);
}

#[test]
#[ignore = "a long sweep"]
fn instances_on_which_nothing_is_proved_do_not_pass() {
    assert_eq!(
        conformance::check::<Stairs>(&Settings::new(), &["900000"]).unwrap_err().law,
        Law::Engines
    );
}

#[test]
fn a_count_replays_its_answers() {
    for (engine, most) in [(Engine::Dfs, None), (Engine::Dfs, Some(2)), (Engine::Tt, Some(2))] {
        let count = Search::new(engine).count_answers(&Stairs(1, Bug::OnlyTheCheckerKnows), most);
        assert!(matches!(count, Err(Error::Replay(_))), "{engine}");
    }
}

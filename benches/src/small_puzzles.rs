//! Puzzles that are written from their rules alone, with no bound, guide or pruner.

use gridseek::{Goal, Move, Objective, Problem, Repeats, Rng, Score, SmallState};

/// A goal, and a test for its answers. The score is the number of moves.
pub struct Plain<S>(Goal, fn(&S) -> bool);

impl<S: SmallState> Objective<S> for Plain<S> {
    fn goal(&self) -> Goal {
        self.0
    }

    fn is_answer(&self, _: &S::Rules, state: &S) -> bool {
        self.1(state)
    }
}

/// A set of cells. A move flips some, if just those of them that it needs are set.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Flips<const CAN_REPEAT: bool>(u64);

/// The cells that a move looks at, those of them that must be set, and the cells that it flips.
type Flip = [u64; 3];

impl<const CAN_REPEAT: bool> SmallState for Flips<CAN_REPEAT> {
    type Rules = Vec<Flip>;
    type Move = usize;

    const REPEATS: Repeats = if CAN_REPEAT { Repeats::Often } else { Repeats::Never };

    fn moves(&self, flips: &Vec<Flip>) -> impl IntoIterator<Item = usize> {
        (0..flips.len()).filter(|&at| self.0 & flips[at][0] == flips[at][1])
    }

    fn play(&mut self, flips: &Vec<Flip>, &at: &usize) {
        self.0 ^= flips[at][2];
    }
}

/// English peg solitaire: jump pegs until only the middle one is left.
pub fn peg_solitaire() -> Problem<Flips<false>, Plain<Flips<false>>> {
    const MIDDLE: u64 = 1 << 27;
    let is_hole = |cell: i32| {
        let row = cell / 8;
        let column = cell % 8;
        (0..55).contains(&cell) && column < 7 && [row, column].iter().any(|it| (2..5).contains(it))
    };
    let lines =
        (0..64).flat_map(|cell| [-8, -1, 1, 8].map(|step| [cell, cell + step, cell + 2 * step]));
    let jumps = lines.filter(|line| line.iter().copied().all(is_hole)).map(|line| {
        let [from, over, to] = line.map(|cell| 1_u64 << cell);
        [from | over | to, from | over, from | over | to]
    });
    let pegs: u64 = (0..64).filter(|&cell| is_hole(cell)).map(|cell| 1 << cell).sum();
    Problem::new(jumps.collect(), Flips(pegs ^ MIDDLE), Plain(Goal::Any, |it| it.0 == MIDDLE), ())
}

/// Lights Out on 4 x 5 cells that are all on, in the fewest presses.
pub fn lights_out() -> Problem<Flips<true>, Plain<Flips<true>>> {
    let is_near = |a: u32, b: u32| (a / 5).abs_diff(b / 5) + (a % 5).abs_diff(b % 5) < 2;
    let press = |at| [0, 0, (0..20).filter(|&cell| is_near(at, cell)).map(|cell| 1 << cell).sum()];
    let goal = Plain(Goal::LeastCost, |it: &Flips<true>| it.0 == 0);
    Problem::new((0..20).map(press).collect(), Flips((1 << 20) - 1), goal, ())
}

/// A knight's tour of 6 x 5 cells. The low bits are the cells visited, and the high ones the knight.
pub fn knights_tour() -> Problem<Flips<false>, Plain<Flips<false>>> {
    let pairs = (0..30_u32).flat_map(|from| (0..30).map(move |to| (from, to)));
    let leaps = pairs.filter(|&(a, b)| (a / 5).abs_diff(b / 5) * (a % 5).abs_diff(b % 5) == 2);
    let leaps = leaps.map(|(from, to)| {
        let knight = 1_u64 << (32 + from);
        let target = 1_u64 << to;
        [knight | target, knight, knight | target | target << 32]
    });
    let goal = Plain(Goal::Any, |it: &Flips<false>| it.0 as u32 == (1 << 30) - 1);
    Problem::new(leaps.collect(), Flips(1 | 1 << 32), goal, ())
}

/// Morpion Solitaire, where lines may touch: add a point that completes a line of five, as often as you can.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Morpion {
    points: [u64; SIDE],
    /// For each direction, the points from which a drawn line goes on.
    links: [[u64; SIDE]; 4],
}

const SIDE: usize = 32;
/// A step's rows down, and columns to the right. No line comes near the sides of a row.
const WAYS: [(usize, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

impl SmallState for Morpion {
    type Rules = ();
    /// The line's direction, and its first point's row and column.
    type Move = (usize, usize, u32);

    const REPEATS: Repeats = Repeats::Never;

    fn moves(&self, _: &()) -> impl IntoIterator<Item = Self::Move> {
        (0..4).flat_map(|way| (0..SIDE - 4).map(move |row| (way, row))).flat_map(|(way, row)| {
            let (down, right) = WAYS[way];
            let mut lacks_one = 0;
            let mut lacks_two = 0;
            let mut is_drawn = 0;
            for step in 0..5 {
                let at = |rows: &[u64; SIDE]| {
                    rows[row + step * down].rotate_right((step as i32 * right) as u32)
                };
                lacks_two |= lacks_one & !at(&self.points);
                lacks_one |= !at(&self.points);
                is_drawn |= if step < 4 { at(&self.links[way]) } else { 0 };
            }
            let rest = |&starts: &u64| Some(starts & starts.wrapping_sub(1));
            let starts = std::iter::successors(Some(lacks_one & !lacks_two & !is_drawn), rest);
            starts.take_while(|&it| it != 0).map(move |it| (way, row, it.trailing_zeros()))
        })
    }

    fn play(&mut self, _: &(), &(way, row, column): &Self::Move) {
        let (down, right) = WAYS[way];
        for step in 0..5 {
            let point = (1_u64 << column).rotate_left((step as i32 * right) as u32);
            self.points[row + step * down] |= point;
            self.links[way][row + step * down] |= if step < 4 { point } else { 0 };
        }
    }
}

/// From the usual cross of 36 points.
pub fn morpion() -> Problem<Morpion, Plain<Morpion>> {
    const HALF: [u64; 5] = [0b0001111000, 0b0001001000, 0b0001001000, 0b1111001111, 0b1000000001];
    let row = |row: usize| {
        HALF.get(row.min(SIDE - 3 - row.min(SIDE - 3)).wrapping_sub(10)).map_or(0, |it| it << 27)
    };
    let root = Morpion { points: std::array::from_fn(row), links: [[0; SIDE]; 4] };
    Problem::new((), root, Plain(Goal::MostPoints, |_| true), ())
}

/// A knight's harvest: a knight collects the points of the cells that it visits, each once. Some cells
/// take points away, and a quarter are blocked.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Harvest {
    knight: usize,
    /// A bit for each cell that is blocked or visited.
    closed: [u32; FIELD],
    points: Score,
}

const FIELD: usize = 32;

/// A move of the knight.
#[derive(Debug, Clone, PartialEq)]
pub struct Leap {
    from: usize,
    to: usize,
}

impl Move for Leap {
    fn places(&self) -> Option<(usize, usize)> {
        Some((self.from, self.to))
    }
}

impl SmallState for Harvest {
    /// Each cell's points.
    type Rules = Vec<Score>;
    type Move = Leap;

    const REPEATS: Repeats = Repeats::Never;

    fn moves(&self, _: &Vec<Score>) -> impl IntoIterator<Item = Leap> {
        let leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
        leaps.into_iter().filter_map(|(down, right)| {
            let row = (self.knight / FIELD).wrapping_add_signed(down);
            let column = (self.knight % FIELD).wrapping_add_signed(right);
            let is_open = row < FIELD && column < FIELD && self.closed[row] >> column & 1 == 0;
            is_open.then(|| Leap { from: self.knight, to: row * FIELD + column })
        })
    }

    fn play(&mut self, points: &Vec<Score>, leap: &Leap) {
        self.knight = leap.to;
        self.closed[leap.to / FIELD] |= 1 << (leap.to % FIELD);
        self.points += points[leap.to];
    }
}

/// The most points, wherever the knight stops.
pub struct MostHarvest;

impl Objective<Harvest> for MostHarvest {
    fn goal(&self) -> Goal {
        Goal::MostPoints
    }

    fn is_answer(&self, _: &Vec<Score>, _: &Harvest) -> bool {
        true
    }

    fn score(&self, _: &Vec<Score>, harvest: &Harvest, _: u32) -> Score {
        harvest.points
    }
}

/// From the middle of a random field.
pub fn harvest() -> Problem<Harvest, MostHarvest> {
    let mut rng = Rng::new(1);
    let points = Vec::from_iter((0..FIELD * FIELD).map(|_| rng.below(100) as Score - 40));
    let mut closed = [0; FIELD].map(|_| (rng.bits() & rng.bits()) as u32);
    closed[FIELD / 2] |= 1 << (FIELD / 2);
    let root = Harvest { knight: FIELD / 2 * (FIELD + 1), closed, points: 0 };
    Problem::new(points, root, MostHarvest, ())
}

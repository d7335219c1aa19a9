//! Edges between the points of a grid, and a single loop or open paths along them.

use gridseek::Workspace;
use gridseek::grid::{Direction, Grid, Pos};

use crate::model::Model;
use crate::store::{Conflict, Deductions, Lit, Past, Propagator, Slots};

/// A variable for the edge between each two neighbouring points of a grid. The points may stand for a
/// puzzle's cells, as in Masyu, or for their corners, as in Slitherlink.
#[derive(Debug, Clone)]
pub struct Edges(Grid<[Lit; 2]>);

impl Edges {
    /// The edge that leaves `point` this `way`; [`Lit::FALSE`] where the grid has none.
    pub fn towards(&self, point: Pos, way: Direction) -> Lit {
        let is_own = matches!(way, Direction::Right | Direction::Down);
        let start = if is_own { Some(point) } else { self.0.towards(point, way) };
        let edges = start.and_then(|start| self.0.get(start));
        edges.map_or(Lit::FALSE, |edges| {
            edges[usize::from(matches!(way, Direction::Up | Direction::Down))]
        })
    }

    /// The four edges at `point`, in the order of [`Direction::ALL`].
    pub fn at(&self, point: Pos) -> [Lit; 4] {
        Direction::ALL.map(|way| self.towards(point, way))
    }

    /// Where the points are corners: the four sides of a `cell`, in the same order.
    pub fn sides(&self, cell: Pos) -> [Lit; 4] {
        let far = Pos::new(cell.row + 1, cell.column + 1);
        let [[top, left], [right, bottom, ..]] =
            [self.0[cell], [Direction::Up, Direction::Left].map(|way| self.towards(far, way))];
        [top, left, right, bottom]
    }

    /// A grid that can serve as an answer: point `(r, c)` is at `(2r, 2c)`, and is always 0. Its
    /// edges lie beside it.
    pub fn lattice(&self) -> Grid<Lit> {
        Grid::from_fn(2 * self.0.rows() - 1, 2 * self.0.columns() - 1, |Pos { row, column }| {
            if row % 2 == column % 2 {
                Lit::FALSE
            } else {
                self.0[Pos::new(row / 2, column / 2)][row % 2]
            }
        })
    }
}

impl Model<'_> {
    /// New edges between so many rows and columns of points.
    pub fn edges(&mut self, rows: usize, columns: usize) -> Edges {
        let mut edge = |exists| if exists { self.boolean() } else { Lit::FALSE };
        let grid = Grid::from_fn(rows, columns, |at| {
            [edge(at.column + 1 < columns), edge(at.row + 1 < rows)]
        });
        self.edges.push(grid.clone());
        Edges(grid)
    }

    /// The edges that hold form one loop, which never touches itself. There is such a loop.
    pub fn single_loop(&mut self, edges: &Edges) {
        for at in edges.0.positions().map(|point| edges.at(point)) {
            for way in 0..4 {
                self.clause((0..4).map(|other| at[other].is(other != way)));
            }
        }
        self.clause(edges.0.cells().iter().flatten().copied());
        self.trace(edges, true);
    }

    /// The edges that hold form paths, which neither branch nor close into a loop.
    pub fn paths(&mut self, edges: &Edges) {
        self.trace(edges, false);
    }

    fn trace(&mut self, edges: &Edges, allows_one: bool) {
        let grid = &edges.0;
        let mut ends = Vec::new();
        let mut exits = Vec::new();
        for (number, point) in grid.positions().enumerate() {
            let at = edges.at(point);
            self.count(at, 0..=2);
            let beyond = Direction::ALL
                .map(|way| number.wrapping_add_signed(way.offset(grid.columns())) as u32);
            exits.push(std::array::from_fn(|way| (at[way], beyond[way])));
            ends.extend(
                (2..4).filter(|&way| at[way] != Lit::FALSE).map(|way| [number as u32, beyond[way]]),
            );
        }
        let Some(&first) = grid.cells().iter().flatten().find(|&&edge| edge != Lit::FALSE) else {
            return;
        };
        let points = 0..exits.len() as u32;
        let mates = self.slots(points.clone());
        let lengths = self.slots(points.map(|_| 0));
        let total = self.slots([0]);
        self.add(Loops { allows_one, first, ends, exits, mates, lengths, total });
    }
}

/// Follows the paths as they grow. No point has more than two edges, which clauses see to.
struct Loops {
    /// Whether a loop may close if it takes in every edge that holds.
    allows_one: bool,
    /// The edges' variables follow one another from this one on. They are numbered so.
    first: Lit,
    /// Each edge's points; and each point's edges, with the points that they lead to.
    ends: Vec<[u32; 2]>,
    exits: Vec<[(Lit, u32); 4]>,
    /// For the end of a path, its other end and its length; and the length of all paths.
    mates: Slots,
    lengths: Slots,
    total: Slots,
}

impl Loops {
    fn edge(&self, number: usize) -> Lit {
        Lit::of(self.first.variable() + number)
    }

    /// The number of the edge that `lit` draws, if any.
    #[inline(always)]
    fn number(&self, lit: Lit) -> Option<usize> {
        let offset = lit.0.wrapping_sub(self.first.0) as usize;
        Some(offset / 2).filter(|&number| offset.is_multiple_of(2) && number < self.ends.len())
    }

    /// Appends the path that joins the ends of an edge without using it, sorted.
    fn way_round(&self, number: usize, is_true: impl Fn(Lit) -> bool, path: &mut Vec<Lit>) {
        let [start, end] = self.ends[number];
        let first = path.len();
        for exit in
            self.exits[start as usize].into_iter().filter(|exit| exit.0 != self.edge(number))
        {
            path.truncate(first);
            let mut step = Some(exit).filter(|exit| is_true(exit.0));
            while let Some((edge, point)) = step.filter(|step| step.1 != start) {
                path.push(edge);
                if point == end {
                    return path[first..].sort_unstable();
                }
                step = self.exits[point as usize]
                    .into_iter()
                    .find(|next| next.0 != edge && is_true(next.0));
            }
        }
    }

    /// The edge of this `number` has closed a loop, so all edges off that are false.
    fn close(&self, number: usize, now: &mut Deductions) -> Result<(), Conflict> {
        let mut path = Vec::new();
        self.way_round(number, |lit| now.is_true(lit), &mut path);
        let others =
            (0..self.ends.len()).filter(|&other| other != number).map(|other| self.edge(other));
        let stray =
            others.clone().find(|edge| now.is_true(*edge) && path.binary_search(edge).is_err());
        if stray.is_some() || !self.allows_one {
            return now.fix_lazily(!self.edge(number), number as u32);
        }
        for edge in others {
            if now.is_open(edge) {
                now.fix_lazily(!edge, number as u32)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Loops {
    fn watched(&self) -> Vec<Lit> {
        (0..self.ends.len()).map(|number| self.edge(number)).collect()
    }

    /// A hint is the number of an edge that closes a loop.
    fn propagate(&self, now: &mut Deductions, space: &mut Workspace) -> Result<(), Conflict> {
        let news = space.get::<Vec<Lit>>();
        news.clear();
        now.take_news(news);
        news.retain(|&lit| self.number(lit).is_some());
        let total = now.get(self.total, 0) + news.len() as u32;
        now.set(self.total, 0, total);
        for number in news.iter().filter_map(|&lit| self.number(lit)) {
            let [a, b] = self.ends[number].map(|point| now.get(self.mates, point as usize));
            if a == self.ends[number][1] {
                return self.close(number, now);
            }
            let length = now.get(self.lengths, a as usize) + now.get(self.lengths, b as usize) + 1;
            for (end, mate) in [(a, b), (b, a)] {
                now.set(self.mates, end as usize, mate);
                now.set(self.lengths, end as usize, length);
            }
            let closing =
                self.exits[a as usize].into_iter().find(|exit| exit.1 == b && now.is_open(exit.0));
            let may_close = length >= total && self.allows_one;
            if !may_close && let Some(number) = closing.and_then(|exit| self.number(exit.0)) {
                now.fix_lazily(!self.edge(number), number as u32)?;
            }
        }
        Ok(())
    }

    /// The loop, and the oldest edge off it.
    fn explain(&self, lit: Lit, hint: u32, past: &Past, _: &mut Workspace, reasons: &mut Vec<Lit>) {
        let closing = self.edge(hint as usize);
        let first = reasons.len();
        self.way_round(hint as usize, |lit| past.is_true(lit), reasons);
        let is_stray = |&&edge: &&Lit| {
            self.number(edge).is_some()
                && edge != closing
                && reasons[first..].binary_search(&edge).is_err()
        };
        let last = if lit == !closing {
            past.literals().iter().find(is_stray).copied()
        } else {
            Some(closing)
        };
        if self.allows_one {
            reasons.extend(last);
        }
    }
}

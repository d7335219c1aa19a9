/// Least-cost matching, such as of boxes to goals, by shortest augmenting paths (Jonker and
/// Volgenant). It keeps its memory from call to call, so hold it in a
/// [`Workspace`](crate::Workspace).
///
/// ```
/// let costs = [[1, 2], [1, 9]];
/// assert_eq!(gridseek::grid::Matching::default().least_cost(2, |row| &costs[row]), 3);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Matching {
    columns: Vec<Column>,
    /// The columns, those whose distance is final first.
    order: Vec<usize>,
}

#[derive(Debug, Clone, Copy)]
struct Column {
    row: Option<u32>,
    price: i32,
    /// The shortest path from the new row, and the column before this one on it.
    distance: i32,
    before: Option<u32>,
}

impl Matching {
    /// The least sum of costs with which each of `size` rows gets a column of its own. `costs`
    /// gives a row's cost for each column.
    pub fn least_cost<'c>(&mut self, size: usize, costs: impl Fn(usize) -> &'c [u16]) -> u32 {
        self.columns.clear();
        self.columns.resize(size, Column { row: None, price: 0, distance: 0, before: None });
        self.order.clear();
        self.order.extend(0..size);
        for row in 0..size {
            self.add_row(row as u32, &costs);
        }
        self.pairs().map(|(row, column)| u32::from(costs(row)[column])).sum()
    }

    /// The least cost again, after the costs of these `rows` alone have changed. Each takes quadratic
    /// time, where starting anew takes cubic.
    pub fn update<'c>(&mut self, rows: &[usize], costs: impl Fn(usize) -> &'c [u16]) -> u32 {
        // Prices only fall, and must not overflow.
        if self.columns.iter().any(|column| column.price < -1 << 27) {
            return self.least_cost(self.columns.len(), costs);
        }
        for column in &mut self.columns {
            column.row = column.row.filter(|&row| !rows.contains(&(row as usize)));
        }
        for &row in rows.iter() {
            self.add_row(row as u32, &costs);
        }
        self.pairs().map(|(row, column)| u32::from(costs(row)[column])).sum()
    }

    /// The rows and columns that the last call matched.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.columns.iter().enumerate().filter_map(|(at, column)| Some((column.row? as usize, at)))
    }

    #[inline]
    fn add_row<'c>(&mut self, new_row: u32, costs: &impl Fn(usize) -> &'c [u16]) {
        let columns = &mut self.columns[..];
        let order = &mut self.order[..];
        for column in columns.iter_mut() {
            column.distance = i32::MAX;
        }
        let mut row = new_row;
        let mut through = None;
        let mut base = 0;
        let mut settled = 0;
        let end = loop {
            let row_costs = costs(row as usize);
            let mut nearest = (i32::MAX, 0);
            for (place, &at) in order.iter().enumerate().skip(settled) {
                let column = &mut columns[at];
                let distance = base + i32::from(row_costs[at]) - column.price;
                if distance < column.distance {
                    column.distance = distance;
                    column.before = through;
                }
                // Of equally near columns, a free one ends the search.
                let rank = 2 * column.distance + i32::from(column.row.is_some());
                nearest = if rank < nearest.0 { (rank, place) } else { nearest };
            }
            order.swap(settled, nearest.1);
            let at = order[settled];
            let column = columns[order[settled]];
            let Some(holder) = column.row else { break at };
            base = column.distance - (i32::from(costs(holder as usize)[at]) - column.price);
            row = holder;
            through = Some(at as u32);
            settled += 1;
        };
        for &at in &order[..settled] {
            columns[at].price += columns[at].distance - columns[end].distance;
        }
        let mut at = Some(end);
        while let Some(column) = at {
            at = columns[column].before.map(|before| before as usize);
            columns[column].row = at.map_or(Some(new_row), |before| columns[before].row);
        }
    }
}

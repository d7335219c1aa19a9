use super::DistanceTable;

const SUMS: usize = 4;

/// Tables combined into one bound. Each use of a table is a *part*, numbered as they are added.
///
/// Parts of one view that pay for different moves are added. The bound is the greatest such sum.
/// Only the first four sums count.
#[derive(Debug, Clone, Default)]
pub struct Heuristic {
    /// Each with the unit of its sum's lane in [`Estimate`], or 0 if that does not count.
    parts: Vec<(DistanceTable, u64)>,
    /// For each sum, its view and the moves that it pays for.
    sums: Vec<(usize, u128)>,
}

/// A state's place in each of up to `PARTS` parts, and the sums there. Keep it in the state, so
/// that a move costs one new look-up for each part that it changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Estimate<const PARTS: usize> {
    indices: [u32; PARTS],
    /// Sixteen bits each.
    sums: u64,
}

impl Heuristic {
    /// No tables, so a bound of 0.
    pub fn new() -> Self {
        Heuristic::default()
    }

    /// Adds a part, and returns its number. `view` is 0, or for a look-up in a mirror image of the
    /// state, a number for that mirror.
    pub fn add(&mut self, table: &DistanceTable, view: usize) -> usize {
        let fits = |&(its, paid): &(usize, u128)| its == view && paid & table.pays_for == 0;
        let sum = self.sums.iter().position(fits).unwrap_or_else(|| {
            self.sums.push((view, 0));
            self.sums.len() - 1
        });
        self.sums[sum].1 |= table.pays_for;
        self.parts.push((table.clone(), if sum < SUMS { 1 << (16 * sum) } else { 0 }));
        self.parts.len() - 1
    }

    /// The estimate of a state with these `indices`, one for each part.
    pub fn estimate<const PARTS: usize>(&self, indices: [u32; PARTS]) -> Estimate<PARTS> {
        assert!(self.parts.len() <= PARTS.min(256), "there are more parts than indices");
        let value = |((table, unit), index): (&(DistanceTable, u64), u32)| {
            u64::from(table.get(index as usize)) * unit
        };
        Estimate { indices, sums: self.parts.iter().zip(indices).map(value).sum() }
    }

    /// The bound after a move that changes the index of each of some different parts by so much.
    #[inline(always)]
    pub fn bound_after<const PARTS: usize>(
        &self,
        estimate: &Estimate<PARTS>,
        changes: impl IntoIterator<Item = (usize, i32)>,
    ) -> u32 {
        let change = |sums, change| self.changed(sums, &estimate.indices, change);
        greatest(changes.into_iter().fold(estimate.sums, change))
    }

    /// Makes those changes.
    #[inline(always)]
    pub fn update<const PARTS: usize>(
        &self,
        estimate: &mut Estimate<PARTS>,
        changes: impl IntoIterator<Item = (usize, i32)>,
    ) {
        for (part, by) in changes {
            estimate.sums = self.changed(estimate.sums, &estimate.indices, (part, by));
            estimate.indices[part] = estimate.indices[part].wrapping_add_signed(by);
        }
    }

    #[inline(always)]
    fn changed(&self, sums: u64, indices: &[u32], (part, by): (usize, i32)) -> u64 {
        let (table, unit) = &self.parts[part];
        let index = indices[part];
        let [old, new] = [index, index.wrapping_add_signed(by)].map(|at| table.get(at as usize));
        sums.wrapping_add(u64::from(new).wrapping_sub(old.into()).wrapping_mul(*unit))
    }
}

impl<const PARTS: usize> Estimate<PARTS> {
    /// The least cost to come.
    #[inline(always)]
    pub fn bound(&self) -> u32 {
        greatest(self.sums)
    }
}

#[inline(always)]
fn greatest(sums: u64) -> u32 {
    let lane = |lane: usize| u32::from((sums >> (16 * lane)) as u16);
    lane(0).max(lane(1)).max(lane(2).max(lane(3)))
}

//! What setters need, for every model.

mod examine;
mod generate;
mod steps;

use gridseek::grid::Grid;
use gridseek::{Grade, Meter};

pub(crate) use examine::examine;
pub(crate) use generate::generate;
pub(crate) use steps::steps;

use crate::model::{Built, Model};
use crate::search::probe;
use crate::store::{Halt, Int, Store};

/// States the rules of one instance.
type Rules<'r> = &'r dyn Fn(&mut Model) -> Grid<Int>;

/// The model, with all that is deduced by the methods up to those of this grade; and the grade of the
/// last method that it took. That is `Hard` if cells are left open.
fn deduce(rules: Rules, most: Grade, meter: &mut Meter) -> Result<(Built, Grade), Halt> {
    let mut built = Model::build(Some(meter), false, rules).ok_or(Halt::Limit)?;
    if built.is_refuted {
        return Err(Halt::Conflict);
    }
    built.store.propagate(Some(meter))?;
    if open_values(&built.store) == 0 {
        return Ok((built, Grade::Easy));
    } else if most > Grade::Easy {
        probe(&mut built.store, meter)?;
    }
    let grade = if open_values(&built.store) == 0 { Grade::Medium } else { Grade::Hard };
    Ok((built, grade))
}

/// The values that are still open, over all cells of the answer.
fn open_values(store: &Store) -> usize {
    let literals = store.network.cells.cells().iter().flat_map(|cell| cell.literals());
    literals.filter(|&lit| store.values.is_open(lit)).count()
}

//! Tests a constraint against a plain check, on a small case.

use gridseek::grid::Grid;
use gridseek::{Meter, Rng};

use crate::model::Model;
use crate::search::{Learner, Verdict};
use crate::store::{Int, Lit, Reason, Store};

/// The most ways to fill the cells, and the random orders in which they are filled.
const MOST_FILLINGS: usize = 1 << 16;
const ORDERS: u64 = 200;

/// Checks that the constraints which `rules` states accept just the fillings of its cells that `holds`
/// does, and that every reason which they give is true and sufficient.
///
/// ```
/// use gridseek_constraints::kit;
///
/// let verdict = kit::check(
///     |model| {
///         let ints = model.integers(1, 3, 1..=4);
///         model.sum(ints.row(0), 7..=8);
///         ints
///     },
///     |values| (7..=8).contains(&values.row(0).sum::<u8>()),
/// );
/// assert_eq!(verdict, Ok(()));
/// ```
pub fn check(
    rules: impl Fn(&mut Model) -> Grid<Int>,
    holds: impl Fn(&Grid<u8>) -> bool,
) -> Result<(), String> {
    check_erased(&rules, &holds)
}

fn check_erased(
    rules: &dyn Fn(&mut Model) -> Grid<Int>,
    holds: &dyn Fn(&Grid<u8>) -> bool,
) -> Result<(), String> {
    let mut built = Model::build(None, None, rules).ok_or("the model cannot be made")?;
    let cells = built.store.network.cells.clone();
    let meter = &mut Meter::unlimited();
    let fillings = fillings(&cells)
        .ok_or(format!("its cells have over {MOST_FILLINGS} fillings; take a smaller case"))?;
    let literals = |filling: &Grid<u8>| {
        Vec::from_iter(cells.positions().map(|pos| cells[pos].is(filling[pos])))
    };
    let answers = Vec::from_iter(fillings.iter().filter(|filling| holds(filling)));
    if built.is_refuted || built.store.propagate(None).is_err() {
        return answers
            .first()
            .map_or(Ok(()), |answer| Err(format!("it rejects everything, even\n{answer}")));
    }
    for seed in 0..ORDERS {
        check_reasons(built.store.clone(), &answers, &mut Rng::new(seed))?;
    }
    // One learner serves for all, so a clause from a false reason rejects some later answer.
    let mut learner = Learner::new(built.store, None, meter);
    let mut rng = Rng::new(0);
    for filling in &fillings {
        let mut assumptions = literals(filling);
        rng.shuffle(&mut assumptions);
        let is_accepted = learner.solve(&assumptions, u64::MAX, meter) != Verdict::Refuted;
        if is_accepted != holds(filling) {
            return Err(format!(
                "it wrongly {}\n{filling}",
                if is_accepted { "accepts" } else { "rejects" }
            ));
        }
    }
    Ok(())
}

fn fillings(cells: &Grid<Int>) -> Option<Vec<Grid<u8>>> {
    let count = cells
        .cells()
        .iter()
        .try_fold(1_usize, |count, cell| count.checked_mul(cell.values().len()));
    let filling = |mut number: usize| {
        cells.map(|cell| {
            let value = *cell.values().start() + (number % cell.values().len()) as u8;
            number /= cell.values().len();
            value
        })
    };
    Some((0..count.filter(|&count| count <= MOST_FILLINGS)?).map(filling).collect())
}

/// Makes random choices until a conflict, and tests the reasons of all that follows from them.
fn check_reasons(mut store: Store, answers: &[&Grid<u8>], rng: &mut Rng) -> Result<(), String> {
    let cells = store.network.cells.clone();
    let mut choices = Vec::from_iter(cells.cells().iter().flat_map(|cell| cell.literals()));
    rng.shuffle(&mut choices);
    let has_failed = choices
        .into_iter()
        .any(|lit| store.values.is_open(lit) && store.choose(lit, None).is_err());
    // The value of a literal in an answer, unless it is one that only helps.
    let value = |answer: &Grid<u8>, lit: Lit| {
        let of_cell = |pos| cells[pos].values().map(move |value| (pos, value));
        let (pos, value) = cells
            .positions()
            .flat_map(of_cell)
            .find(|&(pos, value)| cells[pos].is(value).variable() == lit.variable())?;
        Some((answer[pos] == value) == (cells[pos].is(value) == lit))
    };
    let fixed = store.values.trail.clone().into_iter().map(Some);
    for lit in fixed.chain(has_failed.then_some(None)) {
        let mut reasons = Vec::new();
        let place = lit.map_or(u32::MAX, |lit| store.values.origin(lit).place);
        match lit {
            Some(lit)
                if matches!(
                    store.values.origin(lit).reason,
                    Reason::Lazy(..) | Reason::Listed(..)
                ) =>
            {
                store.explain(lit, &mut reasons)
            }
            Some(_) => continue,
            None => store.explain_conflict(&mut reasons),
        }
        let claim = format!("its reasons for {:?}, {reasons:?},", lit.unwrap_or(Lit::FALSE));
        let values = &store.values;
        if !reasons
            .iter()
            .all(|&reason| values.is_true(reason) && values.origin(reason).place < place)
        {
            return Err(format!("{claim} did not all hold at that time"));
        }
        reasons.extend(lit.map(|lit| !lit));
        if let Some(answer) = answers.iter().find(|answer| {
            reasons.iter().all(|&it| it == Lit::TRUE || value(answer, it) == Some(true))
        }) {
            return Err(format!("{claim} do not suffice, as this answer shows:\n{answer}"));
        }
    }
    Ok(())
}

//! `learn` against an independent solver, on random clauses near the threshold of satisfiability.

use batsat::{BasicSolver, SolverInterface, lbool};
use gridseek::{Rng, Search, Status};
use gridseek_constraints::{Learn, Mark, Model};

fn agrees(variables: usize, seeds: u64) {
    let mut satisfiable = 0;
    for seed in 0..seeds {
        let mut rng = Rng::new(seed);
        let mut clause = || [(); 3].map(|()| (rng.below(variables), rng.below(2) == 0));
        let clauses = Vec::from_iter((0..variables * 43 / 10).map(|_| clause()));

        let mut peer = BasicSolver::default();
        let theirs = Vec::from_iter((0..variables).map(|_| peer.new_var_default()));
        for clause in &clauses {
            peer.add_clause_reuse(
                &mut clause.map(|(at, holds)| batsat::Lit::new(theirs[at], holds)).into(),
            );
        }
        let expected = if peer.solve_limited(&[]) == lbool::TRUE {
            Status::Optimal
        } else {
            Status::Infeasible
        };

        let problem = Model::problem(|model| {
            let ours = model.booleans(1, variables);
            for clause in clauses.iter() {
                model.clause(clause.map(|(at, holds)| ours.cells()[at].is(holds)))
            }
            ours.map(|&lit| lit.into())
        });
        let outcome = Search::new(Learn).threads(1 + seed as usize % 2).run(&problem).unwrap();
        assert_eq!(outcome.status, expected, "seed {seed}");
        if let Some([Mark::Answer(values)]) = outcome.moves.as_deref() {
            let is_met = |&(at, holds): &(usize, bool)| values.cells()[at] == u8::from(holds);
            assert!(clauses.iter().all(|clause| clause.iter().any(is_met)), "seed {seed}");
            satisfiable += 1;
        }
    }
    assert!((1..seeds).contains(&satisfiable));
}

#[test]
fn batsat_agrees() {
    agrees(60, 40);
}

#[test]
#[ignore = "a long sweep"]
fn batsat_agrees_where_clauses_must_be_forgotten() {
    agrees(190, 40);
}

//! The mathematics of comparing two engines over many instances.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use statrs::statistics::Statistics;

/// A difference counts as real below this `p`, and an interval misses the truth so often.
pub const ALPHA: f64 = 0.05;

/// The two-sided `p` of the exact sign test.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let tosses = Binomial::new(0.5, (wins + losses) as u64);
    tosses.map_or(1.0, |tosses| (2.0 * tosses.cdf(wins.min(losses) as u64)).min(1.0))
}

/// Each `p`, corrected for the number of tests by Holm's method.
pub fn holm(ps: &[f64]) -> Vec<f64> {
    let scaled = |p: f64| p * ps.iter().filter(|&&other| other >= p).count() as f64;
    let corrected = |&p: &f64| {
        ps.iter().filter(|&&other| other <= p).map(|&other| scaled(other)).fold(0.0, f64::max)
    };
    ps.iter().map(|p| corrected(p).min(1.0)).collect()
}

/// The geometric mean of some ratios, and of two or more, its interval by Student's t.
pub fn geometric_mean(ratios: &[f64]) -> Option<(f64, Option<[f64; 2]>)> {
    let logs = Vec::from_iter(ratios.iter().map(|ratio| ratio.ln()));
    let count = logs.len() as f64;
    let mean = (&logs).mean();
    let interval = StudentsT::new(0.0, 1.0, count - 1.0).ok().map(|spread| {
        let reach = spread.inverse_cdf(1.0 - ALPHA / 2.0) * (&logs).std_dev() / count.sqrt();
        [(mean - reach).exp(), (mean + reach).exp()]
    });
    (!ratios.is_empty()).then(|| (mean.exp(), interval))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(values: &[f64], expected: &[f64]) {
        assert_eq!(values.len(), expected.len());
        for (value, expected) in values.iter().zip(expected) {
            assert!((value / expected - 1.0).abs() < 1e-8, "{value} for {expected}");
        }
    }

    /// The values are those of SciPy's `binomtest`.
    #[test]
    fn the_sign_test_is_exact() {
        let ps =
            [(15, 5), (0, 6), (7, 7), (5100, 4900)].map(|(wins, losses)| sign_test(wins, losses));
        assert_near(&ps, &[0.04138946533203125, 0.03125, 1.0, 0.04658552770494645]);
        assert_eq!(sign_test(0, 0), 1.0);
    }

    /// The values are those of SciPy's `gmean`, and of `ttest_1samp` on the logarithms.
    #[test]
    fn the_geometric_mean_has_students_interval() {
        let (mean, interval) = geometric_mean(&[0.5, 0.8, 0.25, 1.6, 0.4]).unwrap();
        let [low, high] = interval.unwrap();
        assert_near(
            &[mean, low, high],
            &[0.5770799623628855, 0.23977682089840005, 1.388880216665561],
        );
        assert_eq!((geometric_mean(&[1.0]), geometric_mean(&[])), (Some((1.0, None)), None));
    }

    #[test]
    fn holm_scales_each_p_by_its_rank_and_keeps_their_order() {
        assert_near(&holm(&[0.04, 0.01, 0.03, 0.6]), &[0.09, 0.04, 0.09, 0.6]);
        assert_near(&holm(&[0.02, 0.02, 0.9]), &[0.06, 0.06, 0.9]);
    }
}

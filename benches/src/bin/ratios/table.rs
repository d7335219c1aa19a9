//! The table of ratios.

use anyhow::Result;

/// Does one side's work once, and returns its cost.
pub type Side<'a> = &'a dyn Fn() -> Result<f64>;

#[derive(clap::Args)]
pub struct Table {
    /// The two sides take turns this many times, and each counts its fastest: noise only slows
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Measures only the rows whose work contains this text
    #[arg(long, default_value = "", hide_default_value = true)]
    only: String,
}

impl Table {
    pub fn head(&self) {
        println!("| Work | Against | gridseek | The other | Times as fast | In single rounds |");
        println!("|---|---|--:|--:|--:|--:|");
    }

    pub fn row(
        &self,
        work: &str,
        against: &str,
        unit: &str,
        ours: Side,
        theirs: Side,
    ) -> Result<()> {
        if !work.contains(&self.only) {
            return Ok(());
        }
        let mut costs = Vec::new();
        for _ in 0..self.rounds {
            costs.push([ours()?, theirs()?]);
        }
        let [ours, theirs] = [0, 1].map(|side| range(costs.iter().map(|pair| pair[side])).0);
        let ratio = theirs / ours;
        let (low, high) = range(costs.iter().map(|[ours, theirs]| theirs / ours));
        println!(
            "| {work} | {against} | {ours:.1} {unit} | {theirs:.1} {unit} | {ratio:.2} | {low:.2} to {high:.2} |"
        );
        Ok(())
    }
}

fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, 0.0), |(low, high), value| (low.min(value), high.max(value)))
}

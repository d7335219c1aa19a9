//! Numbers as people read them.

use unit_prefix::NumberPrefix;

/// Three significant digits.
fn digits(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 99.95) + usize::from(value < 9.995))
}

/// The value to three digits, so that 999.7 of a unit become 1 of the next.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

fn prefixed(number: NumberPrefix<f64>, unit: &str) -> String {
    match number {
        NumberPrefix::Standalone(value) => format!("{value:.0}{unit}"),
        NumberPrefix::Prefixed(prefix, value) => digits(value) + &prefix.symbol()[..1] + unit,
    }
}

pub fn count(count: f64) -> String {
    prefixed(NumberPrefix::decimal(rounded(count)), "")
}

pub fn bytes(bytes: f64) -> String {
    prefixed(NumberPrefix::binary(bytes), "B")
}

pub fn seconds(seconds: f64) -> String {
    match rounded(seconds) {
        ..0.001 => format!("{:.0}us", seconds * 1e6),
        ..1.0 => digits(seconds * 1e3) + "ms",
        _ => digits(seconds) + "s",
    }
}

pub fn ratio(ratio: f64) -> String {
    if ratio < 99.95 { format!("{ratio:.2}x") } else { format!("{}x", count(ratio)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!(
            [count(999.0), count(999_600.0), count(15_300_442.0)],
            ["999", "1.00M", "15.3M"]
        );
        assert_eq!(
            [seconds(0.000_012), seconds(0.25), seconds(3600.0)],
            ["12us", "250ms", "3600s"]
        );
    }
}

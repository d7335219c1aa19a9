//! Numbers as people type and read them.

use std::time::Duration;

use unit_prefix::NumberPrefix;

/// A time limit, or `None` for no limit.
#[derive(Debug, Clone, Copy)]
pub struct TimeLimit(pub Option<Duration>);

pub fn parse_time(text: &str) -> Result<TimeLimit, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match seconds.or_else(|| parse_terms(text)) {
        None if text != "none" => {
            Err("expected a time such as 10, 2.5s, 500ms or 2m, or none".into())
        }
        time => Ok(TimeLimit(time)),
    }
}

/// Adds up terms such as `1m 30s`. `humantime` would panic where the sum overflows, and takes a
/// capital M for a month.
fn parse_terms(text: &str) -> Option<Duration> {
    let text = text.trim().to_lowercase();
    let mut terms =
        text.as_bytes().chunk_by(|a, b| !a.is_ascii_alphabetic() || b.is_ascii_alphabetic());
    let parse = |term| humantime::parse_duration(str::from_utf8(term).ok()?).ok();
    let first = parse(terms.next()?)?;
    terms.try_fold(first, |sum, term| sum.checked_add(parse(term)?))
}

pub fn parse_memory(text: &str) -> Result<usize, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    bytes
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or_else(|| "expected a size such as 64M or 2G".into())
}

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
    fn times_and_sizes_are_read_as_documented() {
        let millis = |text| parse_time(text).map(|limit| limit.0.map(|time| time.as_millis()));
        for (text, expected) in [
            ("10", 10_000),
            ("2.5s", 2500),
            ("500ms", 500),
            ("2m", 120_000),
            ("0.25", 250),
            ("1m 30s", 90_000),
        ] {
            assert_eq!(millis(text), Ok(Some(expected)));
        }
        assert_eq!(millis("none"), Ok(None));
        assert!(
            ["-1", "soon", "nan", "inf", "", "18446744073709551615s 1000ms"]
                .into_iter()
                .all(|text| millis(text).is_err())
        );
        assert_eq!((parse_memory("64M"), parse_memory("2G")), (Ok(64 << 20), Ok(2 << 30)));
        assert!(parse_memory("lots").is_err());
    }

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

//! Numbers as people type and read them.

use std::time::Duration;

pub use gridseek_report::units::{bytes, count, seconds};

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
}

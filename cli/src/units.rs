//! Numbers as people type and read them.

use std::time::Duration;

/// A time limit, or `None` for no limit.
#[derive(Debug, Clone, Copy)]
pub struct TimeLimit(pub Option<Duration>);

pub fn parse_time(text: &str) -> Result<TimeLimit, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    // To `humantime` a capital M is a month.
    match seconds.or_else(|| humantime::parse_duration(&text.to_lowercase()).ok()) {
        None if text != "none" => {
            Err("expected a time such as 10, 2.5s, 500ms or 2m, or none".into())
        }
        time => Ok(TimeLimit(time)),
    }
}

pub fn parse_memory(text: &str) -> Result<usize, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    bytes
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or_else(|| "expected a size such as 64M or 2G".into())
}

/// Three significant digits, with the first of `units` that keeps them below 1,000.
fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / step, unit + 1);
    }
    let decimals = if value >= 99.95 || unit == 0 {
        0
    } else if value >= 9.995 {
        1
    } else {
        2
    };
    format!("{value:.decimals$}{}", units[unit])
}

pub fn count(count: f64) -> String {
    scaled(count, 1000.0, &["", "k", "M", "G", "T"])
}

pub fn seconds(seconds: f64) -> String {
    scaled(seconds * 1e6, 1000.0, &["us", "ms", "s"])
}

pub fn bytes(bytes: f64) -> String {
    scaled(bytes, 1024.0, &["B", "KB", "MB", "GB"])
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
        for (text, expected) in
            [("10", 10_000), ("2.5s", 2500), ("500ms", 500), ("2m", 120_000), ("0.25", 250)]
        {
            assert_eq!(millis(text), Ok(Some(expected)));
        }
        assert_eq!(millis("none"), Ok(None));
        assert!(["-1", "soon", "nan", "inf", ""].into_iter().all(|text| millis(text).is_err()));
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

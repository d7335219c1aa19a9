use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::FORMAT;
use crate::exit::{Failure, Result, say};
use crate::files;

/// Room for the answer on the largest board; it also ends an endless line.
const MAX_LINE: u64 = 1 << 29;

/// Reads a file of records, and hands each to `keep`. A last line that was cut off, as by a kill, earns only a warning.
pub fn read<R: DeserializeOwned>(path: &Path, keep: fn(R) -> R) -> Result<Vec<R>> {
    let fail = |line: usize, cause: &dyn std::fmt::Display| {
        Failure::at(files::name(path), format_args!("line {line}: {cause}"))
    };
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .utf8_passthru(true)
        .build(files::open(path)?);
    let (mut text, mut records, mut cut_off) = (BufReader::new(text), Vec::new(), None);
    for number in 1.. {
        let opening = text
            .fill_buf()
            .map_err(|error| fail(number, &error))?
            .trim_ascii_start()
            .first()
            .copied();
        if opening.is_some_and(|byte| byte != b'{')
            && text.buffer().first().is_some_and(|byte| !byte.is_ascii_whitespace())
        {
            return Err(fail(number, &"expected a record, which is a line of JSON from --json"));
        }
        let mut line = Vec::new();
        if text
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .map_err(|error| fail(number, &error))?
            == 0
        {
            break;
        } else if line.len() as u64 == MAX_LINE {
            return Err(fail(number, &"this line is too long to be a record"));
        } else if line.trim_ascii().is_empty() {
            continue;
        } else if let Some(earlier) = cut_off {
            return Err(fail(earlier, &"this record is cut off, and is not the last"));
        }
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let line = line.trim_ascii();
        match serde_json::from_slice(line) {
            Ok(Header { format: FORMAT }) => {}
            Ok(Header { format }) => {
                return Err(fail(
                    number,
                    &format_args!(
                        "this record has format {format}, and this version reads {FORMAT}"
                    ),
                ));
            }
            // Cut after a sign or a decimal point, a number is malformed until it gets a digit.
            Err(error) if error.is_eof() || ends_early(&[line, b"0"].concat()) => {
                cut_off = Some(number);
                continue;
            }
            Err(_) => {}
        }
        let record = serde_json::from_slice(line).map_err(|error| {
            let cause = error.to_string();
            fail(
                number,
                &format_args!("not a record: {}", cause.replace(" at line 1 column", " at column")),
            )
        })?;
        records.push(keep(record));
    }
    if let Some(line) = cut_off {
        say(format_args!(
            "warning: {}: line {line}: the last record is cut off, and is skipped",
            files::name(path)
        ));
    }
    Ok(records)
}

fn ends_early(json: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(json).is_err_and(|error| error.is_eof())
}

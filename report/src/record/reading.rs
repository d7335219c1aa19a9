use std::io::{self, BufRead, BufReader, Read as _};

use serde::Deserialize;
use serde_json::Value;

use super::{FORMAT, Record};

/// Room for the answer on the largest board; it also ends an endless line.
const MAX_LINE: u64 = 1 << 29;

/// The records of a file.
pub struct Read<R> {
    pub records: Vec<R>,
    /// The last line, if it was cut off, as by a kill.
    pub cut_off: Option<usize>,
}

/// Reads runs, and drops the answers that no comparison needs.
pub fn read_runs(text: Box<dyn io::Read>) -> Result<Read<Record>, String> {
    read(text, |line| serde_json::from_slice(line).map(Record::lightened))
}

/// Reads records of any kind.
pub fn read_values(text: Box<dyn io::Read>) -> Result<Read<Value>, String> {
    read(text, |line| serde_json::from_slice(line))
}

fn read<R>(
    text: Box<dyn io::Read>,
    parse: fn(&[u8]) -> serde_json::Result<R>,
) -> Result<Read<R>, String> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let mut text = BufReader::new(decoder.strip_bom(true).utf8_passthru(true).build(text));
    let mut read = Read { records: Vec::new(), cut_off: None };
    for number in 1.. {
        let fail = |cause: String| format!("line {number}: {cause}");
        let Some(line) = next_line(&mut text).map_err(fail)? else { break };
        let line = line.trim_ascii();
        if line.is_empty() {
            continue;
        }
        if let Some(earlier) = read.cut_off {
            return Err(format!("line {earlier}: this record is cut off, and is not the last"));
        }
        if is_cut_off(line).map_err(fail)? {
            read.cut_off = Some(number);
            continue;
        }
        read.records.push(parse(line).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column", " at column");
            fail(format!("not a record: {cause}"))
        })?);
    }
    Ok(read)
}

fn next_line(text: &mut impl BufRead) -> Result<Option<Vec<u8>>, String> {
    // Another kind of file shows at once, however long its first line.
    let opening = text.fill_buf().map_err(|error| error.to_string())?.first();
    if opening.is_some_and(|&byte| byte != b'{' && !byte.is_ascii_whitespace()) {
        return Err("expected a record, which is a line of JSON from --json".into());
    }
    let mut line = Vec::new();
    text.take(MAX_LINE).read_until(b'\n', &mut line).map_err(|error| error.to_string())?;
    if line.len() as u64 == MAX_LINE {
        return Err("this line is too long to be a record".into());
    }
    Ok(if line.is_empty() { None } else { Some(line) })
}

/// It fails for a record of another format.
fn is_cut_off(line: &[u8]) -> Result<bool, String> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    match serde_json::from_slice(line) {
        Ok(Header { format: FORMAT }) => Ok(false),
        Ok(Header { format }) => {
            Err(format!("this record has format {format}, and this version reads {FORMAT}"))
        }
        // Cut after a sign or a decimal point, a number is malformed until it gets a digit.
        Err(error) => Ok(error.is_eof() || ends_early(&[line, b"0"].concat())),
    }
}

fn ends_early(json: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(json).is_err_and(|error| error.is_eof())
}

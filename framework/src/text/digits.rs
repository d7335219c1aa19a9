//! Reading boards of digits, with or without spaces.

use super::Reader;
use crate::error::Error;

impl Reader<'_> {
    /// The next `rows * columns` digits. They stand apart, or else all rows are without spaces.
    /// They may wrap in any way but as `columns` lines of `rows`, which leaves the shape in doubt.
    pub fn digits(&mut self, rows: usize, columns: usize) -> Result<Vec<u8>, Error> {
        let count = rows.saturating_mul(columns);
        let mut digits = Vec::new();
        let mut packed = None;
        let mut is_transposed = rows != columns && rows.min(columns) > 1;
        while digits.len() < count {
            let row = digits.len() / columns + 1;
            let column = digits.len() % columns + 1;
            let what =
                format_args!("the digit in row {row}, column {column} of {rows} x {columns}");
            let line_before = self.last.line;
            let length = self.word(what)?.text.len();
            if is_transposed {
                let place = digits.len() % rows;
                is_transposed =
                    (self.last.line != line_before) == (place == 0) && place + length <= rows;
            }
            let fits = length <= count - digits.len()
                && self.last.text.bytes().all(|b| b.is_ascii_digit());
            let is_row = length == columns && column == 1;
            let alone = |this: &mut Self| {
                Ok::<_, Error>(this.last.line != line_before && this.ends_line()?)
            };
            if fits
                && if *packed.get_or_insert(length > 1) {
                    is_row || alone(self)?
                } else {
                    length == 1
                }
            {
                digits.extend(self.last.text.bytes().map(|byte| byte - b'0'));
            } else {
                self.last.number(what, 0..=9)?;
                return Err(
                    self.error(format_args!("expected {what}, found `{}`", self.last.excerpt()))
                );
            }
        }
        if is_transposed {
            return Err(self.error(format_args!(
                "expected {rows} rows of {columns} digits, found {columns} rows of {rows}"
            )));
        }
        Ok(digits)
    }
}

//! Places in files, and counting lines.

use std::fmt;
use std::path::Path;

use fearless_simd::{Level, dispatch};

/// A place in a file. Lines and columns count from 1; 0 means unknown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The file, as the user would name it.
    pub file: String,
    /// The line.
    pub line: u64,
    /// The column, in characters.
    pub column: u64,
}

impl Location {
    /// A line and column of `file`.
    pub fn new(file: impl AsRef<Path>, line: u64, column: u64) -> Self {
        Self { file: file.as_ref().display().to_string(), line, column }
    }

    /// The place of byte `offset` in `text`, which is the whole of `file`.
    pub fn in_text(file: impl AsRef<Path>, text: &str, offset: usize) -> Self {
        let mut location = Self::new(file, 1, 1);
        location.advance(&text.as_bytes()[..offset.min(text.len())]);
        location
    }

    /// Moves past UTF-8 `text`. LF, CRLF and a lone CR each end a line.
    pub fn advance(&mut self, text: &[u8]) {
        match memchr::memrchr2(b'\n', b'\r', text) {
            Some(last) => {
                self.line += line_ends(text);
                self.column = 1 + characters(&text[last + 1..]);
            }
            None => self.column += characters(text),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        [self.line, self.column].iter().take_while(|&&n| n > 0).try_for_each(|n| write!(f, ":{n}"))
    }
}

/// How many characters UTF-8 `text` has.
pub fn characters(text: &[u8]) -> u64 {
    count_pairs(text, text, |byte, _| byte & 0xC0 != 0x80)
}

/// How many lines end in `text`.
pub fn line_ends(text: &[u8]) -> u64 {
    let Some((&last, rest)) = text.split_last() else { return 0 };
    let is_end = |byte: u8, next: u8| (byte == b'\n') | ((byte == b'\r') & (next != b'\n'));
    count_pairs(rest, &text[1..], is_end) + u64::from(is_end(last, 0))
}

/// At how many places the bytes of two equally long texts pass `test`.
fn count_pairs(a: &[u8], b: &[u8], test: impl Fn(u8, u8) -> bool) -> u64 {
    // Sums of a fixed length that fit in a byte vectorise well.
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<128>(), b.as_chunks::<128>());
    let mut count = a_rest.iter().zip(b_rest).filter(|&(&a, &b)| test(a, b)).count() as u64;
    if a_chunks.is_empty() {
        return count;
    }
    dispatch!(Level::new(), _simd => {
        for (a, b) in a_chunks.iter().zip(b_chunks) {
            count += u64::from((0..128).map(|at| u8::from(test(a[at], b[at]))).sum::<u8>());
        }
    });
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_columns_are_right_across_chunks() {
        for end in ["\n", "\r\n", "\r"] {
            for count in [1, 63, 64, 127, 128, 129, 600] {
                let text = format!("x{end}").repeat(count) + &end.repeat(count) + &"é".repeat(count);
                let place = Location::in_text("f", &text, text.len());
                assert_eq!((place.line, place.column), (2 * count as u64 + 1, count as u64 + 1));
            }
        }
    }
}

//! How a value is written, whatever it says: `2001-02-03` has the format `9999-99-99`.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Room for a date with its weekday, time and zone.
const LONGEST_FORMAT: usize = 31;
/// A longer run of digits is a serial number, whose length says nothing.
const MOST_DIGITS: usize = 8;
/// A value with more runs of letters is prose, a path or a hash.
const MOST_WORDS: usize = 4;

/// A value with each digit as `9`, each run of letters as `a`, and each run of white space as one space.
///
/// A run of over eight digits is `9+`. Prose, and whatever is too long to show a pattern, is [`Format::TEXT`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Format {
    bytes: [u8; LONGEST_FORMAT],
    length: u8,
}

impl Format {
    /// The format of a blank value.
    pub const EMPTY: Self = Self { bytes: [0; LONGEST_FORMAT], length: 0 };
    /// The format of prose. It is spelt `text`.
    pub const TEXT: Self =
        Self { bytes: *b"text\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", length: 4 };
    /// In bytes, without white space at its ends. Any longer value is [`Format::TEXT`].
    pub const LONGEST_VALUE: usize = 64;

    /// The format of `value`. White space at its ends does not count.
    pub fn of(value: &str) -> Self {
        Self::pattern(value.trim_ascii()).unwrap_or(Self::TEXT)
    }

    /// How it is spelt.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.bytes[..usize::from(self.length)])
            .expect("only whole characters were added")
    }

    fn pattern(value: &str) -> Option<Self> {
        if value.len() > Self::LONGEST_VALUE {
            return None;
        }
        let (mut format, mut rest) = (Self::EMPTY, value);
        let (mut words, mut has_digits, mut has_space) = (0, false, false);
        while let Some(first) = rest.chars().next() {
            let after;
            if first.is_ascii_digit() {
                after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                let digits = rest.len() - after.len();
                format.push(if digits <= MOST_DIGITS { &"99999999"[..digits] } else { "9+" })?;
                has_digits = true;
            } else if is_letter(first) {
                after = rest.trim_start_matches(is_letter);
                format.push("a")?;
                words += 1;
            } else if first.is_whitespace() {
                after = rest.trim_start();
                format.push(" ")?;
                has_space = true;
            } else {
                after = &rest[first.len_utf8()..];
                format.push(&rest[..first.len_utf8()])?;
            }
            rest = after;
        }
        (words <= MOST_WORDS && (has_digits || !has_space)).then_some(format)
    }

    fn push(&mut self, piece: &str) -> Option<()> {
        let start = usize::from(self.length);
        self.bytes.get_mut(start..start + piece.len())?.copy_from_slice(piece.as_bytes());
        self.length += piece.len() as u8;
        Some(())
    }
}

/// Combining accents belong to their letters, so that both of Unicode's normal forms give one format.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&c)
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut format = Self::EMPTY;
        let fits = format.push(&Cow::<str>::deserialize(deserializer)?);
        fits.map(|()| format).ok_or_else(|| serde::de::Error::custom("the format is too long"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_keeps_punctuation_and_the_number_of_digits() {
        for (value, expected) in [
            ("2001-02-03", "9999-99-99"),
            (" 3  février 2001\n", "9 a 9999"),
            ("fe\u{301}vrier", "a"),
            ("Mon, 03 Feb 2001 10:20:30 +0000", "a, 99 a 9999 99:99:99 +9999"),
            ("#fig12", "#a99"),
            ("12–14", "99–99"),
            ("9780141439518", "9+"),
            ("  ", ""),
            ("two words", "text"),
            ("a1b2c3d4e5", "text"),
            (&"-".repeat(32), "text"),
            (&"x".repeat(65), "text"),
        ] {
            assert_eq!(Format::of(value).as_str(), expected, "{value}");
        }
    }
}

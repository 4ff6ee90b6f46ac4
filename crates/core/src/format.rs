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
        // Each symbol is written, and then kept or not by arithmetic: a branch on its kind could not be guessed.
        let (mut spelt, mut length) = ([0; Self::LONGEST_VALUE], 0);
        let (mut previous, mut digits, mut words) = (0, 0, 0);
        let (mut has_digits, mut has_space) = (false, false);
        for c in value.chars() {
            let Some(symbol) = ASCII_SYMBOLS.get(c as usize).copied().or_else(|| symbol_of(c)) else {
                length += c.encode_utf8(&mut spelt[length..]).len();
                (previous, digits) = (0, 0);
                continue;
            };
            let (is_letter, is_digit, is_space) = (symbol == b'a', symbol == b'9', symbol == b' ');
            let is_new = std::mem::replace(&mut previous, symbol) != symbol;
            digits = (digits + 1) * usize::from(is_digit);
            words += usize::from(is_letter & is_new);
            (has_digits, has_space) = (has_digits | is_digit, has_space | is_space);
            if words > MOST_WORDS {
                return None;
            } else if digits <= MOST_DIGITS {
                spelt[length] = symbol;
                length += usize::from(is_new | !(is_letter | is_space));
            } else if digits == MOST_DIGITS + 1 {
                length -= MOST_DIGITS - "9+".len();
                spelt[length - 1] = b'+';
            }
        }
        Self::spelt(&spelt[..length]).filter(|_| has_digits || !has_space)
    }

    fn spelt(spelling: &[u8]) -> Option<Self> {
        let mut format = Self { length: spelling.len().try_into().ok()?, ..Self::EMPTY };
        format.bytes.get_mut(..spelling.len())?.copy_from_slice(spelling);
        Some(format)
    }
}

/// What stands for each ASCII character in a format.
const ASCII_SYMBOLS: [u8; 128] = {
    let (mut symbols, mut byte) = ([0; 128], 0);
    while byte < 128 {
        symbols[byte as usize] = match byte {
            b'0'..=b'9' => b'9',
            b'A'..=b'Z' | b'a'..=b'z' => b'a',
            b'\t'..=b'\r' => b' ',
            _ => byte,
        };
        byte += 1;
    }
    symbols
};

/// The same for any other, unless it stands for itself.
fn symbol_of(c: char) -> Option<u8> {
    if is_letter(c) { Some(b'a') } else { c.is_whitespace().then_some(b' ') }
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
        let format = Self::spelt(Cow::<str>::deserialize(deserializer)?.as_bytes());
        format.ok_or_else(|| serde::de::Error::custom("the format is too long"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition, run by run.
    fn plain_format(value: &str) -> String {
        let symbol = |&c: &char| match c {
            '0'..='9' => '9',
            _ if is_letter(c) => 'a',
            _ if c.is_whitespace() => ' ',
            _ => c,
        };
        let (value, mut format) = (value.trim_ascii(), String::new());
        let symbols = Vec::from_iter(value.chars().map(|c| symbol(&c)));
        for run in symbols.chunk_by(|a, b| a == b) {
            match run[0] {
                'a' | ' ' => format.push(run[0]),
                '9' if run.len() > MOST_DIGITS => format += "9+",
                _ => format.extend(run),
            }
        }
        let is_prose =
            format.matches('a').count() > MOST_WORDS || (format.contains(' ') && !format.contains('9'));
        if is_prose || value.len() > Format::LONGEST_VALUE || format.len() > LONGEST_FORMAT {
            "text".into()
        } else {
            format
        }
    }

    #[test]
    fn every_string_of_five_pieces_has_the_format_of_the_definition() {
        let pieces = ["", "1", "12345678", "x-", "é", " ", "\u{a0}\u{b}", "–––––", "a.b.c"];
        for number in 0..pieces.len().pow(5) {
            let value: String =
                (0..5).map(|place| pieces[number / pieces.len().pow(place) % pieces.len()]).collect();
            assert_eq!(Format::of(&value).as_str(), plain_format(&value), "{value}");
        }
    }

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
            (&format!("{}123456789", "-".repeat(29)), &format!("{}9+", "-".repeat(29))),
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

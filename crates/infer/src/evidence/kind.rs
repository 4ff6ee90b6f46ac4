//! The narrowest datatype of one value.
//!
//! A value gets a type only in the forms on which validators agree, and is a word or text otherwise.

use std::sync::{Arc, LazyLock};

use dtdsim_core::syntax::is_space;
use dtdsim_datatypes::{Datatype, is_uri};
use serde::{Deserialize, Serialize};

/// libxml2 refuses a decimal with more digits than this.
const MOST_DIGITS: usize = 24;

/// What sort of value one is. Each value is of one kind. Profiles hold these by their place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Empty,
    Boolean,
    Integer,
    Decimal,
    Double,
    YearMonth,
    Date,
    DateTime,
    Time,
    Uri,
    Text,
}

impl Kind {
    pub fn of(value: &str) -> Self {
        match value.as_bytes() {
            [] => Self::Empty,
            b"true" | b"false" => Self::Boolean,
            [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => {
                number(value).or_else(|| moment(value)).unwrap_or(Self::Text)
            }
            [b'h', b't', b't', b'p', ..] if is_web_address(value) => Self::Uri,
            _ => Self::Text,
        }
    }

    /// The name of its datatype in XML Schema.
    pub fn datatype(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Decimal => "decimal",
            Self::Double => "double",
            Self::YearMonth => "gYearMonth",
            Self::Date => "date",
            Self::DateTime => "dateTime",
            Self::Time => "time",
            Self::Uri => "anyURI",
            Self::Empty | Self::Text => "string",
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal | Self::Double)
    }

    pub fn is_moment(self) -> bool {
        matches!(self, Self::YearMonth | Self::Date | Self::DateTime | Self::Time)
    }

    /// Whether its datatype has every value of `other`.
    pub fn includes(self, other: Self) -> bool {
        self == other || (self.is_number() && other.is_number() && other < self)
    }
}

/// [+-]? (digit+ ('.' digit+)? | '.' digit+) ([eE] [+-]? digit digit?)?
fn number(value: &str) -> Option<Kind> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let unsigned = value.strip_prefix(['+', '-']).unwrap_or(value);
    let (whole, rest) = unsigned.split_at(digits(unsigned));
    let (fraction, rest) = match rest.strip_prefix('.') {
        Some(after) if digits(after) == 0 => return None,
        Some(after) => after.split_at(digits(after)),
        None => ("", rest),
    };
    if !(1..=MOST_DIGITS).contains(&(whole.len() + fraction.len())) {
        return None;
    }
    if rest.is_empty() {
        return Some(if fraction.is_empty() { Kind::Integer } else { Kind::Decimal });
    }
    let exponent = rest.strip_prefix(['e', 'E'])?;
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    ((1..=2).contains(&exponent.len()) && digits(exponent) == exponent.len()).then_some(Kind::Double)
}

fn moment(value: &str) -> Option<Kind> {
    static TYPES: LazyLock<[(Kind, Option<Arc<Datatype>>); 4]> = LazyLock::new(|| {
        [Kind::Date, Kind::DateTime, Kind::YearMonth, Kind::Time]
            .map(|kind| (kind, Datatype::built_in(kind.datatype())))
    });
    let starts_like_one = matches!(
        value.as_bytes(),
        [b'0'..=b'9', _, _, _, b'-', _, _, ..] | [b'0'..=b'9', _, b':', _, _, b':', ..]
    );
    // jing refuses the hour 24 and the zones beyond -12:00.
    let is_disputed = || {
        let zone = value.get(value.len() - "-12:00".len()..).filter(|zone| zone.as_bytes()[3] == b':');
        value.contains("24:00:00") || zone.is_some_and(|zone| zone.starts_with('-') && zone > "-12:00")
    };
    if !starts_like_one || value.ends_with(is_space) || is_disputed() {
        return None;
    }
    let allows =
        |datatype: &Option<Arc<Datatype>>| datatype.as_ref().is_some_and(|own| own.allows(value, &()));
    TYPES.iter().find(|(_, datatype)| allows(datatype)).map(|&(kind, _)| kind)
}

fn is_web_address(value: &str) -> bool {
    let Some(rest) = value.strip_prefix("http://").or_else(|| value.strip_prefix("https://")) else {
        return false;
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let has_only = |text: &str, marks: &[u8]| {
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
    };
    !host.is_empty() && has_only(host, b".-") && has_only(path, b"/.-_~:?&=+,;@!$'()*#%") && is_uri(value)
}

/// Whether `word` can be an ID to every validator: some still have the letters of XML 1.0's fourth edition.
pub fn is_plain_name(word: &str) -> bool {
    let is_letter = |c: char| {
        matches!(c, 'a'..='z' | 'A'..='Z' | '_' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ı' | 'Ĵ'..='ľ' | 'Ł'..='ň'
            | 'Ŋ'..='ž' | 'Α'..='Ρ' | 'Σ'..='ώ' | 'А'..='я' | '一'..='龥')
    };
    word.starts_with(is_letter) && word.chars().all(|c| is_letter(c) || matches!(c, '0'..='9' | '.' | '-'))
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    #[test]
    fn a_value_has_the_narrowest_type_that_no_validator_disputes() {
        let cases: &[(Kind, &[&str])] = &[
            (Boolean, &["true", "false"]),
            (Integer, &["0", "-12", "+007", "1850"]),
            (Decimal, &["1.5", "-.5"]),
            (Double, &["1e5", "-1.5E-10"]),
            (YearMonth, &["2001-02"]),
            (Date, &["2001-02-03", "2001-02-03Z", "2001-02-03-12:00"]),
            (DateTime, &["2001-02-03T04:05:06.7+01:00"]),
            (Time, &["04:05:06"]),
            (Uri, &["https://example.org/a?b=c#d"]),
            (Text, &["True", "-", ".", "1.", "1e", "1 ", "2001-02-30", "2001-02-03 ", "24:00:00", "1ééé-é"]),
            (
                Text,
                &["2001-02-03-13:00", "1234567890123456789012345", "http://", "http://a/%", "http://a/b c"],
            ),
        ];
        for (kind, values) in cases {
            values.iter().for_each(|value| assert_eq!(Kind::of(value), *kind, "{value:?}"));
        }
    }
}

//! Datatypes: RELAX NG's own two, and those of XML Schema with their facets.

mod built_in;
mod expression;

use std::borrow::Cow;
use std::fmt;

use dtdsim_core::syntax::{collapse_space, is_space, words};

use self::built_in::built_in;
use self::expression::Expression;

pub(super) const XSD_LIBRARY: &str = "http://www.w3.org/2001/XMLSchema-datatypes";
const COMPATIBILITY_LIBRARY: &str = "http://relaxng.org/ns/compatibility/datatypes/1.0";

/// `text` without XML's white space at its ends.
pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// A set of strings, and what makes two of them the same value.
#[derive(Debug)]
pub struct Datatype {
    /// As the compact syntax writes it.
    spelling: String,
    library: String,
    space: Space,
    facets: Vec<Facet>,
}

/// What kind of value a string stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Space {
    /// The string itself.
    Exact,
    /// The string with a space for each tab and line end.
    Spaced,
    /// The string with its white space collapsed.
    Collapsed,
    /// A sequence of words.
    Words,
    /// A name whose prefix is not looked up.
    Qualified,
    Number,
    Boolean,
    /// A date, time or duration, or encoded bytes. Only its form is checked.
    Opaque,
}

#[derive(Debug)]
enum Facet {
    Test(fn(&str) -> bool),
    Matches(Expression),
    Length(usize, usize),
    Between(i128, i128),
    Bound(fn(&f64, &f64) -> bool, f64),
    TotalDigits(usize),
    FractionDigits(usize),
}

impl Datatype {
    /// The type `name` of `library`, narrowed by `parameters`. Any string is of an unknown library's types.
    pub(super) fn new(library: &str, name: &str, parameters: &[(String, String)]) -> Result<Self, String> {
        let known = match (library, name) {
            ("", "string" | "token") | (COMPATIBILITY_LIBRARY, "ID" | "IDREF" | "IDREFS")
                if !parameters.is_empty() =>
            {
                return Err(format!("the type '{name}' takes parameters only from XML Schema's library"));
            }
            ("", "string" | "token")
            | (COMPATIBILITY_LIBRARY, "ID" | "IDREF" | "IDREFS")
            | (XSD_LIBRARY, _) => built_in(name),
            ("" | COMPATIBILITY_LIBRARY, _) => None,
            _ => {
                return Ok(Self {
                    spelling: name.into(),
                    library: library.into(),
                    space: Space::Collapsed,
                    facets: Vec::new(),
                });
            }
        };
        let place = if library.is_empty() {
            "is built in: is a datatypeLibrary missing?"
        } else {
            "is in its library"
        };
        let (space, mut facets) = known.ok_or_else(|| format!("no type '{name}' {place}"))?;
        let mut spelling = name.to_owned();
        for (parameter, value) in parameters {
            let misfit = || format!("the type '{name}' cannot have the parameter {parameter} = \"{value}\"");
            facets.push(Facet::new(space, parameter, value).ok_or_else(misfit)?);
            spelling += &format!(" {{{parameter} = \"{value}\"}}");
        }
        Ok(Self { spelling, library: library.into(), space, facets })
    }

    /// The URI of its library.
    pub fn library(&self) -> &str {
        &self.library
    }

    /// Whether `text` stands for a value of this type.
    pub fn allows(&self, text: &str) -> bool {
        self.facets.is_empty() || {
            let text = self.normalise(text);
            self.facets.iter().all(|facet| facet.allows(&text, self.space))
        }
    }

    /// Whether `text` stands for the same value as `value`, which the type allows.
    pub fn equates(&self, value: &str, text: &str) -> bool {
        let (value, text) = (self.normalise(value), self.normalise(text));
        let is_true = |text: &str| matches!(text, "true" | "1");
        match self.space {
            _ if value == text => true,
            Space::Number => value.parse::<f64>().ok() == text.parse().ok() && self.allows(&text),
            Space::Boolean => is_true(&value) == is_true(&text) && self.allows(&text),
            Space::Qualified => value.rsplit(':').next() == text.rsplit(':').next() && self.allows(&text),
            _ => false,
        }
    }

    fn normalise<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match self.space {
            Space::Exact => text.into(),
            _ if text.bytes().all(|byte| byte > b' ') => text.into(),
            Space::Spaced => text.replace(is_space, " ").into(),
            _ => collapse_space(text).into(),
        }
    }
}

impl fmt::Display for Datatype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

impl Facet {
    fn new(space: Space, name: &str, value: &str) -> Option<Self> {
        let count = || trim(value).parse::<usize>().ok();
        let bound = |compare| Some(Self::Bound(compare, trim(value).parse().ok()?));
        let has_length = !matches!(space, Space::Number | Space::Boolean);
        match (name, space) {
            ("pattern", _) => {
                Some(Expression::new(value)).filter(Expression::is_well_formed).map(Self::Matches)
            }
            (
                "length" | "minLength" | "maxLength" | "minInclusive" | "minExclusive" | "maxInclusive"
                | "maxExclusive",
                Space::Opaque,
            ) => Some(Self::Test(|_| true)),
            ("length", _) if has_length => Some(Self::Length(count()?, count()?)),
            ("minLength", _) if has_length => Some(Self::Length(count()?, usize::MAX)),
            ("maxLength", _) if has_length => Some(Self::Length(0, count()?)),
            ("minInclusive", Space::Number) => bound(f64::ge),
            ("minExclusive", Space::Number) => bound(f64::gt),
            ("maxInclusive", Space::Number) => bound(f64::le),
            ("maxExclusive", Space::Number) => bound(f64::lt),
            ("totalDigits", Space::Number) => count().map(Self::TotalDigits),
            ("fractionDigits", Space::Number) => count().map(Self::FractionDigits),
            _ => None,
        }
    }

    fn allows(&self, text: &str, space: Space) -> bool {
        let digits = || {
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            (whole.trim_start_matches(['+', '-', '0']).len(), fraction.trim_end_matches('0').len())
        };
        match *self {
            Self::Test(test) => test(text),
            Self::Matches(ref expression) => expression.matches(text),
            Self::Length(least, most) if space == Space::Words => {
                (least..=most).contains(&words(text).count())
            }
            Self::Length(least, most) => (least..=most).contains(&text.chars().count()),
            Self::Between(least, most) => integer(text).is_some_and(|value| (least..=most).contains(&value)),
            Self::Bound(compare, bound) => text.parse().is_ok_and(|value| compare(&value, &bound)),
            Self::TotalDigits(most) => digits().0 + digits().1 <= most,
            Self::FractionDigits(most) => digits().1 <= most,
        }
    }
}

/// The value of an integer, or the nearest that fits.
fn integer(text: &str) -> Option<i128> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let nearest = if text.starts_with('-') { i128::MIN } else { i128::MAX };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| text.parse().unwrap_or(nearest))
}

/// Only the faults that no escaping can mend: a stray `%`, or a second `#`.
pub(super) fn is_uri(text: &str) -> bool {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(is_escape) && text.matches('#').count() < 2
}

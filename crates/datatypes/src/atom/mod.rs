//! Atomic values: how each primitive type is written, compared and measured.

mod binary;
mod duration;
mod moment;
mod number;
mod text;

use std::cmp::Ordering;

use dtdsim_core::syntax::is_name;

use self::duration::Duration;
pub(crate) use self::moment::Fields;
use self::moment::Moment;
pub(crate) use self::number::{Decimal, small_integer};
pub use self::text::{is_local_name, is_uri, trim};
use crate::Value;

/// The namespace bindings where a value is written, which a `QName` needs. `()` has none.
pub trait Prefixes {
    /// The namespace that `prefix` is bound to. The empty prefix asks for the default namespace.
    fn namespace(&self, prefix: &str) -> Option<&str>;
}

impl Prefixes for () {
    fn namespace(&self, _prefix: &str) -> Option<&str> {
        None
    }
}

/// The way in which the values of an atomic type are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    String,
    Language,
    Name,
    LocalName,
    NameToken,
    Uri,
    QName,
    Notation,
    Boolean,
    Decimal,
    Integer,
    Float,
    Double,
    Duration,
    Moment(Fields),
    Hex,
    Base64,
}

/// One atomic value, which borrows from its text.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Atom<'t> {
    String(&'t str),
    Uri(&'t str),
    QName { is_notation: bool, namespace: &'t str, local: &'t str },
    Boolean(bool),
    Decimal(Decimal<'t>),
    Float(f32),
    Double(f64),
    Duration(Duration<'t>),
    Moment(Moment<'t>),
    Hex(&'t str),
    Base64 { text: &'t str, bytes: usize },
}

impl Form {
    /// Whether [`Form::parse`] would give a value, which for some forms is cheaper to tell.
    #[inline]
    pub fn allows(self, text: &str, prefixes: &dyn Prefixes) -> bool {
        match self {
            Self::String => true,
            Self::LocalName => is_local_name(text),
            Self::QName if is_local_name(text) => true,
            Self::Boolean => matches!(text, "true" | "false" | "1" | "0"),
            Self::Float | Self::Double => number::is_float(text),
            _ => self.parse(text, prefixes).is_some(),
        }
    }

    /// The value of `text`, whose white space has been dealt with.
    pub fn parse<'t>(self, text: &'t str, prefixes: &'t dyn Prefixes) -> Option<Atom<'t>> {
        let string_if = |is_right: bool| is_right.then_some(Atom::String(text));
        match self {
            Self::String => Some(Atom::String(text)),
            Self::Language => string_if(text::is_language(text)),
            Self::Name => string_if(is_name(text)),
            Self::LocalName => string_if(is_local_name(text)),
            Self::NameToken => string_if(text::is_name_token(text)),
            Self::Uri => is_uri(text).then_some(Atom::Uri(text)),
            Self::QName | Self::Notation => {
                let (namespace, local) = text::expand(text, prefixes)?;
                Some(Atom::QName { is_notation: self == Self::Notation, namespace, local })
            }
            Self::Boolean => match text {
                "true" | "1" => Some(Atom::Boolean(true)),
                "false" | "0" => Some(Atom::Boolean(false)),
                _ => None,
            },
            Self::Integer if text.contains('.') => None,
            Self::Decimal | Self::Integer => Decimal::parse(text).map(Atom::Decimal),
            Self::Float => number::float(text).map(Atom::Float),
            Self::Double => number::float(text).map(Atom::Double),
            Self::Duration => Duration::parse(text).map(Atom::Duration),
            Self::Moment(fields) => Moment::parse(text, fields).map(Atom::Moment),
            Self::Hex => binary::is_hex(text).then_some(Atom::Hex(text)),
            Self::Base64 => binary::base64_bytes(text).map(|bytes| Atom::Base64 { text, bytes }),
        }
    }

    pub fn is_ordered(self) -> bool {
        self.has_digits() || matches!(self, Self::Float | Self::Double | Self::Duration | Self::Moment(_))
    }

    pub fn has_digits(self) -> bool {
        matches!(self, Self::Decimal | Self::Integer)
    }

    pub fn has_length(self) -> bool {
        !self.is_ordered() && self != Self::Boolean
    }
}

impl Atom<'_> {
    /// The order of two values of one type. It is partial: a month is neither more nor less than 30 days.
    pub fn compare(&self, other: &Atom) -> Option<Ordering> {
        let floats =
            |a: f64, b: f64| a.partial_cmp(&b).or((a.is_nan() && b.is_nan()).then_some(Ordering::Equal));
        match (self, other) {
            (Atom::Decimal(a), Atom::Decimal(b)) => Some(a.compare(b)),
            (&Atom::Float(a), &Atom::Float(b)) => floats(a.into(), b.into()),
            (&Atom::Double(a), &Atom::Double(b)) => floats(a, b),
            (Atom::Duration(a), Atom::Duration(b)) => a.compare(b),
            (Atom::Moment(a), Atom::Moment(b)) => a.compare(b),
            _ => None,
        }
    }

    /// What the length facets measure, and its unit. They pass every `QName`.
    pub fn length(&self) -> Option<(usize, &'static str)> {
        match *self {
            Self::String(text) | Self::Uri(text) => Some((text.chars().count(), "character")),
            Self::Hex(text) => Some((text.len() / 2, "byte")),
            Self::Base64 { bytes, .. } => Some((bytes, "byte")),
            _ => None,
        }
    }

    /// Appends the atom to `value`, after a letter for its primitive type.
    pub fn write(&self, value: &mut Value) {
        value.begin(self.letter());
        match *self {
            Self::String(text) | Self::Uri(text) => value.push_text(text),
            Self::QName { namespace, local, .. } => {
                value.push_text(namespace);
                value.push_text(local);
            }
            Self::Boolean(truth) => value.push_fixed(&[truth.into()]),
            Self::Decimal(decimal) => decimal.write(value),
            Self::Float(number) => number::write_float(number.into(), value),
            Self::Double(number) => number::write_float(number, value),
            Self::Duration(duration) => duration.write(value),
            Self::Moment(moment) => moment.write(value),
            Self::Hex(text) => value.push_ascii(text.bytes().map(|digit| digit.to_ascii_uppercase())),
            Self::Base64 { text, .. } => value.push_ascii(text.bytes().filter(|&byte| byte > b' ')),
        }
    }

    fn letter(&self) -> u8 {
        match self {
            Self::String(_) => b's',
            Self::Uri(_) => b'u',
            Self::QName { is_notation: false, .. } => b'q',
            Self::QName { is_notation: true, .. } => b'n',
            Self::Boolean(_) => b'b',
            Self::Decimal(_) => b'd',
            Self::Float(_) => b'f',
            Self::Double(_) => b'F',
            Self::Duration(_) => b'p',
            Self::Moment(_) => b't',
            Self::Hex(_) => b'x',
            Self::Base64 { .. } => b'X',
        }
    }
}

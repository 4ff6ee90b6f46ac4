//! Decimals of any size, and floating-point numbers.

use std::cmp::Ordering;
use std::str::FromStr;

use crate::Value;

/// A decimal, as its digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decimal<'t> {
    /// Never so for zero.
    is_negative: bool,
    /// Without leading zeros.
    whole: &'t str,
    /// Without trailing zeros.
    fraction: &'t str,
}

impl<'t> Decimal<'t> {
    /// decimal ::= ('+' | '-')? (digit+ ('.' digit*)? | '.' digit+)
    pub fn parse(text: &'t str) -> Option<Self> {
        let (whole, fraction, "") = split_mantissa(text)? else { return None };
        let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        let is_zero = whole.is_empty() && fraction.is_empty();
        Some(Self { is_negative: text.starts_with('-') && !is_zero, whole, fraction })
    }

    pub fn compare(&self, other: &Decimal) -> Ordering {
        let by_size = (self.whole.len(), self.whole, self.fraction).cmp(&(
            other.whole.len(),
            other.whole,
            other.fraction,
        ));
        let by_sign = other.is_negative.cmp(&self.is_negative);
        by_sign.then(if self.is_negative { by_size.reverse() } else { by_size })
    }

    pub fn total_digits(&self) -> usize {
        self.whole.len() + self.fraction.len()
    }

    pub fn fraction_digits(&self) -> usize {
        self.fraction.len()
    }

    /// Its whole part, or the nearest that fits.
    pub fn saturated(&self) -> i64 {
        let size = if self.whole.is_empty() { 0 } else { self.whole.parse().unwrap_or(i64::MAX) };
        if self.is_negative { -size } else { size }
    }

    pub(super) fn write(&self, value: &mut Value) {
        value.push_fixed(&[self.is_negative.into()]);
        value.push_text(self.whole);
        value.push_text(self.fraction);
    }
}

/// The value of up to 18 digits with nothing around them, which is how nearly every integer is written.
#[inline]
pub(crate) fn small_integer(text: &str) -> Option<i64> {
    if !(1..=18).contains(&text.len()) {
        return None;
    }
    text.bytes().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| 10 * sum + i64::from(digit - b'0')))
}

/// The digits that `text` starts with, and the rest.
#[inline]
pub(super) fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !byte.is_ascii_digit()).unwrap_or(text.len()))
}

#[inline]
fn unsigned(text: &str) -> &str {
    if matches!(text.as_bytes().first(), Some(b'+' | b'-')) { &text[1..] } else { text }
}

/// The digits before and after the point of the decimal that `text` starts with, and the rest.
#[inline]
fn split_mantissa(text: &str) -> Option<(&str, &str, &str)> {
    let (whole, rest) = split_digits(unsigned(text));
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    (!whole.is_empty() || !fraction.is_empty()).then_some((whole, fraction, rest))
}

/// float ::= decimal (('e' | 'E') integer)? | 'INF' | '-INF' | 'NaN'
#[inline]
pub(super) fn is_float(text: &str) -> bool {
    let is_integer = |text| matches!(split_digits(unsigned(text)), (digits, "") if !digits.is_empty());
    match split_mantissa(text) {
        Some((_, _, rest)) => rest.is_empty() || rest.strip_prefix(['e', 'E']).is_some_and(is_integer),
        None => matches!(text, "INF" | "-INF" | "NaN"),
    }
}

pub(super) fn float<F: FromStr>(text: &str) -> Option<F> {
    is_float(text).then(|| text.parse().ok())?
}

pub(super) fn write_float(number: f64, value: &mut Value) {
    // There is one zero, and one NaN.
    let canonical = if number.is_nan() { f64::NAN } else { number + 0.0 };
    value.push_fixed(&canonical.to_le_bytes());
}

//! Table cells, and how numbers are spelt.

use std::borrow::Cow;
use std::f64::consts::LN_10;

use crate::Label;

/// One value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// No value: blank, or `null` in JSON.
    Empty,
    /// Text, escaped as each format needs.
    Text(Cow<'a, str>),
    /// A whole number.
    Count(u64),
    /// A number; a whole one prints without a fraction.
    Number(f64),
    /// A number given by its natural logarithm, so that it may lie far below `f64`'s range.
    Exp(f64),
}

/// Who will read a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// A person: four significant digits.
    Short,
    /// A program: every digit that the value has.
    Full,
}

impl Cell<'_> {
    /// The cell as unescaped text.
    pub fn render(&self, precision: Precision) -> Cow<'_, str> {
        if let Cell::Text(text) = self {
            return Cow::Borrowed(text);
        }
        let mut text = String::new();
        self.push_to(&mut text, precision);
        Cow::Owned(text)
    }

    /// Appends what [`Cell::render`] gives.
    pub fn push_to(&self, out: &mut String, precision: Precision) {
        match *self {
            Cell::Empty => {}
            Cell::Text(ref text) => out.push_str(text),
            Cell::Count(count) => out.push_str(itoa::Buffer::new().format(count)),
            Cell::Number(value) => push_number(out, value, precision),
            Cell::Exp(ln) if ln.is_finite() && ln < f64::MIN_POSITIVE.ln() => push_tiny(out, ln, precision),
            Cell::Exp(ln) => push_number(out, ln.exp(), precision),
        }
    }
}

fn push_number(out: &mut String, value: f64, precision: Precision) {
    let whole = value as i64;
    if whole as f64 == value && value.abs() < 1e15 {
        out.push_str(itoa::Buffer::new().format(whole));
    } else if precision == Precision::Full || !value.is_finite() {
        out.push_str(zmij::Buffer::new().format(value));
    } else if (1e-3..1e15).contains(&value.abs()) {
        let decimals = (3.0 - value.abs().log10().floor()).max(1.0) as usize;
        out.push_str(&format!("{value:.decimals$}"));
    } else {
        out.push_str(&format!("{value:.3e}"));
    }
}

fn push_tiny(out: &mut String, ln: f64, precision: Precision) {
    let decimals = if precision == Precision::Full { 12 } else { 3 };
    let exponent = (ln / LN_10).floor();
    // The mantissa may round up to 10, which its own exponent then carries.
    let scientific = format!("{:.decimals$e}", (ln - exponent * LN_10).exp());
    let (mantissa, carry) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    out.push_str(&format!("{mantissa}e{}", exponent + carry.parse().unwrap_or(0.0)));
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Cell::Text(text.into())
    }
}

impl<'a> From<&'a String> for Cell<'a> {
    fn from(text: &'a String) -> Self {
        Cell::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Cell::Text(text.into())
    }
}

impl<'a> From<&'a Label> for Cell<'a> {
    fn from(label: &'a Label) -> Self {
        label.as_str().into()
    }
}

impl From<Label> for Cell<'_> {
    fn from(label: Label) -> Self {
        label.to_string().into()
    }
}

impl From<u64> for Cell<'_> {
    fn from(count: u64) -> Self {
        Cell::Count(count)
    }
}

impl From<usize> for Cell<'_> {
    fn from(count: usize) -> Self {
        Cell::Count(count as u64)
    }
}

impl From<f64> for Cell<'_> {
    fn from(value: f64) -> Self {
        Cell::Number(value)
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Cell::Empty, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::{Precision::*, *};

    #[test]
    fn numbers_keep_their_digits_and_whole_ones_lose_their_fraction() {
        assert_eq!(Cell::Number(12.0).render(Full), "12");
        assert_eq!(Cell::Number(1.0 / 3.0).render(Full), "0.3333333333333333");
        assert_eq!(Cell::Number(1.0 / 3.0).render(Short), "0.3333");
        assert_eq!(Cell::Number(8.49381e-5).render(Short), "8.494e-5");
    }

    #[test]
    fn a_value_below_f64_is_not_zero() {
        let ln = 3.1_f64.ln() - 512.0 * LN_10;
        assert_eq!(Cell::Exp(ln).render(Short), "3.100e-512");
        assert_eq!(Cell::Exp(-400.0 * LN_10 - 1e-9).render(Short), "1.000e-400");
        assert_eq!(Cell::Exp(f64::NEG_INFINITY).render(Full), "0");
    }
}

//! A float whose exponent does not run out.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

use dtdsim_core::table::Cell;

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: i64 = 1023;

/// `fraction * 2^exponent`: the precision of an `f64` over a range that no product of
/// probabilities can leave. Wherever an `f64` has room, the two round alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wide {
    /// Zero, or in `1..2` but for its sign.
    fraction: f64,
    exponent: i64,
}

impl Wide {
    /// 0.
    pub const ZERO: Self = Self { fraction: 0.0, exponent: i64::MIN / 4 };
    /// 1.
    pub const ONE: Self = Self { fraction: 1.0, exponent: 0 };

    /// `value` is zero or a normal number.
    fn new(value: f64, exponent: i64) -> Self {
        if value == 0.0 {
            return Self::ZERO;
        }
        let own = (value.abs().to_bits() >> FRACTION_BITS) as i64 - BIAS;
        Self { fraction: value / power_of_two(own), exponent: exponent + own }
    }

    /// The square root.
    #[must_use]
    pub fn sqrt(self) -> Self {
        let odd = power_of_two(self.exponent.rem_euclid(2));
        Self::new((self.fraction * odd).sqrt(), self.exponent.div_euclid(2))
    }

    /// The nearest `f64`, or 0 below its normal range.
    pub fn to_f64(self) -> f64 {
        self.in_units_of(0)
    }

    fn in_units_of(self, exponent: i64) -> f64 {
        self.fraction * power_of_two(self.exponent - exponent)
    }

    /// The natural logarithm.
    pub fn ln(self) -> f64 {
        self.fraction.ln() + self.exponent as f64 * std::f64::consts::LN_2
    }
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + BIAS).clamp(0, 2 * BIAS + 1) as u64) << FRACTION_BITS)
}

impl From<f64> for Wide {
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Add for Wide {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self::new(self.in_units_of(exponent) + other.in_units_of(exponent), exponent)
    }
}

impl Sub for Wide {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add(Self { fraction: -other.fraction, ..other })
    }
}

impl Mul for Wide {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::new(self.fraction * other.fraction, self.exponent + other.exponent)
    }
}

impl Div for Wide {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        Self::new(self.fraction / other.fraction, self.exponent - other.exponent)
    }
}

impl PartialOrd for Wide {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (*self - *other).fraction.partial_cmp(&0.0)
    }
}

impl From<Wide> for Cell<'_> {
    fn from(value: Wide) -> Self {
        if value.to_f64() == 0.0 { Cell::Exp(value.ln()) } else { Cell::Number(value.to_f64()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_as_f64_does() {
        let samples = [0.0, 1.0, 0.1, 3.0, 1.0 / 3.0, 7e-19, 2.5e100, 1.0 - f64::EPSILON];
        for (a, b) in samples.iter().flat_map(|&a| samples.map(|b| (a, b))) {
            let (x, y) = (Wide::from(a), Wide::from(b));
            assert_eq!([x + y, x - y, x * y, x.sqrt()].map(Wide::to_f64), [a + b, a - b, a * b, a.sqrt()]);
            assert_eq!(x.partial_cmp(&y), a.partial_cmp(&b));
            assert!(b == 0.0 || (x / y).to_f64() == a / b);
        }
    }

    #[test]
    fn goes_on_where_f64_ends() {
        let small = Wide::from(1e-300);
        let tiny = small * small * small;
        assert!(Wide::ZERO < tiny && tiny < tiny + tiny && tiny.to_f64() == 0.0);
        assert!((tiny.ln() / 1e-300_f64.ln() - 3.0).abs() < 1e-15);
        assert!(((tiny / small).sqrt().to_f64() / 1e-300 - 1.0).abs() < 1e-15);
    }
}

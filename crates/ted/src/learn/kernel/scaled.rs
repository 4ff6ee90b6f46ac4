//! Positive numbers of any size.

/// `digits * 2^scale`.
#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    pub digits: f64,
    pub scale: i32,
}

/// The largest factor that may be held without a scale: 2^200.
const LARGEST_FACTOR: f64 = power_of_two(200);

/// `2^exponent`, or 0 below the range of `f64`.
#[inline(always)]
pub(super) const fn power_of_two(exponent: i32) -> f64 {
    let biased = exponent + 1023;
    // A branch would be mispredicted, so the sign becomes a mask.
    f64::from_bits(((biased & !(biased >> 31)) as u64) << 52)
}

impl Scaled {
    /// So small that no product of gains lifts it into sight, while its square still has a scale.
    pub const ZERO: Self = Self { digits: 1.0, scale: i32::MIN / 4 };

    pub const fn plain(digits: f64) -> Self {
        Self { digits, scale: 0 }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self { digits: self.digits * other.digits, scale: self.scale + other.scale }
    }

    /// The digits that this number has at `scale`.
    #[inline(always)]
    pub fn at(self, scale: i32) -> f64 {
        self.digits * power_of_two(self.scale - scale)
    }

    /// The same number with its digits in `1..2`.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        let bits = self.digits.to_bits();
        let digits = f64::from_bits(bits & ((1 << 52) - 1) | 1.0_f64.to_bits());
        Self { digits, scale: self.scale + (bits >> 52) as i32 - 1023 }
    }

    /// The same number, fit to multiply a cell: plain if it is small enough, otherwise normalised.
    #[inline(always)]
    pub fn as_factor(self) -> Self {
        if self.scale == 0 && self.digits <= LARGEST_FACTOR {
            return self;
        }
        let normalised = self.normalised();
        if normalised.scale < 200 { Self::plain(normalised.at(0)) } else { normalised }
    }

    /// The sum, normalised, of terms whose digits are near 1.
    #[inline(always)]
    pub fn sum(terms: [Self; 3]) -> Self {
        let scale = terms[0].scale.max(terms[1].scale).max(terms[2].scale);
        Self { digits: terms[0].at(scale) + terms[1].at(scale) + terms[2].at(scale), scale }.normalised()
    }

    /// The first of the largest terms, normalised, and its place.
    pub fn largest(terms: [Self; 3]) -> (usize, Self) {
        let larger = |best: (usize, Self), next: (usize, Self)| {
            if (next.1.scale, next.1.digits) > (best.1.scale, best.1.digits) { next } else { best }
        };
        let [first, second, third] = [0, 1, 2].map(|place| (place, terms[place].normalised()));
        larger(larger(first, second), third)
    }

    /// This number divided by a `whole` that is no smaller.
    #[inline(always)]
    pub fn share_of(self, whole: Self) -> f64 {
        self.at(whole.scale) / whole.digits
    }

    pub fn ln(self) -> f64 {
        self.digits.ln() + f64::from(self.scale) * std::f64::consts::LN_2
    }
}

//! Durations: so many months and so many seconds.

use std::cmp::Ordering;

use super::moment::{DAY, days_before};
use super::number::split_digits;
use crate::Value;

/// The months from which durations are laid out to be compared (part 2, section 3.2.6.2).
const STARTS: [(i128, i128); 4] = [(1696, 9), (1697, 2), (1903, 3), (1903, 7)];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Duration<'t> {
    /// Never so for zero.
    is_negative: bool,
    months: i128,
    seconds: i128,
    /// Digits without trailing zeros, which order as text.
    fraction: &'t str,
}

impl<'t> Duration<'t> {
    /// duration ::= '-'? 'P' (n 'Y')? (n 'M')? (n 'D')? ('T' (n 'H')? (n 'M')? (n ('.' n)? 'S')?)?
    ///
    /// Neither `P` nor `T` may come last.
    pub fn parse(text: &'t str) -> Option<Self> {
        let unsigned = text.strip_prefix('-');
        let mut rest = unsigned.unwrap_or(text).strip_prefix('P').filter(|_| !text.ends_with(['P', 'T']))?;
        let months = 12 * take(&mut rest, 'Y') + take(&mut rest, 'M');
        let (mut seconds, mut fraction) = (DAY * take(&mut rest, 'D'), "");
        if let Some(time) = rest.strip_prefix('T') {
            rest = time;
            seconds += 3600 * take(&mut rest, 'H') + 60 * take(&mut rest, 'M') + take(&mut rest, 'S');
            if rest.contains('.') && !time[..time.len() - rest.len()].ends_with('S') {
                let (whole, after_point) = rest.split_once('.')?;
                (fraction, rest) = split_digits(after_point);
                rest = rest.strip_prefix('S').filter(|_| !fraction.is_empty())?;
                seconds += count(Some(whole).filter(|whole| split_digits(whole).1.is_empty())?)?;
            }
        }
        let fraction = fraction.trim_end_matches('0');
        let is_negative = unsigned.is_some() && (months, seconds, fraction) != (0, 0, "");
        rest.is_empty().then_some(Self { is_negative, months, seconds, fraction })
    }

    /// One is longer than another only if it is so from whichever month they start.
    pub fn compare(&self, other: &Duration) -> Option<Ordering> {
        if self.is_negative != other.is_negative {
            return Some(other.is_negative.cmp(&self.is_negative));
        }
        let [order, others @ ..] = STARTS.map(|start| self.length_from(start).cmp(&other.length_from(start)));
        let is_certain = others.iter().all(|&other| other == order);
        is_certain.then_some(if self.is_negative { order.reverse() } else { order })
    }

    /// The seconds that it spans from the first of a month.
    fn length_from(&self, (year, month): (i128, i128)) -> (i128, &'t str) {
        // The calendar repeats every 400 years.
        const CYCLE_MONTHS: i128 = 400 * 12;
        const CYCLE_DAYS: i128 = 146_097;
        let first_day = |months: i128| {
            let within = months.rem_euclid(CYCLE_MONTHS) as i64;
            months.div_euclid(CYCLE_MONTHS) * CYCLE_DAYS + days_before(within / 12, within % 12 + 1)
        };
        let start = 12 * year + month - 1;
        let end = if self.is_negative { start - self.months } else { start + self.months };
        ((first_day(end) - first_day(start)).abs() * DAY + self.seconds, self.fraction)
    }

    pub(super) fn write(&self, value: &mut Value) {
        value.push_fixed(&[self.is_negative.into()]);
        value.push_fixed(&self.months.to_le_bytes());
        value.push_fixed(&self.seconds.to_le_bytes());
        value.push_text(self.fraction);
    }
}

/// Takes a number and its `unit` from the start of `rest`, if they are there.
fn take(rest: &mut &str, unit: char) -> i128 {
    let (digits, after) = split_digits(rest);
    let Some((number, after)) = count(digits).zip(after.strip_prefix(unit)) else { return 0 };
    *rest = after;
    number
}

/// No sum of counts that fit in 64 bits can overflow.
fn count(digits: &str) -> Option<i128> {
    digits.parse::<u64>().ok().map(i128::from)
}

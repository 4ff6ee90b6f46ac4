//! Dates and times, as points on one line of seconds.

use std::cmp::Ordering;

use super::number::{small_integer, split_digits};
use crate::Value;

pub(super) const DAY: i128 = 24 * 60 * 60;
/// The furthest that a time zone lies from UTC, in minutes.
const WIDEST_ZONE: i64 = 14 * 60;
/// The year of a type that has none. It is a leap year, so that `--02-29` is a day.
const ANY_YEAR: i64 = 1972;

/// The parts that a date or time type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fields {
    DateTime,
    Date,
    Time,
    YearMonth,
    Year,
    MonthDay,
    Month,
    Day,
}

/// The first instant of a date or time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'t> {
    fields: Fields,
    /// In UTC, if it has a zone.
    seconds: i128,
    /// Digits without trailing zeros, which order as text.
    fraction: &'t str,
    has_zone: bool,
}

impl<'t> Moment<'t> {
    pub fn parse(text: &'t str, fields: Fields) -> Option<Self> {
        let mut rest = Rest(text);
        let (year, month, day) = match fields {
            Fields::DateTime | Fields::Date => (rest.year()?, rest.pair("-")?, rest.pair("-")?),
            Fields::Time => (ANY_YEAR, 1, 1),
            Fields::YearMonth => (rest.year()?, rest.pair("-")?, 1),
            Fields::Year => (rest.year()?, 1, 1),
            Fields::MonthDay => (ANY_YEAR, rest.pair("--")?, rest.pair("-")?),
            Fields::Month => (ANY_YEAR, rest.pair("--")?, 1),
            Fields::Day => (ANY_YEAR, 1, rest.pair("---")?),
        };
        if !(1..=12).contains(&month) || !(1..=days_in_month(year, month)).contains(&day) {
            return None;
        }
        let (time, fraction) = match fields {
            Fields::DateTime => rest.time("T")?,
            // Without a date, 24:00:00 is 00:00:00.
            Fields::Time => rest.time("").map(|(time, fraction)| (time % DAY as i64, fraction))?,
            _ => (0, ""),
        };
        let has_zone = !rest.0.is_empty();
        let zone = if has_zone { rest.zone()? } else { 0 };
        let days = days_before(year, month) + i128::from(day - 1);
        Some(Self { fields, seconds: days * DAY + i128::from(time - 60 * zone), fraction, has_zone })
    }

    /// A moment without a zone is before or after one that has it only if it is so in every zone.
    pub fn compare(&self, other: &Moment) -> Option<Ordering> {
        let shifted = |by: i128| (self.seconds + by, self.fraction).cmp(&(other.seconds, other.fraction));
        let doubt = if self.has_zone == other.has_zone { 0 } else { i128::from(60 * WIDEST_ZONE) };
        Some(shifted(-doubt)).filter(|&order| order == shifted(doubt))
    }

    pub(super) fn write(&self, value: &mut Value) {
        value.push_fixed(&[self.fields as u8, self.has_zone.into()]);
        value.push_fixed(&self.seconds.to_le_bytes());
        value.push_text(self.fraction);
    }
}

/// What is still to be read.
struct Rest<'t>(&'t str);

impl<'t> Rest<'t> {
    /// year ::= '-'? (\[1-9\] digit{4,} | digit{4}), but not 0000
    fn year(&mut self) -> Option<i64> {
        let unsigned = self.0.strip_prefix('-');
        let (digits, rest) = split_digits(unsigned.unwrap_or(self.0));
        self.0 = rest;
        let is_padded_right = digits.len() == 4 || (digits.len() > 4 && !digits.starts_with('0'));
        let year = small_integer(digits).filter(|&year| year != 0 && is_padded_right)?;
        Some(if unsigned.is_some() { -year } else { year })
    }

    /// Two digits after `mark`.
    fn pair(&mut self, mark: &str) -> Option<i64> {
        let (digits, rest) = self.0.strip_prefix(mark)?.split_at_checked(2)?;
        self.0 = rest;
        small_integer(digits)
    }

    /// time ::= hh ':' mm ':' ss ('.' digit+)?
    fn time(&mut self, mark: &str) -> Option<(i64, &'t str)> {
        let (hour, minute, second) = (self.pair(mark)?, self.pair(":")?, self.pair(":")?);
        let mut fraction = "";
        if let Some(after_point) = self.0.strip_prefix('.') {
            (fraction, self.0) = Some(split_digits(after_point)).filter(|(digits, _)| !digits.is_empty())?;
        }
        let fraction = fraction.trim_end_matches('0');
        let is_end_of_day = (hour, minute, second, fraction) == (24, 0, 0, "");
        let is_time = is_end_of_day || (hour < 24 && minute < 60 && second < 60);
        is_time.then_some((3600 * hour + 60 * minute + second, fraction))
    }

    /// zone ::= 'Z' | ('+' | '-') hh ':' mm, in minutes. Nothing may follow it.
    fn zone(&mut self) -> Option<i64> {
        if self.0 == "Z" {
            return Some(0);
        }
        let (mark, sign) = if self.0.starts_with('-') { ("-", -1) } else { ("+", 1) };
        let (hours, minutes) = (self.pair(mark)?, self.pair(":")?);
        let offset = 60 * hours + minutes;
        (self.0.is_empty() && minutes < 60 && offset <= WIDEST_ZONE).then_some(sign * offset)
    }
}

fn days_in_month(year: i64, month: i64) -> i64 {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    match month {
        2 => 28 + i64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The days from 1 March of the year 0 to the first of this month.
pub(super) fn days_before(year: i64, month: i64) -> i128 {
    // In a year that starts in March the leap day comes last, and every five months have 153 days.
    let (year, months_since_march) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * i128::from(year) + i128::from(leap_days + (153 * months_since_march + 2) / 5)
}

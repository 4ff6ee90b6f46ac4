//! What is kept of the values of one field: an attribute, or the text of an element without children.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use dtdsim_core::format::Format;
use serde::{Deserialize, Serialize};

use super::kind::Kind;
use super::sum::{Count, Sign, Sum, entry};
use crate::limits;

/// One value, looked at.
pub struct Value<'v> {
    /// `None` if it is too long to look at.
    pub text: Option<&'v str>,
    pub kind: Kind,
    pub format: Format,
    /// In characters.
    pub length: u64,
}

impl<'v> Value<'v> {
    pub fn of(text: &'v str) -> Self {
        let length = text.chars().count() as u64;
        if text.len() > limits::VALUE_BYTES {
            return Self::long(length);
        }
        Self { text: Some(text), kind: Kind::of(text), format: Format::of(text), length }
    }

    pub fn long(length: u64) -> Self {
        Self { text: None, kind: Kind::Text, format: Format::TEXT, length }
    }
}

/// Where a field's values stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Attribute,
    Text,
}

impl Field {
    /// Whether `value` could be a term of a vocabulary. Nothing else is listed, so no prose is ever saved.
    pub fn may_list(self, value: &str) -> bool {
        let most_words = if self == Self::Attribute { 3 } else { 1 };
        let is_tidy = value.is_empty() || value.split(' ').all(|word| !word.is_empty());
        value.len() <= limits::LISTED_BYTES
            && !value.contains(char::is_control)
            && is_tidy
            && value.split(' ').count() <= most_words
    }
}

/// A summary of any number of values, in bounded room. It does not depend on their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Values {
    pub count: Count,
    pub kinds: BTreeMap<Kind, Count>,
    /// Each value, unless `is_open`.
    pub listed: BTreeMap<Box<str>, Count>,
    /// Whether the values are too many to list, or some is no term.
    pub is_open: bool,
    /// The shortest formats, in that order, with their occurrences. Whatever is among the shortest at the
    /// end has always been, so its count is exact.
    pub formats: Vec<(Format, u64)>,
    /// Of the values that are not empty.
    pub lengths: Option<[u64; 2]>,
    pub numbers: Range,
    pub moments: Range,
}

/// The least and the greatest of some values, as written.
pub type Range = Option<[String; 2]>;

impl Values {
    /// Adds a value that occurs so many `times` in the document with this number.
    pub fn add(&mut self, value: &Value, times: u64, document: u64, field: Field) {
        self.count.add(times, document);
        entry(&mut self.kinds, &value.kind).add(times, document);
        if !self.is_open {
            self.list(value.text, times, document, field);
        }
        if value.kind != Kind::Empty {
            self.add_format(&value.format, times);
            self.widen_lengths([value.length; 2]);
        }
        match value.text {
            Some(text) if value.kind.is_number() => widen(&mut self.numbers, text, by_magnitude),
            Some(text) if value.kind.is_moment() => widen(&mut self.moments, text, str::cmp),
            _ => {}
        }
    }

    /// Adds `part`, which is too varied to list, and all from the document with this number.
    pub fn add_open(&mut self, part: &Self, document: u64) {
        self.count.add(part.count.occurrences, document);
        for (kind, count) in &part.kinds {
            entry(&mut self.kinds, kind).add(count.occurrences, document);
        }
        self.open();
        self.add_forms(part);
    }

    /// The occurrences that are not empty.
    pub fn filled(&self) -> u64 {
        let empty = self.kinds.get(&Kind::Empty).map_or(0, |count| count.occurrences);
        self.count.occurrences.saturating_sub(empty)
    }

    /// Every value with its count, if they are known.
    pub fn listed(&self) -> Option<&BTreeMap<Box<str>, Count>> {
        (!self.is_open).then_some(&self.listed)
    }

    /// How many values have a format that `formats` had no room for.
    pub fn of_other_formats(&self) -> u64 {
        self.filled().saturating_sub(self.formats.iter().map(|(_, times)| times).sum())
    }

    pub fn open(&mut self) {
        self.is_open = true;
        self.listed.clear();
    }

    fn list(&mut self, value: Option<&str>, times: u64, document: u64, field: Field) {
        if let Some(count) = value.and_then(|value| self.listed.get_mut(value)) {
            return count.add(times, document);
        }
        match value.filter(|value| self.listed.len() < limits::LISTED_VALUES && field.may_list(value)) {
            Some(value) => self.listed.entry(value.into()).or_default().add(times, document),
            None => self.open(),
        }
    }

    fn add_format(&mut self, format: &Format, times: u64) {
        if let Some((_, own)) = self.formats.iter_mut().find(|(own, _)| own == format) {
            *own += times;
            return;
        }
        let place = self.formats.partition_point(|(own, _)| brevity(own) < brevity(format));
        if place < limits::FORMATS {
            self.formats.truncate(limits::FORMATS - 1);
            self.formats.insert(place, (*format, times));
        }
    }

    fn widen_lengths(&mut self, [least, most]: [u64; 2]) {
        let [own_least, own_most] = self.lengths.unwrap_or([least, most]);
        self.lengths = Some([own_least.min(least), own_most.max(most)]);
    }

    fn add_forms(&mut self, other: &Self) {
        other.formats.iter().for_each(|(format, times)| self.add_format(format, *times));
        other.lengths.into_iter().for_each(|lengths| self.widen_lengths(lengths));
        other.numbers.iter().flatten().for_each(|end| widen(&mut self.numbers, end, by_magnitude));
        other.moments.iter().flatten().for_each(|end| widen(&mut self.moments, end, str::cmp));
    }
}

impl Sum for Values {
    /// What leaves is part of a document that stays, so the bounds stay too.
    fn combine(&mut self, other: &Self, sign: Sign) {
        self.count.combine(&other.count, sign);
        self.kinds.combine(&other.kinds, sign);
        self.listed.combine(&other.listed, sign);
        if sign == Sign::Plus {
            if self.is_open || other.is_open || self.listed.len() > limits::LISTED_VALUES {
                self.open();
            }
            return self.add_forms(other);
        }
        for (format, times) in &other.formats {
            let own = self.formats.iter_mut().filter(|(own, _)| own == format);
            own.for_each(|(_, own)| own.combine(times, sign));
        }
        self.formats.retain(|(_, times)| *times > 0);
        if self.count.occurrences == 0 {
            *self = Self::default();
        }
    }
}

/// Prose comes first, since most fields with many formats are mostly prose.
fn brevity(format: &Format) -> (bool, usize, &str) {
    (*format != Format::TEXT, format.as_str().len(), format.as_str())
}

fn widen(range: &mut Range, value: &str, order: fn(&str, &str) -> Ordering) {
    let [least, most] = range.get_or_insert_with(|| [value.into(), value.into()]);
    if order(value, most).is_gt() {
        value.clone_into(most);
    } else if order(value, least).is_lt() {
        value.clone_into(least);
    }
}

/// Numbers in order. Integers that are too long for `f64` compare exactly, and equals by their spelling.
fn by_magnitude(a: &str, b: &str) -> Ordering {
    let is_natural = |text: &str| !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    if a == b || (is_natural(a) && is_natural(b)) {
        return (a.len(), a).cmp(&(b.len(), b));
    }
    let rounded = |text: &str| text.parse::<f64>().unwrap_or(0.0);
    let exact = |text: &str| text.parse::<i128>().unwrap_or_else(|_| rounded(text) as i128);
    rounded(a).total_cmp(&rounded(b)).then_with(|| (exact(a), a).cmp(&(exact(b), b)))
}

//! How much evidence a rule needs.
//!
//! What one document does, it tends to do throughout, so evidence is counted in documents. What only a single
//! document has is the measure of what the next one will bring (the estimate of Good and Turing).

use std::collections::BTreeMap;

use crate::evidence::{Count, Field, Kind, Values};

/// With fewer documents than this, such as one file of records, each occurrence counts as a witness.
const FEWEST_DOCUMENTS: u64 = 3;
/// So many documents, or one in so many of all, are enough for a rule; and ample for a doubtful one.
const ENOUGH: (u64, u64) = (5, 4);
const AMPLE: (u64, u64) = (20, 2);
/// What is settled has so many witnesses for each of its rare traits.
const WITNESSES_A_RARE_TRAIT: u64 = 50;
/// A trait is rare with one witness, or with two out of so many.
const WITNESSES_THAT_DWARF_TWO: u64 = 12;

/// When the values of a field count as a closed vocabulary.
pub struct Closure {
    pub most_values: usize,
    /// The field needs so many witnesses, and each value so many on average.
    pub witnesses: u64,
    pub witnesses_a_value: u64,
    /// For each value that has only one witness, the field needs so many.
    pub witnesses_a_singleton: u64,
}

#[derive(Clone, Copy)]
pub struct Support {
    /// In the whole corpus.
    pub documents: u64,
}

impl Support {
    /// The number of independent cases behind `count`.
    pub fn witnesses(self, count: Count) -> u64 {
        if self.documents < FEWEST_DOCUMENTS { count.occurrences } else { count.documents }
    }

    /// Whether what holds of all these occurrences may be asked of others.
    pub fn is_enough(self, count: Count) -> bool {
        self.reaches(count, ENOUGH)
    }

    /// The same for the sorts of rule that new documents break most often.
    pub fn is_ample(self, count: Count) -> bool {
        self.reaches(count, AMPLE)
    }

    fn reaches(self, count: Count, (documents, one_in): (u64, u64)) -> bool {
        count.documents >= documents || count.documents * one_in > self.documents
    }

    /// Whether the `traits` of something that has this count are so well known that a new one would surprise.
    pub fn is_settled(self, count: Count, traits: impl Iterator<Item = Count>) -> bool {
        let witnesses = self.witnesses(count);
        let few = if witnesses < WITNESSES_THAT_DWARF_TWO { 1 } else { 2 };
        let rare = traits.filter(|&count| self.witnesses(count) <= few).count() as u64;
        witnesses >= rare * WITNESSES_A_RARE_TRAIT
    }

    /// The values of a field, if they are a closed vocabulary.
    pub fn vocabulary<'v>(
        self,
        values: &'v Values,
        field: Field,
        closure: &Closure,
    ) -> Option<&'v BTreeMap<Box<str>, Count>> {
        let listed = values.listed().filter(|listed| listed.len() <= closure.most_values)?;
        let terms = Vec::from_iter(listed.keys().map(|value| &**value).filter(|value| !value.is_empty()));
        // A text that never changes is boilerplate more often than a code.
        let fewest_terms = if field == Field::Text { 2 } else { 1 };
        let witnesses = self.witnesses(values.count);
        let of_values: u64 = listed.values().map(|&count| self.witnesses(count)).sum();
        let singletons = listed.values().filter(|&&count| self.witnesses(count) == 1).count() as u64;
        let is_closed = terms.len() >= fewest_terms
            && witnesses >= closure.witnesses
            && of_values >= closure.witnesses_a_value * listed.len() as u64
            && witnesses >= closure.witnesses_a_singleton * singletons;
        (is_closed && are_terms(&terms)).then_some(listed)
    }
}

/// Whether `values` are mostly words, and not numbers, phrases, addresses, pointers or a numbered series.
fn are_terms(values: &[&str]) -> bool {
    let stem = |value: &str| value.replace(|c: char| c.is_ascii_digit(), "");
    let is_in_series = |value: &str| values.iter().any(|other| *other != value && stem(other) == stem(value));
    let is_word = |value: &str| {
        Kind::of(value) == Kind::Text
            && value.starts_with(char::is_alphabetic)
            && value.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '/' | '+' | ':'))
            && value.bytes().filter(u8::is_ascii_digit).count() * 2 <= value.len()
    };
    let words = values.iter().filter(|value| is_word(value) && !is_in_series(value)).count();
    words * 2 > values.len()
}

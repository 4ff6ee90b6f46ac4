//! The type of a field's values.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::support::{Closure, Support};
use crate::evidence::{Field, Kind, Values};
use crate::model::Pattern;

/// A schema refuses whole documents, so it lists values only where a new one would be a surprise.
const ENUMERATION: Closure =
    Closure { most_values: 20, witnesses: 4, witnesses_a_value: 3, witnesses_a_singleton: 50 };

/// A pattern for `values` and for the `defaults` that stand in for them.
pub fn value_pattern(values: &Values, defaults: &[&str], field: Field, support: Support) -> Pattern {
    if let Some(listed) = support.vocabulary(values, field, &ENUMERATION)
        && support.is_ample(values.count)
        && support.is_settled(values.count, listed.values().copied())
    {
        let mut terms = Vec::from_iter(listed);
        terms.sort_by_key(|(_, count)| Reverse(count.occurrences));
        let terms = terms.into_iter().map(|(value, _)| &**value).chain(defaults.iter().copied());
        return Pattern::choice(terms.map(Pattern::token));
    }
    let kinds = values.kinds.keys().copied().chain(defaults.iter().map(|value| Kind::of(value)));
    match datatypes(kinds).filter(|_| support.is_enough(values.count)) {
        Some(kinds) => Pattern::choice(kinds.into_iter().map(|kind| match kind {
            Kind::Empty => Pattern::token(""),
            _ => Pattern::data(kind.datatype()),
        })),
        None => Pattern::Text,
    }
}

/// The fewest kinds that include all of `kinds`, if they belong together. `Empty` comes last.
pub fn datatypes(kinds: impl Iterator<Item = Kind>) -> Option<Vec<Kind>> {
    let mut kinds = BTreeSet::from_iter(kinds);
    let may_be_empty = kinds.remove(&Kind::Empty);
    let is_widest = |kind: &Kind| !kinds.iter().any(|other| other != kind && other.includes(*kind));
    let mut widest = Vec::from_iter(kinds.iter().copied().filter(is_widest));
    // Among dates, an integer is a year.
    let are_moments = widest.iter().all(|&kind| kind.is_moment() || kind == Kind::Integer);
    let belong_together = match widest[..] {
        [] | [Kind::Text] => false,
        [_] => true,
        _ => are_moments,
    };
    widest.extend(may_be_empty.then_some(Kind::Empty));
    belong_together.then_some(widest)
}

//! How two collections differ in values, formats, namespaces and empty elements.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::Label;
use dtdsim_core::format::Format;
use dtdsim_core::prose::counted;

use super::contrast::OwnFields;
use super::pair::{Pair, Ranked};
use super::shift::{Alternative, Shift, alternatives};
use super::{Observation, Topic};
use crate::choice::{Choice, Occasion, format_words};
use crate::inventory::{Count, Field, FieldUse};

/// The values of an attribute are a vocabulary if there are at most this many, or at most one use in so many is new.
const FEW: u64 = 4;

/// A name that has changed its namespace, how far, and how clearly.
type Moved<'p> = (&'p Field, Alternative<'p>, f64);

impl<'p> Pair<'p> {
    /// Nothing, if either side's fields are not known.
    pub fn field_differences(&self) -> Vec<Ranked> {
        if self.inventories().iter().any(|inventory| inventory.lacks_fields) {
            return Vec::new();
        }
        let mut found = self.attribute_differences();
        found.extend(self.namespace_differences());
        found.extend(self.empty_differences());
        for (field, uses) in self.shared_fields() {
            let format = self.format_difference(field, uses);
            // Values in another format differ as a matter of course.
            let is_rewritten =
                format.as_ref().and_then(|one| one.observation.rates).is_some_and(|rates| rates.gap() > 0.5);
            found.extend(self.value_difference(field, uses).filter(|_| !is_rewritten));
            found.extend(format);
        }
        found
    }

    fn shared_fields(&self) -> impl Iterator<Item = (&'p Field, [&'p FieldUse; 2])> {
        let [a, b] = self.inventories().map(|inventory| &inventory.fields.uses);
        a.iter().filter_map(|(field, own)| Some((field, [own, b.get(field)?])))
    }

    fn format_difference(&self, field: &Field, uses: [&FieldUse; 2]) -> Option<Ranked> {
        let shift = Shift::among(&formats(field, uses))?;
        // Whether prose happens to be one word or two says nothing about how it was encoded.
        let is_prose = |one: &Alternative| match field.attribute {
            Some(_) => ["a", "text"].contains(&one.name),
            None => !one.name.contains('9'),
        };
        if shift.alternatives().iter().all(is_prose) {
            return None;
        }
        let [a, b] = self.names;
        let words = match &shift {
            Shift::Swap([ours, theirs]) => {
                format!(
                    "`{field}` is {} in {a}, and {} in {b}",
                    format_words(ours.name),
                    format_words(theirs.name)
                )
            }
            Shift::Lean(one) => format!("`{field}` is {}", format_words(one.name)),
        };
        let occasion = Occasion::Formats(&field.element, field.attribute.as_ref());
        Some(self.ranked(Topic::Format, occasion, shift.lead(), words, uses.map(|used| &used.count)))
    }

    fn value_difference(&self, field: &Field, uses: [&FieldUse; 2]) -> Option<Ranked> {
        let shift = Shift::among(&values(uses)).filter(|_| uses.into_iter().all(is_vocabulary))?;
        let [a, b] = self.names;
        let words = match &shift {
            Shift::Swap([ours, theirs]) => {
                format!("in `{field}`, {a} has `{}` where {b} has `{}`", ours.name, theirs.name)
            }
            Shift::Lean(one) => format!("`{field}` is `{}`", one.name),
        };
        let occasion = Occasion::Values(&field.element, field.attribute.as_ref()?);
        Some(self.ranked(Topic::Value, occasion, shift.lead(), words, uses.map(|used| &used.count)))
    }

    /// For each element that both use, its uses with no child and no text.
    fn empties(&self) -> impl Iterator<Item = (&'p Label, Alternative<'p>)> {
        self.inventories()[0].elements.keys().filter_map(|element| {
            let (field, chances) =
                (Field { element: element.clone(), attribute: None }, self.counts(element));
            let counts = self.inventories().map(|inventory| match inventory.fields.uses.get(&field) {
                Some(used) => Some(used.formats.entries()?.get(&Format::EMPTY).unwrap_or(Count::NEVER)),
                None => Some(Count::NEVER),
            });
            let empty =
                Alternative::new("", [counts[0]?, counts[1]?], chances.map(|count| count.occurrences));
            (chances[1].occurrences > 0).then_some((element, empty))
        })
    }

    fn empty_differences(&self) -> impl Iterator<Item = Ranked> {
        self.empties().filter(|(_, empty)| empty.is_notable()).map(|(element, empty)| {
            let words = format!("`{element}` is empty");
            self.ranked(Topic::Empty, Occasion::Formats(element, None), empty, words, self.counts(element))
        })
    }

    /// The namespaces of each name that both use.
    fn namespaces(&self) -> impl Iterator<Item = (&'p Field, Vec<Alternative<'p>>)> {
        let mut by_field = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (side, inventory) in self.inventories().into_iter().enumerate() {
            for ((field, uri), count) in &inventory.fields.namespaces {
                by_field.entry(field).or_default()[side].push((uri.as_str(), count));
            }
        }
        by_field.into_iter().map(|(field, sides)| (field, alternatives(sides.map(Vec::into_iter))))
    }

    /// One row for all the names that move between the same two namespaces.
    fn namespace_differences(&self) -> Vec<Ranked> {
        let mut moves = BTreeMap::<_, Vec<_>>::new();
        for (field, uris) in self.namespaces() {
            let Some(shift) = Shift::among(&uris) else { continue };
            let (lead, other) = (shift.lead(), shift.alternatives().get(1).copied());
            let clarity = lead.rates.gap() * self.support(self.counts(&field.element));
            moves.entry((lead.name, other.map(|other| other.name))).or_default().push((field, lead, clarity));
        }
        let place =
            |uri: &str| if uri.is_empty() { "no namespace".into() } else { format!("the namespace {uri}") };
        let [a, b] = self.names;
        let row = |((uri, other), fields): ((&str, Option<&str>), Vec<Moved>)| {
            let &(field, lead, clarity) = fields.iter().rev().max_by(|a, b| a.2.total_cmp(&b.2))?;
            let subject = match fields.len() - 1 {
                0 => format!("`{field}` is"),
                others => format!("`{field}` and {} are", counted(others, "other name")),
            };
            let elsewhere =
                other.map_or(String::new(), |other| format!(" in {a}, and in {} in {b}", place(other)));
            let detail = format!("{subject} in {}{elsewhere}: {}", place(uri), lead.rates.words());
            let observation = Observation {
                element: Some(field.element.clone()),
                example: lead.example(),
                rates: Some(lead.rates),
                pattern: Some(field.to_string()),
                ..Observation::new(Topic::Namespace, detail)
            };
            Some(Ranked { observation, clarity })
        };
        moves.into_iter().filter_map(row).collect()
    }

    /// An observation on `lead`, which is an option of `occasion`. `chances` counts that occasion.
    pub fn ranked(
        &self,
        topic: Topic,
        occasion: Occasion<&Label>,
        lead: Alternative,
        words: String,
        chances: [&Count; 2],
    ) -> Ranked {
        let choice = Choice { occasion, option: lead.name };
        let observation = Observation {
            element: Some(choice.element().into()),
            example: lead.example(),
            rates: Some(lead.rates),
            pattern: Some(choice.pattern()),
            ..Observation::new(topic, format!("{words}: {}", lead.rates.words()))
        };
        Ranked { observation, clarity: lead.rates.gap() * self.support(chances) }
    }

    /// What each side has that the other never does, beyond elements and their order.
    pub fn own_fields(&self) -> Option<OwnFields> {
        let inventories = self.inventories();
        if inventories.iter().any(|inventory| inventory.lacks_fields) {
            return None;
        }
        let mut own = OwnFields::default();
        let attributes = inventories
            .map(|one| BTreeSet::from_iter(one.fields.uses.keys().filter(|field| field.attribute.is_some())));
        own.markup = [0, 1].map(|side| attributes[side].difference(&attributes[1 - side]).count());
        let namespaces = self.namespaces().flat_map(|(_, uris)| uris);
        for one in namespaces.filter(Alternative::is_exclusive) {
            own.markup[one.side()] += 1;
        }
        for (_, empty) in self.empties() {
            own.markup[empty.side()] += usize::from(empty.is_exclusive());
        }
        for (field, uses) in self.shared_fields() {
            let is_dropped = |used: &FieldUse| used.values.exceeded().or(used.formats.exceeded()).is_some();
            own.uncompared += usize::from(uses.into_iter().any(is_dropped));
            for one in values(uses).iter().chain(&formats(field, uses)).filter(|one| one.is_exclusive()) {
                own.has_values[one.side()] = true;
            }
        }
        Some(own)
    }
}

/// None, if either side has too many.
pub fn values(uses: [&FieldUse; 2]) -> Vec<Alternative<'_>> {
    alternatives(uses.map(|used| used.values.iter().map(|(value, count)| (&**value, count))))
}

/// An element's being empty is no format of its text.
pub fn formats<'p>(field: &Field, uses: [&'p FieldUse; 2]) -> Vec<Alternative<'p>> {
    let is_format = |&(&format, _): &(&Format, _)| field.attribute.is_some() || format != Format::EMPTY;
    alternatives(
        uses.map(|used| {
            used.formats.iter().filter(is_format).map(|(format, count)| (format.as_str(), count))
        }),
    )
}

fn is_vocabulary(used: &FieldUse) -> bool {
    let singles = used.values.iter().filter(|(_, count)| count.occurrences == 1).count() as u64;
    used.values.iter().count() as u64 <= FEW || singles * FEW <= used.count.occurrences
}

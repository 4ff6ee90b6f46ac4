//! The fields of the document in hand, noted without allocating for each.

use std::ops::Range;

use dtdsim_core::Label;
use dtdsim_core::format::Format;
use dtdsim_core::memo::Memo;
use dtdsim_xml::Element;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{Field, Listing};
use crate::bounded::shortened;

/// Counts the fields of one document after another. It keeps their numbers from one to the next.
#[derive(Default)]
pub struct Notes {
    /// By element and namespace; by element, attribute and namespace; and by element.
    element_numbers: Memo<(Label, Label), u32>,
    attribute_numbers: Memo<(Label, Label, Label), u32>,
    leaf_numbers: Memo<Label, u32>,
    subjects: Vec<Subject>,
    /// The numbers of those that this document has.
    met: Vec<u32>,
    /// The places in `values`, by a 128-bit hash of the value and its subject, which spares comparing texts.
    value_numbers: FxHashMap<u128, u32>,
    values: Vec<Value>,
    /// Their texts, end to end.
    texts: String,
    format_numbers: FxHashMap<(u32, Format), u32>,
    formats: Vec<(Format, Chained)>,
}

/// An element, an attribute, or the text of a childless element.
pub struct Subject {
    pub field: Field,
    /// Only elements, and attributes with a prefix, are counted by their namespace.
    pub namespace: Option<Label>,
    /// Whether it is a place for a value.
    pub is_filled: bool,
    pub seen: Seen,
    values: Chain,
    formats: Chain,
}

/// How often something occurs, and on which line first.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub count: u64,
    pub line: u64,
}

/// The values or formats of one subject, each of which leads to the one before.
#[derive(Clone, Copy, Default)]
struct Chain {
    latest: Option<u32>,
    len: u64,
    are_too_many: bool,
}

#[derive(Clone, Copy)]
struct Chained {
    earlier: Option<u32>,
    seen: Seen,
}

struct Value {
    text: Range<usize>,
    chained: Chained,
    /// The place of its format, if that is kept.
    format: Option<u32>,
}

impl Seen {
    #[inline(always)]
    fn meet(&mut self, line: u64) {
        self.line = if self.count == 0 { line } else { self.line.min(line) };
        self.count += 1;
    }
}

impl Chain {
    /// Adds the entry with this `number`, unless that would make more than `most`.
    fn extend(&mut self, number: usize, most: u64) -> Option<Chained> {
        self.len += 1;
        self.are_too_many = self.len > most;
        let earlier = self.latest.replace(number as u32);
        (!self.are_too_many).then_some(Chained { earlier, seen: Seen::default() })
    }

    /// The numbers of its entries, unless they were too many.
    fn numbers(self, earlier: impl Fn(usize) -> Option<u32>) -> Option<impl Iterator<Item = usize>> {
        let numbers = || std::iter::successors(self.latest, move |&number| earlier(number as usize));
        (!self.are_too_many).then(|| numbers().map(|number| number as usize))
    }
}

impl Notes {
    /// Starts a document.
    pub fn clear(&mut self) {
        for number in self.met.drain(..) {
            let subject = &mut self.subjects[number as usize];
            (subject.seen, subject.values, subject.formats) = Default::default();
        }
        self.value_numbers.clear();
        self.values.clear();
        self.texts.clear();
        self.format_numbers.clear();
        self.formats.clear();
    }

    /// Counts a start tag.
    #[inline]
    pub fn meet_tag(&mut self, label: &Label, element: &Element, listing: Listing, line: u64) {
        let namespace = &element.name.namespace;
        let number = self.element_numbers.get_or_learn(
            &(label, namespace),
            |known| (&known.0, &known.1) == (label, namespace),
            || (label.clone(), namespace.clone()),
            |_| add_subject(&mut self.subjects, label, None, Some(namespace), false),
        );
        self.meet(number, line);
        if element.has_specifications() {
            self.meet_attributes(label, element, listing, line);
        }
    }

    fn meet_attributes(&mut self, label: &Label, element: &Element, listing: Listing, line: u64) {
        for (name, value) in element.written_values() {
            let (qualified, namespace) = (&name.qualified, element.namespace_of_attribute(name));
            let number = self.attribute_numbers.get_or_learn(
                &(label, qualified, namespace),
                |known| (&known.0, &known.1, &known.2) == (label, qualified, namespace),
                || (label.clone(), qualified.clone(), namespace.clone()),
                |_| {
                    add_subject(
                        &mut self.subjects,
                        label,
                        Some(qualified),
                        name.prefix.as_ref().and(Some(namespace)),
                        true,
                    )
                },
            );
            self.meet(number, line);
            let format = match self.value_number(number, &value, listing) {
                Some(known) => {
                    self.values[known].chained.seen.meet(line);
                    self.values[known].format
                }
                None => self.format_of_value(number, &value, listing),
            };
            format.into_iter().for_each(|format| self.formats[format as usize].1.seen.meet(line));
        }
    }

    /// Counts the text of a childless element.
    pub fn meet_leaf(&mut self, label: &Label, format: Format, listing: Listing, line: u64) {
        let number = self.leaf_numbers.get_or_learn(
            label,
            |known| known == label,
            || label.clone(),
            |_| add_subject(&mut self.subjects, label, None, None, true),
        );
        self.meet(number, line);
        if let Some(format) = self.format_number(number, format, listing) {
            self.formats[format as usize].1.seen.meet(line);
        }
    }

    /// All that the document has.
    pub fn subjects(&self) -> impl Iterator<Item = &Subject> + Clone {
        self.met.iter().map(|&number| &self.subjects[number as usize])
    }

    /// The values of `subject`, unless they were too many.
    pub fn values(&self, subject: &Subject) -> Option<impl Iterator<Item = (&str, Seen)>> {
        let numbers = subject.values.numbers(|number| self.values[number].chained.earlier)?;
        Some(
            numbers
                .map(|number| &self.values[number])
                .map(|value| (&self.texts[value.text.clone()], value.chained.seen)),
        )
    }

    /// Its formats, unless they were too many.
    pub fn formats(&self, subject: &Subject) -> Option<impl Iterator<Item = (&Format, Seen)>> {
        let numbers = subject.formats.numbers(|number| self.formats[number].1.earlier)?;
        Some(numbers.map(|number| (&self.formats[number].0, self.formats[number].1.seen)))
    }

    #[inline(always)]
    fn meet(&mut self, subject: u32, line: u64) {
        let seen = &mut self.subjects[subject as usize].seen;
        if seen.count == 0 {
            self.met.push(subject);
        }
        seen.meet(line);
    }

    #[inline]
    fn value_number(&mut self, subject: u32, value: &str, listing: Listing) -> Option<usize> {
        let chain = &mut self.subjects[subject as usize].values;
        if chain.are_too_many {
            return None;
        }
        let hash = xxh3_128_with_seed(value.as_bytes(), subject.into());
        if let Some(&known) = self.value_numbers.get(&hash) {
            return Some(known as usize);
        }
        let (number, start) = (self.values.len(), self.texts.len());
        let chained = chain.extend(number, listing.most_values)?;
        self.texts.push_str(&shortened(value));
        let format = self.format_of_value(subject, value, listing);
        self.values.push(Value { text: start..self.texts.len(), chained, format });
        self.value_numbers.insert(hash, number as u32);
        Some(number)
    }

    #[inline]
    fn format_of_value(&mut self, subject: u32, value: &str, listing: Listing) -> Option<u32> {
        if listing.formats { self.format_number(subject, Format::of(value), listing) } else { None }
    }

    fn format_number(&mut self, subject: u32, format: Format, listing: Listing) -> Option<u32> {
        let chain = &mut self.subjects[subject as usize].formats;
        if chain.are_too_many {
            return None;
        }
        if let Some(&known) = self.format_numbers.get(&(subject, format)) {
            return Some(known);
        }
        let number = self.formats.len();
        self.formats.push((format, chain.extend(number, listing.most_values)?));
        self.format_numbers.insert((subject, format), number as u32);
        Some(number as u32)
    }
}

fn add_subject(
    subjects: &mut Vec<Subject>,
    element: &Label,
    attribute: Option<&Label>,
    namespace: Option<&Label>,
    is_filled: bool,
) -> u32 {
    let field = Field { element: element.clone(), attribute: attribute.cloned() };
    let (seen, values, formats) = Default::default();
    subjects.push(Subject { field, namespace: namespace.cloned(), is_filled, seen, values, formats });
    subjects.len() as u32 - 1
}

//! A glance at each document's attributes and text, at a cost that does not grow with its length.

use std::ops::Range;

use dtdsim_core::Label;
use dtdsim_core::format::Format;
use dtdsim_xml::{Attribute, Element};
use rustc_hash::FxHashMap;

use crate::bounded::shortened;
use crate::choice::{Choice, Made, Occasion};

/// So many uses of each element are looked at. On real corpora, more told collections apart no better.
pub const SAMPLED: u8 = 4;

/// For each element of a document, its first few start tags with attributes, and its first few texts.
#[derive(Default)]
pub struct Samples {
    tags_seen: FxHashMap<Label, u8>,
    texts_seen: FxHashMap<Label, u8>,
    samples: Vec<Sample>,
    values: String,
}

struct Sample {
    element: Label,
    /// Its name, and where its value stands in [`Samples::values`].
    attribute: Option<(Label, Range<usize>)>,
    format: Format,
    line: u64,
}

impl Samples {
    pub fn clear(&mut self) {
        self.tags_seen.clear();
        self.texts_seen.clear();
        self.samples.clear();
        self.values.clear();
    }

    #[inline]
    pub fn meet_tag(&mut self, label: &Label, element: &Element, line: u64) {
        if element.has_specifications() && is_wanted(&mut self.tags_seen, label) {
            self.take_attributes(label, element, line);
        }
    }

    fn take_attributes(&mut self, label: &Label, element: &Element, line: u64) {
        for Attribute { name, value } in element.written_attributes() {
            let start = self.values.len();
            self.values.push_str(&shortened(&value));
            let attribute = Some((name.qualified, start..self.values.len()));
            self.samples.push(Sample { element: label.clone(), attribute, format: Format::of(&value), line });
        }
    }

    /// A childless element ends, with some text that is not blank.
    pub fn meet_leaf(&mut self, label: &Label, format: impl FnOnce() -> Format, line: u64) {
        if is_wanted(&mut self.texts_seen, label) {
            self.samples.push(Sample { element: label.clone(), attribute: None, format: format(), line });
        }
    }

    /// Tells `visit` each choice that they show, perhaps more than once.
    #[inline]
    pub fn each_choice<'s>(&'s self, mut visit: impl FnMut(Made<'s>)) {
        for Sample { element, attribute, format, line } in &self.samples {
            let mut make =
                |occasion, option| visit(Made { choice: Choice { occasion, option }, count: 1, line: *line });
            make(Occasion::Formats(element, attribute.as_ref().map(|(name, _)| name)), format.as_str());
            if let Some((name, value)) = attribute {
                make(Occasion::Attributes(element), name.as_str());
                make(Occasion::Values(element, name), &self.values[value.clone()]);
            }
        }
    }
}

/// Counts one more use of `label`, unless it has had its share.
#[inline]
fn is_wanted(seen: &mut FxHashMap<Label, u8>, label: &Label) -> bool {
    let Some(uses) = seen.get_mut(label) else {
        seen.insert(label.clone(), 1);
        return true;
    };
    let is_wanted = *uses < SAMPLED;
    *uses += u8::from(is_wanted);
    is_wanted
}

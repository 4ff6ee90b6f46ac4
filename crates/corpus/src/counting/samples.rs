//! A glance at each document's attributes and text, at a cost that does not grow with its length.

use std::ops::Range;

use dtdsim_core::Label;
use dtdsim_core::format::Format;
use dtdsim_core::memo::Memo;
use dtdsim_xml::Element;

use crate::bounded::shortened;
use crate::choice::{Choice, Made, Occasion};

/// So many uses of each element are looked at. On real corpora, more told collections apart no better.
pub const SAMPLED: u8 = 4;

/// For each element of a document, its first few start tags with attributes, and its first few texts.
#[derive(Default)]
pub struct Samples {
    /// Each element's place in `uses`, which it keeps from one document to the next.
    numbers: Memo<Label, u32>,
    uses: Vec<Uses>,
    document: u64,
    samples: Vec<Sample>,
    values: String,
}

/// How many tags and texts of one element have been taken from a document.
#[derive(Clone, Copy, Default)]
struct Uses {
    document: u64,
    tags: u8,
    texts: u8,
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
        self.document += 1;
        self.samples.clear();
        self.values.clear();
    }

    /// An element starts. Says whether its text is still wanted.
    #[inline]
    pub fn meet_tag(&mut self, label: &Label, element: &Element, line: u64) -> bool {
        let uses = self.uses_of(label);
        let wants_text = uses.texts < SAMPLED;
        if uses.tags < SAMPLED && element.has_specifications() {
            uses.tags += 1;
            self.take_attributes(label, element, line);
        }
        wants_text
    }

    #[inline(always)]
    fn uses_of(&mut self, label: &Label) -> &mut Uses {
        let add = |_: &Label| {
            self.uses.push(Uses::default());
            self.uses.len() as u32 - 1
        };
        let number = self.numbers.get_or_learn(label, |known| known == label, || label.clone(), add);
        let uses = &mut self.uses[number as usize];
        if uses.document != self.document {
            *uses = Uses { document: self.document, ..Uses::default() };
        }
        uses
    }

    #[inline(never)]
    fn take_attributes(&mut self, label: &Label, element: &Element, line: u64) {
        for (name, value) in element.written_values() {
            let start = self.values.len();
            self.values.push_str(&shortened(&value));
            let attribute = Some((name.qualified.clone(), start..self.values.len()));
            self.samples.push(Sample { element: label.clone(), attribute, format: Format::of(&value), line });
        }
    }

    /// A childless element whose text was wanted ends, with some that is not blank.
    pub fn meet_leaf(&mut self, label: &Label, format: Format, line: u64) {
        self.uses_of(label).texts += 1;
        self.samples.push(Sample { element: label.clone(), attribute: None, format, line });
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

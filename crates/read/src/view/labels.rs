//! Labels with attributes in them, such as `div[type=chapter]`.

use std::borrow::Cow;

use dtdsim_core::memo::Memo;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, syntax};
use dtdsim_xml::{Element, Name};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sightings::attribute_spellings;
use super::{Sightings, View};

/// A longer name or value is not spelt out again for each element that shares it.
const LONG: usize = 128;

/// An attribute's name as written, and its value.
type Wanted<'e> = (&'e str, Cow<'e, str>);

pub struct AttributeLabels<'v> {
    view: &'v View,
    sightings: &'v Sightings,
    /// Whether an attribute joins a label, by the number of its element's rule, its name and its namespace.
    is_wanted: Memo<(usize, Label, Label), bool>,
    /// The labels that have a long part, by their spelling with that part's address in its place.
    long: FxHashMap<String, Label>,
    spelling: String,
}

impl<'v> AttributeLabels<'v> {
    pub fn new(view: &'v View, sightings: &'v Sightings) -> Self {
        Self {
            view,
            sightings,
            is_wanted: Memo::default(),
            long: FxHashMap::default(),
            spelling: String::new(),
        }
    }

    /// Addresses mean nothing once their document's DTD may be gone.
    pub fn forget_document(&mut self) {
        self.long.clear();
    }

    /// `tag[name=value]`, with a bracket for each attribute, in alphabetical order. `None` if it has none.
    pub fn of(&mut self, rule: usize, tag: &Label, element: &Element) -> Option<Label> {
        let mut wanted = SmallVec::<[Wanted; 2]>::new();
        for (name, value) in element.written_values() {
            if self.is_wanted(rule, element, name) {
                wanted.push((name.qualified.as_str(), value));
            }
        }
        if element.may_have_defaults() {
            let defaults = element.defaults().filter(|(name, _)| self.is_wanted(rule, element, name));
            wanted.extend(defaults.map(|(name, value)| (name.qualified.as_str(), value.into())));
        }
        if wanted.is_empty() {
            return None;
        }
        wanted.sort_by(|a, b| opening(a).cmp(opening(b)));
        let is_long_default = |value: &str| {
            value.len() > LONG && element.defaults().any(|(_, default)| std::ptr::eq(default, value))
        };
        if tag.as_str().len() <= LONG && !wanted.iter().any(|(_, value)| is_long_default(value)) {
            return Some(spelt(&mut self.spelling, tag, &wanted));
        }
        let mut key = format!("{:p}", tag.as_str());
        for (name, value) in &wanted {
            let part = if is_long_default(value) { format!("\0{:p}", &**value) } else { value.to_string() };
            key.extend(["\u{1}", name, "=", &part]);
        }
        Some(self.long.entry(key).or_insert_with(|| spelt(&mut self.spelling, tag, &wanted)).clone())
    }

    #[inline(always)]
    fn is_wanted(&mut self, rule: usize, element: &Element, attribute: &QualifiedName) -> bool {
        let (name, namespace) = (&attribute.qualified, element.namespace_of_attribute(attribute));
        let learn = |(_, qualified, namespace): &(usize, Label, Label)| {
            let name = Name {
                qualified: qualified.clone(),
                local: attribute.local.clone(),
                namespace: namespace.clone(),
            };
            let spellings = attribute_spellings(element.name, &name);
            self.sightings.attribute(&spellings);
            spellings.iter().any(|spelling| self.view.attr.contains(spelling))
        };
        self.is_wanted.get_or_learn(
            &(rule, name, namespace),
            |known| (known.0, &known.1, &known.2) == (rule, name, namespace),
            || (rule, name.clone(), namespace.clone()),
            learn,
        )
    }
}

fn opening<'a>((name, _): &Wanted<'a>) -> impl Iterator<Item = u8> + 'a {
    name.bytes().chain(*b"=")
}

fn spelt(spelling: &mut String, tag: &Label, attributes: &[Wanted]) -> Label {
    spelling.clear();
    spelling.push_str(tag.as_str());
    for (name, value) in attributes {
        spelling.extend(["[", name, "="]);
        let start = spelling.len();
        syntax::push_collapsed(spelling, value);
        // One value must not read as two attributes. No collapsed value has two spaces of its own.
        if value.as_bytes().contains(&b']') {
            let apart = spelling[start..].replace("][", "]  [");
            spelling.replace_range(start.., &apart);
        }
        spelling.push(']');
    }
    Label::new(spelling)
}

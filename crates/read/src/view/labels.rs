//! Labels with attributes in them, such as `div[type=chapter]`.

use dtdsim_core::memo::Memo;
use dtdsim_core::{Label, syntax};
use dtdsim_xml::{Attribute, Element, Name};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sightings::attribute_spellings;
use super::{Sightings, View};

/// A longer name or value is not spelt out again for each element that shares it.
const LONG: usize = 128;

pub struct AttributeLabels<'v> {
    view: &'v View,
    sightings: &'v Sightings,
    /// Whether an attribute of an element joins its label.
    is_wanted: Memo<(Name, Name), bool>,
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
    pub fn of(&mut self, tag: &Label, element: &Element) -> Option<Label> {
        let mut wanted = SmallVec::<[Attribute; 2]>::new();
        element.attributes().for_each(|attribute| {
            if self.is_wanted(element.name, &attribute.name) {
                wanted.push(attribute);
            }
        });
        if wanted.is_empty() {
            return None;
        }
        wanted.sort_by(|a, b| opening(a).cmp(opening(b)));
        let is_long_default = |value: &str| {
            value.len() > LONG && element.defaults().any(|(_, default)| std::ptr::eq(default, value))
        };
        if tag.as_str().len() <= LONG && !wanted.iter().any(|attribute| is_long_default(&attribute.value)) {
            return Some(spelt(&mut self.spelling, tag, &wanted));
        }
        let mut key = format!("{:p}", tag.as_str());
        for Attribute { name, value } in &wanted {
            let part = if is_long_default(value) { format!("\0{:p}", &**value) } else { value.to_string() };
            key.extend(["\u{1}", name.qualified.as_str(), "=", &part]);
        }
        Some(self.long.entry(key).or_insert_with(|| spelt(&mut self.spelling, tag, &wanted)).clone())
    }

    #[inline]
    fn is_wanted(&mut self, element: &Name, attribute: &Name) -> bool {
        match self
            .is_wanted
            .recent(&(element, attribute), |known| (&known.0, &known.1) == (element, attribute))
        {
            Some(&is_wanted) => is_wanted,
            None => self.learn((element.clone(), attribute.clone())),
        }
    }

    #[cold]
    fn learn(&mut self, names: (Name, Name)) -> bool {
        if let Some(&known) = self.is_wanted.get(&names) {
            return known;
        }
        let spellings = attribute_spellings(&names.0, &names.1);
        self.sightings.attribute(&spellings);
        let is_wanted = spellings.iter().any(|spelling| self.view.attr.contains(spelling));
        self.is_wanted.insert(names, is_wanted);
        is_wanted
    }
}

fn opening<'a>(attribute: &'a Attribute) -> impl Iterator<Item = u8> + 'a {
    attribute.name.qualified.as_str().bytes().chain(*b"=")
}

fn spelt(spelling: &mut String, tag: &Label, attributes: &[Attribute]) -> Label {
    spelling.replace_range(.., tag.as_str());
    for Attribute { name, value } in attributes {
        spelling.extend(["[", name.qualified.as_str(), "="]);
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

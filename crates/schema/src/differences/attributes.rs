//! How two schemas differ on the attributes of one tag.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::Label;

use super::Version;
use crate::relaxng::ExpandedName;

/// The types that allow every string. `text` stands for them all.
const ANY_TEXT: [&str; 6] = ["text", "CDATA", "string", "normalizedString", "token", "anySimpleType"];

/// The attributes of one state, by the name under which they are compared.
pub type AttributeUses = BTreeMap<Label, AttributeUse>;

/// What a schema says of one attribute.
#[derive(Clone, Debug, Default)]
pub struct AttributeUse {
    pub is_required: bool,
    pub values: Values,
    pub default: Option<String>,
}

/// Any of some literal values and types. Types are compared by their definitions, as XML Schema spells them.
#[derive(Clone, Debug, Default)]
pub struct Values {
    literals: BTreeSet<String>,
    types: BTreeSet<String>,
}

/// One way in which two schemas differ on an attribute. It is true only of the version that it comes with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AttributeDifference {
    /// It has the attribute.
    Present {
        /// Whether it also requires it.
        is_required: bool,
    },
    /// It requires the attribute.
    Required,
    /// It lists this value.
    Value(String),
    /// It allows the values of this type.
    Type(String),
    /// It gives this default.
    Default(String),
}

impl AttributeUse {
    /// The name under which an attribute is compared: its local name, but that `xml:id` is not `id`.
    pub fn name(name: &ExpandedName) -> Label {
        if name.namespace.as_str() == roxmltree::NS_XML_URI {
            Label::new(&name.usual_spelling())
        } else {
            name.local.clone()
        }
    }
}

impl Values {
    pub fn add_literal(&mut self, value: &str) {
        self.literals.insert(value.into());
    }

    pub fn add_type(&mut self, definition: &str) {
        self.types.insert(if ANY_TEXT.contains(&definition) { ANY_TEXT[0] } else { definition }.into());
    }

    fn allows_any(&self) -> bool {
        self.types.contains(ANY_TEXT[0])
    }

    fn only_here(&self, other: &Self) -> Vec<AttributeDifference> {
        if other.allows_any() {
            return Vec::new();
        }
        if self.allows_any() {
            return vec![AttributeDifference::Type(ANY_TEXT[0].into())];
        }
        let types = self.types.difference(&other.types).cloned().map(AttributeDifference::Type);
        types
            .chain(self.literals.difference(&other.literals).cloned().map(AttributeDifference::Value))
            .collect()
    }
}

/// What any of `alternatives` allows. An attribute is required only if it is in all of them.
pub fn either(alternatives: impl Iterator<Item = AttributeUses>) -> AttributeUses {
    let (mut merged, mut requirers, mut count) = (AttributeUses::new(), BTreeMap::<Label, usize>::new(), 0);
    for (name, own) in alternatives.inspect(|_| count += 1).flatten() {
        *requirers.entry(name.clone()).or_default() += usize::from(own.is_required);
        match merged.entry(name) {
            Entry::Vacant(first) => _ = first.insert(own),
            Entry::Occupied(known) => {
                let known = known.into_mut();
                known.values.literals.extend(own.values.literals);
                known.values.types.extend(own.values.types);
                known.default = known.default.take().or(own.default);
            }
        }
    }
    merged.iter_mut().for_each(|(name, own)| own.is_required = requirers[name] == count);
    merged
}

/// By attribute. Defaults count only if both languages have them.
pub fn compare(
    old: &AttributeUses,
    new: &AttributeUses,
    with_defaults: bool,
) -> Vec<(Version, Label, AttributeDifference)> {
    let mut found = Vec::new();
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        for (version, own, other) in [(Version::Old, old, new), (Version::New, new, old)] {
            let differences = match (own.get(name), other.get(name)) {
                (None, _) => Vec::new(),
                (Some(own), None) => vec![AttributeDifference::Present { is_required: own.is_required }],
                (Some(own), Some(other)) => {
                    let required =
                        (own.is_required && !other.is_required).then_some(AttributeDifference::Required);
                    let default =
                        own.default.clone().filter(|_| with_defaults && own.default != other.default);
                    required
                        .into_iter()
                        .chain(own.values.only_here(&other.values))
                        .chain(default.map(AttributeDifference::Default))
                        .collect()
                }
            };
            found.extend(differences.into_iter().map(|difference| (version, name.clone(), difference)));
        }
    }
    found
}

//! Evidence under the names that one schema language knows, where several tags may become one.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{AttributeUsage, ChildUsage, ElementUsage, Evidence, Sign, Sum, Tag, Usage};

/// New names for elements and attributes. An attribute without one is dropped.
struct Renaming<'r> {
    element: &'r dyn Fn(&Tag) -> Tag,
    attribute: &'r dyn Fn(&Tag) -> Option<Tag>,
}

impl Evidence {
    /// As a DTD sees the documents.
    pub(crate) fn as_written(&self) -> Self {
        self.renamed(&Renaming { element: &Tag::as_written, attribute: &|tag| Some(tag.as_written()) })
    }

    /// As RELAX NG and XSD see the documents.
    pub(crate) fn by_namespace(&self) -> Self {
        self.by_namespace_with(&Tag::without_prefix)
    }

    /// The same, with other names for the elements.
    pub(crate) fn by_namespace_with(&self, element: &dyn Fn(&Tag) -> Tag) -> Self {
        let attribute = &|tag: &Tag| (!tag.is_namespace_declaration()).then(|| tag.without_prefix());
        self.renamed(&Renaming { element, attribute })
    }

    fn renamed(&self, renaming: &Renaming) -> Self {
        let element = |(tag, ElementUsage { overall, by_parent }): (&Tag, &ElementUsage)| {
            let by_parent = by_parent
                .iter()
                .map(|(parent, usage)| (parent.as_ref().map(renaming.element), renaming.usage(usage)));
            let usage = ElementUsage { overall: renaming.usage(overall), by_parent: summed(by_parent) };
            ((renaming.element)(tag), usage)
        };
        Self {
            documents: self.documents,
            elements: summed(self.elements.iter().map(element)),
            instance_types: self.instance_types.clone(),
            entities: self.entities.clone(),
        }
    }
}

impl Renaming<'_> {
    fn usage(&self, usage: &Usage) -> Usage {
        let neighbour = |tag: &Option<Tag>| tag.as_ref().map(self.element);
        let successions =
            usage.successions.iter().map(|((from, to), count)| ((neighbour(from), neighbour(to)), *count));
        let attributes = (usage.attributes.iter())
            .filter_map(|(tag, attribute)| Some(((self.attribute)(tag)?, self.attribute(attribute))));
        Usage {
            children: self.children(&usage.children),
            successions: summed(successions),
            attributes: summed(attributes),
            text: usage.text.clone(),
            ..*usage
        }
    }

    /// A parent may hold two children that become one. It is not known which do, so any may.
    fn children(&self, children: &BTreeMap<Tag, ChildUsage>) -> BTreeMap<Tag, ChildUsage> {
        let mut renamed = BTreeMap::<Tag, ChildUsage>::new();
        for (tag, child) in children {
            let merged = renamed.entry((self.element)(tag)).and_modify(|known| {
                known.holders.occurrences = known.holders.occurrences.max(child.holders.occurrences);
                known.holders.documents = known.holders.documents.max(child.holders.documents);
                known.repeaters = known.holders;
            });
            merged.or_insert_with(|| child.clone());
        }
        renamed
    }

    fn attribute(&self, attribute: &AttributeUsage) -> AttributeUsage {
        let targets = attribute.targets.iter().filter_map(|((element, attribute), count)| {
            Some((((self.element)(element), (self.attribute)(attribute)?), *count))
        });
        AttributeUsage { targets: summed(targets), ..attribute.clone() }
    }
}

fn summed<K: Ord, V: Sum>(entries: impl Iterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    for (key, value) in entries {
        match map.entry(key) {
            Entry::Vacant(vacancy) => _ = vacancy.insert(value),
            Entry::Occupied(mut known) => V::combine(known.get_mut(), &value, Sign::Plus),
        }
    }
    map
}

//! Which attributes are IDs, and which refer to them.

use std::collections::{BTreeMap, BTreeSet};

use crate::evidence::{AttributeUsage, Evidence, Tag};

/// The ID attribute of each element that has one. Every language allows one at most, whatever the context.
pub struct Identities<'e> {
    evidence: &'e Evidence,
    ids: BTreeMap<&'e Tag, &'e Tag>,
}

impl<'e> Identities<'e> {
    pub fn of(evidence: &'e Evidence) -> Self {
        // XSD declares an attribute in a namespace once, so it is an ID on all its elements or on none.
        let mut users = BTreeMap::<_, Vec<_>>::new();
        for (element, usage) in &evidence.elements {
            for (tag, attribute) in &usage.overall.attributes {
                let is_shared = !tag.namespace.as_str().is_empty() || tag.local.as_str().starts_with("xml:");
                let owner = (!is_shared).then_some(element);
                users.entry((owner, tag)).or_default().push((element, attribute));
            }
        }
        let mut ids = BTreeMap::new();
        for ((_, tag), users) in users {
            if users.iter().all(|(element, attribute)| has_only_ids(attribute) && !ids.contains_key(element))
            {
                ids.extend(users.iter().map(|&(element, _)| (element, tag)));
            }
        }
        Self { evidence, ids }
    }

    pub fn is_id(&self, element: &Tag, attribute: &Tag) -> bool {
        self.ids.get(element) == Some(&attribute)
    }

    /// `IDREF` or `IDREFS`, if the attribute is one in every context.
    pub fn reference_type(
        &self,
        element: &Tag,
        attribute: &Tag,
    ) -> Option<(&'static str, &'e AttributeUsage)> {
        let usage = self.evidence.elements.get(element)?.overall.attributes.get(attribute)?;
        let targets = BTreeSet::from_iter(usage.targets.keys());
        let refers =
            has_only_references(usage) && targets.iter().all(|(element, id)| self.is_id(element, id));
        refers.then_some((if usage.reference_lists > 0 { "IDREFS" } else { "IDREF" }, usage))
    }
}

fn has_only_ids(attribute: &AttributeUsage) -> bool {
    attribute.defaults.is_empty() && attribute.ids == attribute.values.count.occurrences
}

/// Whether every value of `attribute` lists IDs of its document.
pub fn has_only_references(attribute: &AttributeUsage) -> bool {
    attribute.defaults.is_empty() && attribute.references == attribute.values.count.occurrences
}

//! What a grammar says of each tag, for comparison with another schema.

use std::collections::BTreeMap;

use dtdsim_core::{Label, Result};

use super::content::translate;
use crate::differences::{Alphabet, Comparable, Tag, text};
use crate::relaxng::{ExpandedName, Grammar, Pattern};
use crate::terms::{Term, Terms};

impl Comparable for Grammar {
    fn representatives(&self) -> Vec<ExpandedName> {
        self.elements().flat_map(|(_, element)| element.names.representatives()).collect()
    }

    fn tags(&self, alphabet: &Alphabet, terms: &mut Terms<Label>) -> Result<BTreeMap<Label, Tag>> {
        let mut tags = BTreeMap::<Label, Tag>::new();
        for (_, element) in self.elements() {
            let content = translate(self, element.content, terms, &mut |terms, id| match &self[id] {
                Pattern::Element(child) => alphabet.any_of(&self[*child].names, terms),
                Pattern::Attribute(..) => Term::EMPTY,
                _ => text(terms, self.matches(id, "", &())),
            });
            for name in
                element.names.representatives().into_iter().filter(|name| element.names.contains(name))
            {
                let tag = tags.entry(name.local).or_default();
                tag.namespaces.insert(name.namespace);
                tag.contents.push(content);
            }
        }
        Ok(tags)
    }
}

//! What a grammar says of each tag, for comparison with another schema.

use std::collections::BTreeMap;

use dtdsim_core::{Label, Result};

use super::content::translate;
use crate::differences::{Alphabet, AttributeUse, AttributeUses, Comparable, Tag, Values, either, text};
use crate::relaxng::{ExpandedName, Grammar, Operator, Pattern, PatternId};
use crate::terms::{Term, Terms};

impl Comparable for Grammar {
    fn representatives(&self) -> Vec<ExpandedName> {
        self.elements().flat_map(|(_, element)| element.names.representatives()).collect()
    }

    fn has_defaults(&self) -> bool {
        false
    }

    fn tags(&self, alphabet: &Alphabet, terms: &mut Terms<Label>) -> Result<BTreeMap<Label, Tag>> {
        let mut tags = BTreeMap::<Label, Tag>::new();
        for (_, element) in self.elements() {
            let content = translate(self, element.content, terms, &mut |terms, id| match &self[id] {
                Pattern::Element(child) => alphabet.any_of(&self[*child].names, terms),
                Pattern::Attribute(..) => Term::EMPTY,
                _ => text(terms, self.matches(id, "", &())),
            });
            let attributes = self.attribute_uses(element.content);
            for name in
                element.names.representatives().into_iter().filter(|name| element.names.contains(name))
            {
                let tag = tags.entry(name.local).or_default();
                tag.namespaces.insert(name.namespace);
                tag.contents.push(content);
                tag.attributes.push(attributes.clone());
            }
        }
        Ok(tags)
    }
}

impl Grammar {
    fn attribute_uses(&self, id: PatternId) -> AttributeUses {
        match &self[id] {
            Pattern::Attribute(names, value) => {
                let mut values = Values::default();
                self.add_values(*value, &mut values);
                let names =
                    Vec::from_iter(names.representatives().into_iter().filter(|name| names.contains(name)));
                let own = AttributeUse { is_required: names.len() == 1, values, default: None };
                names.iter().map(|name| (AttributeUse::name(name), own.clone())).collect()
            }
            Pattern::Join(Operator::Choice, parts) => {
                either(parts.iter().map(|&part| self.attribute_uses(part)))
            }
            Pattern::Join(..) | Pattern::OneOrMore(_) => {
                self[id].parts().iter().flat_map(|&part| self.attribute_uses(part)).collect()
            }
            _ => AttributeUses::new(),
        }
    }

    fn add_values(&self, id: PatternId, values: &mut Values) {
        match &self[id] {
            Pattern::Join(Operator::Choice, parts) => {
                parts.iter().for_each(|&part| self.add_values(part, values))
            }
            Pattern::Value(_, literal) => values.add_literal(&literal.written),
            Pattern::Empty => values.add_literal(""),
            _ => values.add_type(&self.spell_value(id)),
        }
    }
}

//! The leaves that an element or attribute of some name can match.

use rustc_hash::FxHashMap;

use super::content::Item;
use crate::relaxng::{ExpandedName, Grammar, NameClass, Pattern};
use crate::terms::{Kinds, Leaf, Term, Terms};

/// An index of the leaves of one [`Terms`], which it catches up with when asked.
#[derive(Default)]
pub(super) struct LeavesByName {
    named: FxHashMap<(Kinds, ExpandedName), Vec<Term>>,
    with_wildcards: Vec<(Term, Item)>,
    terms_seen: usize,
}

impl LeavesByName {
    /// The leaves of `kind` that match `name`, sorted.
    pub fn matching(
        &mut self,
        grammar: &Grammar,
        terms: &Terms<Item>,
        kind: Kinds,
        name: &ExpandedName,
    ) -> Vec<Term> {
        let (newer, count) = terms.leaves_since(self.terms_seen);
        self.terms_seen = count;
        for (term, &item) in newer {
            match names_of(grammar, item) {
                Some(names) if names.breadth() > 0 => self.with_wildcards.push((term, item)),
                Some(names) => names
                    .names()
                    .into_iter()
                    .for_each(|name| self.named.entry((item.kind(), name)).or_default().push(term)),
                None => {}
            }
        }
        let matches = |item: &Item| {
            item.kind() == kind && names_of(grammar, *item).is_some_and(|names| names.contains(name))
        };
        let mut leaves = self.named.get(&(kind, name.clone())).cloned().unwrap_or_default();
        leaves.extend(self.with_wildcards.iter().filter(|(_, item)| matches(item)).map(|(term, _)| term));
        leaves.sort_unstable();
        leaves
    }
}

fn names_of(grammar: &Grammar, item: Item) -> Option<&NameClass> {
    match item {
        Item::Child(element, _) => Some(&grammar[element].names),
        Item::Attribute(id) => {
            if let Pattern::Attribute(names, _) = &grammar[id] {
                Some(names)
            } else {
                None
            }
        }
        Item::Text | Item::Data(_) => None,
    }
}

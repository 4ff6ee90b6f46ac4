//! The phrase elements of a corpus, such as `hi` and `note`, which stand in running text wherever there is any.

use std::collections::BTreeMap;

use super::support::Support;
use crate::evidence::{Evidence, Tag, Usage};

/// A phrase element stands in so many kinds of mixed content, and in one of every `SHARE_OF_HOSTS` kinds.
const FEWEST_HOSTS: usize = 3;
const SHARE_OF_HOSTS: usize = 4;

#[derive(Default)]
pub struct Phrases<'e>(Vec<&'e Tag>);

impl<'e> Phrases<'e> {
    pub fn of(evidence: &'e Evidence) -> Self {
        let usages = evidence.elements.values().map(|element| &element.overall);
        let hosts = Vec::from_iter(usages.filter(|usage| usage.mixed.occurrences > 0));
        let mut counts = BTreeMap::<&Tag, usize>::new();
        hosts
            .iter()
            .flat_map(|host| host.children.keys())
            .for_each(|tag| *counts.entry(tag).or_default() += 1);
        counts.retain(|_, count| *count >= FEWEST_HOSTS && *count * SHARE_OF_HOSTS >= hosts.len());
        Self(counts.into_keys().collect())
    }

    /// Those that `usage` lacks, if it has others and single documents were still adding to its children.
    pub fn expected_in(&self, usage: &Usage, support: Support) -> impl Iterator<Item = &'e Tag> {
        let holders = usage.children.values().map(|child| child.holders);
        let is_growing = usage.mixed.occurrences > 0
            && self.0.iter().any(|&tag| usage.children.contains_key(tag))
            && !support.is_settled(usage.count, holders);
        self.0.iter().copied().filter(move |&tag| is_growing && !usage.children.contains_key(tag))
    }
}

//! Leaving out the markup that few documents use.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use dtdsim_core::{Error, Result};

use crate::evidence::{Count, Evidence, Kind, Succession, Tag, Usage, Values};

/// Rare values are slips only while they make up at most one in so many of a field's occurrences.
const ONE_SLIP_IN: u64 = 5;

/// How many documents must use something. It is written `3` or `2.5%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    /// So many.
    Documents(u64),
    /// So many in a hundred.
    Percent(f64),
}

impl Default for Threshold {
    fn default() -> Self {
        Self::Documents(1)
    }
}

impl Threshold {
    /// The number that it comes to among so many `documents`.
    pub fn among(self, documents: u64) -> u64 {
        match self {
            Self::Documents(least) => least,
            Self::Percent(percent) => (percent * documents as f64 / 100.0).ceil() as u64,
        }
    }
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let threshold = match text.trim().strip_suffix('%') {
            Some(percent) => {
                percent.trim().parse().ok().filter(|own| (0.0..=100.0).contains(own)).map(Self::Percent)
            }
            None => text.trim().parse().ok().map(Self::Documents),
        };
        threshold.ok_or_else(|| Error::usage("a threshold is a number of documents, or a share such as 5%"))
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Documents(least) => write!(f, "{least}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl Evidence {
    /// Forgets what fewer than `least` documents do.
    pub(crate) fn forget_rare(&mut self, least: u64) {
        let rarity = Rarity { least };
        self.elements.retain(|_, element| !rarity.is_rare(element.overall.count));
        for element in self.elements.values_mut() {
            element.by_parent.retain(|_, usage| !rarity.is_rare(usage.count));
            element
                .by_parent
                .values_mut()
                .chain([&mut element.overall])
                .for_each(|usage| rarity.prune(usage));
        }
    }
}

#[derive(Clone, Copy)]
struct Rarity {
    least: u64,
}

impl Rarity {
    fn is_rare(self, count: Count) -> bool {
        count.documents < self.least
    }

    /// Makes `present` equal to `all` if few lack it. Those few cannot be in more documents than they are.
    fn round_up(self, present: &mut u64, all: u64) {
        if all.saturating_sub(*present) < self.least {
            *present = all.max(*present);
        }
    }

    fn prune(self, usage: &mut Usage) {
        usage.children.retain(|_, child| !self.is_rare(child.holders));
        if self.is_rare(usage.mixed) {
            usage.mixed = Count::default();
        }
        self.prune_values(&mut usage.text);
        if !usage.children.is_empty() {
            usage.text.kinds.retain(|_, count| !self.is_rare(*count));
            usage.text.count.occurrences = usage.text.kinds.values().map(|count| count.occurrences).sum();
        }
        let parents = usage.count.occurrences.saturating_sub(usage.text.count.occurrences);
        for child in usage.children.values_mut() {
            self.round_up(&mut child.holders.occurrences, parents);
            if self.is_rare(child.repeaters) {
                child.repeaters = Count::default();
            }
        }
        self.prune_successions(usage);

        usage.attributes.retain(|tag, attribute| {
            !self.is_rare(attribute.values.count)
                || !attribute.defaults.is_empty()
                || tag.is_namespace_declaration()
        });
        for attribute in usage.attributes.values_mut() {
            self.prune_values(&mut attribute.values);
            let written = attribute.values.count.occurrences;
            self.round_up(&mut attribute.values.count.occurrences, usage.count.occurrences);
            for part in
                [&mut attribute.ids, &mut attribute.references].into_iter().filter(|part| **part == written)
            {
                *part = attribute.values.count.occurrences;
            }
        }
    }

    /// Where most values are rare the field is free, and none of them is left out.
    fn prune_values(self, values: &mut Values) {
        let all = values.count.occurrences;
        self.prune_slips(&mut values.listed, all);
        let empty = values.kinds.get(&Kind::Empty).copied();
        self.prune_slips(&mut values.kinds, all);
        // A field that is nearly always empty has no values left.
        if values.kinds.keys().eq([&Kind::Empty]) {
            values.count = empty.unwrap_or_default();
        }
    }

    fn prune_slips<K: Ord>(self, counts: &mut BTreeMap<K, Count>, all: u64) {
        let rare: u64 =
            counts.values().filter(|&&count| self.is_rare(count)).map(|count| count.occurrences).sum();
        if rare * ONE_SLIP_IN <= all {
            counts.retain(|_, count| !self.is_rare(*count));
        }
    }

    /// Keeps the common successions, and as many others as it takes for each child to have a place.
    fn prune_successions(self, usage: &mut Usage) {
        let is_kept = |tag: &Option<Tag>| tag.as_ref().is_none_or(|tag| usage.children.contains_key(tag));
        let mut spare = std::mem::take(&mut usage.successions);
        spare.retain(|(from, to), _| is_kept(from) && is_kept(to));
        let mut kept = BTreeMap::from_iter(spare.extract_if(.., |_, count| !self.is_rare(*count)));
        let forwards = |(from, to): &Succession| (from.clone(), to.clone());
        let backwards = |(from, to): &Succession| (to.clone(), from.clone());
        for direction in [forwards, backwards] as [fn(&Succession) -> Succession; 2] {
            loop {
                let reached = reached(kept.keys().map(direction));
                let Some(stranded) = usage.children.keys().find(|&tag| !reached.contains(&Some(tag.clone())))
                else {
                    break;
                };
                let bridges = spare.iter().filter(|(succession, _)| {
                    let (from, to) = direction(succession);
                    reached.contains(&from) && !reached.contains(&to)
                });
                // A child that stood only beside rare ones goes to the start or the end.
                let at_the_edge = || (direction(&(None, Some(stranded.clone()))), Count::default());
                let strongest = bridges.max_by_key(|(_, count)| count.documents);
                kept.extend([strongest.map_or_else(at_the_edge, |(bridge, count)| (bridge.clone(), *count))]);
            }
        }
        usage.successions = kept;
    }
}

/// What `edges` lead to from `None`, which is among them.
fn reached(edges: impl Iterator<Item = Succession>) -> BTreeSet<Option<Tag>> {
    let mut successors = BTreeMap::<_, Vec<_>>::new();
    edges.for_each(|(from, to)| successors.entry(from).or_default().push(to));
    let (mut reached, mut stack) = (BTreeSet::new(), vec![None]);
    while let Some(next) = stack.pop() {
        stack.extend(successors.remove(&next).unwrap_or_default());
        reached.insert(next);
    }
    reached
}

//! Several inventories side by side.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::Hash;

use dtdsim_core::prose::counted;
use dtdsim_core::{Label, Location};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::{Count, Inventory};
use super::rare::{Rarity, rare_values};
use super::{Amount, Statistic, StatisticKind, Stats};
use crate::holders::Holders;

/// An attribute's values are counted until it has more than this, or than are to be listed.
const VALUES_KEPT: usize = 1000;

static NEVER: Count = Count { occurrences: 0, documents: Holders::NONE, example: None };

impl Statistic {
    /// `counts` has each collection's, if that is known.
    fn new<'i>(kind: StatisticKind, name: String, counts: impl Iterator<Item = Option<&'i Count>>) -> Self {
        let (mut amounts, mut example) = (Vec::new(), None);
        for count in counts {
            example = example.or(count.and_then(|count| count.example.as_ref()));
            amounts.push(
                count.map(|count| Amount {
                    occurrences: count.occurrences,
                    documents: count.documents.count(),
                }),
            );
        }
        let example = example
            .filter(|_| kind != StatisticKind::Total)
            .map(|(file, line)| Location::new(&**file, *line, 0));
        Self { kind, name, value: None, amounts, example, note: None }
    }

    fn occurrences(&self) -> u64 {
        self.amounts.iter().flatten().map(|amount| amount.occurrences).sum()
    }
}

impl Stats {
    pub(super) fn values_kept(&self) -> usize {
        self.values.max(VALUES_KEPT)
    }

    /// The rows, by kind, and within a kind commonest first.
    pub(super) fn rows(&self, inventories: &[Inventory]) -> Vec<Statistic> {
        let wants_attributes = self.kinds().iter().any(|kind| kind.needs_documents());
        let attributes = if wants_attributes { self.attributes(inventories) } else { Vec::new() };
        let of_kind = |&kind: &StatisticKind| match kind {
            StatisticKind::Total => {
                vec![Statistic::new(kind, "*".into(), inventories.iter().map(|one| Some(&one.total)))]
            }
            StatisticKind::Element => ranked(kind, inventories, |one| &one.elements, Label::to_string),
            StatisticKind::Child => {
                ranked(kind, inventories, |one| &one.children, |(parent, child)| format!("{parent}/{child}"))
            }
            StatisticKind::Attribute => attributes.iter().map(|listed| listed.row.clone()).collect(),
            StatisticKind::Value => {
                attributes.iter().flat_map(|listed| listed.values.iter().cloned()).collect()
            }
            StatisticKind::Unused => unused(inventories),
            StatisticKind::Rare => {
                let mut rare: Vec<_> = attributes.iter().flat_map(|listed| &listed.rare).collect();
                rare.sort_by_key(|(rarity, row)| (matches!(rarity, Rarity::Seldom(_)), row.occurrences()));
                rare.into_iter().map(|(_, row)| row.clone()).collect()
            }
        };
        self.kinds()
            .iter()
            .flat_map(|kind| of_kind(kind).into_iter().take(self.top.unwrap_or(usize::MAX)))
            .collect()
    }

    fn attributes(&self, inventories: &[Inventory]) -> Vec<ListedAttribute> {
        let keys =
            Vec::from_iter(FxHashSet::from_iter(inventories.iter().flat_map(|one| one.attributes.keys())));
        let mut listed: Vec<_> = keys.into_par_iter().map(|key| self.attribute(inventories, key)).collect();
        listed.sort_by_cached_key(|listed| (Reverse(listed.row.occurrences()), listed.row.name.clone()));
        listed
    }

    fn attribute(&self, inventories: &[Inventory], key: &(Label, Label)) -> ListedAttribute {
        let name = format!("{}@{}", key.0, key.1);
        let found = || inventories.iter().map(|one| (!one.is_saved).then(|| one.attributes.get(key)));
        let counts = found().map(|found| Some(found?.map_or(&NEVER, |attribute| &attribute.count)));
        let value_row = |kind, value: &str| {
            let counts = found().map(|found| match found? {
                Some(attribute) => Some(attribute.values.counts()?.get(value).unwrap_or(&NEVER)),
                None => Some(&NEVER),
            });
            Statistic { value: Some(value.into()), ..Statistic::new(kind, name.clone(), counts) }
        };
        let tables = || found().flatten().flatten().map(|attribute| attribute.values.counts());
        let values = pooled(tables().flatten());
        let is_whole = tables().all(|table| table.is_some());
        let note = if is_whole {
            counted(values.len(), "value")
        } else {
            format!("over {} values", self.values_kept())
        };
        // Where some must be left out, one single use says no more than the next.
        let lists_all = is_whole && values.len() <= self.values;
        let listed = values.iter().take(self.values).filter(|&&(_, count)| lists_all || count > 1);
        let rare = if is_whole { rare_values(&values) } else { Vec::new() };
        let rare_row = |(place, rarity): (usize, Rarity)| {
            let row =
                Statistic { note: Some(rarity.words()), ..value_row(StatisticKind::Rare, values[place].0) };
            (rarity, row)
        };
        ListedAttribute {
            values: listed.map(|&(value, _)| value_row(StatisticKind::Value, value)).collect(),
            rare: rare.into_iter().map(rare_row).collect(),
            row: Statistic {
                note: Some(note),
                ..Statistic::new(StatisticKind::Attribute, name.clone(), counts)
            },
        }
    }
}

struct ListedAttribute {
    row: Statistic,
    values: Vec<Statistic>,
    rare: Vec<(Rarity, Statistic)>,
}

/// Each value with its occurrences in all of `tables`, commonest first.
fn pooled<'i>(tables: impl Iterator<Item = &'i FxHashMap<Box<str>, Count>>) -> Vec<(&'i str, u64)> {
    let mut pool: FxHashMap<&str, u64> = FxHashMap::default();
    tables.flatten().for_each(|(value, count)| *pool.entry(value).or_default() += count.occurrences);
    let mut values = Vec::from_iter(pool);
    values.sort_unstable_by_key(|&(value, count)| (Reverse(count), value));
    values
}

fn ranked<'i, K: Eq + Hash + Ord + 'i>(
    kind: StatisticKind,
    inventories: &'i [Inventory],
    table: impl Fn(&'i Inventory) -> &'i FxHashMap<K, Count>,
    name: impl Fn(&K) -> String,
) -> Vec<Statistic> {
    let keys: BTreeSet<&K> = inventories.iter().flat_map(|one| table(one).keys()).collect();
    let table = &table;
    let counts = |key| inventories.iter().map(move |one| Some(table(one).get(key).unwrap_or(&NEVER)));
    let mut rows: Vec<_> = keys.into_iter().map(|key| Statistic::new(kind, name(key), counts(key))).collect();
    rows.sort_by_cached_key(|row| Reverse(row.occurrences()));
    rows
}

fn unused(inventories: &[Inventory]) -> Vec<Statistic> {
    let written = || inventories.iter().flat_map(|one| &one.written);
    let saved = || inventories.iter().filter(|one| one.is_saved).flat_map(|one| one.elements.keys().cloned());
    let qualified: FxHashSet<Label> = written().map(|name| name.qualified.clone()).chain(saved()).collect();
    let local: FxHashSet<Label> = written().map(|name| name.local.clone()).chain(saved()).collect();
    let declared = inventories.iter().map(|one| &one.declared);
    let names: BTreeSet<_> = declared
        .flat_map(|declared| {
            declared.qualified.difference(&qualified).chain(declared.local.difference(&local))
        })
        .collect();
    let counts = || inventories.iter().map(|one| (!one.is_saved).then_some(&NEVER));
    names.into_iter().map(|name| Statistic::new(StatisticKind::Unused, name.to_string(), counts())).collect()
}

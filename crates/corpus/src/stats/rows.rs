//! Several inventories side by side.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::Hash;

use dtdsim_core::Label;
use dtdsim_core::prose::counted;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::namespaces::Merged;
use super::rare::{Rarity, rare_values};
use super::{Amount, Column, Statistic, StatisticKind, Stats};
use crate::inventory::{Count, Field, FieldUse, Inventory};

impl Statistic {
    /// `counts` has each collection's, if that is known.
    fn new<'i>(kind: StatisticKind, name: String, counts: impl Iterator<Item = Option<&'i Count>>) -> Self {
        let (mut amounts, mut example) = (Vec::new(), None);
        for count in counts {
            example = example.or_else(|| count?.example().filter(|_| kind != StatisticKind::Total));
            amounts.push(
                count.map(|count| Amount {
                    occurrences: count.occurrences,
                    documents: count.documents.count(),
                }),
            );
        }
        Self { kind, name, value: None, amounts, example, note: None }
    }

    fn occurrences(&self) -> u64 {
        self.amounts.iter().flatten().map(|amount| amount.occurrences).sum()
    }
}

/// One attribute of one element, in all the collections.
struct Attribute<'i> {
    field: &'i Field,
    name: String,
    occurrences: u64,
    /// Each collection's use of it, if that is known.
    uses: Vec<Option<&'i FieldUse>>,
    /// The limit that some collection's values went past.
    exceeded: Option<u64>,
    /// The values that are known, commonest first.
    values: Vec<(&'i str, u64)>,
}

impl Stats {
    /// The rows, by kind, and within a kind commonest first.
    pub(super) fn rows(&self, columns: &[Column], merged: &Merged) -> Vec<Statistic> {
        let (never, top) = (FieldUse::default(), self.top.unwrap_or(usize::MAX));
        let wants_attributes = self.kinds().iter().any(|kind| kind.needs_attributes());
        let attributes = if wants_attributes { attributes(columns, &never) } else { Vec::new() };
        let of_kind = |&kind: &StatisticKind| match kind {
            StatisticKind::Total => {
                vec![Statistic::new(kind, "*".into(), columns.iter().map(|one| Some(&one.inventory.total)))]
            }
            StatisticKind::Element => ranked(
                kind,
                columns,
                |one| &one.elements,
                |element| (element.to_string(), merged.words(element)),
            ),
            StatisticKind::Child => ranked(
                kind,
                columns,
                |one| &one.children,
                |(parent, child)| (format!("{parent}/{child}"), None),
            ),
            StatisticKind::Attribute => attributes.iter().take(top).map(Attribute::row).collect(),
            StatisticKind::Value => {
                attributes.iter().flat_map(|one| one.value_rows(self.values)).take(top).collect()
            }
            StatisticKind::Unused => unused(columns),
            StatisticKind::Rare => {
                let mut rare: Vec<_> =
                    attributes.par_iter().flat_map_iter(|one| one.rare_rows(columns)).collect();
                rare.sort_by_key(|(rarity, row)| (rarity.rank(), row.occurrences()));
                rare.into_iter().map(|(_, row)| row).collect()
            }
        };
        self.kinds().iter().flat_map(|kind| of_kind(kind).into_iter().take(top)).collect()
    }
}

/// Commonest first. `never` stands for a collection's lack of one.
fn attributes<'i>(columns: &'i [Column], never: &'i FieldUse) -> Vec<Attribute<'i>> {
    let fields = columns.iter().flat_map(|one| one.inventory.fields.uses.keys());
    let fields = Vec::from_iter(FxHashSet::from_iter(fields.filter(|field| field.attribute.is_some())));
    let attribute = |field: &'i Field| {
        let use_in =
            |one: &'i Inventory| (!one.lacks_fields).then(|| one.fields.uses.get(field).unwrap_or(never));
        let uses = Vec::from_iter(columns.iter().map(|one| use_in(&one.inventory)));
        let mut pool: FxHashMap<&str, u64> = FxHashMap::default();
        for (value, count) in uses.iter().flatten().flat_map(|used| used.values.iter()) {
            *pool.entry(value).or_default() += count.occurrences;
        }
        let mut values = Vec::from_iter(pool);
        values.sort_unstable_by_key(|&(value, count)| (Reverse(count), value));
        Attribute {
            field,
            name: field.to_string(),
            occurrences: uses.iter().flatten().map(|used| used.count.occurrences).sum(),
            exceeded: uses.iter().flatten().filter_map(|used| used.values.exceeded()).max(),
            uses,
            values,
        }
    };
    let mut attributes: Vec<_> = fields.into_par_iter().map(attribute).collect();
    attributes.sort_unstable_by(|a, b| b.occurrences.cmp(&a.occurrences).then_with(|| a.name.cmp(&b.name)));
    attributes
}

impl Attribute<'_> {
    fn row(&self) -> Statistic {
        let note = self
            .exceeded
            .map_or_else(|| counted(self.values.len(), "value"), |most| format!("over {most} values"));
        let counts = self.uses.iter().map(|used| Some(&(*used)?.count));
        Statistic { note: Some(note), ..Statistic::new(StatisticKind::Attribute, self.name.clone(), counts) }
    }

    fn value_row(&self, kind: StatisticKind, value: &str) -> Statistic {
        let counts =
            self.uses.iter().map(|used| Some((*used)?.values.entries()?.get(value).unwrap_or(Count::NEVER)));
        Statistic { value: Some(value.into()), ..Statistic::new(kind, self.name.clone(), counts) }
    }

    fn value_rows(&self, most: usize) -> impl Iterator<Item = Statistic> {
        // Where some must be left out, one single use says no more than the next.
        let lists_all = self.exceeded.is_none() && self.values.len() <= most;
        let listed = self.values.iter().take(most).filter(move |&&(_, count)| lists_all || count > 1);
        listed.map(|&(value, _)| self.value_row(StatisticKind::Value, value))
    }

    fn rare_rows(&self, columns: &[Column]) -> impl Iterator<Item = (Rarity, Statistic)> {
        // A profile does not say which pointers lead somewhere, so they all have the benefit of the doubt.
        let finds_its_target = |value: &str| {
            columns.iter().any(|one| {
                one.inventory.targeted.contains(self.field, value) || (one.is_saved && value.starts_with('#'))
            })
        };
        let may_have_slips = self.exceeded.is_none() && !self.field.is_identifier();
        let rare = if may_have_slips { rare_values(&self.values, finds_its_target) } else { Vec::new() };
        rare.into_iter().map(|(place, rarity)| {
            let row = self.value_row(StatisticKind::Rare, self.values[place].0);
            let note = Some(rarity.words());
            (rarity, Statistic { note, ..row })
        })
    }
}

/// `describe` gives a row's name and note.
fn ranked<'i, K: Eq + Hash + Ord + 'i>(
    kind: StatisticKind,
    columns: &'i [Column],
    table: impl Fn(&'i Inventory) -> &'i FxHashMap<K, Count>,
    describe: impl Fn(&K) -> (String, Option<String>),
) -> Vec<Statistic> {
    let tables = Vec::from_iter(columns.iter().map(|one| table(&one.inventory)));
    let keys: BTreeSet<&K> = tables.iter().flat_map(|table| table.keys()).collect();
    let row = |key| {
        let (name, note) = describe(key);
        let counts = tables.iter().map(|table| Some(table.get(key).unwrap_or(Count::NEVER)));
        Statistic { note, ..Statistic::new(kind, name, counts) }
    };
    let mut rows = Vec::from_iter(keys.into_iter().map(row));
    rows.sort_by_cached_key(|row| Reverse(row.occurrences()));
    rows
}

fn unused(columns: &[Column]) -> Vec<Statistic> {
    let declared = || columns.iter().map(|one| &one.inventory.declared);
    let written = || declared().flat_map(|declared| &declared.written);
    let saved = || columns.iter().filter(|one| one.is_saved).flat_map(|one| one.inventory.elements.keys());
    let qualified: FxHashSet<&Label> = written().map(|name| &name.qualified).chain(saved()).collect();
    let local: FxHashSet<&Label> = written().map(|name| &name.local).chain(saved()).collect();
    let mut names = BTreeSet::new();
    for declared in declared() {
        names.extend(declared.qualified.iter().filter(|name| !qualified.contains(name)));
        names.extend(declared.local.iter().filter(|name| !local.contains(name)));
    }
    let counts = || columns.iter().map(|one| (!one.is_saved).then_some(Count::NEVER));
    names.into_iter().map(|name| Statistic::new(StatisticKind::Unused, name.to_string(), counts())).collect()
}

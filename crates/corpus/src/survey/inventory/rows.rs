//! Several inventories side by side.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::Hash;

use dtdsim_core::prose::counted;
use dtdsim_core::{Label, Location};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use super::rare::{Rarity, rare_values};
use super::{Count, Inventory};

/// An attribute's values are counted until it has more than this, or than are to be listed.
const VALUES_KEPT: usize = 1000;

/// Which rows to give.
#[derive(Clone, Debug)]
pub struct Listing {
    /// Their kinds, in order.
    pub kinds: Vec<RowKind>,
    /// The most of each kind.
    pub top: usize,
    /// The most values of each attribute.
    pub values: usize,
}

/// What a row counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, EnumString, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum RowKind {
    /// All elements and documents
    Total,
    /// An element
    #[strum(to_string = "element", serialize = "elements")]
    Element,
    /// A parent and its child, as div/head
    #[strum(to_string = "child", serialize = "children", serialize = "pair", serialize = "pairs")]
    Child,
    /// An attribute of an element, as div@type
    #[strum(to_string = "attribute", serialize = "attributes")]
    Attribute,
    /// One of an attribute's commonest values
    #[strum(to_string = "value", serialize = "values")]
    Value,
    /// An element that a schema declares and no document uses
    Unused,
    /// A value that looks like a slip
    Rare,
}

impl RowKind {
    /// The word for it in a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Total => "total",
            Self::Element => "element",
            Self::Child => "child",
            Self::Attribute => "attribute",
            Self::Value => "value",
            Self::Unused => "unused",
            Self::Rare => "rare",
        }
    }

    /// Whether a profile holds too little for it.
    pub fn needs_documents(self) -> bool {
        !matches!(self, Self::Total | Self::Element | Self::Child)
    }
}

/// One thing, and how much each collection uses it.
#[derive(Clone, Debug)]
pub struct Row<'i> {
    /// What sort of thing.
    pub kind: RowKind,
    /// Such as `div`, `div/head` or `div@type`.
    pub name: String,
    /// The attribute's value, if that is what is counted.
    pub value: Option<&'i str>,
    /// For each collection, its count, if that is known.
    pub counts: Vec<Option<&'i Count>>,
    /// What else there is to say.
    pub note: Option<String>,
}

static NEVER: Count = Count { occurrences: 0, documents: 0, example: None };

impl<'i> Row<'i> {
    fn new(kind: RowKind, name: String, counts: Vec<Option<&'i Count>>) -> Self {
        Self { kind, name, value: None, counts, note: None }
    }

    /// A place where it occurs, in the first collection that can show one.
    pub fn example(&self) -> Option<Location> {
        let (file, line) = self.counts.iter().flatten().find_map(|count| count.example.as_ref())?;
        (self.kind != RowKind::Total).then(|| Location::new(&**file, *line, 0))
    }

    fn occurrences(&self) -> u64 {
        self.counts.iter().flatten().map(|count| count.occurrences).sum()
    }
}

impl Listing {
    pub(super) fn values_kept(&self) -> usize {
        self.values.max(VALUES_KEPT)
    }

    /// The rows, by kind, and within a kind commonest first.
    pub fn rows<'i>(&self, inventories: &'i [Inventory]) -> Vec<Row<'i>> {
        let wants_attributes = self.kinds.iter().any(|kind| kind.needs_documents());
        let attributes = if wants_attributes { self.attributes(inventories) } else { Vec::new() };
        let of_kind = |&kind: &RowKind| match kind {
            RowKind::Total => {
                vec![Row::new(kind, "*".into(), inventories.iter().map(|one| Some(&one.total)).collect())]
            }
            RowKind::Element => ranked(kind, inventories, |one| &one.elements, Label::to_string),
            RowKind::Child => {
                ranked(kind, inventories, |one| &one.children, |(parent, child)| format!("{parent}/{child}"))
            }
            RowKind::Attribute => attributes.iter().map(|listed| listed.row.clone()).collect(),
            RowKind::Value => attributes.iter().flat_map(|listed| listed.values.iter().cloned()).collect(),
            RowKind::Unused => unused(inventories),
            RowKind::Rare => {
                let mut rare: Vec<_> = attributes.iter().flat_map(|listed| &listed.rare).collect();
                rare.sort_by_key(|(rarity, row)| (matches!(rarity, Rarity::Seldom(_)), row.occurrences()));
                rare.into_iter().map(|(_, row)| row.clone()).collect()
            }
        };
        self.kinds.iter().flat_map(|kind| of_kind(kind).into_iter().take(self.top)).collect()
    }

    fn attributes<'i>(&self, inventories: &'i [Inventory]) -> Vec<ListedAttribute<'i>> {
        let keys =
            Vec::from_iter(FxHashSet::from_iter(inventories.iter().flat_map(|one| one.attributes.keys())));
        let mut listed: Vec<_> = keys.into_par_iter().map(|key| self.attribute(inventories, key)).collect();
        listed.sort_by_cached_key(|listed| (Reverse(listed.row.occurrences()), listed.row.name.clone()));
        listed
    }

    fn attribute<'i>(&self, inventories: &'i [Inventory], key: &(Label, Label)) -> ListedAttribute<'i> {
        let name = format!("{}@{}", key.0, key.1);
        let found = || inventories.iter().map(|one| (!one.is_saved).then(|| one.attributes.get(key)));
        let counts = found().map(|found| Some(found?.map_or(&NEVER, |attribute| &attribute.count))).collect();
        let value_row = |kind, value: &'i str| {
            let counts = found().map(|found| match found? {
                Some(attribute) => Some(attribute.values.counts()?.get(value).unwrap_or(&NEVER)),
                None => Some(&NEVER),
            });
            Row { value: Some(value), ..Row::new(kind, name.clone(), counts.collect()) }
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
            let row = Row { note: Some(rarity.words()), ..value_row(RowKind::Rare, values[place].0) };
            (rarity, row)
        };
        ListedAttribute {
            values: listed.map(|&(value, _)| value_row(RowKind::Value, value)).collect(),
            rare: rare.into_iter().map(rare_row).collect(),
            row: Row { note: Some(note), ..Row::new(RowKind::Attribute, name.clone(), counts) },
        }
    }
}

struct ListedAttribute<'i> {
    row: Row<'i>,
    values: Vec<Row<'i>>,
    rare: Vec<(Rarity, Row<'i>)>,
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
    kind: RowKind,
    inventories: &'i [Inventory],
    table: impl Fn(&'i Inventory) -> &'i FxHashMap<K, Count>,
    name: impl Fn(&K) -> String,
) -> Vec<Row<'i>> {
    let keys: BTreeSet<&K> = inventories.iter().flat_map(|one| table(one).keys()).collect();
    let counts = |key| inventories.iter().map(|one| Some(table(one).get(key).unwrap_or(&NEVER))).collect();
    let mut rows: Vec<_> = keys.into_iter().map(|key| Row::new(kind, name(key), counts(key))).collect();
    rows.sort_by_cached_key(|row| Reverse(row.occurrences()));
    rows
}

fn unused(inventories: &[Inventory]) -> Vec<Row<'_>> {
    let written = || inventories.iter().flat_map(|one| &one.written);
    let saved = || inventories.iter().filter(|one| one.is_saved).flat_map(|one| one.elements.keys().copied());
    let qualified: FxHashSet<Label> = written().map(|name| name.qualified).chain(saved()).collect();
    let local: FxHashSet<Label> = written().map(|name| name.local).chain(saved()).collect();
    let declared = inventories.iter().map(|one| &one.declared);
    let names: BTreeSet<_> = declared
        .flat_map(|declared| {
            declared.qualified.difference(&qualified).chain(declared.local.difference(&local))
        })
        .collect();
    let counts = || inventories.iter().map(|one| (!one.is_saved).then_some(&NEVER)).collect();
    names.into_iter().map(|name| Row::new(RowKind::Unused, name.to_string(), counts())).collect()
}

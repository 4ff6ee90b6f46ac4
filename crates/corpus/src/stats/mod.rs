//! Which elements, attributes and values collections use, and how often.

mod inventory;
mod rare;
mod rows;
mod taking;
mod values;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Diagnostics, Error, Location, Result};
use dtdsim_read::{Collection, Reader};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use self::inventory::Inventory;
use crate::gathering::Strays;

/// What to count.
#[derive(Clone, Debug)]
pub struct Stats {
    /// The kinds of rows, in order. If there are none, all that the collections can give.
    pub kinds: Vec<StatisticKind>,
    /// The most rows of each kind.
    pub top: Option<usize>,
    /// The most values of each attribute.
    pub values: usize,
    /// What to do with strays.
    pub strays: Strays,
}

impl Default for Stats {
    fn default() -> Self {
        Self { kinds: Vec::new(), top: None, values: 50, strays: Strays::default() }
    }
}

/// What some collections use.
#[derive(Clone, Debug)]
pub struct Statistics {
    /// The names of the collections.
    pub collections: Vec<String>,
    /// By kind, and within a kind commonest first.
    pub rows: Vec<Statistic>,
}

/// One thing, and how much each collection uses it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Statistic {
    /// What sort of thing.
    pub kind: StatisticKind,
    /// Such as `div`, `div/head` or `div@type`.
    pub name: String,
    /// The attribute's value, if that is what is counted.
    pub value: Option<String>,
    /// For each collection, its use of the thing, if that is known.
    pub amounts: Vec<Option<Amount>>,
    /// A place where it occurs, in the first collection that can show one.
    pub example: Option<Location>,
    /// What else there is to say.
    pub note: Option<String>,
}

/// How much one collection uses something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    /// How often it occurs.
    pub occurrences: u64,
    /// In how many documents.
    pub documents: u64,
}

/// What a row counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, EnumString, EnumMessage, IntoStaticStr)]
#[non_exhaustive]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum StatisticKind {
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

impl StatisticKind {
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

impl Stats {
    /// Reads each collection once.
    pub fn run(&self, reader: &Reader, collections: &[Collection]) -> Result<Statistics> {
        self.check_profiles(collections, reader.diagnostics())?;
        let inventories = Inventory::take(reader, collections, self.strays, self.values_kept())?;
        let names = collections.iter().map(|collection| collection.name.clone());
        Ok(Statistics { collections: names.collect(), rows: self.rows(&inventories) })
    }

    fn kinds(&self) -> &[StatisticKind] {
        if self.kinds.is_empty() { StatisticKind::VARIANTS } else { &self.kinds }
    }

    fn check_profiles(&self, collections: &[Collection], diagnostics: &Diagnostics) -> Result<()> {
        let Some(Collection { name, .. }) = collections.iter().find(|one| one.has_profile()) else {
            return Ok(());
        };
        let lack = format!(
            "{name} is a profile, which holds only elements and their children; attributes, values and unused elements need the documents"
        );
        if self.kinds.iter().any(|kind| kind.needs_documents()) {
            return Err(Error::usage(lack));
        }
        if self.kinds.is_empty() {
            diagnostics.note(lack);
        }
        Ok(())
    }
}

impl Tabular for Statistics {
    fn header(&self) -> Vec<String> {
        let mut header = Vec::from(["kind", "name", "value"].map(String::from));
        header.extend(self.collections.iter().flat_map(|name| [name.clone(), format!("{name} documents")]));
        header.extend(["example", "note"].map(String::from));
        header
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.rows.iter().map(|Statistic { kind, name, value, amounts, example, note }| {
            let mut row = vec![kind.name().into(), name.into(), value.as_ref().into()];
            for amount in amounts {
                let (occurrences, documents) = amount.map(|one| (one.occurrences, one.documents)).unzip();
                row.extend([occurrences.into(), documents.into()]);
            }
            row.extend([example.as_ref().map(Location::to_string).into(), note.as_ref().into()]);
            row
        })
    }
}

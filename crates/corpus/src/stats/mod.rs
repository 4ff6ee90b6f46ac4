//! Which elements, attributes and values collections use, and how often.

mod namespaces;
mod rare;
mod rows;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Diagnostics, Error, Location, Result};
use dtdsim_read::{Collection, Reader};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use self::namespaces::Merged;
use crate::counting::Wants;
use crate::gathering::{Gathering, Group, Grouping, Strays};
use crate::inventory::{Inventory, Listing};
use crate::profile::Tally;

/// An attribute's values are counted until it has more than this, or than are to be listed.
const VALUES_KEPT: usize = 1000;

/// What to count.
#[derive(Clone, Debug)]
pub struct Stats {
    /// The kinds of rows, in order. If there are none, all that the collections can give.
    pub kinds: Vec<StatisticKind>,
    /// The most rows of each kind.
    pub top: Option<usize>,
    /// The most values of each attribute.
    pub values: usize,
    /// How documents form collections.
    pub grouping: Grouping,
}

impl Default for Stats {
    fn default() -> Self {
        Self { kinds: Vec::new(), top: None, values: 50, grouping: Grouping::Whole }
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

    fn needs_attributes(self) -> bool {
        matches!(self, Self::Attribute | Self::Value | Self::Rare)
    }
}

/// One collection of the table.
struct Column {
    name: String,
    inventory: Inventory,
    /// Whether some of it is from a profile, which knows no schemas.
    is_saved: bool,
}

impl From<Tally> for Inventory {
    fn from(tally: Tally) -> Self {
        tally.inventory
    }
}

impl Stats {
    /// Reads each collection once. Every document counts, strays too.
    pub fn run(&self, reader: &Reader, collections: &[Collection]) -> Result<Statistics> {
        let targets = self.kinds().contains(&StatisticKind::Rare);
        let fields =
            Some(Listing { most_values: self.values.max(VALUES_KEPT) as u64, formats: false, targets });
        let declared = self.kinds().contains(&StatisticKind::Unused);
        let wants = Wants { schema: false, lines: true, fields, declared, ..Wants::COUNTS };
        let gathering = Gathering { reader, strays: Strays::KEPT, wants, beside_documents: false };
        let column = |Group { collection, summary, .. }| Column {
            is_saved: collection.has_profile(),
            name: collection.name,
            inventory: summary,
        };
        let columns = Vec::from_iter(gathering.divided(collections, &self.grouping)?.into_iter().map(column));
        self.check_profiles(&columns, reader.diagnostics())?;

        let merged = Merged::of(columns.iter().map(|column| &column.inventory));
        merged.note(reader.diagnostics());
        let rows = self.rows(&columns, &merged);
        Ok(Statistics { collections: columns.into_iter().map(|column| column.name).collect(), rows })
    }

    fn kinds(&self) -> &[StatisticKind] {
        if self.kinds.is_empty() { StatisticKind::VARIANTS } else { &self.kinds }
    }

    /// What a profile lacks is an error if it was asked for by name, and otherwise a note.
    fn check_profiles(&self, columns: &[Column], diagnostics: &Diagnostics) -> Result<()> {
        let Some(saved) = columns.iter().find(|one| one.is_saved) else { return Ok(()) };
        let old = columns.iter().find(|one| one.inventory.lacks_fields);
        let lack = match old {
            Some(Column { name, .. }) => format!(
                "{name} is a profile of format version 1, which holds only elements and their children; attributes and values need the documents, or a new fit"
            ),
            None => format!(
                "{} is a profile, which knows no schemas; unused elements need the documents",
                saved.name
            ),
        };
        if self
            .kinds
            .iter()
            .any(|&kind| kind == StatisticKind::Unused || (old.is_some() && kind.needs_attributes()))
        {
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

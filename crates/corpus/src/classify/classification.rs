//! The result of classifying, by whichever method.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use dtdsim_core::Label;
use dtdsim_core::table::{Cell, Tabular};

/// Where some documents belong. `G` is what the method went by.
#[derive(Clone, Debug, PartialEq)]
pub struct Classification<G> {
    /// One for each document.
    pub assignments: Vec<Assignment<G>>,
}

/// Where one document belongs.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment<G> {
    /// The document.
    pub document: String,
    /// The collection chosen for it.
    pub collection: Label,
    /// The collection that it is known to belong to, if any.
    pub actual: Option<Label>,
    /// What the choice rests on.
    pub grounds: G,
}

/// The figures that one method of classifying gives for a document.
pub trait Grounds {
    /// Their names.
    const COLUMNS: &'static [&'static str];
    /// The names of any that stand after the column `actual`.
    const LATER_COLUMNS: &'static [&'static str] = &[];

    /// A cell for each of [`Grounds::COLUMNS`], and then of [`Grounds::LATER_COLUMNS`].
    fn cells(&self) -> Vec<Cell<'_>>;
}

impl<G> Classification<G> {
    /// How the documents of known collections fared, if there are any.
    pub fn confusion(&self) -> Option<Confusion> {
        let mut confusion = Confusion { collections: BTreeSet::new(), counts: BTreeMap::new() };
        for Assignment { collection, actual, .. } in &self.assignments {
            let Some(actual) = actual else { continue };
            confusion.collections.extend([actual.clone(), collection.clone()]);
            *confusion.counts.entry(actual.clone()).or_default().entry(collection.clone()).or_default() += 1;
        }
        (!confusion.counts.is_empty()).then_some(confusion)
    }

    fn knows_actual(&self) -> bool {
        self.assignments.iter().any(|assignment| assignment.actual.is_some())
    }
}

impl<G: Grounds> Tabular for Classification<G> {
    fn header(&self) -> Vec<String> {
        let names = ["document", "collection"].iter().chain(G::COLUMNS);
        names
            .chain(self.knows_actual().then_some(&"actual"))
            .chain(G::LATER_COLUMNS)
            .map(|&name| name.into())
            .collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let knows_actual = self.knows_actual();
        self.assignments.iter().map(move |Assignment { document, collection, actual, grounds }| {
            let mut row = vec![document.into(), collection.into()];
            row.extend(grounds.cells());
            if knows_actual {
                row.insert(2 + G::COLUMNS.len(), actual.as_ref().into());
            }
            row
        })
    }
}

/// How many documents of each collection went to each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion {
    collections: BTreeSet<Label>,
    /// By the actual collection, and then by the chosen one.
    counts: BTreeMap<Label, BTreeMap<Label, usize>>,
}

/// How many documents went to their own collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accuracy {
    /// Those that did.
    pub right: usize,
    /// All whose collection is known.
    pub documents: usize,
}

impl Confusion {
    /// The collections that documents came from or went to, by name.
    pub fn collections(&self) -> impl ExactSizeIterator<Item = &Label> {
        self.collections.iter()
    }

    /// How many documents of `actual` went to `chosen`.
    pub fn count(&self, actual: &Label, chosen: &Label) -> usize {
        self.counts.get(actual).and_then(|row| row.get(chosen)).copied().unwrap_or(0)
    }

    /// How many went to their own.
    pub fn accuracy(&self) -> Accuracy {
        Accuracy {
            right: self.counts.keys().map(|actual| self.count(actual, actual)).sum(),
            documents: self.counts.values().flat_map(BTreeMap::values).sum(),
        }
    }
}

impl Tabular for Confusion {
    fn header(&self) -> Vec<String> {
        ["actual".into()].into_iter().chain(self.collections().map(Label::to_string)).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.counts.keys().map(|actual| {
            let counts = self.collections().map(|chosen| self.count(actual, chosen).into());
            [actual.into()].into_iter().chain(counts).collect()
        })
    }
}

impl fmt::Display for Accuracy {
    /// Such as "95.00% (57 of 60)".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { right, documents } = *self;
        write!(f, "{:.2}% ({right} of {documents})", 100.0 * right as f64 / documents as f64)
    }
}

//! Leaving out the manifests and figures that lie among a collection's documents.
//!
//! The cosine is ruled by the smallest trees of a collection, so one stray would wreck it.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Label, Result};
use dtdsim_read::Total;

use super::Summary;
use crate::counting::CountedDocument;

/// Documents are strays where those with their root element hold under one in so many nodes.
const ONE_IN: u64 = 20;
/// How many files of each root are remembered, to be named.
const NAMED: usize = 5;

/// What to do with strays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strays {
    /// Count documents even if those with their root element hold under 5% of the collection
    pub keep: bool,
}

impl Strays {
    /// For a question that strays cannot wreck.
    pub(crate) const KEPT: Self = Self { keep: true };
}

/// A collection's total, kept apart by root element so that strays are decided after any merge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ByRoot<T>(pub BTreeMap<Label, Share<T>>);

/// What the documents with one root element add up to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Share<T> {
    /// Their total.
    pub total: T,
    /// How many they are.
    pub documents: u64,
    /// How many nodes they hold.
    pub nodes: u64,
    /// The first few, by path.
    pub files: BTreeSet<String>,
}

impl<T> Share<T> {
    fn name(&mut self, files: impl IntoIterator<Item = String>) {
        self.files.extend(files);
        while self.files.len() > NAMED {
            self.files.pop_last();
        }
    }
}

impl<T: Total> Total for ByRoot<T> {
    fn merge(&mut self, other: Self) {
        for (root, other) in other.0 {
            let share = self.0.entry(root).or_default();
            share.total.merge(other.total);
            share.documents += other.documents;
            share.nodes += other.nodes;
            share.name(other.files);
        }
    }
}

impl<T> ByRoot<T> {
    /// How many documents were entered.
    pub fn documents(&self) -> u64 {
        self.0.values().map(|share| share.documents).sum()
    }

    /// How many nodes they hold.
    pub fn nodes(&self) -> u64 {
        self.0.values().map(|share| share.nodes).sum()
    }
}

impl<T: Summary> ByRoot<T> {
    /// Adds a document to the total of its root element.
    pub fn add_document(&mut self, document: &CountedDocument) {
        let share = self.0.entry(document.root.clone()).or_default();
        share.documents += 1;
        share.nodes += document.nodes;
        if !share.files.contains(&**document.path()) {
            share.name([document.path().to_string()]);
        }
        share.total.add_document(document);
    }
}

impl<T: Total> ByRoot<T> {
    /// The root elements of the documents to leave out.
    pub fn stray_roots(&self, strays: Strays) -> BTreeSet<Label> {
        let nodes: u64 = self.0.values().map(|share| share.nodes).sum();
        let small = self.0.iter().filter(|(_, share)| share.nodes * ONE_IN < nodes);
        let roots: BTreeSet<Label> = small.map(|(root, _)| root.clone()).collect();
        // Where every root is rare, none stands out as a stray.
        if strays.keep || roots.len() == self.0.len() { BTreeSet::new() } else { roots }
    }

    /// The total of the collection called `name`, with a note on any strays. An empty one is an error.
    pub fn settle(self, name: &str, strays: Strays, diagnostics: &Diagnostics) -> Result<T> {
        let nodes = self.nodes();
        if nodes == 0 {
            let cause =
                if self.0.is_empty() { "has no readable documents" } else { "has nothing left in this view" };
            return Err(Error::usage(format!("the collection {name} {cause}")));
        }
        let stray_roots = self.stray_roots(strays);
        let mut total = T::default();
        for (root, share) in self.0 {
            if !stray_roots.contains(&root) {
                total.merge(share.total);
            } else if share.nodes > 0 {
                let more = if share.documents > share.files.len() as u64 { ", ..." } else { "" };
                diagnostics.note(format!(
                    "{name}: left out {} with the rare root element {root} ({}{more}); --keep-strays counts them",
                    counted(share.documents, "stray document"),
                    Vec::from_iter(share.files).join(", "),
                ));
            }
        }
        Ok(total)
    }
}

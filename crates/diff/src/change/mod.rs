//! The changes that an alignment implies, as a reviewer would name them.

mod content;
mod rows;
mod summary;
mod tags;

use std::cmp::Reverse;

pub use rows::{Place, Row, Rows};
pub use summary::{Group, Summary};

use crate::align::{Alignment, Gaps};
use crate::document::{NodeId, Spot};
use crate::words;

/// What a change does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Gives an element or attribute another name.
    Relabel,
    /// Removes an element with all that it holds, or a file.
    Delete,
    /// Adds an element with all that it holds, or a file.
    Insert,
    /// Removes an element, whose content stays.
    Unwrap,
    /// Adds an element around content that is there.
    Wrap,
    /// Takes a node to another place, or gives a file another name.
    Move,
    /// Changes, adds or removes text.
    Text,
    /// Changes, adds or removes an attribute.
    Attribute,
    /// Puts names into another namespace.
    Namespace,
    /// Changes, adds or removes a comment.
    Comment,
    /// Changes, adds or removes a processing instruction.
    Instruction,
    /// Changes a file that is no XML document.
    Bytes,
}

impl ChangeKind {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Relabel => "relabel",
            Self::Delete => "delete",
            Self::Insert => "insert",
            Self::Unwrap => "unwrap",
            Self::Wrap => "wrap",
            Self::Move => "move",
            Self::Text => "text",
            Self::Attribute => "attribute",
            Self::Namespace => "namespace",
            Self::Comment => "comment",
            Self::Instruction => "instruction",
            Self::Bytes => "bytes",
        }
    }
}

/// One edit, in terms of the two documents' nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// What it does.
    pub kind: ChangeKind,
    /// The name, text or value in each document that has one; see [`as_written`](crate::document::as_written).
    pub values: [Option<String>; 2],
    /// How many elements it deletes, inserts, moves or puts into another namespace. Otherwise 1.
    pub nodes: usize,
    /// Where it is in each document.
    pub spots: [Spot; 2],
}

impl Change {
    /// Whether it changes only the kind or amount of white space, in a text or comment.
    pub fn is_spacing(&self) -> bool {
        let [from, to] =
            self.values.each_ref().map(|value| words::one_line(value.as_deref().unwrap_or_default()));
        let are_both_there = self.values.iter().all(Option::is_some);
        matches!(self.kind, ChangeKind::Text | ChangeKind::Comment) && are_both_there && from == to
    }

    fn new(kind: ChangeKind, values: [Option<&str>; 2], spots: [Spot; 2]) -> Self {
        Self { kind, values: values.map(|value| value.map(String::from)), nodes: 1, spots }
    }
}

/// Where a change comes in the list: before this node of the second document, and there after the changes
/// in any deeper parent.
type Order = (NodeId, Reverse<NodeId>);

impl Alignment<'_> {
    /// Every change, in the order of the second document. There is none just if the two are the same in
    /// canonical form, and no prefix that a value mentions has changed its meaning.
    pub fn changes(&self) -> Vec<Change> {
        let mut found: Vec<(Order, Change)> = Vec::new();
        let mut tags = tags::Tags::new(self);
        let mut gaps = Gaps::default();
        for pair in self.pairs_to_compare() {
            tags.compare(pair, &mut found);
            if pair.iter().all(|node| node.is_leaf()) && pair[0].text() == pair[1].text() {
                continue;
            }
            gaps.start(pair);
            while let Some(gaps) = self.next_gaps(&mut gaps) {
                content::compare(self, pair, gaps, &mut found);
            }
        }
        found.sort_by_key(|(order, _)| *order);
        found.into_iter().map(|(_, change)| change).collect()
    }
}

//! Changes spelt out, so that they mean something without the documents.

use super::{Change, ChangeKind};
use crate::document::{Document, Locator, Notation, Spot, XmlWriter, as_written};

/// One edit between two documents, or between two folders or archives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// What it does.
    pub edit: ChangeKind,
    /// The name, text or value in the first document, if that has one.
    pub from: Option<String>,
    /// The same in the second.
    pub to: Option<String>,
    /// How many elements it deletes, inserts, moves or puts into another namespace. Otherwise 1.
    pub nodes: usize,
    /// Where it is in the first document.
    pub a: Place,
    /// Where it is in the second.
    pub b: Place,
    /// The element that it concerns, or `element/@attribute`. It is empty outside the root element.
    pub subject: String,
    /// The start of the element that it deletes, inserts, moves or renames, as XML.
    pub excerpt: Option<String>,
}

/// Where an edit is in one document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Its line, or 0 for a whole file. In a document that lacks the node, that of the last one before it.
    pub line: u32,
    /// An XPath that selects the node or, in a document that lacks it, its parent. Empty for a whole file.
    pub path: String,
    /// Whether this document lacks the node.
    pub is_absent: bool,
}

impl Row {
    /// An edit to a whole file, which has these names on the sides that have it.
    pub fn of_file(edit: ChangeKind, [from, to]: [Option<String>; 2]) -> Self {
        let [a, b] = [&from, &to].map(|name| Place { is_absent: name.is_none(), ..Place::default() });
        Self { edit, from, to, nodes: 1, a, b, subject: String::new(), excerpt: None }
    }

    /// Whether it is an edit to a whole file.
    pub fn is_of_file(&self) -> bool {
        self.a.path.is_empty()
    }

    /// One for each element that it deletes or inserts, and otherwise 1.
    pub fn cost(&self) -> usize {
        if matches!(self.edit, ChangeKind::Delete | ChangeKind::Insert) { self.nodes } else { 1 }
    }
}

/// Spells out the changes between two documents.
pub struct Rows<'d> {
    documents: [&'d Document; 2],
    locators: [Locator<'d>; 2],
    excerpt_bytes: usize,
}

impl<'d> Rows<'d> {
    /// Rows with paths in `notation`, and excerpts of about `excerpt_bytes`; none if that is 0.
    pub fn new(documents: [&'d Document; 2], notation: Notation, excerpt_bytes: usize) -> Self {
        Self {
            documents,
            locators: documents.map(|document| Locator::new(document, notation)),
            excerpt_bytes,
        }
    }

    /// The row for `change`.
    pub fn row(&mut self, change: Change) -> Row {
        let Change { kind, values, nodes, spots } = change;
        let [a, b] = [0, 1].map(|side| Place {
            line: self.locators[side].line(spots[side]),
            path: self.locators[side].path(spots[side]),
            is_absent: matches!(spots[side], Spot::Absent { .. }),
        });
        let side = usize::from(!b.is_absent);
        let node = self.documents[side].node_at(spots[side]);
        let subject = match spots[side] {
            Spot::Attribute(_, index) => {
                format!("{}/@{}", node.name().qualified, node.attribute_at(index).name.qualified)
            }
            _ => node
                .ancestors()
                .find(|node| node.is_element())
                .map_or_else(String::new, |element| element.name().qualified.to_string()),
        };
        let has_excerpt = self.excerpt_bytes > 0 && node.is_element() && kind != ChangeKind::Namespace;
        let excerpt = (has_excerpt && matches!(spots[side], Spot::Node(_)))
            .then(|| XmlWriter::excerpt(node, self.excerpt_bytes));
        let [from, to] = values.map(|value| value.map(|value| as_written(&value).into_owned()));
        Row { edit: kind, from, to, nodes, a, b, subject, excerpt }
    }
}

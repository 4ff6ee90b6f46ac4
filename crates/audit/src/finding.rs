//! What an audit has to say.

use std::ops::Deref;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Label, Location};

/// All that an audit found: by kind, and within a kind worst first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings(pub(crate) Vec<Finding>);

/// One thing to say about a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What sort of thing.
    pub kind: FindingKind,
    /// The file, and the line if there is one to show.
    pub location: Location,
    /// The finding in words.
    pub detail: String,
    /// What findings of its kind are ranked by, higher first.
    pub score: Option<f64>,
    /// The name of the collection, unless the file could not even be listed.
    pub collection: Option<Label>,
}

/// The sorts of [`Finding`], in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    /// The file cannot be read, or is not well-formed.
    Broken,
    /// It breaks its schema. The score is the document's number of violations.
    Invalid,
    /// Its root element is so rare that other commands leave it out.
    Stray,
    /// It is unlike the rest of its collection.
    Unusual,
    /// It is the first of some documents that no schema judged. The score is their number.
    Unchecked,
    /// It is the first of the documents under some schema. The score is their number.
    Schema,
}

impl FindingKind {
    /// The word for it in a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Broken => "broken",
            Self::Invalid => "invalid",
            Self::Stray => "stray",
            Self::Unusual => "unusual",
            Self::Unchecked => "unchecked",
            Self::Schema => "schema",
        }
    }
}

impl Finding {
    pub(crate) fn new(kind: FindingKind, location: Location, detail: String, score: Option<f64>) -> Self {
        Self { kind, location, detail, score, collection: None }
    }
}

impl Findings {
    /// Whether any finding is of this kind.
    pub fn has(&self, kind: FindingKind) -> bool {
        self.iter().any(|finding| finding.kind == kind)
    }
}

impl Deref for Findings {
    type Target = [Finding];

    fn deref(&self) -> &[Finding] {
        &self.0
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Tabular for Findings {
    fn header(&self) -> Vec<String> {
        ["file", "finding", "line", "detail", "score", "collection"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.iter().map(|Finding { kind, location, detail, score, collection }| {
            vec![
                (&location.file).into(),
                kind.name().into(),
                Some(location.line).filter(|&line| line > 0).into(),
                detail.into(),
                (*score).into(),
                collection.as_ref().into(),
            ]
        })
    }
}

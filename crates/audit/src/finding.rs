//! What an audit has to say.

use std::ops::Deref;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Label, Location};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::Summary;

/// All that an audit found: by kind, and within a kind worst first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub(crate) list: Vec<Finding>,
    pub(crate) summary: Summary,
}

/// One thing to say about a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of thing.
    pub kind: FindingKind,
    /// A stable name of the check, such as `duplicate-id`.
    pub rule: &'static str,
    /// The file, and the line and column if there are any to show.
    pub location: Location,
    /// An XPath that selects the element or attribute, if it concerns one.
    pub path: Option<String>,
    /// The finding in words.
    pub detail: String,
    /// What findings of its kind are ranked by, higher first.
    pub score: Option<f64>,
    /// The name of the collection, unless the file could not even be listed.
    pub collection: Option<Label>,
    /// The documents that it concerns. Its location may be in a file that they pull in.
    pub documents: Vec<Label>,
    /// Whether it fails an audit under [`FailOn::Default`].
    pub fails_by_default: bool,
}

/// The sorts of [`Finding`], in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum FindingKind {
    /// The file cannot be read, or is not well-formed.
    Broken,
    /// It breaks its schema. The score is the document's number of violations.
    Invalid,
    /// It has markup that the accepted documents never have. The score is its number of such places.
    Novel,
    /// A `#name` pointer in it leads nowhere. The score is the document's number of those.
    Dangling,
    /// A schema breaks a rule of its language, but can be used. The score is the number of its documents.
    Warning,
    /// Its root element is so rare that other commands leave it out.
    Stray,
    /// It is unlike the rest of its collection.
    Unusual,
    /// It is the first of some documents that were not judged, or not in full. The score is their number.
    Unchecked,
    /// It is the first of the documents under some schema. The score is their number.
    Schema,
}

/// Which findings fail an audit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FailOn {
    /// Those that keep it from saying that every document which names a schema was checked and is valid.
    #[default]
    Default,
    /// Those of these kinds.
    Kinds(Vec<FindingKind>),
}

impl FailOn {
    /// Whether `finding` is one of them.
    pub fn includes(&self, finding: &Finding) -> bool {
        match self {
            Self::Default => finding.fails_by_default,
            Self::Kinds(kinds) => kinds.contains(&finding.kind),
        }
    }
}

impl FindingKind {
    /// The word for it in a table.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Finding {
    /// A finding on the file of `location`.
    pub(crate) fn new(
        kind: FindingKind,
        rule: &'static str,
        location: Location,
        detail: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            rule,
            documents: vec![Label::owned(&location.file)],
            location,
            path: None,
            detail: detail.into(),
            score: None,
            collection: None,
            fails_by_default: matches!(kind, FindingKind::Broken | FindingKind::Invalid | FindingKind::Novel),
        }
    }
}

impl Findings {
    /// Whether any finding is of this kind.
    pub fn has(&self, kind: FindingKind) -> bool {
        self.iter().any(|finding| finding.kind == kind)
    }

    /// Whether the audit passes: no finding is one to fail on.
    pub fn passes(&self, fail_on: &FailOn) -> bool {
        !self.iter().any(|finding| fail_on.includes(finding))
    }

    /// The findings by cause.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

impl Deref for Findings {
    type Target = [Finding];

    fn deref(&self) -> &[Finding] {
        &self.list
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl Tabular for Findings {
    fn header(&self) -> Vec<String> {
        ["file", "finding", "line", "detail", "score", "collection", "column", "path", "rule"]
            .map(String::from)
            .into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let if_known = |number: u64| Cell::from(Some(number).filter(|&number| number > 0));
        self.iter().map(move |finding| {
            vec![
                (&finding.location.file).into(),
                finding.kind.name().into(),
                if_known(finding.location.line),
                (&finding.detail).into(),
                finding.score.into(),
                finding.collection.as_ref().into(),
                if_known(finding.location.column),
                finding.path.as_ref().into(),
                finding.rule.into(),
            ]
        })
    }
}

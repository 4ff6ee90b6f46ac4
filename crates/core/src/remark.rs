//! What there is to say about a schema that can still be used.

use crate::Location;

/// One thing to say about a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// What it means for documents.
    pub kind: RemarkKind,
    /// A stable name of the check.
    pub rule: &'static str,
    /// Where in the schema.
    pub location: Location,
    /// The remark in words.
    pub detail: String,
}

/// What a [`Remark`] means for the documents under its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RemarkKind {
    /// A DTD breaks a validity constraint, and so does every document whose DOCTYPE leads to it.
    Invalidating,
    /// The schema breaks a rule of its language. Documents are judged all the same.
    Warning,
    /// Part of what the schema asks cannot be checked, so no document under it is known to be valid.
    Unchecked,
    /// It has annotations in another language, which its own language says to pass over.
    Annotation,
}

impl Remark {
    /// A remark on the place `location`.
    pub fn new(kind: RemarkKind, rule: &'static str, location: Location, detail: impl Into<String>) -> Self {
        Self { kind, rule, location, detail: detail.into() }
    }
}

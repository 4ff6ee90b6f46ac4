//! Findings by cause: one slip in a template may show in thousands of places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dtdsim_core::Location;
use dtdsim_core::table::{Cell, Tabular};
use dtdsim_read::Total;

use crate::{Finding, FindingKind};

/// The causes of an audit's findings: by kind, and within a kind those in most documents first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// They count every violation, listed or not.
    pub causes: Vec<Cause>,
}

/// The findings of one rule on the same markup.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// Their kind.
    pub kind: FindingKind,
    /// Their rule.
    pub rule: &'static str,
    /// The words of the first of them.
    pub detail: String,
    /// Whether the others have other words, such as another value.
    pub varies: bool,
    /// In how many documents they are.
    pub documents: u64,
    /// How many they are.
    pub occurrences: u64,
    /// Where the first stands.
    pub example: Location,
}

/// One finding, as far as a summary needs it.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence<'o> {
    pub rule: &'static str,
    /// What findings with one cause have in common, besides their rule.
    pub subject: &'o str,
    pub detail: &'o str,
    pub location: &'o Location,
}

/// Causes, while they are gathered: by kind, rule and subject.
#[derive(Default)]
pub(crate) struct Causes(BTreeMap<(FindingKind, &'static str, String), Cause>);

impl Cause {
    fn new(kind: FindingKind, first: Occurrence, documents: u64) -> Self {
        let (detail, example) = (first.detail.into(), first.location.clone());
        Self { kind, rule: first.rule, detail, varies: false, documents, occurrences: documents, example }
    }

    fn merge(&mut self, other: Self) {
        self.documents += other.documents;
        self.occurrences += other.occurrences;
        self.varies |= other.varies || other.detail != self.detail;
        if (&other.example, &other.detail) < (&self.example, &self.detail) {
            (self.example, self.detail) = (other.example, other.detail);
        }
    }
}

impl Causes {
    /// Adds all the findings of one kind in one document, in order.
    pub fn add_document<'o>(&mut self, kind: FindingKind, found: impl Iterator<Item = Occurrence<'o>>) {
        let mut causes = BTreeMap::<_, Cause>::new();
        for occurrence in found {
            let again = |cause: &mut Cause| {
                cause.occurrences += 1;
                cause.varies |= cause.detail != occurrence.detail;
            };
            causes
                .entry((occurrence.rule, occurrence.subject))
                .and_modify(again)
                .or_insert_with(|| Cause::new(kind, occurrence, 1));
        }
        causes.into_iter().for_each(|((_, subject), cause)| self.add(subject.into(), cause));
    }

    /// Adds something that is true once of each of so many `documents`.
    pub fn add_documents(&mut self, kind: FindingKind, first: Occurrence, documents: usize) {
        self.add(first.subject.into(), Cause::new(kind, first, documents as u64));
    }

    /// Adds a finding on a whole document. Unusual ones each have their own reason, and count as one cause.
    pub fn add_finding(&mut self, Finding { kind, rule, detail, location, .. }: &Finding) {
        let subject = if *kind == FindingKind::Unusual { "" } else { detail };
        self.add_documents(*kind, Occurrence { rule, subject, detail, location }, 1);
    }

    fn add(&mut self, subject: String, cause: Cause) {
        let key = (cause.kind, cause.rule, subject);
        match self.0.get_mut(&key) {
            Some(known) => known.merge(cause),
            None => _ = self.0.insert(key, cause),
        }
    }

    pub fn into_summary(self) -> Summary {
        let mut causes = Vec::from_iter(self.0.into_values());
        causes.sort_by_key(|cause| (cause.kind, Reverse((cause.documents, cause.occurrences))));
        Summary { causes }
    }
}

impl Total for Causes {
    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|((.., subject), cause)| self.add(subject, cause));
    }
}

impl Tabular for Summary {
    fn header(&self) -> Vec<String> {
        ["finding", "rule", "detail", "documents", "occurrences", "example"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.causes.iter().map(|Cause { kind, rule, detail, varies, documents, occurrences, example }| {
            vec![
                kind.name().into(),
                (*rule).into(),
                if *varies { format!("{detail} (and others like it)").into() } else { detail.into() },
                (*documents).into(),
                (*occurrences).into(),
                example.to_string().into(),
            ]
        })
    }
}

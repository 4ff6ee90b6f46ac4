//! The files of a collection that need a look: broken, invalid, or unlike the rest.

mod inspection;
mod schemas;
mod validator;

use std::collections::BTreeMap;

use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Label, Location, Result};
use dtdsim_read::{Collection, Reader, Total, Totals, Visit};
use dtdsim_schema::Violation;
use rayon::prelude::*;

use self::inspection::Inspection;
use self::schemas::Schemas;
use super::{Documents, Unusual};
use crate::corpus::{ByRoot, Strays};

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub struct Audit {
    /// How many unusual documents to list for each collection.
    pub top: usize,
    /// How many violations to list for each document.
    pub violations: usize,
    /// Whether other commands would keep strays, which are then no finding.
    pub strays: Strays,
}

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
    /// The index of the collection, unless the file could not even be listed.
    pub collection: Option<usize>,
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
    fn new(kind: FindingKind, location: Location, detail: String, score: Option<f64>) -> Self {
        Self { kind, location, detail, score, collection: None }
    }
}

/// What is kept of one collection.
#[derive(Default)]
struct Notes {
    documents: ByRoot<Documents>,
    schemas: Schemas,
    violations: Vec<Finding>,
    failures: Vec<Error>,
}

impl Total for Notes {
    fn merge(&mut self, other: Self) {
        self.documents.merge(other.documents);
        self.schemas.merge(other.schemas);
        self.violations.merge(other.violations);
        self.failures.merge(other.failures);
    }
}

impl Audit {
    /// Reads each document once. The findings come by kind, and within a kind worst first.
    pub fn run(self, reader: &Reader, collections: &[Collection]) -> Result<Vec<Finding>> {
        let notes = reader.walk(
            collections,
            || Inspection::new(reader),
            |inspection, visit, notes| self.inspect(inspection, visit, notes),
        )?;
        let mut findings = broken(reader, &notes);
        if let Some(empty) =
            notes.iter().position(|notes| notes.documents.0.is_empty() && notes.failures.is_empty())
        {
            return Err(Error::usage(format!("the collection {} has no documents", collections[empty].name)));
        }
        findings.par_extend(notes.into_par_iter().enumerate().flat_map_iter(|(collection, notes)| {
            self.findings(notes).map(move |finding| Finding { collection: Some(collection), ..finding })
        }));
        // The sort is stable, and equals are in a fixed order already.
        let score = |finding: &Finding| finding.score.unwrap_or(0.0);
        findings.sort_by(|a, b| a.kind.cmp(&b.kind).then(score(b).total_cmp(&score(a))));
        Ok(findings)
    }

    fn inspect(
        self,
        inspection: &mut Inspection,
        visit: &mut Visit,
        notes: &mut Totals<Notes>,
    ) -> Result<()> {
        let (file, parsed) = (visit.file, visit.parse(inspection));
        let notes = notes.of(visit);
        parsed.inspect_err(|error| notes.failures.push(error.clone().in_file(file.path())))?;
        let (document, name) = (inspection.counted(), file.path().display().to_string());
        notes.documents.entry(file, document.root, document.nodes).add(file, &document);
        notes.violations.extend(self.invalid(&name, inspection.violations()));
        notes.schemas.add(inspection.schema(), name);
        Ok(())
    }

    /// The first violations of `document`, of which the last tells how many more there are.
    fn invalid<'v>(
        self,
        document: &'v str,
        violations: &'v [Violation],
    ) -> impl Iterator<Item = Finding> + 'v {
        violations.iter().take(self.violations).enumerate().map(
            move |(place, Violation { location, detail })| {
                let mut detail = detail.clone();
                if location.file != document {
                    detail += &format!(" (reading {document})");
                }
                if place + 1 == self.violations && violations.len() > self.violations {
                    detail += &format!(
                        "; {} not listed",
                        counted(violations.len() - self.violations, "more violation")
                    );
                }
                Finding::new(FindingKind::Invalid, location.clone(), detail, Some(violations.len() as f64))
            },
        )
    }

    fn findings(
        self,
        Notes { documents: by_root, schemas, mut violations, .. }: Notes,
    ) -> impl Iterator<Item = Finding> {
        violations.sort_by(|a, b| (&a.location, &a.detail).cmp(&(&b.location, &b.detail)));
        let stray_roots = by_root.stray_roots(self.strays);
        let (mut documents, mut strays) = (Documents::default(), Vec::new());
        // Strays are ranked too: a document from another collection may well have another root.
        for (root, share) in by_root.0 {
            if stray_roots.contains(&root) {
                strays.extend(share.total.files().map(|file| stray(file, root)));
            }
            documents.merge(share.total);
        }
        strays.sort_by(|a, b| a.location.cmp(&b.location));
        let unusual = documents.unusual(self.top).into_iter().map(|Unusual { file, line, score, reason }| {
            Finding::new(FindingKind::Unusual, Location::new(file, line.unwrap_or(0), 0), reason, Some(score))
        });
        violations.into_iter().chain(strays).chain(unusual).chain(schemas.findings())
    }
}

fn stray(file: &str, root: Label) -> Finding {
    let detail = format!(
        "its root element `{root}` is rare here, so other commands leave it out unless given --keep-strays"
    );
    Finding::new(FindingKind::Stray, Location::new(file, 0, 0), detail, None)
}

/// The failures that the walk reported, which spares a file that is only a part of another.
fn broken(reader: &Reader, notes: &[Notes]) -> Vec<Finding> {
    let failures = notes
        .iter()
        .enumerate()
        .flat_map(|(collection, notes)| notes.failures.iter().map(move |error| (error, collection)));
    let owners: BTreeMap<_, _> =
        failures.map(|(error, collection)| ((error.location(), error.cause()), collection)).collect();
    let finding = |error: Error| {
        let location = error.location().cloned().unwrap_or(Location::new("", 0, 0));
        let collection = owners.get(&(error.location(), error.cause())).copied();
        let finding =
            Finding { collection, ..Finding::new(FindingKind::Broken, location, error.cause().into(), None) };
        reader.diagnostics().broken(error);
        finding
    };
    reader.diagnostics().take_broken().into_iter().map(finding).collect()
}

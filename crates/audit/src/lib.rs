//! The files of a collection that need a look: broken, invalid, or unlike the rest.

mod finding;
mod inspection;
mod schemas;

use std::collections::BTreeMap;

use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Label, Location, Result};
use dtdsim_corpus::documents::Documents;
use dtdsim_corpus::gathering::{ByRoot, Strays};
use dtdsim_corpus::unusual::Unusual;
use dtdsim_read::{Collection, Reader, Total, Totals, Visit};
use dtdsim_schema::Violation;
use rayon::prelude::*;

use self::inspection::Inspection;
use self::schemas::Schemas;

pub use finding::{Finding, FindingKind, Findings};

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

impl Default for Audit {
    fn default() -> Self {
        Self { top: 5, violations: 100, strays: Strays::default() }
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
    /// Reads each document once.
    pub fn run(self, reader: &Reader, collections: &[Collection]) -> Result<Findings> {
        let notes = reader.walk(
            collections,
            || Inspection::new(reader),
            |inspection, visit, notes| self.inspect(inspection, visit, notes),
        )?;
        let names = Vec::from_iter(collections.iter().map(|collection| Label::owned(&collection.name)));
        let mut findings = broken(reader, &notes, &names);
        if let Some(empty) =
            notes.iter().position(|notes| notes.documents.0.is_empty() && notes.failures.is_empty())
        {
            return Err(Error::usage(format!("the collection {} has no documents", collections[empty].name)));
        }
        let of_each = notes.into_par_iter().map(|notes| self.findings(reader, notes));
        for (own, name) in of_each.collect::<Result<Vec<_>>>()?.into_iter().zip(&names) {
            findings
                .extend(own.into_iter().map(|finding| Finding { collection: Some(name.clone()), ..finding }));
        }
        // The sort is stable, and equals are in a fixed order already.
        let score = |finding: &Finding| finding.score.unwrap_or(0.0);
        findings.sort_by(|a, b| a.kind.cmp(&b.kind).then(score(b).total_cmp(&score(a))));
        Ok(Findings(findings))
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
        reader: &Reader,
        Notes { documents: by_root, schemas, mut violations, .. }: Notes,
    ) -> Result<Vec<Finding>> {
        violations.sort_by(|a, b| (&a.location, &a.detail).cmp(&(&b.location, &b.detail)));
        let stray_roots = by_root.stray_roots(self.strays);
        let (mut documents, mut strays) = (Documents::default(), Vec::new());
        // Strays are ranked too: a document from another collection may well have another root.
        for (root, share) in by_root.0 {
            if stray_roots.contains(&root) {
                strays.extend(share.total.files().map(|file| stray(file, &root)));
            }
            documents.merge(share.total);
        }
        strays.sort_by(|a, b| a.location.cmp(&b.location));
        let unusual = documents.unusual(self.top, reader.diagnostics().cancellation())?;
        let unusual = unusual.into_iter().map(|Unusual { file, line, score, reason }| {
            Finding::new(FindingKind::Unusual, Location::new(file, line.unwrap_or(0), 0), reason, Some(score))
        });
        Ok(violations.into_iter().chain(strays).chain(unusual).chain(schemas.findings()).collect())
    }
}

fn stray(file: &str, root: &Label) -> Finding {
    let detail = format!(
        "its root element `{root}` is rare here, so other commands leave it out unless given --keep-strays"
    );
    Finding::new(FindingKind::Stray, Location::new(file, 0, 0), detail, None)
}

/// The failures that the walk reported, which spares a file that is only a part of another.
fn broken(reader: &Reader, notes: &[Notes], names: &[Label]) -> Vec<Finding> {
    let failures = notes
        .iter()
        .enumerate()
        .flat_map(|(collection, notes)| notes.failures.iter().map(move |error| (error, collection)));
    let owners: BTreeMap<_, _> =
        failures.map(|(error, collection)| ((error.location(), error.cause()), collection)).collect();
    let finding = |error: Error| {
        let location = error.location().cloned().unwrap_or(Location::new("", 0, 0));
        let collection = owners.get(&(error.location(), error.cause())).map(|&index| names[index].clone());
        let finding =
            Finding { collection, ..Finding::new(FindingKind::Broken, location, error.cause().into(), None) };
        reader.diagnostics().broken(error);
        finding
    };
    reader.diagnostics().take_broken().into_iter().map(finding).collect()
}

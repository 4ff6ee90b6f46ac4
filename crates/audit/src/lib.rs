//! The files of a collection that need a look: broken, invalid, or unlike the rest.

mod checker;
mod ci;
mod coverage;
mod finding;
mod inspection;
mod ledger;
mod pointers;
mod summary;

use std::collections::BTreeMap;

use dtdsim_core::{Error, ErrorKind, Label, Location, Result};
use dtdsim_corpus::documents::Documents;
use dtdsim_corpus::gathering::{ByRoot, Strays};
use dtdsim_corpus::unusual::Unusual;
use dtdsim_read::{Collection, Reader, Total, Totals, Visit};
use rayon::prelude::*;

use self::inspection::Inspection;
use self::ledger::Ledger;
use self::summary::Causes;

pub use finding::{FailOn, Finding, FindingKind, Findings};
pub use summary::{Cause, Summary};

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub struct Audit {
    /// How many unusual documents to list for each collection.
    pub top: usize,
    /// How many violations, and how many dangling pointers, to list for each document.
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
    ledger: Ledger,
    failures: Vec<Error>,
}

impl Total for Notes {
    fn merge(&mut self, other: Self) {
        self.documents.merge(other.documents);
        self.ledger.merge(other.ledger);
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
        let mut causes = Causes::default();
        findings.iter().for_each(|broken| causes.add_finding(broken));
        for ((own, own_causes), name) in of_each.collect::<Result<Vec<_>>>()?.into_iter().zip(&names) {
            causes.merge(own_causes);
            findings
                .extend(own.into_iter().map(|finding| Finding { collection: Some(name.clone()), ..finding }));
        }
        // The sort is stable, and equals are in a fixed order already.
        let score = |finding: &Finding| finding.score.unwrap_or(0.0);
        findings.sort_by(|a, b| a.kind.cmp(&b.kind).then(score(b).total_cmp(&score(a))));
        Ok(Findings { list: findings, summary: causes.into_summary() })
    }

    fn inspect(
        self,
        inspection: &mut Inspection,
        visit: &mut Visit,
        notes: &mut Totals<Notes>,
    ) -> Result<()> {
        inspection.checker.reset();
        let (file, parsed) = (visit.file, visit.parse(inspection));
        let notes = notes.of(visit);
        parsed.inspect_err(|error| notes.failures.push(error.clone().in_file(file.path())))?;
        let (document, name) =
            (inspection.counting.counted(), Label::owned(&file.path().display().to_string()));
        notes.documents.entry(file, document.root, document.nodes).add(file, &document);
        notes.ledger.add(&name, inspection.checker.finish(), self.violations);
        Ok(())
    }

    /// The findings of one collection, but for its broken files, and their causes.
    fn findings(self, reader: &Reader, notes: Notes) -> Result<(Vec<Finding>, Causes)> {
        let Notes { documents: by_root, ledger, .. } = notes;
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
        let unusual = unusual.into_iter().map(|Unusual { file, line, score, reason }| Finding {
            score: Some(score),
            ..Finding::new(
                FindingKind::Unusual,
                "unusual-structure",
                Location::new(file, line.unwrap_or(0), 0),
                reason,
            )
        });
        let (mut findings, mut causes) = ledger.close();
        for finding in strays.into_iter().chain(unusual) {
            causes.add_finding(&finding);
            findings.push(finding);
        }
        Ok((findings, causes))
    }
}

fn stray(file: &str, root: &Label) -> Finding {
    let detail = format!(
        "its root element `{root}` is rare here, so other commands leave it out unless given --keep-strays"
    );
    Finding::new(FindingKind::Stray, "rare-root", Location::new(file, 0, 0), detail)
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
        let rule = if error.kind() == ErrorKind::Malformed { "well-formed" } else { "readable" };
        let finding =
            Finding { collection, ..Finding::new(FindingKind::Broken, rule, location, error.cause()) };
        reader.diagnostics().broken(error);
        finding
    };
    reader.diagnostics().take_broken().into_iter().map(finding).collect()
}

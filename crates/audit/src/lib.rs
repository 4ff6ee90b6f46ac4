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
use std::sync::Arc;

use dtdsim_core::{Error, ErrorKind, Label, Location, Result};
use dtdsim_corpus::documents::Documents;
use dtdsim_corpus::gathering::{ByRoot, Grouping, Strays, check_values};
use dtdsim_corpus::unusual::Unusual;
use dtdsim_infer::Gate;
use dtdsim_read::{Collection, Reader, Total};
use rayon::prelude::*;

use self::inspection::{Inspection, Notes};
use self::ledger::Ledger;
use self::summary::Causes;

pub use finding::{FailOn, Finding, FindingKind, Findings};
pub use summary::{Cause, Summary};

/// What to look for.
#[derive(Clone, Debug)]
pub struct Audit {
    /// How many unusual documents to list for each collection.
    pub top: usize,
    /// How many violations, and how many dangling pointers, to list for each document.
    pub violations: usize,
    /// Whether `matrix` and `explain` would keep strays, which are then no finding.
    pub strays: Strays,
    /// How documents form the collections within which they are compared.
    pub grouping: Grouping,
    /// The gate of some accepted documents. Markup that they never have is then a finding.
    pub against: Option<Arc<Gate>>,
}

impl Default for Audit {
    fn default() -> Self {
        Self { top: 5, violations: 100, strays: Strays::default(), grouping: Grouping::Whole, against: None }
    }
}

impl Audit {
    /// Reads each document once, or twice if it is the first in a row to have a fault.
    pub fn run(&self, reader: &Reader, collections: &[Collection]) -> Result<Findings> {
        let inputs = self.grouping.arrange(reader, collections)?;
        let notes = reader.walk(&inputs, || Inspection::new(reader, self), Inspection::inspect)?;
        // Inputs that are pooled to be divided again have no name of their own.
        let is_pooled = matches!(self.grouping, Grouping::By(_));
        let names =
            Vec::from_iter(inputs.iter().map(|input| (!is_pooled).then(|| Label::owned(&input.name))));
        let mut findings = broken(reader, &notes, &names);
        let mut groups = Vec::new();
        for ((Notes { documents, mut ledgers, failures }, input), name) in
            notes.into_iter().zip(&inputs).zip(names)
        {
            if documents.is_empty() && ledgers.is_empty() && failures.is_empty() {
                return Err(Error::usage(format!("the collection {} has no documents", input.name)));
            }
            check_values(reader, &documents, &self.grouping)?;
            for (group, documents) in documents {
                let own_name = if group.is_empty() { name.clone() } else { Some(Label::owned(&group)) };
                groups.push((own_name, documents, ledgers.remove(&group).unwrap_or_default()));
            }
            groups.extend(ledgers.into_values().map(|ledger| (name.clone(), ByRoot::default(), ledger)));
        }
        let of_each = groups
            .into_par_iter()
            .map(|(name, documents, ledger)| Ok((name, self.findings(reader, documents, ledger)?)));
        let mut causes = Causes::default();
        findings.iter().for_each(|broken| causes.add_finding(broken));
        for (name, (own, own_causes)) in of_each.collect::<Result<Vec<_>>>()? {
            causes.merge(own_causes);
            findings.extend(
                own.into_iter()
                    .map(|finding| Finding { collection: finding.collection.or(name.clone()), ..finding }),
            );
        }
        // The sort is stable, and equals are in a fixed order already.
        let score = |finding: &Finding| finding.score.unwrap_or(0.0);
        findings.sort_by(|a, b| a.kind.cmp(&b.kind).then(score(b).total_cmp(&score(a))));
        Ok(Findings { list: findings, summary: causes.into_summary() })
    }

    /// The findings of one collection, but for its broken files, and their causes.
    fn findings(
        &self,
        reader: &Reader,
        by_root: ByRoot<Documents>,
        ledger: Ledger,
    ) -> Result<(Vec<Finding>, Causes)> {
        let stray_roots = by_root.stray_roots(self.strays);
        let (mut documents, mut strays) = (Documents::default(), Vec::new());
        // Strays are ranked too: a document from another collection may well have another root.
        for (root, share) in by_root.0 {
            if stray_roots.contains(&root) {
                strays.extend(share.total.files().map(|file| stray(file, &root)));
            }
            documents.merge(share.total);
        }
        for root in ledger.uncounted.stray_roots(self.strays) {
            strays.extend(ledger.uncounted.0[&root].total.iter().map(|file| stray(file.as_str(), &root)));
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
        "its root element `{root}` is rare here, so matrix and explain leave it out unless given --keep-strays"
    );
    Finding::new(FindingKind::Stray, "rare-root", Location::new(file, 0, 0), detail)
}

/// The failures that the walk reported, which spares a file that is only a part of another.
fn broken(reader: &Reader, notes: &[Notes], names: &[Option<Label>]) -> Vec<Finding> {
    let failures = notes
        .iter()
        .enumerate()
        .flat_map(|(collection, notes)| notes.failures.iter().map(move |error| (error, collection)));
    let owners: BTreeMap<_, _> =
        failures.map(|(error, collection)| ((error.location(), error.cause()), collection)).collect();
    let finding = |error: Error| {
        let location = error.location().cloned().unwrap_or(Location::new("", 0, 0));
        let collection =
            owners.get(&(error.location(), error.cause())).and_then(|&index| names[index].clone());
        let rule = if error.kind() == ErrorKind::Malformed { "well-formed" } else { "readable" };
        let finding =
            Finding { collection, ..Finding::new(FindingKind::Broken, rule, location, error.cause()) };
        reader.diagnostics().broken(error);
        finding
    };
    reader.diagnostics().take_broken().into_iter().map(finding).collect()
}

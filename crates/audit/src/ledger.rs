//! What the checks of single documents add up to in a collection.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::prose::counted;
use dtdsim_core::remark::Remark;
use dtdsim_core::{Label, Location};
use dtdsim_corpus::gathering::ByRoot;
use dtdsim_infer::Watch;
use dtdsim_read::Total;
use dtdsim_schema::Violation;

use crate::checker::Checked;
use crate::coverage::{Instance, Statement};
use crate::summary::{Causes, Occurrence};
use crate::{Finding, FindingKind};

#[derive(Default)]
pub struct Ledger {
    /// The violations and dangling pointers that are to be listed.
    listed: Vec<Finding>,
    /// Those of all, listed or not.
    causes: Causes,
    statements: BTreeMap<Statement, Concerned>,
    /// The names and sizes of the documents that were checked and not counted, for finding strays.
    pub uncounted: ByRoot<Vec<Label>>,
}

/// The documents of which a statement is true.
#[derive(Default)]
struct Concerned {
    documents: Vec<Label>,
    first_location: Option<Location>,
    /// One name may stand for several sets of content models, by an internal subset or a changed copy.
    variants: BTreeSet<u64>,
}

impl Total for Concerned {
    fn merge(&mut self, other: Self) {
        self.documents.extend(other.documents);
        self.first_location = self.first_location.take().into_iter().chain(other.first_location).min();
        self.variants.extend(other.variants);
    }
}

impl Total for Ledger {
    fn merge(&mut self, other: Self) {
        self.listed.merge(other.listed);
        self.causes.merge(other.causes);
        self.uncounted.merge(other.uncounted);
        Total::merge(&mut self.statements, other.statements);
    }
}

impl Ledger {
    /// Enters `document`, and lists at most `most` of its findings of each kind. It gives those.
    pub fn add(
        &mut self,
        document: &Label,
        checked: Checked,
        watch: Option<&Watch>,
        most: usize,
    ) -> &mut [Finding] {
        let listed_before = self.listed.len();
        let Checked { coverage, violations, dangling, report } = checked;
        let of_dtd = coverage.breaches.iter().map(|Remark { rule, location, detail, .. }| {
            (Occurrence { rule, subject: detail, detail, location }, None)
        });
        let invalid = of_dtd.chain(violations.iter().map(occurrence));
        let (novel, novel_report) = watch.map_or((&[][..], report), Watch::departures);
        for (kind, noun, found, report) in [
            (FindingKind::Invalid, "more violation", Vec::from_iter(invalid), report),
            (
                FindingKind::Novel,
                "more departure",
                Vec::from_iter(novel.iter().map(occurrence)),
                novel_report,
            ),
            (FindingKind::Dangling, "more pointer", Vec::from_iter(dangling.iter().map(occurrence)), report),
        ] {
            self.causes.add_document(kind, found.iter().map(|(occurrence, _)| *occurrence));
            for (place, (Occurrence { rule, detail, location, .. }, violation)) in (1..=most).zip(&found) {
                let mut finding = Finding::new(kind, rule, (*location).clone(), *detail);
                if location.file != document.as_str() {
                    finding.detail += &format!(" (reading {document})");
                }
                if place == most && found.len() > most {
                    finding.detail += &format!("; {} not listed", counted(found.len() - most, noun));
                }
                finding.path = violation.map(|violation| report.path(violation));
                (finding.score, finding.documents) = (Some(found.len() as f64), vec![document.clone()]);
                self.listed.push(finding);
            }
        }
        for Instance { statement, location, fingerprint } in coverage.instances {
            let first_location = Some(location.unwrap_or_else(|| Location::new(document.as_str(), 0, 0)));
            let concerned = Concerned {
                documents: vec![document.clone()],
                first_location,
                variants: fingerprint.into_iter().collect(),
            };
            self.statements.entry(statement).or_default().merge(concerned);
        }
        &mut self.listed[listed_before..]
    }

    /// The findings, in a fixed order, and their causes.
    pub fn close(self) -> (Vec<Finding>, Causes) {
        let Self { listed: mut findings, mut causes, statements, .. } = self;
        findings.sort_by(|a, b| (&a.location, a.rule, &a.detail).cmp(&(&b.location, b.rule, &b.detail)));
        for (Statement { kind, schema, rest, rule, fails_by_default }, concerned) in statements {
            let Concerned { mut documents, first_location, variants } = concerned;
            documents.sort_unstable();
            documents.dedup();
            let (count, location) =
                (documents.len(), first_location.unwrap_or_else(|| Location::new("", 0, 0)));
            let cause = format!("{schema}{rest}");
            causes.add_documents(
                kind,
                Occurrence { rule, subject: &cause, detail: &cause, location: &location },
                count,
            );
            let variants =
                if variants.len() > 1 { format!(", in {} variants", variants.len()) } else { String::new() };
            let detail = match kind {
                FindingKind::Warning => rest,
                _ => format!("{} with {schema}{variants}{rest}", counted(count, "document")),
            };
            let finding = Finding::new(kind, rule, location, detail);
            findings.push(Finding { score: Some(count as f64), documents, fails_by_default, ..finding });
        }
        (findings, causes)
    }
}

fn occurrence(violation: &Violation) -> (Occurrence<'_>, Option<&Violation>) {
    let Violation { rule, subject, detail, location, .. } = violation;
    (Occurrence { rule, subject, detail, location }, Some(violation))
}

//! An audit's findings, as `page/audit.js` reads them.

use dtdsim_audit::{Cause, FailOn, Finding, FindingKind, Findings};
use dtdsim_core::{Location, Result};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::clips::Focus;
use super::sources::{Place, Sources};
use super::{Page, shown, write_block};

/// The page lists so many findings, and so many causes, of each kind.
const MOST_LISTED: usize = 2000;
/// So many of those come with their source, for which each file is read again.
const MOST_QUOTED: usize = 200;

/// The audit in a few figures.
pub struct Verdict {
    /// How many findings fail it.
    pub failures: usize,
    /// Each kind of finding that occurs, and in how many documents.
    pub kinds: Vec<(&'static str, usize)>,
}

#[derive(Serialize)]
struct Audit {
    causes: Table,
    findings: Table,
}

#[derive(Serialize)]
struct Table {
    rows: Vec<Row>,
    /// How many rows there would be with no limit.
    total: usize,
}

#[derive(Serialize)]
struct Row {
    kind: &'static str,
    rule: &'static str,
    detail: String,
    place: Place,
    #[serde(flatten)]
    extent: Extent,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Extent {
    Cause { documents: u64, occurrences: u64, varies: bool },
    Finding { collection: Option<String>, score: Option<f64> },
}

impl Page<'_> {
    /// Adds an audit's summary and findings.
    pub fn add_audit(&mut self, findings: &Findings, fail_on: &FailOn) -> Result<()> {
        let sources = &mut self.sources;
        let cause =
            |&Cause { kind, rule, ref detail, varies, documents, occurrences, ref example }: &Cause, rank| {
                let extent = Extent::Cause { documents, occurrences, varies };
                Row {
                    kind: kind.name(),
                    rule,
                    detail: shown(detail),
                    place: place(sources, example, rank),
                    extent,
                }
            };
        let causes = table(&findings.summary().causes, |cause| cause.kind, cause);
        let finding = |Finding { kind, rule, location, detail, score, collection, .. }: &Finding, rank| {
            let collection = collection.as_ref().map(|name| shown(name.as_str()));
            let extent = Extent::Finding { collection, score: *score };
            Row {
                kind: kind.name(),
                rule,
                detail: shown(detail),
                place: place(sources, location, rank),
                extent,
            }
        };
        let audit = Audit { causes, findings: table(findings, |finding| finding.kind, finding) };
        self.body.verdict = Some(Verdict::new(findings, fail_on));
        write_block(self.out, "audit", &audit)
    }

    /// Names the strays among `findings` as left out.
    pub fn add_strays(&mut self, findings: &Findings) {
        let strays = findings.iter().filter(|finding| finding.kind == FindingKind::Stray);
        let words = |stray: &Finding| format!("{}: a stray, whose root element is rare here", stray.location);
        self.body.left_out.extend(strays.map(words));
    }
}

impl Verdict {
    fn new(findings: &Findings, fail_on: &FailOn) -> Self {
        let documents =
            |run: &[Finding]| FxHashSet::from_iter(run.iter().flat_map(|one| &one.documents)).len();
        let runs =
            findings.chunk_by(|a, b| a.kind == b.kind).filter(|run| run[0].kind != FindingKind::Schema);
        Self {
            failures: findings.iter().filter(|finding| fail_on.includes(finding)).count(),
            kinds: runs.map(|run| (run[0].kind.name(), documents(run))).collect(),
        }
    }
}

/// `all` come by kind. `row` is told each one's rank within its kind.
fn table<T>(all: &[T], kind: fn(&T) -> FindingKind, mut row: impl FnMut(&T, usize) -> Row) -> Table {
    let ranked = all.chunk_by(|a, b| kind(a) == kind(b)).flat_map(|run| run.iter().zip(0..MOST_LISTED));
    Table { rows: ranked.map(|(one, rank)| row(one, rank)).collect(), total: all.len() }
}

fn place(sources: &mut Sources, location: &Location, rank: usize) -> Place {
    sources.place(
        &location.file,
        location.line,
        (rank < MOST_QUOTED).then_some(Focus::Column(location.column)),
    )
}

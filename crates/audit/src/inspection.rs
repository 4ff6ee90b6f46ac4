//! Counting and checking a file in one reading.

use std::collections::BTreeMap;

use dtdsim_core::view::View;
use dtdsim_core::{Error, Label, Result};
use dtdsim_corpus::counting::{Beside, Counting, Wants};
use dtdsim_corpus::documents::Documents;
use dtdsim_corpus::gathering::{CountedFile, Grouping, Groups};
use dtdsim_infer::Watch;
use dtdsim_read::{Reader, Total, Totals, Visit};
use dtdsim_xml::Handler;

use crate::Audit;
use crate::checker::Checker;
use crate::ledger::Ledger;

/// What is kept of one input.
#[derive(Default)]
pub struct Notes {
    pub documents: Groups<Documents>,
    /// By group. A file whose records fall into several groups is under the empty name.
    pub ledgers: BTreeMap<String, Ledger>,
    pub failures: Vec<Error>,
}

impl Total for Notes {
    fn merge(&mut self, other: Self) {
        Total::merge(&mut self.documents, other.documents);
        Total::merge(&mut self.ledgers, other.ledgers);
        self.failures.merge(other.failures);
    }
}

/// One for each thread.
pub struct Inspection<'r> {
    /// `None` where no document is ranked, and each is one whole file.
    counting: Option<Counting<'r>>,
    checker: Checker<'r>,
    watch: Option<Watch<'r>>,
    most_listed: usize,
}

impl<'r> Inspection<'r> {
    pub fn new(reader: &'r Reader, audit: &'r Audit) -> Self {
        let only_checks =
            audit.top == 0 && matches!(audit.grouping, Grouping::Whole) && reader.view == View::default();
        let counting = (!only_checks).then(|| Counting::new(reader, Wants::DOCUMENTS, &audit.grouping));
        let watch = audit.against.as_ref().map(|gate| gate.watch(reader));
        Self { counting, checker: Checker::new(reader), watch, most_listed: audit.violations }
    }

    pub fn inspect(&mut self, visit: &mut Visit, notes: &mut Totals<Notes>) -> Result<()> {
        let Self { counting, checker, watch, most_listed } = self;
        let (file, name) = (visit.file, Label::owned(&visit.file.path().display().to_string()));
        checker.reset();
        let mut parse = |handler: &mut dyn Handler| match watch {
            Some(watch) => visit.parse(&mut Beside(handler, watch)),
            None => visit.parse(handler),
        };
        let counted = match counting {
            Some(counting) => counting.read(file, |handler| parse(&mut Beside(handler, checker))).map(Some),
            None => parse(checker).map(|()| None),
        };
        let notes = notes.of(visit);
        if let Err(error) = &counted {
            notes.failures.push(error.clone().in_file(file.path()));
            notes.failures.extend(visit.failures().iter().skip(1).cloned());
            // One broken chapter must not hide the faults of the others.
            if !visit.has_ended() || error.ends_the_run() {
                return Err(error.clone());
            }
        }
        let documents = counted.as_ref().ok().and_then(Option::as_ref);
        let group = documents.and_then(CountedFile::only_group);
        let ledger = notes.ledgers.entry(group.unwrap_or_default().into()).or_default();
        let findings = ledger.add(&name, checker.finish(visit)?, watch.as_ref(), *most_listed);
        if let (Some(records), None) = (documents, group) {
            for finding in findings.iter_mut().filter(|finding| finding.location.file == name.as_str()) {
                finding.collection = records.group_at(finding.location.line).map(Label::owned);
            }
        }
        match counted? {
            Some(counted) => counted.add_to(&mut notes.documents),
            None => {
                let share = ledger.uncounted.0.entry(checker.root.clone()).or_default();
                share.nodes += checker.elements;
                share.total.push(name);
            }
        }
        Ok(())
    }
}

//! `dtdsim audit`.

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dtdsim_core::Result;
use dtdsim_core::diagnostics::Diagnostics;
use strum::VariantArray;

use super::Outcome;
use super::grouping::GroupArgs;
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use super::report::ReportArgs;
use super::without::Without;
use crate::cli::strays::StrayArgs;
use crate::{Audit, ErrorKind, FailOn, FindingKind, Findings, Reader, Report};

/// A terminal gets the summary in place of more rows than this, which is about a screen.
const MANY_ROWS: usize = 40;

const EXAMPLES: &str = "\
The findings, each kind worst first:
  broken     the file cannot be read, or is not well-formed
  invalid    it breaks its schema; the score counts its violations
  novel      it has markup that the documents of --against never have
  dangling   a #name pointer in it leads nowhere
  warning    a schema breaks a rule of its language, but can be used
  stray      its root element is so rare that matrix and explain leave it out
  unusual    it is unlike the rest of its collection; a higher score is more so, up to 1
  unchecked  no schema judged it and the documents like it, or not in full; the score counts them
  schema     a schema and version that occur; the score counts the documents

Exit status 0 means that every document that names a schema was checked by it, and is valid.

Examples:
  dtdsim audit corpora/*
  dtdsim audit articles/ --catalog dtds/catalog.xml --summary
  dtdsim audit dump.xml --root record --group-by year
  dtdsim audit delivery/ --against accepted.profile
  dtdsim audit novels/ --schema eltec-1.rng --fail-on broken,invalid,dangling -o audit.sarif";

/// Find the files that are broken, invalid, or unlike the rest of their collection
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("keep", |arg| arg.help("Report no document as a stray")))]
#[command(mut_arg("format", |arg| arg.value_parser(formats(&[Format::Sarif, Format::Junit, Format::Html]))))]
pub struct Args {
    /// Folders, archives or documents; NAME=PATH sets a name
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// Report markup that these collections or profiles never have
    #[arg(long, value_name = "ACCEPTED", num_args = 1..)]
    against: Vec<PathBuf>,
    /// List each collection's K most unusual documents
    #[arg(long, value_name = "K", default_value_t = Audit::default().top)]
    top: usize,
    /// List at most N violations, and N dangling pointers, for each document
    #[arg(long, value_name = "N", default_value = "100")]
    violations: NonZeroUsize,
    /// Exit with 1 on findings of these kinds [default: broken, invalid, novel, and a schema that was named but not applied]
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind_or_none(), ignore_case = true)]
    fail_on: Vec<Option<FindingKind>>,
    /// Give one row for each cause [default on a terminal, if there are many rows]
    #[arg(long, overrides_with = "no_summary")]
    summary: bool,
    /// Give one row for each finding, on a terminal too
    #[arg(long)]
    no_summary: bool,
    #[command(flatten)]
    groups: GroupArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    strays: StrayArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn run(mut self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        // A hook puts the files to check last, where --against would take them all.
        if self.collections.is_empty()
            && self.against.len() > 1
            && !self.read.has_list()
            && !self.groups.is_given()
        {
            self.collections = self.against.split_off(1);
        }
        let gate =
            (!self.against.is_empty()).then(|| crate::gate(&reader, &reader.collections(&self.against)?));
        let collections =
            reader.collections(&self.groups.inputs(&reader, &self.read, &self.collections)?)?;
        let audit = Audit {
            against: gate.transpose()?.map(Arc::new),
            top: self.top,
            violations: self.violations.get(),
            strays: self.strays.into(),
            grouping: self.groups.grouping()?,
        };
        let findings = audit.run(&reader, &collections)?;
        let kinds = self.fail_on.iter().flatten().copied().collect();
        let fail_on = if self.fail_on.is_empty() { FailOn::Default } else { FailOn::Kinds(kinds) };
        match self.print(&findings, &fail_on, &reader) {
            // The verdict stands even if nobody reads to the end.
            Err(error) if error.kind() != ErrorKind::Io(io::ErrorKind::BrokenPipe) => return Err(error),
            _ => {}
        }
        let fails = |is_broken| {
            findings
                .iter()
                .any(|found| fail_on.includes(found) && (found.kind == FindingKind::Broken) == is_broken)
        };
        Ok(match (fails(false), fails(true)) {
            (true, _) => Outcome::Found,
            // Broken files set the exit status as they do for every command, under --skip-broken too.
            (false, true) => Outcome::Done,
            (false, false) => Outcome::Passed,
        })
    }

    fn print(&self, findings: &Findings, fail_on: &FailOn, reader: &Reader) -> Result<()> {
        let (rows, causes) = (findings.len(), findings.summary().causes.len());
        let is_for_person = self.output.is_terminal() && self.output.format.is_none();
        match self.output.format() {
            Format::Html => {
                self.output.write(|out| Report::from(self.report).write_audit(reader, findings, fail_on, out))
            }
            _ if self.summary => self.output.print(findings.summary()),
            Format::Sarif => self.output.write(|out| findings.write_sarif(fail_on, out)),
            Format::Junit => self.output.write(|out| findings.write_junit(fail_on, out)),
            _ if is_for_person && !self.no_summary && rows > MANY_ROWS && causes < rows => {
                reader
                    .diagnostics()
                    .note(format!("this is the summary of {rows} rows; --no-summary lists them"));
                self.output.print(findings.summary())
            }
            _ if is_for_person => self.output.print(&Without(findings, &["path"])),
            _ => self.output.print(findings),
        }
    }
}

/// Parses a kind of finding, or `none`.
fn kind_or_none() -> impl TypedValueParser<Value = Option<FindingKind>> {
    let names = FindingKind::VARIANTS.iter().map(|kind| kind.name());
    PossibleValuesParser::new(names.chain(["none"])).map(|name| name.parse().ok())
}

//! `dtdsim audit`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use dtdsim_core::Result;
use dtdsim_core::diagnostics::Diagnostics;

use super::Outcome;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use crate::cli::strays::StrayArgs;
use crate::{Audit, FindingKind};

const EXAMPLES: &str = "\
The findings, each kind worst first:
  broken     the file cannot be read, or is not well-formed
  invalid    it breaks its DTD or RELAX NG schema; the score counts its violations
  stray      its root element is so rare that other commands leave it out
  unusual    it is unlike the rest of its collection; a higher score is more so, up to 1
  unchecked  no schema judged it, or the documents like it, which the score counts
  schema     a schema and version that occur; the score counts the documents

The exit status is 1 if a file is broken or invalid.

Examples:
  dtdsim audit corpora/*
  dtdsim audit articles/ --catalog dtds/catalog.xml --top 20
  dtdsim audit novels/ --schema eltec-1.rng --top 0";

/// Find the files that are broken, invalid, or unlike the rest of their collection
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("keep", |arg| arg.help("Report no document as a stray")))]
pub struct Args {
    /// Folders, archives or documents; NAME=PATH sets a name
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// List each collection's K most unusual documents
    #[arg(long, value_name = "K", default_value_t = Audit::default().top)]
    top: usize,
    /// List at most N violations for each document
    #[arg(long, value_name = "N", default_value = "100")]
    violations: NonZeroUsize,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    strays: StrayArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let collections = reader.collections(&self.read.inputs(&reader, &self.collections)?)?;
        let audit = Audit { top: self.top, violations: self.violations.get(), strays: self.strays.into() };
        let findings = audit.run(&reader, &collections)?;
        self.output.print(&findings)?;
        // Broken files set the exit status as they do for every command.
        Ok(if findings.has(FindingKind::Invalid) { Outcome::Found } else { Outcome::Done })
    }
}

//! `dtdsim patch`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::output::write_to;
use super::reading::FindArgs;
use crate::{Diagnostics, Fit, Reader, Result, Schema, View, apply_patch};

const EXAMPLES: &str = "\
If the patch does not fit, nothing is written and the exit status is 2.
Any XML patch (RFC 7351) is taken, not only those that `dtdsim diff` writes.

Examples:
  dtdsim diff old.xml new.xml --format patch > change.xml
  dtdsim patch old.xml change.xml -o patched.xml";

/// Apply a patch from `diff --format patch`, and print the document
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The document to change
    a: PathBuf,
    /// The patch; - is standard input
    patch: PathBuf,
    /// Apply it to a document that it was not made from, if every selector finds one node
    #[arg(long)]
    force: bool,
    /// Write the document to FILE, whole or not at all
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    finding: FindArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let resolver = self.finding.resolver(diagnostics, self.file.as_deref())?;
        let reader = Reader::new(resolver, View::default(), Schema::Own);
        let fit = if self.force { Fit::Selectors } else { Fit::Exact };
        let text = apply_patch(&reader, &self.a, &self.patch, fit)?;
        write_to(self.file.as_deref(), |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(Outcome::Done)
    }
}

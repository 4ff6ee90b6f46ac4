//! `dtdsim find`.

use std::path::PathBuf;
use std::sync::Arc;

use dtdsim_core::table::printable;

use super::Outcome;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use crate::{Diagnostics, Query, Result};

const EXAMPLES: &str = "\
Patterns:
  div                 an element; * is any
  div/head            a head in a div
  div/head+p          a p straight after a head; div/+head comes first, div/p+ last, div/+ has no children
  div@type            an attribute; @type is on any element
  div@type=chapter    its value; date=1850 is an element's text
  date@when~9999-99   the format of a value, as `stats --fields` prints it

The exit status is 1 if nothing is found.

Examples:
  dtdsim find div/head corpora/*
  dtdsim find work@genre=letter corpora/* -l
  dtdsim find front/dateline corpora/articles --without";

/// List the places where some markup is used
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name as stats prints it, such as div, div/head, div@type or div@type=chapter
    pattern: String,
    /// Folders, archives or documents
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// List only the documents that have it, one a line
    #[arg(short = 'l', long, visible_alias = "files-with-matches")]
    files: bool,
    /// List the documents that lack it
    #[arg(short = 'L', long)]
    without: bool,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let query: Query = self.pattern.parse()?;
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let collections = reader.collections(&self.read.inputs(&reader, &self.collections)?)?;
        let outcome = |is_empty| if is_empty { Outcome::Found } else { Outcome::Done };
        if !self.files && !self.without {
            let matches = query.matches(&reader, &collections)?;
            return self.output.print(&matches).map(|()| outcome(matches.is_empty()));
        }
        let search = if self.without { Query::files_without } else { Query::files_with };
        let files = search(&query, &reader, &collections)?;
        // As from grep, so that --from-file and xargs can take the list.
        match self.output.asked_format() {
            None => self
                .output
                .write(|out| files.iter().try_for_each(|file| Ok(writeln!(out, "{}", printable(file))?)))?,
            Some(_) => self.output.print(&files)?,
        }
        Ok(outcome(files.is_empty()))
    }
}
